//! A bound on cut edges or perimeter, for any graph and any number of districts, from flows.
//!
//! Take a tree that holds more people than a district may, and let each of them walk to its root.
//! All but one district's worth must cross a border. So the cut edges of any plan carry a whole
//! *surplus*, where an edge carries the people below it as a share of those who must cross, and at
//! most 1. If many trees load no edge beyond its size, their number bounds the cut.
//!
//! Trees are packed by multiplicative weights: each is a ball of shortest paths, and makes the edges
//! that it loads longer. The bound is about four fifths of the best plan, after some ten trees for
//! each cut edge. It holds under any rules. The inequalities are the tree inequalities of Ferreira,
//! Martin, de Souza, Weismantel and Wolsey; the packing follows Garg and Könemann.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::Rng;

use super::super::graph::{Graph, NONE};
use crate::search::{Meter, Search, Stream};

/// The units of work for each node of a tree.
const NODE_WORK: u64 = 170;

/// A usual tree has the nodes of about so many districts.
const DISTRICTS_IN_TREE: f64 = 2.5;

/// A tree lengthens an edge of mean size that it loads fully by this share at first. The share
/// falls with the root of the trees so far, from so many for each cut edge on.
const FIRST_GROWTH: f64 = 1.;
const SLOWS_AFTER: f64 = 4.;

/// The trees for each cut edge below which the bound is of no use, and past which it gains no more.
const FEWEST_TREES: f64 = 0.25;
const MOST_TREES: f64 = 150.;

/// The trees for each cut edge that the workers pack together between two exchanges.
const TREES_IN_ROUND: f64 = 0.25;

/// A tree counts as this power of how much cheaper it is than usual, and at most so much.
const PREFERENCE: i32 = 5;
const MOST_WEIGHT: f64 = 2.;

/// How fast the usual cost follows the latest trees.
const FORGETTING: f64 = 0.05;

/// The shortest and the longest edge, where the mean length is 1.
const LENGTHS: [f32; 2] = [1e-4, 1e6];

/// Far more than rounding can have added to the bound, as a share of it.
const ROUNDING: f64 = 1e-9;

/// The trees that are packed so far.
pub struct Flows<'a> {
    graph: &'a Graph,
    /// The most people of a district.
    largest: i64,
    /// What each edge adds to the measure when it is cut, where the mean is 1, and that mean.
    sizes: Vec<f64>,
    mean_size: f64,
    lengths: Vec<f32>,
    packed: Packing,
    trees: f64,
    routers: Vec<Router>,
}

/// What weighted trees put on each edge, and the sum of their weights.
struct Packing {
    loads: Vec<f64>,
    weight: f64,
}

impl Packing {
    fn new(edges: usize) -> Self {
        Self { loads: vec![0.; edges], weight: 0. }
    }
}

impl<'a> Flows<'a> {
    /// `sizes` has what each edge adds to the measure.
    pub fn new(graph: &'a Graph, sizes: Vec<i64>, largest: i64) -> Self {
        let mean_size = (sizes.iter().map(|&size| size as f64).sum::<f64>()).max(1.)
            / sizes.len().max(1) as f64;
        Self {
            graph,
            largest,
            mean_size,
            lengths: vec![1.; sizes.len()],
            packed: Packing::new(sizes.len()),
            sizes: sizes.into_iter().map(|size| size as f64 / mean_size).collect(),
            trees: 0.,
            routers: Vec::new(),
        }
    }

    /// Packs more trees with up to `allowance` units of work, if that is enough to be of use beside
    /// a plan with the amount `best`. Returns an amount that no plan goes below.
    pub fn advance(&mut self, best: i64, allowance: f64, search: &mut Search) -> i64 {
        let (graph, end) = (self.graph, search.spent() + allowance as u64);
        let cut_edges = (best as f64 / self.mean_size).max(1.);
        let share = (DISTRICTS_IN_TREE * self.largest as f64 / graph.people() as f64).min(1.);
        let tree_work = share * graph.len() as f64 * NODE_WORK as f64;
        let affordable = allowance * search.workers() as f64 / tree_work;
        if self.trees + affordable < FEWEST_TREES * cut_edges {
            return 0;
        }
        self.routers.resize_with(search.workers(), || Router::new(graph, search.stream()));
        let trees = (TREES_IN_ROUND * cut_edges / self.routers.len() as f64).ceil() as usize;
        while search.running() && search.spent() < end && self.trees < MOST_TREES * cut_edges {
            let growth = FIRST_GROWTH / (1. + self.trees / (SLOWS_AFTER * cut_edges)).sqrt();
            let Self { largest, sizes, lengths, routers, .. } = self;
            search.round(1, routers, |router, meter| {
                router.lengths.clone_from(lengths);
                meter.spend(4 * graph.pass());
                for _ in 0..trees {
                    if !meter.halted() {
                        router.pack_tree(graph, *largest, (sizes, growth), meter);
                    }
                }
            });
            self.trees += (trees * self.routers.len()) as f64;
            self.gather();
        }
        self.bound()
    }

