//! `ansmith replay`

use super::flags::Threads;
use super::progress::Progress;
use super::recorded::{Recorded, shell_line, split_config};
use super::{Status, Stop, Tasks, print};
use crate::config::time;
use crate::pipeline::workbench::{self, Replayed, show_result};

/// Run today's solver in the foreground, with a recorded attempt's seed and parameters
#[derive(clap::Args)]
#[command(override_usage = "ansmith replay [OPTIONS] [CONFIG] CASE [RUN] [-- DEBUGGER...]")]
#[command(after_help = "Examples:
  ansmith replay contest.toml 0003 > answer.txt
  ansmith replay 0003 baseline -- valgrind")]
pub(super) struct Replay {
    /// The job config [default: the only one], a case, and a run's label or number [default: the
    /// latest]
    #[arg(value_name = "[CONFIG] CASE [RUN]", required = true)]
    words: Vec<String>,
    /// Only this solver's runs
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// A program to run the solver under; if it is given {input}, it keeps the terminal's input
    #[arg(last = true, value_name = "DEBUGGER")]
    debugger: Vec<String>,
}

impl Replay {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let (config, [case, run]) = split_config(&self.words)?;
        let recorded = Recorded::read(tasks, config, self.solver.as_deref())?;
        let (run, before) = recorded.attempt(case, run)?;
        let case = recorded.case(&before.case)?;
        let replay =
            workbench::Replay::new(case, run, before, &recorded.files).map_err(Stop::usage)?;
        let progress = &Progress::new();
        replay.build(progress).map_err(Stop::Failed)?;
        let how =
            replay.words().map_or(format!("seed {}", before.seed), |words| shell_line(&words));
        print::message(&format!("replaying {} of run {}: {how}", case.name, run.number));
        if !self.debugger.is_empty() {
            return Err(Stop::Failed(replay.hand_to(&self.debugger)));
        }
        Threads::default().start();
        let Replayed { unprinted, score, seconds, message, trouble } =
            replay.run(progress).map_err(Stop::Failed)?;
        unprinted.map_or(Ok(()), |answer| print::bytes(&answer))?;
        [&message]
            .into_iter()
            .chain(&trouble)
            .filter(|text| !text.is_empty())
            .for_each(|text| print::message(text));
        print::message(&format!(
            "{} in {}; run {} had {} in {}",
            score.map_or("no score".into(), |score| format!("score {score}")),
            time::show(seconds),
            run.number,
            show_result(before),
            time::show(before.seconds),
        ));
        Ok(if trouble.is_some() { Status::Bad } else { Status::Done })
    }
}
