//! Scores against the best that is stored now.

use std::collections::HashMap;

use super::features;
use crate::config::Case;
use crate::pipeline::Outcome;
use crate::search::{Failure, Goal, Value};
use crate::store::{Data, InputId, RecordedCase, RecordedRun, Score};

/// From 0 for a failure to 1 for a score as good as `best`: the smaller magnitude over the greater,
/// and 0 where the signs differ. None for a number beside an answer that is simply accepted.
pub(crate) fn relative(score: Option<&Score>, best: Option<&Score>, goal: Goal) -> Option<f64> {
    let Some(score) = score else { return Some(0.) };
    let Some(best) = best.filter(|best| best.beats(score, goal)) else { return Some(1.) };
    let (score, best) = (score.number()?.to_f64(), best.number()?.to_f64());
    let ratio = if score.abs() < best.abs() { score / best } else { best / score };
    Some(if ratio > 0. { ratio } else { 0. })
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values = Vec::from_iter(values);
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The best stored answer of each case of a config.
pub(crate) struct StoredBests(HashMap<String, StoredBest>);

pub(crate) struct StoredBest {
    pub score: Option<Score>,
    pub goal: Goal,
    input: InputId,
    /// Those of its input.
    pub features: Data,
}

/// A run's figures.
pub(crate) struct RunSummary {
    pub total: Option<Value>,
    /// The mean over the cases that the config still has, with the same input.
    pub relative: Option<f64>,
    /// How many it has not.
    pub outdated: usize,
    /// The scores that a checker gave whose files or settings have changed since.
    pub earlier_checker: usize,
    /// The cases with no score, and those whose solver crashed or timed out, with or without one.
    pub failed: usize,
    pub crashed: usize,
    pub timed_out: usize,
    /// The time of the slowest attempt.
    pub slowest: f64,
}

impl StoredBests {
    pub fn new<'a>(cases: impl IntoIterator<Item = (&'a Case, &'a Outcome)>) -> Self {
        let best = |(case, outcome): (&Case, &Outcome)| {
            let (goal, input) = (case.goal(), outcome.input.clone());
            let (score, features) = (outcome.score(), features::of_input(case));
            (case.name.clone(), StoredBest { score, goal, input, features })
        };
        Self(cases.into_iter().map(best).collect())
    }

    pub(super) fn from_scores(
        scores: impl IntoIterator<Item = (String, Option<Score>, Goal, InputId)>,
    ) -> Self {
        let best = |(name, score, goal, input)| {
            (name, StoredBest { score, goal, input, features: Data::new() })
        };
        Self(scores.into_iter().map(best).collect())
    }

    /// None if the config no longer has this case with this input.
    pub fn of(&self, case: &RecordedCase) -> Option<&StoredBest> {
        self.0.get(&case.case).filter(|best| best.input.is_like(&case.input))
    }

    /// Whether the checker's files or settings have changed since it judged this attempt.
    pub fn is_from_earlier_checker(&self, case: &RecordedCase) -> bool {
        self.of(case).is_some_and(|best| best.input.has_other_checker(&case.input))
    }

    pub fn score(&self, case: &str) -> Option<&Score> {
        self.0.get(case)?.score.as_ref()
    }

    pub fn relative(&self, case: &RecordedCase) -> Option<f64> {
        let best = self.of(case)?;
        relative(case.score.as_ref(), best.score.as_ref(), best.goal)
    }

    pub fn summary(&self, run: &RecordedRun) -> RunSummary {
        let count =
            |test: &dyn Fn(&RecordedCase) -> bool| run.cases.iter().filter(|c| test(c)).count();
        RunSummary {
            total: super::total(run.cases.iter().filter_map(|case| case.score.as_ref())),
            relative: mean(run.cases.iter().filter_map(|case| self.relative(case))),
            outdated: count(&|case| self.of(case).is_none()),
            earlier_checker: count(&|case| self.is_from_earlier_checker(case)),
            crashed: count(&|case| case.failure == Some(Failure::Crashed)),
            failed: count(&|case| case.score.is_none()),
            timed_out: count(&|case| case.failure == Some(Failure::TimedOut)),
            slowest: run.cases.iter().map(|case| case.seconds).fold(0., f64::max),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_score_lies_between_0_and_1_whatever_the_signs() {
        let number = |value: i32| Some(Score::Number(Value::whole(value)));
        for (score, best, goal, expected) in [
            (number(30), number(40), Goal::Max, Some(0.75)),
            (number(40), number(30), Goal::Min, Some(0.75)),
            (number(-40), number(-30), Goal::Max, Some(0.75)),
            (number(-30), number(-40), Goal::Min, Some(0.75)),
            (number(-1), number(5), Goal::Max, Some(0.)),
            (number(5), number(0), Goal::Min, Some(0.)),
            (number(0), number(0), Goal::Min, Some(1.)),
            (number(9), number(8), Goal::Max, Some(1.)),
            (None, number(8), Goal::Min, Some(0.)),
            (number(70), Some(Score::Accepted), Goal::Max, None),
            (Some(Score::Accepted), Some(Score::Accepted), Goal::Max, Some(1.)),
        ] {
            assert_eq!(relative(score.as_ref(), best.as_ref(), goal), expected, "{score:?}");
        }
    }
}
