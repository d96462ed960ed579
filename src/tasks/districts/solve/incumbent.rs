//! The best plan so far, and what is proved about it.

use super::instance::Instance;
use super::plan::Plan;
use crate::search::{Search, Value};

/// Makes the answer from a district for each unit, and the home of each district.
type Write<'a> = &'a dyn Fn(&[u32], &[u32]) -> Vec<u8>;

/// How results are put for the outside.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    /// The objective for an amount of the first measure.
    pub value: &'a dyn Fn(i64) -> Value,
    pub write: Write<'a>,
    /// The ranked amounts of the answer that is stored already.
    pub stored: Option<&'a [i64]>,
}

pub struct Incumbent<'a> {
    instance: &'a Instance,
    output: Output<'a>,
    /// The best valid plan.
    pub plan: Option<Plan>,
    /// Until there is one, the plan that is nearest to being valid.
    pub nearest: Option<Plan>,
    bound: i64,
    /// Whether it is proved that no valid plan is better, or that there is none.
    is_last: bool,
}

/// The rules that a plan breaks, the most by which a district misses its window, and its limits.
fn distance(plan: &Plan) -> [i64; 3] {
    let worst = plan.districts.iter().map(|district| district.excess).max();
    [plan.score.broken, worst.unwrap_or(0), plan.score.missed]
}

impl<'a> Incumbent<'a> {
    pub fn new(instance: &'a Instance, output: Output<'a>) -> Self {
        Self { instance, output, plan: None, nearest: None, bound: i64::MIN, is_last: false }
    }

    pub fn offer(&mut self, plan: &Plan, method: &'static str, search: &Search) {
        let ranked = &plan.score.totals[..self.instance.ranks];
        if !plan.score.is_valid() {
            let is_nearer = self.nearest.as_ref().is_none_or(|old| distance(plan) < distance(old));
            if is_nearer && self.plan.is_none() {
                self.nearest = Some(plan.clone());
            }
        } else if self.ranked().is_none_or(|best| ranked < best) {
            (self.plan, self.nearest) = (Some(plan.clone()), None);
            if self.output.stored.is_none_or(|old| ranked < old) {
                search.offer((self.output.value)(ranked[0]), method, self.answer(plan));
            }
        }
    }

    pub fn answer(&self, plan: &Plan) -> Vec<u8> {
        (self.output.write)(&self.instance.units.spread(&plan.labels), &plan.homes())
    }

    /// The ranked amounts of the best plan.
    pub fn ranked(&self) -> Option<&[i64]> {
        Some(&self.plan.as_ref()?.score.totals[..self.instance.ranks])
    }

    pub fn objective(&self) -> Option<i64> {
        Some(self.ranked()?[0])
    }

    /// Whether all plans so far have missed their windows.
    pub fn lacks_balance(&self) -> bool {
        self.nearest.as_ref().is_some_and(|plan| plan.score.excess > 0)
    }

    /// States that no valid plan has less of the first measure than `bound`.
    pub fn prove(&mut self, bound: i64, search: &Search) {
        self.bound = self.bound.max(bound);
        search.prove((self.output.value)(bound));
    }

    /// States that no valid plan is better than the present one, if there is one.
    pub fn rule_out_all(&mut self) {
        self.is_last = true;
    }

    /// Whether nothing is left to prove of the first measure.
    pub fn is_optimal(&self) -> bool {
        self.is_last || self.objective() == Some(self.bound)
    }

    /// Whether there is nothing left to find.
    pub fn is_final(&self) -> bool {
        self.is_last || self.instance.ranks == 1 && self.is_optimal()
    }
}
