//! Links that join a map's pieces across the narrowest water.
//!
//! It is Borůvka's method: in each round every piece but the largest is joined to the unit that is
//! nearest to it, so the links make a minimum spanning tree of the pieces.

use super::index::{Group, Hull, Index, scaled, square_to_segment};
use super::{Allowance, Point, Shapes, Topology, bounds};
use crate::Fault;
use crate::map::NOWHERE;
use crate::sets::DisjointSets;

/// An island's unit, the unit that it is joined to, and the km between them.
pub(in crate::map) type Link = (u32, u32, f64);

/// What rounding may do to a distance, in km.
const DUST: f64 = 1e-9;

impl Topology {
    /// The links that leave these `units` in one piece, as far as they have a coast. Each starts in
    /// the piece that `piece_of` gives it.
    pub fn island_links(
        &self,
        shapes: &Shapes,
        units: &[usize],
        piece_of: &[u32],
    ) -> Result<Vec<Link>, Fault> {
        let mut pieces = Vec::from_iter(units.iter().map(|&unit| piece_of[unit]));
        pieces.sort_unstable();
        pieces.dedup();
        if pieces.len() < 2 {
            return Ok(Vec::new());
        }
        let place = |unit: usize| pieces.partition_point(|&piece| piece < piece_of[unit]);
        let rings = units.iter().flat_map(|&unit| shapes.rings(unit));
        let segments = rings.flat_map(|ring| ring.points.start..ring.points.end - 1);
        let mut coasts = Coasts::new(shapes, segments.filter(|&at| self.across[at] == NOWHERE));
        let (mut joined, mut links) = (DisjointSets::new(pieces.len()), Vec::new());
        loop {
            let mut sizes = vec![0; pieces.len()];
            units.iter().for_each(|&unit| sizes[joined.find(place(unit))] += 1);
            let shores = coasts.divide(pieces.len(), |unit| joined.find(place(unit as usize)));
            let mut islands =
                Vec::from_iter((0..pieces.len()).filter(|&at| !shores[at].is_empty()));
            islands.sort_by_key(|&at| (sizes[at], shores[at].len(), usize::MAX - at));
            islands.pop();
            if islands.is_empty() {
                return Ok(links);
            }
            let found = islands.into_iter().map(|island| coasts.nearest(&shores[island]));
            let mut found = found.collect::<Result<Vec<_>, _>>()?;
            found.sort_by(|a, b| a.2.total_cmp(&b.2));
            // Two islands may each choose the other.
            for (a, b, gap) in found {
                let [one, other] = [a, b].map(|unit| joined.find(place(unit as usize)));
                if one != other {
                    joined.join([one, other]);
                    links.push((a, b, gap));
                }
            }
        }
    }
}

/// A segment of a coast.
struct Side {
    ends: [Point; 2],
    unit: u32,
    piece: u32,
}

struct Coasts<'a> {
    shapes: &'a Shapes,
    sides: Vec<Side>,
    index: Index,
    /// For each of the index's groups, the piece that has all its sides, or [`NOWHERE`].
    owners: Vec<u32>,
    allowance: Allowance,
}

/// The search for an island's shortest link.
struct Nearest {
    /// The km in a step east and a step north.
    scale: [f64; 2],
    /// The square of its length, and its units. Of links that are as short, the least is taken.
    best: (f64, u32, u32),
}

impl<'a> Coasts<'a> {
    fn new(shapes: &'a Shapes, segments: impl Iterator<Item = usize>) -> Self {
        let untorn = shapes.untorn();
        let side =
            |at| Side { ends: shapes.segment(at).map(untorn), unit: shapes.owners[at], piece: 0 };
        let sides = Vec::from_iter(segments.map(side));
        let index = Index::new(sides.iter().map(|side| Hull::of(&side.ends)).zip(0..));
        let owners = vec![NOWHERE; index.groups()];
        Self { shapes, sides, index, owners, allowance: Allowance::new(shapes) }
    }

