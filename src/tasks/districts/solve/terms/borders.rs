//! Cut edges and the perimeter: sums over the edges between districts.

use super::{Growing, Members, Move, Nature, Part, Term, Tracker};
use crate::sets::bits;
use crate::tasks::districts::solve::graph::{Graph, HalfEdge};
use crate::tasks::districts::solve::instance::Instance;
use crate::tasks::districts::solve::plan::District;

pub enum Cut {
    Edges,
    /// The sum of this column of borders.
    Length(usize),
}

impl Cut {
    fn sizes<'g>(&self, graph: &'g Graph) -> Sizes<'g> {
        let column = self.lengths().or(graph.columns.cut_edges);
        Sizes(column.map(|column| &graph.columns.borders[column].of[..]))
    }
}

impl Term for Cut {
    fn nature(&self) -> Nature {
        Nature::Borders
    }

    fn count(&self, district: &Members) -> i64 {
        let sizes = self.sizes(district.graph);
        district.cut.iter().map(|half| sizes.of(half)).sum()
    }

    fn usual(&self, graph: &Graph, _: usize) -> f32 {
        let Some(column) = self.lengths() else { return 1. };
        let lengths = &graph.columns.borders[column].of;
        (lengths.iter().sum::<i64>() as f32 / lengths.len() as f32).max(1.)
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let sides = Sides::new(part, self.sizes(part.graph));
        let amount = sides.sums.iter().map(|sums| sums.across).sum::<i64>() / 2;
        Some(Box::new(CutTracker { sides, amount }))
    }

    /// Each edge is counted from both sides.
    fn total(&self, combined: i64, _: &Graph, _: &mut dyn Iterator<Item = &District>) -> i64 {
        combined / 2
    }

    /// Each district but one in each piece of the map is parted from another by an edge.
    fn bound(&self, Instance { graph, districts, .. }: &Instance) -> Option<i64> {
        let mut sizes = self.edge_sizes(graph)?;
        sizes.sort_unstable();
        Some(sizes.iter().take(districts.saturating_sub(graph.pieces(|_, _| true).count)).sum())
    }

    fn edge_sizes(&self, graph: &Graph) -> Option<Vec<i64>> {
        let weights = || graph.edges.iter().map(|edge| edge.weight.into()).collect();
        Some(self.sizes(graph).0.map_or_else(weights, <[i64]>::to_vec))
    }

    fn certain(&self, graph: &Graph, district: &Growing) -> Option<i64> {
        let sizes = self.sizes(graph);
        let halves = bits(district.inside).flat_map(|node| graph.around(node as u32));
        Some(halves.filter(|h| district.outside >> h.to & 1 == 1).map(|h| sizes.of(h)).sum())
    }

    fn lengths(&self) -> Option<usize> {
        if let Self::Length(column) = *self { Some(column) } else { None }
    }

    fn leniency(&self) -> f32 {
        if let Self::Edges = self { 1. } else { 0. }
    }
}

/// A number for each edge: that of a column, or else its weight.
#[derive(Clone, Copy)]
pub struct Sizes<'g>(pub Option<&'g [i64]>);

impl Sizes<'_> {
    #[inline]
    pub fn of(self, half: &HalfEdge) -> i64 {
        self.0.map_or(half.weight.into(), |column| column[half.edge as usize])
    }
}

/// The sizes of a node's edges: of those within its district, and of the others.
#[derive(Clone, Copy, Default)]
pub struct SideSums {
    pub within: i64,
    pub across: i64,
}

/// Keeps the [`SideSums`] of every node.
pub struct Sides<'g> {
    graph: &'g Graph,
    sizes: Sizes<'g>,
    pub sums: Vec<SideSums>,
}

impl<'g> Sides<'g> {
    pub fn new(Part { graph, labels, .. }: Part<'g, '_>, sizes: Sizes<'g>) -> Self {
        let sums = graph.all().map(|node| {
            let mut sums = SideSums::default();
            for half in graph.around(node) {
                let is_within = labels[half.to as usize] == labels[node as usize];
                sums.within += sizes.of(half) * i64::from(is_within);
                sums.across += sizes.of(half) * i64::from(!is_within);
            }
            sums
        });
        Self { graph, sizes, sums: sums.collect() }
    }

    /// What the node shares with the district that it would go to.
    #[inline]
    pub fn shared(&self, step: Move, labels: &[u32]) -> i64 {
        let halves = self.graph.around(step.node).iter();
        halves.map(|h| self.sizes.of(h) * i64::from(labels[h.to as usize] == step.to)).sum()
    }

    pub fn apply(&mut self, step: Move, labels: &[u32]) {
        let mut gained = 0;
        for half in self.graph.around(step.node) {
            let label = labels[half.to as usize];
            let change =
                self.sizes.of(half) * (i64::from(label == step.to) - i64::from(label == step.from));
            self.shift(half.to, change);
            gained += change;
        }
        self.shift(step.node, gained);
    }

    #[inline]
    fn shift(&mut self, node: u32, inward: i64) {
        let sums = &mut self.sums[node as usize];
        (sums.within, sums.across) = (sums.within + inward, sums.across - inward);
    }
}

struct CutTracker<'g> {
    sides: Sides<'g>,
    amount: i64,
}

impl Tracker for CutTracker<'_> {
    fn least_change(&self, step: Move) -> f32 {
        let sums = self.sides.sums[step.node as usize];
        (sums.within - sums.across) as f32
    }

    fn change(&self, step: Move, labels: &[u32]) -> f32 {
        (self.sides.sums[step.node as usize].within - self.sides.shared(step, labels)) as f32
    }

    fn apply(&mut self, step: Move, labels: &[u32]) {
        self.amount += self.sides.sums[step.node as usize].within;
        self.sides.apply(step, labels);
        self.amount -= self.sides.sums[step.node as usize].within;
    }

    fn amount(&self) -> i64 {
        self.amount
    }

    fn work(&self) -> u64 {
        4
    }
}
