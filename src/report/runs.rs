//! A config's recorded runs: a chart of their relative scores, a list, and a table by case.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::html::{escape, figure, table};
use crate::config::time;
use crate::pipeline::workbench::{StoredBests, percent, show_result, show_settings};
use crate::store::{RecordedCase, RecordedRun, Score};
use crate::task::Figure;
use crate::task::figure::colour;

/// The table by case has the latest runs only, as many as a screen holds.
const MOST_COLUMNS: usize = 10;

const LEFT: f64 = 62.;
const RIGHT: f64 = 620.;
const TOP: f64 = 28.;
const BOTTOM: f64 = 148.;

/// One run makes no chart.
pub(super) fn overview(runs: &[RecordedRun], bests: &StoredBests) -> String {
    let chart = chart(runs, bests).filter(|_| runs.len() > 1).as_ref().map(figure);
    let chart = chart.map(|chart| format!("<div class=\"wide\">{chart}</div>"));
    chart.unwrap_or_default() + &list(runs, bests)
}

fn chart(runs: &[RecordedRun], bests: &StoredBests) -> Option<Figure> {
    let points =
        Vec::from_iter(runs.iter().filter_map(|run| Some((run, bests.summary(run).relative?))));
    let least = points.iter().map(|&(_, relative)| relative).reduce(f64::min)?;
    // The axis ends at a round share, so that small steps near the top stay visible.
    let spans = [0.001, 0.002, 0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8];
    let span = spans.into_iter().find(|span| 1. - span <= least).unwrap_or(1.);
    let x = |at: usize| LEFT + (RIGHT - LEFT) * (at as f64 + 0.5) / points.len() as f64;
    let y = |relative: f64| TOP + (BOTTOM - TOP) * (1. - relative) / span;

    let mut marks = String::from_iter((0..=4).map(|line| {
        let share = 1. - span * f64::from(line) / 4.;
        let (y, label) = (y(share), (share * 1e5).round() / 1e3);
        format!(
            "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>\
             <text x=\"56\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{label}%</text>"
        )
    }));
    for (at, (run, _)) in points.iter().enumerate().step_by(points.len().div_ceil(20)) {
        let (x, number) = (x(at), run.number);
        marks += &format!("<text x=\"{x:.1}\" y=\"166\" text-anchor=\"middle\">{number}</text>");
    }
    let solvers = IndexSet::<_>::from_iter(points.iter().map(|(run, _)| &run.solver));
    let width = ((RIGHT - LEFT) / solvers.len() as f64).min(130.);
    for (place, &solver) in solvers.iter().enumerate() {
        let own = || points.iter().enumerate().filter(|(_, (run, _))| run.solver == *solver);
        let line =
            Vec::from_iter(own().map(|(at, &(_, share))| format!("{:.1},{:.1}", x(at), y(share))));
        let dots = own().map(|(at, &(run, share))| {
            let (x, y, name, share) = (x(at), y(share), run.name(), percent(Some(share)));
            let title = escape(&format!("{name}: {solver} {}, {share}", run.version)).into_owned();
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\"><title>{title}</title></circle>")
        });
        let (colour, key) = (colour(place), LEFT + width * place as f64);
        let name = String::from_iter(solver.chars().take((width / 6.5) as usize - 1));
        marks += &format!(
            "<g fill=\"{colour}\"><polyline fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" \
             points=\"{}\"/>{}<circle cx=\"{:.1}\" cy=\"9\" r=\"3.5\"/></g>\
             <text x=\"{:.1}\" y=\"13\">{}</text>",
            line.join(" "),
            String::from_iter(dots),
            key + 4.,
            key + 12.,
            escape(&name),
        );
    }
    let caption = "Each run's mean score against the best answers that are stored now.";
    Some(Figure::new(caption.into(), [630., 172.], &marks))
}

/// The latest first.
fn list(runs: &[RecordedRun], bests: &StoredBests) -> String {
    let rows = runs.iter().rev().map(|run| {
        let summary = bests.summary(run);
        let earlier = (summary.earlier_checker > 0).then(|| "scored by an earlier checker".into());
        let settings = Some(show_settings(&run.settings)).filter(|text| !text.is_empty());
        vec![
            heading(run),
            format!("{} {}", run.solver, run.version),
            run.date.replace('T', " ").chars().take(16).collect(),
            run.cases.len().to_string(),
            summary.failed.to_string(),
            summary.crashed.to_string(),
            summary.timed_out.to_string(),
            time::show(summary.slowest),
            summary.total.map_or("-".into(), |total| total.to_string()),
            percent(summary.relative),
            Vec::from_iter(settings.into_iter().chain(earlier)).join("; "),
        ]
    });
    let heading =
        "run,solver,date (UTC),cases,failed,crashed,timed out,slowest,total,relative,parameters";
    format!("<div class=\"short\">{}</div>", table(heading.split(','), rows))
}

pub(super) fn by_case(runs: &[RecordedRun], cases: &[&str], bests: &StoredBests) -> String {
    let runs = &runs[runs.len().saturating_sub(MOST_COLUMNS)..];
    let columns = Vec::from_iter(runs.iter().map(|run| {
        let current = run.cases.iter().filter(|case| bests.of(case).is_some());
        HashMap::<_, _>::from_iter(current.map(|case| (&*case.case, case)))
    }));
    let cell = |case: Option<&&RecordedCase>| {
        let Some(case) = case else { return "<td></td>".into() };
        let relative = bests.relative(case);
        let class = match relative {
            _ if case.score.is_none() => " class=\"bad\"",
            Some(1.) => " class=\"best\"",
            _ => "",
        };
        format!("<td{class} title=\"{}\">{}</td>", percent(relative), show_result(case))
    };
    let rows = cases.iter().map(|&name| {
        let cells = String::from_iter(columns.iter().map(|column| cell(column.get(name))));
        let best = bests.score(name).map_or("-".into(), Score::to_string);
        format!("<tr><th>{}</th>{cells}<td>{best}</td></tr>\n", escape(name))
    });
    let headings = runs.iter().map(|run| {
        format!("<th>{}<br><small>{}</small></th>", escape(&heading(run)), escape(&run.solver))
    });
    let means = runs.iter().map(|run| format!("<td>{}</td>", percent(bests.summary(run).relative)));
    format!(
        "<h3>The runs by case</h3><div class=\"scroll tall\"><table class=\"scores\"><thead><tr><th>case</th>{}<th>stored best</th>\
         </tr></thead><tbody>\n{}</tbody><tfoot><tr><th>relative</th>{}<td></td></tr></tfoot></table>\
         </div><p class=\"note\">The latest runs. A shaded score equals the stored best.</p>\n",
        String::from_iter(headings),
        String::from_iter(rows),
        String::from_iter(means),
    )
}

pub(super) fn heading(run: &RecordedRun) -> String {
    let label = run.label.as_ref().map(|label| format!(" {label}"));
    format!("{}{}", run.number, label.unwrap_or_default())
}
