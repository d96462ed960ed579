//! One HTML page: what the last try changed, and where the next hour of search should go. It has no
//! scripts and loads nothing.

mod advice;
mod cases;
mod chart;
mod comparison;
mod html;
mod room;
mod runs;
mod tuning;

pub(crate) use comparison::Compared;
pub(crate) use room::Drawing;
use room::Room;

use crate::pipeline::Outcome;
use crate::pipeline::tune::TuningResult;
use crate::pipeline::workbench::StoredBests;
use crate::store::{Improvement, RecordedRun};
use crate::task::Figure;

/// One config.
pub(crate) struct Part<'a> {
    pub config: String,
    pub entries: Vec<Entry<'a>>,
    pub runs: &'a [RecordedRun],
    pub bests: &'a StoredBests,
    pub compared: Option<Compared<'a>>,
    /// The config's last tuning and its cases' own, each of those with the case's name.
    pub tunings: Vec<(Option<&'a str>, TuningResult)>,
}

/// One case.
pub(crate) struct Entry<'a> {
    pub outcome: &'a Outcome,
    pub history: Vec<Improvement>,
    /// None if the page had no room for them.
    pub figures: Option<Vec<Figure>>,
}

/// An entry, with the number that links its row to its card.
type Numbered<'a> = (usize, &'a Entry<'a>);

/// With `all`, the page has no limit on its size.
pub(crate) fn page(parts: &[Part], all: bool) -> String {
    let room = match all {
        true => Room::unlimited(),
        false => Room::beside(page_within(parts, Room::beside(usize::MAX)).len()),
    };
    page_within(parts, room)
}

/// What comes first on the page gets room first.
fn page_within(parts: &[Part], mut room: Room) -> String {
    let mut body = String::new();
    for Part { config, entries, runs, bests, compared, .. } in
        parts.iter().filter(|p| !p.runs.is_empty())
    {
        let names = Vec::from_iter(entries.iter().map(|entry| &*entry.outcome.case));
        body += &format!(
            "<section><h2>Runs of {}</h2>{}{}{}</section>\n",
            html::escape(config),
            runs::overview(runs, bests),
            compared.as_ref().map(|compared| compared.section(&mut room)).unwrap_or_default(),
            runs::by_case(runs, &names, bests),
        );
    }
    let entries = Vec::from_iter(parts.iter().flat_map(|part| &part.entries).enumerate());
    body += &advice::section(&entries);
    let mut rest = &entries[..];
    for part in parts {
        let own = rest.split_off(..part.entries.len()).unwrap_or_default();
        let mut tunings = tuning::sections(&part.tunings, &mut room);
        for task in own.chunk_by(|a, b| a.1.outcome.task == b.1.outcome.task) {
            body += &cases::section(&part.config, task, &std::mem::take(&mut tunings), &mut room);
        }
    }
    let style = include_str!("style.css");
    format!(include_str!("page.html"), style = style, body = body)
}
