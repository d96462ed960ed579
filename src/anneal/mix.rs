//! Shares a replica's time between the kinds of move, and counts what each achieves.

/// The part of the time that is shared equally. A move that never gains may still be the one that
/// opens the way for the others.
const EQUAL_PART: f64 = 0.5;

/// Units of work between two reviews of the shares, and how much of the past a review keeps.
const REVIEW_EVERY: f64 = 2e6;
const MEMORY: f64 = 0.99;

/// A kind is tried in bursts of about this many units of work, so that looking at the clock costs
/// little and the kinds still take close turns.
const BURST: u64 = 3000;
const MOST_TRIES: u32 = 256;

/// What some tries of one kind came to.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub tries: u64,
    pub accepted: u64,
    /// The sum of the improvements.
    pub gain: f64,
    /// The sum of all accepted changes, with their hints. A move that only takes back its own
    /// losses has much gain, but none of this.
    pub net_gain: f64,
    pub work: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.tries += other.tries;
        self.accepted += other.accepted;
        self.gain += other.gain;
        self.net_gain += other.net_gain;
        self.work += other.work;
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut sum = Self::default();
        tallies.for_each(|tally| sum += tally);
        sum
    }
}

#[derive(Clone, Default)]
struct Kind {
    total: Tally,
    recent_gain: f64,
    recent_work: f64,
    /// 1 over its share of the time.
    stride: f64,
    /// The kind with the least of this goes next.
    due: f64,
    burst: u32,
}

/// A stride scheduler over the kinds of move.
pub(super) struct Mix {
    kinds: Vec<Kind>,
    since_review: f64,
}

impl Mix {
    pub fn new(count: usize) -> Self {
        let kind = Kind { stride: count as f64, burst: 1, ..Kind::default() };
        Self { kinds: vec![kind; count], since_review: 0. }
    }

    /// The kind whose turn it is, and how often to try it.
    #[inline]
    pub fn next(&self) -> (usize, u32) {
        let earlier =
            |a: usize, b: usize| if self.kinds[b].due < self.kinds[a].due { b } else { a };
        let next = (1..self.kinds.len()).fold(0, earlier);
        (next, self.kinds[next].burst)
    }

    #[inline]
    pub fn record(&mut self, kind: usize, tally: Tally) {
        let (kind, work) = (&mut self.kinds[kind], tally.work as f64);
        kind.total += tally;
        kind.recent_gain += tally.net_gain;
        kind.recent_work += work;
        kind.due += work * kind.stride;
        let work_of_burst = tally.work * u64::from(kind.burst);
        if work_of_burst < BURST * tally.tries {
            kind.burst = (kind.burst + 1).min(MOST_TRIES);
        } else if work_of_burst > 2 * BURST * tally.tries {
            kind.burst -= kind.burst / 4 + u32::from(kind.burst > 1);
        }
        self.since_review += work;
        if self.since_review >= REVIEW_EVERY {
            self.review();
        }
    }

    /// Shares all but the equal part in proportion to recent gain for each unit of work.
    #[cold]
    fn review(&mut self) {
        let rate = |kind: &Kind| kind.recent_gain.max(0.) / kind.recent_work.max(1.);
        let (all, equal) = (self.kinds.iter().map(rate).sum::<f64>(), 1. / self.kinds.len() as f64);
        let least_due = self.kinds[self.next().0].due;
        for kind in &mut self.kinds {
            let earned = if all.is_normal() { rate(kind) / all } else { equal };
            kind.stride = 1. / (EQUAL_PART * equal + (1. - EQUAL_PART) * earned);
            kind.due -= least_due;
            kind.recent_gain *= MEMORY;
            kind.recent_work *= MEMORY;
        }
        self.since_review = 0.;
    }

    pub fn total(&self, kind: usize) -> Tally {
        self.kinds[kind].total
    }
}
