//! `cut-edges`

use super::Graded;
use super::measure::{CUT_EDGES, Measure, Spelling};
use crate::search::Goal;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const SPELLING: Spelling = Spelling {
    name: CUT_EDGES,
    argument: None,
    goal: Goal::Min,
    nouns: Some(["cut edge", "cut edges"]),
    read: |_, _| Ok(Box::new(CutEdges)),
};

struct CutEdges;

impl Measure for CutEdges {
    fn count(&self, plan: &Graded) -> i64 {
        plan.measures.cut_edges as i64
    }

    fn term(&self, _: &mut Material) -> Box<dyn Term> {
        Box::new(terms::borders::Cut::Edges)
    }
}
