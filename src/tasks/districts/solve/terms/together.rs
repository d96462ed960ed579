//! Units with the same mark are in one district: no such group is split.

use super::splits::{Presence, Splits, without_single_units};
use super::{Growing, Members, Misplaced, Nature, Part, Term, Tracker};
use crate::tasks::districts::solve::columns::{Columns, Joining};
use crate::tasks::districts::solve::graph::Graph;
use crate::tasks::districts::solve::instance::Instance;
use crate::tasks::districts::solve::plan::District;

pub struct Together {
    groups: usize,
    splits: Splits,
}

impl Together {
    pub fn new(columns: &mut Columns, groups: &[u32]) -> Self {
        let splits = Splits::new(columns, [groups], Joining::Always);
        Self { groups: columns.add_marks(without_single_units(groups), Joining::Always), splits }
    }
}

impl Term for Together {
    fn nature(&self) -> Nature {
        Nature::Steps
    }

    fn count(&self, district: &Members) -> i64 {
        self.splits.count(district)
    }

    fn usual(&self, _: &Graph, _: usize) -> f32 {
        1.
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, aim: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        self.splits.tracker(part, aim)
    }

    fn total(&self, sum: i64, graph: &Graph, all: &mut dyn Iterator<Item = &District>) -> i64 {
        self.splits.total(sum, graph, all)
    }

    fn bound(&self, instance: &Instance) -> Option<i64> {
        self.splits.bound(instance)
    }

    fn certain(&self, graph: &Graph, district: &Growing) -> Option<i64> {
        self.splits.certain(graph, district)
    }

    /// A node should join a district that has at least as much of its group.
    fn misplaced(&self, part: Part) -> Vec<Misplaced> {
        let presence = Presence::new(part, self.groups);
        let each = part.graph.all().zip(part.labels).filter_map(|(node, &own)| {
            let row = presence.row(node)?;
            let others = (0..part.districts as u32).filter(|&other| other != own);
            let havens = Vec::from_iter(others.filter(|&d| row[d as usize] >= row[own as usize]));
            (!havens.is_empty()).then_some(Misplaced { node, havens })
        });
        each.collect()
    }
}
