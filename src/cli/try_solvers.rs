//! `ansmith try`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::flags::Threads;
use super::progress::Progress;
use super::recorded::{config_or_only, warn};
use super::{Status, Stop, Tasks, print, runs, summary};
use crate::config::settings::{self, unknown};
use crate::config::{Job, Overrides, time};
use crate::pipeline::workbench::{self, TriedCase, TriedRun, json_number, json_score, percent};
use crate::search::{Failure, Value};
use crate::store::{RecordedCase, Score};

const LONGEST_REMARK: usize = 200;

/// Build, give each case one attempt of each solver on fixed seeds, and record the run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith try contest.toml --label cooler-start")]
pub(super) struct Try {
    /// The job config [default: the only one]
    config: Option<PathBuf>,
    /// Only this solver
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// The run's name in `runs` and `compare` [default: its number]
    #[arg(long, value_name = "L", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: Option<String>,
    /// Only the cases whose names match (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// The limit for a solver that has no `attempt` [default: the case's time]
    #[arg(long, value_name = "T", value_parser = time::parse)]
    time: Option<Duration>,
    /// Another set of seeds [default: the config's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a search parameter (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = settings::assignment)]
    set: Vec<(String, toml::Value)>,
    #[command(flatten)]
    threads: Threads,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Try {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let Self { time, seed, set, .. } = self;
        let overrides = Overrides { time, seed, set, ..Overrides::default() };
        let job = &tasks.jobs(&[config_or_only(self.config)?], &overrides, &self.only)?[0];
        check_solver(job, self.solver.as_deref())?;
        self.threads.start();
        let (solver, label) = (self.solver.as_deref(), self.label.as_deref());
        let show = |tried: &[TriedRun]| {
            tried.iter().for_each(explain_failures);
            match self.json {
                true => print::json(&as_json(tried)),
                false => print::result(&Vec::from_iter(tried.iter().map(as_text)).join("\n\n")),
            }
        };
        let show_so_far = |tried: &[TriedRun]| {
            // The exit status is the interruption's, even if nothing can be printed.
            _ = show(tried);
            print::message("interrupted; better answers are kept, but the run is not recorded");
        };
        let tried = workbench::try_solvers(job, solver, label, &Progress::new(), &show_so_far);
        let Some(tried) = tried.map_err(Stop::Failed)? else { return Ok(Status::Done) };
        show(&tried)?;
        if let Some((label, first)) = label.and_then(|l| l.parse::<u64>().ok()).zip(tried.first())
            && label != first.run.number
        {
            let number = first.run.number;
            warn(format!(
                "where there is a run {label}, that number means it; this is run {number}"
            ));
        }
        let is_bad = |(now, case): Row| now.score.is_none() || case.error.is_some();
        Ok(if tried.iter().flat_map(rows).any(is_bad) { Status::Bad } else { Status::Done })
    }
}

fn check_solver(job: &Job, wanted: Option<&str>) -> Result<(), Stop> {
    let names = BTreeSet::from_iter(job.cases.iter().flat_map(|case| match case.solvers() {
        own if own.are_programs() => Vec::from_iter(own.programs().iter().map(|s| &*s.name)),
        _ => vec![case.task().name()],
    }));
    match wanted {
        _ if names.is_empty() => {
            Err(Stop::usage("no solver is meant for these cases: see their `only`"))
        }
        Some(name) if !names.contains(name) => Err(Stop::usage(unknown("solver", name, names))),
        _ => Ok(()),
    }
}

type Row<'a> = (&'a RecordedCase, &'a TriedCase);

fn rows(tried: &TriedRun) -> impl Iterator<Item = Row<'_>> + Clone {
    tried.run.cases.iter().zip(&tried.cases)
}

/// The first failure of each kind in full, and every error of the store.
fn explain_failures(tried: &TriedRun) {
    let mut seen = BTreeSet::new();
    for (now, case) in rows(tried) {
        if let Some(reason) = &case.reason
            && (now.score.is_none() || now.failure == Some(Failure::Crashed))
            && seen.insert(now.failure)
        {
            print::message(&format!("{}: {reason}", now.case));
        }
        case.error
            .iter()
            .for_each(|error| print::message(&format!("error: {}: {error}", now.case)));
    }
}

