//! All that is said of one plan.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Review, Rules};
use crate::map::draw::Atlas;
use crate::map::{Compactness, Instance, NOWHERE, Plan, PlanMeasures, Polygon, Regions, Tallies};
use crate::os::threads;

/// A plan, valid or not, with its figures. Districts are in the order of its labels.
pub(crate) struct Description<'a> {
    pub(super) map: &'a Instance,
    pub(super) plan: &'a Plan,
    pub(super) measures: PlanMeasures,
    pub(super) review: Review,
    /// Each district's shape, if the map can be drawn.
    pub(super) dissolved: Vec<Vec<Polygon>>,
    pub(super) compactness: Vec<Option<Compactness>>,
    pub(super) tallies: Tallies,
    /// For each of the map's layers.
    pub(super) split_regions: Vec<Vec<SplitRegion<'a>>>,
}

pub(super) struct SplitRegion<'a> {
    pub name: &'a str,
    /// Each district that has a part of it, with the people there.
    pub pieces: Vec<(usize, u64)>,
}

impl<'a> Description<'a> {
    pub fn new(rules: &'a dyn Rules, atlas: Option<&Atlas>, plan: &'a Plan) -> Self {
        let (map, count) = (rules.map(), plan.labels.len());
        let dissolved = atlas.map_or_else(|| vec![Vec::new(); count], |atlas| atlas.dissolve(plan));
        let mut measures = map.measure(plan);
        for (island, _) in map.own_island_links(&plan.districts) {
            measures.districts[plan.districts[island as usize] as usize].pieces.truncate(1);
        }
        Self {
            map,
            plan,
            review: rules.review(plan, &measures),
            measures,
            compactness: threads::map(dissolved.iter().collect(), |own| map.compactness(own)),
            dissolved,
            tallies: map.tallies.by_district(&plan.districts, count),
            split_regions: map.layers.iter().map(|layer| split_regions(map, layer, plan)).collect(),
        }
    }

    /// How the plan breaks each rule that it does.
    pub fn breaches(&self) -> impl Iterator<Item = &String> {
        self.review.rules.iter().filter_map(|rule| rule.breach.as_ref())
    }

    pub(super) fn districts(&self) -> Range<usize> {
        0..self.plan.labels.len()
    }

    pub(super) fn population(&self, district: usize) -> u64 {
        self.measures.districts[district].population
    }

    /// The people on the whole map.
    pub(super) fn total(&self) -> u64 {
        self.map.graph.population.iter().sum()
    }

    /// The people that a district has above its ideal.
    pub(super) fn deviation(&self, district: usize) -> f64 {
        self.population(district) as f64 - self.measures.districts[district].ideal
    }

    /// The same, as a fraction of the ideal.
    pub(super) fn relative_deviation(&self, district: usize) -> f64 {
        self.deviation(district) / self.measures.districts[district].ideal
    }

    /// The measure that the JSON calls `name`.
    pub(super) fn measure(&self, name: &str) -> Option<f64> {
        self.review.measures.iter().find(|(own, _)| own == name).map(|(_, value)| value.to_f64())
    }
}

fn split_regions<'a>(map: &Instance, layer: &'a Regions, plan: &Plan) -> Vec<SplitRegion<'a>> {
    let regions =
        layer.names.iter().zip(people_by_pair(map, &layer.of, layer.names.len(), &plan.districts));
    let split = regions.filter(|(_, pieces)| pieces.len() > 1);
    split.map(|(name, pieces)| SplitRegion { name, pieces }).collect()
}

/// For each of `count` groups of units, the `others` that it has units of, with their people.
pub(super) fn people_by_pair(
    map: &Instance,
    groups: &[u32],
    count: usize,
    others: &[u32],
) -> Vec<Vec<(usize, u64)>> {
    let mut pairs = vec![BTreeMap::new(); count];
    for ((&group, &other), people) in groups.iter().zip(others).zip(&map.graph.population) {
        if group != NOWHERE && other != NOWHERE {
            *pairs[group as usize].entry(other as usize).or_default() += people;
        }
    }
    pairs.into_iter().map(Vec::from_iter).collect()
}
