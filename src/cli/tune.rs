//! `ansmith tune`

use std::path::PathBuf;
use std::time::Duration;

use super::flags::Threads;
use super::progress::Progress;
use super::{Status, Stop, Tasks, print, summary};
use crate::Fault;
use crate::config::{Overrides, edit, time};
use crate::pipeline::tune::{Figures, Verdict, tune};
use crate::search::Value;

/// Search the ranges in a config's [tune] table for better parameters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith tune configs/disparity.toml --time 10m --write")]
#[allow(rustdoc::broken_intra_doc_links)]
pub(super) struct Tune {
    /// The job config
    config: PathBuf,
    /// The time for the whole tuning, counting what an interrupted one has had
    #[arg(long, value_name = "T", value_parser = time::parse)]
    time: Duration,
    /// Put the winner into the config, unless its lead is noise
    #[arg(long)]
    write: bool,
    /// Only the cases whose names match (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// The seed of the candidates and trials [default: the config's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Tuned<'a> {
    #[serde(flatten)]
    verdict: &'a Verdict,
    written: bool,
}

impl Tune {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let overrides = Overrides { seed: self.seed, ..Overrides::default() };
        let job = &tasks.jobs(std::slice::from_ref(&self.config), &overrides, &self.only)?[0];
        if job.ranges.is_empty() {
            let cause = "there is nothing to tune: add a [tune] table with `name = [least, most]`";
            return Err(Stop::Refused(Fault::at(&job.path, cause)));
        }
        self.threads.start();
        let Some(verdict) = tune(job, self.time, &Progress::new()).map_err(Stop::Failed)? else {
            print::message("interrupted; the same command resumes the tuning");
            return Ok(Status::Done);
        };
        let written = self.write && !verdict.noise;
        if written {
            let text = edit::with_settings(&job.path, &verdict.winner).map_err(Stop::Failed)?;
            print::to(Some(&job.path), text.as_bytes())?;
        }
        if self.json {
            print::json(&Tuned { verdict: &verdict, written })?;
        } else {
            let conclusion = self.conclusion(&verdict);
            print::result(&[settings(&verdict), figures(&verdict), conclusion].join("\n\n"))?;
        }
        Ok(Status::Done)
    }

    fn conclusion(&self, verdict: &Verdict) -> String {
        let Verdict { wins, losses, ties, p_value, .. } = verdict;
        let meaning = match (verdict.noise, self.write) {
            _ if wins + losses + ties == 0 => {
                "Nothing was compared, so any difference is noise: every case is solved at once, \
                 or the time is too short. The config is unchanged."
                    .into()
            }
            (true, _) => {
                "Any lead is noise. Keep the current settings; the config is unchanged.".into()
            }
            (false, true) => {
                format!("The winner is better, and is now in {}.", self.config.display())
            }
            (false, false) => "The winner is better. --write would put it into the config.".into(),
        };
        format!(
            "On fresh seeds the winner won {wins} trials, lost {losses} and tied {ties} \
             (sign test, p = {p_value:.3}).\n{meaning}"
        )
    }
}

fn settings(verdict: &Verdict) -> String {
    let pairs = verdict.current.iter().zip(verdict.winner.values());
    let rows = pairs.map(|((name, now), new)| vec![name.clone(), now.to_string(), new.to_string()]);
    let heading = ["parameter", "current", "winner"].map(String::from).to_vec();
    summary::table([heading].into_iter().chain(rows).collect(), 1..3)
}

fn figures(verdict: &Verdict) -> String {
    let show = |figures: &Figures| {
        let mean = figures.objective.and_then(|mean| format!("{mean:.9}").parse::<Value>().ok());
        let mean = mean.map_or("no answer".into(), |mean| mean.to_string());
        match figures.solved_seconds.map(time::show) {
            Some(time) => format!("{mean} ({} solved, in {time})", figures.solved),
            None => mean,
        }
    };
    let rows = verdict.cases.iter().map(|case| {
        vec![case.case.clone(), case.trials.to_string(), show(&case.current), show(&case.winner)]
    });
    let heading = ["case", "trials", "current, mean", "winner, mean"].map(String::from).to_vec();
    summary::table([heading].into_iter().chain(rows).collect(), 1..4)
}
