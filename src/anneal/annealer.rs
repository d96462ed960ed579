//! Carries out the schedule's runs on a team of replicas, and offers their best.

use rayon::prelude::*;

use super::ladder::first_guess;
use super::mix::Tally;
use super::replica::{Orders, Replica, Scored, WrongChange};
use super::schedule::{self, Run, Schedule};
use super::turn::sign;
use super::work::{Ration, Stopwatch};
use super::{CHECK, HEAT, Model, Move, TEMPERATURE};
use crate::Fault;
use crate::search::{MoveRecord, STEP, Search};

/// Recounting and writing the best answer takes at most one part in so many of the work.
const OFFERING: i64 = 100;

/// The most work in a round, which is how long the threads go without meeting.
const ROUND: u64 = 2 * STEP;

/// A descent is looked at so many times, to see whether it still gains.
const DESCENT_ROUNDS: u64 = 10;

/// After a recount has shown a wrong score, the moves are checked for this much work.
const CHECK_FOR: u64 = 100 * STEP;

pub(super) struct Annealer<'s, 'a, M> {
    search: &'s mut Search<'a>,
    moves: Vec<Move<M>>,
    replicas: Vec<Replica<M>>,
    /// The best valid state, or the first state while none is valid.
    best: Scored<M>,
    has_valid: bool,
    /// Whether `best` has been offered.
    is_offered: bool,
    offering: Ration,
    stopwatch: Stopwatch,
    checks: Checks,
    answer_bytes: usize,
}

/// Whether the moves' changes are compared with recounts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checks {
    /// Always, and a wrong one ends the search.
    Strict,
    /// Not, as long as the scores are right in offers and at the ends of runs.
    Trusting,
    /// One was wrong: until the search has done this much work, to find the move.
    Until(u64),
    /// The user has been told.
    Warned,
}

impl<'s, 'a, M: Model> Annealer<'s, 'a, M> {
    pub fn new(search: &'s mut Search<'a>, state: M) -> Result<Self, Fault> {
        let (score, moves, answer) = (state.score(), state.moves(), state.answer());
        if !score.is_finite() {
            return Err(Fault::new(format!("the first state's score is {score}")));
        }
        let answer_bytes = answer.len();
        let stopwatch = Stopwatch::new(search.is_counted(), answer_bytes);
        let has_valid = state.is_valid();
        if has_valid {
            search.offer(state.objective(score), "start", answer);
        }
        let is_strict = cfg!(debug_assertions) || search.parameter(&CHECK) > 0.;
        Ok(Self {
            best: Scored { state, score: sign(search.goal()) * score },
            search,
            moves,
            replicas: Vec::new(),
            has_valid,
            is_offered: true,
            offering: Ration::one_in(OFFERING),
            stopwatch,
            checks: if is_strict { Checks::Strict } else { Checks::Trusting },
            answer_bytes,
        })
    }

    pub fn run(mut self) -> Result<(), Fault> {
        let searched = if self.moves.is_empty() { Ok(()) } else { self.follow_schedule() };
        self.offer();
        if let Checks::Until(_) = self.checks {
            self.warn_of_wrong_score();
        }
        searched
    }

    fn follow_schedule(&mut self) -> Result<(), Fault> {
        let budget = self.search.budget_left();
        self.descend((budget as f64 * schedule::DESCENT) as u64)?;
        let mut schedule = match self.search.parameter(&TEMPERATURE) {
            fixed if fixed > 0. => Schedule::Fixed(fixed),
            _ => {
                let guess = first_guess(self.replicas.iter().flat_map(|replica| &replica.losses));
                let all: Tally = self.totals().into_iter().sum();
                let work_for_a_byte = self.answer_bytes as f64 * all.work as f64 / all.tries as f64;
                Schedule::new(budget, guess, self.search.parameter(&HEAT), work_for_a_byte)
            }
        };
        let mut start = self.best.clone();
        while self.search.running() {
            self.add_replicas();
            let run = schedule.next(self.replicas.len(), self.search.budget_left());
            if run.is_from_best {
                start.clone_from(&self.best);
            }
            self.replicas.iter_mut().for_each(|replica| replica.current.clone_from(&start));
            let count = self.replicas.len();
            self.cool(&run)?;
            let ends = self.replicas[..count].iter().map(|replica| &replica.current);
            schedule.learn(&Vec::from_iter(ends.map(|end| end.gain_over(&start))));
        }
        Ok(())
    }

    /// Accepts no loss until that gains nothing more, and samples the losses on the way.
    fn descend(&mut self, length: u64) -> Result<(), Fault> {
        for _ in 0..DESCENT_ROUNDS {
            let before = self.top_score();
            let mut left = length / DESCENT_ROUNDS + 1;
            while left > 0 && self.search.running() {
                let work = left.min(ROUND);
                self.round(work, true, |_, _| (0., 1.))?;
                left -= work;
            }
            if self.top_score() <= before {
                break;
            }
        }
        self.end_run();
        Ok(())
    }

    fn cool(&mut self, run: &Run) -> Result<(), Fault> {
        let end = self.search.budget_left().saturating_sub(run.length.max(1));
        while self.search.running() {
            let left = self.search.budget_left().saturating_sub(end);
            if left == 0 {
                break;
            }
            let for_each_unit = 1. / run.length as f64;
            self.round(left.min(ROUND), false, |replica, spent| {
                run.climate(replica, left.saturating_sub(spent) as f64 * for_each_unit)
            })?;
        }
        self.end_run();
        Ok(())
    }

    fn top_score(&self) -> f64 {
        self.replicas.iter().map(|replica| replica.current.score).fold(self.best.score, f64::max)
    }

