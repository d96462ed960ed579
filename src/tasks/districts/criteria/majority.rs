//! `majority:GROUP/BASE`, with perhaps a share such as `@45%`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use super::scale::Scale;
use crate::Fault;
use crate::search::Goal;
use crate::search::Value;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const SPELLING: Spelling = Spelling {
    name: "majority",
    argument: Some("GROUP/BASE"),
    goal: Goal::Max,
    nouns: Some(["majority", "majorities"]),
    read,
};

/// The parts of the whole in which a share is counted.
const PARTS: i64 = 1_000_000;

fn read(
    &Source { map, input }: &Source,
    argument: Option<&str>,
) -> Result<Box<dyn Measure>, Fault> {
    let argument = argument.unwrap_or_default();
    let (sums, percent) = argument.rsplit_once('@').unwrap_or((argument, "50%"));
    let (group, base) = sums.split_once('/').ok_or_else(|| {
        Fault::new("majority needs two attributes, as in majority:black/adults or majority:black/adults@45%")
    })?;
    let share =
        percent.trim().strip_suffix('%').and_then(|number| number.trim().parse::<Value>().ok());
    let share = share.and_then(|share| Value(share.0 * Value::whole(PARTS / 100).0).to_whole());
    let share = share.filter(|share| (0..PARTS).contains(share)).ok_or_else(|| {
        Fault::new(format!(
            "majority: {percent:?} is not a share such as 45%, under 100% and of up to 4 decimals"
        ))
    })?;
    let (group, base) = (map.numbers(group.trim(), input)?, map.numbers(base.trim(), input)?);
    let scale = Scale::new(group.iter().chain(&base).map(|own| own.abs()).sum(), 12., 12.);
    let margin = |(&group, &base)| scale.steps(group) * PARTS - scale.steps(base) * share;
    Ok(Box::new(Majority(group.iter().zip(&base).map(margin).collect())))
}

/// For each unit, its group less the share of its base.
struct Majority(Vec<i64>);

impl Measure for Majority {
    fn count(&self, Graded { plan, .. }: &Graded) -> i64 {
        let mut margins = vec![0; plan.labels.len()];
        plan.districts
            .iter()
            .zip(&self.0)
            .for_each(|(&own, margin)| margins[own as usize] += margin);
        margins.into_iter().filter(|&margin| margin > 0).count() as i64
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        Box::new(terms::majority::Majority::new(&mut material.columns, self.0.clone()))
    }
}
