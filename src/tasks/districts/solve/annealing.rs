//! Simulated annealing over single moves: a node on a border goes to the district across it.
//!
//! Districts stay connected, but may leave their windows at a price for each person. A district's
//! price rises while it is outside and falls while it is inside. This is the inner loop of all
//! the other heuristics, on every level of a contraction. A [`Guide`] adds the other criteria.
//! A proposal costs about 30 ns.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use rand::RngCore;

use super::contiguity::Contiguity;
use super::costs::Costs;
use super::graph::{Graph, NONE};
use super::guide::{CutAlone, Guide, Trackers};
use super::price::{Pace, Price};
use super::terms::{Move, Part};
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// Quantiles of the exponential distribution: how far uphill a move may go at temperature 1.
static ALLOWANCES: LazyLock<[f32; 4096]> =
    LazyLock::new(|| std::array::from_fn(|at| -((at as f32 + 0.5) / 4096.).ln()));

/// The share of its time that a district should spend outside its window. In the second half of a
/// run it falls, until all are often inside at once.
const OUTSIDE: f32 = 0.25;

/// The first part of a run, whose plans don't count: they are the old one, or hot.
const UNRECORDED: f32 = 0.2;

/// One run. Temperatures are in the cost of a usual move on the graph at hand.
#[derive(Clone, Copy)]
pub struct Cooling {
    pub hot: f32,
    pub cold: f32,
    /// How often each cut edge is proposed.
    pub sweeps: u32,
    /// Windows reach at least this many usual nodes from their middles.
    pub slack: f32,
}

/// The best plans that a run met.
pub struct Annealed {
    /// Inside the widened windows, or else the last one.
    pub loose: Vec<u32>,
    /// Inside the true windows, if it is another.
    pub strict: Option<Vec<u32>>,
}

pub fn anneal(
    graph: &Graph,
    labels: Vec<u32>,
    windows: &[Window],
    costs: &Costs,
    cooling: Cooling,
    tools: (&mut Stream, &mut Meter),
) -> Annealed {
    let (people, weight) = graph.usual();
    let usual = Usual { people, cost: costs.of_usual_move(people, weight) };
    if costs.briefs.is_empty() {
        return cool(
            Annealer::new(graph, labels, windows, costs.edge, CutAlone),
            usual,
            cooling,
            tools,
        );
    }
    let guide =
        Trackers::new(Part { graph, labels: &labels, districts: windows.len() }, costs, usual.cost);
    cool(Annealer::new(graph, labels, windows, costs.edge, guide), usual, cooling, tools)
}

/// A usual move.
struct Usual {
    people: f32,
    cost: f32,
}

fn cool<G: Guide>(
    mut state: Annealer<G>,
    usual: Usual,
    cooling: Cooling,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Annealed {
    meter.spend(400 + (2 + state.guide.work() / 2) * state.graph.pass());
    let price = Price::for_district(usual.cost, usual.people);
    state.widen((cooling.slack * usual.people) as i64, price);
    let pace = (2. / (cooling.sweeps as f32).sqrt()).min(0.3);
    let last_outside = (0.5 / state.windows.len() as f32).min(0.2);
    for sweep in 0..cooling.sweeps {
        if meter.halted() || state.cut == 0 {
            break;
        }
        let progress = sweep as f32 / cooling.sweeps as f32;
        let temperature = usual.cost * (cooling.hot + (cooling.cold - cooling.hot) * progress);
        state.recording = progress >= UNRECORDED;
        meter.spend(state.sweep(temperature, rng));
        let late = (2. * progress - 1.).max(0.);
        let share = OUTSIDE + (last_outside - OUTSIDE) * late;
        let boost = 1. + 2. * late;
        let pace = Pace { rise: 1. + boost * pace * (1. - share), fall: 1. - pace * share };
        state.districts.iter_mut().for_each(|own| own.price.adjust(own.excess > 0., pace));
        state.guide.adjust(pace, late > 0.);
    }
    state.record();
    #[cfg(debug_assertions)]
    state.assert_consistent();
    let Annealer { labels, loose, strict, .. } = state;
    let strict = strict.value.is_some_and(|v| Some(v) != loose.value).then_some(strict.labels);
    Annealed { loose: if loose.value.is_some() { loose.labels } else { labels }, strict }
}

#[derive(Clone, Copy)]
struct Tally {
    people: i64,
    wide: Window,
    /// The people by which it misses the `wide` window.
    excess: f32,
    price: Price,
}

/// The best labels so far, brought up to date only where they have changed.
struct Snapshot<Key> {
    value: Option<Key>,
    labels: Vec<u32>,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
}

impl<Key: Copy + PartialOrd> Snapshot<Key> {
    fn new(labels: &[u32]) -> Self {
        let is_changed = vec![false; labels.len()];
        Self { value: None, labels: labels.to_vec(), changed: Vec::new(), is_changed }
    }

    #[inline]
    fn touch(&mut self, node: u32) {
        if !std::mem::replace(&mut self.is_changed[node as usize], true) {
            self.changed.push(node);
        }
    }

    #[inline]
    fn offer(&mut self, value: Key, labels: &[u32]) {
        if self.value.is_none_or(|best| value < best) {
            self.value = Some(value);
            for node in self.changed.drain(..).map(|node| node as usize) {
                (self.labels[node], self.is_changed[node]) = (labels[node], false);
            }
        }
    }
}

struct Annealer<'a, G: Guide> {
    graph: &'a Graph,
    windows: &'a [Window],
    /// For each unit of an edge's weight.
    edge_cost: f32,
    guide: G,
    labels: Vec<u32>,
    districts: Vec<Tally>,
    /// The ends and the number of each cut edge, and each edge's place among them. The first
    /// `cut` entries count.
    cut: usize,
    cut_edges: Vec<[u32; 3]>,
    places: Vec<u32>,
    /// For each node, the weight of its edges inside its district less that of the others: the
    /// least that moving it can add to the cut.
    hold: Vec<i32>,
    /// What the weight of the cut has grown by since the start.
    growth: i64,
    /// The districts outside their wide windows, and outside their true ones.
    outside: [i32; 2],
    recording: bool,
    loose: Snapshot<G::Key>,
    strict: Snapshot<G::Key>,
    contiguity: Contiguity,
}

