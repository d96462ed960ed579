//! Pairs of records that cannot both hold, and the search for an independent set among them.
//!
//! Three records can contradict each other with no pair in conflict. So the heaviest independent
//! set is a true bound, but a set is a solution only as far as elimination bears it out.

mod graph;
mod packing;
mod simplex;
mod swaps;

pub use graph::Graph;
pub use packing::PACKING;
pub use swaps::SWAPS;

use super::group::Group;
use super::method::Turn;
use super::subset::Subset;

/// Posts the solution that takes the records of `set` first, and returns its count.
fn realise(group: &Group, set: &[bool], turn: &mut Turn) -> u64 {
    let (first, rest): (Vec<usize>, Vec<usize>) = (0..set.len()).partition(|&record| set[record]);
    let solution = Subset::new(group).greedy(first.into_iter().chain(rest), turn.meter);
    let count = solution.count;
    turn.post(solution);
    count
}
