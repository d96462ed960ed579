//! Gives each case one attempt of each solver, keeps better answers, and records the runs.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use indexmap::IndexMap;

use super::backlog::with_backlog;
use super::entry::{Entry, QUICK, Settled, Tried};
use super::tried_run::{self, TriedRun};
use crate::Fault;
use crate::config::{self, Job};
use crate::os::signals;
use crate::pipeline::supervisor::contain;
use crate::pipeline::trial::TrialResult;
use crate::pipeline::{Listener, ReadySolvers, batch};
use crate::search::Failure;
use crate::store::{InputId, Listing, RunFiles, RunFolder, Score, SolverCode, Sources, SyncBatch};

/// Between two looks for an interruption.
const TICK: Duration = Duration::from_millis(50);

/// How long after an interruption the table waits for checkers. The program is ended soon after.
const LAST_CALL: Duration = Duration::from_millis(350);

/// One solver's run, while it is made.
struct Draft {
    code: SolverCode,
    /// None if it cannot be made.
    folder: Option<RunFolder>,
}

/// A try that is under way.
struct Bench<'a> {
    entries: &'a [Entry<'a>],
    /// By the solver's name.
    drafts: &'a IndexMap<&'a str, Draft>,
    /// With their places among the entries.
    settled: Mutex<Vec<(usize, Settled)>>,
    syncs: &'a SyncBatch,
    first_unkept: Once,
    listener: &'a dyn Listener,
}

/// None after an interruption, which keeps the better answers so far but records nothing.
/// `show_so_far` then gets the attempts that have ended, even while a slow checker runs on.
pub(crate) fn try_solvers(
    job: &Job,
    only: Option<&str>,
    label: Option<&str>,
    listener: &dyn Listener,
    show_so_far: &(dyn Fn(&[TriedRun]) + Sync),
) -> Result<Option<Vec<TriedRun>>, Fault> {
    let _ready = ReadySolvers::new(&job.cases, only, listener)?;
    let listing = Listing::new(&job.outputs);
    let entries = job.cases.iter().flat_map(|case| Entry::all_of(case, &listing));
    let entries = &Vec::from_iter(entries.filter(|entry| only.is_none_or(|o| entry.name() == o)));
    let (files, syncs) = (&RunFiles::new(&job.outputs, &job.path), SyncBatch::default());
    let mut drafts = IndexMap::new();
    for entry in entries {
        let draft = || syncs.gather(|| Draft::new(entry, job, files, listener));
        drafts.entry(entry.name()).or_insert_with(draft);
    }
    let (settled, first_unkept) = (Mutex::default(), Once::new());
    let bench = Bench { entries, drafts: &drafts, settled, syncs: &syncs, first_unkept, listener };
    let runs = || tried_run::gather(bench.so_far(), label, files, listener);
    let is_whole = until_interrupted(|| bench.run_all(), || show_so_far(&runs()));
    let runs = is_whole.then(runs);
    // A run is recorded only when its answers are safe.
    syncs.sync()?;
    let Some(mut runs) = runs else { return Ok(None) };
    for TriedRun { run, .. } in &mut runs {
        let Draft { code, folder } = &drafts[&*run.solver];
        run.code = Some(code.clone());
        files.add(run, folder.as_ref(), &|warning| listener.warn(&warning))?;
    }
    files.trim(job.kept_bytes, runs.first().map_or(0, |first| first.run.number));
    Ok(Some(runs))
}

/// Does `work`, and tells whether it ended with no interruption. If not, `last_words` has been
/// called, without waiting long for `work`.
fn until_interrupted(work: impl FnOnce(), last_words: impl Fn() + Sync) -> bool {
    let (working, ended) = mpsc::channel::<()>();
    let finish = || {
        let is_interrupted = signals::interrupted();
        is_interrupted.then(&last_words);
        !is_interrupted
    };
    std::thread::scope(|scope| {
        let finish = &finish;
        let watcher = std::thread::Builder::new().spawn_scoped(scope, move || {
            let goes_on = |patience| ended.recv_timeout(patience) == Err(RecvTimeoutError::Timeout);
            while goes_on(TICK) && !signals::interrupted() {}
            goes_on(LAST_CALL);
            finish()
        });
        work();
        drop(working);
        watcher.map_or_else(|_| finish(), |watcher| watcher.join().unwrap_or(false))
    })
}

impl Draft {
    /// Keeps the sources of the entry's solver as they are now.
    fn new(entry: &Entry, job: &Job, files: &RunFiles, listener: &dyn Listener) -> Self {
        let program = entry.solver.map(|solver| &solver.program);
        let in_place = || job.sources.iter().map(|file| (file.clone(), file.clone())).collect();
        let mut edited = program.map_or_else(in_place, |program| program.edited_files());
        edited.iter_mut().for_each(|(path, _)| *path = config::plain_path(path));
        let warn = |warning: String| listener.warn(&warning);
        let code = SolverCode {
            command: program.map(|program| program.command.clone()).unwrap_or_default(),
            env: program.map(|program| program.env.clone()).unwrap_or_default(),
            sources: Sources::new(&job.outputs).keep(&job.folder, &edited, &warn),
        };
        let unkept = |error| warn(format!("the attempts' files cannot be kept: {error}"));
        Self { code, folder: files.begin().map_err(unkept).ok() }
    }
}

impl<'a> Bench<'a> {
    fn run_all(&self) {
        let run_each = |store_soon: &(dyn Fn((usize, Tried)) + Sync)| {
            batch::run_each(&Vec::from_iter(0..self.entries.len()), usize::MAX, |&at, _| {
                match contain(|| self.entries[at].run(self.listener)) {
                    Ok(tried) => store_soon((at, tried)),
                    Err(fault) => {
                        let result = TrialResult::failed(Failure::NotRun, fault.to_string());
                        self.settle(at, InputId::default(), result, Ok(None));
                    }
                }
            });
        };
        with_backlog(run_each, |(at, tried)| self.store(at, tried));
    }

    fn store(&self, at: usize, tried: Tried) {
        let (entry, listener) = (&self.entries[at], self.listener);
        let folder = self.drafts[entry.name()].folder.as_ref();
        if let Err(error) = entry.keep_files(&tried, folder) {
            let warning =
                format!("{}: the attempt's files cannot be kept: {error}", entry.case.name);
            self.first_unkept.call_once(|| listener.warn(&warning));
        }
        let store = || contain(|| entry.store_answer(&tried, folder, listener));
        let stored = if tried.result.seconds < QUICK { self.syncs.gather(store) } else { store() };
        self.settle(at, tried.input.id(), tried.result, stored);
    }

    fn settle(
        &self,
        at: usize,
        input: InputId,
        result: TrialResult,
        stored: Result<Option<Score>, Fault>,
    ) {
        if !result.was_interrupted {
            let one = self.entries[at].settled(input, result, stored);
            let mut settled = self.settled();
            settled.push((at, one));
            self.listener.count(settled.len(), self.entries.len());
        }
    }

    fn settled(&self) -> MutexGuard<'_, Vec<(usize, Settled)>> {
        self.settled.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The entries that are settled, in their order.
    fn so_far(&self) -> Vec<(&'a Entry<'a>, Settled)> {
        let mut settled = self.settled().clone();
        settled.sort_by_key(|&(at, _)| at);
        settled.into_iter().map(|(at, one)| (&self.entries[at], one)).collect()
    }
}