    /// Puts each side in the piece of its unit, and gives the sides of each of `count` pieces.
    fn divide(&mut self, count: usize, mut piece_of: impl FnMut(u32) -> usize) -> Vec<Vec<usize>> {
        let mut shores = vec![Vec::new(); count];
        for (at, side) in self.sides.iter_mut().enumerate() {
            side.piece = piece_of(side.unit) as u32;
            shores[side.piece as usize].push(at);
        }
        self.find_owner(self.index.root());
        shores
    }

    fn find_owner(&mut self, group: Group) -> u32 {
        let shared = |one, other| if one == other { one } else { NOWHERE };
        let owner = match group.halves() {
            Some([first, second]) => shared(self.find_owner(first), self.find_owner(second)),
            None => {
                let pieces =
                    self.index.items(&group).iter().map(|own| self.sides[own.1 as usize].piece);
                pieces.reduce(shared).unwrap_or(NOWHERE)
            }
        };
        self.owners[group.number] = owner;
        owner
    }

    /// The shortest link from an island's `shore` to another piece.
    fn nearest(&mut self, shore: &[usize]) -> Result<Link, Fault> {
        let [least, most] = bounds(shore.iter().flat_map(|&at| self.sides[at].ends));
        let scale = self.shapes.crs.scale(least[1].midpoint(most[1]).clamp(-89., 89.));
        let mut nearest = Nearest { scale, best: (f64::INFINITY, 0, 0) };
        for &at in shore {
            let work = self.search(&self.sides[at], &self.index.root(), &mut nearest);
            self.allowance.spend(work)?;
        }
        let (square, own, other) = nearest.best;
        Ok((own, other, square.sqrt()))
    }

    /// Looks in a group for a shorter link from `side`, and gives the work that it took.
    fn search(&self, side: &Side, group: &Group, nearest: &mut Nearest) -> usize {
        let Some(halves) = group.halves() else {
            let others = self.index.items(group).iter().map(|own| &self.sides[own.1 as usize]);
            for other in others.clone().filter(|other| other.piece != side.piece) {
                let [own, theirs] =
                    [side, other].map(|own| own.ends.map(|at| scaled(at, nearest.scale)));
                // Two segments are nearest at an end of one of them.
                let squares =
                    [(own[0], theirs), (own[1], theirs), (theirs[0], own), (theirs[1], own)]
                        .map(|(end, segment)| square_to_segment(end, segment));
                let link = (squares.into_iter().fold(f64::MAX, f64::min), side.unit, other.unit);
                if link < nearest.best {
                    nearest.best = link;
                }
            }
            return others.len();
        };
        let enough = |nearest: &Nearest| nearest.best.0.sqrt() + DUST;
        let mut halves = halves.map(|half| {
            (self.index.hull(&half).gap(side.ends, nearest.scale, enough(nearest)), half)
        });
        halves.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut work = 2;
        for (gap, half) in halves {
            if self.owners[half.number] != side.piece && gap <= enough(nearest) {
                work += self.search(side, &half, nearest);
            }
        }
        work
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::shapes::Crs;

    /// The work of finding the nearest unit to each of `count` islands off one long coast.
    fn work(count: u32) -> usize {
        let mut shapes = Shapes { crs: Crs::plane(1.), ..Shapes::default() };
        let coast = (0..=count).map(|at| [f64::from(100 * at), f64::from(at % 2)]);
        shapes.push(vec![vec![coast.chain([[0., -1e5]]).collect()]]).unwrap();
        for x in (0..count).map(|at| f64::from(100 * at)) {
            shapes.push(vec![vec![vec![[x, 20.], [x + 9., 20.], [x, 29.]]]]).unwrap();
        }
        let mut coasts = Coasts::new(&shapes, shapes.segments());
        let allowed = coasts.allowance.0;
        for shore in &coasts.divide(shapes.units(), |unit| unit as usize)[1..] {
            assert_eq!(coasts.nearest(shore).unwrap().1, 0);
        }
        allowed - coasts.allowance.0
    }

    #[test]
    fn islands_off_one_long_coast_cost_little_more_each_as_they_grow_in_number() {
        let (few, many) = (work(500), work(8000));
        assert!(many < 2 * 16 * few, "{few} {many}");
    }
}
