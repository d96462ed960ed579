//! What one branch of the search for clusters has decided, and the clusters that it still allows.

use super::map::{RegionMap, Regions};
use crate::search::Meter;

/// The units of work for each set that is tried, and for each region when a set is checked whole.
const VISIT_WORK: u64 = 25;
const CHECK_WORK: u64 = 6;

/// Pairs of neighbours that share a cluster, and pairs that do not (Ryan and Foster's branching).
#[derive(Clone)]
pub struct Branch {
    /// For each region: those that share its cluster, itself included; those that do not; and its
    /// neighbours that may.
    pub with: Vec<Regions>,
    apart: Vec<Regions>,
    pub near: Vec<Regions>,
}

impl Branch {
    pub fn root(map: &RegionMap) -> Self {
        let with = (0..map.len()).map(Regions::only).collect();
        Self { with, apart: vec![Regions::NONE; map.len()], near: map.near.clone() }
    }

    pub fn joining(mut self, [a, b]: [usize; 2]) -> Self {
        let (group, apart) = (self.with[a] | self.with[b], self.apart[a] | self.apart[b]);
        group.members().for_each(|region| self.with[region] = group);
        self.part(group, apart);
        self
    }

    pub fn parting(mut self, [a, b]: [usize; 2]) -> Self {
        self.part(self.with[a], self.with[b]);
        self
    }

    fn part(&mut self, one: Regions, other: Regions) {
        for (own, far) in [(one, other), (other, one)] {
            for region in own.members() {
                self.apart[region] = self.apart[region] | far;
                self.near[region] = self.near[region] - far;
            }
        }
    }

    /// Whether a `cluster` of another branch is one here.
    pub fn allows(&self, map: &RegionMap, cluster: Regions, meter: &mut Meter) -> bool {
        let obeys =
            |own: usize| (self.with[own] - cluster).is_empty() && !self.apart[own].meets(cluster);
        meter.spend(VISIT_WORK);
        cluster.members().all(obeys)
            && cluster.first().is_some_and(|first| cluster.piece(first, &self.near) == cluster)
            && self.leaves_room(map, cluster, map.people_of(cluster), meter)
    }

    fn leaves_room(
        &self,
        map: &RegionMap,
        cluster: Regions,
        people: i64,
        meter: &mut Meter,
    ) -> bool {
        meter.spend(CHECK_WORK * map.len() as u64);
        map.can_fill(map.all - cluster, Some(people), &self.near)
    }

    /// For each region, the cheapest cluster below `limit` that has no earlier region. Up to so
    /// many `visits` are made for each. Also returns whether that was enough to see all.
    pub fn cheap_clusters(
        &self,
        map: &RegionMap,
        (prices, limit): (&Prices, f64),
        visits: u64,
        meter: &mut Meter,
    ) -> (Vec<Regions>, bool) {
        let group = |&regions: &Regions| Group {
            price: regions.members().map(|region| prices.of_regions[region]).sum(),
            people: map.people_of(regions),
            near: regions.members().fold(Regions::NONE, |all, own| all | self.near[own]),
            regions,
        };
        let groups = &Vec::from_iter(self.with.iter().map(group));
        let mut pricing =
            Pricing { map, branch: self, prices, groups, limit, found: None, visits, meter };
        let (mut clusters, mut is_complete, mut earlier) = (Vec::new(), true, Regions::NONE);
        while let Some(first) = (map.all - earlier).first() {
            (pricing.limit, pricing.visits) = (limit, visits);
            pricing.grow(groups[first], earlier | self.apart[first]);
            clusters.extend(pricing.found.take());
            is_complete &= pricing.visits > 0 && pricing.meter.running();
            earlier = earlier | self.with[first];
        }
        (clusters, is_complete)
    }
}

/// What a cluster costs. No price is negative, so a larger cluster never costs less.
pub struct Prices {
    pub of_regions: Vec<f64>,
    pub of_district: f64,
    /// Sets of three regions, each with the price for having two of them or all.
    pub of_triples: Vec<(Regions, f64)>,
}

/// Connected regions, with the sum of their own prices.
#[derive(Clone, Copy)]
struct Group {
    regions: Regions,
    near: Regions,
    people: i64,
    price: f64,
}

/// The walk through all connected sets that cost less than a limit.
struct Pricing<'a, 'm> {
    map: &'a RegionMap,
    branch: &'a Branch,
    prices: &'a Prices,
    /// For each region, those that come with it.
    groups: &'a [Group],
    limit: f64,
    found: Option<Regions>,
    visits: u64,
    meter: &'a mut Meter<'m>,
}

impl Pricing<'_, '_> {
    fn grow(&mut self, set: Group, mut barred: Regions) {
        self.visits = self.visits.saturating_sub(1);
        self.meter.spend(VISIT_WORK);
        let districts = self.map.fewest(set.people);
        let mut cost = set.price + self.prices.of_district * districts as f64;
        if cost >= self.limit {
            return;
        }
        let triples = self.prices.of_triples.iter().filter(|own| (own.0 & set.regions).len() > 1);
        cost += triples.map(|own| own.1).sum::<f64>();
        self.meter.spend(2 * self.prices.of_triples.len() as u64);
        if cost >= self.limit {
            return;
        } else if self.map.window.times(districts).holds(set.people)
            && self.branch.leaves_room(self.map, set.regions, set.people, self.meter)
        {
            (self.limit, self.found) = (cost, Some(set.regions));
            return;
        }
        while let Some(next) = (set.near - set.regions - barred).first() {
            if self.visits == 0 || !self.meter.running() {
                return;
            }
            let more = self.groups[next];
            let larger = Group {
                regions: set.regions | more.regions,
                near: set.near | more.near,
                people: set.people + more.people,
                price: set.price + more.price,
            };
            self.grow(larger, barred | self.branch.apart[next]);
            barred = barred | more.regions;
        }
    }
}
