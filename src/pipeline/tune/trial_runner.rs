//! Runs a race's trials, and keeps any better answer that they meet.

use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use super::Tuning;
use super::race::{TrialScore, TuningState};
use crate::Fault;
use crate::config::Case;
use crate::os::signals;
use crate::pipeline::case_input::CaseInput;
use crate::pipeline::case_store::CaseStore;
use crate::pipeline::trial::{self, Trial};
use crate::pipeline::{Listener, batch};
use crate::search::{Failure, Goal, Settings, Value};
use crate::store::{Graded, Score};

/// A case that every candidate solves sooner than this tells nothing.
const EASY: f64 = 0.02;

/// No search shows its worth in less.
const SHORTEST: Duration = Duration::from_millis(50);

/// The cases of a tuning, open for trials.
pub(super) struct TrialRunner<'a> {
    tuning: &'a Tuning<'a>,
    input: &'a [CaseInput],
    stores: Vec<Mutex<CaseStore<'a>>>,
    goals: Vec<Goal>,
    trial: Duration,
    listener: &'a dyn Listener,
    first_failure: Once,
}

impl<'a> TrialRunner<'a> {
    pub fn new(
        tuning: &'a Tuning<'a>,
        input: &'a [CaseInput],
        trial: Duration,
        listener: &'a dyn Listener,
    ) -> Result<Self, Fault> {
        let open = |(case, input)| CaseStore::open(case, input, listener).map(Mutex::new);
        let stores = tuning.cases.iter().copied().zip(input).map(open).collect::<Result<_, _>>()?;
        let goals = tuning.cases.iter().map(|case| case.goal()).collect();
        Ok(Self { tuning, input, stores, goals, trial, listener, first_failure: Once::new() })
    }

    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// Gives all candidates enough new blocks to fill the threads. False if the deadline or an
    /// interruption cut them short, or no case is worth a block.
    pub fn run(&self, state: &mut TuningState, deadline: Instant) -> Result<bool, Fault> {
        let hard = Vec::from_iter((0..self.input.len()).filter(|c| !state.easy.contains(c)));
        let candidates = state.candidates.len();
        if hard.is_empty() || Instant::now() >= deadline || signals::interrupted() {
            return Ok(false);
        }
        let blocks = rayon::current_num_threads().div_ceil(candidates) as u64;
        let blocks = state.blocks..state.blocks + blocks;
        state.blocks = blocks.end;
        let case_of = |block: u64| hard[block as usize % hard.len()];
        let trials =
            blocks.clone().flat_map(|block| state.candidates.iter().map(move |r| (block, r)));
        let trials = Vec::from_iter(trials);
        let scores = batch::run_each(&trials, usize::MAX, |&(block, candidate), _| {
            self.trial(case_of(block), block, &candidate.settings, deadline)
        });
        let scores = Vec::from_iter(
            scores.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten(),
        );
        if scores.len() < trials.len() {
            return Ok(false);
        }
        state.trials += scores.len() as u64;
        for (block, scores) in blocks.zip(scores.chunks(candidates)) {
            state.cases.push(case_of(block));
            state
                .candidates
                .iter_mut()
                .zip(scores)
                .for_each(|(r, score)| r.scores.push(score.clone()));
            if scores.iter().all(|score| score.solved.is_some_and(|seconds| seconds < EASY)) {
                state.easy.push(case_of(block));
            }
        }
        Ok(true)
    }

    /// None if it was cut short. A candidate that fails scores nothing; only the store's faults
    /// end the tuning.
    fn trial(
        &self,
        index: usize,
        block: u64,
        candidate: &Settings,
        deadline: Instant,
    ) -> Result<Option<TrialScore>, Fault> {
        let (case, goal) = (self.tuning.cases[index], self.goals[index]);
        let mut settings = case.settings.clone();
        let is_pinned = |key| !self.tuning.per_case && case.pinned.contains(key);
        for (key, value) in candidate {
            if case.parameters.contains(key) && !is_pinned(key) {
                case.set(&mut settings, key, value).map_err(Fault::new)?;
            }
        }
        let (whole, may_end_early) = self.length(case);
        let limit = whole.min(deadline.saturating_duration_since(Instant::now()));
        if limit.is_zero() || limit < whole && !may_end_early {
            return Ok(None);
        }
        let (solver, seed) =
            (self.tuning.solver_of(case), trial::seed(case.seed, &block.to_le_bytes()));
        let (input, best) = (&self.input[index], Vec::new());
        let keep = |best: &Graded, bound: Option<&Value>| self.store(index, best, bound, seed);
        let result =
            Trial { case, input, solver, settings: &settings, seed, limit, best }.run(&keep)?;
        result.answer.iter().try_for_each(|best| keep(best, result.bound.as_ref()))?;
        let timed_out = matches!(result.failure, Some((Failure::TimedOut, _)));
        if limit < whole && timed_out || signals::interrupted() {
            return Ok(None);
        }
        if let (None, Some((_, why))) = (&result.answer, &result.failure) {
            let warn = || self.listener.warn(&format!("{}: a trial failed: {why}", case.label()));
            self.first_failure.call_once(warn);
        }
        let (grade, aims) =
            (result.answer.as_ref().map(Graded::grade), [&result.bound, &case.target]);
        let solved = grade.is_some_and(|grade| grade.settles(aims.map(Option::as_ref), goal));
        let value = grade.and_then(|grade| Score::of(grade).number().cloned());
        Ok(Some(TrialScore { value, solved: solved.then_some(result.seconds) }))
    }

    /// The limit for a trial, and whether it is likely to take less. An external solver that cannot
    /// be told its time gets one whole attempt.
    fn length(&self, case: &Case) -> (Duration, bool) {
        match self.tuning.solver_of(case) {
            None => (self.trial.min(case.time).max(SHORTEST), false),
            Some(solver) if solver.uses("seconds") => {
                (self.trial.max(8 * SHORTEST).min(solver.attempt.unwrap_or(Duration::MAX)), false)
            }
            Some(solver) => (solver.attempt.unwrap_or(case.time), true),
        }
    }

    /// A better answer met on the way is kept.
    fn store(
        &self,
        index: usize,
        best: &Graded,
        bound: Option<&Value>,
        seed: u32,
    ) -> Result<(), Fault> {
        let mut case_store = self.stores[index].lock().unwrap_or_else(PoisonError::into_inner);
        if !case_store.wants(best) {
            return Ok(());
        }
        case_store.take(best, "tuning", Some(seed.into()))?;
        match bound {
            Some(_) => case_store.record(|checkpoint| checkpoint.prove(bound, self.goals[index])),
            None => Ok(()),
        }
    }
}
