//! Welding: making two units that share a border, but not its vertices, meet exactly.
//!
//! Vertices that lie within rounding of each other become one. A vertex that lies within rounding
//! of another unit's side is put into that side. Units whose sides already meet stay as they are.

use std::collections::{HashMap, HashSet};

use super::{Bits, Side, bits, distance, nearest};
use crate::map::instance::ShapeLayout;
use crate::map::shapes::{Hull, Index, Point};

/// A gap between units is a sliver if it is narrower than this many km, and than this part of a
/// usual side.
const SLIVER_KM: f64 = 0.001;
const SLIVER_PART: f64 = 0.01;

pub(super) struct Welded {
    pub sides: Vec<Side>,
    /// The new place of each point that has one.
    pub moved: HashMap<Bits, Point>,
    /// The width of a sliver, in the file's unit.
    pub sliver: f64,
}

/// Welds the `loose` sides: those that have no twin.
pub(super) fn weld(loose: Vec<Side>, ShapeLayout { shapes, topology, .. }: &ShapeLayout) -> Welded {
    let total: f64 = loose.iter().map(|side| distance(side.ends[0], side.ends[1])).sum();
    let usual = total / loose.len().max(1) as f64;
    let sliver = (SLIVER_KM / shapes.crs.scale(0.)[1]).min(SLIVER_PART * usual);

    let on_seams: HashSet<u32> = topology.seams.iter().flat_map(|(_, units)| *units).collect();
    let (open, mut sides): (Vec<Side>, _) =
        loose.into_iter().partition(|side| on_seams.contains(&side.units[0]));
    let (vertices, moved) =
        merged(open.iter().flat_map(|side| side.ends).collect(), topology.slack);
    for Side { ends, units } in open {
        let ends = ends.map(|end| moved.get(&bits(end)).copied().unwrap_or(end));
        // The side itself may have moved by as much as its vertices were out.
        let line = vertices.along(ends, 2. * topology.slack);
        sides.extend(line.windows(2).map(|pair| Side { ends: [pair[0], pair[1]], units }));
    }
    pair_up(&mut sides);
    Welded { sides, moved, sliver }
}

/// Points that can be found by their place.
struct Vertices {
    points: Vec<Point>,
    index: Index,
}

impl Vertices {
    fn new(points: Vec<Point>) -> Self {
        Self { index: Index::new(points.iter().map(|&point| Hull::of(&[point])).zip(0..)), points }
    }

    /// Those within `reach` of a segment, each with how far along it is.
    fn near(&self, ends: [Point; 2], reach: f64) -> impl Iterator<Item = (f64, Point)> {
        let mut found = Vec::new();
        self.index.near(ends, reach, &mut found);
        found.into_iter().map(|at| self.points[at as usize]).filter_map(move |vertex| {
            let (along, away) = nearest(ends, vertex);
            (away <= reach).then_some((along, vertex))
        })
    }

    /// The line from one end to the other, by way of those within `reach` of it.
    fn along(&self, ends: [Point; 2], reach: f64) -> Vec<Point> {
        let mut stops =
            Vec::from_iter(self.near(ends, reach).filter(|&(at, _)| 0. < at && at < 1.));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut line = vec![ends[0]];
        line.extend(stops.into_iter().map(|(_, vertex)| vertex).chain([ends[1]]));
        line.dedup();
        line
    }
}

/// The points that stay, and the one of them that takes the place of each other.
fn merged(mut points: Vec<Point>, reach: f64) -> (Vertices, HashMap<Bits, Point>) {
    points.sort_unstable_by_key(|&point| bits(point));
    points.dedup();
    let (all, mut moved) = (Vertices::new(points.clone()), HashMap::new());
    points.retain(|&point| {
        let stays = !moved.contains_key(&bits(point));
        if stays {
            for (_, near) in all.near([point; 2], reach).filter(|&(_, near)| near != point) {
                moved.entry(bits(near)).or_insert(point);
            }
        }
        stays
    });
    (Vertices::new(points), moved)
}

/// Tells each two sides that run against each other, end to end, of the other's unit.
fn pair_up(sides: &mut [Side]) {
    let place = |side: &Side| {
        let [a, b] = side.ends.map(bits);
        [a.min(b), a.max(b)]
    };
    sides.sort_by_key(place);
    for alike in sides.chunk_by_mut(|a, b| place(a) == place(b)) {
        if let [a, b] = alike
            && a.ends != b.ends
        {
            (a.units[1], b.units[1]) = (b.units[0], a.units[0]);
        }
    }
}
