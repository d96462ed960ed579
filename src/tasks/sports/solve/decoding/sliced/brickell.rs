//! Lee and Brickell's search: try every way for two records of the basis to be wrong.
//!
//! Each candidate is first counted on one word, and only the best few in a hundred on all. That
//! takes under a nanosecond, and makes no assumption on how many records are wrong, so it is the
//! method of choice when nothing is planted.

use rand::Rng;

use super::super::super::algebra::{Kernel, Lanes};
use super::super::code::Attempt;
use super::digits::{Block, DIGITS, distance};
use super::tableau::Tableau;

/// The most blocks in a row.
const BLOCKS: usize = 8;
/// How far above the mean a candidate's first word must be, in standard deviations.
const PROMISE: f64 = 1.9;
/// Candidates that are gathered before they are counted in full.
const GATHERED: usize = 1024;

pub struct Brickell<'r, 'a, 'm, const P: u32, const B: usize>(pub &'r mut Attempt<'a, 'm>);

impl<const P: u32, const B: usize> Kernel for Brickell<'_, '_, '_, P, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let attempt = self.0;
        let Some(mut tableau) = Tableau::<P, B>::new(attempt, BLOCKS) else { return };
        let (rows, blocks, each) = (tableau.basis.len(), tableau.blocks, P as usize - 1);
        let (width, chance) = (tableau.others.len().min(64) as f64, 1.0 / f64::from(P));
        let limit =
            (width * (1.0 - chance) - PROMISE * (width * chance * (1.0 - chance)).sqrt()) as u32;
        // Each multiple of each row, and last a row of zeros; and the same plus the errors.
        let mut multiples = vec![Block::<P, B>::ZERO; (rows * each + 1) * blocks];
        let mut sums = multiples.clone();
        let mut heads = vec![[0; B]; rows * each + 1];
        let mut gathered = vec![(0u32, 0u32); GATHERED + heads.len()];
        while attempt.running() {
            tableau.shuffle(rows.div_ceil(10), attempt);
            for (row, block) in (0..rows).flat_map(|row| (0..blocks).map(move |block| (row, block)))
            {
                let (step, mut multiple) = (tableau.row(row)[block], Block::ZERO);
                for entry in row * each..(row + 1) * each {
                    multiple = multiple.plus(&step);
                    multiples[entry * blocks + block] = multiple;
                    sums[entry * blocks + block] = multiple.plus(&tableau.row(rows)[block]);
                }
            }
            let word =
                attempt.stream.random_range(0..(tableau.others.len().min(DIGITS) / 64).max(1));
            for (head, multiple) in heads.iter_mut().zip(multiples.chunks_exact(blocks)) {
                *head = multiple[0].word(word);
            }
            let (mut count, mut work) = (0, multiples.len() * 3 * B * B);
            for entry in 0..rows * each {
                let (probe, later) = (sums[entry * blocks].word(word), (entry / each + 1) * each);
                for (other, &head) in (later as u32..).zip(&heads[later..]) {
                    gathered[count] = (entry as u32, other);
                    count += usize::from(distance(probe, head) <= limit);
                }
                work += 5 + (heads.len() - later) * (1 + B) / 4;
                if count < GATHERED && entry + 1 < rows * each {
                    continue;
                }
                attempt.meter.spend((std::mem::take(&mut work) + count * blocks * 3 * B) as u64);
                let allowed = tableau.allowed(attempt);
                for &(entry, other) in &gathered[..std::mem::take(&mut count)] {
                    let (entry, other) = (entry as usize, other as usize);
                    let (a, b) =
                        (&sums[entry * blocks..][..blocks], &multiples[other * blocks..][..blocks]);
                    let mut errors = 0;
                    for (a, b) in a.iter().zip(b) {
                        errors += a.distance(b);
                    }
                    if (errors as usize) < allowed {
                        let wrong = |column: usize| {
                            a[column / DIGITS].get(column) != b[column / DIGITS].get(column)
                        };
                        let both = [entry / each, other / each];
                        tableau.offer(
                            &both[..1 + usize::from(both[1] < rows)],
                            errors,
                            wrong,
                            attempt,
                        );
                    }
                }
                if attempt.meter.halted() {
                    return;
                }
            }
        }
    }
}