impl<'a, G: Guide> Annealer<'a, G> {
    fn new(
        graph: &'a Graph,
        labels: Vec<u32>,
        windows: &'a [Window],
        edge_cost: f32,
        guide: G,
    ) -> Self {
        let (mut cut_edges, mut hold) = (Vec::new(), vec![0; graph.len()]);
        let mut places = vec![NONE; graph.edges.len() + 1];
        for (number, edge) in (0..).zip(&graph.edges) {
            let ([a, b], mut weight) = (edge.ends, edge.weight as i32);
            if labels[a as usize] != labels[b as usize] {
                places[number as usize] = cut_edges.len() as u32;
                cut_edges.push([a, b, number]);
                weight = -weight;
            }
            hold[a as usize] += weight;
            hold[b as usize] += weight;
        }
        let cut = cut_edges.len();
        let tally = |(people, &wide)| Tally { people, wide, excess: 0., price: Price::fixed(0.) };
        let totals = graph.totals(&labels, windows.len());
        Self {
            graph,
            windows,
            edge_cost,
            guide,
            districts: totals.into_iter().zip(windows).map(tally).collect(),
            cut,
            cut_edges,
            places,
            hold,
            growth: 0,
            outside: [0; 2],
            recording: false,
            loose: Snapshot::new(&labels),
            strict: Snapshot::new(&labels),
            contiguity: Contiguity::new(graph),
            labels,
        }
    }

    fn widen(&mut self, reach: i64, price: Price) {
        for (district, window) in self.districts.iter_mut().zip(self.windows) {
            district.wide = window.reaching(reach);
            (district.excess, district.price) =
                (district.wide.excess(district.people) as f32, price);
            self.outside[0] += i32::from(district.excess > 0.);
            self.outside[1] += i32::from(!window.holds(district.people));
        }
    }

