//! A few checks that between them fix all of their columns but one or two.

use super::form::{DECOY, Form, VALUE};
use super::net::Net;
use crate::Meter;
use crate::tasks::sports::solve::algebra::{Echelon, Term};

pub struct Core {
    checks: Vec<u32>,
    /// Those in the fewest checks come first, which keeps elimination sparse.
    columns: Vec<u32>,
}

impl Core {
    /// The checks, less each that has a column to itself and so says nothing of the others.
    /// `degrees` has a 0 for each column, before and after.
    pub fn within(net: &Net, checks: &[u32], degrees: &mut [u32]) -> Self {
        let (mut checks, mut at) = (checks.to_vec(), 0);
        checks
            .iter()
            .flat_map(|&check| net.columns(check))
            .for_each(|column| degrees[column as usize] += 1);
        while at < checks.len() && checks.len() > 1 {
            if net.columns(checks[at]).any(|column| degrees[column as usize] == 1) {
                net.columns(checks.swap_remove(at))
                    .for_each(|column| degrees[column as usize] -= 1);
                at = 0;
            } else {
                at += 1;
            }
        }
        let columns = checks.iter().flat_map(|&check| net.columns(check));
        let mut columns: Vec<_> = columns
            .map(|column| (std::mem::take(&mut degrees[column as usize]), column))
            .filter(|&(degree, _)| degree > 0)
            .collect();
        columns.sort_unstable();
        Self { checks, columns: columns.into_iter().map(|(_, column)| column).collect() }
    }

    /// The same for the same checks, in any order.
    pub fn hash(&self) -> u64 {
        let mix = |&check: &u32| xxhash_rust::xxh3::xxh3_64(&check.to_le_bytes());
        self.checks.iter().map(mix).fold(0, u64::wrapping_add)
    }

    /// Each column with its form, if the checks can all hold. The first columns that they leave
    /// free are the `unknowns`, and any others are 0.
    pub fn solve(&self, net: &Net, unknowns: usize, meter: &mut Meter) -> Option<Vec<(u32, Form)>> {
        let (field, count, mut terms) = (net.field, self.columns.len(), Vec::new());
        let place = |column: u32| {
            (0..).zip(&self.columns).map(|(at, &other)| if other == column { at } else { 0 }).sum()
        };
        // The points left and the decoys are the counts of two more columns.
        let mut echelon = Echelon::new(field, count + 2);
        for &check in &self.checks {
            let left = net.lefts[check as usize].0;
            terms.clear();
            terms.extend(net.entries(check).iter().map(|entry| Term {
                column: place(entry.column),
                count: net.montgomery.mul(entry.count, 1),
            }));
            terms.extend(
                (count as u32..)
                    .zip([left[VALUE], left[DECOY]])
                    .map(|(column, count)| Term { column, count }),
            );
            echelon.insert(&terms, 0, field);
        }
        meter.spend(2 * echelon.take_work());
        if echelon.row(count).is_some() {
            return None;
        }
        let mut free = (0..count).filter(|&column| echelon.row(column).is_none()).take(unknowns);
        let parts = [Some(count), free.next(), free.next(), Some(count + 1)].map(|unit| {
            let mut values = vec![0; count + 2];
            if let Some(unit) = unit {
                values[unit] = field.0 - 1;
                (0..count.min(unit))
                    .rev()
                    .for_each(|column| values[column] = echelon.residue(column, &values));
            }
            values
        });
        let form = |at: usize| Form(parts.each_ref().map(|part| part[at]));
        Some(self.columns.iter().enumerate().map(|(at, &column)| (column, form(at))).collect())
    }
}
