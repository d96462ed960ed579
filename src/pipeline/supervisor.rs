//! Runs a solver while a second thread grades what it offers and hands it on to be stored.
//!
//! The supervisor never waits for the solver, so an interruption is saved even if the solver is slow
//! to notice it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Watch;
use super::refutation::Refutation;
use crate::Fault;
use crate::os::clock;
use crate::os::signals::{self, Rescue};
use crate::search::{
    AttemptNotes, Gain, Goal, Held, MoveRecord, Search, SearchConfig, SharedState, Value,
};
use crate::store::{Graded, Spares};
use crate::task::{Problem, Rejection};

/// Between two looks at the shared state.
const TICK: Duration = Duration::from_millis(20);

/// Between two saves, when there is a better answer and when there is only more time to record.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const RECORD_EVERY: Duration = Duration::from_secs(2);

/// A limit this long that reading the input uses up is too short for the case, and no accident.
const LONG_READING: Duration = Duration::from_millis(500);

/// Where a search stands.
#[derive(Default)]
pub(super) struct Snapshot {
    /// The best answer of this search so far.
    pub best: Option<Graded>,
    /// The improvements since the last snapshot.
    pub gains: Vec<Gain>,
    pub bound: Option<Value>,
    /// Why there is no bound any more.
    pub refutation: Option<Refutation>,
    pub structure: Option<String>,
    pub moves: Vec<MoveRecord>,
    /// With the last log and the solvers' own bests only if they are new.
    pub attempts: AttemptNotes,
    /// The time to charge.
    pub seconds: f64,
    pub work: u64,
    /// The time ended before the solver had set itself up.
    pub cut_in_set_up: bool,
}

/// One search, ready to run.
pub(super) struct Supervisor<'a> {
    pub problem: &'a dyn Problem,
    pub goal: Goal,
    /// The time limit counts from here, and includes the last save.
    pub began: Instant,
    pub limit: Option<Duration>,
    /// The objective of the answer that the search starts from.
    pub start: Option<Value>,
    /// What is already proved.
    pub bound: Option<Value>,
    /// Where to leave answers that an interruption gives no time to grade. With no such place,
    /// the program waits for the grader.
    pub unchecked: Option<Spares>,
    /// The fingerprints of the external solvers that need no further attempt.
    pub run_once: Vec<String>,
    pub watch: &'a dyn Watch,
    pub warn: &'a (dyn Fn(String) + Sync),
}

type Save<'a> = &'a mut (dyn FnMut(&Snapshot) -> Result<(), Fault> + Send);

