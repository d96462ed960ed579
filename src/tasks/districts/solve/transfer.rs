//! An exact number of people across a district's border, by meet in the middle.
//!
//! The nodes along the border are parted into two zones. The cheapest variations of each zone are
//! listed, and pairs of them are matched by their people: two lists of 1,000 stand for a million
//! borders, and take about a millisecond. This is what reaches windows narrower than a unit. The
//! longer the border that may vary, the fewer cut edges a hit costs.

use rand::Rng;
use rand::seq::SliceRandom;

use super::contiguity::Contiguity;
use super::costs::Costs;
use super::graph::{Graph, NONE};
use super::guide::{Guide, Trackers};
use super::terms::Move;
use crate::search::{Meter, Stream};
use crate::sets::bits;
use crate::tasks::districts::Window;

/// The most nodes in a zone, and the longest list of its variations.
const ZONE: usize = 64;
const LONGEST: usize = 4000;

/// The lists are so long that about this many pairs would hit, if all lay within one node's people.
const HITS: f32 = 200.;

/// The matches that are priced exactly and tested for connection.
const FINALISTS: usize = 100;

/// A move, with its fee.
#[derive(Clone, Copy)]
pub struct Shift {
    node: u32,
    from: u32,
    to: u32,
    /// What it costs beside the cut.
    fee: f32,
}

impl Shift {
    pub fn step(self) -> Move {
        Move { node: self.node, from: self.from, to: self.to }
    }
}

/// The splits that a transfer may add. Each move is priced alone, so with any allowed, six moves
/// in one county cost as much as one in each of six.
#[derive(Clone, Copy, PartialEq)]
pub enum Splitting {
    None,
    One,
    Any,
}

pub struct Transfer {
    pub shifts: Vec<Shift>,
    pub cost: f32,
    /// The people by which it misses what was asked.
    pub miss: i64,
}

/// Some moves of one zone, the people that the district gains by them, and their cost.
#[derive(Clone, Copy, Default)]
struct Variation {
    chosen: u64,
    gain: i64,
    cost: f32,
}

/// The border of one district with its partners.
pub struct Frontier<'a, 'g> {
    pub graph: &'a Graph,
    pub labels: &'a mut [u32],
    /// The nodes of each district.
    pub members: &'a [Vec<u32>],
    pub district: u32,
    pub partners: &'a [u32],
    pub costs: &'a Costs<'a>,
    pub guide: &'a mut Trackers<'g>,
    /// Scratch, with [`NONE`] for each node of the graph.
    pub place: &'a mut [u32],
    pub contiguity: &'a mut Contiguity,
}

