//! A marked unit is in the district of that home. The amount is the nodes that are not.

use super::{Draft, Growing, Members, Misplaced, Move, Nature, Part, Term, Tracker};
use crate::sets::bits;
use crate::tasks::districts::solve::columns::{Columns, Joining};
use crate::tasks::districts::solve::graph::{Graph, NONE};

pub struct Lock {
    homes: usize,
}

impl Lock {
    pub fn new(columns: &mut Columns, homes: Vec<u32>) -> Self {
        Self { homes: columns.add_homes(homes, Joining::Always) }
    }
}

fn is_astray(locked_to: u32, home: u32) -> bool {
    locked_to != NONE && locked_to != home
}

impl Term for Lock {
    fn nature(&self) -> Nature {
        Nature::Steps
    }

    fn count(&self, district: &Members) -> i64 {
        district.marks(self.homes).filter(|&mark| is_astray(mark, district.home)).count() as i64
    }

    fn usual(&self, _: &Graph, _: usize) -> f32 {
        1.
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let amount = self.misplaced(part).len() as i64;
        Some(Box::new(LockTracker { homes: part.graph.marks(self.homes), amount }))
    }

    fn certain(&self, graph: &Graph, district: &Growing) -> Option<i64> {
        let homes = graph.marks(self.homes);
        Some(bits(district.inside).filter(|&at| is_astray(homes[at], district.home)).count() as i64)
    }

    fn draft(&self) -> Option<Draft> {
        Some(Draft::FromHomes(self.homes))
    }

    /// It weighs more than the people of any map, so it comes before an old plan's claims.
    fn claim(&self, graph: &Graph, node: u32) -> Option<(u32, i64)> {
        let home = graph.marks(self.homes)[node as usize];
        (home != NONE).then_some((home, 1 << 52))
    }

    fn misplaced(&self, part: Part) -> Vec<Misplaced> {
        let each = part.graph.all().zip(part.graph.marks(self.homes)).zip(part.labels);
        let astray = each.filter(|&((_, &home), &label)| is_astray(home, label));
        astray.map(|((node, &home), _)| Misplaced { node, havens: vec![home] }).collect()
    }
}

struct LockTracker<'g> {
    homes: &'g [u32],
    amount: i64,
}

impl Tracker for LockTracker<'_> {
    fn least_change(&self, Move { node, from, to }: Move) -> f32 {
        let home = self.homes[node as usize];
        f32::from(home == from) - f32::from(home == to)
    }

    fn apply(&mut self, step: Move, _: &[u32]) {
        self.amount += self.least_change(step) as i64;
    }

    fn amount(&self) -> i64 {
        self.amount
    }
}
