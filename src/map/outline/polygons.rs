//! From rings that may touch and cross to valid polygons.
//!
//! `i_overlay` is the engine of the crate `geo`, which hands it coordinates of 32 bits. Here it
//! gets all 53, so that vertices come back where they were, and what is valid on its grid is valid
//! as floating-point numbers too.

use std::collections::HashMap;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::{Polygon, Ring, area, bits, distance};
use crate::map::shapes::Point;

/// All that the `rings` enclose. They lie within these `bounds`.
pub(super) fn valid(rings: &[Ring], [least, most]: [Point; 2]) -> Vec<Polygon> {
    // The step between floating-point numbers, where it is largest.
    let steps = [0, 1].map(|axis| {
        let farthest = least[axis].abs().max(most[axis].abs()).max(1e-100);
        farthest.next_up() - farthest
    });
    let on_grid = |point: &Point| {
        let [x, y] = [0, 1].map(|axis| (point[axis] / steps[axis]).round() as i64);
        IntPoint::new(x, y)
    };
    // A vertex on a straight line stays, since the district beyond may have a corner there.
    let options = IntOverlayOptions { ogc: true, ..IntOverlayOptions::keep_all_points() };
    let mut overlay =
        Overlay::<i64>::new_custom(rings.iter().map(Vec::len).sum(), options, Default::default());
    for ring in rings {
        overlay.add_path_iter(ring[1..].iter().map(on_grid), ShapeType::Subject);
    }
    let closed = |points: &Vec<IntPoint<i64>>| {
        let around = points.iter().chain(points.first());
        around.map(|point| [point.x as f64 * steps[0], point.y as f64 * steps[1]]).collect()
    };
    let polygons = overlay.overlay(OverlayRule::Subject, FillRule::NonZero);
    polygons.iter().map(|rings| rings.iter().map(closed).collect()).collect()
}

/// Closes the holes that are narrower than `width` on average, unless another polygon is in one.
pub(super) fn fill_slivers(groups: &mut [Vec<Polygon>], width: f64) {
    let is_thin = |hole: &Ring| {
        let around: f64 = hole.windows(2).map(|side| distance(side[0], side[1])).sum();
        2. * area(hole).abs() < width * around
    };
    let sides = |ring: &Ring| Vec::from_iter(ring.windows(2).map(|at| [at[0], at[1]].map(bits)));
    let holes = groups.iter().flatten().flat_map(|rings| &rings[1..]);
    let mut is_shared: HashMap<_, _> =
        holes.filter(|hole| is_thin(hole)).flat_map(sides).map(|side| (side, false)).collect();
    if is_shared.is_empty() {
        return;
    }
    for [a, b] in groups.iter().flatten().flat_map(|rings| sides(&rings[0])) {
        is_shared.entry([b, a]).and_modify(|shared| *shared = true);
    }
    for rings in groups.iter_mut().flatten() {
        let holes = rings.split_off(1).into_iter();
        rings.extend(
            holes.filter(|hole| !is_thin(hole) || sides(hole).iter().any(|side| is_shared[side])),
        );
    }
}
