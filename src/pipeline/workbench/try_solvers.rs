//! Gives each case one attempt of each solver, keeps better answers, and records the runs.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::SystemTime;

use super::{RunSummary, StoredBests};
use crate::Fault;
use crate::config::{Case, Job};
use crate::os::{Contents, signals};
use crate::pipeline::case_input::CaseInput;
use crate::pipeline::case_store::{self, CaseStore};
use crate::pipeline::supervisor::contain;
use crate::pipeline::trial::{self, Trial, TrialResult};
use crate::pipeline::{Listener, ReadySolvers, batch};
use crate::search::{Failure, Goal, Value};
use crate::store::{Graded, InputId, Logs, RecordedCase, RecordedRun, RunFiles, Score};
use crate::tasks::external::Solver;

/// Storing an answer is mostly waiting for the disk, which the attempts need not do.
const STORING_THREADS: usize = 8;

/// Beside an attempt of fewer seconds, checking the stored answer again would double the cost. The
/// score in the checkpoint is then believed, if the answer and the checker's files are the same.
const QUICK: f64 = 0.1;

/// One solver's recorded run, beside what came before it.
pub(crate) struct TriedRun {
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
    /// The failure in full.
    pub reason: Option<String>,
    /// Why the store failed.
    pub error: Option<String>,
    pub logs: Logs,
}

/// One solver on one case. A task that is not external is its own one solver.
struct Entry<'a> {
    case: &'a Case,
    solver: Option<&'a Solver>,
    seed: u32,
    /// Whether it has bettered the stored answer.
    improved: AtomicBool,
}

/// An entry that has had its trial, and been stored.
struct Settled {
    recorded: RecordedCase,
    reason: Option<String>,
    stored: Result<Option<Score>, Fault>,
}

/// None after an interruption, which records nothing but keeps the better answers so far.
pub(crate) fn try_solvers(
    job: &Job,
    only: Option<&str>,
    label: Option<&str>,
    listener: &dyn Listener,
) -> Result<Option<Vec<TriedRun>>, Fault> {
    let _ready = ReadySolvers::new(&job.cases, only, listener)?;
    let entries = job.cases.iter().flat_map(|case| {
        let solvers = case.external().map(|task| task.solvers.iter().map(Some).collect());
        let seed = trial::seed(case.seed, case.name.as_bytes());
        solvers.unwrap_or(vec![None]).into_iter().map(move |solver| Entry {
            case,
            solver,
            seed,
            improved: false.into(),
        })
    });
    let entries = Vec::from_iter(entries.filter(|entry| only.is_none_or(|o| entry.name() == o)));
    let settled = run_all(&entries, listener);
    if signals::interrupted() {
        return Ok(None);
    }
    let bests = stored_bests(&entries, &settled);
    let files = RunFiles::new(&job.outputs, &job.path);
    let mut by_solver = indexmap::IndexMap::<_, Vec<_>>::new();
    for (entry, settled) in entries.iter().zip(settled) {
        by_solver.entry(entry.name()).or_default().push((entry, settled));
    }
    let runs = by_solver.into_values().map(|own| record(own, label, &bests, &files, listener));
    runs.collect::<Result<_, _>>().map(Some)
}

fn run_all(entries: &[Entry], listener: &dyn Listener) -> Vec<Settled> {
    let (settled, done) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    let (sender, receiver) = mpsc::sync_channel(4 * STORING_THREADS);
    let receiver = Mutex::new(receiver);
    let settle = |at: usize, input: Option<CaseInput>, result: TrialResult, stored| {
        let (entry, input) = (&entries[at], input.map(|input| input.id()).unwrap_or_default());
        let one = entry.settled(input, result, stored);
        settled.lock().unwrap_or_else(PoisonError::into_inner).push((at, one));
        listener.count(done.fetch_add(1, Relaxed) + 1, entries.len());
    };
    let store = |(at, input, result): (usize, CaseInput, TrialResult)| {
        let entry = &entries[at];
        let stored = contain(|| entry.store(&input, result.answer.as_ref(), None, listener));
        settle(at, Some(input), result, stored);
    };
    std::thread::scope(|scope| {
        let next = || receiver.lock().ok()?.recv().ok();
        let storers = (0..STORING_THREADS.min(entries.len())).filter_map(|_| {
            let work = move || std::iter::from_fn(next).for_each(store);
            std::thread::Builder::new().spawn_scoped(scope, work).ok()
        });
        let has_storers = storers.count() > 0;
        batch::run_each(&Vec::from_iter(0..entries.len()), usize::MAX, |&at, _| {
            let entry = &entries[at];
            match contain(|| entry.run(listener)) {
                Ok((input, result)) => match entry.remembered_best(&input, &result) {
                    Some(best) => settle(at, Some(input), result, Ok(Some(best))),
                    None if has_storers => _ = sender.send((at, input, result)),
                    None => store((at, input, result)),
                },
                Err(fault) => {
                    let result = TrialResult::failed(Failure::NotRun, fault.to_string());
                    settle(at, None, result, Ok(None));
                }
            }
        });
        drop(sender);
    });
    let mut settled = settled.into_inner().unwrap_or_else(PoisonError::into_inner);
    settled.sort_by_key(|&(at, _)| at);
    settled.into_iter().map(|(_, one)| one).collect()
}

