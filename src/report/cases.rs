//! The stored answers: a table of the cases, and a card for each.

use super::html::{cells, escape, figure};
use super::room::{Room, left_out};
use super::{Numbered, chart};
use crate::config::time;
use crate::pipeline::{Total, workbench};
use crate::search::MoveRecord;
use crate::store::Improvement;
use crate::task::Figure;
use crate::tasks::external;

/// A longer table scrolls by itself.
const MOST_ROWS: usize = 30;

/// The cases of one config and task. `between` stands between the table and the cards.
pub(super) fn section(
    config: &str,
    entries: &[Numbered],
    between: &str,
    room: &mut Room,
) -> String {
    let task = entries[0].1.outcome.task;
    let scores = Vec::from_iter(entries.iter().filter_map(|(_, entry)| entry.outcome.score()));
    let sum = workbench::total(&scores).filter(|_| task == external::NAME);
    let total = Total::of(entries.iter().map(|(_, entry)| entry.outcome));
    let cards = room.keep(entries.iter().map(card));
    let rows = entries.iter().zip(&cards).map(|(entry, card)| row(entry, card.is_some()));
    format!(
        "<section><h2>{title}</h2><div class=\"scroll{tall}\"><table><thead><tr><th>case</th><th>value</th>\
         <th>bound</th><th>points</th><th>time spent</th><th>last improved</th><th>state</th></tr>\
         </thead><tbody>\n{rows}</tbody><tfoot><tr><th>total</th><td>{sum}</td><td></td><td>{points}</td>\
         <td>{time}</td><td></td><td>{remark}</td></tr></tfoot></table></div>\n\
         {between}{note}<div class=\"cards\">{cards}</div></section>\n",
        title = escape(&if config == task { task.into() } else { format!("{config} ({task})") }),
        tall = if entries.len() > MOST_ROWS { " tall" } else { "" },
        sum = sum.map(|sum| sum.to_string()).unwrap_or_default(),
        rows = String::from_iter(rows),
        points = total.points,
        time = time::show(total.seconds),
        remark = total.remark,
        note = left_out(cards.iter().filter(|card| card.is_none()).count(), "the card is"),
        cards = String::from_iter(cards.iter().flatten().map(String::as_str)),
    )
}

/// With no card, links to the case lead here, and the row says what is wrong.
fn row((number, entry): &Numbered, has_card: bool) -> String {
    let outcome = entry.outcome;
    let is_searched = outcome.seconds > 0.;
    let improved = entry.history.last().map(|last| format!("after {}", time::show(last.seconds)));
    let origin = outcome.show_origin().map(|by| format!(", by {by}"));
    let trouble = outcome.error.as_ref().or(outcome.reason.as_ref()).filter(|_| !has_card);
    let trouble = trouble.and_then(|text| text.lines().next()).map(|line| format!(": {line}"));
    let texts = [
        outcome.show_objective(),
        outcome.show_bound(),
        outcome.show_points(),
        time::show(outcome.seconds),
        improved.filter(|_| is_searched).unwrap_or("-".into()),
        outcome.show_state() + &trouble.or(origin).unwrap_or_default(),
    ];
    let name = match escape(&outcome.case) {
        name if has_card => format!("<a href=\"#case-{number}\">{name}</a>"),
        name => format!("<span id=\"case-{number}\">{name}</span>"),
    };
    let class = if outcome.valid { "" } else { " class=\"bad\"" };
    format!("<tr{class}><th>{name}</th>{}</tr>\n", cells("td", texts))
}

/// None if its pictures were not drawn.
fn card((number, entry): &Numbered) -> Option<String> {
    let outcome = entry.outcome;
    let last = entry.history.last().map(|last @ Improvement { seed, date, .. }| {
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let date = date.replace('T', " ");
        format!("Last improved {} UTC: {}{seed}", date.trim_end_matches('Z'), chart::maker(last))
    });
    let last = last.filter(|_| !outcome.accepted);
    let logs =
        Vec::from_iter([&outcome.best_log, &outcome.last_log].into_iter().flatten().cloned());
    let logs = (!logs.is_empty()).then(|| format!("Standard error: {}", logs.join(", ")));
    let troubles = [outcome.error.as_ref().or(outcome.reason.as_ref()), outcome.warning.as_ref()];
    let troubles =
        troubles.into_iter().flatten().map(|text| format!("<p class=\"bad\">{}</p>", escape(text)));
    let figures = entry.figures.as_ref()?;
    let measures = outcome.show_measures().filter(|_| !figures.iter().any(Figure::is_table));
    let facts = [&measures, &outcome.structure, &last, &logs]
        .into_iter()
        .flatten()
        .map(|text| format!("<p>{}</p>", escape(text)));
    let moves = outcome.moves.iter().map(|kind| kind.row(&outcome.moves).to_vec());
    let moves =
        (!outcome.moves.is_empty()).then(|| super::html::table(MoveRecord::HEADINGS, moves));
    let progress = chart::progress(outcome, &entry.history).filter(|_| !outcome.accepted);
    let figures = progress.iter().chain(figures).map(figure);
    Some(format!(
        "<article id=\"case-{number}\"><h3>{}</h3>{}<div class=\"figures\">{}</div></article>\n",
        escape(&outcome.case),
        String::from_iter(troubles.chain(facts).chain(moves)),
        String::from_iter(figures),
    ))
}
