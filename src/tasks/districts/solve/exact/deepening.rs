//! Runs the search over short cuts with ever larger budgets, for as long as the next seems within
//! reach. Each budget that ends with no plan is a bound.

use super::super::incumbent::Incumbent;
use super::super::instance::Instance;
use super::super::plan::Plan;
use super::short_cuts::{GaveUp, Prover, ShortCuts};
use crate::search::Search;

/// The share of an allowance that goes to bounds even where a proof is out of reach.
const FOR_BOUNDS: f64 = 0.02;

/// With no plan to beat, the search gets this share, on maps of up to so many nodes.
const FOR_FIRST_PLAN: (f64, usize) = (0.4, 150);

/// A hopeful guess at how the work grows with each edge of the shortest border.
const GROWTH: f64 = 1.7;

pub struct Deepening<'a> {
    instance: &'a Instance,
    map: ShortCuts<'a>,
    provers: Vec<Prover>,
    /// The sizes of all edges together.
    all_edges: i64,
    /// What a budget adds to the last, which allows the shortest border one more mean edge.
    stride: i64,
    /// The last budget that was searched to its end, and the work that the last search took.
    last_budget: i64,
    last_work: f64,
}

impl<'a> Deepening<'a> {
    /// `sizes` has what each edge adds to the first measure.
    pub fn new(instance: &'a Instance, sizes: &[i64]) -> Option<Self> {
        // The search knows the cut and one window, and nothing else.
        let applies = instance.has_no_rules() && instance.districts > 1;
        let map = applies.then(|| ShortCuts::new(&instance.graph, sizes, instance.widest))??;
        let all_edges: i64 = sizes.iter().sum();
        let stride =
            (instance.districts as i64 / 2) * (all_edges / sizes.len().max(1) as i64).max(1);
        let (provers, last_budget, last_work) = (Vec::new(), -1, 0.);
        Some(Self { instance, map, provers, all_edges, stride, last_budget, last_work })
    }

    /// Tries for a proof with up to `allowance` units of work.
    pub fn advance(&mut self, best: &mut Incumbent, allowance: f64, search: &mut Search) {
        let first = search.spent();
        while !best.is_optimal() && search.running() {
            let last = best.objective().map_or(self.all_edges, |cut| cut - 1);
            let strides = (last - self.last_budget + self.stride - 1) / self.stride;
            let used = (search.spent() - first) as f64;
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
            let budget = if leaps { last } else { last.min(self.last_budget + self.stride) };
            let began = search.spent();
            let ended = self.search_within(budget, best, left as u64, search);
            self.last_work = (search.spent() - began) as f64;
            match ended {
                Ok(()) if budget == self.all_edges && best.objective().is_none() => {
                    best.rule_out_all()
                }
                Ok(()) => best.prove(best.objective().unwrap_or(i64::MAX).min(budget + 1), search),
                Err(GaveUp) => return,
            }
            self.last_budget = budget;
        }
    }

    /// Offers the best plan with a cut of at most `budget`, if there is one.
    fn search_within(
        &mut self,
        mut budget: i64,
        best: &mut Incumbent,
        allowance: u64,
        search: &mut Search,
    ) -> Result<(), GaveUp> {
        let (instance, end) = (self.instance, search.spent() + allowance);
        let map = &mut self.map;
        let cuts = search.alone(u64::MAX, |meter| {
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
}