impl Supervisor<'_> {
    /// Searches, and calls `save` about once a second and once more at the end, even after a
    /// fault or a panic in the solver.
    pub fn run(&self, config: SearchConfig, save: Save) -> Result<Snapshot, Fault> {
        signals::watch();
        let shared = Arc::new(SharedState::new(self.goal, self.began));
        shared.posts().best.clone_from(&self.start);
        shared.posts().attempts.run_once.clone_from(&self.run_once);
        self.bound.iter().for_each(|bound| shared.prove(bound.clone()));
        self.reserve(&shared, Duration::ZERO);
        shared.posts().cut_in_set_up = shared.halted() && self.limit >= Some(LONG_READING);
        let rescue = self.unchecked.clone().map(|spares| rescue(shared.clone(), spares));
        rescue.iter().for_each(signals::before_exit);
        let mut snapshot = Snapshot::default();
        let (solved, kept) = std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let (shared, snapshot, save) = (&*shared, &mut snapshot, &mut *save);
            let supervisor = std::thread::Builder::new().spawn_scoped(scope, move || {
                let kept = contain(|| self.supervise(shared, &ended, snapshot, save));
                shared.halt_at(Duration::ZERO);
                kept
            });
            let supervisor = supervisor
                .map_err(|error| Fault::new(format!("no thread can be started: {error}")))?;
            let solved = contain(|| self.problem.solve(&mut Search::new(config, shared)));
            drop(running);
            Ok((solved, supervisor.join().unwrap_or(Ok(()))))
        })?;
        if !signals::interrupted() {
            shared.posts().banked = None;
            snapshot.cut_in_set_up =
                shared.posts().cut_in_set_up && self.limit > Some(Duration::ZERO);
        }
        let saved = self.collect(&shared, &mut snapshot, save);
        rescue.iter().for_each(|rescue| rescue());
        if snapshot.cut_in_set_up {
            (self.warn)(format!(
                "its {:.2} s ended during set-up, which starts again in every run; give it more \
                 time at once",
                self.limit.unwrap_or_default().as_secs_f64()
            ));
        }
        let sound = Refutation::verdict(snapshot.refutation.as_ref());
        kept.and(saved).and(solved).and(sound).map(|()| snapshot)
    }

    fn supervise(
        &self,
        shared: &SharedState,
        ended: &mpsc::Receiver<()>,
        snapshot: &mut Snapshot,
        save: Save,
    ) -> Result<(), Fault> {
        let mut saved = Instant::now();
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let (best, bound, offered) = {
                let posts = shared.posts();
                (posts.best.clone(), posts.bound.clone(), posts.offer.is_some())
            };
            self.watch.stand(best.as_ref(), bound.as_ref());
            let urgent = snapshot.best.is_none() || signals::interrupted();
            if saved.elapsed() >= RECORD_EVERY
                || offered && (urgent || saved.elapsed() >= SAVE_EVERY)
            {
                let began = Instant::now();
                self.collect(shared, snapshot, save)?;
                self.reserve(shared, clock::since(began));
                saved = Instant::now();
            }
        }
        Ok(())
    }

    /// Ends the search early enough for a last save that costs about as much as this one.
    fn reserve(&self, shared: &SharedState, cost: Duration) {
        if let Some(limit) = self.limit {
            shared.halt_at(limit - (cost + TICK / 2).min(limit / 5));
        }
    }

    fn collect(
        &self,
        shared: &SharedState,
        snapshot: &mut Snapshot,
        save: Save,
    ) -> Result<(), Fault> {
        let _saving = self.unchecked.is_none().then(signals::saving);
        self.collect_once(shared, snapshot, save)?;
        // What was offered meanwhile may get no later chance.
        let again = signals::interrupted() && shared.posts().offer.is_some();
        if again { self.collect_once(shared, snapshot, save) } else { Ok(()) }
    }

    fn collect_once(
        &self,
        shared: &SharedState,
        snapshot: &mut Snapshot,
        save: Save,
    ) -> Result<(), Fault> {
        let mut posts = shared.posts();
        let origin = posts.offer.as_ref().and_then(|offer| offer.origin.clone());
        let offer = posts.offer.take().map(|offer| (offer.value, Arc::new(offer.answer)));
        let held = offer.as_ref().map(|(_, answer)| shared.unchecked.hold(answer.clone()));
        let (warnings, banked) = (std::mem::take(&mut posts.warnings), posts.banked);
        snapshot.gains = std::mem::take(&mut posts.gains);
        (snapshot.structure, snapshot.work) = (posts.structure.clone(), posts.work);
        snapshot.moves.clone_from(&posts.moves);
        snapshot.attempts.run_once.clone_from(&posts.attempts.run_once);
        snapshot.attempts.last_log = posts.attempts.last_log.take();
        snapshot.attempts.own_bests = std::mem::take(&mut posts.attempts.own_bests);
        drop(posts);
        warnings.into_iter().for_each(self.warn);
        if let Some((claim, answer)) = offer {
            let graded = match Graded::new(self.problem, answer) {
                Ok(graded) => graded.made_by(origin),
                Err(rejection) => {
                    if let (Some(held), Rejection::Invalid(_)) = (held, &rejection) {
                        held.release();
                    }
                    let cause = format!("the solver's answer was not accepted: {rejection}");
                    return Err(Fault::new(cause));
                }
            };
            if let Some(value) = &graded.grade().value {
                shared.posts().test_bound(value, self.goal);
                if let Some(claim) = claim.filter(|claim| !claim.agrees_with(value)) {
                    (self.warn)(format!("the solver claims {claim}, but the grader finds {value}"));
                    snapshot.gains.clear();
                }
            }
            if snapshot.best.as_ref().is_none_or(|old| graded.grade().beats(old.grade(), self.goal))
            {
                snapshot.best = Some(graded);
            }
        }
        self.collect_bound(shared, snapshot);
        snapshot.seconds = banked.unwrap_or(shared.elapsed().as_secs_f64()).max(snapshot.seconds);
        let saved = save(snapshot);
        held.into_iter().for_each(Held::release);
        saved
    }

    fn collect_bound(&self, shared: &SharedState, snapshot: &mut Snapshot) {
        let posts = shared.posts();
        let refuted = posts.refuted.clone().filter(|_| snapshot.refutation.is_none());
        snapshot.bound.clone_from(&posts.bound);
        drop(posts);
        if let Some((value, bound)) = refuted {
            (self.warn)(snapshot.refutation.insert(Refutation { value, bound }).warning());
        }
    }
}

/// Leaves the answers that have not been graded and stored for the next run.
fn rescue(shared: Arc<SharedState>, spares: Spares) -> Arc<Rescue> {
    // The program must not end while the search's own thread is at it.
    let turn = Mutex::new(());
    Arc::new(move || {
        let _turn = turn.lock();
        let offer = shared.posts().offer.take().map(|offer| Arc::new(offer.answer));
        for answer in offer.into_iter().chain(shared.unchecked.take()) {
            // Nobody may be left to hear of a failure.
            _ = spares.leave_unchecked(&answer);
        }
    })
}

/// Turns a panic into a fault, so that it ends one case alone.
pub(super) fn contain<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Fault::new(format!("internal error (a panic): {text}")))
    })
}
