//! Simulated annealing on independent sets: put a record in, and its conflicts out.
//!
//! It wins when conflicts between pairs are all that stands in the way. A move that is turned down
//! costs one look-up, and one that is made a pass over the neighbours of what changed.

use rand::Rng;

use super::{Graph, realise};
use crate::tasks::sports::solve::cooling::Cooling;
use crate::tasks::sports::solve::group::Group;
use crate::tasks::sports::solve::method::{Kind, Method, Outlook, Turn};

/// A swap loses less than a change of a cell does, so the search runs colder.
const TEMPERATURE_SHARE: f64 = 0.4;

pub const SWAPS: Kind = Kind {
    name: "independent set",
    random: true,
    share: |group, params| {
        if group.conflicts.is_some() { 4.0 * params.annealing_share } else { 0.0 }
    },
    start: |group, params| {
        let records = group.records.len();
        Box::new(Swaps {
            group,
            inside: vec![false; records],
            against: vec![0; records],
            weight: 0,
            heaviest: 0,
            borne_out: true,
            cooling: Cooling::new(TEMPERATURE_SHARE * params.temperature, 4 * records),
        })
    },
};

struct Swaps<'g> {
    group: &'g Group,
    inside: Vec<bool>,
    /// For each record, the weight of its conflicts in the set.
    against: Vec<u64>,
    weight: u64,
    heaviest: u64,
    /// Whether the heaviest set so far could hold as a whole.
    borne_out: bool,
    cooling: Cooling,
}

impl Swaps<'_> {
    /// Puts a record in or takes it out, and returns the work.
    fn toggle(&mut self, graph: &Graph, record: usize) -> u64 {
        self.inside[record] ^= true;
        let change = if self.inside[record] {
            graph.weights[record]
        } else {
            graph.weights[record].wrapping_neg()
        };
        self.weight = self.weight.wrapping_add(change);
        for &other in &graph.neighbours[record] {
            self.against[other as usize] = self.against[other as usize].wrapping_add(change);
        }
        15 + graph.neighbours[record].len() as u64
    }
}

impl Method for Swaps<'_> {
    fn run(&mut self, turn: &mut Turn) -> Outlook {
        let Some(graph) = &self.group.conflicts else { return Outlook::Done };
        let mut found = None;
        self.heaviest = self.heaviest.max(turn.best.count);
        while turn.running() {
            self.cooling.tick();
            let record = turn.stream.random_range(0..self.inside.len());
            turn.meter.spend(10);
            let loss = self.against[record].saturating_sub(graph.weights[record]);
            if self.inside[record] || !self.cooling.accepts(loss, turn.stream) {
                continue;
            }
            for &other in &graph.neighbours[record] {
                if self.inside[other as usize] {
                    turn.meter.spend(self.toggle(graph, other as usize));
                }
            }
            turn.meter.spend(self.toggle(graph, record));
            if self.weight > self.heaviest {
                turn.meter.spend(self.inside.len() as u64 / 16);
                (self.heaviest, found) = (self.weight, Some(self.inside.clone()));
            }
        }
        if let Some(set) = found {
            self.borne_out = realise(self.group, &set, turn) >= self.heaviest;
        }
        if self.borne_out { Outlook::Hopeful } else { Outlook::Weary }
    }
}
