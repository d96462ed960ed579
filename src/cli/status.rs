//! `ansmith status`

use std::path::PathBuf;

use super::flags::Threads;
use super::progress::Progress;
use super::{Status, Stop, Tasks, cases, summary};
use crate::config::Overrides;
use crate::pipeline::status::survey;

/// Grade what is in the output folders and show it; change nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith status configs/disparity.toml --json")]
pub(super) struct Show {
    /// The job configs [default: configs/*.toml]
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// Only the cases whose names match (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// For a model in Rust, show what each kind of move achieved
    #[arg(long)]
    verbose: bool,
}

impl Show {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let jobs = tasks.jobs(&self.configs, &Overrides::default(), &self.only)?;
        Threads::default().start();
        let surveyed = survey(&cases(&jobs), &Progress::new(), |_| ()).map_err(Stop::Failed)?;
        let outcomes = Vec::from_iter(surveyed.into_iter().map(|(outcome, _)| outcome));
        summary::troubles(&outcomes);
        if self.verbose {
            summary::moves(&outcomes);
        }
        summary::batch(&outcomes, self.json)
    }
}
