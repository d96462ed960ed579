//! Two runs, case by case, and whether their difference could be noise.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};

use super::StoredBests;
use super::relative::{mean, relative};
use crate::search::{Goal, Stream};
use crate::store::{Data, RecordedCase, RecordedRun, Score};

/// A difference that chance would give more often than this is noise.
pub(crate) const SIGNIFICANCE: f64 = 0.05;

/// With more cases that differ than this, the test draws as many assignments as these would have.
const MOST_EXACT: usize = 15;

pub(crate) struct Comparison<'a> {
    /// The cases of both runs, those that moved most first.
    pub cases: Vec<Pair<'a>>,
    /// The cases that only one run has, or whose input has changed.
    pub left_out: usize,
    /// The cases whose two scores are from different checkers.
    pub other_checker: usize,
    pub wins: usize,
    pub losses: usize,
    /// The mean of the pairs' changes.
    pub change: f64,
    /// The chance of a mean change as large, either way, if the runs were equally good.
    pub p_value: f64,
    pub noise: bool,
}

pub(crate) struct Pair<'a> {
    pub a: &'a RecordedCase,
    pub b: &'a RecordedCase,
    /// B's relative score less A's. Its sign is that of the win, even where the scores have no ratio.
    pub change: f64,
    /// The features of the input as the config names them now, which the runs may be older than.
    of_input: Data,
}

impl Pair<'_> {
    pub(super) fn feature_names(&self) -> impl Iterator<Item = &str> {
        self.all_data().into_iter().flat_map(Data::keys).map(String::as_str)
    }

    /// Where the two runs differ, B's value.
    pub fn feature(&self, name: &str) -> Option<&serde_json::Value> {
        self.all_data().into_iter().find_map(|data| data.get(name))
    }

    pub(super) fn agrees_on(&self, name: &str) -> bool {
        let values = self.a.data.get(name).zip(self.b.data.get(name));
        self.of_input.contains_key(name) || values.is_none_or(|(a, b)| a == b)
    }

    fn all_data(&self) -> [&Data; 3] {
        [&self.of_input, &self.b.data, &self.a.data]
    }
}

pub(crate) fn compare<'a>(
    a: &'a RecordedRun,
    b: &'a RecordedRun,
    bests: &StoredBests,
) -> Comparison<'a> {
    let others = HashMap::<_, _>::from_iter(b.cases.iter().map(|case| (&case.case, case)));
    let pairs = a.cases.iter().filter_map(|a| {
        let (b, best) = (*others.get(&a.case)?, bests.of(a)?);
        let change = change(a.score.as_ref(), b.score.as_ref(), best.score.as_ref(), best.goal);
        bests.of(b).map(|_| Pair { a, b, change, of_input: best.features.clone() })
    });
    let mut cases = Vec::from_iter(pairs);
    cases.sort_by(|x, y| y.change.abs().total_cmp(&x.change.abs()));
    let changes = Vec::from_iter(cases.iter().map(|pair| pair.change).filter(|&c| c != 0.));
    let wins = changes.iter().filter(|&&change| change > 0.).count();
    let only_a = a.cases.iter().filter(|case| !others.contains_key(&case.case)).count();
    let p_value = permutation_test(&changes);
    Comparison {
        left_out: only_a + b.cases.len().saturating_sub(cases.len()),
        other_checker: cases.iter().filter(|p| p.a.input.has_other_checker(&p.b.input)).count(),
        wins,
        losses: changes.len() - wins,
        change: mean(cases.iter().map(|pair| pair.change)).unwrap_or(0.),
        p_value,
        noise: p_value > SIGNIFICANCE,
        cases,
    }
}

fn change(a: Option<&Score>, b: Option<&Score>, best: Option<&Score>, goal: Goal) -> f64 {
    let beats = |new, old| super::order(new, old, goal).is_gt();
    if beats(a, b) {
        return -change(b, a, best, goal);
    }
    if !beats(b, a) {
        return 0.;
    }
    let best = if beats(b, best) { b } else { best };
    let gap =
        |best| Some(relative(b, best, goal)? - relative(a, best, goal)?).filter(|&gap| gap > 0.);
    let size = |score: Option<&Score>| score?.number().map(|value| value.to_f64());
    let share = || Some((size(b)? - size(a)?).abs() / size(a)?.abs().max(size(b)?.abs()));
    gap(best).or_else(share).unwrap_or(1.).clamp(f64::MIN_POSITIVE, 1.)
}

/// The paired permutation test: the share of the ways to give the changes signs whose sum is as far
/// from 0 as their own.
pub(crate) fn permutation_test(changes: &[f64]) -> f64 {
    let seen = changes.iter().sum::<f64>().abs() * (1. - 1e-9);
    let (ways, stream) = (1u32 << changes.len().min(MOST_EXACT), &mut Stream::seed_from_u64(1));
    let as_far = (0..ways).filter(|way| {
        let mut flips = |at: usize| match changes.len() > MOST_EXACT {
            // The first way is the one that was seen.
            true => *way > 0 && stream.random(),
            false => way >> at & 1 == 1,
        };
        let signed = changes.iter().enumerate().map(|(at, &c)| if flips(at) { -c } else { c });
        signed.sum::<f64>().abs() >= seen
    });
    as_far.count() as f64 / f64::from(ways)
}

#[cfg(test)]
mod tests {
    use super::permutation_test;

    #[test]
    fn the_permutation_test_gives_known_chances() {
        assert_eq!(permutation_test(&[]), 1.);
        assert_eq!(permutation_test(&[0.1, 0.2, 0.3, 0.4, 0.5, 0.6]), 2. / 64.);
        assert_eq!(permutation_test(&[0.4, -0.1, 0.2]), 4. / 8.);
        // With equal sizes it is the two-sided sign test, which gives 15 to 5 a chance of 0.0414.
        let changes = Vec::from_iter((0..20).map(|at| if at < 15 { 0.01 } else { -0.01 }));
        assert!((permutation_test(&changes) - 0.0414).abs() < 0.005);
    }
}
