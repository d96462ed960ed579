//! What counting alone shows. Each term has its own bound.

use super::super::graph::members;
use super::super::instance::{Criterion, Instance};
use crate::tasks::districts::Window;

/// False if a node is too large for a district, the map's pieces cannot share the districts, or a
/// limit lies below its term's bound.
pub fn has_room(instance: &Instance) -> bool {
    let Instance { graph, districts, widest, homes, criteria, .. } = instance;
    let pieces = graph.pieces(|_, _| true);
    let people = graph.totals(&pieces.of, pieces.count);
    let limits =
        members(&pieces.of, pieces.count).into_iter().zip(people).map(|(nodes, people)| {
            let counts = widest.counts(people);
            (*counts.start(), nodes.len().min(*counts.end()))
        });
    let limits = Vec::from_iter(limits);
    let (fewest, most) = limits.iter().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
    let windows = || homes[..*districts].iter().map(|home| home.window);
    let may_hold =
        |own: &Criterion| own.most().is_none_or(|most| own.term.bound(instance) <= Some(most));
    graph.nodes.iter().all(|node| node.people <= widest.hi)
        && limits.iter().all(|(fewest, most)| fewest <= most)
        && (fewest..=most).contains(districts)
        && !windows().any(Window::is_empty)
        && Window::sum(windows()).holds(graph.people())
        && criteria.iter().all(may_hold)
}
