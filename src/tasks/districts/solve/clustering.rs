//! Divides whole regions into as many clusters as it can, where a cluster is connected and holds a
//! whole number of districts. Each further cluster saves a split.
//!
//! A move joins a few neighbouring clusters, draws a random spanning tree through them, and cuts off
//! each subtree that is a cluster. It stands unless clusters are lost. On a state's counties a move
//! takes a microsecond or two, and 100,000 of them mostly reach the most clusters that there are.

use rand::Rng;

use super::graph::{Graph, NONE, members};
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// The most clusters that one move joins.
const MOST_JOINED: usize = 4;

/// The first temperature for the borders between clusters, in mean edges. It falls to 0.
const HOT: f32 = 10.;

/// The units of work for each node that a move takes in.
const NODE_WORK: u64 = 130;

/// The nodes of each cluster and its share of the `districts`, after so many `moves`. The graph is
/// connected, and its people fit so many districts with this `window`, which does not hold 0.
pub fn clusters(
    graph: &Graph,
    (window, districts): (Window, usize),
    moves: usize,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Vec<(Vec<u32>, usize)> {
    let mut clustering = Clustering::new(graph, window, districts);
    let mean_weight = graph.edges.iter().map(|edge| edge.weight as f32).sum::<f32>()
        / graph.edges.len().max(1) as f32;
    for left in (0..moves).rev() {
        if !meter.halted() {
            clustering.try_move(HOT * mean_weight * left as f32 / moves as f32, rng, meter);
        }
    }
    let (mut spare, people) = (districts - clustering.room.fewest, clustering.people);
    let all = members(&clustering.labels, graph.len()).into_iter().zip(people);
    let shared = all.filter(|(nodes, _)| !nodes.is_empty()).map(|(nodes, people)| {
        let Room { fewest, most } = Room::of(window, people);
        let extra = spare.min(most - fewest);
        spare -= extra;
        (nodes, fewest + extra)
    });
    shared.collect()
}

/// The fewest and the most districts that some clusters can hold.
#[derive(Clone, Copy)]
struct Room {
    fewest: usize,
    most: usize,
}

impl Room {
    fn of(window: Window, people: i64) -> Self {
        let (fewest, most) = window.counts(people).into_inner();
        Self { fewest, most }
    }

    fn plus(self, other: Self) -> Self {
        Self { fewest: self.fewest + other.fewest, most: self.most + other.most }
    }

    fn less(self, other: Self) -> Self {
        Self { fewest: self.fewest - other.fewest, most: self.most - other.most }
    }
}

/// A node of the spanning tree.
#[derive(Clone, Copy)]
struct Branch {
    /// [`NONE`] where a new cluster is cut off.
    parent: u32,
    /// The people in it and below it that are not cut off.
    people: i64,
    label: u32,
}

struct Clustering<'a> {
    graph: &'a Graph,
    window: Window,
    districts: usize,
    /// A cluster's label is one of its nodes, and has its people.
    labels: Vec<u32>,
    people: Vec<i64>,
    room: Room,
    /// The present move: the clusters that it joins, and its tree, with the root first.
    joined: Vec<u32>,
    order: Vec<u32>,
    tree: Vec<Option<Branch>>,
    /// Nodes beside the tree, each with the parent that it would have.
    frontier: Vec<(u32, u32)>,
}

impl<'a> Clustering<'a> {
    fn new(graph: &'a Graph, window: Window, districts: usize) -> Self {
        let (joined, order, frontier) = Default::default();
        Self {
            graph,
            window,
            districts,
            labels: vec![0; graph.len()],
            people: vec![graph.people(); graph.len()],
            room: Room::of(window, graph.people()),
            tree: vec![None; graph.len()],
            joined,
            order,
            frontier,
        }
    }

    fn try_move(&mut self, temperature: f32, rng: &mut Stream, meter: &mut Meter) {
        self.draw_tree(rng);
        meter.spend(100 + NODE_WORK * self.order.len() as u64);
        let (count, room) = self.cut_tree();
        let tolerated = -temperature * (1. - rng.random::<f32>()).ln();
        if count > self.joined.len()
            || count == self.joined.len() && self.added_border() as f32 <= tolerated
        {
            for &node in &self.order {
                let Branch { people, label, .. } = self.branch(node);
                (self.labels[node as usize], self.people[node as usize]) = (label, people);
            }
            self.room = room;
        }
        self.order.drain(..).for_each(|node| self.tree[node as usize] = None);
    }

    fn branch(&self, node: u32) -> Branch {
        self.tree[node as usize].expect("the node is in the tree")
    }

    /// Grows a tree from a random node, through the first few clusters that it meets.
    fn draw_tree(&mut self, rng: &mut Stream) {
        let (graph, wanted) = (self.graph, rng.random_range(2..=MOST_JOINED));
        self.joined.clear();
        self.frontier.push((rng.random_range(graph.all()), NONE));
        while !self.frontier.is_empty() {
            let (node, parent) =
                self.frontier.swap_remove(rng.random_range(0..self.frontier.len()));
            let label = self.labels[node as usize];
            if !self.joined.contains(&label) && self.joined.len() < wanted {
                self.joined.push(label);
            }
            if self.tree[node as usize].is_none() && self.joined.contains(&label) {
                let people = graph.node(node).people;
                self.tree[node as usize] = Some(Branch { parent, people, label: node });
                self.order.push(node);
                let fresh =
                    graph.around(node).iter().filter(|h| self.tree[h.to as usize].is_none());
                self.frontier.extend(fresh.map(|half| (half.to, node)));
            }
        }
    }

    /// Cuts the tree from its leaves up, wherever all districts still have room. Returns the number
    /// of parts, and the room that all clusters would then have.
    fn cut_tree(&mut self) -> (usize, Room) {
        let room_of = |people| Room::of(self.window, people);
        let joined = || self.joined.iter().map(|&label| self.people[label as usize]);
        let mut others = joined().fold(self.room, |room, people| room.less(room_of(people)));
        let (mut rest, mut count) = (joined().sum::<i64>(), 1);
        for &node in self.order[1..].iter().rev() {
            let own = self.branch(node);
            let (below, above) = (room_of(own.people), room_of(rest - own.people));
            let all = others.plus(below).plus(above);
            if [below, above].iter().all(|room| room.fewest <= room.most)
                && (all.fewest..=all.most).contains(&self.districts)
            {
                (others, rest, count) = (others.plus(below), rest - own.people, count + 1);
                self.tree[node as usize] = Some(Branch { parent: NONE, ..own });
            } else if let Some(parent) = &mut self.tree[own.parent as usize] {
                parent.people += own.people;
            }
        }
        for &node in &self.order {
            let own = self.branch(node);
            if own.parent != NONE {
                self.tree[node as usize] =
                    Some(Branch { label: self.branch(own.parent).label, ..own });
            }
        }
        (count, others.plus(room_of(rest)))
    }

    /// The weight that the move adds to the edges between clusters.
    fn added_border(&self) -> i64 {
        let of_node = |&node: &u32| {
            let (old, new) = (self.labels[node as usize], self.branch(node).label);
            self.graph.around(node).iter().filter_map(move |half| {
                let is_cut = self.tree[half.to as usize]?.label != new;
                let was_cut = self.labels[half.to as usize] != old;
                Some(i64::from(half.weight) * (i64::from(is_cut) - i64::from(was_cut)))
            })
        };
        self.order.iter().flat_map(of_node).sum::<i64>() / 2
    }
}
