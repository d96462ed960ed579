//! A tabu search for small sets of columns that have nearly as many checks among them as columns.
//!
//! Each move takes in a column that completes the most checks, and lets go of one that is in the
//! fewest. A core is right with a chance that falls exponentially with its size, so the set is
//! kept as small as still yields new cores at a steady rate.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::core::Core;
use super::net::Net;
use crate::{Meter, Stream};

/// The most columns in the set.
const LARGEST: f64 = 160.0;
/// The moves that a new core should take.
const MOVES_PER_CORE: f64 = 10.0;
/// How far each new core shrinks the set.
const SHRINKAGE: f64 = 0.1;
/// The most moves for which a column stays out.
const TENURE: u64 = 12;
/// Cores that are remembered, so as not to be tried twice.
const REMEMBERED: usize = 1 << 12;

/// A check's columns that are not in the set.
#[derive(Clone, Copy)]
struct Outside {
    count: u32,
    /// Their exclusive or, which is the column itself when there is one.
    columns: u32,
}

#[derive(Clone, Copy, Default)]
struct Column {
    /// Its checks whose other columns are all in the set.
    completes: u32,
    inside: bool,
    /// Whether it is in each list of candidates.
    listed: [bool; 2],
    /// The move until which it stays where it is.
    frozen: u64,
}

pub struct Walk<'n> {
    net: &'n Net,
    /// The columns that a core may leave free.
    unknowns: usize,
    /// Work space for making a core.
    degrees: Vec<u32>,
    outside: Vec<Outside>,
    columns: Vec<Column>,
    set: Vec<u32>,
    /// The checks that have all their columns in the set.
    checks: Vec<u32>,
    /// Columns that lately completed one check, and those that completed two.
    candidates: [Vec<u32>; 2],
    /// The size that the set is held to.
    size: f64,
    /// Whether the set has first reached a size at which there are cores.
    grown: bool,
    moves: u64,
    seen: Vec<u64>,
}

impl<'n> Walk<'n> {
    pub fn new(net: &'n Net, unknowns: usize) -> Self {
        let outside = (0..net.lefts.len() as u32).map(|check| Outside {
            count: net.entries(check).len() as u32,
            columns: net.columns(check).fold(0, |all, column| all ^ column),
        });
        let (columns, seen) = (vec![Column::default(); net.checks.len()], vec![0; REMEMBERED]);
        let (set, checks, candidates) = Default::default();
        Self {
            net,
            unknowns,
            degrees: vec![0; net.checks.len()],
            outside: outside.collect(),
            columns,
            set,
            checks,
            candidates,
            size: 0.0,
            grown: false,
            moves: 0,
            seen,
        }
    }

    /// Makes one move, and returns the core that it completes if that is new.
    pub fn step(&mut self, stream: &mut Stream, meter: &mut Meter) -> Option<Core> {
        self.moves += 1;
        // Until the first core, the set grows with every other move.
        let growth = if !self.grown { 0.5 } else { SHRINKAGE / MOVES_PER_CORE };
        self.size = (self.size + growth).clamp(3.0, LARGEST);
        let column = self.entrant(stream);
        meter.spend(100 + 12 * self.net.checks[column as usize].len() as u64);
        if self.columns[column as usize].inside {
            return None;
        }
        self.enter(column);
        let mut found = None;
        if self.tight() {
            let core = Core::within(self.net, &self.checks, &mut self.degrees);
            meter.spend(30 * self.checks.len() as u64);
            let hash = core.hash();
            if std::mem::replace(&mut self.seen[hash as usize % REMEMBERED], hash) != hash {
                self.size -= SHRINKAGE;
                found = Some(core);
            }
            self.grown |= self.set.len() > 4 * self.unknowns || self.unknowns == 1;
            while self.tight() {
                self.release(2, stream);
            }
        }
        while self.set.len() as f64 > self.size {
            self.release(0, stream);
        }
        found
    }

    /// Whether the checks leave no more columns free than they may.
    fn tight(&self) -> bool {
        !self.checks.is_empty() && self.checks.len() + self.unknowns >= self.set.len()
    }

    /// A column that completes two checks, or else one, or else any column nearby.
    fn entrant(&mut self, stream: &mut Stream) -> u32 {
        for (level, list) in self.candidates.iter_mut().enumerate().rev() {
            while !list.is_empty() {
                let candidate =
                    list.swap_remove(stream.random_range(0..list.len() as u32) as usize);
                let column = &mut self.columns[candidate as usize];
                column.listed[level] = false;
                if !column.inside && column.completes as usize > level && column.frozen < self.moves
                {
                    return candidate;
                }
            }
        }
        let nearby = self
            .set
            .choose(stream)
            .and_then(|&column| self.net.checks[column as usize].choose(stream));
        let nearby = nearby
            .and_then(|&check| self.net.entries(check).choose(stream))
            .map(|entry| entry.column);
        let outside = nearby.filter(|&column| !self.columns[column as usize].inside);
        outside.unwrap_or_else(|| stream.random_range(0..self.columns.len() as u32))
    }

    fn enter(&mut self, entrant: u32) {
        self.set.push(entrant);
        (self.columns[entrant as usize].inside, self.columns[entrant as usize].frozen) =
            (true, self.moves + 2);
        for &check in &self.net.checks[entrant as usize] {
            let outside = &mut self.outside[check as usize];
            *outside = Outside { count: outside.count - 1, columns: outside.columns ^ entrant };
            if outside.count == 1 {
                let column = &mut self.columns[outside.columns as usize];
                column.completes += 1;
                let level = usize::from(column.completes > 1);
                if !std::mem::replace(&mut column.listed[level], true) {
                    self.candidates[level].push(outside.columns);
                }
            } else if outside.count == 0 {
                self.checks.push(check);
                for column in self.net.columns(check).filter(|&column| column != entrant) {
                    self.columns[column as usize].completes += 1;
                }
            }
        }
    }

    /// Lets go of a column that is in as few checks as can be, from `least` on.
    fn release(&mut self, least: u32, stream: &mut Stream) {
        let (salt, moves) = (stream.random::<u32>() | 1, self.moves);
        let rank = |&(_, &member): &(usize, &u32)| {
            let column = self.columns[member as usize];
            let checks = column.completes.wrapping_sub(least).min(1000)
                + if column.frozen > moves { 2 } else { 0 };
            checks << 20 | (member + 1).wrapping_mul(salt) >> 12
        };
        let Some((at, _)) = self.set.iter().enumerate().min_by_key(rank) else { return };
        let leaver = self.set.swap_remove(at);
        let column = &mut self.columns[leaver as usize];
        (column.inside, column.frozen) = (false, moves + stream.random_range(2..=TENURE));
        for &check in &self.net.checks[leaver as usize] {
            let outside = &mut self.outside[check as usize];
            if outside.count == 1 {
                self.columns[outside.columns as usize].completes -= 1;
            } else if outside.count == 0 {
                self.checks.retain(|&other| other != check);
                for column in self.net.columns(check).filter(|&column| column != leaver) {
                    self.columns[column as usize].completes -= 1;
                }
            }
            *outside = Outside { count: outside.count + 1, columns: outside.columns ^ leaver };
        }
    }
}
