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

    /// The family of a practice input that `init` writes, so that a new user sees a search.
    fn starter_family(&self) -> Option<&'static str> {
        None
    }
}

impl PrivateTask for () {}

/// The private half of a [`Problem`](super::Problem).
pub trait PrivateProblem {
    /// The map and the rules of a task whose answers are plans.
    #[cfg(feature = "built-in")]
    #[allow(private_interfaces)]
    fn rules(&self) -> Option<&dyn crate::export::Rules> {
        None
    }

    /// What is odd about an answer, though it breaks no rule.
    fn remarks(&self, _answer: &[u8]) -> Vec<String> {
        #[cfg(feature = "built-in")]
        if let Some(rules) = self.rules() {
            return rules.map().remarks(_answer);
        }
        Vec::new()
    }
}

impl PrivateProblem for () {}
