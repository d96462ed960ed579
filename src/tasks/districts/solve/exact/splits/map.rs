//! The map of one layer's regions, on which clusters are sets of bits.

use super::super::super::graph::NONE;
use super::super::super::instance::Instance;
use crate::sets::BitSet;
use crate::tasks::districts::Window;

pub type Regions = BitSet<4>;
const MOST_REGIONS: usize = 256;

/// A node for each region, and for each unit that is in none. The most populous come first.
pub struct RegionMap {
    pub people: Vec<i64>,
    pub near: Vec<Regions>,
    pub all: Regions,
    pub window: Window,
    pub districts: usize,
}

impl RegionMap {
    /// None if the layer has too many nodes, or a district may be empty.
    pub fn new(Instance { graph, widest, districts, .. }: &Instance, layer: usize) -> Option<Self> {
        let mut count = graph.columns.marks[layer].count();
        let own_node = |&mark: &u32| {
            count += usize::from(mark == NONE);
            if mark == NONE { count as u32 - 1 } else { mark }
        };
        let nodes = Vec::from_iter(graph.marks(layer).iter().map(own_node));
        if count > MOST_REGIONS || widest.lo <= 0 {
            return None;
        }
        let people = graph.totals(&nodes, count);
        let (mut order, mut place) = (Vec::from_iter(0..count), vec![0; count]);
        order.sort_by_key(|&node| -people[node]);
        order.iter().enumerate().for_each(|(at, &node)| place[node] = at);
        let mut near = vec![Regions::NONE; count];
        for edge in &graph.edges {
            let [a, b] = edge.ends.map(|end| place[nodes[end as usize] as usize]);
            if a != b {
                near[a].insert(b);
                near[b].insert(a);
            }
        }
        let people = order.iter().map(|&node| people[node]).collect();
        Some(Self {
            people,
            near,
            all: (0..count).collect(),
            window: *widest,
            districts: *districts,
        })
    }

    pub fn len(&self) -> usize {
        self.people.len()
    }

    pub fn people_of(&self, regions: Regions) -> i64 {
        regions.members().map(|region| self.people[region]).sum()
    }

    /// The fewest districts that have room for so many `people`.
    #[inline]
    pub fn fewest(&self, people: i64) -> usize {
        *self.window.counts(people).start()
    }

    /// Whether the pieces of `regions` can each hold whole districts, and with a cluster of so many
    /// `people` beside them, all K. `near` has the neighbours that may share a cluster.
    pub fn can_fill(&self, mut regions: Regions, people: Option<i64>, near: &[Regions]) -> bool {
        let pieces = std::iter::from_fn(|| {
            let piece = regions.piece(regions.first()?, near);
            regions = regions - piece;
            Some(self.people_of(piece))
        });
        let mut counts = people.into_iter().chain(pieces).map(|people| self.window.counts(people));
        let range = counts.try_fold((0, 0), |sum, own| {
            (!own.is_empty()).then(|| (sum.0 + own.start(), sum.1 + own.end()))
        });
        range.is_some_and(|(fewest, most)| (fewest..=most).contains(&self.districts))
    }
}