    /// Gives each thread that has come free a replica.
    fn add_replicas(&mut self) {
        while self.replicas.len() < self.search.workers() {
            let start = self.replicas.first().map_or(&self.best, |first| &first.current).clone();
            let (kinds, goal, stream) =
                (self.moves.len(), self.search.goal(), self.search.stream());
            self.replicas.push(Replica::new(start, kinds, goal, stream, self.stopwatch));
        }
    }

    /// Lets every replica do so much work. `climate` takes a replica's number and its work so far.
    fn round(
        &mut self,
        work: u64,
        samples_losses: bool,
        climate: impl Fn(usize, u64) -> (f64, f64) + Sync,
    ) -> Result<(), Fault> {
        self.add_replicas();
        let checks_moves = matches!(self.checks, Checks::Strict | Checks::Until(_));
        let orders = Orders { moves: &self.moves, samples_losses, checks_moves };
        let score_to_beat = if self.has_valid { self.best.score } else { f64::NEG_INFINITY };
        let mut team = Vec::from_iter(self.replicas.iter_mut().enumerate());
        self.search.round_of(work, &mut team, |(number, replica), meter| {
            replica.score_to_beat = score_to_beat;
            replica.work(&orders, |spent| climate(*number, spent), meter);
        });
        self.collect_best();
        self.offering.earn(work);
        if self.offering.allows() {
            self.offer();
        }
        self.report_wrong_change()
    }

    /// Keeps the best state that a replica ends in. One that is only as good as the best is taken
    /// too, so that the search can cross a plateau.
    fn end_run(&mut self) {
        // A wrong change that only understates the score never makes a best, which is recounted.
        if self.search.running() && !self.recount_replicas() {
            self.distrust_moves();
        }
        let rank = |end: &Scored<M>| (end.state.is_valid(), end.score);
        for current in self.replicas.iter().map(|replica| &replica.current) {
            let best = (self.has_valid, self.best.score);
            if rank(current) >= best {
                self.has_valid = rank(current).0;
                self.is_offered &= !self.has_valid || rank(current) == best;
                self.best.clone_from(current);
            }
        }
    }

    fn collect_best(&mut self) {
        for best in self.replicas.iter_mut().filter_map(|replica| replica.best.take()) {
            if best.score > self.best.score || !self.has_valid {
                (self.best, self.has_valid, self.is_offered) = (best, true, false);
            }
        }
    }

    fn offer(&mut self) {
        self.search.record_moves(self.records());
        if std::mem::replace(&mut self.is_offered, true) {
            return;
        }
        self.stopwatch.lap();
        let sign = sign(self.search.goal());
        if !self.best.recount(sign) {
            self.recount_replicas();
            self.distrust_moves();
        }
        let Scored { state, score } = &self.best;
        self.search.offer(state.objective(sign * score), "annealing", state.answer());
        let nanoseconds = self.stopwatch.lap();
        self.offering.pay(self.stopwatch.of_pass(nanoseconds));
    }

    /// Whether every replica's score was right. Now it is.
    fn recount_replicas(&mut self) -> bool {
        let sign = sign(self.search.goal());
        let recounts = self.replicas.par_iter_mut().map(|replica| replica.current.recount(sign));
        recounts.filter(|&was_right| !was_right).count() == 0
    }

    fn distrust_moves(&mut self) {
        if self.checks == Checks::Trusting {
            self.checks = Checks::Until(self.search.spent() + CHECK_FOR);
        }
    }

    fn report_wrong_change(&mut self) -> Result<(), Fault> {
        let wrong = self
            .replicas
            .iter_mut()
            .fold(None, |first, replica| first.or(replica.wrong_change.take()));
        match (self.checks, wrong) {
            (Checks::Strict, Some(wrong)) => return Err(Fault::new(self.describe(wrong))),
            (_, Some(wrong)) => self.search.warn(self.describe(wrong)),
            (Checks::Until(end), None) if self.search.spent() >= end => self.warn_of_wrong_score(),
            _ => return Ok(()),
        }
        self.checks = Checks::Warned;
        Ok(())
    }

    fn describe(&self, WrongChange { kind, tally, claimed, found }: WrongChange) -> String {
        let name = self.moves[kind].name;
        match tally {
            Tally { accepted: 0, .. } => format!(
                "the move `{name}` changed the score by {found} without being accepted: a refused \
                 move must leave the state as it was"
            ),
            Tally { accepted: 1, .. } => format!(
                "the move `{name}` claims to change the score by {claimed}, but a recount finds \
                 {found}"
            ),
            Tally { accepted, .. } => format!(
                "the move `{name}`, made {accepted} times, claims to change the score by \
                 {claimed}, but a recount finds {found}"
            ),
        }
    }

    fn warn_of_wrong_score(&self) {
        let warning =
            "the moves' changes do not add up to the score; `--set check=1` names the move";
        self.search.warn(warning.into());
    }

    /// What each kind of move has come to, over all replicas.
    fn totals(&self) -> Vec<Tally> {
        let total = |kind| self.replicas.iter().map(|replica| replica.mix.total(kind)).sum();
        (0..self.moves.len()).map(total).collect()
    }

    fn records(&self) -> Vec<MoveRecord> {
        let totals = self.totals();
        let all_work = totals.iter().map(|total| total.work).sum::<u64>().max(1);
        let record = |(kind, total): (&Move<M>, Tally)| MoveRecord {
            name: kind.name.into(),
            share: total.work as f64 / all_work as f64,
            tries: total.tries,
            accepted: total.accepted,
            gain: total.gain,
        };
        self.moves.iter().zip(totals).map(record).collect()
    }
}
