//! The free provinces around one place on the front of a sweep, numbered for a beam search.

use super::DualGraph;
use super::coarse_graph::{CoarseGraph, NODES};
use crate::sets::BitSet;

/// The most provinces in an area.
pub(super) const PLACES: usize = 512;

pub(super) type Places = BitSet<{ PLACES / 64 }>;

/// Provinces in the order in which they are to be given districts. A province's number here is
/// its place.
#[derive(Default)]
pub(super) struct Area {
    pub provinces: Vec<u32>,
    pub voters: Vec<u64>,
    /// How far each place is from the start, in steps.
    pub depth: Vec<f32>,
    /// The number of free neighbours that each place has outside the area.
    pub beyond: Vec<u8>,
    /// The number of neighbours that each place has on the whole map, counted from 2 to 15.
    pub degree: Vec<u8>,
    /// The place of each province that has one.
    pub place: Vec<u16>,
    starts: Vec<u32>,
    near: Vec<u16>,
}

/// The free places nearest to one, as a coarse graph whose node 0 is that one.
pub(super) struct LocalView {
    pub coarse: CoarseGraph,
    pub places: [u16; NODES],
    /// The number of free neighbours that each node has outside the view.
    pub beyond: [u8; NODES],
    /// The nodes that have any.
    pub open: u64,
}

impl Area {
    /// Becomes the area of `provinces`, each given with its depth.
    pub fn fill(&mut self, map: &DualGraph, provinces: &[(f32, u32)], free: impl Fn(u32) -> bool) {
        let place = &mut self.place;
        place.resize(map.units(), 0);
        self.provinces.clear();
        self.provinces.extend(provinces.iter().map(|entry| entry.1));
        self.depth.clear();
        self.depth.extend(provinces.iter().map(|entry| entry.0 - provinces[0].0));
        (0..).zip(&self.provinces).for_each(|(at, &province)| place[province as usize] = at);
        self.voters.clear();
        self.beyond.clear();
        self.degree.clear();
        self.near.clear();
        self.starts.clear();
        self.starts.push(0);
        for &province in &self.provinces {
            let mut beyond = 0u8;
            for &next in map.neighbours(province as usize) {
                let at = place[next as usize];
                if self.provinces.get(usize::from(at)) == Some(&next) {
                    self.near.push(at);
                } else if free(next) {
                    beyond = beyond.saturating_add(1);
                }
            }
            self.voters.push(map.population[province as usize]);
            self.beyond.push(beyond);
            self.degree.push(map.neighbours(province as usize).len().clamp(2, 15) as u8);
            self.starts.push(self.near.len() as u32);
        }
    }

    #[inline]
    pub fn neighbours(&self, place: usize) -> impl ExactSizeIterator<Item = usize> {
        let range = self.starts[place] as usize..self.starts[place + 1] as usize;
        self.near[range].iter().map(|&next| usize::from(next))
    }

    /// The place of `free` to give a district next: an early one with few free neighbours. It is
    /// `PLACES` if there is none.
    pub fn most_urgent(&self, free: &Places) -> usize {
        let mut best = (f32::MAX, PLACES);
        for place in free.members().take(12) {
            let near = self.neighbours(place).filter(|&next| free.holds(next)).count();
            let key = self.depth[place] + 0.3 * (near + usize::from(self.beyond[place])) as f32;
            if key < best.0 {
                best = (key, place);
            }
        }
        best.1
    }

    /// Whether it is a whole piece of the free provinces.
    pub fn closed(&self) -> bool {
        self.beyond.iter().all(|&beyond| beyond == 0)
    }

    pub fn connected(&self, set: Places) -> bool {
        let mut unseen = set;
        let mut open = unseen.pop().map_or(Places::NONE, Places::only);
        while let Some(place) = open.pop() {
            open = open | (self.neighbours(place).collect::<Places>() & unseen);
            unseen = unseen - open;
        }
        unseen.is_empty()
    }

    /// The places of `free` nearest to `root`: a coarse graph full, or fewer if they have `enough`
    /// voters.
    pub fn view(&self, root: usize, free: &Places, enough: u64) -> LocalView {
        const ABSENT: u8 = u8::MAX;
        let mut view = LocalView {
            coarse: CoarseGraph::EMPTY,
            places: [0; NODES],
            beyond: [0; NODES],
            open: 0,
        };
        let mut node_of = [ABSENT; PLACES];
        (view.places[0], node_of[root]) = (root as u16, 0);
        let (mut count, mut node, mut voters) = (1, 0, 0);
        while node < count {
            let place = usize::from(view.places[node]);
            let mut beyond = self.beyond[place];
            for next in self.neighbours(place).filter(|&next| free.holds(next)) {
                if node_of[next] == ABSENT && count < NODES && (voters < enough || count < 24) {
                    (view.places[count], node_of[next]) = (next as u16, count as u8);
                    (count, voters) = (count + 1, voters + self.voters[next]);
                }
                match node_of[next] {
                    ABSENT => beyond = beyond.saturating_add(1),
                    near => view.coarse.near[node] |= 1 << near,
                }
            }
            view.coarse.voters[node] = self.voters[place];
            view.coarse.all |= 1 << node;
            view.beyond[node] = beyond;
            view.open |= u64::from(beyond > 0) << node;
            node += 1;
        }
        view
    }
}

impl LocalView {
    /// The nodes whose places are in `set`.
    #[inline]
    pub fn nodes_of(&self, set: &Places) -> u64 {
        let places = &self.places[..self.coarse.all.trailing_ones() as usize];
        places.iter().rfold(0, |nodes, &place| nodes << 1 | u64::from(set.holds(place.into())))
    }
}
