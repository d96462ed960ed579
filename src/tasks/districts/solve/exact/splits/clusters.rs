//! Proves that the regions cannot be divided into so many clusters, by branch, price and cut.
//!
//! A linear program packs clusters in fractions, and gives each region a price. If all prices
//! together are less than N times that of the cheapest cluster, there are no N clusters. Cheap
//! clusters are found by walking through the connected sets, so this serves where a cluster has a
//! few regions, as in a state's senate or house; there it mostly ends within seconds. Of any three
//! regions, only one cluster has two or more: these subset-row cuts (Jepsen, Petersen, Spoorendonk
//! and Pisinger) close most of the gap that would otherwise need branching.

use std::collections::BTreeSet;

use super::branch::{Branch, Prices};
use super::map::{RegionMap, Regions};
use super::simplex::{Entries, Packing};
use crate::search::Meter;

/// The sets that are tried from each region at first. It grows tenfold while no cluster is found.
const FIRST_VISITS: u64 = 2000;

/// How far the prices must stay below the wanted number, and a cluster above its share of them.
/// Both are far more than rounding can add.
const MARGIN: f64 = 1e-3;
const ROUNDING: f64 = 1e-6;

/// The rounds of new cuts in a branch, the least by which a new cut is violated, and the most new
/// cuts of a round that one region is in.
const CUT_ROUNDS: usize = 2;
const LEAST_VIOLATION: f64 = 0.05;
const CUTS_OF_REGION: u32 = 3;

/// A fraction this near to 0 or 1 counts as whole.
const WHOLE: f64 = 1e-3;

/// A branch that is still to be searched, with the cuts and the clusters that it begins with.
#[derive(Clone)]
struct Open {
    branch: Branch,
    triples: Vec<Regions>,
    clusters: Vec<Regions>,
}

/// The search, which can be left and taken up again.
pub struct ClusterProof {
    /// No division has more clusters than this.
    pub most: usize,
    /// The branches in which a division with just so many may still lie.
    open: Vec<Open>,
    /// Where the search begins for each number.
    root: Open,
    /// Whether one was found, so that `most` cannot fall.
    is_tight: bool,
    /// How often a branch was divided.
    branches: usize,
}

/// The clusters of a best fractional packing, each with its fraction.
type Fractions = Vec<(Regions, f64)>;

/// The meter stopped.
struct Stopped;

impl ClusterProof {
    pub fn new(map: &RegionMap, most: usize) -> Self {
        let root = Open { branch: Branch::root(map), triples: Vec::new(), clusters: Vec::new() };
        Self { most, root, open: Vec::new(), is_tight: false, branches: 0 }
    }

    pub fn has_branched(&self) -> bool {
        self.branches > 0
    }

    /// Lowers `most` toward `known`, which a plan has, while the meter runs.
    pub fn advance(&mut self, map: &RegionMap, known: usize, meter: &mut Meter) {
        while self.most > known.max(1) && !self.is_tight {
            let is_root = self.open.is_empty();
            let mut open = self.open.pop().unwrap_or_else(|| self.root.clone());
            let ended = open.tighten(map, self.most, meter);
            if is_root {
                self.root = open.clone();
            }
            let Ok(fractions) = ended else { return self.open.extend((!is_root).then_some(open)) };
            match fractions.map(|fractions| open.pair_to_decide(map, &fractions)) {
                Some(Some(pair)) => {
                    self.branches += 1;
                    for branch in [open.branch.clone().parting(pair), open.branch.joining(pair)] {
                        let mut clusters = open.clusters.clone();
                        clusters.retain(|&cluster| branch.allows(map, cluster, meter));
                        self.open.push(Open { branch, triples: open.triples.clone(), clusters });
                    }
                }
                Some(None) => self.is_tight = true,
                None if self.open.is_empty() => self.most -= 1,
                None => {}
            }
        }
    }
}

impl Open {
    /// Packs the `wanted` number of clusters in fractions, under ever more cuts, or proves that the
    /// branch has no division into so many.
    fn tighten(
        &mut self,
        map: &RegionMap,
        wanted: usize,
        meter: &mut Meter,
    ) -> Result<Option<Fractions>, Stopped> {
        if !map.can_fill(map.all, None, &self.branch.near) {
            return Ok(None);
        }
        let mut rounds = 0;
        loop {
            let Some((fractions, prices)) = self.pack(map, wanted, meter)? else { return Ok(None) };
            self.triples = prices.of_triples.iter().map(|own| own.0).collect();
            let violated = violated_triples(map, &fractions, meter);
            if rounds == CUT_ROUNDS || violated.is_empty() {
                return Ok(Some(fractions));
            }
            self.triples.extend(violated);
            rounds += 1;
        }
    }

