//! Lee and Brickell's search: try every way for two records of the basis to be wrong.
//!
//! Each candidate is first counted on one word, and only the best few in a hundred on all. That
//! takes under a nanosecond, and makes no assumption on how many records are wrong, so it is the
//! method of choice when nothing is planted.

use rand::Rng;

use super::super::code::Attempt;
use super::digits::{Block, DIGITS, distance};
use super::tableau::Tableau;
use crate::tasks::sports::solve::algebra::{Kernel, Lanes, run};

/// The most blocks in a row.
const BLOCKS: usize = 8;
/// How far above the mean a candidate's first word must be, in standard deviations.
const PROMISE: f64 = 1.9;
/// Candidates that are sifted together, one for each bit of a byte.
const RUN: usize = 8;
/// Runs that are gathered before they are counted in full.
const GATHERED: usize = 1024;

pub struct Brickell<'r, 'a, 'm, const P: u32, const B: usize>(pub &'r mut Attempt<'a, 'm>);

impl<const P: u32, const B: usize> Kernel for Brickell<'_, '_, '_, P, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let attempt = self.0;
        let Some(mut tableau) = Tableau::<P, B>::new(attempt, BLOCKS) else { return };
        let mut lists = Lists::new(&tableau);
        while attempt.running() {
            tableau.shuffle(tableau.basis.len().div_ceil(10), attempt);
            let words = (tableau.others.len().min(DIGITS) / 64).max(1);
            lists.fill(&tableau, attempt.stream.random_range(0..words));
            attempt.meter.spend((lists.sums.len() * 3 * B * B) as u64);
            let mut next = 0;
            while next < lists.probes.len() && !attempt.meter.halted() {
                let (sifted, gathered, work) = run(Sift { lists: &mut lists, first: next });
                attempt
                    .meter
                    .spend((work * (1 + B) / 4 + gathered * tableau.blocks * 4 * B) as u64);
                lists.count(gathered, &mut tableau, attempt);
                next = sifted;
            }
        }
    }
}

/// Promising candidates: an entry of `sums`, with some of a run of `multiples`.
#[derive(Clone, Copy, Default)]
struct Gathered {
    sum: u32,
    first: u32,
    bits: u32,
}

/// A candidate's errors are where an entry of `sums` differs from a later entry of `multiples`.
struct Lists<const P: u32, const B: usize> {
    /// Each multiple of each row, and then rows of zeros to fill the last run.
    multiples: Vec<Block<P, B>>,
    /// Each multiple plus the errors.
    sums: Vec<Block<P, B>>,
    /// One word of each multiple, and of each sum.
    heads: Vec<[u64; B]>,
    probes: Vec<[u64; B]>,
    /// The most errors in that word of a promising candidate.
    limit: u32,
    gathered: Vec<Gathered>,
}

impl<const P: u32, const B: usize> Lists<P, B> {
    const EACH: usize = P as usize - 1;

    fn new(tableau: &Tableau<P, B>) -> Self {
        let entries = tableau.basis.len() * Self::EACH;
        let (width, wrong) = (tableau.others.len().min(64) as f64, 1.0 - 1.0 / f64::from(P));
        Self {
            multiples: vec![Block::ZERO; (entries + RUN) * tableau.blocks],
            sums: vec![Block::ZERO; entries * tableau.blocks],
            heads: vec![[0; B]; entries + RUN],
            probes: vec![[0; B]; entries],
            limit: (width * wrong - PROMISE * (width * wrong * (1.0 - wrong)).sqrt()) as u32,
            gathered: vec![Gathered::default(); GATHERED + entries / RUN + 2],
        }
    }

    #[inline(always)]
    fn fill(&mut self, tableau: &Tableau<P, B>, word: usize) {
        let (rows, blocks) = (tableau.basis.len(), tableau.blocks);
        for (block, errors) in tableau.row(rows).iter().enumerate() {
            for row in 0..rows {
                let (step, mut multiple) = (&tableau.entries[row * blocks + block], Block::ZERO);
                for entry in (0..Self::EACH).map(|times| row * Self::EACH + times) {
                    multiple = multiple.plus(step);
                    self.multiples[entry * blocks + block] = multiple;
                    self.sums[entry * blocks + block] = multiple.plus(errors);
                }
            }
        }
        for (entry, (head, probe)) in self.heads.iter_mut().zip(&mut self.probes).enumerate() {
            (*head, *probe) =
                (self.multiples[entry * blocks].word(word), self.sums[entry * blocks].word(word));
        }
    }

    /// Counts the gathered candidates in full, and offers those that are good enough.
    #[inline(always)]
    fn count(&self, gathered: usize, tableau: &mut Tableau<P, B>, attempt: &mut Attempt) {
        let (blocks, allowed) = (tableau.blocks, tableau.allowed(attempt));
        for &Gathered { sum, first, mut bits } in &self.gathered[..gathered] {
            while bits != 0 {
                let (sum, other) = (sum as usize, (first + bits.trailing_zeros()) as usize);
                let (a, b) = (
                    &self.sums[sum * blocks..][..blocks],
                    &self.multiples[other * blocks..][..blocks],
                );
                let mut errors = 0;
                for (a, b) in a.iter().zip(b) {
                    errors += a.distance(b);
                }
                if (errors as usize) < allowed {
                    let wrong = |column: usize| {
                        a[column / DIGITS].get(column) != b[column / DIGITS].get(column)
                    };
                    let rows = [sum / Self::EACH, other / Self::EACH];
                    tableau.offer(
                        &rows[..1 + usize::from(other < self.probes.len())],
                        errors,
                        wrong,
                        attempt,
                    );
                }
                bits &= bits - 1;
            }
        }
    }
}

/// Gathers promising candidates for the sums from `first` on. Returns the first sum that is left,
/// the number gathered, and the number tried.
struct Sift<'a, const P: u32, const B: usize> {
    lists: &'a mut Lists<P, B>,
    first: usize,
}

impl<const P: u32, const B: usize> Kernel for Sift<'_, P, B> {
    type Output = (usize, usize, usize);

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Lists { heads, probes, gathered, limit, .. } = self.lists;
        let (mut sum, mut count, mut tried, each) = (self.first, 0, 0, Lists::<P, B>::EACH);
        while sum < probes.len() && count < GATHERED {
            let (probe, later) = (probes[sum], (sum / each + 1) * each);
            for (first, run) in (later..).step_by(RUN).zip(heads[later..].as_chunks::<RUN>().0) {
                let bits = run
                    .iter()
                    .rev()
                    .fold(0, |bits, &head| 2 * bits + u32::from(distance(probe, head) <= *limit));
                gathered[count] = Gathered { sum: sum as u32, first: first as u32, bits };
                count += usize::from(bits != 0);
            }
            (sum, tried) = (sum + 1, tried + heads.len() - later);
        }
        (sum, count, tried)
    }
}
