//! What a move gets from the search: random numbers, and a verdict on its change.

use rand::RngCore;

use crate::search::{Goal, Stream};

/// One try of one move. It gives random numbers, and decides whether the move is made.
///
/// It is also a [`rand::Rng`]. A move that takes all its randomness from here repeats under
/// `--steps`.
pub struct Turn {
    stream: Stream,
    /// A second, cheaper generator for the verdicts.
    verdict_bits: u64,
    /// 1 or −1, which turns a change in score into a gain.
    sign: f64,
    /// What a unit of hint counts for at present.
    hint_weight: f64,
    temperature: f64,
    /// The least gain that this try accepts. It is 0 or less.
    least_gain: f64,
    /// The gain in score of this try, if it was accepted.
    accepted: Option<f64>,
    /// The gain, with its hint, that was last asked about.
    last_asked: f64,
}

impl Turn {
    /// A random number from 0 to `count − 1`, and 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.stream.next_u64()) * count as u128) >> 64) as usize
    }

    /// A random item, or none of an empty slice.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Whether to make a move that changes the score by `change`: the new score less the old one.
    ///
    /// After a yes the state must be the new one, and after a no the old one. A move that finds
    /// nothing to do just returns. One try may be accepted only once.
    #[inline]
    #[must_use]
    pub fn accept(&mut self, change: f64) -> bool {
        self.accept_with_hint(change, 0.)
    }

    /// The same, where the move has a merit that the score does not show yet, such as room that it
    /// frees. `hint` is that merit in units of score, with the sign that a change would have.
    ///
    /// It sways the verdict as the change does, fades as the search cools, and is never part of
    /// the score. Undoing a move should have the opposite hint.
    #[inline]
    #[must_use]
    pub fn accept_with_hint(&mut self, change: f64, hint: f64) -> bool {
        let is_accepted = self.would_accept(change, hint);
        if is_accepted {
            self.accepted = Some(self.sign * change);
        }
        is_accepted
    }

    /// The verdict that this try would give, without making the move. Ask with a cheap, hopeful
    /// estimate, to skip costly work that is bound to be refused.
    #[inline]
    #[must_use]
    pub fn would_accept(&mut self, change: f64, hint: f64) -> bool {
        let gain = self.sign * (change + self.hint_weight * hint);
        self.last_asked = gain;
        gain >= self.least_gain
    }

    pub(super) fn new(mut stream: Stream, goal: Goal) -> Self {
        Self {
            verdict_bits: stream.next_u64() | 1,
            stream,
            sign: sign(goal),
            hint_weight: 1.,
            temperature: 0.,
            least_gain: 0.,
            accepted: None,
            last_asked: 0.,
        }
    }

    pub(super) fn set_climate(&mut self, temperature: f64, hint_weight: f64) {
        (self.temperature, self.hint_weight) = (temperature, hint_weight);
    }

    /// Begins a try. By Metropolis's rule, a loss is accepted with probability exp(−loss / T);
    /// drawing the largest such loss beforehand comes to the same.
    #[inline]
    pub(super) fn begin(&mut self) {
        self.verdict_bits = self.verdict_bits.wrapping_mul(0xd134_2543_de82_ef95);
        self.least_gain = self.temperature * log_of_uniform(self.verdict_bits);
    }

    /// Ends a try, with its gain if it was accepted: in score alone, and with its hint.
    #[inline]
    pub(super) fn end(&mut self) -> Option<(f64, f64)> {
        self.accepted.take().map(|gain| (gain, self.last_asked))
    }

    /// The loss that was last asked about, if there was one since the last call.
    pub(super) fn take_loss(&mut self) -> Option<f64> {
        Some(-std::mem::take(&mut self.last_asked)).filter(|loss| *loss > 0. && loss.is_finite())
    }
}

/// What a score is multiplied by, so that more is better.
pub(super) fn sign(goal: Goal) -> f64 {
    if goal == Goal::Max { 1. } else { -1. }
}

/// The natural logarithm of a uniform number from 0 to 1, to within 0.06. A float's bits are
/// nearly its binary logarithm; this is several times as fast as `ln`, and the same everywhere.
#[inline]
fn log_of_uniform(bits: u64) -> f64 {
    const ONE: f32 = (1u32 << 31) as f32;
    let uniform = (bits >> 33) as i32 as f32;
    let log = uniform.to_bits() as i32 - ONE.to_bits() as i32;
    f64::from(log) * (std::f64::consts::LN_2 / f64::from(1 << 23))
}

impl RngCore for Turn {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.stream.next_u32()
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.stream.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.stream.fill_bytes(bytes);
    }
}
