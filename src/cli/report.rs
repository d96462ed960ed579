//! `ansmith report`

use std::collections::HashSet;
use std::path::PathBuf;

use super::flags::Threads;
use super::progress::Progress;
use super::{Status, Stop, Tasks, cases, print, summary};
use crate::config::Overrides;
use crate::pipeline::status::survey;
use crate::pipeline::workbench::StoredBests;
use crate::report::{self, Entry, Part};
use crate::store::RunFiles;

/// Write one self-contained page on where every case stands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith report -o report.html")]
pub(super) struct Report {
    /// The job configs [default: configs/*.toml]
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Only the cases whose names match (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
}

impl Report {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        tasks.check_output(&self.configs, &self.output)?;
        let jobs = tasks.jobs(&self.configs, &Overrides::default(), &self.only)?;
        Threads::default().start();
        let surveyed = survey(&cases(&jobs), &Progress::new(), |valid| {
            (valid.history.to_vec(), valid.problem.figures(valid.answer))
        })
        .map_err(Stop::Failed)?;
        let (outcomes, details): (Vec<_>, Vec<_>) = surveyed.into_iter().unzip();
        let mut entries = outcomes.iter().zip(details).map(|(outcome, details)| {
            let (history, figures) = details.unwrap_or_default();
            Entry { outcome, history, figures }
        });
        let warn = |warning| print::message(&format!("warning: {warning}"));
        let parts = jobs.iter().map(|job| {
            let entries = Vec::from_iter(entries.by_ref().take(job.cases.len()));
            let bests = StoredBests::new(job.cases.iter().zip(entries.iter().map(|e| e.outcome)));
            let mut runs = Vec::from_iter(RunFiles::new(&job.outputs, &job.path).read(&warn));
            if !self.only.is_empty() {
                let shown = HashSet::<_>::from_iter(job.cases.iter().map(|case| &case.name));
                runs.iter_mut().for_each(|run| run.cases.retain(|case| shown.contains(&case.case)));
                runs.retain(|run| !run.cases.is_empty());
            }
            let config = job.path.file_stem().unwrap_or_default().to_string_lossy().into();
            Part { config, entries, runs, bests }
        });
        print::to(Some(&self.output), report::page(&Vec::from_iter(parts)).as_bytes())?;
        summary::troubles(&outcomes);
        Ok(Status::of(&outcomes))
    }
}
