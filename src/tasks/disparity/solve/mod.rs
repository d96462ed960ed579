//! The search for a plan.

mod aim;
mod area;
mod beam;
mod bits;
mod bounds;
mod branch;
mod carve;
mod cover;
mod covering;
mod cuts;
mod draft;
mod exact;
mod floor;
mod front;
mod hubs;
mod merge;
mod narrow;
mod packing;
mod patch;
mod path;
mod plan;
mod record;
mod region;
mod repair;
mod resplit;
mod scan;
mod schedule;
mod shapes;
mod span;
mod spot;
mod sweep;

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
    search.prove(record.bounds.least().value());
    if let Some(mut path) = Path::of(map) {
        while search.running() {
            path.advance(&mut record, search);
            search.prove(record.bounds.least().value());
        }
    }
    if tune(95, 0.0) > 0.0 {
        let mut sweeping = sweep::Sweeping::new(map, &floor, search);
        while search.running() {
            sweeping.advance(&mut record, search);
        }
    }
    if tune(93, 0.0) > 0.0 {
        let mut cover = cover::Cover::new(map, search.stream());
        cover.aim(Span { lo: tune(66, 0.0) as u64, hi: tune(67, 0.0) as u64 });
        let mut total = 0.0;
        let mut n = 0.0;
        while search.running() {
            if let Some(plan) = search.alone(1, |meter| cover.search(meter)) {
                record.offer(&plan, "x", search);
                eprintln!("DONE {n}");
                return;
            }
            total = 0.97 * total + 0.03 * cover.shortfall() as f64 * (n > 10.0) as u8 as f64;
            n += 1.0;
            if tune(99, 0.0) > 0.0 {
                eprintln!("{}", cover.debug());
            }
        }
        eprintln!("PROGRESS {}", (100000.0 / (total + 1.0)) as u64);
    }
    let mut exact = Exact::new(map, &floor);
    let mut narrowing = Narrowing::new(map, &floor, &record, search);
    let mut sweeping = sweep::Sweeping::new(map, &floor, search);
    let mut covering = covering::Covering::new(map);
    let (mut scan, mut packing) = (scan::Scan::new(map), packing::Packing::default());
    let size = map.provinces() as f64 / map.districts as f64;
    let mut schedule = schedule::Schedule::new(6);
    let mut spent = [0; 6];
    while search.running() {
        let when = |apt: bool, weight: f64| if apt { weight } else { 0.0 };
        let mut weights = [
            if size < 4.5 { 0.1 } else { 1.0 },
            when(exact.is_some(), if map.provinces() <= 128 { 1.0 } else { 0.3 }),
            when(size > 3.5 && size < 20.0, 2.0),
            when(size < 6.0, if size < 4.5 { 2.0 } else { 0.7 }),
            when(size < 6.0 && scan.has_work(&record.bounds), 0.2),
            when(size < 2.2 && packing.has_work(&record.bounds), 0.5),
        ];
        for at in 0..6 {
            weights[at] = tune(86 + at, weights[at]);
        }
        let method = schedule.choose(&weights);
        let (before, gap) = (search.spent(), schedule::gap(&record.bounds));
        match (method, &mut exact) {
            (1, Some(exact)) => exact.advance(&mut record, search),
            (2, _) => sweeping.advance(&mut record, search),
            (3, _) => covering.advance(&mut record, search),
            (4, _) => scan.advance(&mut record, search),
            (5, _) => packing.advance(map, &mut record, search),
            _ => narrowing.advance(&mut record, search),
        }
        spent[method] += (search.spent() - before) / 100000;
        schedule.book(method, search.spent() - before, gap, schedule::gap(&record.bounds));
        search.prove(record.bounds.least().value());
    }
    if tune(98, -1.0) >= 0.0 {
        eprintln!(
            "spent {:?} best {:?} {:?}",
            spent.map(|s| s / 100),
            record.bounds.best,
            record.bounds.open().map(|s| (s.lo, s.hi)).collect::<Vec<_>>()
        );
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
