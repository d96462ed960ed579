//! A new border between two districts that do not touch, for when moved people count.
//!
//! People who pass from a full district to a short one through a third move twice. A narrow
//! corridor lets them move once, but annealing gains nothing by it until it is complete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::construction::reconnect;
use super::graph::{Graph, NONE};
use super::instance::Instance;
use super::terms::Draft;
use crate::search::Stream;

/// `labels`, in which a district that was short reaches into one that was full by a light path.
pub fn dig(
    instance: &Instance,
    graph: &Graph,
    mut labels: Vec<u32>,
    districts: usize,
    rng: &mut Stream,
) -> Option<Vec<u32>> {
    let Draft::FromHomes(column) = instance.criteria[instance.smooth_rank].term.draft()? else {
        return None;
    };
    let (old, mut gained) = (graph.marks(column), graph.totals(&labels, districts));
    for (node, &home) in graph.nodes.iter().zip(old).filter(|own| *own.1 != NONE) {
        gained[home as usize] -= node.people;
    }
    let all = Vec::from_iter(0..districts as u32);
    let short = *all.choose_weighted(rng, |&d| gained[d as usize].max(0)).ok()?;
    let mut is_apart = vec![true; districts];
    for edge in &graph.edges {
        let [a, b] = edge.ends.map(|end| labels[end as usize]);
        if a == short || b == short {
            (is_apart[a as usize], is_apart[b as usize]) = (false, false);
        }
    }
    let surplus = |&d: &u32| (-gained[d as usize]).max(0) * i64::from(is_apart[d as usize]);
    let full = *all.choose_weighted(rng, surplus).ok()?;

    let toll = |next: u32| {
        let own = labels[next as usize];
        // A path through the inside of a district would cut it in two.
        let is_inside = graph.around(next).iter().all(|half| labels[half.to as usize] == own);
        let factor = if is_inside { 3. } else { 1. } * rng.random_range(1.0..1.5);
        let factor = if old[next as usize] == own { factor } else { factor / 3. };
        (graph.node(next).people as f64 * factor) as i64
    };
    let starts = graph.all().filter(|&node| labels[node as usize] == short);
    let mut path = lightest_path(graph, starts, |node| labels[node as usize] == full, toll)?;
    // What lies beyond holds the corridor open while the prices settle.
    let beyond = graph.around(path[0]).iter().map(|half| half.to);
    path.extend(beyond.filter(|&node| labels[node as usize] == full));
    path.into_iter().for_each(|node| labels[node as usize] = short);
    reconnect(graph, labels, districts, rng)
}

/// The path with the least `toll` for the nodes that it enters, from its end back to its start.
pub fn lightest_path(
    graph: &Graph,
    starts: impl IntoIterator<Item = u32>,
    is_end: impl Fn(u32) -> bool,
    mut toll: impl FnMut(u32) -> i64,
) -> Option<Vec<u32>> {
    let mut before = vec![NONE; graph.len()];
    let mut pending =
        BinaryHeap::from_iter(starts.into_iter().map(|node| Reverse((0, node, node))));
    loop {
        let Reverse((cost, node, from)) = pending.pop()?;
        if before[node as usize] != NONE {
            continue;
        }
        before[node as usize] = from;
        if is_end(node) {
            let back = |&node: &u32| Some(before[node as usize]).filter(|&from| from != node);
            return Some(std::iter::successors(Some(node), back).collect());
        }
        let fresh = graph.around(node).iter().filter(|half| before[half.to as usize] == NONE);
        pending.extend(fresh.map(|half| Reverse((cost + toll(half.to), half.to, node))));
    }
}
