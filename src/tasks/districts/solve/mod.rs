//! The search for compact plans, and how its budget is divided.
//!
//! A quick plan comes first, and a short try at a proof. Then come races, each 20 times as long as
//! the one before: plans are made from nothing, compete with the last winner under large
//! neighbourhood search, and end as one. Between races, a proof that is within reach gets the time.

mod annealing;
mod clustering;
mod coarsening;
mod columns;
mod construction;
mod contiguity;
mod corridor;
mod costs;
mod exact;
mod graph;
mod guide;
mod incumbent;
mod instance;
mod limits;
mod mending;
mod method;
mod multilevel;
mod plan;
mod population;
mod price;
mod reduction;
mod regions;
mod score;
mod settling;
mod subproblem;
pub(super) mod terms;
#[cfg(test)]
mod tests;
mod transfer;
mod trees;
mod worker;

pub(super) use columns::{Columns, Joining};
pub(super) use graph::{Edge, NONE};
pub(super) use incumbent::Output;
pub(super) use instance::{Criterion, Home, Instance, Request, Role};

use crate::search::{STEP, Search, parameters};
use exact::Proofs;
use incumbent::Incumbent;
use method::Method;
use plan::Plan;
use population::Population;
use settling::is_narrow;

parameters! {
    /// The plans in a race, times K.
    plans: f64 = real(200., 1., 100_000.),
    /// The usual sweeps of one run of annealing.
    sweeps: f32 = real(60., 3., 100_000.),
    /// Scales the temperatures at which runs begin.
    heat: f32 = real(1., 0.1, 10.),
    /// The most of the time left that a proof within reach may take.
    proof_share: f64 = real(0.9, 0., 1.),
}

/// The sweeps on each level for a new plan: at first, and at most. More gain next to nothing.
const QUICK: u32 = 15;
const THOROUGH: u32 = 2000;

/// The parts of a race by which its plans are made, and by which one is left.
const MADE: f64 = 0.2;
const DECIDED: f64 = 0.8;

/// The most plans in a race, and the most nodes that they have together.
const MOST_PLANS: usize = 2000;
const MOST_NODES: usize = 20_000_000;

/// The share of the usual plans where few splits must meet a narrow window: a plan then needs many
/// tries for each split that it saves.
const SLOW_RACE: f64 = 0.25;

/// How much longer a race is than the one before, and the fewest steps of any but the last.
const LONGER: f64 = 20.;
const SHORTEST: f64 = 10.;

/// The most steps of a proof that comes before the first race.
const QUICK_PROOF: f64 = 40.;

/// The steps that look for an even plan, to advise on the tolerance, when no plan can be valid.
const FOR_ADVICE: u64 = 20;

/// A plan to go on from, which may break any rule.
pub(super) struct Start {
    /// Each unit's district. One past the last counts as none.
    pub districts: Vec<u32>,
    /// A different home for each district.
    pub homes: Vec<u32>,
}

/// Why there is no answer.
pub(super) struct NoPlan {
    /// Whether it is proved that there is none.
    pub is_proved: bool,
    /// The answer that is nearest to being valid.
    pub nearest: Option<Vec<u8>>,
}

pub(super) fn solve(
    instance: &Instance,
    start: Option<Start>,
    output: Output,
    search: &mut Search,
) -> Result<(), NoPlan> {
    let given = start.and_then(|Start { districts, homes }| {
        let (labels, rng) = (instance.units.gather(&districts), &mut search.stream());
        let labels = construction::reconnect(&instance.graph, labels, homes.len(), rng)?;
        Some(Plan::new(instance, labels, homes))
    });
    let params = Params::of(search);
    let (best, population) = (Incumbent::new(instance, output), Population::new(instance, params));
    let mut run = Run { instance, params, best, population, proofs: Proofs::new(instance), search };
    run.begin(given);
    run.hold_races();
    let best = &run.best;
    let nearest = best.nearest.as_ref().map(|plan| best.answer(plan));
    best.plan.as_ref().map(drop).ok_or(NoPlan { is_proved: best.is_final(), nearest })
}

struct Run<'a, 's> {
    instance: &'a Instance,
    params: Params,
    best: Incumbent<'a>,
    population: Population<'a>,
    proofs: Proofs<'a>,
    search: &'a mut Search<'s>,
}

impl Run<'_, '_> {
    fn is_open(&self) -> bool {
        self.search.running() && !self.best.is_final()
    }

