//! Counted work, which stands in for the clock wherever a result depends on it.

use super::SharedState;

/// Units of work in one step. A unit is about a nanosecond.
pub(crate) const STEP: u64 = 10_000_000;

/// Units between two looks at the clock.
const GLANCE: u64 = 500_000;

/// Counts one worker's work in one round.
///
/// A unit is about a nanosecond of work. Decisions that rest on units alone repeat exactly,
/// however loaded the machine is.
pub struct Meter<'a> {
    shared: &'a SharedState,
    allowance: u64,
    spent: u64,
    next_glance: u64,
    halted: bool,
}

impl<'a> Meter<'a> {
    pub(super) fn new(shared: &'a SharedState, allowance: u64) -> Self {
        Self { shared, allowance, spent: 0, next_glance: GLANCE, halted: shared.halted() }
    }

    /// Counts `units` of work. Cheap enough for an inner loop.
    #[inline]
    pub fn spend(&mut self, units: u64) {
        self.spent += units;
        if self.spent >= self.next_glance {
            self.glance();
        }
    }

    /// Looks at the clock now, for work whose units may be far from nanoseconds.
    #[cold]
    pub(crate) fn glance(&mut self) {
        self.next_glance = self.spent + GLANCE;
        self.halted = self.shared.halted();
    }

    /// Whether the round goes on. When it does not, return at the next convenient point.
    #[inline]
    pub fn running(&self) -> bool {
        self.spent < self.allowance && !self.halted
    }

    /// Whether time is up or the user has interrupted: drop even unfinished work, and return.
    #[inline]
    pub(crate) fn halted(&self) -> bool {
        self.halted
    }

    /// Units counted so far in this round.
    #[inline]
    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }
}
