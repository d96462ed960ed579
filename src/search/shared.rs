//! Where a solver posts what it finds, and the pipeline collects it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{AttemptNotes, Goal, MoveRecord, Origin, Unchecked, Value};
use crate::os::{clock, signals};

/// An answer as its solver offers it, not yet graded.
pub(crate) struct Offer {
    pub value: Option<Value>,
    pub method: &'static str,
    pub origin: Option<Arc<Origin>>,
    pub answer: Vec<u8>,
}

/// One improvement, in seconds since the shared state was set up.
pub(crate) struct Gain {
    pub seconds: f64,
    pub value: Value,
    pub method: &'static str,
    pub origin: Option<Arc<Origin>>,
}

/// What is posted.
#[derive(Default)]
pub(crate) struct Posts {
    /// The best objective known, whether offered or stored before.
    pub best: Option<Value>,
    pub bound: Option<Value>,
    /// An objective and the bound that it beat. After that, no bound is believed.
    pub refuted: Option<(Value, Value)>,
    /// The best offer that nobody has collected.
    pub offer: Option<Offer>,
    /// The improvements that nobody has collected.
    pub gains: Vec<Gain>,
    /// Whether an offer as good as the best is collected too, and a met bound ends nothing.
    pub breaks_ties: bool,
    pub structure: Option<String>,
    pub moves: Vec<MoveRecord>,
    pub warnings: Vec<String>,
    pub attempts: AttemptNotes,
    /// Counted work so far, on each thread.
    pub work: u64,
    /// If the solver says so, the seconds of search that would not be lost with the process.
    pub banked: Option<f64>,
    /// Whether the search ended in work that the next one must begin again.
    pub cut_in_set_up: bool,
}

impl Posts {
    /// Withdraws the bound if an answer worth `value` beats it.
    pub fn test_bound(&mut self, value: &Value, goal: Goal) {
        if let Some(bound) = self.bound.take_if(|bound| goal.prefers(value, bound)) {
            self.refuted = Some((value.clone(), bound));
        }
    }
}

/// The meeting point of one search and its supervisor.
pub(crate) struct SharedState {
    pub goal: Goal,
    began: Instant,
    /// Nanoseconds after `began`.
    deadline: AtomicU64,
    posts: Mutex<Posts>,
    pub unchecked: Unchecked,
}

impl SharedState {
    pub fn new(goal: Goal, began: Instant) -> Self {
        let deadline = AtomicU64::new(u64::MAX);
        Self { goal, began, deadline, posts: Mutex::default(), unchecked: Unchecked::default() }
    }

    /// Time since the beginning, without any for which the process was stopped.
    pub fn elapsed(&self) -> Duration {
        clock::since(self.began)
    }

    pub fn posts(&self) -> MutexGuard<'_, Posts> {
        self.posts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Brings the deadline forward to `limit` after the beginning. It never moves back.
    pub fn halt_at(&self, limit: Duration) {
        self.deadline.fetch_min(u64::try_from(limit.as_nanos()).unwrap_or(u64::MAX), Relaxed);
    }

    /// Time from the beginning to the deadline, if there is one. An interruption leaves none.
    pub fn limit(&self) -> Option<Duration> {
        let deadline = if signals::interrupted() { 0 } else { self.deadline.load(Relaxed) };
        (deadline != u64::MAX).then(|| Duration::from_nanos(deadline))
    }

    pub fn left(&self) -> Option<Duration> {
        self.limit().map(|limit| limit.saturating_sub(self.elapsed()))
    }

    /// The share of the time until the deadline that has passed.
    pub fn share_used(&self) -> f64 {
        let Some(left) = self.left() else { return 0. };
        let used = self.elapsed();
        used.as_secs_f64() / (used + left).as_secs_f64().max(1e-9)
    }

    pub fn halted(&self) -> bool {
        self.left() == Some(Duration::ZERO)
    }

    pub fn offer(&self, offer: Offer) {
        let mut posts = self.posts();
        let is_tie = (posts.breaks_ties || offer.origin.is_some()) && offer.value == posts.best;
        if let Some(value) = offer.value.as_ref().filter(|_| !is_tie) {
            if posts.best.as_ref().is_some_and(|best| !self.goal.prefers(value, best)) {
                return;
            }
            let seconds = self.elapsed().as_secs_f64();
            let (method, origin) = (offer.method, offer.origin.clone());
            posts.gains.push(Gain { seconds, value: value.clone(), method, origin });
            posts.best = Some(value.clone());
            posts.test_bound(value, self.goal);
        }
        posts.offer = Some(offer);
    }

    pub fn prove(&self, bound: Value) {
        let mut posts = self.posts();
        let is_tighter = posts.bound.as_ref().is_none_or(|old| self.goal.prefers(old, &bound));
        if is_tighter && posts.refuted.is_none() {
            posts.bound = Some(bound);
            if let Some(best) = posts.best.clone() {
                posts.test_bound(&best, self.goal);
            }
        }
    }

    /// Whether the best value meets the bound or the target.
    pub fn settled(&self, target: Option<&Value>) -> bool {
        let posts = self.posts();
        let Some(best) = &posts.best else { return false };
        [posts.bound.as_ref().filter(|_| !posts.breaks_ties), target]
            .into_iter()
            .flatten()
            .any(|aim| !self.goal.prefers(aim, best))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beaten_bound_is_withdrawn_whichever_came_first_and_no_later_one_is_believed() {
        for bound_first in [true, false] {
            let shared = SharedState::new(Goal::Max, Instant::now());
            let value = Some(Value::whole(5));
            if bound_first {
                shared.prove(Value::whole(4));
            }
            shared.offer(Offer { value, method: "test", origin: None, answer: Vec::new() });
            shared.prove(Value::whole(4));
            shared.prove(Value::whole(5));
            assert!(!shared.settled(None));
            let posts = shared.posts();
            assert_eq!(posts.bound, None);
            assert_eq!(posts.refuted, Some((Value::whole(5), Value::whole(4))));
        }
    }
}
