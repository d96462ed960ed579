//! Runs a round's trials, and keeps any better answer that they meet.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::scale::MOMENT;
use super::state::{TrialScore, TuningState};
use super::{Tuning, TuningBudget};
use crate::Fault;
use crate::config::Case;
use crate::os::signals;
use crate::pipeline::case_input::CaseInput;
use crate::pipeline::case_store::CaseStore;
use crate::pipeline::trial::{self, Trial};
use crate::pipeline::{Listener, attribution, batch};
use crate::search::{Failure, Goal, Settings, Stream, Value};
use crate::store::{Graded, Score};

/// Trials are short enough that about this many fit into the time.
const TRIALS: u64 = 150;

/// No search shows its worth in less.
const SHORTEST: Duration = Duration::from_millis(50);

/// The cases of a tuning, open for trials.
pub(super) struct TrialRunner<'a> {
    tuning: &'a Tuning<'a>,
    input: &'a [CaseInput],
    stores: Vec<Mutex<CaseStore<'a>>>,
    /// The order in which the cases get blocks. A shuffled one has no run of like cases.
    order: Vec<usize>,
    /// The time for a trial that can be shortened.
    trial: Duration,
    /// Whether a solver gets its whole `attempt` all the same.
    pub whole_attempts: bool,
    listener: &'a dyn Listener,
    first_failure: Once,
}

impl<'a> TrialRunner<'a> {
    pub fn new(
        tuning: &'a Tuning<'a>,
        input: &'a [CaseInput],
        budget: TuningBudget,
        listener: &'a dyn Listener,
    ) -> Result<Self, Fault> {
        let open = |(case, input)| {
            let mut case_store = CaseStore::open(case, input, listener)?;
            case_store.tidy().map(|()| Mutex::new(case_store))
        };
        let stores = tuning.cases.iter().copied().zip(input).map(open).collect::<Result<_, _>>()?;
        let mut order = Vec::from_iter(0..input.len());
        order.shuffle(&mut Stream::seed_from_u64(tuning.cases[0].seed));
        let turns = budget.trials.unwrap_or(TRIALS) as f64 / rayon::current_num_threads() as f64;
        let trial = budget.time.map_or(Duration::MAX, |time| time.div_f64(turns.max(1.)));
        let (whole_attempts, first_failure) = (false, Once::new());
        Ok(Self { tuning, input, stores, order, trial, whole_attempts, listener, first_failure })
    }

    /// Each case's goal, and the value of its stored answer.
    pub fn stored_values(&self) -> Vec<(Goal, Option<Value>)> {
        let each = (0..self.stores.len()).map(|index| {
            let case_store = self.case_store(index);
            let score = case_store.stored.valid().map(|best| Score::of(best.grade()));
            (case_store.goal, score.as_ref().and_then(Score::number).cloned())
        });
        each.collect()
    }

    /// The longest `attempt` of which a trial gets only a part.
    pub fn shortened_attempt(&self) -> Option<Duration> {
        let each = self.tuning.cases.iter().filter_map(|case| {
            self.tuning.solver_of(case)?.attempt.filter(|&whole| self.length(case).0 < whole)
        });
        each.max()
    }

    /// Gives the present round so many new blocks. False if the deadline or an interruption cut
    /// them short, or no case is worth a block.
    pub fn run(
        &self,
        state: &mut TuningState,
        blocks: u64,
        deadline: Option<Instant>,
    ) -> Result<bool, Fault> {
        let hard = Vec::from_iter(self.order.iter().copied().filter(|c| !state.easy.contains(c)));
        if hard.is_empty() || signals::interrupted() {
            return Ok(false);
        }
        // A challenger may fail where the others had no trouble.
        let cases = if state.confirming { &self.order } else { &hard };
        let blocks = state.blocks..state.blocks + blocks;
        state.blocks = blocks.end;
        let case_of = |block: u64| cases[block as usize % cases.len()];
        let round = &mut state.present;
        let trials =
            blocks.clone().flat_map(|block| round.candidates.iter().map(move |r| (block, r)));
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
        for (block, scores) in blocks.zip(scores.chunks(round.candidates.len())) {
            round.cases.push(case_of(block));
            for (candidate, score) in round.candidates.iter_mut().zip(scores) {
                candidate.scores.push(score.clone());
            }
            let is_at_once = |score: &TrialScore| score.solved.is_some_and(|time| time < MOMENT);
            if !state.confirming && scores.iter().all(is_at_once) {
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
        deadline: Option<Instant>,
    ) -> Result<Option<TrialScore>, Fault> {
        let case = self.tuning.cases[index];
        let mut settings = case.settings.clone();
        let is_pinned = |key| !self.tuning.per_case && case.pinned.contains(key);
        for (key, value) in candidate {
            if case.parameters.contains(key) && !is_pinned(key) {
                case.set(&mut settings, key, value).map_err(Fault::new)?;
            }
        }
        let (whole, may_end_early) = self.length(case);
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let limit = left.map_or(whole, |left| left.min(whole));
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
        if let Some((_, why)) =
            result.failure.as_ref().filter(|_| result.answer.is_none() || !timed_out)
        {
            let warn = || self.listener.warn(&format!("{}: a trial failed: {why}", case.label()));
            self.first_failure.call_once(warn);
        }
        let (grade, aims) =
            (result.answer.as_ref().map(Graded::grade), [&result.bound, &case.target]);
        let solved =
            grade.is_some_and(|grade| grade.settles(aims.map(Option::as_ref), case.goal()));
        let value = grade.and_then(|grade| Score::of(grade).number().cloned());
        Ok(Some(TrialScore { value, solved: solved.then_some(result.seconds) }))
    }

    /// The limit for a trial, and whether it is likely to take less. An external solver that cannot
    /// be told its time gets one whole attempt.
    fn length(&self, case: &Case) -> (Duration, bool) {
        match self.tuning.solver_of(case) {
            None => (self.trial.min(case.time).max(SHORTEST), false),
            Some(solver) if solver.uses("seconds") => {
                let whole = solver.attempt.unwrap_or(case.time);
                let is_whole = self.whole_attempts && solver.attempt.is_some();
                (if is_whole { whole } else { self.trial.max(8 * SHORTEST).min(whole) }, false)
            }
            Some(solver) => (solver.attempt.unwrap_or(case.time), true),
        }
    }

    fn case_store(&self, index: usize) -> MutexGuard<'_, CaseStore<'a>> {
        self.stores[index].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A better answer met on the way is kept.
    fn store(
        &self,
        index: usize,
        best: &Graded,
        bound: Option<&Value>,
        seed: u32,
    ) -> Result<(), Fault> {
        let mut case_store = self.case_store(index);
        let (case, input) = (self.tuning.cases[index], &self.input[index]);
        if !case_store.wants(best) {
            let origin = best.grade().origin.as_deref();
            let own = origin.map(|origin| (best.answer(), Score::of(best.grade()), origin));
            return attribution::keep_runners_up(case, input, case_store.checkpoint(), own);
        }
        case_store.take(best, "tuning", Some(seed.into()))?;
        match bound {
            Some(_) => case_store.record(|checkpoint| checkpoint.prove(bound, case.goal())),
            None => Ok(()),
        }
    }
}
