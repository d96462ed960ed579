//! Branch and bound over all plans of a small map. It is sound for every measure and rule, since
//! each plan that it reaches is scored exactly.
//!
//! The first node that is left begins a district, and each node beside it is either taken in or
//! left out. What those choices cost for certain is the bound. This proves maps of up to about 30
//! units, or fewer where the first measure is certain of nothing until a plan is complete.

use std::cmp::Ordering;

use super::super::instance::Instance;
use super::super::plan::Plan;
use super::super::terms::Growing;
use crate::search::Meter;
use crate::sets::bits;

/// A set of nodes is one word.
pub const MOST_NODES: usize = 64;

pub struct Outcome {
    /// The best plan found that beats the amounts given.
    pub plan: Option<Plan>,
    /// Whether no plan is better than that.
    pub is_complete: bool,
}

/// Looks for a valid plan that has less than `to_beat` in the first so many `ranks`.
pub fn search(
    instance: &Instance,
    to_beat: Option<&[i64]>,
    ranks: usize,
    meter: &mut Meter,
) -> Outcome {
    let graph = &instance.graph;
    if graph.len() > MOST_NODES {
        return Outcome { plan: None, is_complete: false };
    }
    let set = |nodes: &mut dyn Iterator<Item = u32>| nodes.fold(0, |set, node| set | 1 << node);
    let mut tree = Tree {
        instance,
        near: graph
            .all()
            .map(|node| set(&mut graph.around(node).iter().map(|half| half.to)))
            .collect(),
        is_labelled: instance.is_labelled(),
        homes: Vec::new(),
        districts: Vec::new(),
        best: to_beat.map_or(vec![i64::MAX; ranks], |amounts| amounts[..ranks].to_vec()),
        plan: None,
        meter,
    };
    tree.begin(set(&mut graph.all()), &vec![Some(0); instance.criteria.len()]);
    Outcome { is_complete: tree.meter.running(), plan: tree.plan }
}

struct Tree<'a, 'm> {
    instance: &'a Instance,
    /// The neighbours of each node.
    near: Vec<u64>,
    is_labelled: bool,
    /// The home and the nodes of each finished district.
    homes: Vec<u32>,
    districts: Vec<u64>,
    best: Vec<i64>,
    plan: Option<Plan>,
    meter: &'a mut Meter<'m>,
}

/// What holds while one district grows.
#[derive(Clone, Copy)]
struct Stage<'s> {
    home: u32,
    /// The nodes that no finished district has.
    rest: u64,
    /// What the finished districts make certain of each criterion.
    certain: &'s [Option<i64>],
}

impl Tree<'_, '_> {
    fn people(&self, set: u64) -> i64 {
        bits(set).map(|node| self.instance.graph.nodes[node].people).sum()
    }

    fn begin(&mut self, rest: u64, certain: &[Option<i64>]) {
        if rest == 0 {
            return self.finish();
        }
        let free = (0..self.instance.homes.len() as u32).filter(|home| !self.homes.contains(home));
        let first = rest.trailing_zeros() as usize;
        for home in Vec::from_iter(free.take(if self.is_labelled { usize::MAX } else { 1 })) {
            let stage = Stage { home, rest, certain };
            self.grow(&stage, [1 << first, 0], self.near[first], self.people(1 << first));
        }
    }

    fn finish(&mut self) {
        let label =
            |node| self.districts.iter().take_while(|&set| set >> node & 1 == 0).count() as u32;
        let labels = self.instance.graph.all().map(label).collect();
        let plan = Plan::new(self.instance, labels, self.homes.iter().copied());
        let ranked = &plan.score.totals[..self.best.len()];
        if plan.score.is_valid() && *ranked < *self.best {
            (self.best, self.plan) = (ranked.to_vec(), Some(plan));
        } else {
            self.meter.spend(1000 + 10 * self.instance.graph.pass());
        }
    }

    /// Goes on with a district that has `people` on the nodes `inside`, and never those `outside`.
    fn grow(&mut self, stage: &Stage, [inside, outside]: [u64; 2], beside: u64, people: i64) {
        let window = self.instance.homes[stage.home as usize].window;
        self.meter.spend(20 + 10 * u64::from(inside.count_ones()));
        if people > window.hi || !self.meter.running() || self.is_hopeless(stage, [inside, outside])
        {
            return;
        }
        if let Some(next) = bits(beside & stage.rest & !inside & !outside).next() {
            let more = self.instance.graph.nodes[next].people;
            self.grow(
                stage,
                [inside | 1 << next, outside],
                beside | self.near[next],
                people + more,
            );
            self.grow(stage, [inside, outside | 1 << next], beside, people);
        } else if people >= window.lo {
            let rest = stage.rest & !inside;
            if !self.is_hopeless(stage, [inside, rest])
                && self.could_fill(rest, self.instance.districts - self.homes.len() - 1)
            {
                let each =
                    (0..stage.certain.len()).map(|at| self.certain(at, stage, [inside, rest]));
                let certain = Vec::from_iter(each);
                self.homes.push(stage.home);
                self.districts.push(inside);
                self.begin(rest, &certain);
                self.homes.pop();
                self.districts.pop();
            }
        }
    }

    /// The least that a criterion comes to, once `inside` is parted from `outside`.
    fn certain(&self, at: usize, stage: &Stage, [inside, outside]: [u64; 2]) -> Option<i64> {
        let district = Growing { home: stage.home, inside, outside, earlier: &self.homes };
        Some(
            stage.certain[at]?
                + self.instance.criteria[at].term.certain(&self.instance.graph, &district)?,
        )
    }

    /// Whether every plan with these choices is invalid, or no better than the best.
    fn is_hopeless(&self, stage: &Stage, sides: [u64; 2]) -> bool {
        let ranked = (0..self.best.len()).map(|at| self.certain(at, stage, sides));
        let mut bounded = self.instance.criteria.iter().enumerate().skip(self.instance.ranks);
        ranked.cmp(self.best.iter().copied().map(Some)) != Ordering::Less
            || bounded.any(|(at, criterion)| self.certain(at, stage, sides) > criterion.most())
    }

    /// Whether the pieces of `set` have the people and the nodes for so many `districts`.
    fn could_fill(&self, mut set: u64, districts: usize) -> bool {
        let (mut fewest, mut most) = (0, 0);
        while set != 0 {
            let (mut piece, mut grown) = (0, set & set.wrapping_neg());
            while grown != piece {
                (piece, grown) = (
                    grown,
                    bits(grown & !piece).fold(grown, |all, node| all | self.near[node] & set),
                );
            }
            let counts = self.instance.widest.counts(self.people(piece));
            if counts.is_empty() {
                return false;
            }
            fewest += counts.start();
            most += *counts.end().min(&(piece.count_ones() as usize));
            set &= !piece;
        }
        (fewest..=most).contains(&districts)
    }
}
