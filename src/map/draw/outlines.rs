//! Maps with shapes: districts dissolved into outlines, and the lines over them.

use std::collections::HashMap;
use std::fmt::Write;

use crate::map::instance::ShapeLayout;
use crate::map::shapes::{Point, bounds};
use crate::map::{Instance, NOWHERE};

/// The longer side of the picture, whose points are whole numbers.
const SIDE: f64 = 2000.;
const MARGIN: f64 = 10.;

/// Outlines get coarser until a picture's paths are no longer than this.
const MOST_BYTES: usize = 2_000_000;

type Dot = [i32; 2];

/// Draws one map's plans.
pub(super) struct Painter<'a> {
    instance: &'a Instance,
    layout: &'a ShapeLayout,
    untorn: fn(Point) -> Point,
    north_west: Point,
    scale: [f64; 2],
    pub size: [f64; 2],
}

/// A stretch of a unit's outline that has one unit across it, or none.
struct Arc<'a> {
    units: [u32; 2],
    points: &'a [Point],
}

impl<'a> Painter<'a> {
    pub fn new(instance: &'a Instance, layout: &'a ShapeLayout) -> Self {
        let (untorn, crs) = (layout.shapes.untorn(), &layout.shapes.crs);
        let [least, most] = bounds(layout.shapes.points().iter().map(|&point| untorn(point)));
        let km = crs.scale(least[1].midpoint(most[1]).clamp(-85., 85.));
        let sides = [0, 1].map(|axis| (most[axis] - least[axis]) * km[axis]);
        let zoom = SIDE / sides[0].max(sides[1]).max(1e-30);
        let size = sides.map(|side| (side * zoom + 2. * MARGIN).ceil());
        Self {
            instance,
            layout,
            untorn,
            north_west: [least[0], most[1]],
            scale: km.map(|km| km * zoom),
            size,
        }
    }

    fn dot(&self, point: &Point) -> Dot {
        let [x, y] = (self.untorn)(*point);
        let from_corner = [x - self.north_west[0], self.north_west[1] - y];
        [0, 1].map(|axis| (from_corner[axis] * self.scale[axis] + MARGIN).round() as i32)
    }

    /// The path of each of `count` districts, and the marks that go over them.
    pub fn paint(&self, districts: &[u32], count: usize) -> (Vec<String>, String) {
        let mut slack = 1.;
        loop {
            let areas = self.areas(districts, count, slack);
            let regions =
                self.instance.layers.first().map(|regions| self.borders(&regions.of, slack));
            let lines = [
                (
                    "regions",
                    regions.unwrap_or_default(),
                    r##"stroke="#fff" stroke-width=".7" opacity=".85""##,
                ),
                (
                    "borders",
                    self.borders(districts, slack),
                    r##"stroke="#1c2128" stroke-width=".9""##,
                ),
                (
                    "links",
                    self.links(),
                    r#"stroke="currentColor" stroke-width="1.4" stroke-dasharray="3 2""#,
                ),
            ];
            let lines = String::from_iter(lines.iter().filter(|line| !line.1.is_empty()).map(|(class, path, look)| {
                format!(r#"<path class="{class}" {look} vector-effect="non-scaling-stroke" d="{path}"/>"#)
            }));
            if lines.len() + areas.iter().map(String::len).sum::<usize>() <= MOST_BYTES
                || slack > 30.
            {
                return (
                    areas,
                    format!(
                        r#"<g fill="none" stroke-linejoin="round" pointer-events="none">{lines}</g>"#
                    ),
                );
            }
            slack *= 2.;
        }
    }

    fn arcs(&self) -> impl Iterator<Item = Arc<'a>> {
        let ShapeLayout { shapes, topology, .. } = self.layout;
        let rings = (0..shapes.units())
            .flat_map(move |unit| shapes.rings(unit).iter().map(move |ring| (unit, ring)));
        rings.flat_map(move |(unit, ring)| {
            let mut start = ring.points.start;
            topology.across[start..ring.points.end - 1].chunk_by(|a, b| a == b).map(move |run| {
                let points = &shapes.points()[start..=start + run.len()];
                start += run.len();
                Arc { units: [unit as u32, run[0]], points }
            })
        })
    }

