//! `ansmith report`

use std::collections::HashSet;
use std::path::PathBuf;

use super::flags::Threads;
use super::progress::Progress;
use super::recorded::warn;
use super::{Status, Stop, Tasks, cases, print, summary};
use crate::Fault;
use crate::config::{Job, Overrides};
use crate::os::signals;
use crate::pipeline::status::survey;
use crate::pipeline::tune;
use crate::pipeline::workbench::{StoredBests, latest_pair, named_pair};
use crate::report::{self, Compared, Drawing, Entry, Part};
use crate::store::{RecordedRun, RunFiles};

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
    /// The two runs to compare [default: the latest, and the same solver's before it]
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    compare: Vec<String>,
    /// Keep every picture, although the page then passes 10 MB
    #[arg(long)]
    all: bool,
}

impl Report {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        tasks.check_output(&self.configs, &self.output)?;
        let jobs = tasks.jobs(&self.configs, &Overrides::default(), &self.only)?;
        let runs = Vec::from_iter(jobs.iter().map(|job| self.runs(job)));
        let pairs = self.pairs(&runs).map_err(Stop::usage)?;
        Threads::default().start();
        let (progress, drawing) = (Progress::new(), Drawing::new(self.all));
        let surveyed = survey(&cases(&jobs), &progress, |valid| {
            (valid.history.to_vec(), drawing.next(|| valid.problem.figures(valid.answer)))
        })
        .map_err(Stop::Failed)?;
        let (outcomes, details): (Vec<_>, Vec<_>) = surveyed.into_iter().unzip();
        let mut rest = outcomes.iter();
        let bests = jobs.iter().map(|job| StoredBests::new(job.cases.iter().zip(&mut rest)));
        let bests = Vec::from_iter(bests);
        let mut entries = outcomes.iter().zip(details).map(|(outcome, details)| {
            let (history, figures) = details.unwrap_or((Vec::new(), Some(Vec::new())));
            Entry { outcome, history, figures }
        });
        let parts = Vec::from_iter(jobs.iter().enumerate().map(|(at, job)| {
            let (bests, files) = (&bests[at], &RunFiles::new(&job.outputs, &job.path));
            let compare = |pair| Compared::new(pair, &job.cases, bests, files, &progress);
            Part {
                config: job.path.file_stem().unwrap_or_default().to_string_lossy().into(),
                entries: entries.by_ref().take(job.cases.len()).collect(),
                runs: &runs[at],
                bests,
                compared: pairs[at].and_then(compare),
                tunings: tune::last_results(job),
            }
        }));
        if signals::interrupted() {
            return Err(Stop::Failed(Fault::new("interrupted")));
        }
        print::to(Some(&self.output), report::page(&parts, self.all).as_bytes())?;
        summary::troubles(&outcomes);
        Ok(Status::of(&outcomes))
    }

    /// With `--only`, all of a run's figures are of the cases that are shown.
    fn runs(&self, job: &Job) -> Vec<RecordedRun> {
        let mut runs = Vec::from_iter(RunFiles::new(&job.outputs, &job.path).read(&warn));
        if !self.only.is_empty() {
            let shown = HashSet::<_>::from_iter(job.cases.iter().map(|case| &case.name));
            runs.iter_mut().for_each(|run| run.cases.retain(|case| shown.contains(&case.case)));
            runs.retain(|run| !run.cases.is_empty());
        }
        runs
    }

    /// The runs to compare for each config. Of several configs, one that has them is enough.
    fn pairs<'a>(
        &self,
        runs: &'a [Vec<RecordedRun>],
    ) -> Result<Vec<Option<[&'a RecordedRun; 2]>>, String> {
        let [a, b] = &self.compare[..] else {
            return Ok(runs.iter().map(|runs| latest_pair(runs)).collect());
        };
        let found = Vec::from_iter(runs.iter().map(|runs| named_pair(runs, a, Some(b), &warn)));
        match found.first() {
            Some(Err(cause)) if found.iter().all(Result::is_err) => Err(cause.clone()),
            _ => Ok(found.into_iter().map(Result::ok).collect()),
        }
    }
}
