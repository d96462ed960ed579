//! The most compact districts that hold one province.
//!
//! There are far too many connected sets to list, so sets grow one node at a time, and of each
//! size only the cheapest go on. Every set is met once. One that goes on costs some 50 ns, and
//! tries each of its neighbours as the last node of a district.

use super::Span;
use super::patch::{NODES, Patch, nodes};
use crate::search::Meter;

/// What one edge inside a set takes off its price.
pub(super) const EDGE: i32 = 16;

/// Prices are counted in this many classes, which cover 16 edges.
const CLASSES: usize = 128;

/// A connected set of nodes but for the set itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub voters: u64,
    /// The nodes outside it that it touches.
    pub ring: u64,
    /// The edges inside it.
    pub edges: i32,
}

/// A set that may grow.
#[derive(Clone, Copy)]
struct Sprout {
    set: u64,
    /// The nodes that it may still take.
    free: u64,
    shape: Shape,
    price: i32,
}

/// A sprout with one more node, not yet built.
#[derive(Clone, Copy)]
struct Bud {
    sprout: u32,
    price: i32,
    node: u8,
    edges: u8,
}

/// A list of sets, with the shape of each.
#[derive(Default)]
pub(super) struct Shapes {
    pub sets: Vec<u64>,
    pub shapes: Vec<Shape>,
    sprouts: Vec<Sprout>,
    next: Vec<Sprout>,
    buds: Vec<Bud>,
}

impl Sprout {
    #[inline]
    fn with(&self, patch: &Patch, bud: Bud) -> Self {
        let (node, Shape { voters, ring, edges }) = (usize::from(bud.node) % NODES, self.shape);
        let set = self.set | 1 << node;
        let shape = Shape {
            voters: voters + patch.voters[node],
            ring: (ring | patch.near[node]) & !set,
            edges: edges + i32::from(bud.edges),
        };
        // Lower neighbours are left to the sets that take them first.
        let passed = ring & u64::MAX >> (NODES - 1 - node);
        Self { set, free: self.free & !passed, shape, price: bud.price }
    }
}

impl Shapes {
    /// Lists sets that hold node 0 and fit `window`, growing at most `breadth` of each size.
    pub fn list(
        &mut self,
        patch: &Patch,
        prices: &[i32; NODES],
        window: Span,
        breadth: usize,
        meter: &mut Meter,
    ) {
        self.sets.clear();
        self.shapes.clear();
        self.sprouts.clear();
        let shape = Shape { ring: 1, ..Shape::default() };
        self.sprouts.push(Sprout { set: 0, free: patch.all, shape, price: 0 });
        if window.holds(patch.voters[0]) {
            self.sets.push(1);
            self.shapes.push(Shape { voters: patch.voters[0], ring: patch.near[0], edges: 0 });
        }
        let (scale, mut limit) = (Scale::new(patch), i32::MAX / 2);
        while !self.sprouts.is_empty() && !meter.halted() {
            self.bud(patch, prices, &scale, window, limit);
            meter.spend(150 + 40 * self.sprouts.len() as u64 + 9 * self.buds.len() as u64);
            let (dearest, mut ties) = self.cutoff(breadth);
            self.next.clear();
            for &bud in &self.buds {
                let tied = bud.price >> 1 == dearest >> 1 && ties > 0;
                if bud.price >> 1 < dearest >> 1 || tied {
                    ties -= usize::from(tied);
                    self.next.push(self.sprouts[bud.sprout as usize].with(patch, bud));
                }
            }
            std::mem::swap(&mut self.sprouts, &mut self.next);
            // Larger sets than the first that fit are only worth having if they are as compact.
            limit = match self.sets.len() {
                0 => dearest + 2 * EDGE,
                _ => dearest.min(limit) + EDGE / 4,
            };
        }
    }

    /// Tries each neighbour of each sprout, and lists the sets that fit with one node more.
    fn bud(
        &mut self,
        patch: &Patch,
        prices: &[i32; NODES],
        scale: &Scale,
        window: Span,
        limit: i32,
    ) {
        self.buds.clear();
        let dearest = limit + 5 * EDGE / 2;
        let add = |sprout: &Sprout, at, node: usize| {
            let edges = (patch.near[node] & sprout.set).count_ones() as i32;
            let price = sprout.price + prices[node] - EDGE * edges;
            Bud { sprout: at, price, node: node as u8, edges: edges as u8 }
        };
        for (at, sprout) in (0..).zip(&self.sprouts) {
            let (room, mut free) = (window.hi - sprout.shape.voters, sprout.free);
            for node in nodes(sprout.shape.ring & free & scale.up_to(room)) {
                free ^= 1 << node;
                let Some(room) = room.checked_sub(patch.voters[node]) else { continue };
                let bud = add(sprout, at, node);
                self.buds.push(bud);
                self.buds.truncate(self.buds.len() - usize::from(bud.price > limit));
                let fitting = scale.up_to(room) & !scale.below(room.saturating_sub(window.width()));
                for last in nodes((sprout.shape.ring | patch.near[node]) & free & fitting) {
                    let grown = sprout.with(patch, bud);
                    let last = add(&grown, at, last);
                    let Sprout { set, shape, price, .. } = grown.with(patch, last);
                    if window.holds(shape.voters) && price <= dearest {
                        self.sets.push(set);
                        self.shapes.push(shape);
                    }
                }
            }
        }
    }

    /// The price of the last of the `breadth` cheapest buds, and how many of them are in its class.
    fn cutoff(&self, breadth: usize) -> (i32, usize) {
        if self.buds.len() <= breadth {
            return (i32::MAX / 4, 0);
        }
        let least = self.buds.iter().map(|bud| bud.price >> 1).min().unwrap_or(0);
        let mut counts = [0; CLASSES];
        for bud in &self.buds {
            counts[(((bud.price >> 1) - least) as usize).min(CLASSES - 1)] += 1;
        }
        let (mut class, mut left) = (0, breadth);
        while counts[class] < left {
            (class, left) = (class + 1, left - counts[class]);
        }
        ((least + class as i32) << 1, left)
    }
}

/// Finds the nodes of about some weight with one look-up.
struct Scale {
    shift: u32,
    /// For each class of weights, the nodes in lower classes.
    lighter: [u64; 258],
}

impl Scale {
    fn new(patch: &Patch) -> Self {
        let heaviest = patch.voters.iter().max().unwrap_or(&0);
        let shift = (heaviest / 256 + 1).next_power_of_two().trailing_zeros();
        let mut lighter = [0; 258];
        nodes(patch.all)
            .for_each(|at| lighter[(patch.voters[at] >> shift) as usize + 1] |= 1 << at);
        (1..lighter.len()).for_each(|class| lighter[class] |= lighter[class - 1]);
        Self { shift, lighter }
    }

    /// Only nodes with fewer than `voters`, and nearly all of those.
    #[inline]
    fn below(&self, voters: u64) -> u64 {
        self.lighter[(voters >> self.shift).min(256) as usize]
    }

    /// All nodes with at most `voters`, and a few more.
    #[inline]
    fn up_to(&self, voters: u64) -> u64 {
        self.lighter[(voters >> self.shift).min(256) as usize + 1]
    }
}
