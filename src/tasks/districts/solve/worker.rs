//! One thread's work: making whole plans, and large neighbourhood search on one of them.
//!
//! The search takes a few neighbouring districts, draws them again, and keeps the result unless it
//! is much worse. Each part of the map so gets the best of many tries, which no single run of annealing
//! can give it. The scheduler chooses the method and the number of districts.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Params;
use super::construction::apportion;
use super::costs::Standing;
use super::graph::{NONE, members};
use super::instance::{Instance, Role};
use super::limits::LimitPrices;
use super::method::Method;
use super::plan::Plan;
use super::price::between;
use super::score::{Score, Scorer};
use super::subproblem::{Attempt, Context, Subproblem};
use super::terms::Part;
use crate::search::{Meter, Scheduler, Stream};

/// How many districts are drawn again at once, each with its weight for the scheduler.
const SIZES: [(RangeInclusive<usize>, f64); 5] =
    [(2..=2, 0.4), (3..=3, 1.), (4..=5, 1.7), (6..=9, 2.), (10..=20, 1.2)];

/// The most plans that give borders to one crossover.
const MOST_DONORS: usize = 3;

/// The most cut edges that a usual step back adds.
const MOST_TOLERATED: f32 = 4.;

/// The least and the most by which the usual sweeps are multiplied for one try.
const AROUND_SWEEPS: [f32; 2] = [0.2, 3.];

/// What a step of a measure is worth to the scheduler, beside a usual move. And what all that the
/// chosen districts have of a measure is worth, if it takes no steps back.
const STEP_GAIN: f64 = 20.;
const WHOLE_GAIN: f64 = 50.;

/// The ways to mend a plan that was given, the gentlest first, each with its sweeps.
const REPAIRS: [(Method, u32); 4] =
    [(Method::Reheat, 0), (Method::Reheat, 30), (Method::Reheat, 100), (Method::Multilevel, 100)];

pub struct Worker<'a> {
    instance: &'a Instance,
    params: Params,
    rng: Stream,
    /// Scratch, with [`NONE`] for each node.
    place: Vec<u32>,
    /// What the scheduler chooses from.
    turns: Vec<(Method, RangeInclusive<usize>)>,
    scheduler: Scheduler,
    prices: LimitPrices,
}

impl<'a> Worker<'a> {
    pub fn new(instance: &'a Instance, params: Params, rng: Stream) -> Self {
        let (mut turns, mut scheduler) = (Vec::new(), Scheduler::new([], 0.1));
        for (sizes, weight) in
            SIZES.into_iter().filter(|(sizes, _)| *sizes.start() <= instance.districts)
        {
            for method in Method::IMPROVING {
                turns.push((method, sizes.clone()));
                scheduler.add(weight * method.weight(instance, *sizes.start()));
            }
        }
        let (place, prices) = (vec![NONE; instance.graph.len()], LimitPrices::new(instance));
        Self { instance, params, rng, place, turns, scheduler, prices }
    }

    /// A plan from nothing, with so many `sweeps` on each level.
    pub fn create(&mut self, method: Method, sweeps: u32, meter: &mut Meter) -> Plan {
        let instance = self.instance;
        let pieces = instance.graph.pieces(|_, _| true);
        let pieces = members(&pieces.of, pieces.count);
        let (scorer, mut districts) = (&Scorer::new(instance, Vec::new()), Vec::new());
        let attempt = Attempt { method, donors: &[], sweeps, heat: self.params.heat };
        for (homes, nodes) in apportion(instance, &pieces, &mut self.rng).into_iter().zip(pieces) {
            let part = Subproblem::new(instance, homes, nodes, None, &mut self.place);
            let context =
                Context { scorer, prices: &self.prices, values_room: true, present: None };
            districts.extend(part.solve(attempt, context, (&mut self.rng, meter)).1);
        }
        meter.spend(4 * instance.graph.pass());
        Plan::of(instance, districts)
    }

