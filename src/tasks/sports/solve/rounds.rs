//! The main loop: rounds of search, with answers and bounds in between.

use num_bigint::BigUint;

use super::exact::Exact;
use super::portfolio::Portfolio;
use super::simplify::{Fate, Model};
use super::values::Plan;
use super::{TO_THE_END, offer, structure, tally};
use crate::search::{Search, Value};
use crate::tasks::sports::input::Records;

/// Between two answers, the search works at least this many times as long as one takes to write.
const SEARCH_PER_ANSWER: u64 = 4;

pub struct Rounds<'a> {
    records: &'a Records,
    model: &'a Model,
    /// The records that hold whatever the portfolio finds.
    certain: u64,
    structure: String,
    portfolio: Portfolio<'a>,
    exact: Option<Exact<'a>>,
    /// The portfolio's count when its solutions were last turned into an answer.
    written: Option<u64>,
    /// Work still to be done before the next answer is worth writing.
    owed: u64,
}

impl<'a> Rounds<'a> {
    pub fn new(
        records: &'a Records,
        model: &'a Model,
        portfolio: Portfolio<'a>,
        exact: Option<Exact<'a>>,
    ) -> Self {
        let (certain, structure) = (model.count(Fate::Certain), structure::of(records, model));
        Self { records, model, certain, structure, portfolio, exact, written: None, owed: 0 }
    }

    /// Searches until that stops running, or no method has anything left to try.
    pub fn run(mut self, stored: Option<&[BigUint]>, search: &mut Search) {
        self.write(search);
        if let Some((exact, stored)) = self.exact.as_mut().zip(stored) {
            exact.suggest(stored, "stored", search);
        }
        while search.running()
            && (self.portfolio.open() || self.exact.as_ref().is_some_and(Exact::open))
        {
            if let Some(exact) = self.exact.as_mut().filter(|exact| exact.open()) {
                exact.round(search);
                let count = exact.count();
                self.describe(count, search);
            }
            if self.portfolio.open() && search.running() {
                self.owed = self.owed.saturating_sub(self.portfolio.round(search));
                if self.owed == 0 || !self.portfolio.open() {
                    self.write(search);
                }
            }
        }
        self.write(search);
    }

    /// States the bound, and offers the portfolio's solutions if they are new.
    fn write(&mut self, search: &mut Search) {
        let (records, portfolio) = (self.records, &self.portfolio);
        search.prove(Value::whole(self.certain + portfolio.bound()));
        if self.written.replace(portfolio.count()) == Some(portfolio.count()) {
            return;
        }
        let plan = Plan::new(records, self.model, &portfolio.solutions);
        let (values, work) = search.alone(TO_THE_END, |meter| (plan.values(meter), meter.spent()));
        let Some(values) = values else { return };
        self.owed = SEARCH_PER_ANSWER * work;
        let count = if let Some(exact) = &mut self.exact {
            exact.advise(
                &values,
                self.model.holding(&portfolio.solutions),
                portfolio.latest,
                search,
            );
            exact.count()
        } else {
            // Records that were given up for room may hold all the same.
            let trimmed = plan.excess() > 0.0;
            let count = if trimmed {
                tally::holding(records, &values).into_iter().map(u64::from).sum()
            } else {
                self.certain + portfolio.count()
            };
            offer(search, count, portfolio.latest, &values);
            count
        };
        self.describe(count, search);
    }

    fn describe(&self, count: u64, search: &Search) {
        search.describe(structure::line(&self.structure, self.records.len() - count as usize));
    }
}