    /// Arcs inside a district cancel each other. Those that are left join up into its rings.
    fn areas(&self, districts: &[u32], count: usize, slack: f64) -> Vec<String> {
        let of = |unit: u32| districts.get(unit as usize).copied().unwrap_or(NOWHERE);
        let outer = |arc: &Arc| of(arc.units[0]) != of(arc.units[1]) && of(arc.units[0]) != NOWHERE;
        let arcs = Vec::from_iter(self.arcs().filter(outer));
        let key = |arc: &Arc, point: usize| (of(arc.units[0]), arc.points[point].map(f64::to_bits));
        let mut starting: HashMap<_, Vec<&Arc>> = HashMap::new();
        arcs.iter().for_each(|arc| starting.entry(key(arc, 0)).or_default().push(arc));
        let mut paths = vec![String::new(); count];
        for first in &arcs {
            let (mut at, mut ring) = (key(first, 0), Vec::new());
            while let Some(arc) = starting.get_mut(&at).and_then(Vec::pop) {
                ring.extend(self.simplified(arc.points, slack));
                at = key(arc, arc.points.len() - 1);
            }
            ring.dedup();
            if ring.len() > 3 {
                trace(&mut paths[at.0 as usize], None, &ring);
            }
        }
        paths
    }

    /// The lines between units of different `groups`.
    fn borders(&self, groups: &[u32], slack: f64) -> String {
        let seams =
            self.layout.topology.seams.iter().map(|(points, units)| Arc { units: *units, points });
        let (mut path, mut pen) = (String::new(), None);
        for Arc { units: [a, b], points } in self.arcs().chain(seams) {
            if a < b && b != NOWHERE && groups[a as usize] != groups[b as usize] {
                pen = trace(&mut path, pen, &self.simplified(points, slack));
            }
        }
        path
    }

    /// Each link, from the middle of one unit to that of the other.
    fn links(&self) -> String {
        let shapes = &self.layout.shapes;
        let middle = |unit: u32| {
            let ring = shapes.rings(unit as usize).iter().max_by_key(|ring| ring.points.len())?;
            let [least, most] = bounds(&shapes.points()[ring.points.clone()]);
            Some(self.dot(&[0, 1].map(|axis| least[axis].midpoint(most[axis]))))
        };
        let mut path = String::new();
        for (a, b) in self.instance.links.iter().filter_map(|&(a, b)| middle(a).zip(middle(b))) {
            trace(&mut path, None, &[a, b]);
        }
        path
    }

    /// The ends of a line, and enough of its points to stay within `slack` of it (Douglas–Peucker).
    fn simplified(&self, points: &[Point], slack: f64) -> Vec<Dot> {
        /// The method can take quadratic time, so it is given no more points than this at once.
        const LONGEST: usize = 512;
        let mut dots = Vec::from_iter(points.iter().map(|point| self.dot(point)));
        dots.dedup();
        let (mut kept, mut from) = (vec![dots[0]], 0);
        let mut ends = Vec::from_iter((1..dots.len()).rev().step_by(LONGEST));
        while let Some(&to) = ends.last() {
            let offs = (from + 1..to).map(|at| (away(dots[at], dots[from], dots[to]), at));
            match offs.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(off, _)| off > slack) {
                Some((_, farthest)) => ends.push(farthest),
                None => {
                    kept.push(dots[to]);
                    (from, _) = (to, ends.pop());
                }
            }
        }
        kept
    }
}

/// The distance from `dot` to the segment from `a` to `b`.
fn away(dot: Dot, a: Dot, b: Dot) -> f64 {
    let [[x, y], [dx, dy]] =
        [dot, b].map(|to| [0, 1].map(|axis| f64::from(to[axis]) - f64::from(a[axis])));
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1.)).clamp(0., 1.);
    ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt()
}

/// Adds a line through `dots` to a path whose `pen` may be at its start, and gives the pen's place.
fn trace(path: &mut String, pen: Option<Dot>, dots: &[Dot]) -> Option<Dot> {
    let [first, .., last] = *dots else { return pen };
    if pen != Some(first) {
        _ = write!(path, "M{} {}l", first[0], first[1]);
    }
    for step in dots.windows(2).flat_map(|pair| [0, 1].map(|axis| pair[1][axis] - pair[0][axis])) {
        let gap = if step < 0 || path.ends_with('l') { "" } else { " " };
        _ = write!(path, "{gap}{step}");
    }
    Some(last)
}
