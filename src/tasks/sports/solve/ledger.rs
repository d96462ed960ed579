//! Turns what the searches have found into answers, and offers them.

use num_bigint::BigUint;

use super::equations::Bounded;
use crate::search::{Search, Value};
use crate::tasks::sports::answer::{self, FILE_LIMIT};
use crate::tasks::sports::grade;
use crate::tasks::sports::input::Records;

/// The best values so far, for an input with equations.
///
/// The modular search ignores that equations are exact, and the search for equations ignores the
/// sports that are not linked to any. So each piece of linked sports takes the better of the two.
pub struct Ledger<'a> {
    records: &'a Records,
    bounded: &'a Bounded<'a>,
    values: Vec<BigUint>,
    /// For each piece, the records that hold.
    counts: Vec<u64>,
}

impl<'a> Ledger<'a> {
    pub fn new(records: &'a Records, bounded: &'a Bounded) -> Self {
        Self {
            records,
            bounded,
            values: vec![BigUint::ZERO; records.sports()],
            counts: vec![0; records.sports()],
        }
    }

    /// Keeps each piece of these values that is no worse, and offers the whole if it is better.
    pub fn enter(&mut self, values: &[BigUint], method: &'static str, search: &Search) {
        let (before, mut counts) = (self.count(), vec![0; values.len()]);
        for (record, holds) in self.records.iter().zip(grade::holding(self.records, values)) {
            counts[self.bounded.piece_of(record)] += u64::from(holds);
        }
        for (sport, &piece) in self.bounded.pieces().iter().enumerate() {
            if counts[piece] >= self.counts[piece] {
                (self.counts[piece], self.values[sport]) = (counts[piece], values[sport].clone());
            }
        }
        if self.count() > before {
            offer(search, self.count(), method, &self.values);
        }
    }

    pub fn count(&self) -> u64 {
        self.counts.iter().sum()
    }
}

/// Offers the values, if they fit in a file.
pub fn offer(search: &Search, count: u64, method: &'static str, values: &[BigUint]) {
    let bytes = answer::write(values);
    if bytes.len() <= FILE_LIMIT {
        search.offer(Value::whole(count), method, bytes);
    }
}