    /// Column generation. The rows are the regions, the districts, and the triples.
    fn pack(
        &mut self,
        map: &RegionMap,
        wanted: usize,
        meter: &mut Meter,
    ) -> Result<Option<(Fractions, Prices)>, Stopped> {
        let (regions, triples) = (map.len(), &self.triples);
        let mut capacities = vec![1.; regions + 1 + triples.len()];
        capacities[regions] = map.districts as f64;
        let entries = |cluster: Regions| -> Entries {
            let cuts = (regions + 1..).zip(triples).filter(|(_, own)| (**own & cluster).len() > 1);
            let rows = cluster.members().chain(cuts.map(|(row, _)| row)).map(|row| (row, 1.));
            rows.chain([(regions, map.fewest(map.people_of(cluster)) as f64)]).collect()
        };
        let mut packing = Packing::new(&capacities);
        self.clusters.iter().for_each(|&cluster| packing.add(entries(cluster)));
        meter.spend((self.clusters.len() * (100 + 2 * triples.len())) as u64);
        let mut visits = FIRST_VISITS;
        while meter.running() {
            packing.solve(meter);
            let rows = Vec::from_iter(packing.prices.iter().map(|price| price.max(0.)));
            let total: f64 = rows.iter().zip(&capacities).map(|(price, own)| price * own).sum();
            let priced = triples.iter().copied().zip(rows[regions + 1..].iter().copied());
            let prices = Prices {
                of_regions: rows[..regions].to_vec(),
                of_district: rows[regions],
                of_triples: priced.filter(|own| own.1 > 0.).collect(),
            };
            if total > wanted as f64 - MARGIN {
                let taken = packing.taken().map(|(column, share)| (self.clusters[column], share));
                return Ok(Some((taken.collect(), prices)));
            }
            let limit = total / wanted as f64 + ROUNDING;
            match self.branch.cheap_clusters(map, (&prices, limit), visits, meter) {
                (none, true) if none.is_empty() => return Ok(None),
                (none, false) if none.is_empty() => visits = visits.saturating_mul(10),
                (cheap, _) => {
                    cheap.iter().for_each(|&cluster| packing.add(entries(cluster)));
                    self.clusters.extend(cheap);
                    visits = FIRST_VISITS;
                }
            }
        }
        Err(Stopped)
    }

    /// The neighbours to branch on: a populous pair that the `fractions` leave in doubt, or else a
    /// region that they leave out, with one of its few neighbours. None if they are a division.
    fn pair_to_decide(&self, map: &RegionMap, fractions: &Fractions) -> Option<[usize; 2]> {
        let (together, Branch { with, near, .. }) = (shares_together(map, fractions), &self.branch);
        let choices = |a: usize| near[a] - with[a];
        let pairs = (0..map.len()).flat_map(|a| choices(a).members().map(move |b| [a, b]));
        let scored = pairs.filter_map(|[a, b]| {
            let (doubt, left_out) = (together[a][b].min(1. - together[a][b]), 1. - together[a][a]);
            let score = match doubt > WHOLE {
                true => 1. + doubt * (map.people_of(with[a] | with[b]) as f64).sqrt(),
                false => left_out / f64::from(1 + choices(a).len()),
            };
            (doubt.max(left_out) > WHOLE).then_some(([a, b], score))
        });
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(pair, _)| pair)
    }
}

/// For each two regions, the fractions of the clusters that have both.
fn shares_together(map: &RegionMap, fractions: &Fractions) -> Vec<Vec<f64>> {
    let mut together = vec![vec![0.; map.len()]; map.len()];
    for &(cluster, share) in fractions {
        cluster.members().for_each(|a| cluster.members().for_each(|b| together[a][b] += share));
    }
    together
}

/// Triples of which clusters with more than one whole fraction have two regions, the worst first.
fn violated_triples(map: &RegionMap, fractions: &Fractions, meter: &mut Meter) -> Vec<Regions> {
    let (together, mut candidates) = (shares_together(map, fractions), BTreeSet::new());
    for (a, shares) in together.iter().enumerate() {
        let is_partner = |&b: &usize| b != a && (WHOLE..1. - WHOLE).contains(&shares[b]);
        let partners = Vec::from_iter((0..map.len()).filter(is_partner));
        for (at, &b) in partners.iter().enumerate() {
            for &c in
                partners[..at].iter().filter(|&&c| shares[b] + shares[c] + together[b][c] > 1.)
            {
                let mut triple = [a, b, c];
                triple.sort_unstable();
                candidates.insert(triple);
            }
        }
    }
    meter.spend((4 * map.len().pow(2) + candidates.len() * (100 + 2 * fractions.len())) as u64);
    let violation = |triple: Regions| {
        let having_two = fractions.iter().filter(|own| (own.0 & triple).len() > 1);
        (triple, having_two.map(|own| own.1).sum::<f64>() - 1.)
    };
    let triples = candidates.into_iter().map(Regions::from_iter).map(violation);
    let mut violated = Vec::from_iter(triples.filter(|own| own.1 > LEAST_VIOLATION));
    violated.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut uses = vec![0; map.len()];
    violated.retain(|(triple, _)| {
        let has_room = triple.members().all(|region| uses[region] < CUTS_OF_REGION);
        triple.members().for_each(|region| uses[region] += u32::from(has_room));
        has_room
    });
    violated.into_iter().map(|(triple, _)| triple).collect()
}
