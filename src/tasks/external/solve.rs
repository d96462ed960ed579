//! Runs the solvers again and again with fresh seeds, on every core.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rand::Rng;

use super::process::GRACE;
use super::turns::{self, DEFAULT_ATTEMPT, Turns};
use super::{Attempt, Attempted, Instance, Trouble};
use crate::Fault;
use crate::os::{clock, signals};
use crate::search::{Failure, Held, OwnBest, Search, Unchecked, Value};
use crate::task::{Grade, Rejection};

/// A solver is given up when this many of its attempts fail before any succeeds.
const MOST_FAILURES: usize = 24;

/// A valid answer and its grade.
type Checked = (Arc<Vec<u8>>, Grade);

/// An attempt that has ended.
struct Ended<'a> {
    number: usize,
    solver: usize,
    /// The case's time, not the solver's own limit, set its limit.
    shortened: bool,
    /// With the checker's.
    time: Duration,
    attempted: io::Result<Attempted>,
    verdict: Option<Result<Checked, Rejection>>,
    held: Option<Held<'a>>,
}

/// How the attempts have gone.
struct Tally<'a> {
    instance: &'a Instance,
    turns: Turns<'a>,
    best: Arc<Vec<u8>>,
    grade: Option<Grade>,
    /// For each solver, its attempts that succeeded and those that failed.
    counts: Vec<(usize, usize)>,
    /// For each solver, the score of its best answer.
    own_bests: Vec<Option<Value>>,
    /// For each solver, how many of those that succeeded ended in a crash.
    crashes: Vec<usize>,
    last_failure: Option<String>,
    /// Fails the case in the end, whatever else was found.
    fault: Option<String>,
}

pub(super) fn solve(instance: &Instance, search: &mut Search) -> Result<(), Fault> {
    let (solvers, settings) = (&instance.task.solvers, search.settings());
    if solvers.is_empty() && search.start().is_none() {
        return Err(Fault::new("no solver is meant for this case: see their `only`"));
    }
    let mut tally = Tally {
        instance,
        turns: Turns::new(solvers, |solver| search.has_run_once(&solver.fingerprint(settings))),
        best: Arc::new(search.start().unwrap_or_default().to_vec()),
        grade: search.start().and_then(|start| instance.check(start).ok()),
        counts: vec![(0, 0); solvers.len()],
        own_bests: vec![None; solvers.len()],
        crashes: vec![0; solvers.len()],
        last_failure: None,
        fault: None,
    };
    let (mut seeds, stop, unchecked) =
        (search.stream(), &AtomicBool::new(false), search.unchecked());
    let budget = search.time_limit();
    let room = |search: &Search| Some(turns::room(search.time_left()?, instance.checks().time));
    // A checker too slow for the budget must not leave the solvers without an attempt.
    let is_tight = room(search).zip(budget).is_some_and(|(room, budget)| room < budget / 4);
    if is_tight && instance.checks().time > budget.unwrap_or_default() / 4 {
        let check = instance.checks().time.as_secs_f64();
        search.warn(format!("the checker takes {check:.2} s, so the case overruns its time"));
    }
    search.bank_time();
    let (sender, endings) = mpsc::channel();
    std::thread::scope(|scope| {
        let (mut begun, mut running, mut ended) = (0, 0, Vec::new());
        loop {
            if tally.is_full() || begun > 0 && search.is_called_off() {
                stop.store(true, Relaxed);
            }
            // Counted attempts go in rounds and are judged in order, so that the search repeats.
            let open = !stop.load(Relaxed) && (running == 0 || !search.is_counted());
            while open && running < search.workers() {
                let is_first = begun < search.workers() && running == begun;
                let room = match room(search) {
                    _ if is_tight && (is_first || tally.turns.has_newcomer()) => budget,
                    room if is_first => room,
                    Some(room) if room < GRACE / 2 => break,
                    _ if !search.running() => break,
                    room => room,
                };
                let Some(at) = tally.turns.next() else { break };
                let own = tally.turns.limit(at, budget);
                let limit = room.map_or(own, |room| room.min(own));
                let (seed, best) = (seeds.random_range(1..1 << 31), tally.best.clone());
                let attempt = Attempt { solver: &solvers[at], settings, seed, limit, best };
                let (sender, shortened) = (sender.clone(), Some(limit) != solvers[at].attempt);
                scope.spawn(move || {
                    let made = make(instance, &attempt, stop, unchecked);
                    _ = sender.send(Ended { number: begun, solver: at, shortened, ..made })
                });
                (begun, running) = (begun + 1, running + 1);
            }
            if running == 0 {
                break;
            }
            if let Ok(one) = endings.recv_timeout(Duration::from_millis(10)) {
                ended.push(one);
                running -= 1;
            }
            if !search.is_counted() {
                ended.drain(..).for_each(|one| tally.add(one, search));
            } else if running == 0 {
                // An attempt counts as its whole limit, which no load can change.
                ended.sort_by_key(|one| one.number);
                for one in &mut ended {
                    one.time = solvers[one.solver].attempt.unwrap_or(DEFAULT_ATTEMPT);
                }
                let work = ended.iter().map(|one| one.time.as_nanos() as u64).max().unwrap_or(0);
                ended.drain(..).for_each(|one| tally.add(one, search));
                search.alone(1, |meter| meter.spend(work));
            }
        }
    });
    tally.conclude(search)
}

/// Runs the solver and then the checker.
fn make<'a>(
    instance: &Instance,
    attempt: &Attempt,
    stop: &AtomicBool,
    unchecked: &'a Unchecked,
) -> Ended<'a> {
    let began = std::time::Instant::now();
    let mut attempted = attempt.run(&|| stop.load(Relaxed));
    let answer = attempted.as_mut().ok().and_then(|attempted| attempted.answer.take());
    let held = answer.clone().map(|answer| unchecked.hold(answer));
    let verdict = answer.map(|answer| instance.check(&answer).map(|grade| (answer, grade)));
    let time = clock::since(began);
    Ended { number: 0, solver: 0, shortened: false, time, attempted, verdict, held }
}

