//! The areas, such as counties or cities, that a plan should keep whole.

use indexmap::IndexSet;

use super::plan::label;
use super::{Instance, NOWHERE, counted, json};
use crate::task::Input;
use crate::{Fault, text};

/// One layer of regions.
pub(crate) struct Regions {
    /// The attribute as it was typed, or several with `+` between them.
    pub layer: String,
    /// Each unit's region: a place in `names`, or [`NOWHERE`].
    pub of: Vec<u32>,
    /// In order.
    pub names: Vec<String>,
}

impl Regions {
    /// Each region that is in several of these districts, with them in order.
    pub fn split_by(&self, districts: &[u32]) -> Vec<(u32, Vec<u32>)> {
        let pairs = self.of.iter().copied().zip(districts.iter().copied());
        let mut pairs = Vec::from_iter(pairs.filter(|pair| pair.0 != NOWHERE && pair.1 != NOWHERE));
        pairs.dedup();
        pairs.sort_unstable();
        pairs.dedup();
        let split = pairs.chunk_by(|a, b| a.0 == b.0).filter(|pairs| pairs.len() > 1);
        split.map(|pairs| (pairs[0].0, pairs.iter().map(|pair| pair.1).collect())).collect()
    }
}

impl Instance {
    /// The regions that an attribute names, or that `A+B` does. A unit with a blank is in none.
    pub fn regions_by(&self, layer: &str, input: &Input) -> Result<Regions, Fault> {
        let attributes = &self.attributes;
        let parts = match layer.contains('+') && !attributes.has(&attributes.spelling(layer)) {
            true => layer.split('+').map(str::trim).collect(),
            false => vec![layer],
        };
        let columns = parts.into_iter().map(|part| attributes.column(part));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let mut found = IndexSet::<Vec<String>>::new();
        let mut of = Vec::from_iter((0..self.graph.units()).map(|unit| {
            let parts = columns.iter().map(|column| {
                let written = column[unit].and_then(json::id)?;
                Some(label(&written).into_owned()).filter(|part| !part.is_empty())
            });
            let name = parts.collect::<Option<_>>();
            name.map_or(NOWHERE, |name| found.insert_full(name).0 as u32)
        }));
        if let blank @ 1.. = of.iter().filter(|&&region| region == NOWHERE).count() {
            let units = counted(blank, "unit");
            input.warn(format!("`{layer}` is blank in {units}, which no region then holds"));
        }
        let names = found.into_iter().map(|parts| parts.join("+")).collect();
        let names = sort_names(names, &mut of, text::natural);
        Ok(Regions { layer: layer.into(), of, names })
    }

    /// A layer for each of these names, once.
    pub(super) fn layers_by(&self, names: &[String], input: &Input) -> Result<Vec<Regions>, Fault> {
        let mut layers = Vec::<Regions>::new();
        for name in names {
            if !layers.iter().any(|earlier| earlier.layer == *name) {
                layers.push(self.regions_by(name, input)?);
            }
        }
        Ok(layers)
    }
}

/// Sorts `names`, and keeps each of the `places` in them, unless it is [`NOWHERE`], at its name.
pub(super) fn sort_names<K: Ord>(
    names: Vec<String>,
    places: &mut [u32],
    key: impl Fn(&str) -> K,
) -> Vec<String> {
    let mut names = Vec::from_iter(names.into_iter().zip(0..));
    names.sort_by_cached_key(|(name, _)| key(name));
    let mut new = vec![0; names.len()];
    names.iter().zip(0..).for_each(|((_, old), place)| new[*old] = place);
    for place in places.iter_mut().filter(|place| **place != NOWHERE) {
        *place = new[*place as usize];
    }
    names.into_iter().map(|(name, _)| name).collect()
}
