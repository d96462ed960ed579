//! What measures and rules know of each node and edge. A graph carries these columns into its
//! parts and its contractions, so a term works on any of them alike.

use super::graph::{Clusters, Graph, NONE};

/// Which nodes of a column of marks may be contracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    /// Those with the same mark, or with none.
    Alike,
    /// The same, and a region that a plan keeps whole may move as one node, whatever lies in it.
    Regions,
    /// Neighbours with the same mark are joined before any search.
    Always,
    /// A marked node stays alone.
    Never,
}

/// A label for each node, such as its county, or [`NONE`].
#[derive(PartialEq)]
pub struct Marks {
    pub of: Vec<u32>,
    pub joining: Joining,
    /// Whether each mark is the home of a district.
    pub are_homes: bool,
}

impl Marks {
    /// One more than the largest mark.
    pub fn count(&self) -> usize {
        self.of.iter().map(|mark| mark.wrapping_add(1)).max().unwrap_or(0) as usize
    }

    /// Whether a rule ties marked nodes down.
    pub fn are_pins(&self) -> bool {
        matches!(self.joining, Joining::Always | Joining::Never)
    }

    /// What nodes must have in common to be contracted.
    pub fn key(&self, node: usize) -> u32 {
        let mark = self.of[node];
        if self.joining == Joining::Never && mark != NONE { node as u32 } else { mark }
    }
}

/// A number for each edge, such as its length.
#[derive(PartialEq)]
pub struct Borders {
    pub of: Vec<i64>,
    /// For each node, the sum over the edges that are contracted into it.
    pub within: Vec<i64>,
}

#[derive(Default)]
pub struct Columns {
    pub marks: Vec<Marks>,
    /// Numbers that add up over nodes, such as areas.
    pub sums: Vec<Vec<i64>>,
    pub borders: Vec<Borders>,
    /// Which of `borders` counts cut edges, where the edges' weights do not.
    pub cut_edges: Option<usize>,
}

impl Columns {
    /// Adds a column of marks that are no homes, and returns its number.
    pub fn add_marks(&mut self, of: Vec<u32>, joining: Joining) -> usize {
        place_of(Marks { of, joining, are_homes: false }, &mut self.marks)
    }

    pub fn add_homes(&mut self, of: Vec<u32>, joining: Joining) -> usize {
        place_of(Marks { of, joining, are_homes: true }, &mut self.marks)
    }

    pub fn add_sums(&mut self, of_nodes: Vec<i64>) -> usize {
        place_of(of_nodes, &mut self.sums)
    }

    pub fn add_borders(&mut self, of: Vec<i64>, nodes: usize) -> usize {
        place_of(Borders { of, within: vec![0; nodes] }, &mut self.borders)
    }

    /// Whether two nodes have the same marks, so that joining them hides nothing from any term.
    pub fn agree(&self, a: usize, b: usize) -> bool {
        self.marks.iter().all(|marks| marks.key(a) == marks.key(b))
    }

    pub fn has_homes(&self) -> bool {
        self.marks.iter().any(|marks| marks.are_homes)
    }

    pub fn is_pinned(&self, node: usize) -> bool {
        self.marks.iter().any(|marks| marks.are_pins() && marks.of[node] != NONE)
    }

    /// The columns of a subgraph with these `nodes` and `edges`.
    pub fn induced(&self, nodes: &[u32], edges: &[u32]) -> Self {
        fn pick<T: Copy>(column: &[T], places: &[u32]) -> Vec<T> {
            places.iter().map(|&at| column[at as usize]).collect()
        }
        let borders =
            |own: &Borders| Borders { of: pick(&own.of, edges), within: pick(&own.within, nodes) };
        Self {
            marks: self
                .marks
                .iter()
                .map(|own| Marks { of: pick(&own.of, nodes), ..*own })
                .collect(),
            sums: self.sums.iter().map(|own| pick(own, nodes)).collect(),
            borders: self.borders.iter().map(borders).collect(),
            cut_edges: self.cut_edges,
        }
    }

    /// The columns of `graph`, contracted to `nodes` and `edges`. An edge inside a cluster is in
    /// [`NONE`]. Where marks differ, a cluster takes that of its most populous marked node.
    pub fn contracted(graph: &Graph, nodes: &Clusters, edges: &Clusters) -> Self {
        let marks = |own: &Marks| {
            let mut best = vec![(-1, NONE); nodes.count];
            for ((&mark, node), &cluster) in own.of.iter().zip(&graph.nodes).zip(&nodes.of) {
                if mark != NONE && node.people > best[cluster as usize].0 {
                    best[cluster as usize] = (node.people, mark);
                }
            }
            Marks { of: best.into_iter().map(|(_, mark)| mark).collect(), ..*own }
        };
        let borders = |own: &Borders| {
            let (mut of, mut within) = (vec![0; edges.count], nodes.add_up(&own.within));
            for ((&size, edge), &new) in own.of.iter().zip(&graph.edges).zip(&edges.of) {
                match new {
                    NONE => within[nodes.of[edge.ends[0] as usize] as usize] += size,
                    _ => of[new as usize] += size,
                }
            }
            Borders { of, within }
        };
        let old = &graph.columns;
        Self {
            marks: old.marks.iter().map(marks).collect(),
            sums: old.sums.iter().map(|own| nodes.add_up(own)).collect(),
            borders: old.borders.iter().map(borders).collect(),
            cut_edges: old.cut_edges,
        }
    }

    /// Numbers the marks from 0, for a part of the map whose districts have these `homes`. Any
    /// other home becomes [`NONE`].
    pub fn renumber(&mut self, homes: &[u32]) {
        for marks in &mut self.marks {
            let (mut numbers, mut next) = (vec![NONE; marks.count()], 0);
            for (&home, district) in homes.iter().zip(0..).filter(|_| marks.are_homes) {
                if let Some(number) = numbers.get_mut(home as usize) {
                    *number = district;
                }
            }
            for mark in marks.of.iter_mut().filter(|mark| **mark != NONE) {
                let number = &mut numbers[*mark as usize];
                if *number == NONE && !marks.are_homes {
                    (*number, next) = (next, next + 1);
                }
                *mark = *number;
            }
        }
    }

    /// Keeps nodes with different marks from being contracted.
    pub fn refine(&self, keys: &mut [u64]) {
        for marks in &self.marks {
            refine_keys(keys, (0..marks.of.len()).map(|node| marks.key(node)));
        }
    }
}

/// Adds `column` unless another term has added it already.
fn place_of<T: PartialEq>(column: T, columns: &mut Vec<T>) -> usize {
    columns.iter().position(|own| *own == column).unwrap_or_else(|| {
        columns.push(column);
        columns.len() - 1
    })
}

/// Adds one more thing that nodes must share to be contracted.
pub fn refine_keys(keys: &mut [u64], marks: impl Iterator<Item = u32>) {
    for (key, mark) in keys.iter_mut().zip(marks) {
        *key = (key.rotate_left(29) ^ u64::from(mark)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}
