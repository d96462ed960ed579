//! `ansmith merge`

use std::path::PathBuf;

use super::flags::Threads;
use super::progress::Progress;
use super::{Status, Stop, Tasks, cases, print, summary};
use crate::Fault;
use crate::config::Overrides;
use crate::pipeline::merge::merge;

/// Take each answer in other folders that is valid and better than the stored one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith merge configs/sports.toml laptop/sports rounds/*")]
pub(super) struct Merge {
    /// The job config
    config: PathBuf,
    /// Folders of answer files; they are only read
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let jobs = tasks.jobs(&[self.config], &Overrides::default(), &[])?;
        // A machine that failed may have left no folder, which must not hold up the others.
        let (folders, missing): (Vec<_>, _) = self.folders.into_iter().partition(|f| f.is_dir());
        for folder in missing {
            let fault = Fault::at(&folder, "there is no such folder");
            if folders.is_empty() {
                return Err(Stop::Refused(fault));
            }
            print::message(&format!("warning: {fault}"));
        }
        Threads::default().start();
        let outcomes = merge(&cases(&jobs), &folders, &Progress::new());
        summary::troubles(&outcomes);
        summary::batch(&outcomes, self.json)
    }
}
