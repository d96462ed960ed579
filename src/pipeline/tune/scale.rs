//! What a trial is worth, on one scale for all cases.

use super::result::ScoreKind;
use super::state::{TrialScore, TuningState};
use crate::pipeline::workbench::relative;
use crate::search::{Goal, Value};
use crate::store::Score;

/// The most that solving a case sooner is worth, as a share of its score.
const SPEED: f64 = 0.001;

/// Times that differ by less than these seconds are alike.
pub(super) const MOMENT: f64 = 0.02;

pub(super) struct Scale {
    pub kind: ScoreKind,
    cases: Vec<CaseScale>,
}

struct CaseScale {
    goal: Goal,
    /// The best and the worst value that are known. None if no answer has had one.
    ends: Option<[Value; 2]>,
}

impl Scale {
    /// `stored` has each case's goal, and the value of its stored answer.
    pub fn new(kind: ScoreKind, stored: Vec<(Goal, Option<Value>)>, state: &TuningState) -> Self {
        let case = |(goal, value): (_, Option<Value>)| CaseScale {
            goal,
            ends: value.map(|value| [value.clone(), value]),
        };
        let mut cases = Vec::from_iter(stored.into_iter().map(case));
        let trials = state.all_rounds().flat_map(|r| r.candidates.iter().flat_map(|c| r.trials(c)));
        for (at, value) in trials.filter_map(|(at, trial)| Some((at, trial.value.as_ref()?))) {
            let CaseScale { goal, ends } = &mut cases[at];
            let [best, worst] = ends.get_or_insert_with(|| [value.clone(), value.clone()]);
            if goal.prefers(value, best) {
                best.clone_from(value);
            } else if goal.prefers(worst, value) {
                worst.clone_from(value);
            }
        }
        Self { kind, cases }
    }

    /// Greater is better. It is from 0 to 1 if relative, and else 0 less the shortfall from the
    /// case's best. An accepted answer counts as the best.
    pub fn score(&self, case: usize, trial: &TrialScore) -> f64 {
        let (case, is_valid) = (&self.cases[case], !trial.has_failed());
        let Some([best, worst]) = &case.ends else {
            return f64::from(is_valid) - f64::from(self.kind != ScoreKind::Relative);
        };
        let value = is_valid.then(|| trial.value.as_ref().unwrap_or(best));
        if self.kind == ScoreKind::Relative {
            return value.map_or(0., |value| case.share(value, best, worst));
        }
        // Where 0 would be a good score, a failure is as bad again as the worst answer.
        let failure = || match self.merit(case, worst) {
            worst if case.goal == Goal::Max && worst >= 0. => 0.,
            worst => worst - worst.abs().max(1.),
        };
        value.map_or_else(failure, |value| self.merit(case, value)) - self.merit(case, best)
    }

    /// The score, and a little for having solved the case, which is the more the sooner.
    pub fn worth(&self, case: usize, trial: &TrialScore) -> f64 {
        let speed = trial.solved.map_or(0., |seconds| 1. / (1. + (seconds / MOMENT).ln_1p()));
        self.score(case, trial) + speed * self.worth_of_speed(case)
    }

    pub fn worth_of_speed(&self, case: usize) -> f64 {
        let best = self.cases[case].ends.as_ref().filter(|_| self.kind == ScoreKind::Total);
        SPEED * best.map_or(1., |[best, _]| best.to_f64().abs().max(SPEED))
    }

    /// A mean of scores as a user knows it: the relative score, or what it would come to over all
    /// the cases that have a best.
    pub fn for_user(&self, mean: f64) -> f64 {
        let each = self.cases.iter().filter_map(|case| {
            Some(case.sign() * (self.merit(case, &case.ends.as_ref()?[0]) + mean))
        });
        if self.kind == ScoreKind::Relative { mean } else { each.sum() }
    }

    /// The value or its logarithm, with the sign that makes greater better.
    fn merit(&self, case: &CaseScale, value: &Value) -> f64 {
        let is_positive = || case.ends.iter().flatten().all(|end| end.to_f64() > 0.);
        let value = value.to_f64().clamp(-1e150, 1e150);
        case.sign()
            * match self.kind {
                ScoreKind::Log if is_positive() => value.ln(),
                ScoreKind::Log => value.abs().ln_1p().copysign(value),
                _ => value,
            }
    }
}

impl CaseScale {
    fn sign(&self) -> f64 {
        if self.goal == Goal::Max { 1. } else { -1. }
    }

    /// The relative score. Where the best is 0, or the values have both signs, ratios tell nothing,
    /// and it falls evenly from 1 for the best to a half for the worst.
    fn share(&self, value: &Value, best: &Value, worst: &Value) -> f64 {
        let [high, low] = [best, worst].map(Value::to_f64);
        if high != 0. && high * low >= 0. || high == low {
            let [value, best] = [value, best].map(|value| Score::Number(value.clone()));
            return relative(Some(&value), Some(&best), self.goal).unwrap_or(1.);
        }
        1. - Value((&best.0 - &value.0) / (&best.0 - &worst.0)).to_f64() / 2.
    }
}

#[cfg(test)]
mod tests {
    use super::super::state::Round;
    use super::*;

    #[test]
    fn a_failure_is_0_or_else_worse_than_any_answer() {
        use ScoreKind::{Log, Relative, Total};
        let ln = f64::ln;
        for (kind, goal, values, expected) in [
            (Relative, Goal::Max, [80, 20], [1., 0.25, 0.]),
            (Relative, Goal::Max, [80, 0], [1., 0., 0.]),
            (Relative, Goal::Min, [20, 80], [1., 0.25, 0.]),
            (Relative, Goal::Min, [0, 80], [1., 0.5, 0.]),
            (Relative, Goal::Max, [5, -5], [1., 0.5, 0.]),
            (Total, Goal::Max, [80, 20], [0., -60., -80.]),
            (Total, Goal::Max, [-20, -80], [0., -60., -140.]),
            (Total, Goal::Min, [20, 80], [0., -60., -140.]),
            (Log, Goal::Max, [80, 20], [0., -ln(4.), -ln(80.)]),
            (Log, Goal::Min, [20, 80], [0., -ln(4.), -ln(320.)]),
            (Log, Goal::Min, [0, 80], [0., -ln(81.), -2. * ln(81.)]),
        ] {
            let trials = [Some(values[0]), Some(values[1]), None]
                .map(|value| TrialScore { value: value.map(Value::whole), solved: None });
            let mut present = Round { cases: vec![0; 3], ..Round::new([Default::default()]) };
            present.candidates[0].scores = trials.to_vec();
            let state = TuningState { present, ..TuningState::default() };
            let scale = Scale::new(kind, vec![(goal, None)], &state);
            for (trial, expected) in trials.iter().zip(expected) {
                let score = scale.score(0, trial);
                assert!((score - expected).abs() < 1e-9, "{} {values:?}: {score}", kind.name());
            }
        }
    }
}
