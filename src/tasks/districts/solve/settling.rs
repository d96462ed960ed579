//! Brings a compact plan that is nearly balanced into its windows, by exact transfers.
//!
//! Districts are closed one by one, toward a root. Each trades its error with neighbours that are
//! still open, so the errors cancel at the root. It costs a few cut
//! edges and about a millisecond for each district.

use std::collections::BinaryHeap;

use rand::Rng;

use super::columns::Columns;
use super::contiguity::Contiguity;
use super::costs::Costs;
use super::graph::{Clusters, Edge, Graph, NONE, members};
use super::guide::{Guide, Trackers};
use super::terms::{Move, Part};
use super::transfer::{Frontier, Splitting, Transfer};
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// The transfers that one district may take to reach its window. Where splits count, others come
/// first that add fewer.
const TRIES: [Splitting; 4] = [Splitting::Any; 4];
const SPARING: [Splitting; 5] =
    [Splitting::None, Splitting::None, Splitting::One, Splitting::One, Splitting::One];

/// The least that a cut edge costs here. Where the cut hardly counts, the cheapest variations would
/// mostly be in pieces.
const LEAST_EDGE: f32 = 0.3;

/// Whether a usual node is far larger than the window, so that annealing alone seldom hits it.
pub fn is_narrow(graph: &Graph, window: Window) -> bool {
    graph.usual().0 > 10. * (window.hi - window.lo) as f32
}

/// Districts that cannot be settled are left as near as they came. Gives up once the transfers
/// have cost more than `allowance`.
pub fn settle(
    graph: &Graph,
    labels: &mut [u32],
    windows: &[Window],
    costs: &Costs,
    mut allowance: f32,
    (rng, meter): (&mut Stream, &mut Meter),
) {
    let count = windows.len();
    let mut people = graph.totals(labels, count);
    if people.iter().zip(windows).all(|(&people, window)| window.holds(people)) {
        return;
    }
    meter.spend(4 * graph.pass());
    let (mut members, mut place) = (members(labels, count), vec![NONE; graph.len()]);
    let (people_of_node, weight) = graph.usual();
    let is_narrow = is_narrow(graph, windows[0]);
    let mut contiguity = Contiguity::new(graph);
    let part = Part { graph, labels, districts: count };
    let costs = &costs.of_transfers(part, LEAST_EDGE);
    let mut guide = Trackers::new(part, costs, costs.of_usual_move(people_of_node, weight));
    let neighbours = borders_to_vary(part, &guide);
    let (sparing, split) = costs.of_split().map_or((&[][..], 0.), |split| (&SPARING, split));
    let mut is_open = vec![true; count];
    let misses =
        Vec::from_iter(people.iter().zip(windows).map(|(&people, window)| !window.holds(people)));
    let mut order = closing_order(&neighbours, &misses, is_narrow, rng);
    let sum = |end: fn(&Window) -> i64| windows.iter().map(end).fold(0, i64::saturating_add);
    let (mut rest, mut left) = (Window { lo: sum(|w| w.lo), hi: sum(|w| w.hi) }, graph.people());
    while let Some(district) = order.pop().filter(|_| !meter.halted() && allowance >= 0.) {
        let own = district as usize;
        is_open[own] = false;
        rest = Window { lo: rest.lo - windows[own].lo, hi: rest.hi - windows[own].hi };
        // What it may keep, so that the open districts can hold the rest.
        let feasible = windows[own].and(rest.left_of(left));
        let target = if feasible.is_empty() { windows[own] } else { feasible };
        for &splitting in sparing.iter().chain(&TRIES) {
            if target.holds(people[own]) {
                break;
            }
            let around = neighbours.around(district).iter().map(|half| half.to);
            let mut partners = Vec::from_iter(around.filter(|&other| is_open[other as usize]));
            let surplus = (people[own] - target.middle()).signum();
            partners.sort_by_key(|&other| {
                surplus * (people[other as usize] - windows[other as usize].middle())
            });
            // A wide window is best shared with one partner that then fits too. A narrow one is
            // hit more cheaply along the whole border.
            let choices = match is_narrow {
                true => vec![&partners[..]],
                false => partners.chunks(1).take(2).collect(),
            };
            let transfers = choices.into_iter().filter_map(|partners| {
                let both = match *partners {
                    [other] => target
                        .and(windows[other as usize].left_of(people[own] + people[other as usize])),
                    _ => target,
                };
                let aim = if both.is_empty() { target } else { both };
                let gain = Window { lo: aim.lo - people[own], hi: aim.hi - people[own] };
                let (members, guide, place, contiguity) =
                    (&members, &mut guide, &mut place, &mut contiguity);
                Frontier {
                    graph,
                    labels,
                    members,
                    district,
                    partners,
                    costs,
                    guide,
                    place,
                    contiguity,
                }
                .transfer(gain, splitting, rng, meter)
            });
            let best = transfers.min_by(|a, b| a.miss.cmp(&b.miss).then(a.cost.total_cmp(&b.cost)));
            let is_worth = |transfer: &Transfer| match splitting {
                Splitting::None => {
                    4 * transfer.miss < target.excess(people[own]) && transfer.cost < split
                }
                Splitting::One => transfer.miss == 0 && transfer.cost < split,
                Splitting::Any => true,
            };
            let Some(transfer) = best.filter(is_worth) else {
                if splitting == Splitting::Any {
                    break;
                }
                continue;
            };
            allowance -= transfer.cost;
            for shift in transfer.shifts {
                let step @ Move { node, from, to } = shift.step();
                guide.apply(step, labels);
                labels[node as usize] = to;
                people[from as usize] -= graph.node(node).people;
                people[to as usize] += graph.node(node).people;
                members[from as usize].retain(|&member| member != node);
                members[to as usize].push(node);
            }
        }
        left -= people[own];
    }
}

