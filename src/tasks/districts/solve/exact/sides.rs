//! Lists the short cuts of any small area, planar or not, whatever the sizes of its edges.
//!
//! The smaller side grows from its most populous node, and each node beside it is either taken in
//! or left out. A node that touches both kinds must part from one of them, which bounds the cut. A
//! choice takes about 50 ns. That serves a state's counties; on finer maps [`super::cycles`] is far
//! quicker.

use super::super::graph::Graph;
use super::area::{Area, Found};
use crate::search::Meter;
use crate::tasks::districts::Window;

/// The units of work for a choice, and for each node that it looks at.
const CHOICE_WORK: (u64, u64) = (30, 3);

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Open,
    Inside,
    Outside,
    /// Not in the area.
    Absent,
}

/// A node, with the sizes of its edges to those that are decided.
#[derive(Clone, Copy)]
struct Choice {
    place: Place,
    /// How many of its neighbours are inside.
    touches: u32,
    to_inside: i64,
    to_outside: i64,
}

pub struct Sides<'a> {
    graph: &'a Graph,
    sizes: &'a [i64],
    area: &'a Area,
    longest: i64,
    targets: &'a [Window],
    choices: Vec<Choice>,
    /// The nodes that are inside or beside those, in the order in which they came to be.
    reached: Vec<u32>,
}

impl<'a> Sides<'a> {
    /// For cuts of at most `longest` that have a number of people in one of `targets` on a side.
    pub fn new(
        (graph, sizes): (&'a Graph, &'a [i64]),
        area: &'a Area,
        longest: i64,
        targets: &'a [Window],
    ) -> Self {
        let place = |node| if area.has(node) { Place::Open } else { Place::Absent };
        let choice = |node| Choice { place: place(node), touches: 0, to_inside: 0, to_outside: 0 };
        let choices = graph.all().map(choice).collect();
        Self { graph, sizes, area, longest, targets, choices, reached: Vec::new() }
    }

    /// Calls `found` for each such side, if it and the rest of the area are connected. Stops, with
    /// false, when `found` gives false or `meter` passes `limit`.
    pub fn list(mut self, (meter, limit): (&mut Meter, u64), found: Found) -> bool {
        let mut roots = Vec::from_iter(self.area.nodes());
        roots.sort_by_key(|&node| -self.graph.node(node).people);
        let mut people_left: i64 = roots.iter().map(|&node| self.graph.node(node).people).sum();
        meter.spend(20 * self.graph.len() as u64);
        roots.into_iter().all(|root| {
            self.reached = vec![root];
            self.choices[root as usize].touches += 1;
            let goes_on = self.targets.iter().all(|target| people_left < target.lo)
                || self.choose(root, Place::Inside, [0, 0], (meter, limit), found);
            people_left -= self.graph.node(root).people;
            self.set(root, Place::Outside, 1);
            goes_on
        })
    }

    /// Puts `node` in its `place` if `sign` is 1, and takes it out again if it is -1.
    fn set(&mut self, node: u32, place: Place, sign: i32) {
        self.choices[node as usize].place = if sign > 0 { place } else { Place::Open };
        for half in self.graph.around(node) {
            let size = i64::from(sign) * self.sizes[half.edge as usize];
            let next = &mut self.choices[half.to as usize];
            if place == Place::Outside {
                next.to_outside += size;
                continue;
            }
            if next.touches == 0 && next.place == Place::Open {
                self.reached.push(half.to);
            }
            (next.touches, next.to_inside) =
                (next.touches.wrapping_add_signed(sign), next.to_inside + size);
        }
    }

    /// Goes on with `node` in `place`, where the side had so many people and so long a cut before.
    fn choose(
        &mut self,
        node: u32,
        place: Place,
        [people, cut]: [i64; 2],
        work: (&mut Meter, u64),
        found: Found,
    ) -> bool {
        let (own, reached) = (self.choices[node as usize], self.reached.len());
        let (people, cut) = match place {
            Place::Inside => (people + self.graph.node(node).people, cut + own.to_outside),
            _ => (people, cut + own.to_inside),
        };
        if cut > self.longest || self.targets.iter().all(|target| people > target.hi) {
            return true;
        }
        self.set(node, place, 1);
        let goes_on = self.branch([people, cut], work, found);
        self.set(node, place, -1);
        self.reached.truncate(reached);
        goes_on
    }

    fn branch(&mut self, side: [i64; 2], (meter, limit): (&mut Meter, u64), found: Found) -> bool {
        meter.spend(CHOICE_WORK.0 + CHOICE_WORK.1 * self.reached.len() as u64);
        let [people, cut] = side;
        let room = self.targets.iter().map(|target| target.hi - people).max().unwrap_or(0);
        // The node whose choice costs most goes first, and before it any that has no room.
        let (mut least_cut, mut next) = (cut, None);
        for &node in &self.reached {
            let Choice { place, to_inside, to_outside, .. } = self.choices[node as usize];
            if place == Place::Open {
                let is_too_large = self.graph.node(node).people > room;
                let certain = if is_too_large { to_inside } else { to_inside.min(to_outside) };
                least_cut += certain;
                let stake = 5 * to_inside + 4 * to_outside + 2 * certain;
                next = next.max(Some((is_too_large, stake, node)));
            }
        }
        match next {
            _ if meter.spent() >= limit || meter.halted() => false,
            _ if least_cut > self.longest => true,
            Some((_, _, node)) => [Place::Inside, Place::Outside]
                .into_iter()
                .all(|place| self.choose(node, place, side, (meter, limit), found)),
            None if self.targets.iter().any(|target| target.holds(people)) => {
                meter.spend(100 + 20 * self.graph.len() as u64);
                let is_inside = |&node: &u32| self.choices[node as usize].place == Place::Inside;
                let side = Area::of(self.graph, self.reached.iter().copied().filter(is_inside));
                !self.area.without(&side).is_connected(self.graph)
                    || found(people, cut, side, meter)
            }
            None => true,
        }
    }
}
