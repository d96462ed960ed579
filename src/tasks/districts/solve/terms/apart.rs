//! Units with the same mark are all in different districts. The amount is the marked units that
//! are not the first of their mark in their district.

use super::splits::{Presence, distinct, marks_in};
use super::{Growing, Members, Misplaced, Move, Nature, Part, Term, Tracker};
use crate::sets::bits;
use crate::tasks::districts::solve::columns::{Columns, Joining};
use crate::tasks::districts::solve::graph::{Graph, NONE};

pub struct Apart {
    groups: usize,
}

impl Apart {
    pub fn new(columns: &mut Columns, groups: &[u32]) -> Self {
        Self { groups: columns.add_marks(groups.to_vec(), Joining::Never) }
    }
}

impl Term for Apart {
    fn nature(&self) -> Nature {
        Nature::Steps
    }

    fn count(&self, district: &Members) -> i64 {
        let marked = district.marks(self.groups).filter(|&mark| mark != NONE).count();
        marked as i64 - distinct(district.marks(self.groups))
    }

    fn usual(&self, _: &Graph, _: usize) -> f32 {
        1.
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let presence = Presence::new(part, self.groups);
        let amount = presence.counts.iter().map(|&nodes| i64::from(nodes.max(1)) - 1).sum();
        Some(Box::new(ApartTracker { presence, amount }))
    }

    fn certain(&self, graph: &Graph, district: &Growing) -> Option<i64> {
        let marks = graph.marks(self.groups);
        let marked = bits(district.inside).filter(|&node| marks[node] != NONE).count();
        Some(marked as i64 - i64::from(marks_in(marks, district.inside).count_ones()))
    }

    fn misplaced(&self, part: Part) -> Vec<Misplaced> {
        let presence = Presence::new(part, self.groups);
        let each = part.graph.all().zip(part.labels).filter_map(|(node, &own)| {
            let row = presence.row(node).filter(|row| row[own as usize] > 1)?;
            let havens = (0..part.districts as u32).filter(|&d| row[d as usize] == 0).collect();
            Some(Misplaced { node, havens })
        });
        each.collect()
    }
}

struct ApartTracker<'g> {
    presence: Presence<'g>,
    amount: i64,
}

impl Tracker for ApartTracker<'_> {
    fn least_change(&self, step: Move) -> f32 {
        -self.presence.new_pairs(step) as f32
    }

    fn apply(&mut self, step: Move, _: &[u32]) {
        self.amount -= i64::from(self.presence.new_pairs(step));
        self.presence.apply(step);
    }

    fn amount(&self) -> i64 {
        self.amount
    }
}