    /// `plan`, made valid by the gentlest means that will do, or as near as they get.
    pub fn repair(&mut self, plan: &Plan, meter: &mut Meter) -> Plan {
        let mut plan = plan.clone();
        for (method, sweeps) in REPAIRS {
            if !plan.score.is_valid() {
                let chosen = self.choose(&plan, usize::MAX, meter);
                let attempt = Attempt { method, donors: &[], sweeps, heat: 0.5 };
                self.redraw(&mut plan, &chosen, attempt, None, meter);
            }
        }
        plan
    }

    /// Improves `plan` while the meter runs, with borders from the `donors`. With a `leniency`
    /// above 0, up to 1, it takes some steps back. Returns the last method that gained.
    pub fn improve(
        &mut self,
        plan: &mut Plan,
        donors: &[Plan],
        leniency: f32,
        meter: &mut Meter,
    ) -> Option<Method> {
        let mut gainer = None;
        while meter.running() {
            let Some(turn) = self.scheduler.next() else { break };
            let ((method, sizes), began) = (self.turns[turn].clone(), meter.spent());
            let size = self.rng.random_range(sizes);
            let chosen = self.choose(plan, size, meter);
            let count = match method {
                Method::Crossover => self.rng.random_range(1..=MOST_DONORS),
                _ => usize::from(method == Method::Transplant),
            };
            let donors = &Vec::from_iter(donors.choose_multiple(&mut self.rng, count));
            let sweeps = (self.params.sweeps
                * between(AROUND_SWEEPS[0], AROUND_SWEEPS[1], &mut self.rng))
                as u32;
            let attempt = Attempt { method, donors, sweeps, heat: self.params.heat };
            let tolerated = Some(self.tolerated(leniency)).filter(|_| leniency > 0.);
            let gain = self.redraw(plan, &chosen, attempt, tolerated, meter);
            if gain.is_some() {
                gainer = Some(method);
            }
            if leniency > 0. {
                self.prices.adjust(self.instance, &plan.score.totals);
            }
            self.scheduler.book(turn, meter.spent() - began, gain.unwrap_or(0.));
        }
        gainer
    }

    /// By how much of the first smooth measure the next result may be worse. Many districts, and
    /// whole regions, have deeper traps than a few districts of units.
    fn tolerated(&mut self, leniency: f32) -> i64 {
        let Instance { criteria, usual, smooth_rank, districts, .. } = self.instance;
        let chance = leniency * -(1. - self.rng.random::<f32>()).ln();
        let moves = match smooth_rank {
            0 => (0.5 + *districts as f32 / 30.).min(MOST_TOLERATED),
            _ => MOST_TOLERATED,
        };
        (moves * chance * criteria[*smooth_rank].term.leniency() * usual[*smooth_rank]) as i64
    }

    /// What an improvement of the `chosen` districts is worth to the scheduler: 1 for a usual one.
    fn gain(&self, plan: &Plan, chosen: &[u32], before: &Score, after: &Score) -> f64 {
        let Instance { criteria, usual, smooth_rank, .. } = self.instance;
        if after.faults() < before.faults() {
            return 1.;
        }
        let of_rank = |at: usize| {
            let (term, fall) =
                (&criteria[at].term, (before.totals[at] - after.totals[at]).max(0) as f64);
            if at < *smooth_rank {
                return STEP_GAIN * if term.is_of_worst() { fall.min(1.) } else { fall };
            } else if term.leniency() > 0. {
                return fall / f64::from(usual[at]);
            }
            let own = plan.only(chosen).map(|district| district.parts[at]).sum();
            let own = term.total(own, &self.instance.graph, &mut plan.only(chosen));
            WHOLE_GAIN * fall / own.abs().max(1) as f64
        };
        (0..=*smooth_rank).map(of_rank).sum::<f64>().sqrt()
    }

