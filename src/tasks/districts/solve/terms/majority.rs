//! The districts in which a group has more than a share, negated.
//!
//! Each node has a margin: its group less that share of its base. A count of majorities guides no
//! single move. So the aim names a number, and that many districts, those with the best margins at
//! the time, each pay a price of their own for what they lack. The price draws people of the group
//! in from districts that have more of them than they need.

use rand::Rng;

use super::{Members, Move, Nature, Part, Term, Tracker};
use crate::search::Stream;
use crate::tasks::districts::solve::columns::Columns;
use crate::tasks::districts::solve::graph::{Graph, sums};
use crate::tasks::districts::solve::instance::Instance;
use crate::tasks::districts::solve::price::{Pace, Price};

/// The least and the most that a new plan aims at, as a share of what counting allows.
const FIRST_AIM: [f64; 2] = [0.4, 0.75];

pub struct Majority {
    margins: usize,
}

impl Majority {
    pub fn new(columns: &mut Columns, margins: Vec<i64>) -> Self {
        Self { margins: columns.add_sums(margins) }
    }

    /// No set of nodes with more people than this has a margin above 0, connected or not.
    fn most_people(&self, graph: &Graph) -> f64 {
        let each = graph.nodes.iter().zip(&graph.columns.sums[self.margins]);
        let each = each.map(|(node, &margin)| (node.people as f64, margin));
        let (ahead, mut behind): (Vec<_>, Vec<_>) = each.partition(|&(_, margin)| margin >= 0);
        let (mut people, mut lead) =
            ahead.iter().fold((0., 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        if lead == 0 {
            return -1.;
        }
        behind.sort_by(|a, b| (a.0 / a.1 as f64).total_cmp(&(b.0 / b.1 as f64)));
        for (more, margin) in behind {
            people += more * (lead as f64 / -margin as f64).min(1.);
            lead = (lead + margin).max(0);
        }
        people
    }
}

impl Term for Majority {
    fn nature(&self) -> Nature {
        Nature::Threshold
    }

    fn count(&self, district: &Members) -> i64 {
        -i64::from(district.sum(&district.graph.columns.sums[self.margins]) > 0)
    }

    fn usual(&self, _: &Graph, _: usize) -> f32 {
        1.
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, aim: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let of_nodes = &part.graph.columns.sums[self.margins][..];
        let usual =
            of_nodes.iter().map(|margin| margin.abs() as f32).sum::<f32>() / of_nodes.len() as f32;
        let margins = sums(of_nodes, part.labels, part.districts);
        let mut tracker = MajorityTracker {
            of_nodes,
            count: margins.iter().filter(|&&margin| margin > 0).count() as i64,
            margins,
            sought: (-aim.unwrap_or(0)).clamp(0, part.districts as i64) as usize,
            order: (0..part.districts).collect(),
            prices: vec![Price::for_district(1., usual.max(1.)); part.districts],
            charges: vec![0.; part.districts],
        };
        tracker.adjust(Pace { rise: 1., fall: 1. });
        Some(Box::new(tracker))
    }

    /// The majorities together have a margin above 0, and at least the people of their windows.
    fn bound(&self, Instance { graph, districts, homes, .. }: &Instance) -> Option<i64> {
        let mut least = Vec::from_iter(homes.iter().map(|home| home.window.lo as f64));
        least.sort_by(f64::total_cmp);
        // The factor covers what rounding may have lost.
        let mut left = self.most_people(graph) * (1. + 1e-7);
        let fitting = least.into_iter().take(*districts).take_while(|people| {
            left -= people;
            left >= 0.
        });
        Some(-(fitting.count() as i64))
    }

    fn next_aim(
        &self,
        graph: &Graph,
        districts: usize,
        present: Option<i64>,
        rng: &mut Stream,
    ) -> Option<i64> {
        let room = self.most_people(graph) * districts as f64 / graph.people().max(1) as f64;
        match present {
            Some(present) => Some(present - 1).filter(|&aim| -aim as f64 <= room),
            None => Some(-(room * rng.random_range(FIRST_AIM[0]..FIRST_AIM[1])).round() as i64),
        }
    }
}

struct MajorityTracker<'g> {
    of_nodes: &'g [i64],
    margins: Vec<i64>,
    count: i64,
    /// How many districts should have a majority, and the districts from the best margin down.
    sought: usize,
    order: Vec<usize>,
    prices: Vec<Price>,
    /// Each district's price, or 0 if it is not among those sought.
    charges: Vec<f32>,
}

impl Tracker for MajorityTracker<'_> {
    fn least_change(&self, Move { node, from, to }: Move) -> f32 {
        let cost = |district: usize, gain: i64| {
            let margin = self.margins[district];
            self.charges[district] * (margin.min(1) - (margin + gain).min(1)) as f32
        };
        let margin = self.of_nodes[node as usize];
        cost(from as usize, -margin) + cost(to as usize, margin)
    }

    fn apply(&mut self, Move { node, from, to }: Move, _: &[u32]) {
        let margin = self.of_nodes[node as usize];
        for (district, gain) in [(from, -margin), (to, margin)] {
            let own = &mut self.margins[district as usize];
            self.count += i64::from(*own + gain > 0) - i64::from(*own > 0);
            *own += gain;
        }
    }

    fn amount(&self) -> i64 {
        -self.count
    }

    fn adjust(&mut self, pace: Pace) {
        self.order.sort_by_key(|&district| -self.margins[district]);
        self.charges.fill(0.);
        for &district in &self.order[..self.sought] {
            self.prices[district].adjust(self.margins[district] <= 0, pace);
            self.charges[district] = self.prices[district].now;
        }
    }

    fn work(&self) -> u64 {
        4
    }
}
