//! Information-set decoding for the primes 2, 3, 5 and 7, on digits packed into bit planes.

mod brickell;
mod digits;
mod stern;
mod tableau;

use super::code::{Attempt, Code};
use crate::tasks::sports::solve::algebra::run;
use brickell::Brickell;
use stern::Stern;

pub const LARGEST_PRIME: u32 = 7;

pub fn brickell(attempt: &mut Attempt) {
    match attempt.code.field.0 {
        2 => run(Brickell::<2, 1>(attempt)),
        3 => run(Brickell::<3, 2>(attempt)),
        5 => run(Brickell::<5, 3>(attempt)),
        _ => run(Brickell::<7, 3>(attempt)),
    }
}

/// Stern's search needs a whole word of spare checks, and enough columns to pair up.
pub fn stern_suits(code: &Code) -> bool {
    code.field.0 == 2 && code.columns >= 24 && code.checks.len() > code.columns + 64
}

pub fn stern(attempt: &mut Attempt) {
    run(Stern(attempt));
}