    /// Draws the `chosen` districts again, and keeps them unless they are worse. Where a loss is
    /// `tolerated`, the search also looks ahead. Returns the gain, if there is one.
    fn redraw(
        &mut self,
        plan: &mut Plan,
        chosen: &[u32],
        attempt: Attempt,
        tolerated: Option<i64>,
        meter: &mut Meter,
    ) -> Option<f64> {
        let (instance, prices, values_room) = (self.instance, &self.prices, tolerated.is_some());
        let districts = Vec::from_iter(plan.only(chosen));
        let homes = districts.iter().map(|district| district.home).collect();
        let mut nodes = Vec::from_iter(districts.iter().flat_map(|own| &own.members).copied());
        nodes.sort();
        let part = Subproblem::new(instance, homes, nodes, Some(plan), &mut self.place);
        let scorer = plan.scorer(instance, chosen).looking_ahead(values_room.then_some(prices));
        let before = scorer.score(plan.only(chosen));
        let mut to_beat = before.clone();
        to_beat.totals[instance.smooth_rank] += tolerated.unwrap_or(0);
        let labels = part.labels_in(plan, chosen);
        let present =
            Some((Standing { labels, districts, totals: &plan.score.totals }, to_beat.clone()));
        let context = Context { scorer: &scorer, prices, values_room, present };
        let (after, drawn) = part.solve(attempt, context, (&mut self.rng, meter));
        let gain = (after < before).then(|| self.gain(plan, chosen, &before, &after));
        if after <= to_beat {
            let exact = scorer.looking_ahead(None).score(&drawn);
            plan.replace(chosen, drawn, exact);
        }
        gain
    }

    /// The districts that most need to change: those that break a rule, or else those that miss
    /// their windows, or else, half of the time, those that decide a measure of the worst district.
    fn misfits(&mut self, plan: &Plan, meter: &mut Meter) -> Vec<u32> {
        let Instance { graph, districts, criteria, .. } = self.instance;
        if plan.score.broken > 0 {
            meter.spend(5 * graph.pass());
            let part = Part { graph, labels: &plan.labels, districts: *districts };
            let misplaced = self.instance.terms().flat_map(|term| term.misplaced(part));
            return misplaced.map(|own| plan.labels[own.node as usize]).collect();
        }
        let all = (0..).zip(&plan.districts);
        if plan.score.excess > 0 {
            return all.filter(|(_, own)| own.excess > 0).map(|(label, _)| label).collect();
        }
        let mut worst = Vec::new();
        for (at, criterion) in criteria.iter().enumerate().filter(|own| own.1.term.is_of_worst()) {
            let fine = if let Role::Limit(most) = criterion.role {
                most
            } else {
                plan.score.totals[at] - 1
            };
            worst.extend(
                all.clone().filter(|(_, own)| own.parts[at] > fine).map(|(label, _)| label),
            );
        }
        if !worst.is_empty() && self.rng.random() { worst } else { Vec::new() }
    }

    /// Up to `size` districts that hang together, in rising order. A misfit is among them.
    fn choose(&mut self, plan: &Plan, size: usize, meter: &mut Meter) -> Vec<u32> {
        let misfits = self.misfits(plan, meter);
        let (graph, rng) = (&self.instance.graph, &mut self.rng);
        let all = 0..plan.districts.len() as u32;
        let mut is_chosen = vec![false; all.len()];
        // A district stands here once for each edge to those chosen, so long borders are likelier.
        let mut beside =
            vec![misfits.choose(rng).copied().unwrap_or_else(|| rng.random_range(all))];
        let mut chosen = Vec::new();
        meter.spend(200 + 2 * plan.districts.len() as u64);
        while chosen.len() < size && !beside.is_empty() {
            let next = beside.swap_remove(rng.random_range(0..beside.len()));
            if !std::mem::replace(&mut is_chosen[next as usize], true) {
                chosen.push(next);
                let members = &plan.districts[next as usize].members;
                meter.spend(20 * members.len() as u64);
                let others = members
                    .iter()
                    .flat_map(|&node| graph.around(node))
                    .map(|half| plan.labels[half.to as usize]);
                beside.extend(others.filter(|&other| other != next));
            }
        }
        chosen.sort_unstable();
        chosen
    }
}
