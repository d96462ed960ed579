//! Decoding for records of a few sports each: guess a small core, and spread from it.
//!
//! A core is a few checks that between them fix all of their sports: a short cycle when records
//! have two sports, and some 15 to 20 checks when they have three. If those are all right, values
//! spread from them by different paths will soon meet and agree, which chance rarely does when the
//! prime is large. What is confirmed so is spread further, and a vote settles the rest. A try
//! costs a few microseconds, however large the code is.

mod core;
mod net;
mod spread;

use self::core::Cores;
use super::code::{Attempt, Code};
use net::Net;
use rand::seq::IndexedRandom;
use spread::Spread;

/// The most terms in an average check.
const MOST_TERMS: usize = 5;
/// Below this prime, agreement by chance is too common to go by.
const LEAST_PRIME: u32 = 50;

pub fn suits(code: &Code) -> bool {
    code.field.0 >= LEAST_PRIME
        && code.columns >= 24
        && code.terms <= MOST_TERMS * code.checks.len()
}

pub fn grow(attempt: &mut Attempt) {
    let (code, began) = (attempt.code, attempt.meter.spent());
    let net = Net::new(code, attempt.meter);
    attempt.repay(4 * (attempt.meter.spent() - began));
    // Nothing says how many records are wrong, so each attempt tries other settings.
    let skip = *[0, 0, 0, 1, 2].choose(attempt.stream).unwrap_or(&0);
    let reach = code.columns.isqrt() * if code.terms > 2 * code.checks.len() { 10 } else { 40 };
    let (mut cores, mut spread) = (Cores::new(&net), Spread::new(&net));
    while attempt.running() {
        let Some(core) = cores.draw(skip, attempt) else { continue };
        if spread.confirms(&core, reach, attempt.meter) {
            let values = spread.complete(attempt.meter);
            attempt.consider(values);
        }
    }
}
