//! `--lock`

use std::collections::BTreeSet;

use super::{Graded, Groups, Rule};
use crate::Fault;
use crate::map::{Instance, NOWHERE, some_of};
use crate::task::options::Kind;
use crate::task::{Input, TaskOption};
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const LOCK: TaskOption =
    TaskOption::text("lock", "LABELS", "A unit with a label is in the district of that label")
        .kind(Kind::Several);

pub(super) struct Lock(pub Groups);

/// The locks. The map learns their labels, and answers then keep their own.
pub(super) fn read(map: &mut Instance, input: &Input) -> Result<Vec<Lock>, Fault> {
    let locks = Groups::read(&LOCK, map, input)?;
    let named =
        BTreeSet::from_iter(locks.iter().flat_map(|lock| map.name_districts(&lock.labels.labels)));
    let (count, districts) = (named.len(), map.graph.districts);
    if count > districts && map.stated_count.is_some() {
        let labels = some_of(
            named.into_iter().map(|place| format!("{:?}", map.labels[place as usize])),
            count,
        );
        return Err(Fault::new(format!(
            "--lock names {count} districts, but there are {districts}: {labels}"
        )));
    }
    Ok(locks.into_iter().map(Lock).collect())
}

impl Lock {
    /// For each unit, the place of its label among the map's, or [`NOWHERE`].
    pub fn places(&self, map: &Instance) -> impl Iterator<Item = u32> {
        let places = map.places(&self.0.labels.labels);
        self.0
            .labels
            .districts
            .iter()
            .map(move |&own| *places.get(own as usize).unwrap_or(&NOWHERE))
    }
}

impl Rule for Lock {
    fn asks(&self) -> String {
        format!("Each unit with a label is in the district of that label ({}).", self.0.source)
    }

    fn breach(&self, Graded { map, plan, .. }: &Graded) -> Option<String> {
        let places = map.places(&plan.labels);
        let is_astray = |&(unit, place): &(usize, u32)| {
            place != NOWHERE && place != places[plan.districts[unit] as usize]
        };
        let astray = Vec::from_iter(self.places(map).enumerate().filter(is_astray));
        let each = astray.into_iter().map(|(unit, place)| {
            let (own, wanted) =
                (&plan.labels[plan.districts[unit] as usize], &map.labels[place as usize]);
            format!("{} is in district {own} and not {wanted}", map.unit(unit))
        });
        self.0.broken_for("unit", each)
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        let homes = self.places(material.map).map(|place| material.home(place)).collect();
        Box::new(terms::lock::Lock::new(&mut material.columns, homes))
    }
}
