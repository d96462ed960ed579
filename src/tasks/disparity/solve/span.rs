//! Ranges of district sizes.

use std::cmp::Ordering;

use crate::search::Value;

/// The sizes from `lo` to `hi` voters, both included: those that a plan has, or a window that
/// every district should fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub lo: u64,
    pub hi: u64,
}

impl Span {
    /// The narrowest span that holds all of `sizes`.
    pub fn of(sizes: impl IntoIterator<Item = u64>) -> Self {
        let widen = |span: Self, size| Self { lo: span.lo.min(size), hi: span.hi.max(size) };
        sizes.into_iter().fold(Self { lo: u64::MAX, hi: 0 }, widen)
    }

    /// The whole numbers next to `total / parts`.
    pub fn even(total: u64, parts: usize) -> Self {
        Self { lo: total / parts as u64, hi: total.div_ceil(parts as u64) }
    }

    /// Compares `hi / lo` exactly.
    pub fn compare(self, other: Self) -> Ordering {
        let cross = |a: Self, b: Self| u128::from(a.hi) * u128::from(b.lo);
        cross(self, other).cmp(&cross(other, self))
    }

    pub fn beats(self, other: Self) -> bool {
        self.compare(other).is_lt()
    }

    /// The lowest `lo` with which `hi` beats this span.
    pub fn lo_for(self, hi: u64) -> u64 {
        (u128::from(hi) * u128::from(self.lo) / u128::from(self.hi)) as u64 + 1
    }

    /// The highest `hi` with which `lo` beats this span.
    pub fn hi_for(self, lo: u64) -> u64 {
        let level = (u128::from(lo) * u128::from(self.hi)).div_ceil(self.lo.into());
        level.min(u128::from(u64::MAX / 4)) as u64 - 1
    }

    pub fn value(self) -> Value {
        Value::ratio(self.hi, self.lo)
    }

    pub fn width(self) -> u64 {
        self.hi.saturating_sub(self.lo)
    }

    #[inline]
    pub fn holds(self, size: u64) -> bool {
        self.lo <= size && size <= self.hi
    }

    /// How far outside `size` is.
    #[inline]
    pub fn miss(self, size: u64) -> u64 {
        self.lo.saturating_sub(size) + size.saturating_sub(self.hi)
    }

    /// Wider by `margin` on each side, but never down to an empty district.
    pub fn widened(self, margin: u64) -> Self {
        Self { lo: self.lo.saturating_sub(margin).max(1), hi: self.hi.saturating_add(margin) }
    }

    /// The totals that `count` districts of this window can have.
    #[inline]
    pub fn times(self, count: usize) -> Self {
        Self { lo: self.lo.saturating_mul(count as u64), hi: self.hi.saturating_mul(count as u64) }
    }

    /// The fewest and the most districts of this window that `total` voters make, if any.
    #[inline]
    pub fn counts(self, total: u64) -> Option<Self> {
        let counts = Self { lo: total.div_ceil(self.hi).max(1), hi: total / self.lo };
        (counts.lo <= counts.hi).then_some(counts)
    }

    /// What is left of `total` when a size of this span is taken from it.
    #[inline]
    pub fn left_of(self, total: u64) -> Self {
        Self { lo: total.saturating_sub(self.hi), hi: total.saturating_sub(self.lo) }
    }

    /// The sizes in both. There are none if `lo` comes out above `hi`.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }
}
