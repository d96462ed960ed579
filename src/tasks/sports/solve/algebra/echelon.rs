//! Gaussian elimination modulo a prime power, one congruence at a time.
//!
//! The rows are kept in Howell form: each leads with a power of the prime, and the multiple of it
//! that clears that entry lies in the span of the later rows. So any values that satisfy the later
//! rows extend to the earlier ones, and a contradiction always shows.

use num_integer::gcd;

use super::rows::{add_multiple, scale};
use super::{Ring, Term};

const NO_ROW: usize = usize::MAX;

/// Congruences that can all hold.
#[derive(Clone)]
pub struct Echelon {
    ring: Ring,
    /// For each column, where the row that leads with it begins in `store`.
    starts: Vec<usize>,
    /// Rows from their leading column to the right-hand side.
    store: Vec<u32>,
    /// Each change to `starts`, with what it replaced.
    log: Vec<(usize, usize)>,
    /// The solution, once there is only one: a further congruence is then just checked.
    only: Option<Vec<u32>>,
    scratch: Vec<u32>,
    /// Work that nobody has counted yet.
    work: u64,
}

impl Echelon {
    pub fn new(ring: Ring, columns: usize) -> Self {
        let (store, log, scratch) = Default::default();
        Self { ring, starts: vec![NO_ROW; columns], store, log, only: None, scratch, work: 50 }
    }

    pub fn ring(&self) -> Ring {
        self.ring
    }

    pub fn columns(&self) -> usize {
        self.starts.len()
    }

    /// Whether there is only one solution.
    fn determined(&self) -> bool {
        self.log.len() >= self.columns()
            && self.starts.iter().all(|&start| start != NO_ROW && self.store[start] == 1)
    }

    /// The work done since this was last asked.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Adds Σ terms ≡ `left` modulo `within`, a divisor of the modulus. If that contradicts the
    /// others, returns false and changes nothing.
    pub fn insert(&mut self, terms: &[Term], left: u32, within: Ring) -> bool {
        if self.only.is_none() && self.determined() {
            let mut values = vec![0; self.columns()];
            self.solve(&mut values);
            self.only = Some(values);
        }
        if let Some(values) = &self.only {
            self.work += 10 + terms.len() as u64;
            return within.total(terms, values) == left;
        }
        let (mut row, factor) = (std::mem::take(&mut self.scratch), self.ring.0 / within.0);
        row.clear();
        row.resize(self.columns(), 0);
        terms.iter().for_each(|term| row[term.column as usize] = term.count * factor);
        row.push(left * factor);
        let mark = self.mark();
        let consistent = self.eliminate(&mut row);
        if !consistent {
            self.undo(mark);
        }
        self.scratch = row;
        consistent
    }

    fn eliminate(&mut self, row: &mut [u32]) -> bool {
        let ring = self.ring;
        self.work += 20 + row.len() as u64;
        for column in 0..self.columns() {
            let row = &mut row[column..];
            if row[0] == 0 {
                continue;
            }
            let cost = 12 + row.len() as u64 / 5;
            self.work += cost;
            let old = self.row(column);
            if let Some(old) = old.filter(|old| old[0] == 1 || row[0].is_multiple_of(old[0])) {
                add_multiple(ring, row, ring.0 - row[0] / old[0], old);
                continue;
            }
            // The new row has fewer factors of the prime, and takes over the column.
            let lead = gcd(row[0], ring.0);
            scale(ring, row, ring.inverse(row[0] / lead));
            let (old, start) = (self.starts[column], self.store.len());
            self.work += 2 * cost + 5 * u64::from(ring.0.ilog2());
            self.lead_with(column, row);
            if old != NO_ROW {
                row.copy_from_slice(&self.store[old..][..row.len()]);
                add_multiple(ring, row, ring.0 - row[0] / lead, &self.store[start..]);
            } else if lead > 1 {
                scale(ring, row, ring.0 / lead);
            } else {
                return true;
            }
        }
        row[self.columns()] == 0
    }

    /// Makes `row`, which begins at `column`, the one that leads with it.
    pub(super) fn lead_with(&mut self, column: usize, row: &[u32]) {
        self.log.push((column, self.starts[column]));
        self.starts[column] = self.store.len();
        self.store.extend_from_slice(row);
    }

    /// The present state, for `undo`. It changes exactly when the set of solutions does.
    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// Forgets the congruences that were added since `mark`.
    pub fn undo(&mut self, mark: usize) {
        for (column, old) in self.log.drain(mark..).rev() {
            self.store.truncate(self.starts[column]);
            self.starts[column] = old;
            self.only = None;
        }
    }

    /// The row that leads with `column`, from there to its right-hand side.
    pub fn row(&self, column: usize) -> Option<&[u32]> {
        let start = self.starts[column];
        (start != NO_ROW).then(|| &self.store[start..=start + self.columns() - column])
    }

    /// The modulus up to which the later columns decide this one. It is 1 for a free column.
    pub fn period(&self, column: usize) -> u32 {
        self.row(column).map_or(1, |row| self.ring.0 / row[0])
    }

    /// The residue that `column` must have in its period, given `values` for the later columns
    /// that satisfy their own rows.
    pub fn residue(&self, column: usize, values: &[u32]) -> u32 {
        let Some([lead, counts @ .., left]) = self.row(column) else { return 0 };
        let later = self.ring.sum(counts.iter().copied().zip(values[column + 1..].iter().copied()));
        self.ring.sub(*left, later) / lead
    }

    /// Makes `values` a solution. Free columns keep the values that they have.
    pub fn solve(&mut self, values: &mut [u32]) {
        for column in (0..self.columns()).rev() {
            let kept = values[column] - values[column] % self.period(column);
            values[column] = kept + self.residue(column, values);
        }
        self.work += (self.store.len() / 2 + 15 * self.columns()) as u64;
    }
}
