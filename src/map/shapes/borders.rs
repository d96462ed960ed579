//! Which units share a border of some length.
//!
//! In a census file nearly every segment has a twin, with the same ends, in the unit across it,
//! and one sort finds those. Only the loose segments that are left go into a spatial index. There
//! they meet the ones that they run along with other vertices, and the units that they run into.

use super::index::{Hull, Index};
use super::rings::Locator;
use super::{Allowance, Point, Shapes, meridian};
use crate::Fault;
use crate::map::NOWHERE;

/// How the units lie against each other.
pub(in crate::map) struct Topology {
    /// The unit that has the twin of each segment, or [`NOWHERE`].
    pub across: Vec<u32>,
    /// The stretches of border that are no twins, each with its two units.
    pub seams: Vec<([Point; 2], [u32; 2])>,
    /// Neighbours, the lesser first, in order, with the km that they share.
    pub borders: Vec<((u32, u32), f64)>,
    /// The neighbours that overlap.
    pub overlaps: Vec<(u32, u32)>,
    /// Each unit's area in km² and perimeter in km.
    pub sizes: Vec<[f64; 2]>,
    /// How far apart two sides may be and still be one border.
    pub slack: f64,
    /// Whether some units meet across the 180th meridian.
    pub wraps: bool,
}

impl Topology {
    pub fn new(shapes: &Shapes) -> Result<Self, Fault> {
        let across = twins(shapes);
        let mut sizes = Vec::from_iter((0..shapes.units()).map(|unit| [shapes.area(unit), 0.]));
        let (mut borders, mut loose) = (Vec::new(), Vec::new());
        for at in shapes.segments().filter(|&at| across[at] != shapes.owners[at]) {
            let (own, [a, b]) = (shapes.owners[at], shapes.segment(at));
            let length = shapes.crs.length([a, b]);
            sizes[own as usize][1] += length;
            if across[at] == NOWHERE {
                loose.push(at);
            } else if own < across[at] {
                add(&mut borders, (own, across[at]), length);
            }
        }
        let meetings = meridian::meetings(shapes, &loose);
        let wraps = !meetings.is_empty();
        for ([a, b], length) in meetings {
            match a == b {
                true => sizes[a as usize][1] -= 2. * length,
                false => add(&mut borders, (a.min(b), a.max(b)), length),
            }
        }
        let (seams, overlaps) = (Vec::new(), Vec::new());
        let mut topology =
            Self { across, seams, borders, overlaps, sizes, slack: slack(shapes), wraps };
        topology.follow(shapes, &loose)?;
        topology.borders.sort_by_key(|border| border.0);
        topology.borders.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0. };
            next.0 == kept.0
        });
        topology.overlaps.sort_unstable();
        topology.overlaps.dedup();
        Ok(topology)
    }

    /// Cuts each loose segment where others cross it, and sees what lies along or around each piece.
    fn follow(&mut self, shapes: &Shapes, loose: &[usize]) -> Result<(), Fault> {
        let index = Index::new(loose.iter().map(|&at| (Hull::of(&shapes.segment(at)), at as u32)));
        let Self { borders, seams, overlaps, .. } = self;
        let (slack, mut allowance) = (self.slack, Allowance::new(shapes));
        let rings = shapes.rings.iter().map(|ring| &shapes.points[ring.points.clone()]);
        let locator = Locator::new(rings.collect());
        let (mut marks, mut near, mut inside) = (Vec::new(), Vec::new(), Vec::new());
        for &at in loose {
            let (own, segment) = (shapes.owners[at], shapes.segment(at));
            let pair = |other: u32| (own.min(other), own.max(other));
            // The parts of the segment that lie along another; a crossing is one of no length.
            marks.clear();
            allowance.spend(index.near(segment, 2. * slack, &mut near))?;
            for &near in &near {
                let (other, theirs) = (shapes.owners[near as usize], shapes.segment(near as usize));
                if other == own {
                    continue;
                }
                let Some(shared) = along(segment, theirs, slack) else {
                    if let Some(place) = crossing(segment, theirs) {
                        allowance.spend(Allowance::CROSSING)?;
                        marks.push([place; 2]);
                    }
                    continue;
                };
                allowance.spend(Allowance::CONTACT)?;
                let [from, to] = shared.map(|point| place(segment, point).0);
                marks.push([from.min(to), from.max(to)]);
                if own < other && place(segment, theirs[0]).0 > place(segment, theirs[1]).0 {
                    add(borders, pair(other), shapes.crs.length(shared));
                    seams.push((shared, [own, other]));
                } else if own < other {
                    add(borders, pair(other), 0.);
                    overlaps.push(pair(other));
                }
            }
            marks.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let mut from = 0f64;
            for &[to, next] in marks.iter().chain(&[[1.; 2]]) {
                let piece = [from, to].map(|place| point_at(segment, place));
                if to > from && distance(piece) > slack {
                    let middle = point_at(piece, 0.5);
                    inside.clear();
                    allowance.spend(locator.near(middle, &mut near))?;
                    for ring in near.iter().map(|&ring| ring as usize) {
                        let other = shapes.owners[shapes.rings[ring].points.start];
                        let (contains, work) =
                            if other == own { (false, 0) } else { locator.contains(ring, middle) };
                        allowance.spend(1 + work / 8)?;
                        inside.extend(contains.then_some(other));
                    }
                    inside.sort_unstable();
                    // A point in a hole is in two rings. An overlap has two outlines: the border is
                    // the mean of their lengths.
                    for rings in inside.chunk_by(|a, b| a == b).filter(|rings| rings.len() % 2 == 1)
                    {
                        allowance.spend(Allowance::CONTACT)?;
                        add(borders, pair(rings[0]), shapes.crs.length(piece) / 2.);
                        overlaps.push(pair(rings[0]));
                    }
                }
                from = from.max(next);
            }
        }
        Ok(())
    }
}

