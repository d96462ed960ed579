//! `moved`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use crate::Fault;
use crate::search::Goal;
use crate::search::Value;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const SPELLING: Spelling = Spelling {
    name: "moved",
    argument: None,
    goal: Goal::Min,
    nouns: Some(["moved", "moved"]),
    read,
};

fn read(source: &Source, _: Option<&str>) -> Result<Box<dyn Measure>, Fault> {
    match source.map.old {
        Some(_) => Ok(Box::new(Moved { people: source.people() })),
        None => Err(Fault::new("moved needs --from: the old plan, as a file or an attribute")),
    }
}

struct Moved {
    people: u64,
}

impl Measure for Moved {
    fn count(&self, plan: &Graded) -> i64 {
        plan.measures.moved.unwrap_or(0) as i64
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        let old = material.map.old.iter().flatten().map(|&place| material.home(place)).collect();
        Box::new(terms::moved::Moved::new(&mut material.columns, old))
    }

    fn whole(&self) -> Option<Value> {
        Some(Value::whole(self.people))
    }
}
