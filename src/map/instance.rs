//! A map with all that is known of its units.

use std::sync::OnceLock;

use serde_json::json;

use super::attributes::Attributes;
use super::names::Names;
use super::options::Form;
use super::shapes::{Point, Shapes, Topology, bounds};
use super::{DualGraph, Regions, Tallies};

/// A map, read and checked.
pub(crate) struct Instance {
    /// Its edges are the borders and the links.
    pub graph: DualGraph,
    /// K. Where plans are only described it may be left open, and the graph's is then 1.
    pub stated_count: Option<usize>,
    pub names: Names,
    /// The edges that are no borders, each with its lesser unit first, in order.
    pub links: Vec<(u32, u32)>,
    /// Those of the links that join an island to its nearest unit.
    pub(super) guessed_links: Vec<(u32, u32)>,
    /// The length of the border at each of the graph's slots. A link has 0.
    pub lengths: Option<Vec<f64>>,
    /// One for each `--region`.
    pub layers: Vec<Regions>,
    /// Each unit's district in the old plan: a place in `labels`, or [`NOWHERE`](super::NOWHERE).
    pub old: Option<Vec<u32>>,
    /// The labels of the old plan and of the rules, and then unused numbers from 1 until there are
    /// at least K.
    pub labels: Vec<String>,
    /// How many of the labels are those of the old plan or of the rules.
    pub(super) given_labels: usize,
    /// Whether it matters which district has which label. If not, they are numbered from 1.
    pub keeps_labels: bool,
    /// The seats of the district with each of the labels, where districts may have several.
    pub seats: Option<Vec<u64>>,
    /// The area and the perimeter of each unit.
    pub sizes: Option<Vec<[f64; 2]>>,
    pub tallies: Tallies,
    pub(super) layout: Layout,
    pub(super) attributes: Attributes,
    /// How plans are stored.
    pub(super) form: Form,
    /// Whether a plan may be a table.
    pub(super) reads_table: bool,
    /// For [`Problem::proof_version`](crate::Problem::proof_version). It is 1 where version 0 read
    /// the map or its old plan wrongly, and so proved things of another.
    pub proof_version: u32,
}

/// Where the units are.
#[derive(Default)]
pub(super) enum Layout {
    /// The unit of each cell, row by row.
    Grid {
        width: usize,
        cells: Vec<u32>,
    },
    /// East and north of each unit.
    Points(Vec<[f32; 2]>),
    Shapes(Box<ShapeLayout>),
    #[default]
    Unknown,
}

pub(super) struct ShapeLayout {
    pub shapes: Shapes,
    pub topology: Topology,
    /// What every plan's GeoJSON has in common, once one has been written.
    pub features: OnceLock<Vec<String>>,
}

impl Layout {
    pub fn shapes(&self) -> Option<&ShapeLayout> {
        if let Self::Shapes(layout) = self { Some(layout) } else { None }
    }

    /// The bounds of a unit's shape or its centre, if it has either.
    pub fn bounds(&self, unit: usize) -> Option<[Point; 2]> {
        match self {
            Self::Points(points) => Some([points[unit].map(f64::from); 2]),
            Self::Shapes(own) => {
                Some(own.shapes.outline(unit)).filter(|own| !own.is_empty()).map(bounds)
            }
            Self::Grid { .. } | Self::Unknown => None,
        }
    }
}

/// Whether these centres look like longitudes and latitudes.
pub(super) fn are_degrees(points: &[[f32; 2]]) -> bool {
    points[0][0].fract() != 0. && points.iter().all(|[x, y]| x.abs() <= 180. && y.abs() <= 85.)
}

impl Instance {
    pub(super) fn is_grid(&self) -> bool {
        matches!(self.layout, Layout::Grid { .. })
    }

    pub(super) fn noun(&self) -> &'static str {
        if self.is_grid() { "province" } else { "unit" }
    }

    /// A unit as messages call it.
    pub fn unit(&self, unit: usize) -> String {
        format!("{} {}", self.noun(), self.names.of(unit))
    }

    /// Whether two neighbours are so only by a link.
    pub fn is_link(&self, a: u32, b: u32) -> bool {
        self.links.binary_search(&(a.min(b), a.max(b))).is_ok()
    }

    /// The JSON's key `map`.
    pub fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        let (units, links) = (self.graph.units(), self.links.len());
        let map = json!({"units": units, "edges": self.graph.edges() - links, "links": links});
        serde_json::Map::from_iter([("map".into(), map)])
    }
}