    /// Proposes as many moves as cut edges have ends, and returns the work.
    fn sweep(&mut self, temperature: f32, rng: &mut Stream) -> u64 {
        let (graph, edge_cost, allowances) = (self.graph, self.edge_cost, &*ALLOWANCES);
        let proposals = 2 * self.cut as u64;
        let (mut weighed, mut visited, mut moved) = (0, 0, 0);
        for _ in 0..proposals {
            let bits = rng.next_u64();
            let ends = &self.cut_edges[(((bits >> 32) * self.cut as u64) >> 32) as usize];
            let side = (bits >> 12 & 1) as usize;
            let (node, across) = (ends[side], ends[1 - side]);
            let (from, to) = (self.labels[node as usize], self.labels[across as usize]);
            let (people, hold) = (graph.node(node).people, self.hold[node as usize]);
            let (giver, taker) = (&self.districts[from as usize], &self.districts[to as usize]);
            let step = Move { node, from, to };
            let allowed = temperature * allowances[bits as usize & 4095]
                - giver.price.now
                    * (giver.wide.excess(giver.people - people) as f32 - giver.excess)
                - taker.price.now
                    * (taker.wide.excess(taker.people + people) as f32 - taker.excess);
            if edge_cost * hold as f32 > allowed - self.guide.least_cost(step) {
                continue;
            }
            weighed += graph.around(node).len() as u64;
            // Beside a node with thousands of neighbours, a whole sweep could take seconds.
            if weighed > 1 << 22 {
                break;
            }
            let to_others = graph.around(node).iter().map(|half| {
                let label = self.labels[half.to as usize];
                half.weight * u32::from((label != from) & (label != to))
            });
            let growth = hold + to_others.sum::<u32>() as i32;
            if edge_cost * growth as f32 <= allowed - self.guide.cost(step, &self.labels)
                && self.contiguity.can_leave(graph, &self.labels, node, &mut visited)
            {
                moved += 1;
                self.growth += i64::from(growth);
                self.apply(step);
                if self.recording {
                    self.record();
                }
            }
        }
        let guiding = self.guide.work() * (proposals + weighed / 4 + 4 * moved);
        30 + 9 * proposals + 5 * weighed + 25 * visited + 90 * moved + guiding
    }

    fn apply(&mut self, step @ Move { node, from, to }: Move) {
        self.guide.apply(step, &self.labels);
        let (graph, mut hold) = (self.graph, 0);
        // Which edges open and close cannot be predicted, so this is written without branches:
        // each edge writes to the end of the list, or to a spare place.
        let (mut count, spare) = (self.cut, graph.edges.len());
        let room = count + graph.around(node).len() + 1;
        if self.cut_edges.len() < room {
            self.cut_edges.resize(2 * room, [0; 3]);
        }
        for half in graph.around(node) {
            let (label, weight) = (self.labels[half.to as usize], half.weight as i32);
            let (closes, opens) = (label == to, label == from);
            hold += weight * (2 * i32::from(closes) - 1);
            self.hold[half.to as usize] += 2 * weight * (i32::from(closes) - i32::from(opens));
            self.cut_edges[count] = [node, half.to, half.edge];
            count -= usize::from(closes);
            let entry = self.cut_edges[count];
            let place =
                select_unpredictable(closes, self.places[half.edge as usize] as usize, count);
            self.cut_edges[place] = entry;
            self.places[select_unpredictable(closes | opens, entry[2] as usize, spare)] =
                place as u32;
            count += usize::from(opens);
        }
        self.cut = count;
        (self.hold[node as usize], self.labels[node as usize]) = (hold, to);
        let people = graph.node(node).people;
        for (label, change) in [(from as usize, -people), (to as usize, people)] {
            let (district, window) = (&mut self.districts[label], self.windows[label]);
            let (before, after) = (district.people, district.people + change);
            let excess = district.wide.excess(after) as f32;
            self.outside[0] += i32::from(excess > 0.) - i32::from(district.excess > 0.);
            self.outside[1] += i32::from(window.holds(before)) - i32::from(window.holds(after));
            (district.people, district.excess) = (after, excess);
        }
        self.loose.touch(node);
        self.strict.touch(node);
    }

    #[inline]
    fn record(&mut self) {
        // The true windows lie inside the wide ones.
        if self.outside[0] == 0 {
            let key = self.guide.key(self.growth);
            self.loose.offer(key, &self.labels);
            if self.outside[1] == 0 {
                self.strict.offer(key, &self.labels);
            }
        }
    }

    #[cfg(debug_assertions)]
    fn assert_consistent(&self) {
        let rebuilt = Annealer::new(self.graph, self.labels.clone(), self.windows, 1., CutAlone);
        let [own, recounted] = [&self.cut_edges[..self.cut], &rebuilt.cut_edges[..]]
            .map(|edges| std::collections::BTreeSet::from_iter(edges.iter().map(|edge| edge[2])));
        assert_eq!((own, self.cut, &self.hold), (recounted, rebuilt.cut, &rebuilt.hold));
        assert!(self.districts.iter().zip(&rebuilt.districts).all(|(a, b)| a.people == b.people));
        let misses = self.districts.iter().zip(self.windows).filter(|(d, w)| !w.holds(d.people));
        assert_eq!(misses.count() as i32, self.outside[1]);
        let pieces = self.graph.pieces(|a, b| self.labels[a] == self.labels[b]);
        assert_eq!(pieces.count, self.windows.len());
    }
}
