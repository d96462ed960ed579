//! The search for a plan.
//!
//! Every method asks one question: is there a plan whose districts all fit a window of sizes?
//! `merge` gives the first plan. `portfolio` then shares the work among `local`, `sweep`, `cover`
//! and `proofs`, which tell the `incumbent` what they find. Exact sizes come from `cutting`, and
//! whole plans are drawn on the graphs of `sparsify`.

mod articulation;
mod bounds;
mod cover;
mod cutting;
mod incumbent;
mod local;
mod merge;
mod plan;
mod portfolio;
mod proofs;
mod span;
mod sparsify;
mod sweep;
mod target;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use num_integer::Integer;

use crate::map::DualGraph;
use crate::search::{Search, parameters};
use bounds::Bounds;
use incumbent::Incumbent;
use portfolio::Portfolio;
use proofs::arithmetic::ArithmeticBound;
use proofs::articulation::ArticulationBound;
use proofs::path::PathSolver;
use span::Span;
use sparsify::{SparsifiedGraph, Sparsifier};

parameters! {
    /// How many cuts meet in the middle weighs for each one that should hit its size.
    breadth: f64 = real(60.0, 1.0, 1000.0),
    /// How many sets of each size a beam search grows, for each state that it keeps.
    shapes: f64 = real(50.0, 1.0, 1000.0),
    /// The share of its work so far that a method goes on without progress before it gives way.
    patience: f64 = real(0.03, 0.001, 1.0),
    /// Scales the share of the work that sweep carving gets.
    sweep_share: f64 = real(1.0, 0.0, 100.0),
    /// Scales the share of the work that exact-cover search gets.
    cover_share: f64 = real(1.0, 0.0, 100.0),
    /// Scales the share of the work that goes into bounds and proofs.
    proof_share: f64 = real(1.0, 0.0, 100.0),
}

/// A map with more provinces than this does not stay in the cache.
const CACHED: usize = 50_000;

/// Turns a plan into the bytes of an answer.
type Writer<'a> = &'a (dyn Fn(&[u32]) -> Vec<u8> + Sync);

/// A plan gives each province its district, counted from 0. `start` is a valid one.
pub(super) fn solve(map: &DualGraph, start: Option<Vec<u32>>, write: Writer, search: &mut Search) {
    let map = &*in_lowest_terms(map);
    let renumbered;
    let incumbent = &mut match start {
        Some(plan) => Incumbent::new(map, &plan, "start", write, search),
        None => Incumbent::new(map, &merge::merge_down(map), "merge-down", write, search),
    };
    if !incumbent.unsettled(search) {
        return;
    }
    let mut map = map;
    if map.units() > CACHED {
        let numbers;
        (renumbered, numbers) = in_sweep_order(map);
        map = &renumbered;
        incumbent.renumber(map, numbers);
        if !search.running() {
            return;
        }
    }
    let arithmetic = ArithmeticBound::new(map);
    arithmetic.tighten(incumbent, search);
    if let Some(mut path) = PathSolver::of(map) {
        while incumbent.unsettled(search) {
            path.advance(incumbent, search);
        }
    } else if incumbent.unsettled(search) {
        ArticulationBound::new(map, &arithmetic).tighten(incumbent, search);
        let sparsifier = Sparsifier::new(map, &arithmetic, &incumbent.bounds);
        let mut portfolio = Portfolio::new(map, &arithmetic, &sparsifier, incumbent, search);
        while incumbent.unsettled(search) {
            portfolio.advance(incumbent, search);
        }
    }
}

/// The map with its voters divided by their common factor, which changes no ratio.
fn in_lowest_terms(map: &DualGraph) -> Cow<'_, DualGraph> {
    let mut map = Cow::Borrowed(map);
    let factor = map.population.iter().fold(0, |factor, voters| voters.gcd(&factor));
    if factor > 1 {
        map.to_mut().population.iter_mut().for_each(|voters| *voters /= factor);
    }
    map
}

/// The map with neighbours near each other in memory, and each province's number on it.
fn in_sweep_order(map: &DualGraph) -> (DualGraph, Vec<u32>) {
    let (mut numbers, mut order) = (vec![u32::MAX; map.units()], Vec::new());
    let mut borders = Vec::new();
    let mut starts = 0..map.units();
    for at in 0..map.units() {
        if at == order.len()
            && let Some(start) = starts.find(|&start| numbers[start] == u32::MAX)
        {
            numbers[start] = at as u32;
            order.push(start);
        }
        for &next in map.neighbours(order[at]) {
            let number = &mut numbers[next as usize];
            if *number == u32::MAX {
                *number = order.len() as u32;
                order.push(next as usize);
            }
            borders.extend((*number > at as u32).then_some((at as u32, *number)));
        }
    }
    let voters = order.iter().map(|&province| map.population[province]).collect();
    (DualGraph::new(map.districts, voters, &borders), numbers)
}
