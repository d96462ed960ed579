//! Stands in for the library, with a `Turn` and an `anneal` of its own, so that the same models run
//! under other annealers. `PEER` chooses which.
//!
//! - `argmin` and `localsearch` want a new solution and its score from each move. So the move is
//!   made on a clone and always accepted, and hints are lost.
//! - `bare` is the loop that one would write by hand: the engine's verdict and cooling, with no
//!   shares, counts or copies of the best.

use std::num::NonZero;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use argmin::core::{CostFunction, Error, Executor, State};
use argmin::solver::simulatedannealing::{Anneal, SATempFunc, SimulatedAnnealing};
use library::rand::{RngCore, SeedableRng};
pub use library::*;
use localsearch::optim::{LocalSearchOptimizer, SimulatedAnnealingOptimizer};
use localsearch::{LocalsearchError, OptModel};
use ordered_float::NotNan;

/// The crates cool geometrically, down to this share of the first temperature.
const LAST_TEMPERATURE: f64 = 0.01;

pub trait Model: Clone + Send + Sync {
    fn moves(&self) -> Vec<Move<Self>>;
    fn score(&self) -> f64;
    fn answer(&self) -> Vec<u8>;
    fn objective(&self, score: f64) -> Value {
        Value::real(score)
    }
}

pub struct Move<M>(fn(&mut M, &mut Turn));

impl<M> Move<M> {
    pub fn new(_name: &str, make: fn(&mut M, &mut Turn)) -> Self {
        Self(make)
    }
}

/// Every model here maximises.
pub struct Turn {
    stream: Stream,
    least_gain: f64,
    score: f64,
}

impl Turn {
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn would_accept(&mut self, change: f64, _hint: f64) -> bool {
        change >= self.least_gain
    }

    pub fn accept_with_hint(&mut self, change: f64, _hint: f64) -> bool {
        self.accept(change)
    }

    pub fn accept(&mut self, change: f64) -> bool {
        let is_accepted = change >= self.least_gain;
        if is_accepted {
            self.score += change;
        }
        is_accepted
    }
}

impl RngCore for Turn {
    fn next_u32(&mut self) -> u32 {
        self.stream.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.stream.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.stream.fill_bytes(bytes);
    }
}

/// A state and its cost, which the crates minimise.
type Costed<M> = (M, f64);

struct Neighbours<M>(Vec<Move<M>>, Mutex<Turn>);

impl<M> Neighbours<M> {
    /// Tries random moves until one has something to propose.
    fn step(&self, (mut state, cost): Costed<M>) -> Costed<M> {
        let mut turn = self.1.lock().unwrap();
        turn.score = 0.;
        for _ in 0..100 {
            let kind = turn.below(self.0.len());
            (self.0[kind].0)(&mut state, &mut turn);
            if turn.score != 0. {
                break;
            }
        }
        (state, cost - turn.score)
    }
}

impl<M> CostFunction for &Neighbours<M> {
    type Param = Costed<M>;
    type Output = f64;

    fn cost(&self, (_, cost): &Costed<M>) -> Result<f64, Error> {
        Ok(*cost)
    }
}

impl<M: Clone> Anneal for &Neighbours<M> {
    type Param = Costed<M>;
    type Output = Costed<M>;
    type Float = f64;

    fn anneal(&self, costed: &Costed<M>, _temperature: f64) -> Result<Costed<M>, Error> {
        Ok(self.step(costed.clone()))
    }
}

impl<M: Model> OptModel for Neighbours<M> {
    type ScoreType = NotNan<f64>;
    type SolutionType = M;
    type TransitionType = ();

    fn generate_random_solution<R>(&self, _: &mut R) -> Result<(M, NotNan<f64>), LocalsearchError> {
        unreachable!("a start is given")
    }

    fn generate_trial_solution<R>(
        &self,
        state: M,
        cost: NotNan<f64>,
        _: &mut R,
    ) -> (M, (), NotNan<f64>) {
        let (state, cost) = self.step((state, *cost));
        (state, (), NotNan::new(cost).unwrap())
    }
}

/// One run of a crate: the best state, and how many iterations there were.
type Peer<M> = fn(&Neighbours<M>, M, [f64; 2], Duration) -> (M, u64);

fn argmin<M: Model>(
    moves: &Neighbours<M>,
    start: M,
    [first, rate]: [f64; 2],
    time: Duration,
) -> (M, u64) {
    let solver = SimulatedAnnealing::new_with_rng(first, Stream::seed_from_u64(1)).unwrap();
    let cost = -start.score();
    let run = Executor::new(moves, solver.with_temp_func(SATempFunc::Exponential(rate)));
    let mut end =
        run.configure(|state| state.param((start, cost))).timeout(time).run().unwrap().state;
    (end.take_best_param().unwrap().0, end.get_iter())
}

fn localsearch<M: Model>(
    moves: &Neighbours<M>,
    start: M,
    [first, rate]: [f64; 2],
    time: Duration,
) -> (M, u64) {
    // It multiplies the inverse of the temperature by its rate.
    let never = usize::MAX;
    let solver = SimulatedAnnealingOptimizer::new(
        never,
        1,
        never,
        1. / first,
        1. / rate,
        NonZero::<usize>::MIN,
    );
    let (cost, mut iterations) = (NotNan::new(-start.score()).unwrap(), 0);
    let (best, _) = solver.optimize(moves, start, cost, never, time, &mut |_| iterations += 1);
    (best, iterations)
}

fn bare<M: Model>(mut state: M, mut turn: Turn, first: f64, time: Duration) -> M {
    let (began, moves, mut tries) = (Instant::now(), state.moves(), 0u64);
    let logs = Vec::from_iter(
        (0..4096).map(|_| ((turn.below(1 << 30) + 1) as f64 / f64::from(1 << 30)).ln()),
    );
    while let Some(left) = time.checked_sub(began.elapsed()) {
        let left = left.div_duration_f64(time);
        let temperature = first * left * (0.4 + 0.6 * left);
        for kind in &moves {
            for log in &logs {
                turn.least_gain = temperature * log;
                kind.0(&mut state, &mut turn);
            }
            tries += logs.len() as u64;
        }
    }
    eprintln!("{} ns for a try", began.elapsed().as_nanos() as f64 / tries as f64);
    state
}

/// Runs `PEER` from `TEMPERATURE` for `SECONDS`, on one thread.
pub fn anneal<M: Model>(search: &mut Search, start: M) -> Result<(), Fault> {
    let setting = |name| std::env::var(name).map_err(|_| Fault::new(format!("set {name}")));
    let number = |name| setting(name)?.parse::<f64>().map_err(|why| Fault::new(why.to_string()));
    let (first, time) = (number("TEMPERATURE")?, Duration::from_secs_f64(number("SECONDS")?));
    let turn = Turn { stream: search.stream(), least_gain: f64::NEG_INFINITY, score: 0. };
    let best = match &*setting("PEER")? {
        "bare" => bare(start, turn, first, time),
        name => {
            let peer: Peer<M> = if name == "argmin" { argmin } else { localsearch };
            let moves = Neighbours(start.moves(), Mutex::new(turn));
            // A pilot, which is not charged, tells how many iterations fit into the time.
            let (_, iterations) = peer(&moves, start.clone(), [first, 1.], time / 20);
            let rate = LAST_TEMPERATURE.powf(1. / (20 * iterations.max(1)) as f64);
            peer(&moves, start, [first, rate], time).0
        }
    };
    search.offer(best.objective(best.score()), "peer", best.answer());
    Ok(())
}
