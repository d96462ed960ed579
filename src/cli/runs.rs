//! `ansmith runs`

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::recorded::{Recorded, config_or_only};
use super::{Status, Stop, Tasks, print, summary};
use crate::config::time;
use crate::pipeline::workbench::{RunSummary, differences, json_number, percent, show_settings};
use crate::store::RecordedRun;

/// List the runs that `try` has recorded, against the best answers that are stored now
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith runs contest.toml")]
pub(super) struct Runs {
    /// The job config [default: the only one]
    config: Option<PathBuf>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

/// A run, its figures, and how it differs from the same solver's run before it.
type Row<'a> = (&'a RecordedRun, RunSummary, Vec<String>);

impl Runs {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let recorded = Recorded::read(tasks, config_or_only(self.config)?, None)?;
        let (runs, bests) = (&recorded.runs, recorded.bests()?);
        let rows = Vec::from_iter(runs.iter().enumerate().map(|(at, run)| {
            let before = runs[..at].iter().rfind(|before| before.solver == run.solver);
            (run, bests.summary(run), before.map_or(Vec::new(), |before| differences(before, run)))
        }));
        if self.json {
            let runs = rows.iter().map(|(run, summary, differences)| {
                let mut json = as_json(run, summary);
                json["differences"] = json!(differences);
                json
            });
            print::json(&json!({ "runs": Vec::from_iter(runs) }))?;
        } else if runs.is_empty() {
            let config = recorded.job.path.display();
            print::message(&format!("no run is recorded yet; `ansmith try {config}` records one"));
        } else {
            print::result(&as_text(&rows))?;
        }
        Ok(Status::Done)
    }
}

pub(super) fn as_json(run: &RecordedRun, summary: &RunSummary) -> Json {
    json!({
        "number": run.number,
        "label": run.name(),
        "solver": run.solver,
        "version": run.version,
        "settings": run.settings,
        "date": run.date,
        "cases": run.cases.len(),
        "failed": summary.failed,
        "timed_out": summary.timed_out,
        "crashed": summary.crashed,
        "outdated": summary.outdated,
        "earlier_checker": summary.earlier_checker,
        "slowest": summary.slowest,
        "total": summary.total.as_ref().map(json_number),
        "relative": summary.relative,
    })
}

fn as_text(runs: &[Row]) -> String {
    let heading = [
        "run",
        "label",
        "solver",
        "version",
        "date (UTC)",
        "cases",
        "failed",
        "timed out",
        "slowest",
        "total",
        "relative",
        "",
    ];
    let rows = runs.iter().map(|row @ (run, summary, _)| {
        let mark = if summary.earlier_checker > 0 { "*" } else { "" };
        vec![
            run.number.to_string(),
            run.label.clone().unwrap_or_default(),
            run.solver.clone(),
            run.version.clone(),
            run.date.replace('T', " ").chars().take(16).collect(),
            run.cases.len().to_string(),
            summary.failed.to_string(),
            summary.timed_out.to_string(),
            time::show(summary.slowest),
            summary.total.as_ref().map_or("-".into(), ToString::to_string) + mark,
            percent(summary.relative) + mark,
            remarks(row),
        ]
    });
    summary::table([heading.map(String::from).to_vec()].into_iter().chain(rows).collect(), 5..11)
}

fn remarks((run, summary, differences): &Row) -> String {
    let counted = |count: usize, what| (count > 0).then(|| format!("{count} {what}"));
    let outdated = match run.code {
        Some(_) => "of its inputs have changed or gone",
        // Format 1 cannot tell a new input from a checker that is called in a new way.
        None => "of its cases are gone, or have another input or other rules",
    };
    let remarks = [
        Some(show_settings(&run.settings)).filter(|settings| !settings.is_empty()),
        (!differences.is_empty()).then(|| format!("changed: {}", differences.join(", "))),
        counted(summary.crashed, "crashed"),
        counted(summary.outdated, outdated),
        counted(summary.earlier_checker, "judged by an earlier checker (*)"),
    ];
    Vec::from_iter(remarks.into_iter().flatten()).join("; ")
}
