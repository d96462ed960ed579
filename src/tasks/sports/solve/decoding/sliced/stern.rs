//! Stern's collision search for price 2: allow up to four wrong records in the basis.
//!
//! Two pairs of rows whose sums agree on a window of checks are a candidate, and one word tells
//! whether it is worth a full count. As in Dumer's variant, a wrong check in the window counts as
//! a row. Pairs are formed only within classes of equal leading bits, so that a set of four turns
//! up about once and not three times. A pair costs one look-up in a table that fits the cache.
//! It wins when under about a quarter of the records are wrong.

use rand::Rng;

use super::super::super::algebra::{Kernel, Lanes};
use super::super::code::Attempt;
use super::digits::Block;
use super::tableau::Tableau;

/// The most errors in the rest of a word. By chance, about one pair in 50,000 passes.
const LIMIT: u32 = 11;
/// The most candidates in one window; sparse rows would give no end of them.
const CANDIDATES: usize = 8;
/// Windows that are tried on one basis.
const WINDOWS: usize = 6;
/// In place of a row, for a check of the window or for nothing.
const NO_ROW: usize = usize::MAX;

pub struct Stern<'r, 'a, 'm>(pub &'r mut Attempt<'a, 'm>);

/// The words of some rows that have the same leading bits.
#[derive(Clone, Default)]
struct Class {
    words: Vec<u64>,
    rows: Vec<usize>,
}

impl Kernel for Stern<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let attempt = self.0;
        let Some(mut tableau) = Tableau::<2, 1>::new(attempt, 1) else { return };
        let Some(marker) = tableau.level() else { return };
        let (rows, words) = (tableau.basis.len(), tableau.others.len() / 64);
        let class_bits = (rows / 24).clamp(1, 4).ilog2();
        let key_bits = ((rows + 12).pow(2) >> (class_bits + 1)).ilog2().min(15);
        let mut table = vec![0u64; 1 << key_bits];
        let mut classes = vec![Class::default(); 1 << class_bits];
        while words > 0 && attempt.running() {
            tableau.shuffle(rows.div_ceil(10), attempt);
            let first = attempt.stream.random_range(0..words);
            for word in (first..first + WINDOWS).map(|word| word % words) {
                let turn = attempt.stream.random_range(0..64);
                let window = |row: usize| tableau.entries[row].0[0][word].rotate_left(turn);
                let singles =
                    (0..key_bits).chain(64 - class_bits..64).map(|bit| (1 << bit, NO_ROW));
                classes.iter_mut().for_each(Class::clear);
                for (word, row) in
                    (0..rows).map(|row| (window(row), row)).chain(singles).chain([(0, NO_ROW)])
                {
                    let class = &mut classes
                        [word.rotate_left(class_bits) as usize & ((1 << class_bits) - 1)];
                    class.words.push(word);
                    class.rows.push(row);
                }
                attempt.meter.spend(3 * rows as u64);
                for candidate in collide(&mut classes, &mut table, attempt) {
                    count(&mut tableau, marker, &candidate, attempt);
                }
            }
        }
    }
}

impl Class {
    fn clear(&mut self) {
        self.words.clear();
        self.rows.clear();
    }

    /// The rows of a pair whose words add up to `sum`.
    #[inline(always)]
    fn pair(&self, sum: u64) -> Option<[usize; 2]> {
        let words = &self.words[..self.rows.len()];
        let partner =
            |word: u64| words.iter().fold(false, |found, &other| found | (word ^ other == sum));
        let first = words.iter().position(|&word| partner(word))?;
        let second = words.iter().position(|&word| word ^ words[first] == sum)?;
        Some([self.rows[first], self.rows[second]])
    }
}

/// Sets of rows whose words add up to 0 in the low bits, and nearly so in the others.
///
/// The table holds the latest sum with each key. What earlier windows left in it does no harm.
#[inline(always)]
fn collide(classes: &mut [Class], table: &mut [u64], attempt: &mut Attempt) -> Vec<[usize; 4]> {
    let (mask, mut close) = (table.len() - 1, Vec::new());
    let table = &mut table[..=mask];
    for class in &mut *classes {
        // Each word is paired with the next half of the class, in a ring: all loops are as long.
        let size = class.rows.len();
        class.words.extend_from_within(..size / 2);
        for ring in class.words.windows(size / 2 + 1) {
            for other in &ring[1..] {
                let sum = ring[0] ^ other;
                let earlier = std::mem::replace(&mut table[sum as usize & mask], sum);
                if (sum ^ earlier).count_ones().wrapping_sub(1) < LIMIT {
                    note(&mut close, [sum, earlier]);
                }
            }
        }
        attempt.meter.spend((size * (4 + size * 2 / 5)) as u64);
    }
    let mut candidates = Vec::new();
    for sums in close {
        attempt.meter.spend(classes.iter().map(|class| class.rows.len().pow(2) as u64 / 8).sum());
        if let [Some([a, b]), Some([c, d])] =
            sums.map(|sum| classes.iter().find_map(|class| class.pair(sum)))
        {
            candidates.push([a, b, c, d]);
        }
    }
    candidates
}

#[cold]
fn note(close: &mut Vec<[u64; 2]>, sums: [u64; 2]) {
    if close.len() < CANDIDATES {
        close.push(sums);
    }
}

/// Counts a candidate's errors in full, and offers it.
#[inline(always)]
fn count(tableau: &mut Tableau<2, 1>, marker: usize, candidate: &[usize], attempt: &mut Attempt) {
    let once = |row: &usize| candidate.iter().filter(|&other| other == row).count() == 1;
    let rows: Vec<usize> =
        candidate.iter().copied().filter(|row| *row != NO_ROW && once(row)).collect();
    let sum = rows.iter().fold(Block::ZERO, |sum, &row| sum.plus(&tableau.entries[row]));
    if sum.get(marker) == 1 {
        tableau.offer(
            &rows,
            sum.distance(&Block::ZERO) - 1,
            |column| sum.get(column) == 1,
            attempt,
        );
    }
}
