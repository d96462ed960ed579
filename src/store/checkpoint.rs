//! What a case has had so far: time, random streams, proofs and improvements.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Logs, Score, State};
use crate::os::Contents;
use crate::search::{Goal, MoveRecord, Origin, Value};

/// The most improvements that a history holds.
const MOST_IMPROVEMENTS: usize = 200;

/// The progress of one case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// The fingerprint of the input and its rules. All but `searches` is about that input alone.
    pub input: String,
    /// The same with the contents of an external checker's files in place of their paths.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub input_by_contents: String,
    /// How many searches have begun. Each has its own block of random streams.
    pub searches: u64,
    /// Wall-clock search time, over all runs.
    pub seconds: f64,
    pub budget: Budget,
    pub bound: Option<Value>,
    /// Format 1 has none, which reads as version 0 with unknown options.
    #[serde(default)]
    pub proofs: Proofs,
    pub structure: Option<String>,
    /// Of the last search that annealed. Formats 1 and 2 have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<MoveRecord>,
    /// Each is better than the one before.
    pub history: Vec<Improvement>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<BestAnswer>,
    /// The fingerprints of the solvers that are not random, and have had their attempt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub run_once: Vec<String>,
}

/// What is known of an external task's stored answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BestAnswer {
    /// The fingerprint of its bytes.
    pub answer: String,
    /// What it scored, and the `input_by_contents` under which it did.
    pub score: Option<Score>,
    pub input: String,
    /// None for an answer that came from elsewhere.
    pub solver: Option<String>,
    pub version: Option<String>,
    pub seed: Option<u64>,
}

impl BestAnswer {
    pub fn new(answer: &[u8], origin: Option<&Origin>) -> Self {
        let (solver, version) = origin.map(|by| (by.solver.clone(), by.version.clone())).unzip();
        let (answer, seed) = (super::fingerprint(&[answer]), origin.map(|by| by.seed));
        Self { answer, solver, version, seed, ..Self::default() }
    }

    /// The attempt that made it, with the log that was kept among `logs`.
    pub fn origin(&self, logs: Option<&Logs>) -> Option<Origin> {
        let (solver, version, seed) = (self.solver.clone()?, self.version.clone()?, self.seed?);
        let log = logs.and_then(|logs| Contents::stored(&logs.best).ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log).into();
        Some(Origin { solver, version, seed, log, tie_rank: None })
    }

    pub fn is_of(&self, answer: &[u8]) -> bool {
        self.answer == super::fingerprint(&[answer])
    }
}

/// What a bound rests on, beyond the input and its rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Proofs {
    /// The version of the task's proofs.
    pub version: u32,
    /// The options that bear on proofs but are not among the rules.
    pub options: Option<serde_json::Map<String, serde_json::Value>>,
}

/// What has been spent with one seed and one set of parameters.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Budget {
    /// The fingerprint of the seed and parameters.
    pub method: String,
    /// The versions of the external solvers. Format 1 has none, which stands for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versions: Option<String>,
    pub seconds: f64,
    /// Units of counted work on each thread.
    pub work: u64,
}

impl Budget {
    /// Whether it was spent with the seed, parameters and solvers of `other`.
    pub fn is_for(&self, other: &Self) -> bool {
        self.method == other.method && (self.versions.is_none() || self.versions == other.versions)
    }
}

/// One better answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Improvement {
    /// The case's search time until then.
    pub seconds: f64,
    pub value: Value,
    pub method: String,
    /// None for an answer that came from elsewhere.
    pub seed: Option<u64>,
    /// The external solver that made it, whose own seed `seed` then is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// When it was stored, in UTC.
    pub date: String,
}

impl Improvement {
    pub fn new(seconds: f64, value: Value, method: &str, seed: Option<u64>) -> Self {
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let (seconds, method) = ((seconds * 1e4).round() / 1e4, method.into());
        Self { seconds, value, method, seed, solver: None, version: None, date }
    }

    pub fn made_by(self, origin: Option<&Origin>) -> Self {
        let Some(Origin { solver, version, seed, .. }) = origin.cloned() else { return self };
        Self { solver: Some(solver), version: Some(version), seed: Some(seed), ..self }
    }
}

impl State for Checkpoint {
    const FORMAT: u64 = 3;

    fn is_sane(&self) -> bool {
        let times = self.history.iter().map(|improvement| improvement.seconds);
        self.searches < 1 << 24
            && times
                .chain([self.seconds, self.budget.seconds])
                .all(|time| (0.0..1e12).contains(&time))
    }
}

impl Checkpoint {
    /// Forgets all that was learnt about any other input, and a bound from other `proofs`.
    pub fn adopt(&mut self, input: &str, proofs: &Proofs) {
        if self.input != input {
            *self = Self { input: input.into(), searches: self.searches, ..Self::default() };
        }
        let Proofs { version, options } = std::mem::replace(&mut self.proofs, proofs.clone());
        if version != proofs.version || options.is_some() && options != proofs.options {
            self.bound = None;
        }
    }

    /// Keeps the tighter bound.
    pub fn prove(&mut self, bound: Option<&Value>, goal: Goal) {
        if bound.is_some_and(|new| self.bound.as_ref().is_none_or(|old| goal.prefers(old, new))) {
            self.bound = bound.cloned();
        }
    }

    /// Notes `new` if it is better than all before. A full history drops the entry that lasted
    /// the shortest share of the time until then, which a chart would miss least.
    pub fn improve(&mut self, mut new: Improvement, goal: Goal) {
        if let Some(last) = self.history.last() {
            if !goal.prefers(&new.value, &last.value) {
                return;
            }
            new.seconds = new.seconds.max(last.seconds);
        }
        self.history.push(new);
        while self.history.len() > MOST_IMPROVEMENTS {
            let time = |at: usize| self.history[at].seconds + 1e-3;
            let span = |at: usize| time(at + 1) / time(at - 1);
            let briefest = (1..self.history.len() - 1).min_by(|&a, &b| span(a).total_cmp(&span(b)));
            self.history.remove(briefest.unwrap_or(1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_stays_bounded_and_keeps_its_ends_and_its_early_shape() {
        let mut checkpoint = Checkpoint::default();
        for count in (1..=3000).chain([7]) {
            let new = Improvement::new(f64::from(count), Value::whole(count), "test", Some(1));
            checkpoint.improve(new, Goal::Max);
        }
        let values: Vec<_> =
            checkpoint.history.iter().map(|i| i.value.to_whole().unwrap()).collect();
        assert_eq!(values.len(), MOST_IMPROVEMENTS);
        assert_eq!((&values[..3], values[values.len() - 1]), (&[1, 2, 3][..], 3000));
        assert!(values.windows(2).all(|pair| pair[0] < pair[1] && pair[1] <= pair[0] * 2));
    }
}
