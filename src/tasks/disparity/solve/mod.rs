//! The search for a plan.

mod aim;
mod bits;
mod bounds;
mod branch;
mod carve;
mod cuts;
mod draft;
mod exact;
mod floor;
mod merge;
mod narrow;
mod patch;
mod path;
mod plan;
mod record;
mod region;
mod repair;
mod resplit;
mod span;

use std::borrow::Cow;

use num_integer::Integer;

use super::answer;
use super::map::Map;
use crate::search::{Search, parameters};
use bounds::Bounds;
use exact::Exact;
use floor::Floor;
use narrow::Narrowing;
use path::Path;
use record::Record;
use span::Span;

parameters! {
    /// How many cuts are weighed for each one that is expected to hit its size.
    breadth: f64 = real(30.0, 1.0, 1000.0),
}

static TUNE: std::sync::LazyLock<[f64; 100]> = std::sync::LazyLock::new(|| {
    let mut all = [f64::NAN; 100];
    for pair in std::env::var("T").unwrap_or_default().split(',') {
        if let Some((at, value)) = pair.split_once('=') {
            all[at.parse::<usize>().unwrap()] = value.parse().unwrap();
        }
    }
    all
});

#[inline]
fn tune(at: usize, default: f64) -> f64 {
    if TUNE[at].is_nan() { default } else { TUNE[at] }
}

/// A plan gives each province its district, counted from 0. `start` is a valid one.
pub(super) fn solve(map: &Map, start: Option<Vec<u32>>, search: &mut Search) {
    let map = &*in_lowest_terms(map);
    let mut record = match start {
        Some(plan) => Record::new(map, &plan, "start", search),
        None => Record::new(map, &merge::merge_down(map), "merge-down", search),
    };
    let floor = Floor::new(map);
    for _ in 0..1000 {
        if !record.bounds.tighten(|window| floor.allows(window)) {
            break;
        }
    }
    let (mut path, mut exact) = (Path::of(map), Exact::new(map, &floor));
    let mut narrowing = Narrowing::new(map, &floor, &record, search);
    let mut lead = 0.0;
    loop {
        search.prove(record.bounds.least().value());
        if !search.running() {
            break;
        }
        match (&mut path, &mut exact) {
            (Some(path), _) => path.advance(&mut record, search),
            (_, Some(exact)) if lead > 0.0 => {
                exact.advance(&mut record, search);
                lead -= 1.0;
            }
            _ => lead += tune(41, 0.3) * narrowing.advance(&mut record, search) as f64,
        }
    }
}

/// The map with its voters divided by their common factor, which changes no ratio.
fn in_lowest_terms(map: &Map) -> Cow<'_, Map> {
    let mut map = Cow::Borrowed(map);
    let factor = map.voters.iter().fold(0, |factor, voters| voters.gcd(&factor));
    if factor > 1 {
        map.to_mut().voters.iter_mut().for_each(|voters| *voters /= factor);
    }
    map
}
