//! The graph of conflicts.

use num_integer::gcd;

use crate::Meter;
use crate::tasks::sports::solve::group::{Group, Row};

/// The most pairs that are compared: in all, and for each record.
const MOST_PAIRS: (usize, usize) = (4_000_000, 256);

/// The most work that covering the graph with cliques may take.
const COVERING: u64 = 200_000_000;

/// Two records conflict when their rows in some system have the same counts modulo a power of the
/// prime, but not the same points left.
pub struct Graph {
    /// For each record, in rising order.
    pub neighbours: Vec<Vec<u32>>,
    pub weights: Vec<u64>,
}

impl Graph {
    /// None if there are no conflicts, or too many to list.
    pub fn of(group: &Group, meter: &mut Meter) -> Option<Self> {
        let mut rows: Vec<(usize, u64, &Row)> = Vec::new();
        for (index, system) in group.systems.iter().enumerate() {
            rows.extend(system.rows.iter().map(|row| (index, direction(row, system.prime), row)));
        }
        rows.sort_by_key(|&(system, direction, _)| (system, direction));
        meter.spend((3 * group.terms + 50 * rows.len()) as u64);
        let classes = rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let pairs: usize = classes.clone().map(|class| class.len() * (class.len() - 1) / 2).sum();
        if pairs > MOST_PAIRS.0.min(MOST_PAIRS.1 * group.records.len()) {
            return None;
        }
        let mut neighbours = vec![Vec::new(); group.records.len()];
        for class in classes {
            for (at, &(_, _, row)) in class.iter().enumerate() {
                for &(_, _, other) in class[..at].iter().filter(|other| conflict(row, other.2)) {
                    neighbours[row.record].push(other.record as u32);
                    neighbours[other.record].push(row.record as u32);
                }
                meter.spend((at * (20 + row.terms.len())) as u64);
                if meter.halted() {
                    return None;
                }
            }
        }
        for near in &mut neighbours {
            near.sort();
            near.dedup();
        }
        let graph = Self {
            neighbours,
            weights: group.records.iter().map(|record| record.weight).collect(),
        };
        (graph.edges() > 0).then_some(graph)
    }

    pub fn edges(&self) -> usize {
        self.neighbours.iter().map(Vec::len).sum::<usize>() / 2
    }

    /// Maximal cliques that between them cover every record and every edge. None if that takes
    /// more than `most` or too long, or the search halts.
    pub fn cliques(&self, most: usize, meter: &mut Meter) -> Option<Vec<Vec<u32>>> {
        let (count, mut cliques) = (self.neighbours.len(), Vec::new());
        let (mut adjacent, mut covered) = (vec![false; count * count], vec![false; count * count]);
        for (record, near) in self.neighbours.iter().enumerate() {
            near.iter().for_each(|&other| adjacent[record * count + other as usize] = true);
        }
        let until = meter.spent() + COVERING;
        let pair = |a: u32, b: u32| a as usize * count + b as usize;
        for (record, near) in (0..).zip(&self.neighbours) {
            for &other in near.iter().chain(near.is_empty().then_some(&record)) {
                if covered[pair(record, other)] {
                    continue;
                }
                let (mut clique, mut open, mut next) = (vec![record], near.clone(), Some(other));
                while let Some(added) = next.filter(|&added| added != record) {
                    clique.push(added);
                    open.retain(|&other| adjacent[pair(added, other)]);
                    meter.spend((near.len() + open.len() * (open.len() + clique.len())) as u64);
                    // The record that keeps the most others open, then that covers the most edges.
                    next = open.iter().copied().max_by_key(|&a| {
                        let kept = open.iter().filter(|&&b| adjacent[pair(a, b)]).count();
                        (kept, clique.iter().filter(|&&b| !covered[pair(a, b)]).count())
                    });
                }
                clique
                    .iter()
                    .for_each(|&a| clique.iter().for_each(|&b| covered[pair(a, b)] = true));
                cliques.push(clique);
                if cliques.len() > most || meter.spent() > until || meter.halted() {
                    return None;
                }
            }
        }
        Some(cliques)
    }
}

/// A hash of the row's counts modulo the prime.
fn direction(row: &Row, prime: u32) -> u64 {
    let terms = row.terms.iter().map(|term| (term.column, term.count % prime));
    terms.filter(|&(_, count)| count > 0).fold(0, |hash: u64, (column, count)| {
        (hash.rotate_left(23) ^ (u64::from(column) << 32 | u64::from(count)))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

fn conflict(a: &Row, b: &Row) -> bool {
    let mut common = a.ring.0.min(b.ring.0);
    if a.terms != b.terms {
        for (own, other) in [(a, b), (b, a)] {
            for term in &own.terms {
                let same = other.terms.binary_search_by_key(&term.column, |term| term.column);
                common =
                    gcd(common, term.count.abs_diff(same.map_or(0, |at| other.terms[at].count)));
            }
        }
    }
    !a.left.abs_diff(b.left).is_multiple_of(common)
}
