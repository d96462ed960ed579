//! What is stored of a tuning: every trial's result.

use serde::{Deserialize, Serialize};

use super::TuningResult;
use crate::search::{Settings, Value};
use crate::store::State;

/// Format 1 kept only the present round. Format 2 adds keys, whose defaults are its migration.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TuningState {
    /// The fingerprint of the inputs, settings and ranges.
    #[serde(rename = "job")]
    pub fingerprint: String,
    /// The version of the solver. The first release stored none.
    #[serde(default)]
    pub version: Option<String>,
    /// The time had so far.
    pub seconds: f64,
    pub trials: u64,
    /// How many blocks have been drawn, in this tuning and earlier ones. Each has its own seed.
    pub blocks: u64,
    /// The cases that every candidate solves at once, and that the search leaves out.
    pub easy: Vec<usize>,
    /// The finished rounds of the search.
    #[serde(default)]
    pub rounds: Vec<Round>,
    /// While confirming, its candidates are the current settings and then the challenger.
    #[serde(flatten)]
    pub present: Round,
    pub confirming: bool,
    pub finished: bool,
    /// For the report.
    #[serde(default)]
    pub result: Option<TuningResult>,
}

/// Candidates that all get the same blocks. A block is one case and one seed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Round {
    /// The case of each block.
    pub cases: Vec<usize>,
    #[serde(rename = "field")]
    pub candidates: Vec<Candidate>,
}

/// One candidate, with a result for each block of its round.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub settings: Settings,
    pub scores: Vec<TrialScore>,
}

/// The result of one trial. An answer that is simply accepted has no value, and is solved.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TrialScore {
    pub value: Option<Value>,
    /// The seconds to an answer that needs no more search, if it came to one.
    pub solved: Option<f64>,
}

impl TrialScore {
    pub fn has_failed(&self) -> bool {
        self.value.is_none() && self.solved.is_none()
    }
}

impl State for TuningState {
    const FORMAT: u64 = 2;

    fn is_sane(&self) -> bool {
        (0.0..1e12).contains(&self.seconds)
            && [self.trials, self.blocks].iter().all(|&count| count < 1 << 48)
            && self.all_rounds().all(Round::is_whole)
            && self.rounds.iter().all(|round| !round.cases.is_empty())
            && (!self.confirming || self.present.candidates.len() == 2)
    }
}

impl TuningState {
    pub fn all_rounds(&self) -> impl Iterator<Item = &Round> {
        self.rounds.iter().chain([&self.present])
    }

    /// Whether every case that it names is one of so many.
    pub fn fits(&self, cases: usize) -> bool {
        self.all_rounds().flat_map(|round| &round.cases).all(|&case| case < cases)
    }

    pub fn end_round(&mut self) {
        let round = std::mem::take(&mut self.present);
        self.rounds.extend((!round.cases.is_empty()).then_some(round));
    }
}

impl Round {
    pub fn new(candidates: impl IntoIterator<Item = Settings>) -> Self {
        let candidate = |settings| Candidate { settings, scores: Vec::new() };
        Self { cases: Vec::new(), candidates: candidates.into_iter().map(candidate).collect() }
    }

    /// The trials of one of its candidates, each with its case.
    pub fn trials<'a>(
        &'a self,
        candidate: &'a Candidate,
    ) -> impl Iterator<Item = (usize, &'a TrialScore)> {
        self.cases.iter().copied().zip(&candidate.scores)
    }

    fn is_whole(&self) -> bool {
        (self.cases.is_empty() || !self.candidates.is_empty())
            && self.candidates.iter().all(|candidate| candidate.scores.len() == self.cases.len())
    }
}
