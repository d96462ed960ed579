//! Work on a connected set of provinces of any size: a rough cut across it, and the patch on
//! which that cut is made exact. Each costs a few passes over the region.

use rand::Rng;
use rand::seq::SliceRandom;

use super::Map;
use super::patch::{NODES, Patch};
use crate::search::{Meter, Stream};

/// What a province is to the current pass. Nodes of a patch are their own numbers.
const OUTSIDE: u8 = u8::MAX;
const UNSEEN: u8 = OUTSIDE - 1;
const SEEN: u8 = OUTSIDE - 2;
const WAITING: u8 = OUTSIDE - 3;
/// Unseen, on the second side of a cut.
const BEYOND: u8 = OUTSIDE - 4;

/// Scratch space. Between calls every province is `OUTSIDE`.
pub(super) struct Regions<'a> {
    map: &'a Map,
    state: Vec<u8>,
    queue: Vec<u32>,
    spare: Vec<u32>,
    seen: Vec<u32>,
    /// Each province's node in the last patch that held it.
    pub node: Vec<u8>,
}

impl<'a> Regions<'a> {
    pub fn new(map: &'a Map) -> Self {
        let (state, node) = (vec![OUTSIDE; map.provinces()], vec![0; map.provinces()]);
        Self { map, state, node, queue: Vec::new(), spare: Vec::new(), seen: Vec::new() }
    }

    fn mark(&mut self, region: &[u32], state: u8) {
        region.iter().for_each(|&province| self.state[province as usize] = state);
    }

    /// Reorders `region` so that its first provinces, as many as are returned, are a compact
    /// side of about `voters`. Both sides are connected. No province counts for more than `cap`.
    pub fn bisect(
        &mut self,
        region: &mut [u32],
        voters: u64,
        cap: u64,
        rng: &mut Stream,
        meter: &mut Meter,
    ) -> Option<usize> {
        let mut start = region[rng.random_range(0..region.len())];
        for _ in 0..2 {
            self.sweep(region, start, meter);
            let far = self.queue.len() - 1 - rng.random_range(0..=self.queue.len() / 16);
            start = self.queue[far];
        }
        if !meter.halted() {
            let weight = self.peel(voters, cap, meter);
            self.creep(voters.saturating_sub(weight), cap, meter);
        }
        let mut taken = 0;
        for at in 0..region.len() {
            if std::mem::replace(&mut self.state[region[at] as usize], OUTSIDE) == BEYOND {
                region.swap(taken, at);
                taken += 1;
            }
        }
        (taken > 0 && !meter.halted()).then_some(taken)
    }

    /// Fills the queue with `region` in breadth-first order.
    fn sweep(&mut self, region: &[u32], start: u32, meter: &mut Meter) {
        self.mark(region, UNSEEN);
        self.flood(start, UNSEEN, usize::MAX, meter);
    }

    /// Fills the queue with up to about `most` provinces of state `within` that `start`
    /// reaches, which become `SEEN`.
    fn flood(&mut self, start: u32, within: u8, most: usize, meter: &mut Meter) {
        let Self { map, state, queue, .. } = self;
        queue.clear();
        queue.push(start);
        state[start as usize] = SEEN;
        let mut at = 0;
        while at < queue.len() && queue.len() < most && !meter.halted() {
            meter.spend(25);
            for &next in map.neighbours(queue[at] as usize) {
                if state[next as usize] == within {
                    state[next as usize] = SEEN;
                    queue.push(next);
                }
            }
            at += 1;
        }
    }

    /// Grows a side in `spare` from the end of the last sweep backwards, so that the rest stays
    /// connected. It stops short of `voters`, and returns what it has.
    fn peel(&mut self, voters: u64, cap: u64, meter: &mut Meter) -> u64 {
        let Self { map, state, queue, spare: side, .. } = self;
        side.clear();
        let mut weight = 0;
        for &province in queue[1..].iter().rev() {
            meter.spend(25);
            let near = map.neighbours(province as usize);
            if !side.is_empty() && near.iter().all(|&next| state[next as usize] != BEYOND) {
                state[province as usize] = WAITING;
                continue;
            }
            let (before, mut at, mut more) = (side.len(), side.len(), 0);
            side.push(province);
            state[province as usize] = BEYOND;
            while let Some(&joined) = side.get(at) {
                at += 1;
                more += map.voters[joined as usize].min(cap);
                for &next in map.neighbours(joined as usize) {
                    if state[next as usize] == WAITING {
                        state[next as usize] = BEYOND;
                        side.push(next);
                    }
                }
            }
            if before > 0 && weight + more > voters || meter.halted() {
                side.drain(before..).for_each(|province| state[province as usize] = SEEN);
                break;
            }
            weight += more;
        }
        for &province in queue.iter() {
            let state = &mut state[province as usize];
            *state = if *state == BEYOND { BEYOND } else { UNSEEN };
        }
        weight
    }

