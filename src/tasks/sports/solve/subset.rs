//! A growing set of a group's records that can all hold: the step that every method ends with.

use super::algebra::Echelon;
use super::group::{Group, Solution};
use crate::Meter;

/// Records that can all hold.
pub struct Subset<'g> {
    group: &'g Group,
    echelons: Vec<Echelon>,
    /// Each system that a record has narrowed, with its mark from before.
    log: Vec<(usize, usize)>,
}

impl<'g> Subset<'g> {
    pub fn new(group: &'g Group) -> Self {
        let echelons =
            group.systems.iter().map(|system| Echelon::new(system.ring, system.sports.len()));
        Self { group, echelons: echelons.collect(), log: Vec::new() }
    }

    /// Adds the record, unless it contradicts the others.
    pub fn admit(&mut self, record: usize, meter: &mut Meter) -> bool {
        let mark = self.mark();
        for &part in &self.group.records[record].parts {
            let (row, echelon) = (self.group.row(part), &mut self.echelons[part.system]);
            let before = echelon.mark();
            let consistent = echelon.insert(&row.terms, row.left, row.ring);
            meter.spend(echelon.take_work());
            if !consistent {
                self.undo(mark);
                return false;
            }
            if echelon.mark() != before {
                self.log.push((part.system, before));
            }
        }
        true
    }

    /// The present state, for `undo`. A record that follows from the others does not change it.
    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (system, before) in self.log.drain(mark..).rev() {
            self.echelons[system].undo(before);
        }
    }

    /// Cells under which the records hold. Those that are free are 0, which keeps values short.
    pub fn solution(&mut self, meter: &mut Meter) -> Solution {
        let mut cells = vec![0; self.group.cells()];
        for (system, echelon) in self.group.systems.iter().zip(&mut self.echelons) {
            echelon.solve(&mut cells[system.cells()]);
            meter.spend(echelon.take_work());
        }
        meter.spend(self.group.scoring_work());
        self.group.score(cells)
    }

    /// Starts afresh and takes each record in turn that fits, until the search halts.
    pub fn greedy(
        &mut self,
        order: impl IntoIterator<Item = usize>,
        meter: &mut Meter,
    ) -> Solution {
        self.undo(0);
        for record in order {
            if meter.halted() {
                break;
            }
            self.admit(record, meter);
        }
        self.solution(meter)
    }
}
