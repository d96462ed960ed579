//! What a search that runs other programs tells of their attempts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Value;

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
