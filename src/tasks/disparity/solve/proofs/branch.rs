//! Branch and bound over connected sets: decides exactly whether a plan fits one window.
//!
//! It takes the first province that has no district, tries every connected set around it, and
//! remembers the remainders that failed. It wins on a few dozen provinces, on narrow strips, and
//! wherever a heavy province leaves little choice. The cost is exponential, so it keeps its own
//! stack, and can stop and go on at any step.

use std::collections::HashSet;

use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::{DualGraph, Span};
use crate::search::Meter;
use crate::sets::BitSet;

/// The bytes of failed remainders that one search keeps, before the table's own overhead.
const MEMORY: usize = 12 << 20;

/// The largest map that a search can take.
pub const MOST_PROVINCES: usize = 512;

pub enum Verdict {
    Fits(Vec<u32>),
    Refuted,
}

/// A search that can be given a window and run in instalments.
pub trait Decide: Send {
    fn begin(&mut self, window: Span);
    fn resume(&mut self, meter: &mut Meter) -> Option<Verdict>;
}

/// A search that takes provinces in `order`, if the map is small enough for one.
pub fn decider(map: &DualGraph, order: Vec<u32>) -> Option<Box<dyn Decide>> {
    Some(match map.units().div_ceil(64) {
        ..=1 => Box::new(BranchAndBound::<1>::new(map, order)),
        2 => Box::new(BranchAndBound::<2>::new(map, order)),
        3 | 4 => Box::new(BranchAndBound::<4>::new(map, order)),
        5..=8 => Box::new(BranchAndBound::<8>::new(map, order)),
        _ => return None,
    })
}

/// The choice of one district.
#[derive(Clone, Copy)]
struct Level<const W: usize> {
    /// The provinces that have no district yet, and how many districts they must make.
    rest: BitSet<W>,
    count: usize,
    /// The sizes that leave the others a possible total.
    aim: Span,
    /// Where this level's nodes start.
    base: usize,
}

/// A connected set, which stands for itself and all that can be grown from it.
#[derive(Clone, Copy)]
struct Node<const W: usize> {
    set: BitSet<W>,
    voters: u64,
    /// The provinces that it may still take, and those of them that it touches.
    free: BitSet<W>,
    fringe: BitSet<W>,
}

/// Provinces are numbered by their place in `order`.
struct BranchAndBound<const W: usize> {
    order: Vec<u32>,
    near: Vec<BitSet<W>>,
    voters: Vec<u64>,
    districts: usize,
    window: Span,
    levels: Vec<Level<W>>,
    nodes: Vec<Node<W>>,
    failed: HashSet<(BitSet<W>, usize), Xxh3DefaultBuilder>,
}

impl<const W: usize> Decide for BranchAndBound<W> {
    fn begin(&mut self, window: Span) {
        if self.window.and(window) != window {
            self.failed.clear();
        }
        self.window = window;
        self.levels.clear();
        self.nodes.clear();
        self.descend((0..self.order.len()).collect(), self.districts);
    }

    fn resume(&mut self, meter: &mut Meter) -> Option<Verdict> {
        while meter.running() {
            let Some(&level) = self.levels.last() else { return Some(Verdict::Refuted) };
            meter.spend(18 + 8 * W as u64);
            if self.nodes.len() == level.base {
                if self.failed.len() * 8 * (W + 1) > MEMORY {
                    self.failed.clear();
                }
                self.failed.insert((level.rest, level.count));
                self.levels.pop();
            } else if let Some(node) = self.grow(&level) {
                self.nodes.push(node);
                if node.voters < level.aim.lo {
                    continue;
                }
                debug_assert_eq!(
                    node.voters,
                    node.set.members().map(|at| self.voters[at]).sum::<u64>()
                );
                let rest = level.rest - node.set;
                if rest.is_empty() && level.count == 1 {
                    return Some(Verdict::Fits(self.plan()));
                }
                meter.spend(40);
                if level.count > 1 && !self.failed.contains(&(rest, level.count - 1)) {
                    meter.spend((self.order.len() * (2 + W) / 2) as u64);
                    self.descend(rest, level.count - 1);
                }
            }
        }
        None
    }
}

