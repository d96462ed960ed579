//! The Polsby–Popper score of the worst district, negated. Each district below the aim pays a price
//! of its own for the difference.

use super::roundness::{Roundness, Shapes};
use super::{Members, Move, Nature, Part, Term, Tracker};
use crate::search::Stream;
use crate::tasks::districts::solve::graph::Graph;
use crate::tasks::districts::solve::price::{Pace, Price, between};

/// The least and the most by which an aim lies above the present score, as a share of that.
const STRETCH: [f32; 2] = [0.003, 0.2];

pub struct LeastRoundness(pub Roundness);

impl Term for LeastRoundness {
    fn nature(&self) -> Nature {
        Nature::Threshold
    }

    fn count(&self, district: &Members) -> i64 {
        self.0.count(district)
    }

    fn usual(&self, graph: &Graph, districts: usize) -> f32 {
        self.0.usual(graph, districts)
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, aim: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let price = Price::for_district(1., self.usual(part.graph, part.districts));
        let floor = aim.map_or(0., |aim| -aim as f64);
        let (shapes, prices) = (self.0.shapes(part), vec![price; part.districts]);
        Some(Box::new(FloorTracker { shapes, floor, prices }))
    }

    fn is_of_worst(&self) -> bool {
        true
    }

    fn next_aim(&self, _: &Graph, _: usize, present: Option<i64>, rng: &mut Stream) -> Option<i64> {
        Some((present? as f64 * f64::from(1. + between(STRETCH[0], STRETCH[1], rng))) as i64)
    }
}

struct FloorTracker<'g> {
    shapes: Shapes<'g>,
    floor: f64,
    prices: Vec<Price>,
}

impl FloorTracker<'_> {
    #[inline]
    fn cost(&self, step: Move, labels: Option<&[u32]>) -> f32 {
        let [giver, taker] = self.shapes.after(step, labels);
        let cost = |district: usize, after: f64| {
            let before = self.shapes.districts[district].score;
            self.prices[district].now * (before.min(self.floor) - after.min(self.floor)) as f32
        };
        cost(step.from as usize, giver.score) + cost(step.to as usize, taker.score)
    }
}

impl Tracker for FloorTracker<'_> {
    fn least_change(&self, step: Move) -> f32 {
        self.cost(step, None)
    }

    fn change(&self, step: Move, labels: &[u32]) -> f32 {
        self.cost(step, Some(labels))
    }

    fn apply(&mut self, step: Move, labels: &[u32]) {
        self.shapes.apply(step, labels);
    }

    fn amount(&self) -> i64 {
        -self.shapes.districts.iter().map(|shape| shape.score).fold(f64::MAX, f64::min).round()
            as i64
    }

    fn adjust(&mut self, pace: Pace) {
        for (price, shape) in self.prices.iter_mut().zip(&self.shapes.districts) {
            price.adjust(shape.score < self.floor, pace);
        }
    }

    fn work(&self) -> u64 {
        12
    }
}
