//! Balanced districts by cutting spanning trees, as ReCom does (DeFord, Duchin and Solomon).
//!
//! The shapes are poor, but a cut can fall anywhere at once. So this finds plans where annealing
//! can only move a border node by node: along a ring or a strip, or round a unit that touches
//! nearly all others. It runs only while no balanced plan is known, and costs a few sorts.

use rand::Rng;

use super::columns::Columns;
use super::construction::divide;
use super::graph::{Graph, NONE};
use crate::search::{Meter, Stream};
use crate::sets::DisjointSets;
use crate::tasks::districts::Window;

/// The trees that one bisection chooses from.
const TREES: usize = 4;

/// A district for each of `windows`, on a connected graph with at least as many nodes.
pub fn cut_trees(
    graph: &Graph,
    windows: &[Window],
    rng: &mut Stream,
    meter: &mut Meter,
) -> Vec<u32> {
    divide(graph, windows, |part, windows| {
        meter.spend(30 * TREES as u64 * part.pass());
        let cuts = (0..TREES).map(|_| best_cut(&spanning_tree(part, rng), windows));
        let (_, sides, first) = cuts.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are trees");
        (sides, first)
    })
}

/// A random tree, in which nodes with many neighbours tend to be leaves: it could not be cut
/// evenly if most nodes hung on one.
fn spanning_tree(graph: &Graph, rng: &mut Stream) -> Graph {
    let mut edges = graph.edges.clone();
    edges.sort_by_cached_key(|edge| {
        let [a, b] = edge.ends.map(|end| graph.around(end).len() as u64);
        a.max(b) * rng.random_range(1000..3000)
    });
    let mut joined = DisjointSets::new(graph.len());
    edges.retain(|edge| {
        let ends = edge.ends.map(|end| joined.find(end as usize));
        joined.join(ends);
        ends[0] != ends[1]
    });
    Graph::new(graph.nodes.clone(), edges, Columns::default())
}

/// The error for each district, the two sides, and how many of the `windows` side 0 is for.
fn best_cut(tree: &Graph, windows: &[Window]) -> (f64, Vec<u32>, usize) {
    let (mut order, mut parents) = (vec![0], vec![NONE; tree.len()]);
    for at in 0..tree.len() {
        let (node, parent) = (order[at], parents[order[at] as usize]);
        for child in tree.around(node).iter().map(|half| half.to).filter(|&to| to != parent) {
            parents[child as usize] = node;
            order.push(child);
        }
    }
    // What the first district should have, the first two, and so on up to all.
    let (total, mut shares) = (tree.people() as f64, Vec::new());
    let middles = || windows.iter().map(|window| window.middle().max(1) as f64);
    let scale = total / middles().sum::<f64>();
    middles().for_each(|middle| shares.push(shares.last().unwrap_or(&0.) + scale * middle));
    let mut below = Vec::from_iter(tree.nodes.iter().map(|node| node.people as f64));
    let mut best = (f64::INFINITY, 0, 0, 1);
    for &node in order[1..].iter().rev() {
        below[parents[node as usize] as usize] += below[node as usize];
        for (side, people) in [(0, below[node as usize]), (1, total - below[node as usize])] {
            let under = shares.partition_point(|&share| share < people);
            for first in [under, under + 1].map(|first| first.clamp(1, windows.len() - 1)) {
                let error =
                    (people - shares[first - 1]).abs() / first.min(windows.len() - first) as f64;
                if error < best.0 {
                    best = (error, node, side, first);
                }
            }
        }
    }
    let (error, top, side, first) = best;
    let mut sides = vec![1 - side; tree.len()];
    for &node in &order[1..] {
        sides[node as usize] =
            if node == top { side } else { sides[parents[node as usize] as usize] };
    }
    (error, sides, first)
}
