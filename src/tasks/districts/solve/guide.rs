//! What a local search follows beside the weight of the cut.

use super::costs::{Brief, Costs};
use super::price::{Pace, Price};
use super::terms::{Move, Nature, Part, Tracker};

/// The ranks that a run tells apart. Later ones share the last.
const RANKS: usize = 4;

/// The annealer is compiled for each guide, so that plain cut edges pay nothing for the others.
pub trait Guide {
    /// Compares the plans of one run. Less is better.
    type Key: Copy + PartialOrd;

    /// What `step` costs, or less, in constant time.
    fn least_cost(&self, step: Move) -> f32;

    fn cost(&self, step: Move, labels: &[u32]) -> f32;

    fn apply(&mut self, step: Move, labels: &[u32]);

    /// After a sweep. One that `is_late` lies in the second half of its run.
    fn adjust(&mut self, pace: Pace, is_late: bool);

    /// That of the present plan, whose cut has grown by `weight` in this run.
    fn key(&self, weight: i64) -> Self::Key;

    /// The units of work that it adds to a proposal.
    fn work(&self) -> u64;
}

pub struct CutAlone;

impl Guide for CutAlone {
    type Key = i64;

    fn least_cost(&self, _: Move) -> f32 {
        0.
    }

    fn cost(&self, _: Move, _: &[u32]) -> f32 {
        0.
    }

    fn apply(&mut self, _: Move, _: &[u32]) {}

    fn adjust(&mut self, _: Pace, _: bool) {}

    fn key(&self, weight: i64) -> i64 {
        weight
    }

    fn work(&self) -> u64 {
        0
    }
}

struct Priced<'a> {
    tracker: Box<dyn Tracker + 'a>,
    price: Price,
    brief: &'a Brief<'a>,
    nature: Nature,
}

/// A tracker for each brief.
pub struct Trackers<'a> {
    costs: &'a Costs<'a>,
    each: Vec<Priced<'a>>,
}

impl<'a> Trackers<'a> {
    /// A usual move costs `unit`.
    pub fn new(part: Part<'a, '_>, costs: &'a Costs<'a>, unit: f32) -> Self {
        let each = costs.briefs.iter().filter_map(|brief| {
            let nature = brief.term.nature();
            let price = if nature == Nature::Threshold { Price::fixed(unit) } else { brief.price };
            Some(Priced { tracker: brief.term.tracker(part, brief.aim)?, price, brief, nature })
        });
        Self { costs, each: each.collect() }
    }

    /// What a move costs in splits, and in the other terms that change by whole steps.
    pub fn cost_of_splits(&self, step: Move) -> f32 {
        let stepwise = self.each.iter().filter(|own| own.nature == Nature::Steps);
        stepwise.map(|own| own.price.now * own.tracker.least_change(step)).sum()
    }

    /// Lets those terms alone take a move, which must be taken back in the same way.
    pub fn suppose(&mut self, step: Move, labels: &[u32]) {
        let stepwise = self.each.iter_mut().filter(|own| own.nature == Nature::Steps);
        stepwise.for_each(|own| own.tracker.apply(step, labels));
    }
}

impl Guide for Trackers<'_> {
    /// How far limits are missed, and then each rank.
    type Key = (f64, [f64; RANKS]);

    #[inline]
    fn least_cost(&self, step: Move) -> f32 {
        self.each.iter().map(|own| own.price.now * own.tracker.least_change(step)).sum()
    }

    #[inline]
    fn cost(&self, step: Move, labels: &[u32]) -> f32 {
        self.each.iter().map(|own| own.price.now * own.tracker.change(step, labels)).sum()
    }

    fn apply(&mut self, step: Move, labels: &[u32]) {
        self.each.iter_mut().for_each(|own| own.tracker.apply(step, labels));
    }

    /// While a run is hot, any sum lies above its aim, and a rising price would only freeze it.
    fn adjust(&mut self, pace: Pace, is_late: bool) {
        for Priced { tracker, price, brief, .. } in &mut self.each {
            tracker.adjust(pace);
            price.adjust(is_late && brief.aim.is_some_and(|aim| tracker.amount() > aim), pace);
        }
    }

    fn key(&self, weight: i64) -> Self::Key {
        let (mut missed, mut ranks) = (0., [0.; RANKS]);
        ranks[self.costs.edge_rank.min(RANKS - 1)] = f64::from(self.costs.edge) * weight as f64;
        for Priced { tracker, brief, nature, .. } in &self.each {
            let amount = tracker.amount();
            if let Some((most, weight)) = brief.limit {
                missed += weight * amount.saturating_sub(most).max(0) as f64;
            }
            let counted = brief
                .aim
                .filter(|_| *nature == Nature::Threshold)
                .map_or(amount, |aim| aim.max(amount));
            ranks[brief.rank.min(RANKS - 1)] += brief.weight * counted as f64;
        }
        (missed, ranks)
    }

    fn work(&self) -> u64 {
        self.each.iter().map(|own| own.tracker.work()).sum()
    }
}
