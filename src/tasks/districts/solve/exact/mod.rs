//! Bounds, and the searches that prove a plan optimal or that there is none.

mod area;
mod bounds;
mod cycles;
mod deepening;
pub mod embedding;
pub mod exhaustive;
pub mod flows;
mod planar;
pub mod short_cuts;
mod sides;
pub mod splits;

pub use bounds::has_room;

use super::incumbent::Incumbent;
use super::instance::Instance;
use crate::search::{STEP, Search};
use deepening::Deepening;
use flows::Flows;
use splits::SplitBounds;

/// The shares of an allowance for the bound from flows, for that from clusters of regions, and for
/// branch and bound over all plans.
const FOR_FLOWS: f64 = 0.05;
const FOR_CLUSTERS: f64 = 0.15;
const FOR_ALL_PLANS: f64 = 0.125;

/// The exact searches of one case, and how far they have come.
pub struct Proofs<'a> {
    instance: &'a Instance,
    flows: Option<Flows<'a>>,
    deepening: Option<Deepening<'a>>,
    splits: Option<SplitBounds<'a>>,
}

impl<'a> Proofs<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let (graph, first) = (&instance.graph, &instance.criteria[0].term);
        let sizes = first.edge_sizes(graph);
        Self {
            instance,
            deepening: sizes.as_ref().and_then(|sizes| Deepening::new(instance, sizes)),
            flows: sizes.map(|sizes| Flows::new(graph, sizes, instance.widest.hi)),
            splits: None,
        }
    }

    /// Whether a better plan may bring a proof within reach.
    pub fn may_apply(&self) -> bool {
        self.deepening.is_some() || self.instance.graph.len() <= exhaustive::MOST_NODES
    }

    /// Tries for a bound or a proof with up to `allowance` units of work.
    pub fn advance(&mut self, best: &mut Incumbent, allowance: f64, search: &mut Search) {
        let (instance, began) = (self.instance, search.spent());
        if let (Some(flows), Some(amount), false) =
            (&mut self.flows, best.objective(), best.is_optimal())
        {
            best.prove(flows.advance(amount, FOR_FLOWS * allowance, search), search);
        }
        if !instance.criteria[0].term.layers().is_empty() && !best.is_optimal() {
            let splits = self
                .splits
                .get_or_insert_with(|| search.alone(1, |meter| SplitBounds::new(instance, meter)));
            best.prove(
                splits.advance(best.plan.as_ref(), FOR_CLUSTERS * allowance, search),
                search,
            );
        }
        let left = (allowance - (search.spent() - began) as f64).max(0.);
        if let Some(deepening) = self.deepening.as_mut().filter(|_| !best.is_optimal()) {
            deepening.advance(best, left, search);
        }
        if self.deepening.is_none() || best.is_optimal() {
            self.exhaust(best, (FOR_ALL_PLANS * left) as u64 / STEP + 1, search);
        }
    }

    /// Proves the first measure, and then the others.
    fn exhaust(&self, best: &mut Incumbent, steps: u64, search: &mut Search) {
        for breaks_ties in [false, true] {
            if best.is_final() {
                return;
            }
            let ranks = if breaks_ties { self.instance.ranks } else { 1 };
            let outcome = search.alone(steps, |meter| {
                exhaustive::search(self.instance, best.ranked(), ranks, meter)
            });
            if let Some(plan) = outcome.plan {
                best.offer(&plan, "branch and bound", search);
            }
            match best.objective() {
                _ if !outcome.is_complete => return,
                Some(_) if breaks_ties => best.rule_out_all(),
                Some(optimum) => best.prove(optimum, search),
                None => best.rule_out_all(),
            }
        }
    }
}
