//! What the pipeline asks of built-in tasks alone.
//!
//! No other crate can name these traits, so they are no promise, and may change freely. `()` stands
//! for a task that has nothing to add.

use super::Options;
use crate::search::Goal;

/// The private half of a [`Task`](super::Task).
pub trait PrivateTask {
    /// Which way the objective is better, where the options choose the objective.
    fn goal_under(&self, _options: &Options) -> Option<Goal> {
        None
    }
}

impl PrivateTask for () {}

/// The private half of a [`Problem`](super::Problem).
pub trait PrivateProblem {}

impl PrivateProblem for () {}
