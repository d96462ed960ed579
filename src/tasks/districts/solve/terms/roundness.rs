//! Polsby–Popper: the sum over districts of area over perimeter squared, negated.

use super::borders::{Sides, Sizes};
use super::{Members, Move, Nature, Part, Term, Tracker};
use crate::tasks::districts::solve::columns::Columns;
use crate::tasks::districts::solve::graph::{Graph, sums};

/// What a usual move changes the scores by, times the root of the nodes in a district.
const USUAL_CHANGE: f32 = 0.35;

/// How areas and perimeters, in whole steps, make a score in whole steps.
#[derive(Clone, Copy)]
pub struct Formula {
    /// Multiplies area over perimeter squared.
    pub factor: f64,
    /// The score of a circle, and the most that counts.
    pub circle: f64,
    pub most: f64,
}

impl Formula {
    #[inline]
    fn score(self, area: i64, perimeter: i64) -> f64 {
        let around = perimeter as f64;
        if perimeter > 0 {
            (self.factor * area as f64 / (around * around)).min(self.most)
        } else {
            0.
        }
    }
}

#[derive(Clone, Copy)]
pub struct Roundness {
    formula: Formula,
    /// Columns of sums: the units' own areas and perimeters.
    areas: usize,
    perimeters: usize,
    lengths: usize,
}

impl Roundness {
    pub fn new(columns: &mut Columns, formula: Formula, numbers: [Vec<i64>; 3]) -> Self {
        let [areas, perimeters, lengths] = numbers;
        let lengths = columns.add_borders(lengths, areas.len());
        let (areas, perimeters) = (columns.add_sums(areas), columns.add_sums(perimeters));
        Self { formula, areas, perimeters, lengths }
    }

    pub fn shapes<'g>(&self, part: Part<'g, '_>) -> Shapes<'g> {
        let columns = &part.graph.columns;
        let (areas, lengths) = (&columns.sums[self.areas], &columns.borders[self.lengths]);
        let sides = Sides::new(part, Sizes(Some(&lengths.of)));
        let rims = columns.sums[self.perimeters].iter().zip(&lengths.within);
        let rims = Vec::from_iter(rims.map(|(perimeter, within)| perimeter - 2 * within));
        let open =
            Vec::from_iter(rims.iter().zip(&sides.sums).map(|(rim, sums)| rim - sums.within));
        let [area, perimeter] = [areas, &open].map(|own| sums(own, part.labels, part.districts));
        let shape = |(area, perimeter)| Shape {
            area,
            perimeter,
            score: self.formula.score(area, perimeter),
        };
        let districts = area.into_iter().zip(perimeter).map(shape).collect();
        Shapes { formula: self.formula, areas, rims, sides, districts }
    }
}

impl Term for Roundness {
    fn nature(&self) -> Nature {
        Nature::Borders
    }

    fn count(&self, district: &Members) -> i64 {
        let columns = &district.graph.columns;
        let lengths = &columns.borders[self.lengths];
        let sizes = Sizes(Some(&lengths.of));
        let halves = district.nodes.iter().flat_map(|&node| district.graph.around(node));
        let inner = halves.map(|half| sizes.of(half)).sum::<i64>()
            - district.cut.iter().map(|half| sizes.of(half)).sum::<i64>()
            + 2 * district.sum(&lengths.within);
        let perimeter = district.sum(&columns.sums[self.perimeters]) - inner;
        -self.formula.score(district.sum(&columns.sums[self.areas]), perimeter).round() as i64
    }

    fn usual(&self, graph: &Graph, districts: usize) -> f32 {
        USUAL_CHANGE * self.formula.circle as f32 / (graph.len() as f32 / districts as f32).sqrt()
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        Some(Box::new(self.shapes(part)))
    }

    fn leniency(&self) -> f32 {
        0.5
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    area: i64,
    perimeter: i64,
    pub score: f64,
}

/// The shape of each district.
pub struct Shapes<'g> {
    formula: Formula,
    areas: &'g [i64],
    /// The perimeter of each node.
    rims: Vec<i64>,
    sides: Sides<'g>,
    pub districts: Vec<Shape>,
}

impl Shapes<'_> {
    /// The giver and the taker after `step`. With no `labels`, the taker is as round as it could
    /// be: as if it were the node's only neighbour.
    #[inline(always)]
    pub fn after(&self, step: Move, labels: Option<&[u32]>) -> [Shape; 2] {
        let node = step.node as usize;
        let (area, rim, sums) = (self.areas[node], self.rims[node], self.sides.sums[node]);
        let [giver, taker] = [step.from, step.to].map(|label| self.districts[label as usize]);
        let grown = match labels {
            Some(labels) => taker.perimeter + rim - 2 * self.sides.shared(step, labels),
            None => (taker.perimeter + rim - 2 * sums.across).max(1),
        };
        let shape =
            |area, perimeter| Shape { area, perimeter, score: self.formula.score(area, perimeter) };
        let shrunk = giver.perimeter - rim + 2 * sums.within;
        [shape(giver.area - area, shrunk), shape(taker.area + area, grown)]
    }

    #[inline]
    fn loss(&self, step: Move, labels: Option<&[u32]>) -> f32 {
        let [giver, taker] = self.after(step, labels);
        let before =
            self.districts[step.from as usize].score + self.districts[step.to as usize].score;
        (before - giver.score - taker.score) as f32
    }
}

impl Tracker for Shapes<'_> {
    fn least_change(&self, step: Move) -> f32 {
        self.loss(step, None)
    }

    fn change(&self, step: Move, labels: &[u32]) -> f32 {
        self.loss(step, Some(labels))
    }

    fn apply(&mut self, step: Move, labels: &[u32]) {
        [self.districts[step.from as usize], self.districts[step.to as usize]] =
            self.after(step, Some(labels));
        self.sides.apply(step, labels);
    }

    fn amount(&self) -> i64 {
        -self.districts.iter().map(|shape| shape.score).sum::<f64>() as i64
    }

    fn work(&self) -> u64 {
        10
    }
}
