//! The weighted graph that the search works on: the map, a part of it, or a contraction.

use super::columns::Columns;
use crate::sets;

/// Stands for no node, no mark or no district.
pub const NONE: u32 = u32::MAX;

/// One unit, or several that move together.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub people: i64,
    /// How many units it stands for.
    pub size: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [u32; 2],
    pub weight: u32,
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Debug, Default)]
pub struct HalfEdge {
    pub to: u32,
    pub weight: u32,
    pub edge: u32,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub columns: Columns,
    starts: Vec<u32>,
    halves: Vec<HalfEdge>,
}

impl Graph {
    /// No two `edges` may join the same nodes.
    pub fn new(nodes: Vec<Node>, edges: Vec<Edge>, columns: Columns) -> Self {
        let mut starts = vec![0; nodes.len() + 2];
        edges.iter().flat_map(|edge| edge.ends).for_each(|end| starts[end as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut halves = vec![HalfEdge::default(); 2 * edges.len()];
        for (edge, &Edge { ends: [a, b], weight }) in (0..).zip(&edges) {
            for (from, to) in [(a, b), (b, a)] {
                let next = &mut starts[from as usize + 1];
                halves[*next as usize] = HalfEdge { to, weight, edge };
                *next += 1;
            }
        }
        starts.pop();
        Self { nodes, edges, columns, starts, halves }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn around(&self, node: u32) -> &[HalfEdge] {
        &self.halves[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    pub fn people(&self) -> i64 {
        self.nodes.iter().map(|node| node.people).sum()
    }

    /// The people of a usual node, and the weight of a usual edge.
    pub fn usual(&self) -> (f32, f32) {
        // Means of square roots, which a few giants don't sway.
        let stride = 1 + self.len() / 200;
        let mean = |values: &mut dyn ExactSizeIterator<Item = f32>| {
            let count = values.len().max(1) as f32;
            (values.map(f32::sqrt).sum::<f32>() / count).powi(2).max(1.)
        };
        (
            mean(&mut self.nodes.iter().step_by(stride).map(|node| node.people as f32)),
            mean(&mut self.edges.iter().step_by(stride).map(|edge| edge.weight as f32)),
        )
    }

    /// The work of one pass over nodes and edges.
    pub fn pass(&self) -> u64 {
        2 * (self.len() + self.halves.len()) as u64
    }

    /// The people of each of so many `districts`.
    pub fn totals(&self, labels: &[u32], districts: usize) -> Vec<i64> {
        let mut totals = vec![0; districts];
        self.nodes.iter().zip(labels).for_each(|(node, &d)| totals[d as usize] += node.people);
        totals
    }

    /// The subgraph of `members`, numbered in their order. `place` holds [`NONE`] for each node of
    /// this graph, before and after.
    pub fn induced(&self, members: &[u32], place: &mut [u32]) -> Self {
        (0..).zip(members).for_each(|(at, &node)| place[node as usize] = at);
        let (mut edges, mut numbers) = (Vec::with_capacity(3 * members.len()), Vec::new());
        let has_borders = !self.columns.borders.is_empty();
        for (at, &node) in (0..).zip(members) {
            for half in self.around(node).iter().filter(|half| place[half.to as usize] < at) {
                edges.push(Edge { ends: [at, place[half.to as usize]], weight: half.weight });
                numbers.extend(has_borders.then_some(half.edge));
            }
        }
        members.iter().for_each(|&node| place[node as usize] = NONE);
        let nodes = members.iter().map(|&node| *self.node(node)).collect();
        Self::new(nodes, edges, self.columns.induced(members, &numbers))
    }

    /// The graph of the clusters.
    pub fn contracted(&self, clusters: &Clusters) -> Self {
        // The edges between clusters, sorted by their later end.
        let between = self.edges.iter().zip(0..).filter_map(|(&Edge { ends, weight }, number)| {
            let [a, b] = ends.map(|end| clusters.of[end as usize]);
            (a != b).then_some((Edge { ends: [a.max(b), a.min(b)], weight }, number))
        });
        let between: Vec<(Edge, u32)> = between.collect();
        let mut next = vec![0; clusters.count + 1];
        between.iter().for_each(|(edge, _)| next[edge.ends[0] as usize + 1] += 1);
        (1..next.len()).for_each(|at| next[at] += next[at - 1]);
        let mut sorted = between.clone();
        for (edge, number) in between {
            sorted[next[edge.ends[0] as usize]] = (edge, number);
            next[edge.ends[0] as usize] += 1;
        }
        self.with_edges(clusters, sorted)
    }

    /// The graph of the clusters, given the edges `between` them with their present numbers. Of
    /// those with one second end, twins must follow each other.
    pub fn with_edges(
        &self,
        clusters: &Clusters,
        between: impl IntoIterator<Item = (Edge, u32)>,
    ) -> Self {
        let mut nodes = vec![Node { people: 0, size: 0 }; clusters.count];
        for (node, &cluster) in self.nodes.iter().zip(&clusters.of) {
            let sum = &mut nodes[cluster as usize];
            *sum = Node { people: sum.people + node.people, size: sum.size + node.size };
        }
        let (mut edges, mut latest) = (Vec::<Edge>::new(), vec![usize::MAX; clusters.count]);
        let needed = if self.columns.borders.is_empty() { 0 } else { self.edges.len() };
        let mut new_numbers = vec![NONE; needed];
        for (edge, number) in between {
            let latest = &mut latest[edge.ends[1] as usize];
            match edges.get_mut(*latest).filter(|twin| twin.ends == edge.ends) {
                Some(twin) => twin.weight = twin.weight.saturating_add(edge.weight),
                None => {
                    *latest = edges.len();
                    edges.push(edge);
                }
            }
            if let Some(new) = new_numbers.get_mut(number as usize) {
                *new = *latest as u32;
            }
        }
        let merged = Clusters { of: new_numbers, count: edges.len() };
        Self::new(nodes, edges, Columns::contracted(self, clusters, &merged))
    }

    #[inline]
    pub fn marks(&self, column: usize) -> &[u32] {
        &self.columns.marks[column].of
    }

    /// The connected pieces, where only neighbours that are `joined` hang together.
    pub fn pieces(&self, joined: impl Fn(usize, usize) -> bool) -> Clusters {
        let neighbours = |node| self.around(node as u32).iter().map(|half| half.to as usize);
        let (of, firsts) = sets::pieces(self.len(), neighbours, joined);
        Clusters { of, count: firsts.len() }
    }
}

/// A cluster for each node, numbered from 0.
pub struct Clusters {
    pub of: Vec<u32>,
    pub count: usize,
}

impl Clusters {
    /// For each cluster, what one of its nodes has.
    pub fn gather<T: Copy + Default>(&self, of_nodes: &[T]) -> Vec<T> {
        let mut of_clusters = vec![T::default(); self.count];
        self.of.iter().zip(of_nodes).for_each(|(&at, &value)| of_clusters[at as usize] = value);
        of_clusters
    }

    /// For each cluster, the sum of what its nodes have.
    pub fn add_up(&self, of_nodes: &[i64]) -> Vec<i64> {
        sums(of_nodes, &self.of, self.count)
    }

    /// For each node, what its cluster has.
    pub fn spread<T: Copy>(&self, of_clusters: &[T]) -> Vec<T> {
        self.of.iter().map(|&cluster| of_clusters[cluster as usize]).collect()
    }
}

/// The sum of `values` over the nodes of each of so many `districts`.
pub fn sums(values: &[i64], labels: &[u32], districts: usize) -> Vec<i64> {
    let mut sums = vec![0; districts];
    labels.iter().zip(values).for_each(|(&district, value)| sums[district as usize] += value);
    sums
}

/// The nodes of each of so many `districts`.
pub fn members(labels: &[u32], districts: usize) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); districts];
    (0..).zip(labels).for_each(|(node, &district)| members[district as usize].push(node));
    members
}
