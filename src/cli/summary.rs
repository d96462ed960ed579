//! Outcomes in words.

use std::path::Path;

use comfy_table::{CellAlignment, Table, presets};

use super::{Status, Stop, print};
use crate::config::time;
use crate::pipeline::{Outcome, State, Sum, Total};
use crate::search::MoveRecord;
use crate::tasks::external;

/// Prints the outcomes of a batch as JSON or as a table, and gives the exit status.
pub(super) fn batch(outcomes: &[Outcome], json: bool) -> Result<Status, Stop> {
    if json {
        #[derive(serde::Serialize)]
        struct Batch<'a> {
            cases: &'a [Outcome],
            total: Sum,
        }
        print::json(&Batch { cases: outcomes, total: Total::objective(outcomes) })?;
    } else {
        print::result([overview(outcomes), remarks(outcomes)].join("\n\n").trim_end())?;
    }
    Ok(Status::of(outcomes))
}

/// Shows on standard error what each kind of move achieved, for the cases that annealed.
pub(super) fn moves(outcomes: &[Outcome]) {
    for outcome in outcomes.iter().filter(|outcome| !outcome.moves.is_empty()) {
        let rows = outcome.moves.iter().map(|kind| kind.row(&outcome.moves).to_vec());
        let rows = [MoveRecord::HEADINGS.map(String::from).to_vec()].into_iter().chain(rows);
        print::message(&format!("{}:\n{}\n", outcome.label(), table(rows.collect(), 1..5)));
    }
}

/// Says on standard error why each bad case is bad, and what a judge might refuse.
pub(super) fn troubles(outcomes: &[Outcome]) {
    for outcome in outcomes {
        if outcome.is_bad() {
            print::message(&line(outcome));
        } else if let Some(warning) = &outcome.warning {
            print::message(&format!("warning: {}: {warning}", outcome.label()));
        }
    }
}

/// Columns of text, with those in `numbers` set right.
pub(super) fn table(rows: Vec<Vec<String>>, numbers: std::ops::Range<usize>) -> String {
    let mut table = Table::new();
    let flat = |cell: &String| print::inert(cell).replace(['\n', '\t'], " ");
    table.load_preset(presets::NOTHING).add_rows(rows.iter().map(|row| row.iter().map(flat)));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
        if numbers.contains(&column.index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

fn overview(outcomes: &[Outcome]) -> String {
    let heading = ["case", "before", "after", "bound", "points", "time", ""];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for job in outcomes.chunk_by(|a, b| a.config == b.config) {
        rows.extend(job.iter().map(|outcome| {
            let (before, bound) = (outcome.show_before(), outcome.show_bound());
            let (after, points) = (outcome.show_objective(), outcome.show_points());
            let time = time::show(outcome.seconds);
            vec![outcome.label(), before, after, bound, points, time, state(outcome)]
        }));
        // A config goes by its task's name where that tells it from the others.
        let Outcome { task, config, .. } = &job[0];
        let is_clear = outcomes.iter().all(|case| (case.task == *task) == (case.config == *config));
        let name = if is_clear { task.to_string() } else { config.display().to_string() };
        let Total { before, objective, points, seconds, remark } = Total::of(job);
        let (name, time) = (format!("{name} total"), time::show(seconds));
        rows.push(vec![name, before, objective, String::new(), points, time, remark]);
    }
    table(rows, 1..6)
}

/// An external case has its solver and its attempts in its row, so that it takes one line.
fn state(outcome: &Outcome) -> String {
    let attempts = outcome.structure.as_ref().filter(|_| outcome.task == external::NAME);
    let origin = outcome.show_origin().map(|origin| format!(", by {origin}"));
    let attempts = attempts.map(|attempts| format!(" ({attempts})"));
    [Some(outcome.show_state()), origin, attempts].into_iter().flatten().collect()
}

/// Points to one case's logs, and through them to the others'.
pub(super) fn log_line(logs: &[&Path], has_others: bool) -> String {
    let logs = Vec::from_iter(logs.iter().map(|log| log.display().to_string())).join(", ");
    format!(
        "standard error: {logs}{}",
        if has_others { ", and likewise for the other cases" } else { "" }
    )
}

/// What is too long for a column.
fn remarks(outcomes: &[Outcome]) -> String {
    let remarks = outcomes.iter().flat_map(|outcome| {
        let source = outcome.source.as_ref().map(|source| format!("taken from {source}"));
        let remark =
            source.or(outcome.structure.clone().filter(|_| outcome.task != external::NAME));
        remark.map(|remark| format!("{}: {remark}", outcome.label()))
    });
    let estimates = outcomes.iter().any(|outcome| outcome.points_estimate.is_some());
    let legend =
        "≥ marks an estimate: the least that an answer can score, with the scoring unknown.";
    let logs = outcomes.iter().map(|outcome| [&outcome.best_log, &outcome.last_log]);
    let logs = logs.map(|logs| Vec::from_iter(logs.into_iter().flatten().map(Path::new)));
    let logs = Vec::from_iter(logs.filter(|logs| !logs.is_empty()));
    let folders = logs.chunk_by(|a, b| a[0].parent() == b[0].parent());
    let logs = folders.map(|cases| log_line(&cases[0], cases.len() > 1));
    Vec::from_iter(remarks.chain(logs).chain(estimates.then(|| legend.into()))).join("\n")
}

/// One case in one line.
pub(super) fn line(outcome: &Outcome) -> String {
    let label = outcome.label();
    let reason = outcome.error.as_ref().or(outcome.reason.as_ref()).map_or("", String::as_str);
    match outcome.state {
        State::Failed => return format!("error: {label}: {reason}"),
        State::Invalid => return format!("{label}: invalid: {reason}"),
        State::Missing => return format!("{label}: {reason}"),
        _ => {}
    }
    let standing = outcome.shown.sentence.clone().unwrap_or("correct".into());
    let proof = match &outcome.bound {
        Some(_) if outcome.optimal => Some("optimal".into()),
        bound => bound.as_ref().map(|_| format!("bound {}", outcome.show_bound())),
    };
    let estimate = outcome.points_estimate.map(|least| format!("at least {least} points"));
    let points = outcome.points.map(|points| format!("{points} points")).or(estimate);
    let time = (outcome.seconds > 0.).then(|| time::show(outcome.seconds));
    let parts: Vec<_> = [Some(standing), proof, points, time].into_iter().flatten().collect();
    let structure = outcome.structure.as_ref().map(|structure| format!(" ({structure})"));
    format!("{label}: {}{}", parts.join(", "), structure.unwrap_or_default())
}
