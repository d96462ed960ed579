//! Sweep carving: cut a whole plan for one window, from one end of the map to the other.
//!
//! Every district is cut from open country, where there is far more choice than local search has
//! in a finished plan. Where none fits, the nearest districts are given back and cut again with
//! more effort. It wins from about 5 to 70 provinces a district, and a district takes 0.1 ms or
//! more. A sweep is quick unless it meets a bad spot, so each worker makes its own.

mod area;
mod beam;
mod cutter;
mod order;
mod partial_plan;
mod relaxation;
mod worker;

use super::cutting::{Bisector, Cut, coarse_graph};
use super::target::TargetWindow;
use super::{
    ArithmeticBound, Bounds, DualGraph, Incumbent, Params, Span, SparsifiedGraph, Sparsifier,
};
use crate::search::Search;
use worker::{FinishedSweep, SweepWorker};

/// The share of rough cuts that may go right across a corridor.
const SEVER: f64 = 0.4;

/// All workers together keep at most about this many provinces in their sweeps.
const MOST_PROVINCES: usize = 4_000_000;

pub(super) struct SweepSearch<'a> {
    map: &'a DualGraph,
    sparsifier: &'a Sparsifier<'a>,
    team: Vec<SweepWorker<'a>>,
}

impl<'a> SweepSearch<'a> {
    pub fn new(map: &'a DualGraph, sparsifier: &'a Sparsifier) -> Self {
        Self { map, sparsifier, team: Vec::new() }
    }

    /// Runs one round. Returns a plan if it ends one that misses its window in places.
    pub fn advance(&mut self, incumbent: &mut Incumbent, search: &mut Search) -> Option<Vec<u32>> {
        while self.team.len() < search.workers().min(1 + MOST_PROVINCES / self.map.units()) {
            let (number, params) = (self.team.len(), Params::of(search));
            self.team.push(SweepWorker::new(
                self.sparsifier,
                number,
                params,
                [search.stream(), search.stream()],
            ));
        }
        search.round(1, &mut self.team, |worker, meter| worker.work(&incumbent.bounds, meter));
        let mut to_mend = None;
        for FinishedSweep { plan, misfits } in
            self.team.iter_mut().filter_map(|one| one.finished.take())
        {
            incumbent.offer(&plan, "sweep carving", search);
            to_mend = to_mend.or(misfits.then_some(plan));
        }
        to_mend
    }
}
