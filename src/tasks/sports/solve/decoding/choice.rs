//! Which decoder gets the next attempt at a code.

use super::code::{Attempt, Code};
use super::{dense, sliced, sparse};
use crate::search::Scheduler;

/// A decoder, and its share of the attempts at a code.
struct Decoder {
    share: fn(&Code) -> u64,
    attempt: fn(&mut Attempt),
}

/// The place of the one decoder that does not eliminate.
const SPARSE: usize = 0;

const DECODERS: [Decoder; 6] = [
    Decoder { share: sparse::share, attempt: sparse::grow },
    Decoder { share: |code| 12 * u64::from(sliced::stern_suits(code)), attempt: sliced::stern },
    Decoder { share: |code| u64::from(small(code)), attempt: sliced::brickell },
    Decoder { share: |code| 3 * u64::from(!small(code)), attempt: dense::collinear },
    Decoder {
        share: |code| u64::from(!small(code) && dense::ratios_suit(code)),
        attempt: dense::ratios,
    },
    Decoder {
        share: |code| 16 * u64::from(!small(code) && dense::triples_suit(code)),
        attempt: dense::triples,
    },
];

fn small(code: &Code) -> bool {
    code.field.0 <= sliced::LARGEST_PRIME
}

/// Shares the attempts at one code among the decoders.
pub struct Choice {
    scheduler: Scheduler,
    spent: u64,
}

impl Default for Choice {
    fn default() -> Self {
        Self { scheduler: Scheduler::new(DECODERS.map(|_| 0.0), 0.0), spent: 0 }
    }
}

impl Choice {
    /// Gives the attempt to the decoder that is furthest behind its share.
    pub fn attempt(&mut self, attempt: &mut Attempt) {
        let (code, began) = (attempt.code, attempt.meter.spent());
        // A decoder that eliminates waits until the sparse one has had its share of that set-up.
        let shares = DECODERS.map(|decoder| (decoder.share)(code) as f64);
        let setup = (code.columns as f64).powi(3) / 8.0;
        for (at, &share) in shares.iter().enumerate() {
            let waits = at != SPARSE && self.spent as f64 * share < setup * shares[SPARSE];
            self.scheduler.set_weight(at, if waits { 0.0 } else { share });
        }
        let Some(next) = self.scheduler.next() else { return };
        // The decoders look for a few wrong checks, so first see whether there are any.
        if next != SPARSE {
            let (order, _) = attempt.draw(8);
            attempt.solve(order);
        }
        if attempt.guess.agree < code.checks.len() {
            (DECODERS[next].attempt)(attempt);
        }
        let work = attempt.meter.spent() - began;
        self.spent += work;
        // Better values short of the planted ones say nothing of which decoder will find those.
        self.scheduler.book(next, work, 0.0);
    }
}
