//! A spatial index of segments and rings, which stays quick where they are long, thin and slanted.
//!
//! An R-tree knows only upright boxes, and those of slanted strips all overlap. Here each group is
//! also held by a band along a line, and groups are split by where their members end, so that
//! strips that run side by side stay together.

use std::ops::Range;

use super::{Point, bounds};

/// The most items in a group that is not split.
const LEAF: usize = 6;

/// Holds a thing twice over: in a box, and within `radius` of the line along its `axis`.
#[derive(Clone, Copy, Default)]
pub(in crate::map) struct Hull {
    bounds: [Point; 2],
    axis: [Point; 2],
    radius: f64,
}

impl Hull {
    /// Of one point or more.
    pub fn of(points: &[Point]) -> Self {
        let farthest = |from: Point| {
            let away = |point: &&Point| square_between(from, **point).to_bits();
            points.iter().max_by_key(away).copied().unwrap_or(from)
        };
        let end = farthest(points[0]);
        let (start, bounds) = (farthest(end), bounds(points));
        let axis = if start < end { [start, end] } else { [end, start] };
        let widest = points.iter().map(|&point| square_to_segment(point, axis)).fold(0., f64::max);
        Self { bounds, axis, radius: widest.sqrt() }
    }

    /// No more than the distance to `segment`, once the coordinates are multiplied by `scale`. It
    /// looks no closer once it knows that the distance is more than `enough`.
    pub fn gap(&self, segment: [Point; 2], scale: [f64; 2], enough: f64) -> f64 {
        let ([least, most], [a, b]) = (self.bounds, segment);
        let apart = [0, 1].map(|axis| {
            let (low, high) = (a[axis].min(b[axis]), a[axis].max(b[axis]));
            (least[axis] - high).max(low - most[axis]).max(0.) * scale[axis]
        });
        let between_boxes = square_between(apart, [0.; 2]).sqrt();
        if between_boxes > enough {
            return between_boxes;
        }
        let [axis, segment] = [self.axis, segment].map(|own| own.map(|at| scaled(at, scale)));
        let between_lines = beside(axis, segment).max(beside(segment, axis));
        between_boxes.max(between_lines - self.radius * scale[0].max(scale[1]))
    }
}

pub(super) fn scaled([x, y]: Point, scale: [f64; 2]) -> Point {
    [x * scale[0], y * scale[1]]
}

fn square_between(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
}

/// The square of the distance from a point to a segment.
pub(super) fn square_to_segment(point: Point, [a, b]: [Point; 2]) -> f64 {
    let [dx, dy] = [b[0] - a[0], b[1] - a[1]];
    let along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy);
    let nearest = match along {
        1.0.. => b,
        0.0.. => [a[0] + dx * along, a[1] + dy * along],
        _ => a,
    };
    square_between(nearest, point)
}

/// How far `other` keeps to one side of the line through a segment; 0 or less if it crosses.
fn beside([a, b]: [Point; 2], other: [Point; 2]) -> f64 {
    let [one, two] = other.map(|[x, y]| (y - a[1]) * (b[0] - a[0]) - (x - a[0]) * (b[1] - a[1]));
    one.min(two).max(-one.max(two)) / square_between(a, b).sqrt().max(f64::MIN_POSITIVE)
}

/// Items, each with a hull and a number, in a balanced tree of groups.
pub(in crate::map) struct Index {
    items: Vec<(Hull, u32)>,
    /// The first group has all items. Group `g` has the halves `2g + 1` and `2g + 2`.
    hulls: Vec<Hull>,
}

/// A group of the tree, and the places of its items.
#[derive(Clone)]
pub(in crate::map) struct Group {
    pub number: usize,
    places: Range<usize>,
}

impl Group {
    /// None if it is not split.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let Range { start, end } = self.places;
        let half = |side: usize, places| Self { number: 2 * self.number + side, places };
        let middle = start.midpoint(end);
        (end - start > LEAF).then(|| [half(1, start..middle), half(2, middle..end)])
    }
}

impl Index {
    pub fn new(items: impl Iterator<Item = (Hull, u32)>) -> Self {
        let items = Vec::from_iter(items);
        let hulls = vec![Hull::default(); 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        let mut index = Self { items, hulls };
        index.arrange(index.root());
        index
    }

    fn arrange(&mut self, group: Group) {
        let items = &mut self.items[group.places.clone()];
        let ends = [0, 1].map(|end| bounds(items.iter().map(|(hull, _)| hull.axis[end])));
        let axis = ends.map(|[least, most]| [0, 1].map(|at| least[at].midpoint(most[at])));
        let reach = |(hull, _): &(Hull, u32)| {
            let [start, end] = [0, 1].map(|end| square_between(hull.axis[end], axis[end]));
            start.max(end).sqrt() + hull.radius
        };
        let radius = items.iter().map(reach).fold(0., f64::max);
        let bounds = bounds(items.iter().flat_map(|(hull, _)| hull.bounds));
        self.hulls[group.number] = Hull { bounds, axis, radius };
        let Some(halves) = group.halves() else { return };
        let spread = |&(end, at): &(usize, usize)| (ends[end][1][at] - ends[end][0][at]).to_bits();
        let (end, at) =
            [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().max_by_key(spread).unwrap_or_default();
        items.select_nth_unstable_by(halves[0].places.len(), |(a, _), (b, _)| {
            a.axis[end][at].total_cmp(&b.axis[end][at])
        });
        halves.into_iter().for_each(|half| self.arrange(half));
    }

    pub fn root(&self) -> Group {
        Group { number: 0, places: 0..self.items.len() }
    }

    /// More than the number of any group.
    pub fn groups(&self) -> usize {
        self.hulls.len()
    }

    pub fn hull(&self, group: &Group) -> &Hull {
        &self.hulls[group.number]
    }

    pub fn items(&self, group: &Group) -> &[(Hull, u32)] {
        &self.items[group.places.clone()]
    }

    /// Sets `found` to the items that may be within `reach` of `segment`, in order. Gives the work
    /// that it took.
    pub fn near(&self, segment: [Point; 2], reach: f64, found: &mut Vec<u32>) -> usize {
        found.clear();
        let is_near = |hull: &Hull| hull.gap(segment, [1.; 2], reach) <= reach;
        let work = self.gather(&self.root(), &is_near, found);
        found.sort_unstable();
        work
    }

    fn gather(
        &self,
        group: &Group,
        is_near: &impl Fn(&Hull) -> bool,
        found: &mut Vec<u32>,
    ) -> usize {
        if !is_near(self.hull(group)) {
            return 1;
        }
        let Some(halves) = group.halves() else {
            found.extend(self.items(group).iter().filter(|own| is_near(&own.0)).map(|own| own.1));
            return LEAF;
        };
        halves.iter().map(|half| self.gather(half, is_near, found)).sum()
    }
}
