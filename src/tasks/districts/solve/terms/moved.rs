//! The people whose district has another home than in the old plan.

use super::{Draft, Growing, Members, Move, Nature, Part, Term, Tracker};
use crate::sets::bits;
use crate::tasks::districts::solve::columns::{Columns, Joining};
use crate::tasks::districts::solve::graph::{Graph, NONE};
use crate::tasks::districts::solve::instance::Instance;

pub struct Moved {
    old: usize,
}

impl Moved {
    pub fn new(columns: &mut Columns, old: Vec<u32>) -> Self {
        Self { old: columns.add_homes(old, Joining::Alike) }
    }
}

/// The people of a node, on average.
pub fn mean_people(graph: &Graph) -> f32 {
    (graph.people() as f32 / graph.len() as f32).max(1.)
}

impl Term for Moved {
    fn nature(&self) -> Nature {
        Nature::People
    }

    fn count(&self, district: &Members) -> i64 {
        let each = district.nodes.iter().zip(district.marks(self.old));
        let moved = each.filter(|&(_, old)| old != district.home);
        moved.map(|(&node, _)| district.graph.node(node).people).sum()
    }

    fn usual(&self, graph: &Graph, _: usize) -> f32 {
        mean_people(graph)
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let (graph, old) = (part.graph, part.graph.marks(self.old));
        let moved = (0..graph.len()).filter(|&node| old[node] != part.labels[node]);
        let amount = moved.map(|node| graph.nodes[node].people).sum();
        Some(Box::new(MovedTracker { graph, old, amount }))
    }

    /// Full districts must shed people, and short ones gain them. Of more homes than districts,
    /// it is least if the largest are kept.
    fn bound(&self, Instance { graph, districts, homes, .. }: &Instance) -> Option<i64> {
        let mut old = Vec::from_iter(homes.iter().map(|home| (0, home.window)));
        for (node, &home) in graph.nodes.iter().zip(graph.marks(self.old)) {
            old.get_mut(home as usize).into_iter().for_each(|own| own.0 += node.people);
        }
        old.sort_unstable_by_key(|&(people, _)| -people);
        old.truncate(*districts);
        let kept = old.iter().map(|&(people, window)| people.min(window.hi)).sum::<i64>();
        let gained = old.iter().map(|&(people, window)| (window.lo - people).max(0)).sum::<i64>();
        Some(gained.max(graph.people() - kept))
    }

    /// Those of an earlier home were counted when that district left them out.
    fn certain(&self, graph: &Graph, district: &Growing) -> Option<i64> {
        let old = graph.marks(self.old);
        let comes =
            |&node: &usize| old[node] != district.home && !district.earlier.contains(&old[node]);
        let leaves = |&node: &usize| old[node] == district.home;
        let moved =
            bits(district.inside).filter(comes).chain(bits(district.outside).filter(leaves));
        Some(moved.map(|node| graph.nodes[node].people).sum())
    }

    fn draft(&self) -> Option<Draft> {
        Some(Draft::FromHomes(self.old))
    }

    fn claim(&self, graph: &Graph, node: u32) -> Option<(u32, i64)> {
        let home = graph.marks(self.old)[node as usize];
        (home != NONE).then(|| (home, graph.node(node).people))
    }
}

struct MovedTracker<'g> {
    graph: &'g Graph,
    old: &'g [u32],
    amount: i64,
}

impl MovedTracker<'_> {
    #[inline]
    fn moved_by(&self, Move { node, from, to }: Move) -> i64 {
        let old = self.old[node as usize];
        self.graph.node(node).people * (i64::from(old == from) - i64::from(old == to))
    }
}

impl Tracker for MovedTracker<'_> {
    fn least_change(&self, step: Move) -> f32 {
        self.moved_by(step) as f32
    }

    fn apply(&mut self, step: Move, _: &[u32]) {
        self.amount += self.moved_by(step);
    }

    fn amount(&self) -> i64 {
        self.amount
    }

    fn work(&self) -> u64 {
        0
    }
}