    /// Adds about `wanted` voters to the side in `spare`, layer by layer. It takes only
    /// provinces whose other neighbours are seen to stay connected, or to be a small pocket.
    fn creep(&mut self, mut wanted: u64, cap: u64, meter: &mut Meter) {
        let sight = (self.queue.len() / 6).clamp(8, 48);
        let (map, mut at) = (self.map, 0);
        while let Some(&inside) = self.spare.get(at).filter(|_| !meter.halted()) {
            at += 1;
            meter.spend(10);
            for &province in map.neighbours(inside as usize) {
                if self.state[province as usize] != UNSEEN {
                    continue;
                }
                let (before, mut more) = (self.spare.len(), map.voters[province as usize].min(cap));
                if more / 2 >= wanted {
                    return;
                }
                self.state[province as usize] = BEYOND;
                self.spare.push(province);
                let (mut seen, mut open) = (std::mem::take(&mut self.seen), 0);
                for &end in map.neighbours(province as usize) {
                    if self.state[end as usize] == UNSEEN && open < 2 {
                        self.flood(end, UNSEEN, sight, meter);
                        let touches = |&p: &u32| {
                            map.neighbours(p as usize)
                                .iter()
                                .any(|&q| self.state[q as usize] == WAITING)
                        };
                        if self.queue.len() >= sight || self.queue.iter().any(touches) {
                            open += usize::from(open == 0 || !self.queue.iter().any(touches));
                            self.queue.iter().for_each(|&p| self.state[p as usize] = WAITING);
                            seen.extend(&self.queue);
                        } else {
                            more += self
                                .queue
                                .iter()
                                .map(|&p| map.voters[p as usize].min(cap))
                                .sum::<u64>();
                            self.spare.extend(&self.queue);
                        }
                    }
                }
                seen.drain(..).for_each(|p| self.state[p as usize] = UNSEEN);
                self.seen = seen;
                let taken = open == 1 && more / 2 < wanted;
                let state = if taken { BEYOND } else { UNSEEN };
                self.spare[before..].iter().for_each(|&p| self.state[p as usize] = state);
                if taken {
                    wanted = wanted.saturating_sub(more);
                } else {
                    self.spare.truncate(before);
                }
            }
        }
    }

    /// The patch of a region that has no more provinces than a patch has nodes.
    pub fn whole(&mut self, region: &[u32], cap: u64, meter: &mut Meter) -> Patch {
        (0..).zip(region).for_each(|(node, &province)| self.state[province as usize] = node);
        self.finish(region, cap, meter)
    }

    /// The patch of a region whose first `taken` provinces are one side of a cut, and that
    /// side's nodes. Provinces near the cut are nodes of their own, and the others are lumped.
    pub fn along(
        &mut self,
        region: &[u32],
        taken: usize,
        cap: u64,
        rng: &mut Stream,
        meter: &mut Meter,
    ) -> (Patch, u64) {
        if region.len() <= NODES {
            return (self.whole(region, cap, meter), (1 << taken) - 1);
        }
        self.mark(&region[..taken], UNSEEN);
        self.mark(&region[taken..], BEYOND);
        let mut sides = self.single_out(&region[..taken], rng);
        meter.spend(15 * taken as u64);
        for &province in region {
            let side = self.state[province as usize];
            if side >= BEYOND && !meter.halted() {
                self.lump(province, side, &mut sides, meter);
            }
        }
        let first = (0..sides.len).filter(|&node| sides.of[node] == UNSEEN);
        (self.finish(region, cap, meter), first.fold(0, |side, node| side | 1 << node))
    }

