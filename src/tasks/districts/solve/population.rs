//! Plans that race: each is improved in turn, with borders from the others. Where several workers
//! have the same plan, the best parts of their results are joined.

use super::Params;
use super::incumbent::Incumbent;
use super::instance::Instance;
use super::method::Method;
use super::plan::Plan;
use super::worker::Worker;
use crate::search::{Meter, STEP, Search};

/// The fewest plans that give borders, once most have dropped out.
const DONORS: usize = 8;

/// A worker, with the plan that it works on and the method that last gained.
type Job<'a> = (Worker<'a>, Option<Plan>, Method);

pub struct Population<'a> {
    instance: &'a Instance,
    params: Params,
    /// Those that have dropped out come last.
    plans: Vec<Plan>,
    team: Vec<Job<'a>>,
    /// The next plan to have a turn.
    turn: usize,
}

impl<'a> Population<'a> {
    pub fn new(instance: &'a Instance, params: Params) -> Self {
        Self { instance, params, plans: Vec::new(), team: Vec::new(), turn: 0 }
    }

    pub fn len(&self) -> usize {
        self.plans.len()
    }

    pub fn add(&mut self, plan: Plan) {
        if !self.plans.contains(&plan) {
            self.plans.push(plan);
        }
    }

    pub fn keep_best(&mut self) {
        self.plans.sort_by(|a, b| a.score.cmp(&b.score));
        self.plans.truncate(1);
    }

    fn fill_team(&mut self, search: &mut Search) {
        let worker = |rng| (Worker::new(self.instance, self.params, rng), None, Method::Redraw);
        self.team.resize_with(search.workers(), || worker(search.stream()));
    }

    /// Adds a plan from nothing for each worker.
    pub fn create(
        &mut self,
        method: Method,
        sweeps: u32,
        best: &mut Incumbent,
        search: &mut Search,
    ) {
        self.add_made(
            |worker, meter| worker.create(method, sweeps, meter),
            method.name(),
            best,
            search,
        );
    }

    /// Adds the plan that each worker makes with `make`.
    pub fn add_made(
        &mut self,
        make: impl Fn(&mut Worker, &mut Meter) -> Plan + Sync,
        method: &'static str,
        best: &mut Incumbent,
        search: &mut Search,
    ) {
        self.fill_team(search);
        search
            .round(1, &mut self.team, |(worker, plan, _), meter| *plan = Some(make(worker, meter)));
        for plan in Vec::from_iter(self.team.iter_mut().filter_map(|(_, plan, _)| plan.take())) {
            best.offer(&plan, method, search);
            self.add(plan);
        }
    }

    /// Gives each worker a plan to improve for so many `steps`, or for as many as are worth copying
    /// a plan. With `left` going from 1 to 0, the plans that still have turns go from all to one.
    pub fn improve(&mut self, left: f64, steps: u64, best: &mut Incumbent, search: &mut Search) {
        self.fill_team(search);
        let alive = (self.plans.len() as f64).powf(left).round() as usize;
        if self.turn >= alive {
            self.turn = 0;
            self.plans.sort_by(|a, b| a.score.cmp(&b.score));
            // Steps back may have led every plan away from the best.
            if let Some(best) =
                best.plan.as_ref().filter(|best| left == 0. && best.score < self.plans[0].score)
            {
                self.plans.insert(0, best.clone());
            }
        }
        let picks = Vec::from_iter((self.turn..self.turn + self.team.len()).map(|at| at % alive));
        self.turn += picks.len();
        for ((_, plan, _), &at) in self.team.iter_mut().zip(&picks) {
            *plan = Some(self.plans[at].clone());
        }
        let donors = &self.plans[..(2 * alive).max(DONORS).min(self.plans.len())];
        let steps = steps.max(1 + 40 * self.instance.graph.pass() / STEP);
        search.round(steps, &mut self.team, |(worker, plan, method), meter| {
            *method = plan
                .as_mut()
                .and_then(|plan| worker.improve(plan, donors, left as f32, meter))
                .unwrap_or(*method);
        });
        for (number, ((_, plan, method), &at)) in self.team.iter_mut().zip(&picks).enumerate() {
            match plan.take() {
                Some(plan) if picks[..number].contains(&at) => {
                    self.plans[at].take_better(self.instance, &plan)
                }
                Some(plan) => self.plans[at] = plan,
                None => {}
            }
            best.offer(&self.plans[at], method.name(), search);
        }
    }
}
