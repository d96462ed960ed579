//! Makes new districts obey the rules that name units, before they are annealed.
//!
//! No single move brings a unit nearer to a district that it does not touch. So districts first
//! take the homes that suit them, and then reach each unit that they lack by a corridor. Annealing
//! may not break a rule, so it keeps the corridor's end and draws the district toward it.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::construction::reconnect;
use super::corridor::lightest_path;
use super::costs::Costs;
use super::graph::Graph;
use super::terms::{Misplaced, Part};
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// The corridors in a row that may gain nothing, for each district.
const CORRIDORS: usize = 4;

/// How many nodes a path would rather cross than one that a rule ties down.
const DETOUR: f64 = 1000.;

/// Renumbers districts that were drawn with no regard for their homes. Larger ones get the larger
/// `windows`, and among equal windows each gets the home that has most claim to it.
pub fn give_homes(graph: &Graph, labels: &mut [u32], windows: &[Window], costs: &Costs) {
    let all = || Vec::from_iter(0..windows.len());
    let mut homes = all();
    if windows.iter().any(|window| *window != windows[0]) {
        let (people, [mut districts, mut by_size]) =
            (graph.totals(labels, windows.len()), [all(), all()]);
        districts.sort_by_key(|&district| people[district]);
        by_size.sort_by_key(|&home| windows[home].middle());
        districts.into_iter().zip(by_size).for_each(|(district, home)| homes[district] = home);
    }
    let mut claims = BTreeMap::<_, f64>::new();
    for brief in &costs.briefs {
        for (node, &label) in graph.all().zip(&*labels) {
            if let Some((home, weight)) = brief.term.claim(graph, node) {
                *claims.entry((label as usize, home as usize)).or_default() += weight as f64;
            }
        }
    }
    let mut claims = Vec::from_iter(claims);
    claims.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut is_settled = vec![false; windows.len()];
    for ((district, home), _) in claims {
        let holder = homes.iter().position(|&own| own == home).unwrap_or(district);
        if !is_settled[district] && !is_settled[holder] && windows[homes[district]] == windows[home]
        {
            homes.swap(district, holder);
            is_settled[district] = true;
        }
    }
    labels.iter_mut().for_each(|label| *label = homes[*label as usize] as u32);
}

/// `labels` with as few misplaced nodes as some corridors leave.
pub fn mend(
    graph: &Graph,
    mut labels: Vec<u32>,
    districts: usize,
    costs: &Costs,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Vec<u32> {
    let misplaced = |labels: &[u32]| {
        Vec::from_iter(
            costs.rules().flat_map(|rule| rule.misplaced(Part { graph, labels, districts })),
        )
    };
    let mut faults = misplaced(&labels);
    if faults.is_empty() {
        return labels;
    }
    let (mut best, mut in_vain) = ((faults.len(), labels.clone()), 0);
    while in_vain < CORRIDORS * districts {
        in_vain += 1;
        let Some(Misplaced { node, havens }) = faults.choose(rng).filter(|_| !meter.halted())
        else {
            break;
        };
        meter.spend(40 * graph.pass());
        let toll = |next: u32| {
            let is_tied =
                graph.columns.is_pinned(next as usize) && !havens.contains(&labels[next as usize]);
            (100. * rng.random_range(1.0..2.0) * if is_tied { DETOUR } else { 1. }) as i64
        };
        let is_end = |node: u32| havens.contains(&labels[node as usize]);
        let Some(path) = lightest_path(graph, [*node], is_end, toll) else { break };
        let haven = labels[path[0] as usize];
        path.into_iter().for_each(|node| labels[node as usize] = haven);
        let Some(mended) = reconnect(graph, labels, districts, rng) else { break };
        (faults, labels) = (misplaced(&mended), mended);
        if faults.len() < best.0 {
            (best, in_vain) = ((faults.len(), labels.clone()), 0);
        }
    }
    best.1
}
