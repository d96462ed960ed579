//! The units' polygons, and the borders, lengths and areas that follow from them.

mod borders;
mod crs;
pub(super) mod features;
mod index;
mod islands;
mod meridian;
mod rings;
#[cfg(test)]
pub(super) mod tests;

use std::borrow::Borrow;
use std::ops::Range;

pub(super) use borders::Topology;
pub(super) use crs::{Crs, StatedCrs};
pub(super) use index::{Hull, Index};
pub(super) use islands::Link;

use super::NOWHERE;

/// East and north, in the file's own system.
pub(super) type Point = [f64; 2];

/// The outlines of all units.
///
/// Every ring is closed, and has its unit on its left, so that two units run along their border in
/// opposite directions. A hole follows the outer ring that it is in. A segment goes by the number
/// of its first point.
#[derive(Default)]
pub(super) struct Shapes {
    points: Vec<Point>,
    /// The unit of each segment; [`NOWHERE`] at the last point of a ring, where none starts.
    owners: Vec<u32>,
    rings: Vec<Ring>,
    /// Where each unit's rings end.
    ends: Vec<usize>,
    pub crs: Crs,
}

pub(super) struct Ring {
    pub points: Range<usize>,
    is_hole: bool,
}

/// No place on Earth has a larger coordinate, in any unit.
const FARTHEST: f64 = 1e12;

impl Shapes {
    /// Adds a unit. Each of its polygons is an outer ring and then holes, wound either way.
    pub fn push(&mut self, polygons: Vec<Vec<Vec<Point>>>) -> Result<(), String> {
        for (at, ring) in polygons.into_iter().flat_map(|rings| rings.into_iter().enumerate()) {
            if let Some(far) =
                ring.as_flattened().iter().find(|at| at.is_nan() || at.abs() > FARTHEST)
            {
                return Err(format!("it has the coordinate {far:e}, which is no place on Earth"));
            }
            let Some(mut ring) = rings::closed(ring) else { continue };
            let is_hole = at > 0 && self.rings.len() > self.ends.last().copied().unwrap_or(0);
            if (rings::area(&ring) < 0.) != is_hole {
                ring.reverse();
            }
            let start = self.points.len();
            self.points.extend(ring);
            self.owners.resize(self.points.len() - 1, self.ends.len() as u32);
            self.owners.push(NOWHERE);
            self.rings.push(Ring { points: start..self.points.len(), is_hole });
        }
        self.ends.push(self.rings.len());
        Ok(())
    }

    /// Adds a unit whose rings come in any order, with the holes wound against the others.
    pub fn push_rings(&mut self, rings: Vec<Vec<Point>>) -> Result<(), String> {
        let sound = rings.iter().flatten().flatten().all(|at| at.abs() <= FARTHEST);
        self.push(if sound && rings.len() > 1 { rings::nest(rings) } else { vec![rings] })
    }

    pub fn units(&self) -> usize {
        self.ends.len()
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// None for a unit that has no shape.
    pub fn rings(&self, unit: usize) -> &[Ring] {
        &self.rings[unit.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[unit]]
    }

    /// The rings of each of a unit's parts.
    pub fn polygons(&self, unit: usize) -> impl Iterator<Item = &[Ring]> {
        self.rings(unit).chunk_by(|_, next| next.is_hole)
    }

    /// The points of all a unit's rings.
    pub fn outline(&self, unit: usize) -> &[Point] {
        match self.rings(unit) {
            [] => &[],
            rings => &self.points[rings[0].points.start..rings[rings.len() - 1].points.end],
        }
    }

    /// Gives a point's place on a plane on which the map is not torn at the 180th meridian, as
    /// Alaska and Fiji are.
    pub fn untorn(&self) -> fn(Point) -> Point {
        let [least, most] = bounds(&self.points);
        let is_torn = self.crs.is_degrees()
            && most[0] - least[0] > 180.
            && self.points.iter().all(|[x, _]| x.abs() > 30.);
        if is_torn { |[x, y]| [x.rem_euclid(360.), y] } else { |point| point }
    }

    fn segments(&self) -> impl Iterator<Item = usize> {
        (0..self.points.len()).filter(|&at| self.owners[at] != NOWHERE)
    }

    fn segment(&self, at: usize) -> [Point; 2] {
        [self.points[at], self.points[at + 1]]
    }

    /// In km².
    fn area(&self, unit: usize) -> f64 {
        self.rings(unit).iter().map(|ring| self.crs.area(&self.points[ring.points.clone()])).sum()
    }
}

/// The least and the greatest of each coordinate.
pub(super) fn bounds(points: impl IntoIterator<Item = impl Borrow<Point>>) -> [Point; 2] {
    points.into_iter().map(|point| *point.borrow()).fold(
        [[f64::MAX; 2], [f64::MIN; 2]],
        |[least, most], [x, y]| {
            [[least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)]]
        },
    )
}

/// How much more work a map may cause. Only shapes that lie in heaps or tangles use it up.
struct Allowance(usize);

impl Allowance {
    /// What it costs to find that two shapes cross, and that they overlap or run along each other.
    /// A look at one that turns out to be apart costs 1, so that a heap is refused far sooner
    /// than shapes that are only hard to tell apart.
    const CROSSING: usize = 50;
    const CONTACT: usize = 1000;

    fn new(shapes: &Shapes) -> Self {
        Self(Self::CONTACT * (1_000_000 + 20 * shapes.points.len()))
    }

    fn spend(&mut self, work: usize) -> Result<(), crate::Fault> {
        let cause = "the shapes lie on top of each other, or wind around each other, so often \
                     that they make no map";
        self.0 = self.0.checked_sub(work).ok_or_else(|| crate::Fault::new(cause))?;
        Ok(())
    }
}