impl Tally<'_> {
    fn is_full(&self) -> bool {
        self.grade.as_ref().is_some_and(|grade| grade.full)
    }

    fn add(&mut self, ended: Ended, search: &Search) {
        let Ended { solver: at, shortened, time, attempted, verdict, held, .. } = ended;
        let attempted = match attempted {
            Ok(attempted) => attempted,
            Err(error) => {
                self.fault = Some(error.to_string());
                return self.turns.retire(at);
            }
        };
        let is_checked = !matches!(verdict, Some(Err(Rejection::Failed(_))));
        let is_cut = attempted.was_stopped() || attempted.timed_out() && shortened;
        let mut improved = false;
        match verdict.transpose() {
            Ok(Some((answer, grade))) => {
                self.counts[at].0 += 1;
                let value = grade.value.clone().filter(|_| !grade.accepted);
                improved = self.offer(answer.clone(), grade, &attempted, search);
                let (goal, own) =
                    (self.instance.task.referee.checker.goal, &mut self.own_bests[at]);
                if let Some(value) =
                    value.filter(|new| own.as_ref().is_none_or(|old| goal.prefers(new, old)))
                {
                    *own = Some(value.clone());
                    search.note_own_best(OwnBest {
                        answer,
                        value,
                        origin: attempted.origin.clone(),
                    });
                }
                if attempted.crashed() {
                    self.note_crash(at, &attempted, search);
                }
                search.bank_time();
            }
            failed if is_cut => {
                self.last_failure.get_or_insert(attempted.trouble(failed.err()).full);
            }
            failed => {
                self.fail(at, attempted.trouble(failed.err()), search);
                search.bank_time();
            }
        }
        if let Some(held) = held.filter(|_| is_checked) {
            held.release();
        }
        let solver = &self.instance.task.solvers[at];
        let once =
            (solver.once && !is_cut && is_checked).then(|| solver.fingerprint(search.settings()));
        // The search's end cuts an attempt short, whose log tells less than a whole one's.
        let is_telling = !is_cut || self.counts.iter().all(|&counts| counts == (0, 0)) || improved;
        search.attempted(is_telling.then(|| attempted.origin.log.clone()), once);
        self.turns.ended(at, time, improved);
        search.describe(self.summary());
    }

    /// Of an attempt whose answer counts.
    fn note_crash(&mut self, at: usize, attempted: &Attempted, search: &Search) {
        if self.crashes[at] == 0 {
            let account = attempted.trouble(None).full;
            search.warn(format!("an attempt crashed, but its answer counts: {account}"));
        }
        self.crashes[at] += 1;
    }

    fn fail(&mut self, at: usize, trouble: Trouble, search: &Search) {
        let Trouble { kind, full: account, .. } = trouble;
        if kind == Failure::CheckerFailed {
            self.fault = Some(account);
        } else {
            if self.counts[at].1 == 0 {
                search.warn(format!("an attempt failed: {account}"));
            }
            self.last_failure = Some(account);
        }
        self.counts[at].1 += 1;
        if self.counts[at].0 == 0 && self.counts[at].1 >= MOST_FAILURES {
            self.turns.retire(at);
        }
    }

    /// Offers the answer if it is to be stored, and tells whether it is an improvement.
    fn offer(
        &mut self,
        answer: Arc<Vec<u8>>,
        grade: Grade,
        by: &Attempted,
        search: &Search,
    ) -> bool {
        let (referee, best) = (&self.instance.task.referee, self.grade.as_ref());
        let improves = best.is_none_or(|best| grade.beats(best, referee.checker.goal));
        let ties = best.is_some_and(|best| !best.beats(&grade, referee.checker.goal));
        if improves || ties && referee.replaces_ties && answer != self.best {
            self.instance.checks().offered.add(&answer, grade.clone());
            let value = grade.value.clone().filter(|_| !grade.accepted);
            search.offer_attempt(value, by.origin.clone(), answer.to_vec());
            (self.best, self.grade) = (answer, Some(grade));
        }
        improves
    }

    fn summary(&self) -> String {
        let solvers = &self.instance.task.solvers;
        let each =
            solvers.iter().zip(&self.counts).enumerate().filter_map(|(at, (solver, counts))| {
                let name = if solvers.len() > 1 { format!("{}: ", solver.name) } else { "".into() };
                let crashes = match self.crashes[at] {
                    0 => String::new(),
                    count => format!(", {count} crashed after a valid answer"),
                };
                match counts.0 + counts.1 {
                    0 if !self.turns.has_ended(at) => None,
                    0 => Some(format!("{name}no attempt ended in its time")),
                    1 => Some(format!("{name}1 attempt, {} failed{crashes}", counts.1)),
                    all => Some(format!("{name}{all} attempts, {} failed{crashes}", counts.1)),
                }
            });
        Vec::from_iter(each).join("; ")
    }

    fn conclude(self, search: &Search) -> Result<(), Fault> {
        let failures = self.counts.iter().map(|counts| counts.1).sum::<usize>();
        let failed = self.counts.iter().all(|counts| counts.0 == 0)
            && (failures > 0 || search.start().is_none());
        match (self.fault, self.last_failure) {
            (Some(fault), _) => Err(Fault::new(fault)),
            (None, Some(last)) if failed && !signals::interrupted() => {
                let attempts = failures.max(1);
                Err(Fault::new(format!("no valid answer in {attempts} attempts; the last: {last}")))
            }
            _ => Ok(()),
        }
    }
}
