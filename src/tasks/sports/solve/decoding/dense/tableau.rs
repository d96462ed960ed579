//! Relations between a basis of checks and further checks, modulo an odd prime.

use rand::Rng;

use super::super::code::Attempt;
use crate::tasks::sports::solve::algebra::{Kernel, Lanes, Montgomery, WIDEST, cross, run};

/// The errors of the checks satisfy each row: its entries times the basis checks' errors add up
/// to a multiple of the error of the row's own check. Rows and columns have arbitrary scales.
#[derive(Clone)]
pub struct Tableau {
    pub field: Montgomery,
    /// Basis checks that are taken as right, and so have no column.
    pub trusted: Vec<usize>,
    /// The check of each column.
    pub basis: Vec<usize>,
    /// The check of each row.
    pub relations: Vec<usize>,
    stride: usize,
    entries: Vec<u32>,
    /// For choosing rows of the parent.
    order: Vec<usize>,
}

impl Tableau {
    /// A tableau with a random basis and about `spare` rows. None if the search halts.
    pub fn root(attempt: &mut Attempt, spare: usize) -> Option<Self> {
        const UNSET: usize = usize::MAX;
        let (code, (mut relations, trusted)) = (attempt.code, attempt.draw(spare));
        let (sure, stride) =
            (relations[..trusted].to_vec(), (code.columns + 1).next_multiple_of(WIDEST));
        relations.reverse();
        let mut entries = vec![0; relations.len() * stride];
        for (row, &check) in entries.chunks_mut(stride).zip(&relations) {
            code.checks[check].terms.iter().for_each(|term| row[term.column as usize] = term.count);
            row[code.columns] = code.checks[check].left;
        }
        let (field, basis) = (Montgomery::new(code.field), vec![UNSET; code.columns + 1]);
        let mut full = Self {
            field,
            trusted: Vec::new(),
            basis,
            relations,
            stride,
            entries,
            order: Vec::new(),
        };
        for row in (0..full.relations.len()).rev() {
            let free = |&column: &usize| full.basis[column] == UNSET && full.row(row)[column] != 0;
            attempt.meter.spend(3 * stride as u64);
            if let Some(column) = (0..=code.columns).find(free) {
                attempt.meter.spend(full.swap_in(row, column));
            }
            if attempt.meter.halted() {
                return None;
            }
        }
        let (trusted, columns): (Vec<usize>, Vec<usize>) = (0..=code.columns)
            .filter(|&column| full.basis[column] != UNSET)
            .partition(|&column| sure.contains(&full.basis[column]));
        let checks = |columns: &[usize]| columns.iter().map(|&column| full.basis[column]).collect();
        let stride = columns.len().max(1).next_multiple_of(WIDEST);
        let mut entries = vec![0; full.relations.len() * stride];
        for (row, to) in entries.chunks_mut(stride).enumerate() {
            to.iter_mut().zip(&columns).for_each(|(to, &column)| *to = full.row(row)[column]);
        }
        Some(Self { trusted: checks(&trusted), basis: checks(&columns), stride, entries, ..full })
    }

    /// A tableau with the same columns and no rows.
    pub fn empty(&self) -> Self {
        let (trusted, basis) = (self.trusted.clone(), self.basis.clone());
        Self {
            trusted,
            basis,
            relations: Vec::new(),
            entries: Vec::new(),
            order: Vec::new(),
            ..*self
        }
    }

