//! The ways to draw some districts again.

use super::instance::Instance;
use super::price::between;
use super::terms::Draft;
use crate::search::Stream;

/// A map of more nodes than this gets its first plan in the quickest way, whatever is measured.
const LARGE: usize = 100_000;

/// A hub has more neighbours than this times the root of the map's nodes. No real unit comes near.
const HUB: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Anneal them as they are.
    Reheat,
    /// Anneal them from a coarser level.
    Multilevel,
    /// The same, on the pieces that they and other plans agree on.
    Crossover,
    /// Forget them, and begin anew in a way that suits the criteria.
    Redraw,
    /// Join two of them by a corridor, and anneal.
    Corridor,
    /// Begin from the districts that another plan has on this ground.
    Transplant,
    /// Begin anew by plain bisection, which is the quickest way.
    Bisection,
    /// Begin anew by cutting spanning trees.
    Trees,
}

impl Method {
    /// Those that large neighbourhood search chooses from.
    pub const IMPROVING: [Self; 6] = [
        Self::Reheat,
        Self::Multilevel,
        Self::Crossover,
        Self::Redraw,
        Self::Corridor,
        Self::Transplant,
    ];

    pub fn for_first_plan(instance @ Instance { graph, .. }: &Instance) -> Self {
        if graph.all().any(|node| graph.around(node).len() > HUB * graph.len().isqrt()) {
            Self::Trees
        } else if graph.len() > LARGE && !instance.is_labelled() {
            Self::Bisection
        } else {
            Self::Redraw
        }
    }

    /// Its weight for the scheduler, on so many `districts` or more.
    pub fn weight(self, instance: &Instance, districts: usize) -> f64 {
        let way = instance.criteria[instance.smooth_rank].term.draft();
        let stays_near_old = matches!(way, Some(Draft::FromHomes(_)));
        match self {
            Self::Corridor if stays_near_old && districts > 2 => 2.,
            Self::Transplant if !stays_near_old && districts > 3 => 0.7,
            Self::Corridor | Self::Transplant => 0.,
            _ => 1.,
        }
    }

    /// The nodes at which contraction ends, from the `fewest` to all `nodes`.
    pub fn coarsest(self, fewest: usize, nodes: usize, rng: &mut Stream) -> usize {
        match self {
            Self::Reheat | Self::Corridor | Self::Trees => nodes,
            Self::Multilevel => between(fewest as f32, nodes as f32 / 2., rng) as usize,
            Self::Transplant => between(fewest as f32, nodes as f32, rng) as usize,
            Self::Crossover | Self::Redraw | Self::Bisection => fewest,
        }
    }

    /// The first temperature, in usual moves.
    pub fn heat(self, rng: &mut Stream) -> f32 {
        let [least, most] = match self {
            Self::Reheat | Self::Multilevel | Self::Trees => [0.7, 1.3],
            Self::Crossover => [0.5, 1.2],
            Self::Redraw | Self::Bisection => [1.2, 1.2],
            Self::Transplant => [0.4, 0.9],
            Self::Corridor => [0.1, 0.5],
        };
        between(least, most, rng)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Reheat => "annealing",
            Self::Multilevel => "multilevel annealing",
            Self::Crossover => "crossover",
            Self::Redraw | Self::Bisection => "recursive bisection",
            Self::Corridor => "corridor",
            Self::Transplant => "transplant",
            Self::Trees => "spanning trees",
        }
    }
}
