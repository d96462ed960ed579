//! First plans: connected districts from nothing, or from labels that break the rules.

use std::collections::{BTreeMap, VecDeque};

use rand::Rng;
use rand::seq::SliceRandom;

use super::graph::{Graph, NONE, members};
use super::instance::Instance;
use crate::search::Stream;
use crate::tasks::districts::Window;

/// The homes of the districts in each of the map's `pieces`: as many as its people can fill,
/// and mostly those that have most claim to it.
pub fn apportion(instance: &Instance, pieces: &[Vec<u32>], rng: &mut Stream) -> Vec<Vec<u32>> {
    if !instance.has_equal_homes() {
        return apportion_seats(instance, pieces, rng);
    }
    let Instance { graph, widest: window, districts, homes, .. } = instance;
    let limits = Vec::from_iter(pieces.iter().map(|nodes| {
        let counts = window.counts(nodes.iter().map(|&node| graph.node(node).people).sum());
        [*counts.start(), *counts.end()].map(|count| count.clamp(1, nodes.len()))
    }));
    let mut counts = vec![1; pieces.len()];
    for _ in pieces.len()..*districts {
        let need =
            |at: usize| [limits[at][0], limits[at][1], pieces[at].len()].map(|n| counts[at] < n);
        let neediest = (0..pieces.len()).max_by_key(|&at| (need(at), rng.random::<u32>()));
        counts[neediest.unwrap_or(0)] += 1;
    }
    let mut claims = BTreeMap::<_, i64>::new();
    for term in instance.terms().filter(|_| instance.is_labelled()) {
        for (at, nodes) in pieces.iter().enumerate() {
            for (home, weight) in nodes.iter().filter_map(|&node| term.claim(graph, node)) {
                let claim = claims.entry((at, home)).or_default();
                *claim = claim.saturating_add(weight);
            }
        }
    }
    let mut claims = Vec::from_iter(claims);
    claims.sort_by_cached_key(|&(_, people)| -(people as f64 * rng.random_range(1.0..1.3)) as i64);
    let (mut labels, mut is_free) = (vec![Vec::new(); pieces.len()], vec![true; homes.len()]);
    for ((at, label), _) in claims {
        if labels[at].len() < counts[at] && std::mem::take(&mut is_free[label as usize]) {
            labels[at].push(label);
        }
    }
    let mut free = (0..is_free.len() as u32).filter(|&label| is_free[label as usize]);
    for (own, count) in labels.iter_mut().zip(counts) {
        own.extend(free.by_ref().take(count - own.len()));
    }
    labels
}

/// The same where windows differ. In a random order, each home goes to a piece that it fills
/// alone, or else to the one with most people left over.
fn apportion_seats(instance: &Instance, pieces: &[Vec<u32>], rng: &mut Stream) -> Vec<Vec<u32>> {
    let people =
        |nodes: &Vec<u32>| nodes.iter().map(|&node| instance.graph.node(node).people).sum();
    let (mut left, mut homes) =
        (Vec::<i64>::from_iter(pieces.iter().map(people)), vec![Vec::new(); pieces.len()]);
    let mut order = Vec::from_iter(0..instance.districts as u32);
    order.shuffle(rng);
    while let Some(home) = order.pop() {
        let window = instance.homes[home as usize].window;
        let is_urgent = homes.iter().filter(|own| own.is_empty()).count() > order.len();
        let open = (0..pieces.len()).filter(|&at| homes[at].len() < pieces[at].len());
        let need =
            |&at: &usize| (is_urgent && homes[at].is_empty(), window.holds(left[at]), left[at]);
        let neediest = open.max_by_key(need).unwrap_or(0);
        homes[neediest].push(home);
        left[neediest] -= window.middle();
    }
    homes
}

/// A district for each of `windows`, on a connected graph with at least as many nodes. For a part
/// and its windows, `bisect` gives two connected sides, and how many windows side 0 is for.
pub fn divide(
    graph: &Graph,
    windows: &[Window],
    mut bisect: impl FnMut(&Graph, &[Window]) -> (Vec<u32>, usize),
) -> Vec<u32> {
    let (mut labels, mut place) = (vec![0; graph.len()], vec![NONE; graph.len()]);
    let mut parts = vec![(Vec::from_iter(graph.all()), 0..windows.len())];
    while let Some((nodes, range)) = parts.pop() {
        if range.len() == 1 {
            nodes.iter().for_each(|&node| labels[node as usize] = range.start as u32);
            continue;
        }
        let (sides, first) = bisect(&graph.induced(&nodes, &mut place), &windows[range.clone()]);
        let sides = members(&sides, 2);
        let first = first.clamp(range.len().saturating_sub(sides[1].len()), sides[0].len());
        let halves = [range.start..range.start + first, range.start + first..range.end];
        for (side, half) in sides.iter().zip(halves) {
            parts.push((side.iter().map(|&at| nodes[at as usize]).collect(), half));
        }
    }
    labels
}

