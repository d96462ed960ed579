//! What the methods share: the best plan, and what is proved.

use super::bounds::Bounds;
use super::{Map, Span, answer};
use crate::search::Search;

pub(super) struct Record<'a> {
    map: &'a Map,
    pub plan: Vec<u32>,
    pub bounds: Bounds,
}

impl<'a> Record<'a> {
    /// Offers `plan` as the first answer.
    pub fn new(map: &'a Map, plan: &[u32], method: &'static str, search: &Search) -> Self {
        let bounds = Bounds::new(Span::even(map.voters.iter().sum(), map.districts));
        let mut record = Self { map, plan: Vec::new(), bounds };
        record.offer(plan, method, search);
        record
    }

    /// Keeps and offers `plan` if it is the best so far.
    pub fn offer(&mut self, plan: &[u32], method: &'static str, search: &Search) {
        let mut voters = vec![0; self.map.districts];
        plan.iter().zip(&self.map.voters).for_each(|(&home, more)| voters[home as usize] += more);
        let span = Span::of(voters);
        if span.beats(self.bounds.best) {
            self.bounds.best = span;
            plan.clone_into(&mut self.plan);
            search.offer(span.value(), method, answer::write(plan));
        }
    }
}
