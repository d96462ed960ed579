//! The task as a whole: reading, grading and solving, checked against the statement.

mod brute;
mod files;
mod structures;

use num_bigint::BigUint;
use rand::SeedableRng;

use super::input::{Record, Records};
use super::{answer, solve};
use crate::Stream;
use crate::search::{Goal, trial};

fn stream(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

/// Each row is a record's counts, price and points left.
fn table(rows: &[&[u32]]) -> Records {
    let mut records = Records::new(rows[0].len() - 2);
    for row in rows {
        let [counts @ .., price, left] = row else { unreachable!() };
        records.push(counts.iter().copied(), *price, *left);
    }
    records
}

/// The statement's rule, in plain long arithmetic.
fn by_statement(Record { counts, price, left }: Record, values: &[BigUint]) -> bool {
    let total: BigUint = counts.iter().zip(values).map(|(&count, value)| count * value).sum();
    let left = BigUint::from(left);
    total == left || total > left && price > 0 && (total - left) % price == BigUint::ZERO
}

struct Solved {
    answer: Vec<u8>,
    count: usize,
    bound: usize,
}

/// Runs the solver, and checks that its answer is valid and worth what it claims.
fn solved(records: &Records, seed: u64, steps: u64, start: Option<&[u8]>) -> Solved {
    let outcome =
        trial::run(Goal::Max, seed, steps, start, |search| solve::solve(records, search).unwrap());
    let (values, plain) = answer::read(records, &outcome.answer).unwrap();
    assert_eq!(plain, outcome.answer);
    let count = records.iter().filter(|&record| by_statement(record, &values)).count();
    assert_eq!(outcome.value.to_whole(), Some(count as i64));
    let bound = outcome.bound.unwrap().to_whole().unwrap() as usize;
    assert!(bound >= count);
    Solved { answer: outcome.answer, count, bound }
}
