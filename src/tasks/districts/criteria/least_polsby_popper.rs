//! `least-polsby-popper`

use super::Graded;
use super::measure::{Measure, Spelling};
use super::polsby_popper::{CIRCLE, Scores};
use crate::search::Goal;
use crate::search::Value;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const SPELLING: Spelling = Spelling {
    name: "least-polsby-popper",
    argument: None,
    goal: Goal::Max,
    nouns: None,
    read: |source, _| Ok(Box::new(Least(Scores::read(source)?))),
};

struct Least(Scores);

impl Measure for Least {
    fn count(&self, plan: &Graded) -> i64 {
        self.0.each(plan).min().unwrap_or(0)
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        Box::new(terms::least_roundness::LeastRoundness(self.0.roundness(material)))
    }

    fn step(&self, _: usize) -> Value {
        Value::ratio(1, CIRCLE)
    }

    fn format(&self, value: &Value) -> String {
        self.0.format(value)
    }
}