    /// The work of the whole search, as far as can be told from what is used.
    fn budget(&self) -> f64 {
        (self.search.spent() as f64 / self.search.progress().max(1e-9)).max(STEP as f64)
    }

    /// Gets a first plan, and settles what is quickly settled.
    fn begin(&mut self, given: Option<Plan>) {
        let Self { instance, best, population, search, .. } = self;
        if !exact::has_room(instance) {
            best.rule_out_all();
        } else if let Some(bound) = instance.criteria[0].term.bound(instance) {
            best.prove(bound, search);
        }
        match given {
            Some(plan) => {
                population.add_made(|own, meter| own.repair(&plan, meter), "repair", best, search)
            }
            None => population.create(Method::for_first_plan(instance), QUICK, best, search),
        }
        if best.lacks_balance() && search.running() {
            population.create(Method::Trees, QUICK, best, search);
        }
        self.prove(2. * STEP as f64);
        // A better plan brings a proof within reach. The clock has no say in this, so a proof that
        // is quick comes as soon under any budget, and on a busy machine.
        if self.proofs.may_apply() && self.params.proof_share > 0. && self.is_open() {
            self.population.improve(0., 1, &mut self.best, self.search);
            self.prove(QUICK_PROOF * STEP as f64);
        }
        let end = self.search.spent() + FOR_ADVICE * STEP;
        if self.best.is_final() && self.best.plan.is_none() {
            while self.search.running()
                && self.search.spent() < end
                && self.instance.graph.len() > 1
            {
                self.population.improve(0., 1, &mut self.best, self.search);
            }
        }
    }

    fn prove(&mut self, work: f64) {
        if self.is_open() && self.params.proof_share > 0. {
            self.proofs.advance(&mut self.best, self.params.proof_share * work, self.search);
            self.best.plan.iter().for_each(|plan| self.population.add(plan.clone()));
        }
    }

    fn hold_races(&mut self) {
        let mut ends = vec![1.];
        while ends[0] / LONGER * self.budget() >= SHORTEST * STEP as f64 {
            ends.insert(0, ends[0] / LONGER);
        }
        for (number, &end) in ends.iter().enumerate() {
            if number > 0 || ends.len() == 1 {
                self.prove((end - self.search.progress()) * self.budget());
            }
            self.population.keep_best();
            let began = self.search.progress();
            self.make_plans(began + MADE * (end - began));
            self.narrow(began + DECIDED * (end - began), end);
        }
    }

    /// Makes plans until the share `end` of the budget is used, with as many sweeps as will give
    /// the wanted number.
    fn make_plans(&mut self, end: f64) {
        let Instance { graph, districts, .. } = self.instance;
        let is_slow = self.instance.has_regions_first() && is_narrow(graph, self.instance.widest);
        let plans = self.params.plans * if is_slow { SLOW_RACE } else { 1. };
        let rounds = (plans / (districts * self.search.workers()) as f64).max(1.);
        let each = (end - self.search.progress()) / rounds;
        let (mut sweeps, mut share) =
            (f64::from(QUICK), 200. * graph.pass() as f64 / self.budget());
        let (most, mut rounds_done) = (MOST_PLANS.min(MOST_NODES / graph.len()), 0);
        while self.is_open()
            && self.search.progress() + share / 2. < end
            && self.population.len() < most
        {
            let before = self.search.progress();
            let tries_trees = self.best.lacks_balance() && rounds_done % 3 == 2;
            let method = if tries_trees { Method::Trees } else { Method::Redraw };
            rounds_done += 1;
            self.population.create(method, sweeps as u32, &mut self.best, self.search);
            let took = (self.search.progress() - before).max(1e-12);
            let next = (sweeps * (each / took).min(30.)).clamp(QUICK.into(), THOROUGH.into());
            (sweeps, share) = (next, took * next / sweeps);
        }
    }

    /// Improves ever fewer plans, only one from the share `decided` of the budget on, until `end`.
    fn narrow(&mut self, decided: f64, end: f64) {
        let began = self.search.progress();
        while self.is_open() && (end == 1. || self.search.progress() < end) {
            let left =
                ((decided - self.search.progress()) / (decided - began).max(1e-12)).clamp(0., 1.);
            let steps = ((self.budget() * (end - began) / 300.) as u64 / STEP).min(20);
            self.population.improve(left, steps, &mut self.best, self.search);
        }
    }
}
