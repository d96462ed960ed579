//! What the solver is asked.

use super::columns::Columns;
use super::graph::{Clusters, Edge, Graph, Node};
use super::reduction::reduce;
use super::terms::{Draft, Nature, Term};
use crate::tasks::districts::Window;

/// The weight of a border of mean length, when lengths guide the search.
const MEAN_LENGTH: f64 = 32.;

/// What a term is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Less of it is better.
    Ranked,
    /// A valid plan has at most so much.
    Limit(i64),
    /// A valid plan has none, and no move of the search may add any.
    Rule,
}

pub struct Criterion {
    pub term: Box<dyn Term>,
    pub role: Role,
}

impl Criterion {
    /// The most that a valid plan has.
    pub fn most(&self) -> Option<i64> {
        match self.role {
            Role::Ranked => None,
            Role::Limit(most) => Some(most),
            Role::Rule => Some(0),
        }
    }
}

/// A label that a district may bear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Home {
    pub seats: u64,
    pub window: Window,
}

/// A map with its rules, unit by unit.
pub struct Request {
    pub people: Vec<u64>,
    /// Each border once, with the weight 1, and each link with 0.
    pub edges: Vec<Edge>,
    pub columns: Columns,
    pub districts: usize,
    /// At least one for each district, and just that if they differ.
    pub homes: Vec<Home>,
    /// The ranked ones first, in their order. Cut edges are among those.
    pub criteria: Vec<Criterion>,
    pub cut_rank: usize,
}

/// A map with its rules, ready for the search.
pub struct Instance {
    pub graph: Graph,
    /// The node of each unit.
    pub units: Clusters,
    pub districts: usize,
    pub homes: Vec<Home>,
    /// The least window that takes in those of all homes.
    pub widest: Window,
    pub criteria: Vec<Criterion>,
    /// How many of the criteria are ranked, and which of those is the cut edges.
    pub ranks: usize,
    pub cut_rank: usize,
    /// The first measure that nearly every move changes. Temperatures and prices are in its terms.
    pub smooth_rank: usize,
    /// The measure that the edges' weights stand for, and the weight of a usual border.
    pub weight_rank: usize,
    pub usual_weight: f32,
    /// For each criterion, what a usual move changes it by.
    pub usual: Vec<f32>,
}

impl Instance {
    pub fn new(request: Request) -> Self {
        let Request { people, mut edges, mut columns, districts, mut homes, criteria, cut_rank } =
            request;
        for criterion in &criteria {
            for home in &mut homes {
                let narrow = criterion.most().and_then(|most| criterion.term.window(*home, most));
                home.window = narrow.map_or(home.window, |narrow| narrow.and(home.window));
            }
        }
        let is_smooth =
            |own: &Criterion| matches!(own.term.nature(), Nature::Borders | Nature::People);
        let smooth_rank = criteria.iter().position(is_smooth).unwrap_or(cut_rank);
        let (mut weight_rank, mut usual_weight) = (cut_rank, 1.);
        if let Some(column) = criteria[smooth_rank].term.lengths() {
            let counts = edges.iter().map(|edge| edge.weight.into()).collect();
            columns.cut_edges = Some(columns.add_borders(counts, people.len()));
            let lengths = &columns.borders[column].of;
            let total = lengths.iter().map(|&length| length as f64).sum::<f64>();
            let scale = MEAN_LENGTH * edges.len() as f64 / total.max(1.);
            for (edge, &length) in edges.iter_mut().zip(lengths) {
                edge.weight = (length as f64 * scale).ceil() as u32;
            }
            (weight_rank, usual_weight) = (smooth_rank, MEAN_LENGTH as f32);
        }
        let widest = homes.iter().map(|home| home.window).fold(homes[0].window, Window::or);
        let nodes = people.into_iter().map(|people| Node { people: people as i64, size: 1 });
        let (graph, units) =
            reduce(Graph::new(nodes.collect(), edges, columns), widest.lo, districts);
        Self {
            usual: criteria.iter().map(|own| own.term.usual(&graph, districts)).collect(),
            ranks: criteria.iter().take_while(|own| own.role == Role::Ranked).count(),
            graph,
            units,
            districts,
            homes,
            widest,
            criteria,
            cut_rank,
            smooth_rank,
            weight_rank,
            usual_weight,
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = &dyn Term> {
        self.criteria.iter().map(|criterion| &*criterion.term)
    }

    pub fn has_regions_first(&self) -> bool {
        self.criteria[0].term.draft() == Some(Draft::AlongRegions)
    }

    pub fn has_equal_homes(&self) -> bool {
        self.homes.iter().all(|home| *home == self.homes[0])
    }

    /// Whether it matters which district has which home.
    pub fn is_labelled(&self) -> bool {
        !self.has_equal_homes() || self.graph.columns.has_homes()
    }

    /// Whether any connected districts within one window make a valid plan.
    pub fn has_no_rules(&self) -> bool {
        self.ranks == self.criteria.len() && self.has_equal_homes()
    }
}
