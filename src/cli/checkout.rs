//! `ansmith checkout`

use std::path::Path;

use super::recorded::{Recorded, shell_line, split_config, warn};
use super::{Status, Stop, Tasks, print};
use crate::pipeline::workbench::{named_run, show_settings};
use crate::store::Sources;

/// Write a recorded run's sources as they were
#[derive(clap::Args)]
#[command(override_usage = "ansmith checkout [OPTIONS] [CONFIG] [RUN] DIR")]
#[command(after_help = "Example:\n  ansmith checkout contest.toml baseline old")]
pub(super) struct Checkout {
    /// The job config [default: the only one], a run's label or number [default: the latest], and
    /// the folder to write into
    #[arg(value_name = "[CONFIG] [RUN] DIR", required = true)]
    words: Vec<String>,
    /// Only this solver's runs
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
}

impl Checkout {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let (config, words) = split_config(&self.words)?;
        let recorded = Recorded::read(tasks, config, self.solver.as_deref())?;
        let choose = |name| named_run(&recorded.runs, name, None, &warn).map_err(Stop::usage);
        let (run, folder) = match words {
            [name, Some(folder)] => (choose(name)?, folder),
            // A lone word that names a run is no folder.
            [Some(folder), None] if choose(Some(folder)).is_err() => (choose(None)?, folder),
            _ => return Err(Stop::usage("DIR is missing")),
        };
        let code = run.code.as_ref().ok_or_else(|| {
            Stop::usage(format!(
                "an earlier release recorded run {}, and kept no sources",
                run.number
            ))
        })?;
        if code.sources.is_empty() {
            let cause =
                format!("run {} has no sources; list them in the config's `sources`", run.number);
            return Err(Stop::usage(cause));
        }
        let folder = Path::new(folder);
        Sources::new(&recorded.job.outputs)
            .check_out(&code.sources, folder)
            .map_err(Stop::Failed)?;
        let variables = code.env.iter().map(|(name, value)| format!("{name}={value}"));
        let command = shell_line(&Vec::from_iter(variables.chain(code.command.iter().cloned())));
        let parts = [run.title(), command, show_settings(&run.settings)];
        print::message(
            &Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; "),
        );
        let written = code.sources.keys().map(|name| folder.join(name).display().to_string());
        print::result(&Vec::from_iter(written).join("\n")).map(|()| Status::Done)
    }
}
