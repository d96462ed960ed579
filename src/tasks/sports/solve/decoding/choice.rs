//! Which decoder gets the next attempt at a code.

use super::code::{Attempt, Code};
use super::{dense, sliced, sparse};

/// A decoder, and its share of the attempts at a code.
struct Decoder {
    share: fn(&Code) -> u64,
    attempt: fn(&mut Attempt),
}

/// The place of the one decoder that does not eliminate.
const SPARSE: usize = 0;

const DECODERS: [Decoder; 5] = [
    Decoder { share: sparse::share, attempt: sparse::grow },
    Decoder { share: |code| 12 * u64::from(sliced::stern_suits(code)), attempt: sliced::stern },
    Decoder { share: |code| u64::from(small(code)), attempt: sliced::brickell },
    Decoder { share: |code| 3 * u64::from(!small(code)), attempt: dense::collinear },
    Decoder {
        share: |code| u64::from(!small(code) && dense::ratios_suit(code)),
        attempt: dense::ratios,
    },
];

fn small(code: &Code) -> bool {
    code.field.0 <= sliced::LARGEST_PRIME
}

/// The work that each decoder has had.
#[derive(Default)]
pub struct Choice([u64; DECODERS.len()]);

impl Choice {
    /// Gives the attempt to the decoder that is furthest behind its share.
    pub fn attempt(&mut self, attempt: &mut Attempt) {
        let (code, began) = (attempt.code, attempt.meter.spent());
        // A decoder that eliminates is charged its set-up in advance, which on a large sparse code
        // lets the sparse one go first.
        let setup = (code.columns as u64).pow(3) / 8;
        let behind = |at: usize| {
            let spent = self.0[at] + if at == SPARSE { 0 } else { setup };
            Some((spent.checked_div((DECODERS[at].share)(code))?, at))
        };
        let Some((_, next)) = (0..DECODERS.len()).filter_map(behind).min() else { return };
        // The decoders look for a few wrong checks, so first see whether there are any.
        if next != SPARSE {
            let (order, _) = attempt.draw(8);
            attempt.solve(order);
        }
        if attempt.guess.agree < code.checks.len() {
            (DECODERS[next].attempt)(attempt);
        }
        self.0[next] += attempt.meter.spent() - began;
    }
}
