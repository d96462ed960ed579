//! What a search that runs other programs tells of their attempts.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Offer, Search, Value};

/// The attempt that made an answer.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub solver: String,
    pub version: String,
    /// What the solver was given as `{seed}`.
    pub seed: u64,
    /// Its standard error.
    pub log: Arc<str>,
    /// Where an equal answer takes the stored one's place: greater for a later attempt.
    pub tie_rank: Option<u64>,
}

/// What went wrong in an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Failure {
    Crashed,
    TimedOut,
    Invalid,
    CheckerFailed,
    /// The input could not be read, or the solver not be started.
    NotRun,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
            Self::Invalid => "invalid",
            Self::CheckerFailed => "checker failed",
            Self::NotRun => "not run",
        })
    }
}

/// What is kept of a case's attempts beside the best answer.
#[derive(Clone, Default)]
pub(crate) struct AttemptNotes {
    /// The standard error of the latest one.
    pub last_log: Option<Arc<str>>,
    /// The fingerprints of the solvers that are not random, and have had their attempt.
    pub run_once: Vec<String>,
    /// The answers that were their solver's best so far, and that nobody has collected.
    pub own_bests: Vec<OwnBest>,
}

/// A valid answer that its solver had not bettered in this search.
#[derive(Clone)]
pub(crate) struct OwnBest {
    pub answer: Arc<Vec<u8>>,
    pub value: Value,
    pub origin: Origin,
}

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
