//! The sets of nodes that the search over short cuts divides.

use super::super::graph::Graph;
use crate::search::Meter;
use crate::sets::bits;

/// Takes the people, the length and the nodes of one side of a cut. False stops the listing.
pub type Found<'f> = &'f mut dyn FnMut(i64, i64, Area, &mut Meter) -> bool;

/// A bit for each of the graph's nodes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Area(Box<[u64]>);

impl Area {
    pub fn of(graph: &Graph, nodes: impl IntoIterator<Item = u32>) -> Self {
        let mut area = Self(vec![0; graph.len().div_ceil(64)].into());
        nodes.into_iter().for_each(|node| area.add(node));
        area
    }

    pub fn add(&mut self, node: u32) {
        self.0[node as usize / 64] |= 1 << (node % 64);
    }

    #[inline]
    pub fn has(&self, node: u32) -> bool {
        self.0[node as usize / 64] >> (node % 64) & 1 == 1
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, theirs)| own & !theirs).collect())
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        let words = (0..).step_by(64).zip(&self.0);
        words.flat_map(|(base, &word)| bits(word).map(move |at| base + at as u32))
    }

    /// The nodes that `start` reaches within the area, by the edges that are `open`.
    pub fn reached(&self, graph: &Graph, start: u32, open: impl Fn(u32) -> bool) -> Self {
        let (mut reached, mut stack) = (Self::of(graph, [start]), vec![start]);
        while let Some(node) = stack.pop() {
            for half in graph.around(node) {
                if !reached.has(half.to) && self.has(half.to) && open(half.edge) {
                    reached.add(half.to);
                    stack.push(half.to);
                }
            }
        }
        reached
    }

    pub fn is_connected(&self, graph: &Graph) -> bool {
        self.nodes().next().is_some_and(|first| self.reached(graph, first, |_| true) == *self)
    }
}
