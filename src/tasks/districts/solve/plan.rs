//! A plan of the whole map, with its exact score.

use super::graph::members;
use super::instance::Instance;
use super::score::{Score, Scorer};
use super::terms::Members;
use crate::sets::DisjointSets;

#[derive(Clone, Debug, PartialEq)]
pub struct District {
    /// In rising order.
    pub members: Vec<u32>,
    /// The label that it bears. No two of a plan have the same.
    pub home: u32,
    pub people: i64,
    /// The people by which it misses its window.
    pub excess: i64,
    /// Its part of each criterion.
    pub parts: Vec<i64>,
}

impl District {
    pub fn new(instance: &Instance, home: u32, members: Vec<u32>) -> Self {
        let first = members.first().copied().unwrap_or(0);
        let mut set = vec![0u64; members.last().map_or(0, |last| (last - first) as usize / 64 + 1)];
        members
            .iter()
            .for_each(|node| set[(node - first) as usize / 64] |= 1 << ((node - first) % 64));
        let inside = |node: u32| {
            let at = node.wrapping_sub(first) as usize;
            set.get(at / 64).is_some_and(|word| word >> (at % 64) & 1 == 1)
        };
        let (graph, own) = (&instance.graph, instance.homes[home as usize]);
        let halves = members.iter().flat_map(|&node| graph.around(node));
        let cut = &Vec::from_iter(halves.filter(|half| !inside(half.to)).copied());
        let people = members.iter().map(|&node| graph.node(node).people).sum();
        let district = Members { graph, nodes: &members, cut, home, seats: own.seats, people };
        let parts = instance.terms().map(|term| term.count(&district)).collect();
        Self { members, home, people, excess: own.window.excess(people), parts }
    }
}

/// Connected districts, none empty. They may break any other rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub labels: Vec<u32>,
    pub districts: Vec<District>,
    pub score: Score,
}

impl Plan {
    /// `homes` has one for each district.
    pub fn new(
        instance: &Instance,
        labels: Vec<u32>,
        homes: impl IntoIterator<Item = u32>,
    ) -> Self {
        let each = homes.into_iter().zip(members(&labels, instance.districts));
        Self::of(instance, each.map(|(home, nodes)| District::new(instance, home, nodes)).collect())
    }

    pub fn of(instance: &Instance, districts: Vec<District>) -> Self {
        let mut labels = vec![0; instance.graph.len()];
        for (label, district) in (0..).zip(&districts) {
            district.members.iter().for_each(|&node| labels[node as usize] = label);
        }
        Self { labels, score: Scorer::new(instance, Vec::new()).score(&districts), districts }
    }

    pub fn homes(&self) -> Vec<u32> {
        self.districts.iter().map(|district| district.home).collect()
    }

    pub fn only<'a>(&'a self, labels: &'a [u32]) -> impl Iterator<Item = &'a District> + Clone {
        labels.iter().map(|&label| &self.districts[label as usize])
    }

    /// A scorer for other districts in the place of the `chosen`, which are in rising order.
    pub fn scorer<'a>(&'a self, instance: &'a Instance, chosen: &[u32]) -> Scorer<'a> {
        let mut chosen = chosen.iter().peekable();
        let rest = self.districts.iter().zip(0..).filter(|(_, d)| chosen.next_if_eq(&d).is_none());
        Scorer::new(instance, rest.map(|(district, _)| district).collect())
    }

    /// Puts `districts` in the place of the `chosen`, whose ground they cover, for this `score`.
    pub fn replace(&mut self, chosen: &[u32], districts: Vec<District>, score: Score) {
        for (&label, district) in chosen.iter().zip(districts) {
            district.members.iter().for_each(|&node| self.labels[node as usize] = label);
            self.districts[label as usize] = district;
        }
        self.score = score;
    }

    /// Partition crossover (Whitley, Hains and Howe): takes from `other` each smallest set of
    /// labels that covers the same ground in both plans, and is better there.
    pub fn take_better(&mut self, instance: &Instance, other: &Self) {
        let (count, pairs) = (self.districts.len(), self.labels.iter().zip(&other.labels));
        let mut linked = DisjointSets::new(count);
        for (&own, &theirs) in pairs.filter(|(own, theirs)| own != theirs) {
            linked.join([own as usize, theirs as usize]);
        }
        let mut sets = vec![Vec::new(); count];
        (0..count).for_each(|label| sets[linked.find(label)].push(label as u32));
        for set in sets.into_iter().filter(|set| set.len() > 1) {
            let score = self.scorer(instance, &set).score(other.only(&set));
            if score < self.score {
                self.replace(&set, other.only(&set).cloned().collect(), score);
            }
        }
    }
}