/// Two connected sides of a connected graph. Side 0 grows around a random node, to about `people`.
pub fn grow(graph: &Graph, people: i64, rng: &mut Stream) -> Vec<u32> {
    let seed = rng.random_range(graph.all());
    let (mut labels, mut seen) = (vec![1; graph.len()], vec![false; graph.len()]);
    let (mut queue, mut taken, mut left) = (VecDeque::from([seed]), 0, graph.len());
    seen[seed as usize] = true;
    while let Some(node) = queue.pop_front().filter(|_| left > 1) {
        if node != seed && taken + graph.node(node).people / 2 > people {
            continue;
        }
        (labels[node as usize], taken, left) = (0, taken + graph.node(node).people, left - 1);
        let fresh = |to: &u32| !std::mem::replace(&mut seen[*to as usize], true);
        queue.extend(graph.around(node).iter().map(|half| half.to).filter(fresh));
    }
    keep_heaviest_pieces(graph, &mut labels, 2);
    flood(graph, &mut labels);
    labels
}

/// So many connected `districts`, as near to `labels` as is easy. A label past them counts as
/// none. None if the labels leave out more pieces of the graph than there are districts to spare.
pub fn reconnect(
    graph: &Graph,
    mut labels: Vec<u32>,
    districts: usize,
    rng: &mut Stream,
) -> Option<Vec<u32>> {
    let mut missing = keep_heaviest_pieces(graph, &mut labels, districts);
    flood(graph, &mut labels);
    while let Some(stranded) = labels.iter().position(|&label| label == NONE) {
        labels[stranded] = missing.pop()?;
        flood(graph, &mut labels);
    }
    let (mut members, mut people) = (members(&labels, districts), graph.totals(&labels, districts));
    let mut place = vec![NONE; graph.len()];
    for label in missing {
        let fullest =
            (0..districts).filter(|&d| members[d].len() > 1).max_by_key(|&d| people[d])?;
        let (nodes, total) = (std::mem::take(&mut members[fullest]), people[fullest]);
        let share = (total / 2).min(graph.people() / districts as i64);
        people[fullest] = 0;
        for (&node, side) in nodes.iter().zip(grow(&graph.induced(&nodes, &mut place), share, rng))
        {
            let district = if side == 0 { label as usize } else { fullest };
            labels[node as usize] = district as u32;
            members[district].push(node);
            people[district] += graph.node(node).people;
        }
    }
    Some(labels)
}

/// Clears the labels of all but each district's heaviest piece, where nodes that a rule ties down
/// weigh most. Returns the labels that no node has.
fn keep_heaviest_pieces(graph: &Graph, labels: &mut [u32], districts: usize) -> Vec<u32> {
    let pieces = graph.pieces(|a, b| labels[a] == labels[b]);
    let (people, mut heaviest) = (graph.totals(&pieces.of, pieces.count), vec![None; districts]);
    let pins = pieces
        .add_up(&Vec::from_iter((0..graph.len()).map(|at| graph.columns.is_pinned(at).into())));
    for (piece, label) in pieces.gather(labels).into_iter().enumerate() {
        if let Some(best) = heaviest.get_mut(label as usize) {
            *best = (*best).max(Some(((pins[piece], people[piece]), piece as u32)));
        }
    }
    for (label, &piece) in labels.iter_mut().zip(&pieces.of) {
        if heaviest.get(*label as usize).copied().flatten().is_none_or(|best| best.1 != piece) {
            *label = NONE;
        }
    }
    (0..districts as u32).filter(|&label| heaviest[label as usize].is_none()).collect()
}

/// Gives each node with no label that of the nearest node with one.
fn flood(graph: &Graph, labels: &mut [u32]) {
    let mut queue = VecDeque::from_iter(graph.all().filter(|&node| labels[node as usize] != NONE));
    while let Some(node) = queue.pop_front() {
        for half in graph.around(node) {
            if labels[half.to as usize] == NONE {
                labels[half.to as usize] = labels[node as usize];
                queue.push_back(half.to);
            }
        }
    }
}
