//! `--apart`

use std::collections::HashMap;

use super::{Graded, Groups, Rule};
use crate::task::TaskOption;
use crate::task::options::Kind;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const APART: TaskOption =
    TaskOption::text("apart", "LABELS", "Units with the same label are all in different districts")
        .kind(Kind::Several);

pub(super) struct Apart(pub Groups);

impl Rule for Apart {
    fn asks(&self) -> String {
        format!("Units with the same label are all in different districts ({}).", self.0.source)
    }

    fn breach(&self, Graded { map, plan, .. }: &Graded) -> Option<String> {
        let mut pairs = Vec::new();
        for (_, units) in self.0.each() {
            let mut firsts = HashMap::new();
            let with_first =
                |unit: usize| (*firsts.entry(plan.districts[unit]).or_insert(unit), unit);
            pairs.extend(units.into_iter().map(with_first).filter(|(first, unit)| first != unit));
        }
        let each = pairs.into_iter().map(|(first, unit)| {
            let label = &plan.labels[plan.districts[unit] as usize];
            format!("{} is with {} in district {label}", map.unit(unit), map.unit(first))
        });
        self.0.broken_for("unit", each)
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        Box::new(terms::apart::Apart::new(&mut material.columns, &self.0.labels.districts))
    }
}
