//! Lines with no more points than a picture can show, and their SVG paths.

use std::fmt::Write;

use super::view::View;
use crate::map::outline::nearest;
use crate::map::shapes::Point;

/// How far a drawn line may be from the true one, in pixels.
const SLACK: f64 = 0.2;

/// Paths are written in whole steps, so many to a pixel.
pub(super) const STEPS: f64 = 10.;

/// The ends of a line, and enough of its points to stay within `slack` of it (Douglas–Peucker).
pub(super) fn simplified(points: &[Point], slack: f64) -> Vec<Point> {
    /// The method can take quadratic time, so it is given no more points than this at once.
    const LONGEST: usize = 512;
    let (mut kept, mut from) = (Vec::from_iter(points.first().copied()), 0);
    let mut ends = Vec::from_iter((1..points.len()).rev().step_by(LONGEST));
    while let Some(&to) = ends.last() {
        let offs = (from + 1..to).map(|at| (nearest([points[from], points[to]], points[at]).1, at));
        match offs.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(off, _)| off > slack) {
            Some((_, farthest)) => ends.push(farthest),
            None => {
                kept.push(points[to]);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}

/// The path of what `view` shows of these lines, in [`STEPS`].
pub(super) fn path(lines: &[Vec<Point>], view: &View) -> String {
    let mut path = String::new();
    for line in lines {
        let shown = simplified(&without_detours(line, view), SLACK);
        let mut dots =
            Vec::from_iter(shown.iter().map(|at| at.map(|at| (at * STEPS).round() as i64)));
        dots.dedup();
        let [first, .., last] = dots[..] else { continue };
        _ = write!(path, "M{} {}l", first[0], first[1]);
        for step in dots.windows(2).flat_map(|pair| [0, 1].map(|at| pair[1][at] - pair[0][at])) {
            let gap = if step < 0 || path.ends_with('l') { "" } else { " " };
            _ = write!(path, "{gap}{step}");
        }
        path.extend((first == last).then_some('z'));
    }
    path
}

/// The line in pixels, with short cuts wherever it stays beyond one edge of the view.
fn without_detours(line: &[Point], view: &View) -> Vec<Point> {
    const MARGIN: f64 = 4.;
    let beyond = |[x, y]: Point| {
        let edges =
            [x < -MARGIN, y < -MARGIN, x > view.size[0] + MARGIN, y > view.size[1] + MARGIN];
        edges.into_iter().fold(0, |set, is| set << 1 | u8::from(is))
    };
    let mut kept: Vec<Point> = Vec::new();
    for point in line.iter().map(|&point| view.pixel(point)) {
        if matches!(kept[..], [.., a, b] if beyond(a) & beyond(b) & beyond(point) != 0) {
            kept.pop();
        }
        kept.push(point);
    }
    kept
}