fn as_text(tried: &TriedRun) -> String {
    let TriedRun { run, summary, cases, last_relative } = tried;
    let heading = ["case", "score", "last try", "change", "best", "relative", "time", ""];
    let mut table = vec![heading.map(String::from).to_vec()];
    table.extend(rows(tried).map(|(now, case)| {
        let last = case.last.as_ref();
        vec![
            now.case.clone(),
            workbench::show_result(now),
            last.map_or("-".into(), workbench::show_result),
            difference(last.and_then(|last| last.score.as_ref()), now.score.as_ref()),
            case.best.as_ref().map_or("-".into(), Score::to_string),
            percent(case.relative),
            time::show(now.seconds),
            remark((now, case)),
        ]
    }));
    let lasts = Option::<Vec<_>>::from_iter(cases.iter().map(|case| case.last.as_ref()));
    let last = lasts.and_then(|all| workbench::total(all.iter().flat_map(|last| &last.score)));
    let best = workbench::total(cases.iter().flat_map(|case| &case.best));
    let [now, last, best] = [summary.total.clone(), last, best].map(|sum| sum.map(Score::Number));
    let show = |sum: &Option<Score>| sum.as_ref().map_or("-".into(), Score::to_string);
    table.push(vec![
        "total".into(),
        show(&now),
        show(&last),
        difference(last.as_ref(), now.as_ref()),
        show(&best),
        percent(summary.relative),
        time::show(run.cases.iter().map(|case| case.seconds).sum()),
        format!("{} of {} valid", cases.len() - summary.failed, cases.len()),
    ]);
    let title = if run.number > 0 { run.title() } else { format!("so far: {}", run.solver) };
    let before = last_relative.map(|last| format!(", after {}", percent(Some(last))));
    let mut lines = vec![
        summary::table(table, 1..7) + "\n",
        format!(
            "{title}, relative score {}{}{}",
            percent(summary.relative),
            before.unwrap_or_default(),
            movement(tried),
        ),
    ];
    let mut troubles = BTreeMap::<_, Vec<_>>::new();
    for case in &run.cases {
        let counts = if case.score.is_some() { ", but its answer counts" } else { "" };
        case.failure
            .iter()
            .for_each(|kind| troubles.entry((*kind, counts)).or_default().push(&*case.case));
    }
    lines.extend(troubles.iter().map(|((kind, counts), names)| {
        format!("{} {kind}{counts}: {}", names.len(), names.join(", "))
    }));
    let is_doubtful = |(now, case): &Row| {
        case.last.as_ref().is_some_and(|last| last.input.has_other_checker(&now.input))
    };
    let doubtful = rows(tried).filter(is_doubtful).count();
    lines.extend(
        (doubtful > 0).then(|| format!("an earlier checker judged {doubtful} of the last tries")),
    );
    let troubled = run.cases.iter().find(|case| case.failure.is_some() && run.number > 0);
    lines.extend(
        troubled.map(|case| format!("`show {} {}` opens an attempt", case.case, run.number)),
    );
    let logged = |(_, case): &Row| case.logs.last.exists();
    let failed = rows(tried).filter(|(now, _)| now.score.is_none()).find(logged);
    lines.extend(
        failed
            .or_else(|| rows(tried).find(logged))
            .map(|(_, case)| summary::log_line(&[&case.logs.last], cases.len() > 1)),
    );
    lines.join("\n")
}

/// How many cases have gone each way since their last try.
fn movement(tried: &TriedRun) -> String {
    let moves = rows(tried).filter_map(|(now, case)| {
        Some(workbench::order(now.score.as_ref(), case.last.as_ref()?.score.as_ref(), case.goal))
    });
    let moves = Vec::from_iter(moves);
    let [worse, equal, better] =
        [-1, 0, 1].map(|way| moves.iter().filter(|&&m| m as i8 == way).count());
    match moves.len() {
        0 => String::new(),
        _ => format!("; {better} better, {worse} worse, {equal} equal"),
    }
}

fn remark((now, case): Row) -> String {
    let trouble = match &now.score {
        _ if case.error.is_some() => Some("not stored".into()),
        Some(_) => now.failure.map(|failure| failure.to_string()),
        None => case.brief.as_ref().map(|brief| print::cut(brief, LONGEST_REMARK)),
    };
    Vec::from_iter(case.improved.then(|| "new best".into()).into_iter().chain(trouble)).join(", ")
}

/// `new` less `old`, with its sign; nothing unless both are numbers.
pub(super) fn difference(old: Option<&Score>, new: Option<&Score>) -> String {
    match old.and_then(Score::number).zip(new.and_then(Score::number)) {
        Some((old, new)) => {
            format!("{}{}", if new > old { "+" } else { "" }, Value(&new.0 - &old.0))
        }
        None => String::new(),
    }
}

/// With several solvers, the total and the relative score take each case's best attempt.
fn as_json(tried: &[TriedRun]) -> Json {
    let cases = tried.iter().flat_map(|tried| rows(tried).map(move |row| (&tried.run, row)));
    let mut bests = BTreeMap::<&str, Row>::new();
    for (_, row @ (now, case)) in cases.clone() {
        let best = bests.entry(&now.case).or_insert(row);
        if workbench::order(now.score.as_ref(), best.0.score.as_ref(), case.goal).is_gt() {
            *best = row;
        }
    }
    let cases = cases.map(|(run, (now, case))| {
        let objective = now.score.as_ref().and_then(|score| workbench::total([score]));
        json!({
            "case": now.case,
            "solver": run.solver,
            "version": run.version,
            "seed": now.seed,
            "valid": now.score.is_some(),
            "objective": objective.as_ref().map(json_number),
            "accepted": now.score == Some(Score::Accepted),
            "last": json_score(case.last.as_ref().and_then(|last| last.score.as_ref())),
            "best": json_score(case.best.as_ref()),
            "relative": case.relative,
            "improved": case.improved,
            "seconds": now.seconds,
            "failure": now.failure,
            "data": now.data,
            "reason": case.reason,
            "error": case.error,
            "last_log": case.logs.last.exists().then(|| case.logs.last.display().to_string()),
        })
    });
    let recorded = tried.iter().filter(|tried| tried.run.number > 0);
    let total = workbench::total(bests.values().flat_map(|(now, _)| &now.score));
    json!({
        "cases": Vec::from_iter(cases),
        "runs": Vec::from_iter(recorded.map(|tried| runs::as_json(&tried.run, &tried.summary))),
        "total": total.as_ref().map(json_number),
        "relative": workbench::mean(bests.values().filter_map(|(_, case)| case.relative)),
    })
}