/// A node for each district, and an edge for each border. Where a move across costs a split, or
/// the like, that stretch of the border hardly counts.
fn borders_to_vary(Part { graph, labels, districts }: Part, guide: &Trackers) -> Graph {
    let cut = graph.edges.iter().filter_map(|&Edge { ends: [a, b], weight }| {
        let (near, far) = (labels[a as usize], labels[b as usize]);
        (near != far).then_some(())?;
        let steps = [Move { node: a, from: near, to: far }, Move { node: b, from: far, to: near }];
        let cheap =
            steps.into_iter().filter(|&step| guide.cost_of_splits(step) <= 0.).count() as u32;
        Some(Edge { ends: [a, b], weight: weight.saturating_mul(1 + 15 * cheap) })
    });
    let cut = Graph::new(graph.nodes.clone(), cut.collect(), Columns::default());
    cut.contracted(&Clusters { of: labels.to_vec(), count: districts })
}

/// The districts, the last to be closed first. Each has as long a border as it can with those
/// before it, since that is the border which it may vary. Unless the window `is_narrow`, those
/// that miss it come late, so that the others can take their errors in.
fn closing_order(
    neighbours: &Graph,
    misses: &[bool],
    is_narrow: bool,
    rng: &mut Stream,
) -> Vec<u32> {
    let mut rank = |district: u32, border: u32| {
        (
            is_narrow || !misses[district as usize],
            (border as f32 * rng.random_range(100.0..150.0)) as u64,
            district,
        )
    };
    let ends = neighbours.edges.iter().flat_map(|edge| edge.ends.map(|end| (end, edge.weight)));
    let mut pending = BinaryHeap::from_iter(ends.map(|(end, border)| rank(end, border)).max());
    let (mut order, mut borders) = (Vec::new(), vec![Some(0); neighbours.len()]);
    while let Some((_, _, district)) = pending.pop() {
        if borders[district as usize].take().is_some() {
            order.push(district);
            for half in neighbours.around(district) {
                if let Some(border) = &mut borders[half.to as usize] {
                    *border += half.weight;
                    pending.push(rank(half.to, *border));
                }
            }
        }
    }
    order
}
