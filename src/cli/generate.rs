//! `ansmith gen`

use std::path::PathBuf;

use super::{Status, Stop, Tasks, print};
use crate::config::settings::unknown;

pub(super) const DEFAULT_SEED: u64 = 1;

/// Write a practice input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ansmith gen island
  ansmith gen island random --seed 7 -o practice.in")]
pub(super) struct Gen {
    /// The task's name
    task: String,
    /// The kind of input; without it, the kinds are listed
    family: Option<String>,
    /// The same seed gives the same input
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Gen {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let families = tasks.named(&self.task)?.families();
        let rows = families.iter().map(|family| format!("  {:14} {}", family.name, family.about));
        let list = format!("The families of {}:\n{}", self.task, Vec::from_iter(rows).join("\n"));
        let Some(name) = self.family else {
            return Err(Stop::usage(format!("name a family. {list}")));
        };
        let Some(family) = families.iter().find(|family| family.name == name) else {
            let names = families.iter().map(|family| family.name);
            return Err(Stop::usage(format!("{}\n{list}", unknown("family", &name, names))));
        };
        print::to(self.output.as_deref(), &family.input(self.seed)).map(|()| Status::Done)
    }
}
