//! The populations that a district may have.

/// From `lo` to `hi` people, both included. It is empty if `lo` is the larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub lo: i64,
    pub hi: i64,
}

impl Window {
    /// How far `people` lies outside.
    #[inline]
    pub fn excess(self, people: i64) -> i64 {
        (self.lo - people).max(people - self.hi).max(0)
    }

    #[inline]
    pub fn holds(self, people: i64) -> bool {
        self.lo <= people && people <= self.hi
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn middle(self) -> i64 {
        self.lo.midpoint(self.hi)
    }

    /// What so many districts together may have.
    pub fn times(self, districts: usize) -> Self {
        let times = |end: i64| end.saturating_mul(districts as i64).min(1 << 60);
        Self { lo: times(self.lo), hi: times(self.hi) }
    }

    pub fn and(self, other: Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    /// The least window that takes both in.
    pub fn or(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// What districts with these `windows` may have together.
    pub fn sum(windows: impl IntoIterator<Item = Self>) -> Self {
        windows.into_iter().fold(Self { lo: 0, hi: 0 }, |sum, own| Self {
            lo: (sum.lo + own.lo).min(1 << 60),
            hi: (sum.hi + own.hi).min(1 << 60),
        })
    }

    /// What may be taken from `total` so that the rest lies in this window.
    pub fn left_of(self, total: i64) -> Self {
        Self { lo: total - self.hi, hi: total - self.lo }
    }

    /// The same, but reaching at least `reach` from its middle on either side.
    pub fn reaching(self, reach: i64) -> Self {
        Self { lo: self.lo.min(self.middle() - reach), hi: self.hi.max(self.middle() + reach) }
    }

    /// The numbers of districts, 1 or more, that `people` could fill.
    pub fn counts(self, people: i64) -> std::ops::RangeInclusive<usize> {
        let fewest = (people.unsigned_abs().div_ceil(self.hi.max(1) as u64) as usize).max(1);
        fewest..=if self.lo > 0 { (people / self.lo) as usize } else { usize::MAX }
    }
}
