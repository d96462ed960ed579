//! Which districts of two plans are the same ones, by the people whom they share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::map::{Instance, NOWHERE};

/// Two plans' districts, matched one to one so that the fewest people's district differs.
pub(crate) struct Matching {
    /// For each district of the first plan, that of the second, or [`NOWHERE`].
    pub partners: Vec<u32>,
    /// The people whose district differs, or who are in none.
    pub moved: u64,
}

impl Instance {
    /// Each plan is the district of every unit, or [`NOWHERE`].
    pub fn matching(&self, first: &[u32], second: &[u32]) -> Matching {
        let count = |plan: &[u32]| {
            plan.iter().filter(|&&own| own != NOWHERE).max().map_or(0, |&last| last as usize + 1)
        };
        let mut shared = vec![BTreeMap::new(); count(first)];
        for ((&own, &other), &people) in first.iter().zip(second).zip(&self.graph.population) {
            if own != NOWHERE && other != NOWHERE {
                *shared[own as usize].entry(other as usize).or_default() += people;
            }
        }
        let mut partners = vec![NOWHERE; shared.len()];
        let mut moved = self.graph.population.iter().sum();
        for (other, holder) in heaviest_matching(&shared, count(second)).into_iter().enumerate() {
            if let Some(own) = holder {
                partners[own] = other as u32;
                moved -= shared[own][&other];
            }
        }
        Matching { partners, moved }
    }

    /// For each of a plan's K districts, the place in [`labels`](Self::labels) with which the
    /// fewest people move.
    pub fn closest_labels(&self, districts: &[u32]) -> Vec<u32> {
        let count = self.graph.districts;
        let Some(old) = &self.old else { return (0..count as u32).collect() };
        let mut places = self.matching(districts, old).partners;
        places.resize(count, NOWHERE);
        let mut is_free = vec![true; self.labels.len()];
        places.iter().filter(|&&own| own != NOWHERE).for_each(|&own| is_free[own as usize] = false);
        let free = (0..is_free.len() as u32).filter(|&place| is_free[place as usize]);
        let unmatched = places.iter_mut().filter(|place| **place == NOWHERE);
        unmatched.zip(free).for_each(|(place, free)| *place = free);
        places
    }
}

/// The row that each of `columns` is matched with, in a matching of the greatest weight. It is the
/// Hungarian method with shortest augmenting paths. Each row has a spare column of its own, which
/// it takes to stay unmatched.
pub(crate) fn heaviest_matching(
    weights: &[BTreeMap<usize, u64>],
    columns: usize,
) -> Vec<Option<usize>> {
    let all = columns + weights.len();
    let (mut holders, mut prices) = (vec![None::<usize>; all], vec![0i64; all]);
    let (mut held, mut profits) = (vec![None::<usize>; weights.len()], vec![0i64; weights.len()]);
    for start in 0..weights.len() {
        // Each column that is reached, with the least loss on a way to it, and the row before it.
        let (mut reached, mut pending) = (BTreeMap::new(), BinaryHeap::new());
        let (mut row, mut loss) = (start, 0);
        let mut end = loop {
            let choices = weights[row].iter().map(|(&column, &weight)| (column, weight as i64));
            for (column, weight) in choices.chain([(columns + row, 0)]) {
                let more = profits[row] + prices[column] - weight;
                pending.push(Reverse((loss + more, column, row)));
            }
            let mut nearest = std::iter::from_fn(|| pending.pop().map(|Reverse(way)| way));
            let (least, column, before) = nearest
                .find(|way| !reached.contains_key(&way.1))
                .expect("the spare column of the first row is free");
            loss = least;
            reached.insert(column, (loss, before));
            match holders[column] {
                Some(holder) => row = holder,
                None => break Some(column),
            }
        };
        profits[start] -= loss;
        for (&column, &(own, _)) in &reached {
            prices[column] += loss - own;
            holders[column].into_iter().for_each(|holder| profits[holder] -= loss - own);
        }
        while let Some(column) = end {
            let row = reached[&column].1;
            holders[column] = Some(row);
            end = held[row].replace(column);
        }
    }
    holders.truncate(columns);
    holders
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::search::Stream;

    fn heaviest(weights: &[BTreeMap<usize, u64>], taken: u32) -> u64 {
        let Some((row, rest)) = weights.split_first() else { return 0 };
        let free = row.iter().filter(|(column, _)| taken >> **column & 1 == 0);
        let matched = free.map(|(column, weight)| weight + heaviest(rest, taken | 1 << column));
        matched.max().unwrap_or(0).max(heaviest(rest, taken))
    }

    #[test]
    fn the_matching_is_as_heavy_as_any() {
        let rng = &mut Stream::seed_from_u64(1);
        for _ in 0..2000 {
            let (rows, columns) = (rng.random_range(1..7), rng.random_range(1..7));
            let mut entry = || (rng.random_range(0..columns), rng.random_range(0..20));
            let weights = Vec::from_iter((0..rows).map(|_| (0..4).map(|_| entry()).collect()));
            let holders = heaviest_matching(&weights, columns);
            let pairs = Vec::from_iter((0..columns).filter_map(|at| Some((holders[at]?, at))));
            assert_eq!(pairs.iter().map(|pair| pair.0).collect::<HashSet<_>>().len(), pairs.len());
            let weight: u64 = pairs.iter().map(|(row, column)| weights[*row][column]).sum();
            assert_eq!(weight, heaviest(&weights, 0), "{weights:?}");
        }
    }
}
