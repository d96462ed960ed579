//! What the engine's work costs, in units of about a nanosecond. A model counts none of it.
//!
//! Under a time limit the clock tells. Under `--steps` nothing may depend on the clock, so every
//! try has one fixed price, and a pass over the whole state costs by the length of the answer.

use std::time::{Duration, Instant};

use crate::search::STEP;

/// Under `--steps`: the tries that make a step on each thread, and the price of a byte of answer.
const TRIES_IN_A_STEP: u64 = 20_000;
const UNITS_FOR_A_BYTE: u64 = 20;

/// Prices one thread's work, lap by lap.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch {
    lap_began: Instant,
    /// Under `--steps`, the price of a pass over the state.
    fixed_pass: Option<u64>,
}

impl Stopwatch {
    pub fn new(is_counted: bool, answer_bytes: usize) -> Self {
        let fixed_pass = is_counted.then_some((answer_bytes as u64 + 1) * UNITS_FOR_A_BYTE);
        Self { lap_began: Instant::now(), fixed_pass }
    }

    /// Begins a lap, and gives the nanoseconds of the one before.
    #[inline]
    pub fn lap(&mut self) -> u64 {
        let now = Instant::now();
        (now - std::mem::replace(&mut self.lap_began, now)).as_nanos() as u64 + 1
    }

    /// Leaves time that was spent on something else out of the lap.
    pub fn skip(&mut self, nanoseconds: u64) {
        self.lap_began += Duration::from_nanos(nanoseconds);
    }

    /// The price of so many tries, which took so long.
    #[inline]
    pub fn of_tries(&self, tries: u64, nanoseconds: u64) -> u64 {
        self.fixed_pass.map_or(nanoseconds, |_| tries * (STEP / TRIES_IN_A_STEP))
    }

    /// The price of a pass over the whole state, such as a copy or a recount, which took so long.
    pub fn of_pass(&self, nanoseconds: u64) -> u64 {
        self.fixed_pass.unwrap_or(nanoseconds)
    }
}

/// Keeps a chore to a small part of all work. What it does not use is saved up, so a rare chore
/// never waits.
pub(super) struct Ration {
    /// The work that earns one unit for the chore.
    one_in: i64,
    balance: i64,
}

impl Ration {
    pub fn one_in(one_in: i64) -> Self {
        Self { one_in, balance: 0 }
    }

    #[inline]
    pub fn earn(&mut self, work: u64) {
        self.balance += work as i64;
    }

    pub fn pay(&mut self, work: u64) {
        self.balance -= work as i64 * self.one_in;
    }

    #[inline]
    pub fn allows(&self) -> bool {
        self.balance >= 0
    }
}
