//! The solver's side of each measure and rule.
//!
//! A [`Term`] counts districts exactly, in whole numbers of which less is better, and tells the
//! search what suits it. Its [`Tracker`] follows single moves during one run of annealing.

pub mod apart;
pub mod borders;
pub mod deviation;
pub mod least_roundness;
pub mod lock;
pub mod majority;
pub mod moved;
pub mod roundness;
pub mod splits;
pub mod together;
pub mod unlike;

use super::graph::{Graph, HalfEdge};
use super::instance::{Home, Instance};
use super::plan::District;
use super::price::Pace;
use crate::search::Stream;
use crate::tasks::districts::Window;

/// How a term answers to single moves, which decides how the search prices it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// Nearly every move changes it a little, in step with the node's borders.
    Borders,
    /// The same, in step with the node's people.
    People,
    /// Few moves change it, each by a whole step.
    Steps,
    /// It is flat. The search sets it an aim, and prices each district's distance from that.
    Threshold,
}

/// A way to draw districts from nothing that suits a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draft {
    AlongRegions,
    /// Begin from the homes in this column of marks.
    FromHomes(usize),
}

/// A measure or a rule. The first four methods are needed; the others help the search.
pub trait Term: Send + Sync {
    fn nature(&self) -> Nature;

    /// One district's part of the amount.
    fn count(&self, district: &Members) -> i64;

    /// About what a usual move changes the amount by, on `graph` with so many `districts`.
    fn usual(&self, graph: &Graph, districts: usize) -> f32;

    /// Follows the amount of `part`. A term of [`Nature::Threshold`] leads toward `aim`.
    fn tracker<'g>(&self, part: Part<'g, '_>, aim: Option<i64>) -> Option<Box<dyn Tracker + 'g>>;

    /// Whether the districts' parts are combined by taking the largest, and not by adding them.
    fn is_of_worst(&self) -> bool {
        false
    }

    /// The amount of a whole plan, whose `districts` have this `combined` part.
    fn total(
        &self,
        combined: i64,
        _graph: &Graph,
        _districts: &mut dyn Iterator<Item = &District>,
    ) -> i64 {
        combined
    }

    /// An amount that no valid plan goes below.
    fn bound(&self, _instance: &Instance) -> Option<i64> {
        None
    }

    /// For branch and bound: what a growing district adds for certain. Over the districts of a
    /// plan, this must add up to no more than its amount.
    fn certain(&self, _graph: &Graph, _district: &Growing) -> Option<i64> {
        None
    }

    /// For [`Nature::Threshold`]: an amount to try for, somewhat below the `present` one, or one
    /// for districts that are drawn from nothing.
    fn next_aim(
        &self,
        _graph: &Graph,
        _districts: usize,
        _present: Option<i64>,
        _rng: &mut Stream,
    ) -> Option<i64> {
        None
    }

    /// The populations with which a district's part is at most `most`, if that is all it takes.
    fn window(&self, _home: Home, _most: i64) -> Option<Window> {
        None
    }

    /// The column of borders that it sums over the cut, if that can stand as the edges' weights.
    fn lengths(&self) -> Option<usize> {
        None
    }

    /// What each edge adds when it is cut, if the amount is the sum of that.
    fn edge_sizes(&self, _graph: &Graph) -> Option<Vec<i64>> {
        None
    }

    /// The columns of regions whose splits it sums, if that is what it does.
    fn layers(&self) -> &[usize] {
        &[]
    }

    /// How far large neighbourhood search may step back in it, from 0 to 1.
    fn leniency(&self) -> f32 {
        0.
    }

    fn draft(&self) -> Option<Draft> {
        None
    }

    /// The home that the district of `node` should have, and how much that matters.
    fn claim(&self, _graph: &Graph, _node: u32) -> Option<(u32, i64)> {
        None
    }

    /// For a rule: the nodes that break it.
    fn misplaced(&self, _part: Part) -> Vec<Misplaced> {
        Vec::new()
    }
}

/// Follows a term's amount from move to move.
pub trait Tracker {
    /// What `step` adds to the amount, or less, in constant time. For [`Nature::Threshold`], what
    /// it adds to the priced distance from the aim, in usual moves.
    fn least_change(&self, step: Move) -> f32;

    /// The same exactly. It may look at the node's neighbours.
    fn change(&self, step: Move, _labels: &[u32]) -> f32 {
        self.least_change(step)
    }

    /// Takes `step`. The node's own entry in `labels` may be the old or the new one.
    fn apply(&mut self, step: Move, labels: &[u32]);

    fn amount(&self) -> i64;

    /// Lets any prices of its own rise and fall, after a sweep.
    fn adjust(&mut self, _pace: Pace) {}

    /// The units of work that it adds to a proposal.
    fn work(&self) -> u64 {
        2
    }
}

/// A node goes from one district to another.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub node: u32,
    pub from: u32,
    pub to: u32,
}

/// A graph, divided into districts that count from 0. Its marks of homes count likewise.
#[derive(Clone, Copy)]
pub struct Part<'g, 'l> {
    pub graph: &'g Graph,
    pub labels: &'l [u32],
    pub districts: usize,
}

/// One district of the map.
pub struct Members<'a> {
    pub graph: &'a Graph,
    pub nodes: &'a [u32],
    /// The edges that lead out of it.
    pub cut: &'a [HalfEdge],
    pub home: u32,
    pub seats: u64,
    pub people: i64,
}

impl Members<'_> {
    pub fn marks(&self, column: usize) -> impl Iterator<Item = u32> {
        self.nodes.iter().map(move |&node| self.graph.marks(column)[node as usize])
    }

    pub fn sum(&self, of_nodes: &[i64]) -> i64 {
        self.nodes.iter().map(|&node| of_nodes[node as usize]).sum()
    }
}

/// A district on a graph of up to 64 nodes, of which some are decided. Sets are bits.
pub struct Growing<'a> {
    pub home: u32,
    pub inside: u64,
    /// The nodes that later districts will have.
    pub outside: u64,
    /// The homes of the districts before it.
    pub earlier: &'a [u32],
}

/// A node that breaks a rule, and the districts in which it would not.
pub struct Misplaced {
    pub node: u32,
    pub havens: Vec<u32>,
}
