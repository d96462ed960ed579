//! The splits that single regions force, which is most of them where districts are few.
//!
//! A region that is too large for a district, or that no choice of neighbours fills up to one, lies
//! in a cluster of several districts. Such regions may share a cluster, so every way to group them
//! is counted. It takes milliseconds.

use super::map::{RegionMap, Regions};
use crate::search::Meter;

/// The most regions whose groupings are counted.
const MOST_FORCING: usize = 12;

/// The sets that are tried around one region before some cluster is taken to exist.
const MOST_VISITS: u32 = 20_000;

/// A number of splits that no plan goes below.
pub fn forced_splits(map: &RegionMap, meter: &mut Meter) -> usize {
    let least = (0..map.len()).map(|region| (region, least_districts(map, region, meter)));
    let forcing = Vec::from_iter(least.filter(|&(_, districts)| districts > 1).take(MOST_FORCING));
    let between = Vec::from_iter(forcing.iter().map(|own| people_between(map, own.0, &forcing)));
    meter.spend((forcing.len() * map.len().pow(2)) as u64 + 3u64.pow(forcing.len() as u32));
    // For each subset of those regions, its splits in one cluster, and then in any grouping.
    let mut splits = vec![0; 1 << forcing.len()];
    for set in 1..splits.len() {
        let members = || (0..forcing.len()).filter(|at| set >> at & 1 == 1);
        let people: i64 = members().map(|at| map.people[forcing[at].0]).sum();
        let pairs = members().flat_map(|a| members().map(move |b| (a, b)));
        let way = pairs.map(|(a, b)| between[a][forcing[b].0]).max().unwrap_or(0);
        let alone = members().map(|at| forcing[at].1).max().unwrap_or(1);
        splits[set] = map.fewest(people.saturating_add(way)).max(alone).min(map.districts) - 1;
        let mut part = (set - 1) & set;
        while part > 0 {
            splits[set] = splits[set].min(splits[part] + splits[set - part]);
            part = (part - 1) & set;
        }
    }
    splits[splits.len() - 1]
}

/// For each region, the fewest people on a way to it from `start`, outside the `forcing` regions.
fn people_between(map: &RegionMap, start: usize, forcing: &[(usize, usize)]) -> Vec<i64> {
    let free = Regions::from_iter(forcing.iter().map(|own| own.0));
    let (mut between, mut open) = (vec![i64::MAX; map.len()], map.all);
    between[start] = 0;
    while let Some(nearest) = open.members().min_by_key(|&region| between[region]) {
        open.remove(nearest);
        for next in map.near[nearest].members() {
            let people = if free.holds(next) { 0 } else { map.people[next] };
            between[next] = between[next].min(between[nearest].saturating_add(people));
        }
    }
    between
}

/// A number of districts that no cluster with `region` goes below.
fn least_districts(map: &RegionMap, region: usize, meter: &mut Meter) -> usize {
    let may_hold = |&districts: &usize| {
        let mut search = ClusterSearch { map, districts, visits: 0 };
        let found =
            search.grow(Regions::only(region), map.near[region], Regions::NONE, map.people[region]);
        meter.spend(20 * u64::from(search.visits));
        found
    };
    (map.fewest(map.people[region])..map.districts).find(may_hold).unwrap_or(map.districts)
}

struct ClusterSearch<'a> {
    map: &'a RegionMap,
    districts: usize,
    visits: u32,
}

impl ClusterSearch<'_> {
    /// False only if no cluster of the wanted districts has all of `inside` and none of `barred`.
    fn grow(&mut self, inside: Regions, near: Regions, mut barred: Regions, people: i64) -> bool {
        let (map, window) = (self.map, self.map.window.times(self.districts));
        self.visits += 1;
        if people > window.hi {
            return false;
        } else if people >= window.lo {
            self.visits += map.len() as u32 / 4;
            if map.can_fill(map.all - inside, Some(people), &map.near) {
                return true;
            }
        }
        (near - inside - barred).members().any(|next| {
            barred.insert(next);
            let (inside, near) = (inside | Regions::only(next), near | map.near[next]);
            self.visits > MOST_VISITS || self.grow(inside, near, barred, people + map.people[next])
        })
    }
}
