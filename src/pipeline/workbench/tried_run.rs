//! A try's results as runs, each beside what came before it.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use indexmap::IndexMap;

use super::entry::{Entry, Settled};
use super::{RunSummary, StoredBests, mean};
use crate::pipeline::Listener;
use crate::search::Goal;
use crate::store::{InputId, Logs, RecordedCase, RecordedRun, RunFiles, Score};

/// One solver's run.
pub(crate) struct TriedRun {
    /// Its number is 0 until it is recorded.
    pub run: RecordedRun,
    pub summary: RunSummary,
    /// For each of the run's cases.
    pub cases: Vec<TriedCase>,
    /// The mean relative score of the cases' last tries, if all have had one.
    pub last_relative: Option<f64>,
}

pub(crate) struct TriedCase {
    /// The same solver's last try of this case.
    pub last: Option<RecordedCase>,
    /// What is stored now.
    pub best: Option<Score>,
    pub relative: Option<f64>,
    pub goal: Goal,
    /// Whether its answer was better than the stored one.
    pub improved: bool,
    /// The failure in one line, and in full.
    pub brief: Option<String>,
    pub reason: Option<String>,
    /// Why the store failed.
    pub error: Option<String>,
    pub logs: Logs,
}

type Row<'a> = (&'a Entry<'a>, Settled);

/// One run for each solver.
pub(super) fn gather(
    rows: Vec<Row>,
    label: Option<&str>,
    files: &RunFiles,
    listener: &dyn Listener,
) -> Vec<TriedRun> {
    let bests = stored_bests(&rows);
    let mut by_solver = IndexMap::<_, Vec<_>>::new();
    for row in rows {
        by_solver.entry(row.0.name()).or_default().push(row);
    }
    let tried = by_solver.into_values().map(|own| {
        let run = as_run(&own, label);
        let lasts = last_tries(&run, &bests, files, listener);
        beside(run, own, lasts, &bests)
    });
    tried.collect()
}

/// For each case, the best that any of its entries left in the store.
fn stored_bests(rows: &[Row]) -> StoredBests {
    let mut bests = HashMap::<&str, (Option<Score>, Goal, InputId)>::new();
    for (Entry { case, .. }, one) in rows {
        let first = || (None, case.goal(), one.recorded.input.clone());
        let (best, goal, _) = bests.entry(&case.name).or_insert_with(first);
        if let Ok(Some(score)) = &one.stored
            && best.as_ref().is_none_or(|best| score.beats(best, *goal))
        {
            *best = Some(score.clone());
        }
    }
    let scores =
        bests.into_iter().map(|(name, (best, goal, input))| (name.into(), best, goal, input));
    StoredBests::from_scores(scores)
}

/// The rows of one solver, of which there is at least one.
fn as_run(own: &[Row], label: Option<&str>) -> RecordedRun {
    let first = own[0].0;
    let mut settings = first.settings();
    settings.retain(|key, value| own.iter().all(|row| row.0.case.settings.get(key) == Some(value)));
    let version = match first.solver {
        Some(solver) => solver.program.version().into(),
        None => first.case.solvers().versions().unwrap_or(env!("CARGO_PKG_VERSION").into()),
    };
    RecordedRun {
        label: label.map(String::from),
        solver: first.name().into(),
        version,
        settings,
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        cases: own.iter().map(|(_, one)| one.recorded.clone()).collect(),
        ..RecordedRun::default()
    }
}

fn beside(
    run: RecordedRun,
    own: Vec<Row>,
    mut lasts: HashMap<String, RecordedCase>,
    bests: &StoredBests,
) -> TriedRun {
    let last_relative = mean(lasts.values().filter_map(|last| bests.relative(last)));
    let last_relative = last_relative.filter(|_| lasts.len() == run.cases.len());
    let cases = own.into_iter().map(|(Entry { case, improved, .. }, one)| {
        let best = bests.of(&one.recorded).and_then(|best| best.score.clone());
        TriedCase {
            last: lasts.remove(&case.name),
            relative: bests.relative(&one.recorded),
            goal: case.goal(),
            improved: improved.load(Relaxed) && one.recorded.score == best,
            best,
            brief: one.brief,
            reason: one.reason,
            error: one.stored.err().map(|fault| fault.to_string()),
            logs: Logs::new(&case.output, &case.name),
        }
    });
    TriedRun { cases: cases.collect(), summary: bests.summary(&run), run, last_relative }
}

/// For each case of `run`, what the same solver last made of the same input.
fn last_tries(
    run: &RecordedRun,
    bests: &StoredBests,
    files: &RunFiles,
    listener: &dyn Listener,
) -> HashMap<String, RecordedCase> {
    let (mut lasts, warn) = (HashMap::new(), |warning: String| listener.warn(&warning));
    let wanted = HashSet::<_>::from_iter(run.cases.iter().map(|case| &case.case));
    for earlier in files.read(&warn).rev().filter(|earlier| earlier.solver == run.solver) {
        for case in earlier.cases {
            if wanted.contains(&case.case) && bests.of(&case).is_some() {
                lasts.entry(case.case.clone()).or_insert(case);
            }
        }
        if lasts.len() == wanted.len() {
            break;
        }
    }
    lasts
}
