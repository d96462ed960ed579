//! One thread's copy of the state, and the loop that tries moves on it.

use super::mix::{Mix, Tally};
use super::turn::{Turn, sign};
use super::work::{Ration, Stopwatch};
use super::{Model, Move};
use crate::search::{Goal, Meter, Stream};

/// Copying the state at new bests takes at most one part in so many of the work.
const COPYING: i64 = 50;

/// While moves are checked, the recounts take one part in so many.
const CHECKING: i64 = 2;

/// Nanoseconds between two looks at the deadline.
const GLANCE_EVERY: u64 = 500_000;

/// The latest losses that are kept of each kind of move.
const LOSS_SAMPLES: usize = 2000;

/// The share by which a score that is not whole may drift from a recount.
const ROUNDING: f64 = 1e-7;

/// A state with its score, turned so that more is better.
#[derive(Clone)]
pub(super) struct Scored<M> {
    pub state: M,
    pub score: f64,
}

impl<M: Model> Scored<M> {
    /// Counts the score from nothing, and tells whether it was right.
    pub fn recount(&mut self, sign: f64) -> bool {
        let claimed = std::mem::replace(&mut self.score, sign * self.state.score());
        difference(self.score, claimed) == 0.
    }

    pub fn gain_over(&self, other: &Self) -> f64 {
        difference(self.score, other.score)
    }
}

/// Exact for whole numbers. For others it is 0 if rounding could have added up to it.
fn difference(score: f64, other: f64) -> f64 {
    let is_exact = |score: f64| score.fract() == 0. && score.abs() < 1e15;
    let slack = if is_exact(score) && is_exact(other) { 0. } else { ROUNDING };
    if (score - other).abs() <= slack * score.abs().max(1.) { 0. } else { score - other }
}

/// A kind of move whose changes did not add up to a recount.
#[derive(Clone, Copy)]
pub(super) struct WrongChange {
    pub kind: usize,
    pub tally: Tally,
    /// In the task's own direction.
    pub claimed: f64,
    pub found: f64,
}

/// Aligned, so that no two replicas share a cache line.
#[repr(align(128))]
pub(super) struct Replica<M> {
    pub current: Scored<M>,
    /// A copy of its best state, if that beat `score_to_beat` since it was last taken.
    pub best: Option<Scored<M>>,
    pub score_to_beat: f64,
    pub mix: Mix,
    /// While it descends: for each kind of move, some losses that it proposed.
    pub losses: Vec<Vec<f64>>,
    pub wrong_change: Option<WrongChange>,
    turn: Turn,
    sign: f64,
    stopwatch: Stopwatch,
    copying: Ration,
    checking: Ration,
}

/// What a round asks of a replica.
#[derive(Clone, Copy)]
pub(super) struct Orders<'a, M> {
    pub moves: &'a [Move<M>],
    pub samples_losses: bool,
    pub checks_moves: bool,
}

impl<M: Model> Replica<M> {
    pub fn new(
        start: Scored<M>,
        kinds: usize,
        goal: Goal,
        stream: Stream,
        clock: Stopwatch,
    ) -> Self {
        Self {
            current: start,
            best: None,
            score_to_beat: f64::NEG_INFINITY,
            mix: Mix::new(kinds),
            losses: vec![Vec::new(); kinds],
            wrong_change: None,
            turn: Turn::new(stream, goal),
            sign: sign(goal),
            stopwatch: clock,
            copying: Ration::one_in(COPYING),
            checking: Ration::one_in(CHECKING),
        }
    }

    /// Tries moves until the round ends. `climate` gives the temperature and the weight of hints
    /// after so much of the round's work.
    pub fn work(
        &mut self,
        orders: &Orders<M>,
        climate: impl Fn(u64) -> (f64, f64),
        meter: &mut Meter,
    ) {
        let mut since_glance = 0;
        let mut unchecked = None;
        self.stopwatch.lap();
        while meter.running() && self.wrong_change.is_none() {
            let (temperature, hint_weight) = climate(meter.spent());
            self.turn.set_climate(temperature, hint_weight);
            let (mut kind, mut tries) = self.mix.next();
            if orders.checks_moves {
                // Only one kind runs between two recounts, so that a mismatch names it.
                let (only, ..) =
                    unchecked.get_or_insert((kind, self.current.score, Tally::default()));
                (kind, tries) = (*only, 1);
            }
            let mut tally = self.burst(&orders.moves[kind], tries, meter);
            let nanoseconds = self.stopwatch.lap();
            tally.work = self.stopwatch.of_tries(tally.tries, nanoseconds);
            self.mix.record(kind, tally);
            self.copying.earn(tally.work);
            meter.spend(tally.work);
            if orders.samples_losses {
                self.sample_loss(kind);
            }
            if let Some((kind, before, all)) = &mut unchecked {
                *all += tally;
                self.checking.earn(tally.work);
                if self.checking.allows() || !meter.running() {
                    self.check(*kind, *before, *all, meter);
                    unchecked = None;
                }
            }
            since_glance += nanoseconds;
            if since_glance >= GLANCE_EVERY {
                since_glance = 0;
                meter.glance();
            }
        }
    }

    /// The hot loop.
    #[inline]
    fn burst(&mut self, kind: &Move<M>, tries: u32, meter: &mut Meter) -> Tally {
        let mut tally = Tally { tries: tries.into(), ..Tally::default() };
        let make = kind.make;
        for _ in 0..tries {
            self.turn.begin();
            make(&mut self.current.state, &mut self.turn);
            if let Some((gain, hinted)) = self.turn.end() {
                tally.accepted += 1;
                tally.gain += if gain > 0. { gain } else { 0. };
                tally.net_gain += hinted;
                self.current.score += gain;
                if self.current.score > self.score_to_beat && self.copying.allows() {
                    meter.spend(self.keep_if_best());
                }
            }
        }
        tally
    }

    /// Copies the state if it is the best so far, and gives the work that this took.
    #[cold]
    pub fn keep_if_best(&mut self) -> u64 {
        if self.current.score <= self.score_to_beat || !self.current.state.is_valid() {
            return 0;
        }
        let mut own = self.stopwatch;
        own.lap();
        self.score_to_beat = self.current.score;
        self.best = Some(self.current.clone());
        let nanoseconds = own.lap();
        self.stopwatch.skip(nanoseconds);
        let work = own.of_pass(nanoseconds);
        self.copying.pay(work);
        work
    }

    fn sample_loss(&mut self, kind: usize) {
        let losses = &mut self.losses[kind];
        if losses.len() == 2 * LOSS_SAMPLES {
            losses.drain(..LOSS_SAMPLES);
        }
        losses.extend(self.turn.take_loss());
    }

    /// Recounts the score, which was `before` until `kind` had the tries of `tally`.
    fn check(&mut self, kind: usize, before: f64, tally: Tally, meter: &mut Meter) {
        let claimed = self.current.score;
        if !self.current.recount(self.sign) {
            let change = |after: f64| self.sign * (after - before) + 0.;
            let (claimed, found) = (change(claimed), change(self.current.score));
            self.wrong_change = Some(WrongChange { kind, tally, claimed, found });
        }
        let nanoseconds = self.stopwatch.lap();
        let work = self.stopwatch.of_pass(nanoseconds);
        self.checking.pay(work);
        meter.spend(work);
    }
}
