//! The areas, such as counties or cities, that a plan should keep whole.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::plan::label;
use super::shapes::{Point, bounds};
use super::{Instance, NOWHERE, counted, doubtful_labels, json, some_of};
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
        doubtful_labels::warn(&names, &format!("`{layer}`"), input);
        let regions = Regions { layer: layer.into(), of, names };
        let scattered = self.scattered(&regions);
        if !scattered.is_empty() {
            let names = scattered.iter().map(|&own| text::quote(regions.names[own].as_bytes()));
            input.warn(format!(
                "`{layer}` has {} in pieces far apart: {}. If such pieces are different places \
                 of one name, add an attribute that tells them apart, as in --region COUNTY+{layer}",
                counted(scattered.len(), "region"),
                some_of(names, scattered.len())
            ));
        }
        Ok(regions)
    }

    /// The regions that have people in a piece far from their most populous one: no unit borders
    /// both and, if the units' places are known, the gap is over twice as wide as either piece.
    fn scattered(&self, regions: &Regions) -> Vec<usize> {
        let (graph, of) = (&self.graph, &regions.of);
        let (piece_of, firsts) = graph.pieces(|a, b| of[a] == of[b]);
        let (mut people, mut boxes) = (vec![0; firsts.len()], vec![None; firsts.len()]);
        for (unit, piece) in piece_of.iter().map(|&piece| piece as usize).enumerate() {
            people[piece] += graph.population[unit];
            if let Some(own) = self.layout.bounds(unit) {
                boxes[piece] = Some(bounds(boxes[piece].unwrap_or(own).into_iter().chain(own)));
            }
        }
        let mut pieces = Vec::from_iter((0..firsts.len()).filter(|&at| of[firsts[at]] != NOWHERE));
        pieces.sort_by_key(|&piece| people[piece]);
        let mut largest = vec![0; regions.names.len()];
        pieces.iter().for_each(|&piece| largest[of[firsts[piece]] as usize] = piece as u32);
        let mut is_near = vec![false; firsts.len()];
        for unit in 0..graph.units() {
            let around = graph.neighbours(unit).iter().map(|&next| next as usize);
            let mut beside = Vec::from_iter(around.filter(|&next| of[next] != NOWHERE));
            beside.sort_unstable_by_key(|&next| of[next]);
            for alike in beside.chunk_by(|&a, &b| of[a] == of[b]) {
                if alike.iter().any(|&next| piece_of[next] == largest[of[next] as usize]) {
                    alike.iter().for_each(|&next| is_near[piece_of[next] as usize] = true);
                }
            }
        }
        let far = pieces.into_iter().filter_map(|piece| {
            let region = of[firsts[piece]] as usize;
            let main = largest[region] as usize;
            let looks_far = boxes[piece].zip(boxes[main]).is_none_or(|(a, b)| are_far_apart(a, b));
            (piece != main && people[piece] > 0 && !is_near[piece] && looks_far).then_some(region)
        });
        BTreeSet::from_iter(far).into_iter().collect()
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

fn are_far_apart(a: [Point; 2], b: [Point; 2]) -> bool {
    let [east, north] = [0, 1].map(|at| (a[0][at] - b[1][at]).max(b[0][at] - a[1][at]).max(0.));
    let width = |[least, most]: [Point; 2]| (most[0] - least[0]).hypot(most[1] - least[1]);
    east.hypot(north) > 2. * width(a).max(width(b))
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
