//! Where a comparison's change lies: its cases grouped by a feature, and the feature that explains
//! the most.
//!
//! The explanation is the one cut, of any feature, that best separates the ranks of the changes.
//! Its p-value is the share of shuffles of the changes in which some cut does as well, so having
//! tried many features and cuts is allowed for (Westfall and Young's step of the greatest statistic).

use std::cmp::Ordering;
use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde_json::Value as Json;

use super::compare::{Comparison, Pair};
use super::relative::mean;
use crate::search::Stream;

/// A number with more values than this is grouped into `RANGES` ranges of about as many cases.
const MOST_SINGLE_VALUES: usize = 10;
const RANGES: usize = 5;

/// A feature is named only if chance would do as well less often than this. It is lower than the
/// usual 5%, since nobody has asked for it.
const EXPLAINING_SIGNIFICANCE: f64 = 0.01;
const SHUFFLES: usize = 1999;

/// Some of a comparison's cases.
#[derive(serde::Serialize)]
pub(crate) struct Group {
    /// The feature's values. They are null for the cases that lack it.
    pub least: Json,
    pub most: Json,
    pub cases: usize,
    pub wins: usize,
    pub losses: usize,
    /// The mean change of the relative score.
    pub change: f64,
}

/// A feature that tells the cases that gained from those that gained less.
#[derive(serde::Serialize)]
pub(crate) struct Explanation {
    pub feature: String,
    pub p_value: f64,
    /// The cases on either side of the best cut; for a word, those of each.
    pub groups: Vec<Group>,
}

/// One feature: the cases that have it, in the order of its values.
struct Column<'a> {
    name: &'a str,
    /// Each case's place in the comparison, and its value.
    rows: Vec<(usize, &'a Json)>,
    /// Where each run of equal values ends.
    ends: Vec<usize>,
    has_words: bool,
}

impl Comparison<'_> {
    /// The names that the cases can be grouped by.
    pub fn features(&self) -> BTreeSet<&str> {
        self.cases.iter().flat_map(Pair::feature_names).collect()
    }

    /// The cases by the values of the feature `name`, least first.
    pub fn groups(&self, name: &str) -> Vec<Group> {
        let column = self.column(name);
        let mut ends = column.ends.clone();
        if !column.has_words && ends.len() > MOST_SINGLE_VALUES {
            let nearest = |part| {
                let aim = column.rows.len() * part / RANGES;
                column.ends.iter().copied().min_by_key(|end| end.abs_diff(aim))
            };
            ends = (1..=RANGES).filter_map(nearest).collect();
            ends.dedup();
        }
        let mut groups = self.cut(&column, &ends);
        let lacking =
            self.cases.iter().enumerate().filter(|(_, pair)| pair.feature(name).is_none());
        groups.extend(self.group(&Vec::from_iter(lacking.map(|(at, _)| (at, &Json::Null)))));
        groups
    }

    /// None if no feature does better than chance. A figure that differs between the two runs,
    /// such as a count of iterations, is an effect and no feature of the case.
    pub fn explanation(&self) -> Option<Explanation> {
        let is_of_the_case = |name: &&str| self.cases.iter().all(|pair| pair.agrees_on(name));
        let names = self.features().into_iter().filter(is_of_the_case);
        let columns = Vec::from_iter(names.map(|name| self.column(name)));
        let mut ranks = ranks(&Vec::from_iter(self.cases.iter().map(|pair| pair.change)));
        let cuts = columns.iter().map(|column| (column, column.best_cut(&ranks)));
        let (column, (seen, end)) = cuts.rev().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;

        let (stream, mut as_good) = (&mut Stream::seed_from_u64(1), 1);
        let p_value = |as_good: usize| as_good as f64 / (SHUFFLES + 1) as f64;
        for _ in 0..SHUFFLES {
            ranks.shuffle(stream);
            as_good += usize::from(columns.iter().any(|c| c.best_cut(&ranks).0 >= seen - 1e-9));
            if p_value(as_good) > EXPLAINING_SIGNIFICANCE {
                return None;
            }
        }
        let ends = if column.has_words { &column.ends[..] } else { &[end, column.rows.len()] };
        let (feature, groups) = (column.name.into(), self.cut(column, ends));
        Some(Explanation { feature, p_value: p_value(as_good), groups })
    }

    fn column<'a>(&'a self, name: &'a str) -> Column<'a> {
        let values = self.cases.iter().enumerate();
        let mut rows =
            Vec::from_iter(values.filter_map(|(at, pair)| Some((at, pair.feature(name)?))));
        rows.sort_by(|a, b| order(a.1, b.1));
        let is_end =
            |&end: &usize| rows.get(end).is_none_or(|next| order(rows[end - 1].1, next.1).is_ne());
        let ends = (1..=rows.len()).filter(is_end).collect();
        let has_words = rows.iter().any(|(_, value)| !value.is_number());
        Column { name, rows, ends, has_words }
    }

    fn cut(&self, column: &Column, ends: &[usize]) -> Vec<Group> {
        let starts = [0].into_iter().chain(ends.iter().copied());
        starts.zip(ends).filter_map(|(start, &end)| self.group(&column.rows[start..end])).collect()
    }

    fn group(&self, rows: &[(usize, &Json)]) -> Option<Group> {
        let changes = || rows.iter().map(|&(at, _)| self.cases[at].change);
        Some(Group {
            least: rows.first()?.1.clone(),
            most: rows.last()?.1.clone(),
            cases: rows.len(),
            wins: changes().filter(|&change| change > 0.).count(),
            losses: changes().filter(|&change| change < 0.).count(),
            change: mean(changes())?,
        })
    }
}

