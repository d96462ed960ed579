//! `--together`

use std::collections::BTreeSet;

use super::{Graded, Groups, Rule};
use crate::task::TaskOption;
use crate::task::options::Kind;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const TOGETHER: TaskOption = TaskOption::text(
    "together",
    "LABELS",
    "Units with the same label share a district: an attribute, or a table of ids and labels",
)
.kind(Kind::Several);

pub(super) struct Together(pub Groups);

impl Rule for Together {
    fn asks(&self) -> String {
        format!("Units with the same label are in one district ({}).", self.0.source)
    }

    fn breach(&self, Graded { plan, .. }: &Graded) -> Option<String> {
        let parted = Vec::from_iter(self.0.each().filter_map(|(label, units)| {
            let districts =
                BTreeSet::from_iter(units.iter().map(|&unit| plan.districts[unit])).len();
            (districts > 1).then(|| format!("{label:?} is in {districts} districts"))
        }));
        self.0.broken_for("label", parted.into_iter())
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        Box::new(terms::together::Together::new(&mut material.columns, &self.0.labels.districts))
    }
}