    /// Padded with zeros to whole vectors.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.entries[row * self.stride..][..self.stride]
    }

    /// Each column, padded with zeros to `height`.
    pub fn columns(&self, height: usize) -> Vec<Vec<u32>> {
        let mut columns = vec![vec![0; height]; self.basis.len()];
        for (row, entries) in self.entries.chunks(self.stride).enumerate() {
            columns.iter_mut().zip(entries).for_each(|(column, &entry)| column[row] = entry);
        }
        columns
    }

    /// The checks that are right if only these columns are `wrong`, and these `rows` are not.
    pub fn right(
        &self,
        wrong: &[usize],
        rows: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        let columns = (0..self.basis.len()).filter(|column| !wrong.contains(column));
        let basis = self.trusted.iter().copied().chain(columns.map(|column| self.basis[column]));
        basis.chain(rows.map(|row| self.relations[row]))
    }

    /// How many rows must agree, with so many columns `wrong`, to beat the best guess if the rows
    /// are typical of all checks.
    pub fn votes_to_beat(&self, wrong: usize, attempt: &Attempt) -> usize {
        let sure = (self.trusted.len() + self.basis.len()).saturating_sub(wrong);
        let spare = (attempt.code.checks.len() - sure).saturating_sub(wrong).max(1);
        (attempt.guess.agree.saturating_sub(sure) * self.relations.len() / spare).max(1) + 1
    }

    /// Makes about `count` random exchanges between the basis and the rows. No check is dropped.
    pub fn shuffle(&mut self, count: usize, attempt: &mut Attempt) {
        for _ in 0..count {
            let row = attempt.stream.random_range(0..self.relations.len());
            let column = attempt.stream.random_range(0..self.basis.len());
            if self.row(row)[column] != 0 {
                attempt.meter.spend(self.exchange(row, column));
            }
        }
    }

    /// Becomes a child of `parent`: `swaps` of its rows go into the basis, and `keep` others stay.
    pub fn branch(&mut self, parent: &Self, swaps: usize, keep: usize, attempt: &mut Attempt) {
        self.basis.copy_from_slice(&parent.basis);
        self.relations.clear();
        self.entries.clear();
        if self.order.is_empty() {
            self.order.extend(0..parent.relations.len());
        }
        for at in 0..swaps + keep {
            let other = attempt.stream.random_range(at..self.order.len());
            self.order.swap(at, other);
            self.relations.push(parent.relations[self.order[at]]);
            self.entries.extend_from_slice(parent.row(self.order[at]));
        }
        let mut work = ((swaps + keep) * (8 + self.stride / 16)) as u64;
        for row in (keep..swaps + keep).rev() {
            let (start, width) =
                (attempt.stream.random_range(0..self.basis.len()), self.basis.len());
            match (start..width).chain(0..start).find(|&column| self.row(row)[column] != 0) {
                Some(column) => work += self.swap_in(row, column),
                None => self.drop_last_row(),
            }
        }
        attempt.meter.spend(work);
    }

    /// Puts a row's check in the basis in place of a column's, which is dropped. Returns the work.
    fn swap_in(&mut self, row: usize, column: usize) -> u64 {
        let work = self.exchange(row, column);
        self.drop_last_row();
        work
    }

    /// Puts a row's check in the basis, and the column's check in the last row. Returns the work.
    fn exchange(&mut self, row: usize, column: usize) -> u64 {
        let last = self.relations.len() - 1;
        let (others, pivot) = self.entries.split_at_mut(last * self.stride);
        if row < last {
            others[row * self.stride..][..self.stride].swap_with_slice(pivot);
        }
        let (field, stride, width) = (self.field, self.stride, self.basis.len());
        run(Eliminate { field, others, pivot, column, stride, width });
        self.relations.swap(row, last);
        std::mem::swap(&mut self.basis[column], &mut self.relations[last]);
        (15 + last * (3 + width / 5)) as u64
    }

    fn drop_last_row(&mut self) {
        self.relations.pop();
        self.entries.truncate(self.relations.len() * self.stride);
    }
}

struct Eliminate<'a> {
    field: Montgomery,
    others: &'a mut [u32],
    pivot: &'a mut [u32],
    column: usize,
    stride: usize,
    width: usize,
}

impl Kernel for Eliminate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { field, others, pivot, column, stride, width } = self;
        // With the pivot taken out of its row, the column comes out as that of the new basis check.
        let lead = field.modulus - std::mem::take(&mut pivot[column]);
        let pivot = &mut pivot[..width.next_multiple_of(L::COUNT)];
        for row in others.chunks_exact_mut(stride) {
            let entry = row[column];
            if entry != 0 {
                cross::<L>(field, lead, row, entry, pivot);
            }
        }
        pivot[column] = lead;
    }
}