    /// Makes nodes of the provinces nearest the border of `first`. A province without voters
    /// goes with the one that it was reached from.
    fn single_out(&mut self, first: &[u32], rng: &mut Stream) -> Sides {
        const SINGLES: usize = NODES - 6;
        let Self { map, state, queue, .. } = self;
        queue.clear();
        for &province in first {
            let across = map.neighbours(province as usize).iter();
            let across = across.filter(|&&next| state[next as usize] == BEYOND);
            queue.extend(across.flat_map(|&next| [province, next]));
        }
        queue.partial_shuffle(rng, 8 * NODES);
        queue.reverse();
        let (mut sides, mut at, mut empty) = (Sides { of: [0; NODES], len: 0 }, 0, 0);
        let border = queue.len();
        while let Some(&province) = queue.get(at).filter(|_| sides.len < SINGLES) {
            at += 1;
            let (side, near) = (state[province as usize], map.neighbours(province as usize));
            let vacant = map.voters[province as usize] == 0;
            if side < BEYOND || (vacant && at <= border && empty >= SINGLES / 4) {
                continue;
            }
            let host = near.iter().find_map(|&next| sides.node_on(side, state[next as usize]));
            state[province as usize] = match host {
                Some(host) if vacant && at > border => host,
                _ => sides.add(side),
            };
            empty += usize::from(vacant);
            queue.extend(near.iter().filter(|&&next| state[next as usize] == side));
        }
        sides
    }

    /// Makes one node of all that `start` reaches on its side. When nodes run short, it joins
    /// one that it touches.
    fn lump(&mut self, start: u32, side: u8, sides: &mut Sides, meter: &mut Meter) {
        let Self { map, state, queue, .. } = self;
        queue.clear();
        queue.push(start);
        state[start as usize] = SEEN;
        let (mut at, mut host) = (0, None);
        while let Some(&province) = queue.get(at).filter(|_| !meter.halted()) {
            at += 1;
            meter.spend(25);
            for &next in map.neighbours(province as usize) {
                if state[next as usize] == side {
                    state[next as usize] = SEEN;
                    queue.push(next);
                } else if host.is_none() {
                    host = sides.node_on(side, state[next as usize]);
                }
            }
        }
        let node = match host {
            Some(host) if sides.len >= NODES - 1 || (sides.len >= NODES - 4 && at < 8) => host,
            _ => sides.add(side),
        };
        queue.iter().for_each(|&province| state[province as usize] = node);
    }

    /// Builds the patch whose nodes are in `state`, and clears that.
    fn finish(&mut self, region: &[u32], cap: u64, meter: &mut Meter) -> Patch {
        let mut patch = Patch::EMPTY;
        for &province in region {
            let node = usize::from(self.state[province as usize]) % NODES;
            self.node[province as usize] = node as u8;
            patch.all |= 1 << node;
            patch.voters[node] += self.map.voters[province as usize].min(cap);
            let near = self.map.neighbours(province as usize).iter();
            let bits = near.map(|&next| 1u64.unbounded_shl(self.state[next as usize].into()));
            patch.near[node] |= bits.fold(0, |near, bit| near | bit) & !(1 << node);
            meter.spend(15);
            if meter.halted() && region.len() > NODES {
                break;
            }
        }
        self.mark(region, OUTSIDE);
        patch
    }

    /// Moves the provinces whose nodes are in `side` to the front, and counts them.
    pub fn gather(&self, region: &mut [u32], side: u64) -> usize {
        let mut taken = 0;
        for at in 0..region.len() {
            if side >> self.node[region[at] as usize] & 1 == 1 {
                region.swap(taken, at);
                taken += 1;
            }
        }
        taken
    }
}

/// The side, `UNSEEN` or `BEYOND`, of each node made so far.
struct Sides {
    of: [u8; NODES],
    len: usize,
}

impl Sides {
    fn add(&mut self, side: u8) -> u8 {
        self.of[self.len] = side;
        self.len += 1;
        self.len as u8 - 1
    }

    /// `state`, if it is a node on `side`.
    fn node_on(&self, side: u8, state: u8) -> Option<u8> {
        (self.of.get(usize::from(state)) == Some(&side)).then_some(state)
    }
}