    /// Takes in what the routers have packed. Later trees know the map better, so they count more.
    fn gather(&mut self) {
        let before = self.lengths.clone();
        for Router { lengths, packed, .. } in &mut self.routers {
            for (edge, load) in packed.loads.iter_mut().enumerate() {
                let length = self.lengths[edge] * (lengths[edge] / before[edge]);
                self.lengths[edge] = length.min(LENGTHS[1]);
                self.packed.loads[edge] += self.trees * std::mem::take(load);
            }
            self.packed.weight += self.trees * std::mem::take(&mut packed.weight);
        }
        let sized = self.lengths.iter().zip(&self.sizes).map(|(&own, size)| f64::from(own) * size);
        let mean = (sized.sum::<f64>() / self.sizes.len() as f64).max(LENGTHS[0].into());
        for length in &mut self.lengths {
            *length = (*length / mean as f32).clamp(LENGTHS[0], LENGTHS[1]);
        }
        self.routers.iter_mut().for_each(|router| router.usual_cost /= mean);
    }

    /// An edge is cut at most once, so at any scale, the trees' weight less all loads beyond the
    /// edges' sizes is a bound. The best scale fills some edge exactly.
    fn bound(&self) -> i64 {
        let loaded = self.sizes.iter().zip(&self.packed.loads).filter(|(_, load)| **load > 0.);
        let mut edges = Vec::from_iter(loaded.map(|(&size, &load)| (size / load, size, load)));
        edges.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut best, mut full_sizes) = (0f64, 0.);
        let mut weight = self.packed.weight * (1. - ROUNDING);
        for (scale, size, load) in edges {
            best = best.max(scale * weight + full_sizes);
            (weight, full_sizes) = (weight - load, full_sizes + size);
        }
        (best * self.mean_size * (1. - ROUNDING)).ceil() as i64
    }
}

/// A node on the way into a tree.
#[derive(Clone, Copy)]
struct Reached {
    distance: f32,
    parent: u32,
    edge: u32,
    /// The people in it and below it.
    people: i64,
}

const UNREACHED: Reached = Reached { distance: f32::INFINITY, parent: NONE, edge: NONE, people: 0 };

/// One thread's trees since the last exchange.
struct Router {
    rng: Stream,
    lengths: Vec<f32>,
    packed: Packing,
    /// What the latest trees cost: the sum of each edge's load times its length.
    usual_cost: f64,
    reached: Vec<Reached>,
    /// The tree's nodes, nearest first.
    tree: Vec<u32>,
    /// A distance's bits, and then a node.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Router {
    fn new(graph: &Graph, rng: Stream) -> Self {
        let (lengths, tree, queue) = Default::default();
        let (packed, reached) = (Packing::new(graph.edges.len()), vec![UNREACHED; graph.len()]);
        Self { rng, lengths, packed, usual_cost: 0., reached, tree, queue }
    }

    /// Packs a tree around a random root, and lengthens its edges by `growth` for their `sizes`.
    fn pack_tree(
        &mut self,
        graph: &Graph,
        largest: i64,
        (sizes, growth): (&[f64], f64),
        meter: &mut Meter,
    ) {
        let surplus = self.grow(graph, largest) as f64;
        meter.spend(100 + NODE_WORK * self.tree.len() as u64);
        let load = |own: &Reached| (own.people as f64 / surplus).min(1.);
        if surplus > 0. {
            let mut cost = f64::MIN_POSITIVE;
            for &node in self.tree[1..].iter().rev() {
                let own = self.reached[node as usize];
                self.reached[own.parent as usize].people += own.people;
                cost += f64::from(self.lengths[own.edge as usize]) * load(&own);
            }
            let usual = if self.usual_cost > 0. { self.usual_cost } else { cost };
            let weight = (usual / cost).powi(PREFERENCE).min(MOST_WEIGHT);
            self.usual_cost = usual + FORGETTING * (cost.min(2. * usual) - usual);
            self.packed.weight += weight;
            for own in self.tree[1..].iter().map(|&node| &self.reached[node as usize]) {
                let (edge, load) = (own.edge as usize, weight * load(own));
                self.packed.loads[edge] += load;
                let factor = 1. + (growth * load / (sizes[edge] + f64::MIN_POSITIVE)).min(1.);
                self.lengths[edge] = (self.lengths[edge] * factor as f32).min(LENGTHS[1]);
            }
        }
        let waiting = self.queue.drain().map(|Reverse(entry)| entry as u32);
        self.tree.drain(..).chain(waiting).for_each(|node| self.reached[node as usize] = UNREACHED);
    }

    /// Dijkstra's search, for as long as the walks get shorter for each person of the surplus.
    /// Returns the surplus: the tree's people beyond the `largest` district.
    fn grow(&mut self, graph: &Graph, largest: i64) -> i64 {
        let root = self.rng.random_range(graph.all());
        self.reached[root as usize].distance = 0.;
        self.queue.push(Reverse(root.into()));
        let (mut surplus, mut walked) = (-largest, 0.);
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (node, distance) = (entry as u32, f32::from_bits((entry >> 32) as u32));
            if distance > self.reached[node as usize].distance {
                continue;
            } else if surplus > 0 && f64::from(distance) * surplus as f64 >= walked {
                self.queue.push(Reverse(entry));
                break;
            }
            let people = graph.node(node).people;
            self.reached[node as usize].people = people;
            self.tree.push(node);
            (surplus, walked) = (surplus + people, walked + f64::from(distance) * people as f64);
            for half in graph.around(node) {
                let distance = distance + self.lengths[half.edge as usize];
                let next = &mut self.reached[half.to as usize];
                if distance < next.distance {
                    *next = Reached { distance, parent: node, edge: half.edge, people: 0 };
                    let entry = u64::from(distance.to_bits()) << 32 | u64::from(half.to);
                    self.queue.push(Reverse(entry));
                }
            }
        }
        surplus
    }
}