impl Frontier<'_, '_> {
    /// The cheapest change found that gives the district a number of people in `gain`, or else
    /// one that comes near. All districts stay connected.
    pub fn transfer(
        &mut self,
        gain: Window,
        splitting: Splitting,
        rng: &mut Stream,
        meter: &mut Meter,
    ) -> Option<Transfer> {
        meter.spend(3000 + 30 * self.members[self.district as usize].len() as u64);
        let band = if splitting == Splitting::One {
            let step = self.cheap_split(gain, rng)?;
            self.guide.suppose(step, self.labels);
            let band = self.band(false, rng);
            self.guide.suppose(Move { from: step.to, to: step.from, ..step }, self.labels);
            band
        } else {
            self.band(splitting == Splitting::Any, rng)
        };
        let people = band.iter().map(|step| self.graph.node(step.node).people).sum::<i64>();
        let mean = people.checked_div(band.len() as i64)?;
        let rarity = mean as f32 / (gain.hi - gain.lo + 1) as f32;
        let length = ((HITS * rarity).sqrt() as usize).clamp(24, LONGEST);
        let zones: [&[Shift]; 2] = band.split_at(band.len() / 2).into();
        let [first, mut second] =
            zones.map(|zone| self.variations(zone, length, (gain.middle() / 2, mean), meter));
        second.sort_unstable_by_key(|variation| variation.gain);
        let mut matches = Vec::new();
        for one in &first {
            let from = second.partition_point(|other| one.gain + other.gain < gain.lo);
            let hits = second[from..].iter().take_while(|other| one.gain + other.gain <= gain.hi);
            // Those on either side of the window stand in if there is no hit.
            let near = &second[from.saturating_sub(1)..(from + hits.count() + 1).min(second.len())];
            matches.extend(near.iter().map(|other| {
                (
                    gain.excess(one.gain + other.gain),
                    one.cost + other.cost,
                    [one.chosen, other.chosen],
                )
            }));
        }
        meter.spend(120 * first.len() as u64 + 20 * matches.len() as u64);
        if matches.len() > FINALISTS {
            matches
                .select_nth_unstable_by(FINALISTS, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            matches.truncate(FINALISTS);
        }
        let mut finalists = Vec::from_iter(matches.into_iter().map(|(miss, _, chosen)| {
            let moves = Vec::from_iter(
                (0..2).flat_map(|side| bits(chosen[side]).map(move |at| zones[side][at])),
            );
            Transfer { cost: self.cost(&moves), shifts: moves, miss }
        }));
        meter.spend(500 * finalists.len() as u64);
        finalists.sort_by(|a, b| a.miss.cmp(&b.miss).then(a.cost.total_cmp(&b.cost)));
        finalists
            .into_iter()
            .find(|transfer| !meter.halted() && self.stays_connected(&transfer.shifts, meter))
    }

    /// For each edge of the border, the moves of both ends across it.
    fn crossings(&self) -> Vec<Move> {
        let (own, mut steps) = (self.district, Vec::new());
        for &node in &self.members[own as usize] {
            for half in self.graph.around(node) {
                let other = self.labels[half.to as usize];
                if other != own && self.partners.contains(&other) {
                    steps.push(Move { node, from: own, to: other });
                    steps.push(Move { node: half.to, from: other, to: own });
                }
            }
        }
        steps
    }

    /// A random move toward `gain` among those that add a split at least cost.
    fn cheap_split(&self, gain: Window, rng: &mut Stream) -> Option<Move> {
        let toward =
            self.crossings().into_iter().filter(|step| (step.to == self.district) == (gain.lo > 0));
        let priced =
            toward.map(|step| (self.guide.cost_of_splits(step) * rng.random_range(1.0..1.1), step));
        Some(priced.filter(|own| own.0 > 0.).min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// The moves of the nodes on and beside the border, in an order that runs along it.
    fn band(&mut self, may_split: bool, rng: &mut Stream) -> Vec<Shift> {
        let (graph, crossings, mut band) = (self.graph, self.crossings(), Vec::new());
        let mut add = |band: &mut Vec<Shift>, node: u32, to: u32| {
            let from = self.labels[node as usize];
            let is_allowed =
                || may_split || self.guide.cost_of_splits(Move { node, from, to }) <= 0.;
            if self.place[node as usize] == NONE && is_allowed() {
                self.place[node as usize] = band.len() as u32;
                band.push(Shift { node, from, to, fee: 0. });
            }
        };
        crossings.into_iter().for_each(|step| add(&mut band, step.node, step.to));
        let (border, mut at) = (band.len(), 0);
        while at < band.len() && (at < border || band.len() < ZONE) {
            let Shift { node, from, to, .. } = band[at];
            let behind =
                graph.around(node).iter().filter(|half| self.labels[half.to as usize] == from);
            behind.for_each(|half| add(&mut band, half.to, to));
            at += 1;
        }
        band.iter_mut().for_each(|shift| shift.fee = self.guide.cost(shift.step(), self.labels));

        // Each stretch is walked twice, the second time from where the first walk ended.
        let (mut order, mut walks) = (Vec::new(), vec![0; band.len()]);
        let mut seeds = Vec::from_iter(0..border);
        seeds.shuffle(rng);
        for mut seed in seeds {
            let (first, is_new) = (order.len(), walks[seed] == 0);
            for walk in (1..=2).filter(|_| is_new && first < 4 * ZONE) {
                order.truncate(first);
                order.push(seed);
                walks[seed] = walk;
                let mut done = first;
                while done < order.len() && order.len() < 4 * ZONE {
                    let near = graph
                        .around(band[order[done]].node)
                        .iter()
                        .map(|half| self.place[half.to as usize]);
                    order.extend(near.filter(|&at| at != NONE).map(|at| at as usize).filter(
                        |&at| walks[at] < walk && std::mem::replace(&mut walks[at], walk) < walk,
                    ));
                    done += 1;
                }
                seed = order[order.len() - 1];
            }
        }
        band.iter().for_each(|step| self.place[step.node as usize] = NONE);
        order.retain(|&at| {
            at >= border || self.contiguity.can_leave(graph, self.labels, band[at].node, &mut 0)
        });
        // Of too many, those stay that are cheapest to move alone.
        let mut ranked = Vec::from_iter(
            order.iter().enumerate().map(|(rank, &at)| (self.cost(&band[at..=at]), rank)),
        );
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.truncate(2 * ZONE);
        ranked.sort_unstable_by_key(|&(_, rank)| rank);
        ranked.into_iter().map(|(_, rank)| band[order[rank]]).collect()
    }

    /// About `length` cheap variations of a zone, with a leaning toward a gain of `pull` people,
    /// where a node has `mean`.
    fn variations(
        &mut self,
        zone: &[Shift],
        length: usize,
        (pull, mean): (i64, i64),
        meter: &mut Meter,
    ) -> Vec<Variation> {
        let lean = 1.4 * self.costs.of_usual_move(mean as f32, 1.) / mean.max(1) as f32;
        let rank =
            |variation: &Variation| variation.cost + lean * (variation.gain - pull).abs() as f32;
        // A node can follow its neighbours across, so the cheap ones go first.
        let mut order = Vec::from_iter((0..zone.len()).map(|at| (self.cost(&zone[at..=at]), at)));
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut list, mut earlier, mut limit) =
            (vec![Variation::default()], Vec::new(), f32::INFINITY);
        for (alone, at) in order {
            let Shift { node, from, to, .. } = zone[at];
            // The neighbours that are in its new district if they move, and if they don't.
            let (mut if_moved, mut if_not, mut is_anchored) = (0u64, 0u64, false);
            earlier.clear();
            for half in self.graph.around(node) {
                let (label, place) = (self.labels[half.to as usize], self.place[half.to as usize]);
                let Some(other) = zone.get(place as usize) else {
                    is_anchored |= label == to;
                    continue;
                };
                if_moved |= u64::from(other.to == to) << place;
                if_not |= u64::from(label == to) << place;
                let growth = |label: u32| f32::from(label == from) - f32::from(label == to);
                earlier.push((
                    place,
                    self.costs.edge * half.weight as f32 * (growth(other.to) - growth(label)),
                ));
            }
            self.place[node as usize] = at as u32;
            let gain = self.graph.node(node).people * if to == self.district { 1 } else { -1 };
            meter.spend(150 + 8 * list.len() as u64);
            for old in 0..list.len() {
                let Variation { chosen, gain: sum, cost } = list[old];
                let changes =
                    earlier.iter().map(|&(place, change)| (chosen >> place & 1) as f32 * change);
                let new = Variation {
                    chosen: chosen | 1 << at,
                    gain: sum + gain,
                    cost: cost + alone + changes.sum::<f32>(),
                };
                // An empty node gives no new sum, so it moves only where that shortens the border.
                if rank(&new) < limit
                    && (gain != 0 || new.cost < cost)
                    && (is_anchored || chosen & if_moved | !chosen & if_not != 0)
                {
                    list.push(new);
                }
            }
            if list.len() > length + length / 2 {
                meter.spend(25 * list.len() as u64);
                limit =
                    rank(list.select_nth_unstable_by(length, |a, b| rank(a).total_cmp(&rank(b))).1);
                list.truncate(length);
            }
        }
        zone.iter().for_each(|step| self.place[step.node as usize] = NONE);
        list
    }

    fn cost(&mut self, moves: &[Shift]) -> f32 {
        let mut growth = 0;
        for &Shift { node, from, to, .. } in moves {
            for half in self.graph.around(node) {
                let label = self.labels[half.to as usize];
                growth +=
                    i64::from(half.weight) * (i64::from(label == from) - i64::from(label == to));
            }
            self.labels[node as usize] = to;
        }
        moves.iter().for_each(|step| self.labels[step.node as usize] = step.from);
        self.costs.edge * growth as f32 + moves.iter().map(|step| step.fee).sum::<f32>()
    }

    fn stays_connected(&mut self, moves: &[Shift], meter: &mut Meter) -> bool {
        moves.iter().for_each(|step| self.labels[step.node as usize] = step.to);
        let mut touched = Vec::from_iter(moves.iter().flat_map(|step| [step.from, step.to]));
        touched.sort_unstable_by_key(|&district| (district != self.district, district));
        touched.dedup();
        let is_connected = touched.into_iter().all(|district| {
            let gained = moves.iter().filter(|step| step.to == district).map(|step| step.node);
            let nodes = self.members[district as usize].iter().copied().chain(gained);
            let mut nodes = nodes.filter(|&node| self.labels[node as usize] == district);
            let (mut reached, mut done) = (Vec::from_iter(nodes.next()), 0);
            reached.iter().for_each(|&node| self.place[node as usize] = 0);
            while let Some(&node) = reached.get(done) {
                for half in self.graph.around(node) {
                    if self.labels[half.to as usize] == district
                        && self.place[half.to as usize] == NONE
                    {
                        self.place[half.to as usize] = 0;
                        reached.push(half.to);
                    }
                }
                done += 1;
            }
            meter.spend(100 + 30 * reached.len() as u64);
            reached.iter().for_each(|&node| self.place[node as usize] = NONE);
            reached.len() == 1 + nodes.count()
        });
        moves.iter().for_each(|step| self.labels[step.node as usize] = step.from);
        is_connected
    }
}
