//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) for any state and moves.
//!
//! A [`Model`] knows nothing of temperatures, threads or time. `schedule` decides the runs and
//! their temperatures, `annealer` carries them out with a `replica` on each thread, `mix` shares a
//! replica's time between the moves, and `work` says what all of it costs.

mod annealer;
mod journaled;
mod ladder;
mod mix;
mod replica;
mod schedule;
#[cfg(test)]
mod tests;
mod turn;
mod work;

pub use journaled::Journaled;
pub use turn::Turn;

use crate::Fault;
use crate::search::{Parameter, Search, Value};

/// A state that [`anneal`] can improve: an answer, with whatever makes its moves quick.
///
/// Each thread has a clone, and so has the best state. Keep the input and other fixed tables
/// behind a reference, so that they are not cloned.
pub trait Model: Clone + Send + Sync {
    /// The kinds of move. It is asked once, of the first state.
    fn moves(&self) -> Vec<Move<Self>>;

    /// The score, counted from nothing; the task's goal says which way is better. It is called
    /// rarely, to check the moves' changes, so it should trust none of their running totals.
    fn score(&self) -> f64;

    /// The bytes of the answer file.
    fn answer(&self) -> Vec<u8>;

    /// What the grader will give this state, where that is not its `score` itself but, for
    /// instance, a rounded mean. A better score must not have a worse objective.
    fn objective(&self, score: f64) -> Value {
        Value::real(score)
    }

    /// Whether the state is a valid answer, for a model that passes through invalid ones at a
    /// penalty in its score. Only valid states are kept. It is asked often, so it must be quick.
    fn is_valid(&self) -> bool {
        true
    }
}

/// A kind of move.
#[derive(Clone, Debug)]
pub struct Move<M> {
    name: &'static str,
    make: fn(&mut M, &mut Turn),
}

impl<M> Move<M> {
    /// `make` picks one random change, asks [`Turn::accept`], and leaves the state changed only
    /// after a yes. It may work out the change first, or make it and undo it; see [`Journaled`].
    pub const fn new(name: &'static str, make: fn(&mut M, &mut Turn)) -> Self {
        Self { name, make }
    }
}

const HEAT: Parameter = Parameter::real("heat", 1., 0.001, 1000.);
const TEMPERATURE: Parameter = Parameter::real("temperature", 0., 0., 1e18);
const CHECK: Parameter = Parameter::whole("check", 0, 0, 1);

/// The parameters of [`anneal`], for [`Task::parameters`](crate::Task::parameters) to return.
///
/// | name | default | meaning |
/// |---|---|---|
/// | `heat` | 1 | multiplies the temperature that the search finds for its long runs |
/// | `temperature` | 0 | above 0: no search for one, but one cooling from this temperature |
/// | `check` | 0 | 1: recount the score between moves, as a debug build always does |
pub const ANNEALING: &[Parameter] = &[HEAT, TEMPERATURE, CHECK];

/// Improves `start` for as long as `search` runs, on every thread, and offers the best as it goes.
///
/// Build `start` from [`Search::start`] where there is one. A move whose change disagrees with a
/// recount of the score is a fault in a debug build and under `check`, and otherwise a warning.
pub fn anneal<M: Model>(search: &mut Search, start: M) -> Result<(), Fault> {
    annealer::Annealer::new(search, start)?.run()
}
