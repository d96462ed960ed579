//! `unlike`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use crate::Fault;
use crate::search::{Goal, Value};
use crate::task::TaskOption;
use crate::task::options::Kind;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const UNLIKE: TaskOption = TaskOption::text(
    "unlike",
    "PLAN",
    "A plan for the measure `unlike`: a file, or an attribute (repeatable)",
)
.kind(Kind::Several);

pub const SPELLING: Spelling =
    Spelling { name: "unlike", argument: None, goal: Goal::Max, nouns: None, read };

fn read(
    source @ &Source { map, input }: &Source,
    _: Option<&str>,
) -> Result<Box<dyn Measure>, Fault> {
    let read = |word: &String| Ok(map.other_plan(word, "the --unlike plan", input)?.districts);
    let plans = input.options.list(&UNLIKE).iter().map(read).collect::<Result<Vec<_>, Fault>>()?;
    if plans.is_empty() {
        return Err(Fault::new("unlike needs --unlike: another plan, as a file or an attribute"));
    }
    Ok(Box::new(Unlike { plans, people: source.people() }))
}

struct Unlike {
    plans: Vec<Vec<u32>>,
    people: u64,
}

impl Measure for Unlike {
    fn count(&self, Graded { map, plan, .. }: &Graded) -> i64 {
        let each = self.plans.iter().map(|other| map.matching(&plan.districts, other).moved);
        each.min().unwrap_or(0) as i64
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        Box::new(terms::unlike::Unlike::new(&mut material.columns, &self.plans))
    }

    /// One for each plan, so that each has its own price.
    fn terms_for_limit(&self, material: &mut Material) -> Vec<Box<dyn Term>> {
        let term = |plan| Box::new(terms::unlike::Unlike::new(&mut material.columns, plan)) as _;
        self.plans.chunks(1).map(term).collect()
    }

    fn whole(&self) -> Option<Value> {
        Some(Value::whole(self.people))
    }
}
