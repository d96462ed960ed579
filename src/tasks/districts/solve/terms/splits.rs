//! Splits: for each region of some layers, the districts that touch it, less one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Growing, Members, Move, Nature, Part, Term, Tracker};
use crate::sets::bits;
use crate::tasks::districts::solve::columns::{Columns, Joining};
use crate::tasks::districts::solve::graph::{Graph, NONE};
use crate::tasks::districts::solve::instance::Instance;
use crate::tasks::districts::solve::plan::District;

pub struct Splits {
    /// A column of marks for each layer.
    layers: Vec<usize>,
    /// The regions of all layers.
    regions: i64,
}

impl Splits {
    /// Each layer has a region for each unit, or [`NONE`].
    pub fn new<'a>(
        columns: &mut Columns,
        layers: impl IntoIterator<Item = &'a [u32]>,
        joining: Joining,
    ) -> Self {
        let add = |of| columns.add_marks(without_single_units(of), joining);
        let layers = Vec::from_iter(layers.into_iter().map(add));
        let regions = layers.iter().map(|&layer| columns.marks[layer].count() as i64).sum();
        Self { layers, regions }
    }
}

/// The regions of two units or more, numbered anew. No other can be split, and as blanks their
/// units can be contracted.
pub fn without_single_units(regions: &[u32]) -> Vec<u32> {
    let mut sizes = BTreeMap::<u32, usize>::new();
    for run in regions.chunk_by(|a, b| a == b).filter(|run| run[0] != NONE) {
        *sizes.entry(run[0]).or_default() += run.len();
    }
    let kept = Vec::from_iter(sizes.into_iter().filter(|own| own.1 > 1).map(|own| own.0));
    regions.iter().map(|region| kept.binary_search(region).map_or(NONE, |at| at as u32)).collect()
}

impl Term for Splits {
    fn nature(&self) -> Nature {
        Nature::Steps
    }

    fn count(&self, district: &Members) -> i64 {
        self.layers.iter().map(|&layer| distinct(district.marks(layer))).sum()
    }

    fn usual(&self, _: &Graph, _: usize) -> f32 {
        1.
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let layers = Vec::from_iter(self.layers.iter().map(|&layer| Presence::new(part, layer)));
        let rows = layers.iter().flat_map(|layer| layer.counts.chunks(part.districts));
        let splits = rows.map(|row| row.iter().filter(|&&nodes| nodes > 0).count().max(1) - 1);
        Some(Box::new(SplitsTracker { amount: splits.sum::<usize>() as i64, layers }))
    }

    fn total(&self, combined: i64, _: &Graph, _: &mut dyn Iterator<Item = &District>) -> i64 {
        combined - self.regions
    }

    fn bound(&self, instance: &Instance) -> Option<i64> {
        Some(self.layers.iter().map(|&layer| counted_splits(instance, layer) as i64).sum())
    }

    fn layers(&self) -> &[usize] {
        &self.layers
    }

    fn certain(&self, graph: &Graph, district: &Growing) -> Option<i64> {
        let parted = |&layer: &usize| {
            let [inside, outside] = [district.inside, district.outside]
                .map(|nodes| marks_in(graph.marks(layer), nodes));
            i64::from((inside & outside).count_ones())
        };
        Some(self.layers.iter().map(parted).sum())
    }

    fn draft(&self) -> Option<Draft> {
        Some(Draft::AlongRegions)
    }
}

/// A bound for one `layer`. A region needs enough districts to hold it, and where no unit is blank,
/// each district needs a region.
pub fn counted_splits(Instance { graph, districts, widest, .. }: &Instance, layer: usize) -> usize {
    let marks = &graph.columns.marks[layer];
    let mut people = vec![0; marks.count()];
    for (node, &region) in graph.nodes.iter().zip(&marks.of).filter(|own| *own.1 != NONE) {
        people[region as usize] += node.people;
    }
    let forced = people.iter().map(|&people| widest.counts(people).start() - 1).sum();
    match marks.of.contains(&NONE) {
        true => forced,
        false => districts.saturating_sub(people.len()).max(forced),
    }
}

/// The splits of one `layer` under these `labels`.
pub fn splits_of(graph: &Graph, layer: usize, labels: &[u32]) -> usize {
    let pairs = graph.marks(layer).iter().zip(labels).filter(|own| *own.0 != NONE);
    BTreeSet::from_iter(pairs).len() - graph.columns.marks[layer].count()
}

/// How many different marks there are.
pub fn distinct(marks: impl Iterator<Item = u32>) -> i64 {
    let mut marks = Vec::from_iter(marks.filter(|&mark| mark != NONE));
    marks.dedup();
    marks.sort_unstable();
    marks.dedup();
    marks.len() as i64
}

/// The marks of some `nodes` of a small graph, which has no more marks than nodes.
pub fn marks_in(marks: &[u32], nodes: u64) -> u64 {
    bits(nodes).fold(0, |set, node| set | 1u64.checked_shl(marks[node]).unwrap_or(0))
}

/// How many nodes of each mark each district has.
pub struct Presence<'g> {
    marks: &'g [u32],
    districts: usize,
    pub counts: Vec<u32>,
}

impl<'g> Presence<'g> {
    pub fn new(Part { graph, labels, districts }: Part<'g, '_>, column: usize) -> Self {
        let marks = &graph.columns.marks[column];
        let mut counts = vec![0; marks.count() * districts];
        for (&mark, &label) in marks.of.iter().zip(labels).filter(|own| *own.0 != NONE) {
            counts[mark as usize * districts + label as usize] += 1;
        }
        Self { marks: &marks.of, districts, counts }
    }

    /// The count in each district of the node's mark, if it has one.
    #[inline]
    pub fn row(&self, node: u32) -> Option<&[u32]> {
        let mark = self.marks[node as usize];
        (mark != NONE).then(|| &self.counts[mark as usize * self.districts..][..self.districts])
    }

    /// What a move adds to the pairs of a mark and a district that has it.
    #[inline]
    pub fn new_pairs(&self, Move { node, from, to }: Move) -> i32 {
        let change =
            |row: &[u32]| i32::from(row[to as usize] == 0) - i32::from(row[from as usize] == 1);
        self.row(node).map_or(0, change)
    }

    #[inline]
    pub fn apply(&mut self, Move { node, from, to }: Move) {
        let mark = self.marks[node as usize];
        if mark != NONE {
            self.counts[mark as usize * self.districts + from as usize] -= 1;
            self.counts[mark as usize * self.districts + to as usize] += 1;
        }
    }
}

struct SplitsTracker<'g> {
    layers: Vec<Presence<'g>>,
    amount: i64,
}

impl Tracker for SplitsTracker<'_> {
    fn least_change(&self, step: Move) -> f32 {
        self.layers.iter().map(|layer| layer.new_pairs(step)).sum::<i32>() as f32
    }

    fn apply(&mut self, step: Move, _: &[u32]) {
        for layer in &mut self.layers {
            self.amount += i64::from(layer.new_pairs(step));
            layer.apply(step);
        }
    }

    fn amount(&self) -> i64 {
        self.amount
    }

    fn work(&self) -> u64 {
        3 * (self.layers.len() as u64 - 1)
    }
}