impl<const W: usize> BranchAndBound<W> {
    fn new(map: &DualGraph, order: Vec<u32>) -> Self {
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &province)| place[province as usize] = at);
        let near =
            |&p: &u32| map.neighbours(p as usize).iter().map(|&q| place[q as usize]).collect();
        Self {
            near: order.iter().map(near).collect(),
            voters: order.iter().map(|&province| map.population[province as usize]).collect(),
            order,
            districts: map.districts,
            window: Span::default(),
            levels: Vec::new(),
            nodes: Vec::new(),
            failed: HashSet::default(),
        }
    }

    /// The piece of `within` around `start` and its voters. It stops early at `enough` voters.
    #[inline]
    fn piece(&self, start: usize, within: BitSet<W>, enough: u64) -> (BitSet<W>, u64) {
        let (mut open, mut voters) = (BitSet::only(start), 0);
        let mut unseen = within - open;
        while voters < enough
            && let Some(next) = open.pop()
        {
            voters += self.voters[next];
            open = open | (self.near[next] & unseen);
            unseen = unseen - open;
        }
        (within - unseen, voters)
    }

    /// Opens a level in the lightest piece of `rest`, if its pieces can hold `count` districts.
    fn descend(&mut self, rest: BitSet<W>, count: usize) {
        let (mut left, mut room) = (rest, (0, 0));
        let mut lightest = None;
        while let Some(root) = left.first() {
            let (piece, voters) = self.piece(root, left, u64::MAX);
            let own = (voters.div_ceil(self.window.hi).max(1), voters / self.window.lo);
            if own.0 > own.1 {
                return;
            }
            (left, room) = (left - piece, (room.0 + own.0, room.1 + own.1));
            if lightest.is_none_or(|(least, _, _, _)| voters < least) {
                lightest = Some((voters, root, piece, own));
            }
        }
        let (Some((voters, root, piece, own)), wanted) = (lightest, count as u64) else { return };
        if wanted < room.0 || wanted > room.1 {
            return;
        }
        let fewest = own.0.max(wanted.saturating_sub(room.1 - own.1));
        let most = own.1.min(wanted - (room.0 - own.0));
        let others =
            Span { lo: self.window.lo * (fewest - 1), hi: self.window.times(most as usize - 1).hi };
        let aim = self.window.and(others.left_of(voters));
        self.levels.push(Level { rest, count, aim, base: self.nodes.len() });
        let (set, voters) = match most {
            1 => (piece - BitSet::only(root), voters - self.voters[root]),
            _ => (BitSet::NONE, 0),
        };
        self.nodes.push(Node { set, voters, free: piece - set, fringe: BitSet::only(root) });
    }

    /// The top node with its next province added, if that can lead anywhere.
    #[inline]
    fn grow(&mut self, level: &Level<W>) -> Option<Node<W>> {
        let top = self.nodes.last_mut()?;
        let Some(next) = top.fringe.pop() else {
            self.nodes.pop();
            return None;
        };
        top.free = top.free - BitSet::only(next);
        let mut node = *top;
        node.voters += self.voters[next];
        if node.voters > level.aim.hi {
            return None;
        }
        node.set = node.set | BitSet::only(next);
        let outside = level.rest - node.set;
        let mut ends = self.near[next] & outside;
        if !self.linked(ends) {
            // A piece that is cut off with too few voters for a district must come along.
            while let Some(end) = ends.first() {
                let (piece, voters) = self.piece(end, outside, self.window.lo);
                ends = ends - piece;
                if voters < self.window.lo {
                    node.voters += voters;
                    if node.voters > level.aim.hi || !(piece - node.free).is_empty() {
                        return None;
                    }
                    (node.set, node.free) = (node.set | piece, node.free - piece);
                }
            }
        }
        node.fringe = (node.fringe | self.near[next]) & node.free;
        Some(node)
    }

    /// Whether `set` is connected in itself.
    #[inline]
    fn linked(&self, mut set: BitSet<W>) -> bool {
        let mut open = set.pop().map_or(BitSet::NONE, BitSet::only);
        while !set.is_empty() {
            let Some(next) = open.pop() else { return false };
            open = open | (self.near[next] & set);
            set = set - open;
        }
        true
    }

    /// The plan on the stack. Each level's remainder lies within the one before.
    fn plan(&self) -> Vec<u32> {
        let mut plan = vec![0; self.order.len()];
        for (district, level) in (0..).zip(&self.levels) {
            level.rest.members().for_each(|at| plan[self.order[at] as usize] = district);
        }
        plan
    }
}