impl Entry<'_> {
    fn name(&self) -> &str {
        self.solver.map_or(self.case.task().name(), |solver| &solver.name)
    }

    fn run(&self, listener: &dyn Listener) -> Result<(CaseInput, TrialResult), Fault> {
        let Self { case, solver, seed, .. } = *self;
        let input = CaseInput::new(case, listener)?;
        let mut best = Vec::new();
        if solver.is_some_and(|solver| solver.uses("best")) {
            let stored = CaseStore::open(case, &input, listener)?.stored;
            best.extend(stored.valid().map(Graded::answer).unwrap_or_default());
        }
        let limit = solver.and_then(|solver| solver.attempt).unwrap_or(case.time);
        let trial =
            Trial { case, input: &input, solver, settings: &case.settings, seed, limit, best };
        let result =
            trial.run(&|best, bound| self.store(&input, Some(best), bound, listener).map(drop))?;
        if let Some(log) = &result.log {
            Logs::write(&Logs::new(&case.output, &case.name).last, log);
        }
        Ok((input, result))
    }

    /// The stored answer's score, if it is known without the checker and stays the best.
    fn remembered_best(&self, input: &CaseInput, result: &TrialResult) -> Option<Score> {
        let task = self.case.external().filter(|_| result.seconds < QUICK)?;
        let checkpoint = case_store::checkpoint(self.case, &self.case.output, &drop).state;
        let (best, answer) = (checkpoint.best?, Contents::stored(&self.case.output).ok()?);
        let is_known = best.input == input.by_contents && best.is_of(&answer);
        let stored = best.score?;
        let is_beaten = result.answer.as_ref().is_some_and(|new| {
            let score = Score::of(new.grade());
            let replaces = task.replaces_ties && score == stored && new.answer() != answer;
            replaces || score.beats(&stored, task.checker.goal)
        });
        (is_known && !is_beaten).then_some(stored)
    }

    /// Keeps `answer` if it is better. Returns the stored score.
    fn store(
        &self,
        input: &CaseInput,
        answer: Option<&Graded>,
        bound: Option<&Value>,
        listener: &dyn Listener,
    ) -> Result<Option<Score>, Fault> {
        let mut case_store = CaseStore::open(self.case, input, listener)?;
        case_store.tidy()?;
        let (goal, score) = (case_store.goal, |best: &Graded| Score::of(best.grade()));
        let before = case_store.stored.valid().map(score);
        match answer.filter(|answer| case_store.wants(answer)) {
            Some(answer) => case_store.take(answer, "try", Some(self.seed.into()))?,
            None => case_store.refresh(),
        }
        if bound.is_some() && bound != case_store.bound() {
            case_store.record(|checkpoint| checkpoint.prove(bound, goal))?;
        }
        let is_better = |new: Score| before.as_ref().is_none_or(|old| new.beats(old, goal));
        self.improved.fetch_or(answer.map(score).is_some_and(is_better), Relaxed);
        Ok(case_store.stored.valid().map(score))
    }

    fn settled(
        &self,
        input: InputId,
        result: TrialResult,
        stored: Result<Option<Score>, Fault>,
    ) -> Settled {
        let (failure, reason) = result.failure.unzip();
        let score = result.answer.map(|answer| Score::of(answer.grade()));
        let (case, seconds) = (self.case.name.clone(), (result.seconds * 1e4).round() / 1e4);
        let recorded =
            RecordedCase { case, input, seed: self.seed.into(), score, failure, seconds };
        Settled { recorded, reason, stored }
    }
}

/// For each case, the best that any of its entries left in the store.
fn stored_bests(entries: &[Entry], settled: &[Settled]) -> StoredBests {
    let mut bests = HashMap::<&str, (Option<Score>, Goal, InputId)>::new();
    for (Entry { case, .. }, one) in entries.iter().zip(settled) {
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

/// Records one solver's entries as a run.
fn record(
    own: Vec<(&Entry, Settled)>,
    label: Option<&str>,
    bests: &StoredBests,
    files: &RunFiles,
    listener: &dyn Listener,
) -> Result<TriedRun, Fault> {
    let first = own[0].0;
    let mut settings = first.case.settings.clone();
    settings.retain(|key, value| {
        first.solver.is_none_or(|solver| solver.uses(key))
            && own.iter().all(|(entry, _)| entry.case.settings.get(key) == Some(value))
    });
    let mut run = RecordedRun {
        number: 0,
        label: label.map(String::from),
        solver: first.name().into(),
        version: first.solver.map_or(env!("CARGO_PKG_VERSION"), |s| s.program.version()).into(),
        settings,
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        cases: own.iter().map(|(_, one)| one.recorded.clone()).collect(),
    };
    let mut lasts = last_tries(&run, bests, files, listener);
    files.add(&mut run)?;
    let last_relative =
        super::relative::mean(lasts.values().filter_map(|last| bests.relative(last)));
    let last_relative = last_relative.filter(|_| lasts.len() == run.cases.len());
    let cases = own.into_iter().map(
        |(Entry { case, improved, .. }, Settled { recorded, reason, stored })| {
            let best = bests.of(&recorded).and_then(|best| best.score.clone());
            TriedCase {
                last: lasts.remove(&case.name),
                relative: bests.relative(&recorded),
                goal: case.goal(),
                improved: improved.load(Relaxed) && recorded.score == best,
                best,
                reason,
                error: stored.err().map(|fault| fault.to_string()),
                logs: Logs::new(&case.output, &case.name),
            }
        },
    );
    Ok(TriedRun { cases: cases.collect(), summary: bests.summary(&run), run, last_relative })
}

/// For each case of `run`, what the same solver last made of the same input.
fn last_tries(
    run: &RecordedRun,
    bests: &StoredBests,
    files: &RunFiles,
    listener: &dyn Listener,
) -> HashMap<String, RecordedCase> {
    let (mut lasts, warn) = (HashMap::new(), |warning: String| listener.warn(&warning));
    let wanted = std::collections::HashSet::<_>::from_iter(run.cases.iter().map(|c| &c.case));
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
