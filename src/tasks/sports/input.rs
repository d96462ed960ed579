//! The input: monthly records, and the thresholds of the score.

use crate::{Fault, Numbers};

/// The largest count, price or number of points left.
pub(super) const LARGEST: u32 = i32::MAX as u32;

/// The most numbers that the records may have in all.
const MOST_NUMBERS: u64 = 200_000_000;

/// One month: it holds when Σ count × value = k × price + left for some k ≥ 0.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub counts: &'a [u32],
    pub price: u32,
    pub left: u32,
}

impl<'a> Record<'a> {
    /// Each sport that was played, with its count.
    pub fn played(self) -> impl Iterator<Item = (usize, u32)> + 'a {
        self.counts.iter().copied().enumerate().filter(|&(_, count)| count > 0)
    }
}

/// A table of records over the same sports.
pub(super) struct Records {
    sports: usize,
    /// For each record: its counts, its price and its points left.
    numbers: Vec<u32>,
}

impl Records {
    pub fn new(sports: usize) -> Self {
        Self { sports, numbers: Vec::new() }
    }

    pub fn push(&mut self, counts: impl IntoIterator<Item = u32>, price: u32, left: u32) {
        self.numbers.extend(counts.into_iter().chain([price, left]));
        debug_assert_eq!(self.numbers.len() % (self.sports + 2), 0);
    }

    pub fn sports(&self) -> usize {
        self.sports
    }

    pub fn len(&self) -> usize {
        self.numbers.len() / (self.sports + 2)
    }

    pub fn get(&self, index: usize) -> Record<'_> {
        let (counts, rest) = self.numbers[index * (self.sports + 2)..].split_at(self.sports);
        Record { counts, price: rest[0], left: rest[1] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// The records, and the thresholds for 3 to 10 points.
pub(super) fn read(text: &[u8]) -> Result<(Records, Vec<u64>), Fault> {
    let mut reader = Numbers::new(text);
    let sports = reader.next("the number of sports", 1..=MOST_NUMBERS)?;
    let months = reader.next("the number of records", 1..=MOST_NUMBERS)?;
    let count = months * (sports + 2);
    if count > MOST_NUMBERS {
        return Err(reader.fault(format!(
            "{months} records of {sports} sports are {count} numbers; the limit is {MOST_NUMBERS}"
        )));
    }
    let sports = sports as usize;
    let numbers = reader.many(count as usize, 0..=LARGEST, |index| {
        let (record, place) = (index / (sports + 2) + 1, index % (sports + 2));
        match place.checked_sub(sports) {
            None => format!("the count of sport {} in record {record}", place + 1),
            Some(0) => format!("the price in record {record}"),
            Some(_) => format!("the number of points left in record {record}"),
        }
    })?;
    let thresholds = (3..=10)
        .map(|points| reader.next(format_args!("the threshold for {points} points"), 0..=u64::MAX))
        .collect::<Result<_, _>>()?;
    reader.finish()?;
    Ok((Records { sports, numbers }, thresholds))
}
