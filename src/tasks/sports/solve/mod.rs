//! The solver.
//!
//! `simplify` settles what it can by elimination and leaves independent groups. The `portfolio`
//! searches those with every method that applies, `equations` looks after price 0, and `values`
//! turns residues into an answer.

mod algebra;
mod annealing;
mod branching;
mod conflicts;
mod cooling;
mod cores;
mod decoding;
mod equations;
mod group;
mod ledger;
mod method;
mod portfolio;
mod sampling;
mod sets;
mod sieve;
mod simplify;
mod start;
mod structure;
mod subset;
mod values;

use num_bigint::BigUint;

use super::answer::{self, FILE_LIMIT};
use super::input::Records;
use crate::Fault;
use crate::search::{Search, Value, parameters};
use equations::{Bounded, Equations};
use ledger::Ledger;
use portfolio::Portfolio;
use simplify::{Fate, Model};
use values::Plan;

parameters! {
    /// The share of time for decoding planted values.
    decoding_share: f64 = real(24.0, 0.0, 1000.0),
    /// The share of time for annealing, on sparse records and on conflicts.
    annealing_share: f64 = real(2.0, 0.0, 1000.0),
    /// The share of time for subset sampling.
    sampling_share: f64 = real(1.0, 0.0, 1000.0),
    /// The share of time for exhaustive searches and bounds.
    proof_share: f64 = real(2.0, 0.0, 1000.0),
    /// The share of subset samples that start from the best solution.
    reuse: f64 = real(0.7, 0.0, 1.0),
    /// The temperature at which annealing starts, in records.
    temperature: f64 = real(0.5, 0.01, 10.0),
    /// The most sports in one lattice, for records of price 0.
    lattice_sports: usize = whole(40, 2, 200),
}

/// As many steps as it takes: work that has no use until it is complete.
const TO_THE_END: u64 = u64::MAX;
/// Between two answers, the search works at least this many times as long as one takes to write.
const SEARCH_PER_ANSWER: u64 = 4;

pub(super) fn solve(records: &Records, search: &mut Search) -> Result<(), Fault> {
    if 2 * records.sports() > FILE_LIMIT {
        let sports = records.sports();
        return Err(Fault::new(format!(
            "no answer for {sports} sports fits in {FILE_LIMIT} bytes"
        )));
    }
    let nothing_left = records.iter().filter(|record| record.left == 0).count();
    search.offer(Value::whole(nothing_left as u64), "zeros", b"0\n".repeat(records.sports()));
    let Some(model) = search.alone(TO_THE_END, |meter| Model::new(records, meter)) else {
        return Ok(());
    };
    let stored = search
        .start()
        .and_then(|bytes| answer::read(records, bytes).ok())
        .map(|(values, _)| values);
    let (params, bounded) = (Params::of(search), Bounded::new(records));
    let solutions =
        search.alone(TO_THE_END, |meter| start::solutions(&model.groups, stored.as_deref(), meter));
    let mut solver = Solver {
        records,
        model: &model,
        structure: structure::of(records, &model),
        portfolio: Portfolio::new(&model.groups, solutions, params),
        exact: bounded.as_ref().map(|bounded| Exact {
            bounded,
            equations: Equations::new(bounded, params.lattice_sports),
            ledger: Ledger::new(records, bounded),
            held: Vec::new(),
            lead: 0,
        }),
        written: None,
        owed: 0,
    };
    solver.run(stored.as_deref(), search);
    Ok(())
}

struct Solver<'a> {
    records: &'a Records,
    model: &'a Model,
    structure: String,
    portfolio: Portfolio<'a>,
    exact: Option<Exact<'a>>,
    /// The portfolio's count when its solutions were last turned into an answer.
    written: Option<u64>,
    /// Work still to be done before the next answer is worth writing.
    owed: u64,
}

/// What an input with equations needs besides.
struct Exact<'a> {
    bounded: &'a Bounded<'a>,
    equations: Equations<'a>,
    ledger: Ledger<'a>,
    /// The records that the portfolio makes hold.
    held: Vec<bool>,
    /// How many more rounds the equations have had than the portfolio.
    lead: i64,
}

impl Solver<'_> {
    fn run(&mut self, stored: Option<&[BigUint]>, search: &mut Search) {
        let certain = self.model.count(Fate::Certain);
        search.prove(Value::whole(certain + self.portfolio.bound()));
        self.write(search);
        if let Some((exact, stored)) = self.exact.as_mut().zip(stored).filter(|_| search.running())
        {
            exact.ledger.enter(stored, "stored", search);
            exact.equations.suggest(stored);
        }
        while search.running() {
            let open = self.portfolio.open();
            match self.exact.as_mut().filter(|exact| exact.equations.failing() > 0) {
                Some(exact) if !open || exact.lead <= 0 => {
                    let failing = exact.equations.failing();
                    exact.equations.round(search);
                    exact.lead += 1;
                    if exact.equations.failing() < failing {
                        exact.write(search);
                        search.describe(structure::line(
                            &self.structure,
                            self.records.len() - exact.ledger.count() as usize,
                        ));
                    }
                }
                _ if open => {
                    self.owed = self.owed.saturating_sub(self.portfolio.round(search));
                    self.exact.iter_mut().for_each(|exact| exact.lead -= 1);
                    search.prove(Value::whole(certain + self.portfolio.bound()));
                    if self.owed == 0 || !self.portfolio.open() {
                        self.write(search);
                    }
                }
                _ => break,
            }
        }
        self.write(search);
    }

    /// Offers the portfolio's solutions, if they are new.
    fn write(&mut self, search: &mut Search) {
        let (records, portfolio) = (self.records, &self.portfolio);
        if self.written.replace(portfolio.count()) == Some(portfolio.count()) {
            return;
        }
        let plan = Plan::new(records, self.model, &portfolio.solutions);
        let (values, work) = search.alone(TO_THE_END, |meter| (plan.values(meter), meter.spent()));
        let Some(values) = values else { return };
        self.owed = SEARCH_PER_ANSWER * work;
        let count = if let Some(exact) = &mut self.exact {
            exact.ledger.enter(&values, portfolio.latest, search);
            exact.held = self.model.holding(&portfolio.solutions);
            search.alone(TO_THE_END, |meter| exact.equations.advise(&exact.held, &values, meter));
            exact.write(search);
            exact.ledger.count()
        } else {
            let count = if plan.excess() > 0.0 {
                super::grade::count(records, &values)
            } else {
                self.model.count(Fate::Certain) + portfolio.count()
            };
            ledger::offer(search, count, portfolio.latest, &values);
            count
        };
        search.describe(structure::line(&self.structure, records.len() - count as usize));
    }
}

impl Exact<'_> {
    fn write(&mut self, search: &mut Search) {
        let complete = |meter: &mut crate::Meter| {
            self.bounded.complete(&self.equations.pins, &self.held, meter)
        };
        if let Some(values) = search.alone(TO_THE_END, complete) {
            self.ledger.enter(&values, "lattice", search);
        }
    }
}