impl Column<'_> {
    /// How far the ranks on one side of its best cut lie from the rest, on a scale that is the same
    /// for all cuts; and where that side ends. A side is all values up to one, or else one word.
    fn best_cut(&self, ranks: &[f64]) -> (f64, usize) {
        let all = self.rows.len() as f64;
        let sum = |rows: &[(usize, &Json)]| rows.iter().map(|&(at, _)| ranks[at]).sum::<f64>();
        let mean = sum(&self.rows) / all;
        let (mut best, mut start, mut side) = ((0., 0), 0, (0., 0.));
        for &end in &self.ends {
            let before = if self.has_words { (0., 0.) } else { side };
            side = (before.0 + sum(&self.rows[start..end]), before.1 + (end - start) as f64);
            let (total, count) = side;
            let gap = (total - count * mean).abs() / (count * (all - count) / all).sqrt();
            if count < all && gap > best.0 {
                best = (gap, end);
            }
            start = end;
        }
        best
    }
}

/// Numbers come first, by size.
fn order(a: &Json, b: &Json) -> Ordering {
    match a.as_f64().zip(b.as_f64()) {
        Some((a, b)) => a.total_cmp(&b),
        None => a.as_str().cmp(&b.as_str()),
    }
}

/// Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        sorted.partition_point(|other| other < value)
            + sorted.partition_point(|other| other <= value)
    };
    values.iter().map(|value| rank(value) as f64 / 2.).collect()
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use serde_json::json;

    use super::super::{StoredBests, compare};
    use super::*;
    use crate::search::{Goal, Value};
    use crate::store::{RecordedCase, RecordedRun, Score};

    /// Compares 100 cases with five random features, in which the second run gains `gain`.
    fn explain(seed: u64, gain: fn(u32, &str) -> i32) -> Option<Explanation> {
        let stream = &mut Stream::seed_from_u64(seed);
        let [mut a, mut b] = [(); 2].map(|()| RecordedRun::default());
        for case in 0..100 {
            let [n, m, k, l] = [50, 1000, 4, 2].map(|most| stream.random_range(1..=most));
            let kind = ["grid", "ring", "tree"][stream.random_range(0..3)];
            let scores = [1000, 1000 + gain(n, kind) + stream.random_range(-20..=20)];
            for (run, score) in [&mut a, &mut b].into_iter().zip(scores) {
                let data = json!({"N": n, "M": m, "K": k, "L": l, "kind": kind, "effect": score});
                run.cases.push(RecordedCase {
                    case: case.to_string(),
                    score: Some(Score::Number(Value::whole(score))),
                    data: serde_json::from_value(data).unwrap(),
                    ..RecordedCase::default()
                });
            }
        }
        let bests = a.cases.iter().map(|c| (c.case.clone(), None, Goal::Max, c.input.clone()));
        compare(&a, &b, &StoredBests::from_scores(bests)).explanation()
    }

    #[test]
    fn the_feature_behind_a_change_is_named_and_none_for_noise_or_an_even_gain() {
        for seed in 0..5 {
            let found = explain(seed, |n, _| if n > 35 { -50 } else { 0 }).unwrap();
            let cut = found.groups[0].most.as_u64().unwrap();
            assert!(found.feature == "N" && (32..=38).contains(&cut), "{} {cut}", found.feature);
            let found = explain(seed, |_, kind| if kind == "ring" { 30 } else { 0 }).unwrap();
            assert_eq!((&*found.feature, found.groups.len()), ("kind", 3));
        }
        let named = (0..100).filter(|&seed| explain(seed, |_, _| 10).is_some()).count();
        assert!(named <= 4, "{named}");
    }
}
