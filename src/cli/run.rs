//! `ansmith run`

use std::path::PathBuf;
use std::time::Duration;

use super::flags::SearchFlags;
use super::progress::Progress;
use super::{Status, Stop, Tasks, cases, summary};
use crate::config::{Overrides, time};
use crate::pipeline::ReadySolvers;
use crate::pipeline::run::{RunOptions, run};

/// Bring every case of the configs up to its budget
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ansmith run
  ansmith run configs/sports.toml --only 'sports1*' --more 10m")]
pub(super) struct Run {
    /// The job configs [default: configs/*.toml]
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// What each case should have had in all, such as 500ms, 20s or 1h30m [default: the config's]
    #[arg(long, value_name = "T", value_parser = time::parse)]
    time: Option<Duration>,
    /// Give each case this much on top of what it has had
    #[arg(long, value_name = "T", value_parser = time::parse, conflicts_with = "time")]
    more: Option<Duration>,
    /// Only the cases whose names match (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Search from nothing, with the whole budget; a stored answer still stays unless beaten
    #[arg(long)]
    fresh: bool,
    /// Store answers in this folder instead, starting from the config's own; `merge` pools them
    #[arg(long, value_name = "DIR")]
    outputs: Option<PathBuf>,
    /// Only check the configs and flags
    #[arg(long)]
    check: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// For a model in Rust, show what each kind of move achieved
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Run {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let SearchFlags { seed, threads, set, steps, target } = self.search;
        let overrides = Overrides { time: self.time, seed, target, set, outputs: self.outputs };
        let jobs = tasks.jobs(&self.configs, &overrides, &self.only)?;
        if self.check {
            return Ok(Status::Done);
        }
        let timed = self.time.is_some() || steps.is_none();
        let options = RunOptions { more: self.more, fresh: self.fresh, steps, timed };
        threads.start();
        let (cases, progress) = (cases(&jobs), Progress::new());
        let _ready =
            ReadySolvers::new(cases.iter().copied(), None, &progress).map_err(Stop::Failed)?;
        let outcomes = run(&cases, &options, &progress);
        if self.verbose {
            summary::moves(&outcomes);
        }
        summary::batch(&outcomes, self.json)
    }
}
