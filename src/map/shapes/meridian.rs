//! Borders on the 180th meridian, where RFC 7946 asks that shapes be cut. The two sides of one lie
//! at opposite edges of the map.

use super::Shapes;

/// How far from the meridian a side may be, in turns. Some files stop at 179.99999°.
const SLACK: f64 = 1.5e-5 / 360.;

/// The units that meet on the meridian along these `loose` segments, with the km of each stretch.
/// A unit that is cut there meets itself.
pub(super) fn meetings(shapes: &Shapes, loose: &[usize]) -> Vec<([u32; 2], f64)> {
    let turn = shapes.crs.full_turn();
    // From south to north, with their units.
    let sides_at = |x: f64| {
        let mut sides = Vec::from_iter(loose.iter().filter_map(|&at| {
            let [a, b] = shapes.segment(at);
            let is_on = (a[0] - x).abs().max((b[0] - x).abs()) <= SLACK * turn;
            is_on.then(|| (a[1].min(b[1]), a[1].max(b[1]), shapes.owners[at]))
        }));
        sides.sort_by(|a, b| a.0.total_cmp(&b.0));
        sides.into_iter().peekable()
    };
    let mut found = Vec::new();
    // Longitudes may also run from 0° to 360°.
    for edge in [-turn / 2., 0.] {
        let (mut west, mut east) = (sides_at(edge), sides_at(edge + turn));
        while let (Some(&one), Some(&other)) = (west.peek(), east.peek()) {
            let (south, north) = (one.0.max(other.0), one.1.min(other.1));
            if north - south > shapes.crs.rounding() {
                found.push(([one.2, other.2], shapes.crs.length([[edge, south], [edge, north]])));
            }
            if one.1 < other.1 {
                west.next()
            } else {
                east.next()
            };
        }
    }
    found
}
