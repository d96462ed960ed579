//! `ansmith tune`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::flags::Threads;
use super::progress::Progress;
use super::recorded::config_or_only;
use super::{Status, Stop, Tasks, print, summary};
use crate::Fault;
use crate::config::{Overrides, edit, time};
use crate::pipeline::tune::{ScoreKind, TrialSummary, Tuning, TuningBudget, TuningResult};
use crate::pipeline::workbench::show_settings;
use crate::search::Value;

/// Of more candidates or cases, only so many are listed.
const MOST_LISTED: usize = 10;

/// Search the ranges in a config's [tune] table for better parameters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith tune configs/disparity.toml --time 10m --write")]
#[allow(rustdoc::broken_intra_doc_links)]
pub(super) struct Tune {
    /// The job config [default: the only one]
    config: Option<PathBuf>,
    /// The time for the whole tuning, counting what an interrupted one has had
    #[arg(long, value_name = "T", value_parser = time::parse, required_unless_present = "trials")]
    time: Option<Duration>,
    /// The most trials, counted likewise; without --time, each has its whole time
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    /// What a setting is judged by
    #[arg(long, value_enum, default_value_t)]
    score: ScoreKind,
    /// List every candidate and case
    #[arg(long)]
    all: bool,
    /// Put the winner into the config, unless its lead is noise
    #[arg(long)]
    write: bool,
    /// Tune each case apart, in its share of the time; --write fills its [case.NAME.search]
    #[arg(long)]
    per_case: bool,
    /// The solver to tune, where several have a parameter of [tune]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<&'a str>,
    #[serde(flatten)]
    result: &'a TuningResult,
    written: bool,
}

impl Tune {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let overrides = Overrides { seed: self.seed, ..Overrides::default() };
        let job = &tasks.jobs(&[config_or_only(self.config.clone())?], &overrides, &self.only)?[0];
        let tuning = Tuning::new(job, self.solver.as_deref(), self.per_case, self.score)
            .map_err(|cause| Stop::Refused(Fault::at(&job.path, cause)))?;
        self.threads.start();
        let budget = TuningBudget { time: self.time, trials: self.trials };
        let Some(results) = tuning.run(budget, &Progress::new()).map_err(Stop::Failed)? else {
            print::message("interrupted; the same command resumes the tuning");
            return Ok(Status::Done);
        };
        let tuned = Vec::from_iter(results.iter().zip(&tuning.cases).map(|(result, case)| Tuned {
            case: self.per_case.then_some(&*case.name),
            result,
            written: self.write && !result.noise,
        }));
        if tuned.iter().any(|one| one.written) {
            let changes = tuned.iter().filter(|t| t.written).map(|t| (t.case, &t.result.winner));
            let text = edit::with_settings(&job.path, changes).map_err(Stop::Failed)?;
            print::to(Some(&job.path), text.as_bytes())?;
        }
        let result = &results[0];
        match (self.json, self.per_case) {
            (true, true) => print::json(&serde_json::json!({ "cases": tuned }))?,
            (true, false) => print::json(&tuned[0])?,
            (false, true) => print::result(&self.by_case(&tuned))?,
            (false, false) => {
                let listed = if self.all { usize::MAX } else { MOST_LISTED };
                let tables = [candidates(result, listed), figures(result, listed)];
                let parts = Vec::from_iter(
                    tables
                        .into_iter()
                        .flatten()
                        .chain([settings(result), self.conclusion(result, &job.path)]),
                );
                print::result(&parts.join("\n\n"))?;
            }
        }
        Ok(Status::Done)
    }

    fn by_case(&self, tuned: &[Tuned]) -> String {
        let heading =
            ["case", "current, mean", "challenger, mean", "won", "lost", "tied", "winner", ""];
        let rows = tuned.iter().map(|Tuned { case, result, written }| {
            let means = result.cases.first().map(|own| [show(&own.current), show(&own.challenger)]);
            let counts = [result.wins, result.losses, result.ties].map(|count| count.to_string());
            let meaning = match (result.noise, written) {
                (true, _) if result.winner == result.current => "current",
                (true, _) => "noise",
                (false, true) => "better, and written",
                (false, false) => "better",
            };
            let mut row = vec![case.unwrap_or_default().to_owned()];
            row.extend(means.unwrap_or(["-".into(), "-".into()]).into_iter().chain(counts));
            row.extend([show_settings(&result.winner), meaning.into()]);
            row
        });
        let rows = [heading.map(String::from).to_vec()].into_iter().chain(rows);
        let advice = match !self.write && tuned.iter().any(|one| !one.result.noise) {
            true => "\n--write would put the better ones into the config.",
            false => "",
        };
        let table = summary::table(rows.collect(), 1..6);
        format!(
            "{table}\n\nEach challenger met its case's current settings on fresh seeds.{advice}"
        )
    }

    fn conclusion(&self, result: &TuningResult, config: &Path) -> String {
        let outcome = match (result.noise, self.write) {
            (true, _) => "The config is unchanged.".into(),
            (false, true) => format!("It is now in {}.", config.display()),
            (false, false) => "--write would put it into the config.".into(),
        };
        format!("{} {outcome}", result.verdict())
    }
}

fn settings(result: &TuningResult) -> String {
    let pairs = result.current.iter().zip(result.winner.values());
    let rows = pairs.map(|((name, now), new)| vec![name.clone(), now.to_string(), new.to_string()]);
    let heading = ["parameter", "current", "winner"].map(String::from).to_vec();
    summary::table([heading].into_iter().chain(rows).collect(), 1..3)
}

/// The first `listed`, and the current settings.
fn candidates(result: &TuningResult, listed: usize) -> Option<String> {
    let (heading, rows) = result.candidate_table(listed);
    let (all, shown, columns) = (result.candidates.len(), rows.len(), heading.len());
    let table = summary::table([heading].into_iter().chain(rows).collect(), 1..columns - 1);
    let more = if shown < all { format!(" --all lists all {all}.") } else { String::new() };
    (all > 0).then(|| format!("{table}\n{}{more}", TuningResult::ORDER))
}

fn show(trials: &TrialSummary) -> String {
    let mean = trials.objective.and_then(|mean| format!("{mean:.9}").parse::<Value>().ok());
    let none = if trials.solved > 0 { "accepted" } else { "no answer" };
    let mean = mean.map_or(none.into(), |mean| mean.to_string());
    let mean = match trials.failed {
        failed if failed > 0 && trials.objective.is_some() => format!("{mean} ({failed} failed)"),
        _ => mean,
    };
    match trials.solved_seconds.map(time::show) {
        Some(time) => format!("{mean} ({} solved, in {time})", trials.solved),
        None => mean,
    }
}

/// The confirming trials by case.
fn figures(result: &TuningResult, listed: usize) -> Option<String> {
    let rows = result.cases.iter().take(listed).map(|case| {
        vec![
            case.case.clone(),
            case.trials.to_string(),
            show(&case.current),
            show(&case.challenger),
        ]
    });
    let more = result.cases.len().saturating_sub(listed);
    let more = (more > 0).then(|| vec![format!("{more} more (--all)")]);
    let heading =
        ["case", "trials", "current, mean", "challenger, mean"].map(String::from).to_vec();
    let table = summary::table([heading].into_iter().chain(rows).chain(more).collect(), 1..4);
    (!result.cases.is_empty()).then_some(table)
}