fn add(borders: &mut Vec<((u32, u32), f64)>, pair: (u32, u32), length: f64) {
    match borders.last_mut() {
        Some(last) if last.0 == pair => last.1 += length,
        _ => borders.push((pair, length)),
    }
}

/// The unit across each segment that exactly one other runs along, end to end and against it.
fn twins(shapes: &Shapes) -> Vec<u32> {
    let bits = |at: usize| {
        let [a, b] = shapes.segment(at).map(|point| point.map(f64::to_bits));
        [a.min(b), a.max(b)]
    };
    let hash = |at| xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&bits(at)));
    let mut keys = Vec::from_iter(shapes.segments().map(|at| hash(at) << 32 | at as u64));
    keys.sort_unstable();
    let (number, mut across) = (|key: u64| key as u32 as usize, vec![NOWHERE; shapes.points.len()]);
    for alike in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|alike| alike.len() > 1) {
        if alike.len() > 2 {
            alike.sort_unstable_by_key(|&key| bits(number(key)));
        }
        for same in alike.chunk_by(|&a, &b| bits(number(a)) == bits(number(b))) {
            if let [a, b] = *same
                && let (a, b) = (number(a), number(b))
                && shapes.points[a] != shapes.points[b]
            {
                (across[a], across[b]) = (shapes.owners[b], shapes.owners[a]);
            }
        }
    }
    across
}

/// How far apart two sides may be and still be one border: what rounding can do, but little
/// beside the mean segment.
fn slack(shapes: &Shapes) -> f64 {
    let total: f64 = shapes.segments().map(|at| distance(shapes.segment(at))).sum();
    shapes.crs.rounding().min(total / shapes.points.len().max(1) as f64 / 100.)
}

fn distance([a, b]: [Point; 2]) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// Where `point` is along a segment, from 0 to 1, and how far it is to the left, in its lengths.
fn place([a, b]: [Point; 2], point: Point) -> (f64, f64) {
    let ([dx, dy], [x, y]) = ([b[0] - a[0], b[1] - a[1]], [point[0] - a[0], point[1] - a[1]]);
    let square = dx * dx + dy * dy;
    ((x * dx + y * dy) / square, (y * dx - x * dy) / square)
}

fn point_at([a, b]: [Point; 2], place: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * place)
}

/// The stretch that two segments share, if it is within `slack` of both and is no mere corner.
fn along(one: [Point; 2], other: [Point; 2], slack: f64) -> Option<[Point; 2]> {
    let longer = (distance(one), one) > (distance(other), other);
    let (long, short) = if longer { (one, other) } else { (other, one) };
    let [(start, start_off), (end, end_off)] = short.map(|point| place(long, point));
    let (from, to) = (start.min(end).max(0.), start.max(end).min(1.));
    let off = |at: f64| (start_off + (end_off - start_off) * (at - start) / (end - start)).abs();
    let (gap, length) = (off(from).max(off(to)) * distance(long), (to - from) * distance(long));
    let dust = 1e-13 * (long[0][0].abs() + long[0][1].abs());
    (gap <= slack && length > 10. * gap + dust).then(|| [from, to].map(|at| point_at(long, at)))
}

/// Where along `segment` the `other` crosses or touches it.
fn crossing(segment: [Point; 2], other: [Point; 2]) -> Option<f64> {
    let [(start, start_off), (end, end_off)] = other.map(|point| place(segment, point));
    let at = start + (end - start) * start_off / (start_off - end_off);
    (start_off * end_off <= 0. && 0. < at && at < 1.).then_some(at)
}
