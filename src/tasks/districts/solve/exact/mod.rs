//! Bounds, and the searches that prove a plan optimal or that there is none.

mod bounds;
mod cycles;
pub mod embedding;
pub mod exhaustive;
pub mod planar;

pub use bounds::has_room;

use super::incumbent::Incumbent;
use super::instance::Instance;
use super::plan::Plan;
use crate::search::{STEP, Search};
use planar::{GaveUp, PlanarMap, Prover};

/// The share of an allowance that goes to bounds even where a proof is out of reach.
const FOR_BOUNDS: f64 = 0.02;

/// With no plan to beat, the planar search gets this share, on maps of up to so many nodes.
const FOR_FIRST_PLAN: (f64, usize) = (0.4, 150);

/// A hopeful guess at how the planar search's work grows with each edge of the shortest border.
const GROWTH: f64 = 1.7;

/// The exact searches of one case, and how far they have come.
pub struct Proofs<'a> {
    instance: &'a Instance,
    planar: Option<PlanarMap<'a>>,
    provers: Vec<Prover>,
    /// The work of the planar search on its last budget.
    last_work: f64,
}

impl<'a> Proofs<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        // The planar search knows cut edges and one window, and nothing else.
        let applies = instance.cut_rank == 0 && instance.has_no_rules() && instance.districts > 1;
        let planar = applies.then(|| PlanarMap::new(&instance.graph, instance.widest)).flatten();
        Self { instance, planar, provers: Vec::new(), last_work: 0. }
    }

    pub fn may_apply(&self) -> bool {
        self.planar.is_some() || self.instance.graph.len() <= exhaustive::MOST_NODES
    }

    /// Tries for a proof with up to `allowance` units of work.
    pub fn advance(&mut self, best: &mut Incumbent, allowance: f64, search: &mut Search) {
        let first = search.spent();
        if self.planar.is_none() || best.is_optimal() {
            return self.exhaust(best, (allowance / 8.) as u64 / STEP + 1, search);
        }
        // Each budget allows the shortest border one more edge than the last.
        let stride = (self.instance.districts as i64 / 2).max(1);
        let edges = self.instance.graph.edges.len() as i64;
        while !best.is_optimal() && search.running() {
            let last = best.objective().map_or(edges, |cut| cut - 1);
            let (used, strides) =
                ((search.spent() - first) as f64, (last - best.bound() + stride) / stride);
            let to_finish = self.last_work * GROWTH.powi(strides as i32);
            let share = match best.objective() {
                Some(_) if used + to_finish <= allowance => 1.,
                None if self.instance.graph.len() <= FOR_FIRST_PLAN.1 => FOR_FIRST_PLAN.0,
                _ => FOR_BOUNDS,
            };
            let left = share * allowance - used;
            if self.last_work * GROWTH >= left {
                return;
            }
            let leaps = strides <= 3 && 4. * to_finish < left;
            let budget = if leaps { last } else { last.min(best.bound() + stride - 1) };
            let began = search.spent();
            let ended = self.planar_search(budget as u32, best, left as u64, search);
            self.last_work = (search.spent() - began) as f64;
            match ended {
                Ok(()) if budget == edges && best.objective().is_none() => best.rule_out_all(),
                Ok(()) => best.prove(best.objective().unwrap_or(i64::MAX).min(budget + 1), search),
                Err(GaveUp) => return,
            }
        }
    }

    /// Offers the best plan with at most `budget` cut edges, if there is one.
    fn planar_search(
        &mut self,
        mut budget: u32,
        best: &mut Incumbent,
        allowance: u64,
        search: &mut Search,
    ) -> Result<(), GaveUp> {
        let (instance, end) = (self.instance, search.spent() + allowance);
        let map = self.planar.as_mut().ok_or(GaveUp)?;
        let cuts = search.alone(u64::MAX, |meter| {
            map.measure_girths(2 * budget / instance.districts as u32, (meter, allowance));
            map.first_cuts(instance.districts, budget, (meter, allowance))
        })?;
        self.provers.resize_with(search.workers(), Default::default);
        let workers = self.provers.len();
        let mut team = Vec::from_iter(
            self.provers.iter_mut().zip(0..).map(|(prover, next)| (prover, next, None)),
        );
        while team.iter().any(|&(_, next, _)| next < cuts.len()) {
            let limit =
                end.checked_sub(search.spent()).filter(|_| search.running()).ok_or(GaveUp)?;
            search.round(10, &mut team, |(prover, next, found), meter| {
                prover.limit = limit;
                while let Some(cut) = cuts.get(*next).filter(|_| meter.running() && found.is_none())
                {
                    let ended = map.complete(cut, instance.districts, budget, (prover, meter));
                    *found = (!matches!(ended, Ok(None))).then_some(ended);
                    *next += workers;
                }
            });
            let found = Vec::from_iter(team.iter_mut().filter_map(|(_, _, found)| found.take()));
            for division in found.iter().flatten().flatten() {
                budget = budget.min(division.cut - 1);
                best.offer(
                    &Plan::new(instance, division.labels(), 0..),
                    "branch and bound",
                    search,
                );
            }
            found.into_iter().try_for_each(|ended| ended.map(drop))?;
        }
        Ok(())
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
