//! The search for a plan.

use super::map::Map;
use crate::search::{Search, parameters};

parameters! {
    /// Steps in one round.
    round: u64 = whole(1, 1, 100),
}

/// A plan gives each province its district, counted from 0. `start` is a valid one.
pub(super) fn solve(_map: &Map, _start: Option<Vec<u32>>, _search: &mut Search) {}
