//! Blocked Gaussian elimination modulo an odd prime, for many congruences at once.
//!
//! It reduces a panel of rows among themselves, then clears their leading columns from all later
//! rows in parallel. That takes one modular reduction for a whole panel's products, and wins from
//! about a hundred columns on.

use rayon::prelude::*;

use super::panel::{PANEL, Panel};
use super::rows::{add_multiple, scale};
use super::{Echelon, Ring, Term, WIDEST};
use crate::Meter;

/// Rows that are updated between two looks at the meter.
const BATCH: usize = 4096;

impl Echelon {
    /// The echelon of the congruences. None if they contradict each other, or the search halts.
    pub fn in_panels<'a>(
        field: Ring,
        columns: usize,
        congruences: impl Iterator<Item = (&'a [Term], u32)>,
        meter: &mut Meter,
    ) -> Option<Self> {
        let width = (columns + 1).next_multiple_of(WIDEST);
        let mut matrix = Vec::new();
        for (terms, left) in congruences {
            let start = matrix.len();
            matrix.resize(start + width, 0);
            terms.iter().for_each(|term| matrix[start + term.column as usize] = term.count);
            matrix[start + columns] = left;
        }
        let mut echelon = Self::new(field, columns);
        let mut rest = &mut matrix[..];
        while !rest.is_empty() {
            let (block, later) = rest.split_at_mut(rest.len().min(PANEL * width));
            rest = later;
            let mut leaders: Vec<(usize, &mut [u32])> = Vec::new();
            if !block.chunks_mut(width).all(|row| join(field, columns, &mut leaders, row)) {
                return None;
            }
            leaders.iter().for_each(|(lead, row)| echelon.lead_with(*lead, &row[*lead..=columns]));
            let Some(first) = leaders.iter().map(|&(lead, _)| lead).min() else { continue };
            let skipped = first / WIDEST * WIDEST;
            let panel =
                Panel::new(field, width - skipped, leaders.iter().map(|(_, row)| &row[skipped..]));
            for batch in rest.chunks_mut(BATCH * width) {
                batch.par_chunks_mut(width).with_min_len(16).for_each(|row| {
                    let mut factors = [0; PANEL];
                    for (factor, (lead, _)) in factors.iter_mut().zip(&leaders) {
                        *factor = field.sub(0, row[*lead]);
                    }
                    if factors != [0; PANEL] {
                        panel.add_to(&mut row[skipped..], &factors);
                    }
                });
                meter.spend(((batch.len() / width + 4 * PANEL) * (width - skipped) * 2) as u64);
                if meter.halted() {
                    return None;
                }
            }
        }
        Some(echelon)
    }
}

/// Adds a row to `leaders`, each of which is 1 in its leading column and 0 in the others'.
/// False if the row contradicts them.
fn join<'a>(
    field: Ring,
    columns: usize,
    leaders: &mut Vec<(usize, &'a mut [u32])>,
    row: &'a mut [u32],
) -> bool {
    let clear = |row: &mut [u32], lead: usize, leader: &[u32]| {
        if row[lead] != 0 {
            let factor = field.0 - row[lead];
            add_multiple(field, &mut row[lead..], factor, &leader[lead..]);
        }
    };
    leaders.iter().for_each(|(lead, leader)| clear(row, *lead, leader));
    let Some(lead) = row[..columns].iter().position(|&count| count != 0) else {
        return row[columns] == 0;
    };
    let inverse = field.inverse(row[lead]);
    scale(field, &mut row[lead..], inverse);
    leaders.iter_mut().for_each(|(_, leader)| clear(leader, lead, row));
    leaders.push((lead, row));
    true
}
