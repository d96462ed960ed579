//! Single rings: closing them, what they contain, and which are holes in which.

use std::cell::OnceCell;

use super::index::{Hull, Index};
use super::{Point, bounds};

/// The ring with no point twice in a row and its first point again at its end, if it has three.
pub(super) fn closed(mut ring: Vec<Point>) -> Option<Vec<Point>> {
    // Adding 0 turns −0 into 0, so that equal points have equal bits.
    ring.as_flattened_mut().iter_mut().for_each(|at| *at += 0.);
    ring.push(*ring.first()?);
    ring.dedup();
    (ring.len() > 3).then_some(ring)
}

/// The area of a closed ring; negative if it runs clockwise.
pub(super) fn area(ring: &[Point]) -> f64 {
    let strip =
        |pair: &[Point]| (pair[0][0] - pair[1][0]) * (pair[0][1] + pair[1][1] - 2. * ring[0][1]);
    ring.windows(2).map(strip).sum::<f64>() / 2.
}

/// Puts each hole after the smallest ring that contains it. The largest ring shows which way
/// outer rings are wound, and a hole that is in none is taken for an outer ring.
pub(super) fn nest(rings: Vec<Vec<Point>>) -> Vec<Vec<Vec<Point>>> {
    /// No real hole is inside the bounds of more rings of its own unit.
    const MOST_AROUND: usize = 64;
    let rings = Vec::from_iter(rings.into_iter().filter_map(closed));
    let areas = Vec::from_iter(rings.iter().map(|ring| area(ring)));
    let largest = areas.iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(&0.);
    let is_outer = |ring: usize| areas[ring] * largest >= 0.;
    let locator = Locator::new(rings.iter().map(Vec::as_slice).collect());
    let hosts = Vec::from_iter((0..rings.len()).map(|ring| {
        // A hole may touch its outer ring at a point, but not along a side.
        let middle = [0, 1].map(|axis| rings[ring][0][axis].midpoint(rings[ring][1][axis]));
        let mut near = Vec::new();
        if !is_outer(ring) {
            locator.near(middle, &mut near);
        }
        let near = near.into_iter().take(MOST_AROUND).map(|other| other as usize);
        near.filter(|&other| is_outer(other) && locator.contains(other, middle).0)
            .min_by(|&a, &b| areas[a].abs().total_cmp(&areas[b].abs()))
    }));
    let mut polygons = vec![Vec::new(); rings.len()];
    for (at, ring) in rings.into_iter().enumerate() {
        match hosts[at] {
            Some(host) => polygons[host].push(ring),
            None => polygons[at].insert(0, ring),
        }
    }
    polygons
}

/// Finds the rings that a point is in.
pub(super) struct Locator<'a> {
    rings: Vec<&'a [Point]>,
    index: Index,
    bands: Vec<OnceCell<Box<Bands>>>,
}

/// A long ring's segments, listed for each band of latitude that they reach into.
struct Bands {
    south: f64,
    height: f64,
    segments: Vec<Vec<u32>>,
}

impl<'a> Locator<'a> {
    pub fn new(rings: Vec<&'a [Point]>) -> Self {
        let index = Index::new(rings.iter().map(|ring| Hull::of(ring)).zip(0..));
        Self { bands: rings.iter().map(|_| OnceCell::new()).collect(), rings, index }
    }

    /// Sets `found` to the rings that may hold `point`, and gives the work that it took.
    pub fn near(&self, point: Point, found: &mut Vec<u32>) -> usize {
        self.index.near([point; 2], 0., found)
    }

    /// Whether a ring contains a point within its bounds, and how many segments that took.
    pub fn contains(&self, ring: usize, [x, y]: Point) -> (bool, usize) {
        let points = self.rings[ring];
        let crosses = |at: &usize| {
            let ([ax, ay], [bx, by]) = (points[*at], points[at + 1]);
            (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
        };
        if points.len() < 32 {
            return ((0..points.len() - 1).filter(crosses).count() % 2 == 1, points.len());
        }
        let bands = self.bands[ring].get_or_init(|| Box::new(Bands::new(points)));
        let segments = &bands.segments[bands.of(y)];
        (segments.iter().map(|&at| at as usize).filter(crosses).count() % 2 == 1, segments.len())
    }
}

impl Bands {
    /// A band is as high as the mean segment, so that the lists are a few times the ring in all.
    fn new(ring: &[Point]) -> Self {
        let [[_, south], [_, north]] = bounds(ring);
        let climb: f64 = ring.windows(2).map(|pair| (pair[0][1] - pair[1][1]).abs()).sum();
        let height = (2. * climb / ring.len() as f64).max(f64::MIN_POSITIVE);
        let segments = vec![Vec::new(); ((north - south) / height) as usize + 1];
        let mut bands = Self { south, height, segments };
        for (pair, at) in ring.windows(2).zip(0..) {
            let (a, b) = (bands.of(pair[0][1]), bands.of(pair[1][1]));
            bands.segments[a.min(b)..=a.max(b)].iter_mut().for_each(|band| band.push(at));
        }
        bands
    }

    fn of(&self, y: f64) -> usize {
        (((y - self.south) / self.height) as usize).min(self.segments.len() - 1)
    }
}
