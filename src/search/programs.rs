//! The methods of [`Search`] that only a search over programs needs.

use std::sync::Arc;
use std::time::Duration;

use super::{Offer, Origin, OwnBest, Search, Value};

impl Search<'_> {
    /// Offers an attempt's answer, which is at least as good as the best. It has no value if the
    /// checker accepts it without a number.
    pub(crate) fn offer_attempt(&self, value: Option<Value>, origin: Origin, answer: Vec<u8>) {
        self.shared.offer(Offer { value, method: "solver", origin: Some(origin.into()), answer });
    }

    /// Notes an attempt's standard error, and the fingerprint of a solver that needs no other.
    pub(crate) fn attempted(&self, log: Option<Arc<str>>, once: Option<String>) {
        let notes = &mut self.shared.posts().attempts;
        notes.last_log = log.or(notes.last_log.take());
        notes.run_once.extend(once);
    }

    pub(crate) fn note_own_best(&self, best: OwnBest) {
        self.shared.posts().attempts.own_bests.push(best);
    }

    pub(crate) fn has_run_once(&self, fingerprint: &str) -> bool {
        self.shared.posts().attempts.run_once.iter().any(|done| done == fingerprint)
    }

    /// The time for the whole search, if a clock applies.
    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.shared.limit()
    }

    /// Whether even the attempts that have time left are no longer wanted.
    pub(crate) fn is_called_off(&self) -> bool {
        self.time_limit() == Some(Duration::ZERO) || self.shared.settled(self.config.target)
    }
}
