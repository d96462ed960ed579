//! Cells that stand in for the shapes of a map that has none.

use crate::map::instance::are_degrees;
use crate::map::{Instance, NOWHERE};

/// Larger maps are drawn on a raster of about this many cells a side.
const SIDE: usize = 240;

/// Every cell of a contest grid, or every few of a larger one.
pub(super) fn sample(width: usize, cells: &[u32]) -> (usize, Vec<u32>) {
    let (across, down) = (width.div_ceil(SIDE), (cells.len() / width).div_ceil(SIDE));
    let rows = cells.chunks(width).step_by(down);
    (width.div_ceil(across), rows.flat_map(|row| row.iter().step_by(across).copied()).collect())
}

/// Gives each cell to the nearest unit, out to about that unit's distance from its neighbours.
pub(super) fn spread(instance: &Instance, points: &[[f32; 2]]) -> (usize, Vec<u32>) {
    let extent = |axis: usize| {
        let along = || points.iter().map(|point| f64::from(point[axis]));
        (along().fold(f64::MAX, f64::min), along().fold(f64::MIN, f64::max))
    };
    let ((west, east), (south, north)) = (extent(0), extent(1));
    let squeeze = if are_degrees(points) { ((south + north) / 2.).to_radians().cos() } else { 1. };
    let margin = (SIDE as f64 / (points.len() as f64).sqrt() * 0.6).clamp(4., SIDE as f64 / 4.);
    let scale =
        (SIDE as f64 - 2. * margin) / ((east - west) * squeeze).max(north - south).max(1e-9);
    let place = |unit: usize| {
        let [x, y] = points[unit].map(f64::from);
        ((x - west) * squeeze * scale + margin, (north - y) * scale + margin)
    };
    let width = ((east - west) * squeeze * scale + 2. * margin) as usize + 1;
    let height = ((north - south) * scale + 2. * margin) as usize + 1;
    let mut nearest = vec![(f64::MAX, NOWHERE); width * height];
    for unit in 0..points.len() {
        let (x, y) = place(unit);
        let away = |(to_x, to_y): (f64, f64)| (to_x - x).hypot(to_y - y);
        let near = instance.graph.neighbours(unit).iter().map(|&next| away(place(next as usize)));
        let mut near = Vec::from_iter(near);
        near.sort_by(f64::total_cmp);
        // The farthest may be across the sea.
        let reach = (0.8 * near.get(near.len() * 2 / 3).unwrap_or(&0.)).clamp(1.5, margin * 1.5);
        let span = |centre: f64, size: usize| {
            (centre - reach) as usize..size.min((centre + reach) as usize + 1)
        };
        for (row, column) in span(y, height).flat_map(|row| span(x, width).map(move |c| (row, c))) {
            let distance = away((column as f64 + 0.5, row as f64 + 0.5));
            if distance < reach.min(nearest[row * width + column].0) {
                nearest[row * width + column] = (distance, unit as u32);
            }
        }
    }
    (width, nearest.into_iter().map(|(_, unit)| unit).collect())
}
