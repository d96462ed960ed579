//! What the districting tasks share: a map's dual graph, its readers, plans, measures and drawing.

mod archive;
mod attributes;
mod charset;
mod doubtful_labels;
pub(crate) mod draw;
mod graph;
mod instance;
mod islands;
mod json;
mod measures;
mod names;
mod numbers;
pub(crate) mod options;
mod outline;
mod plan;
pub(crate) mod practice;
mod read;
mod regions;
mod remarks;
mod rows;
mod shapes;
pub(crate) mod tallies;
mod verdicts;

pub(crate) use graph::{DualGraph, MOST_PEOPLE};
pub(crate) use instance::Instance;
pub(crate) use measures::PlanMeasures;
pub(crate) use outline::{Compactness, Polygon};
pub(crate) use plan::{Plan, heaviest_matching};
pub(crate) use regions::Regions;
pub(crate) use rows::harmless;
pub(crate) use tallies::{Tallies, Tally};
pub(crate) use verdicts::Verdict;

/// In place of a district or a unit: none.
pub(crate) const NOWHERE: u32 = u32::MAX;

/// `1 unit`, or `2 units`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `count` items, and how many more there are.
pub(crate) fn some_of(items: impl IntoIterator<Item = String>, count: usize) -> String {
    const SHOWN: usize = 5;
    let shown = Vec::from_iter(items.into_iter().take(SHOWN)).join(", ");
    if count > SHOWN { format!("{shown} and {} more", count - SHOWN) } else { shown }
}
