//! `deviation`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use crate::Fault;
use crate::search::Goal;
use crate::search::Value;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};
use num_traits::ToPrimitive;

pub const SPELLING: Spelling =
    Spelling { name: "deviation", argument: None, goal: Goal::Min, nouns: None, read };

/// The steps in a deviation as large as the ideal. Counts are rounded up, so a limit of up to 15
/// decimals is exact.
const WHOLE: i64 = 1_000_000_000_000_000;

fn read(source: &Source, _: Option<&str>) -> Result<Box<dyn Measure>, Fault> {
    Ok(Box::new(Deviation { people: source.people() }))
}

struct Deviation {
    people: u64,
}

impl Measure for Deviation {
    fn count(&self, plan: &Graded) -> i64 {
        let steps = (&plan.measures.deviation.0 * Value::whole(WHOLE).0).ceil().to_integer();
        steps.to_i64().unwrap_or(i64::MAX).min(1 << 62)
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        let seats = material.map.all_seats();
        Box::new(terms::deviation::Deviation { people: self.people, seats, whole: WHOLE })
    }

    fn step(&self, _: usize) -> Value {
        Value::ratio(1, WHOLE as u64)
    }

    fn whole(&self) -> Option<Value> {
        Some(Value::whole(1))
    }
}
