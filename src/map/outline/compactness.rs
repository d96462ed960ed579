//! How much of its smallest circle, and of its convex hull, a district fills.
//!
//! The hull is Andrew's monotone chain, and the circle Welzl's method as three loops. The crate
//! `geo` has no such circle, and is long to compile for a hull alone.

use std::f64::consts::PI;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::{Plane, Polygon, Ring, area, distance, turn};
use crate::map::shapes::{Crs, Point};
use crate::search::Stream;

/// Two scores of a shape, from near 0 up to 1.
#[derive(Clone, Copy)]
pub(crate) struct Compactness {
    /// Its area over that of the smallest circle around it.
    pub reock: f64,
    /// Its area over that of its convex hull.
    pub convex_hull: f64,
}

impl Compactness {
    /// None for what has no area.
    pub(super) fn of(polygons: &[Polygon], crs: &Crs) -> Option<Self> {
        let plane = Plane::around(crs, polygons.iter().flat_map(|rings| &rings[0]));
        let rings = Vec::from_iter(polygons.iter().flatten().map(|ring| plane.ring(ring)));
        let own: f64 = rings.iter().map(|ring| area(ring)).sum();
        let hull = hull(rings.concat());
        (own > 0. && area(&hull) > 0.).then(|| Self {
            convex_hull: (own / area(&hull)).min(1.),
            reock: own / (PI * least_radius(hull).powi(2)),
        })
    }
}

pub(super) fn hull(mut points: Vec<Point>) -> Ring {
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    points.dedup();
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 0.) {
                chain.pop();
            }
            chain.push(point);
        }
        chain
    };
    let mut ring = chain(&mut points.iter());
    ring.pop();
    ring.extend(chain(&mut points.iter().rev()));
    ring
}

/// The radius of the smallest circle around the points. In a random order, they take linear time.
pub(super) fn least_radius(mut points: Vec<Point>) -> f64 {
    points.shuffle(&mut Stream::seed_from_u64(1));
    let misses =
        |(centre, radius): (Point, f64), point| distance(centre, point) > radius * (1. + 1e-9);
    let mut circle = (points[0], 0.);
    for (first, &a) in points.iter().enumerate() {
        if !misses(circle, a) {
            continue;
        }
        circle = (a, 0.);
        for (second, &b) in points[..first].iter().enumerate() {
            if !misses(circle, b) {
                continue;
            }
            circle = ([0, 1].map(|axis| a[axis].midpoint(b[axis])), distance(a, b) / 2.);
            for &c in &points[..second] {
                if misses(circle, c) {
                    circle = circle_through(a, b, c);
                }
            }
        }
    }
    circle.1
}

/// The centre and the radius.
pub(super) fn circle_through(a: Point, b: Point, c: Point) -> (Point, f64) {
    let [[bx, by], [cx, cy]] = [b, c].map(|point| [point[0] - a[0], point[1] - a[1]]);
    let (to_b, to_c, scale) = (bx * bx + by * by, cx * cx + cy * cy, 2. * turn(a, b, c));
    let [x, y] = [(cy * to_b - by * to_c) / scale, (bx * to_c - cx * to_b) / scale];
    ([a[0] + x, a[1] + y], x.hypot(y))
}
