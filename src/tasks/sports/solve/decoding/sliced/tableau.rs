//! A generator matrix in systematic form, on packed digits.

use rand::Rng;

use super::super::code::Attempt;
use super::digits::{Block, DIGITS};

/// In place of a check, for a row or column that stands for none.
const NO_CHECK: usize = usize::MAX;

/// A row for each basis check, and a column for each other check.
///
/// The last row holds the errors of the values that satisfy the basis. Adding a multiple of
/// another row to it gives the errors when that row's check is wrong instead.
pub struct Tableau<const P: u32, const B: usize> {
    /// Blocks in each row.
    pub blocks: usize,
    pub entries: Vec<Block<P, B>>,
    /// The check of each row but the last.
    pub basis: Vec<usize>,
    /// The check of each column.
    pub others: Vec<usize>,
    /// Basis checks that are taken as right, and so have no row.
    trusted: Vec<usize>,
    /// The multiples of the pivot row.
    multiples: Vec<Block<P, B>>,
    /// The fewest errors of any combination that has been solved.
    fewest: usize,
}

impl<const P: u32, const B: usize> Tableau<P, B> {
    /// A tableau with a random basis and at most `blocks` blocks a row. None if the search halts,
    /// or there is nothing to swap.
    #[inline(always)]
    pub fn new(attempt: &mut Attempt, blocks: usize) -> Option<Self> {
        let (code, began) = (attempt.code, attempt.meter.spent());
        let (order, trusted) = attempt.draw(blocks * DIGITS);
        let mut full = Self::blank(vec![NO_CHECK; code.columns], order.clone(), Vec::new());
        for (column, check) in order.iter().map(|&check| &code.checks[check]).enumerate() {
            check.terms.iter().for_each(|term| full.set(term.column as usize, column, term.count));
            full.set(code.columns, column, check.left);
        }
        let (mut free, mut rows, mut columns) =
            (Vec::from_iter(0..code.columns), Vec::new(), Vec::new());
        for (column, &check) in order.iter().enumerate() {
            let Some(at) = free.iter().position(|&row| full.get(row, column) != 0) else {
                columns.push(column);
                continue;
            };
            let row = free.swap_remove(at);
            attempt.meter.spend(full.pivot(row, column));
            if attempt.meter.halted() {
                return None;
            }
            if column < trusted { full.trusted.push(check) } else { rows.push(row) }
        }
        columns.truncate(blocks * DIGITS);
        let basis = rows.iter().map(|&row| full.basis[row]).collect();
        let others = columns.iter().map(|&column| order[column]).collect();
        let mut tableau = Self::blank(basis, others, full.trusted.clone());
        for (to, &from) in rows.iter().chain([&code.columns]).enumerate() {
            for (at, &column) in columns.iter().enumerate() {
                tableau.set(to, at, full.get(from, column));
            }
        }
        attempt.meter.spend((4 * B * order.len() * (code.columns + 1)) as u64);
        attempt.repay(attempt.meter.spent() - began);
        (!rows.is_empty() && !columns.is_empty()).then_some(tableau)
    }

    fn blank(basis: Vec<usize>, others: Vec<usize>, trusted: Vec<usize>) -> Self {
        let blocks = others.len().div_ceil(DIGITS);
        let [entries, multiples] =
            [basis.len() + 1, P as usize].map(|rows| vec![Block::ZERO; rows * blocks]);
        Self { blocks, entries, basis, others, trusted, multiples, fewest: usize::MAX }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Block<P, B>] {
        &self.entries[row * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    fn get(&self, row: usize, column: usize) -> u32 {
        self.entries[row * self.blocks + column / DIGITS].get(column)
    }

    #[inline(always)]
    fn set(&mut self, row: usize, column: usize, digit: u32) {
        self.entries[row * self.blocks + column / DIGITS].set(column, digit);
    }

    /// Swaps the row of errors into the basis, so that all rows are alike. A combination of them
    /// then stands for some values only if it is not 0 in the column that is returned.
    #[inline(always)]
    pub fn level(&mut self) -> Option<usize> {
        let row = self.basis.len();
        let column = (0..self.others.len()).rfind(|&column| self.get(row, column) != 0)?;
        self.basis.push(NO_CHECK);
        self.pivot(row, column);
        Some(column)
    }

    /// Makes about `count` random swaps between the basis and the other checks.
    #[inline(always)]
    pub fn shuffle(&mut self, count: usize, attempt: &mut Attempt) {
        for _ in 0..count {
            let row = attempt.stream.random_range(0..self.basis.len());
            let start = attempt.stream.random_range(0..self.others.len());
            let mut columns = (start..self.others.len()).chain(0..start);
            attempt.meter.spend(30);
            let usable =
                |&column: &usize| self.get(row, column) != 0 && self.others[column] != NO_CHECK;
            if let Some(column) = columns.find(usable) {
                attempt.meter.spend(self.pivot(row, column));
            }
        }
    }

    /// Swaps a row's check with a column's, and returns the work.
    #[inline(always)]
    fn pivot(&mut self, row: usize, column: usize) -> u64 {
        let (lead, blocks) = (self.get(row, column), self.blocks);
        // With the pivot taken out of its row, the column comes out as that of the outgoing check.
        self.set(row, column, 0);
        for block in 0..blocks {
            let (step, mut sum) = (self.row(row)[block], Block::ZERO);
            for times in 1..P {
                sum = sum.plus(&step);
                self.multiples[((P - times) * lead % P) as usize * blocks + block] = sum;
            }
        }
        if blocks == 1 {
            for block in &mut self.entries {
                *block = block.plus(&self.multiples[block.get(column) as usize]);
            }
        } else {
            for row in self.entries.chunks_exact_mut(blocks) {
                let multiple =
                    &self.multiples[row[column / DIGITS].get(column) as usize * blocks..];
                for (block, other) in row.iter_mut().zip(multiple) {
                    *block = block.plus(other);
                }
            }
        }
        self.set(row, column, P - lead);
        std::mem::swap(&mut self.basis[row], &mut self.others[column]);
        (20 + self.entries.len() * (1 + B * B)) as u64
    }

    /// Solves the checks that a combination of rows leaves right, if it could be the best so far.
    /// It has `errors` in the columns where `wrong` says so, and one for each of its `rows`.
    pub fn offer(
        &mut self,
        rows: &[usize],
        errors: u32,
        wrong: impl Fn(usize) -> bool,
        attempt: &mut Attempt,
    ) {
        let errors = errors as usize + rows.len();
        if errors > self.allowed(attempt) {
            return;
        }
        self.fewest = errors;
        let basis = self.basis.iter().enumerate().filter(|(row, _)| !rows.contains(row));
        let others = self.others.iter().enumerate().filter(|&(column, _)| !wrong(column));
        attempt.solve(
            self.trusted.iter().copied().chain(basis.chain(others).map(|(_, &check)| check)),
        );
    }

    /// The most errors that a combination worth solving can have.
    #[inline(always)]
    pub fn allowed(&self, attempt: &Attempt) -> usize {
        let (all, seen) = (attempt.code.checks.len(), self.basis.len() + self.others.len());
        let errors = (all - attempt.guess.agree) * seen / (all - self.trusted.len());
        errors.min(self.fewest).saturating_sub(1)
    }
}
