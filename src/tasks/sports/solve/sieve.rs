//! An exhaustive sieve for one sport: fix its residue one digit of one prime at a time, and keep
//! the records that still hold.
//!
//! Only digits that some record asks for are tried, and a branch ends when its records are no more
//! than the best count. It wins when the prices have a small common multiple, or few primes.

use super::group::Group;
use super::method::{Kind, Method, Outlook, Turn};

/// The most bits that all choices of residues may have. Most branches end early.
const WITHIN_REACH: u32 = 48;

/// In place of a digit, for a record that does not care.
const ANY: u32 = u32::MAX;

pub const KIND: Kind = Kind {
    name: "sieve",
    random: false,
    share: |group, params| {
        let choices =
            group.systems.iter().map(|system| system.rows.len().min(system.ring.0 as usize));
        let bits: f64 = choices.map(|choices| (choices as f64).log2()).sum();
        let applies = group.cells() == group.systems.len() && bits <= f64::from(WITHIN_REACH);
        if applies { 16.0 * params.proof_share } else { 0.0 }
    },
    start: |group, _| Box::new(Sieve::new(group)),
};

/// One digit of one cell, and the branch of the search that is at it.
#[derive(Default)]
struct Level {
    cell: usize,
    /// The value of a 1 in this digit.
    place: u32,
    /// The digit that each record asks for.
    digits: Vec<u32>,
    /// The records that fit the earlier digits and do not care about this one.
    indifferent: Vec<u32>,
    indifferent_weight: u64,
    /// The others that fit, as digit × 2^32 + record, in falling order. Tried ones are gone.
    choosy: Vec<u64>,
    chosen: u32,
}

struct Sieve<'g> {
    group: &'g Group,
    weights: Vec<u64>,
    levels: Vec<Level>,
    /// The number of levels that are open.
    depth: usize,
    /// The records that fit the digits chosen so far.
    alive: Vec<u32>,
}

impl<'g> Sieve<'g> {
    fn new(group: &'g Group) -> Self {
        let mut levels = Vec::new();
        // A large prime leaves few records, so it comes first.
        for system in group.systems.iter().rev() {
            for place in (0..system.ring.0.ilog(system.prime)).map(|power| system.prime.pow(power))
            {
                let mut digits = vec![ANY; group.records.len()];
                for row in system.rows.iter().filter(|row| row.ring.0 > place) {
                    digits[row.record] = row.left / place % system.prime;
                }
                levels.push(Level { cell: system.offset, place, digits, ..Level::default() });
            }
        }
        let weights = group.records.iter().map(|record| record.weight).collect();
        let alive = (0..group.records.len() as u32).collect();
        let mut sieve = Self { group, weights, levels, depth: 0, alive };
        sieve.open();
        sieve
    }

    /// Sorts the living records into the next level.
    fn open(&mut self) {
        let level = &mut self.levels[self.depth];
        level.indifferent.clear();
        level.indifferent_weight = 0;
        level.choosy.clear();
        for &record in &self.alive {
            match level.digits[record as usize] {
                ANY => {
                    level.indifferent.push(record);
                    level.indifferent_weight += self.weights[record as usize];
                }
                digit => level.choosy.push(u64::from(digit) << 32 | u64::from(record)),
            }
        }
        if level.choosy.is_empty() {
            // Any digit will do: one record stands for the only branch.
            let record = level.indifferent.pop().unwrap_or(0);
            level.indifferent_weight -= self.weights[record as usize];
            level.choosy.push(record.into());
        }
        level.choosy.sort_unstable_by(|a, b| b.cmp(a));
        self.depth += 1;
    }

    fn cells(&self) -> Vec<u32> {
        let mut cells = vec![0; self.group.cells()];
        self.levels.iter().for_each(|level| cells[level.cell] += level.chosen * level.place);
        cells
    }
}

impl Method for Sieve<'_> {
    fn run(&mut self, turn: &mut Turn) -> Outlook {
        while turn.running() {
            let Some(level) = self.levels[..self.depth].last_mut() else { return turn.exhausted() };
            let Some(&next) = level.choosy.last() else {
                self.depth -= 1;
                continue;
            };
            level.chosen = (next >> 32) as u32;
            let mut weight = level.indifferent_weight;
            self.alive.clear();
            while let Some(entry) = level.choosy.pop_if(|entry| *entry >> 32 == next >> 32) {
                self.alive.push(entry as u32);
                weight += self.weights[entry as u32 as usize];
            }
            turn.meter.spend(15 + 2 * self.alive.len() as u64);
            if weight <= turn.best.count {
                continue;
            }
            self.alive.extend_from_slice(&level.indifferent);
            if self.depth < self.levels.len() {
                turn.meter.spend(30 + 8 * self.alive.len() as u64);
                self.open();
            } else {
                turn.meter.spend(self.group.scoring_work());
                turn.post(self.group.score(self.cells()));
            }
        }
        Outlook::Hopeful
    }
}
