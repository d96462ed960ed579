//! Bounds on splits, from clusters: connected sets of whole regions that hold whole districts.
//!
//! Join each district of a plan to the regions that it touches. Each connected piece of that is a
//! cluster, and one of J districts has at least J − 1 splits. So no plan has fewer splits than K
//! less the most clusters that the regions can be divided into. Shahmizad and Buchanan found that
//! bound to be met in every state of the USA ("Political districting to minimize county splits").

mod branch;
mod clusters;
mod forced;
mod map;
mod simplex;

pub use clusters::ClusterProof;
pub use forced::forced_splits;
pub use map::RegionMap;

use super::super::instance::Instance;
use super::super::plan::Plan;
use super::super::terms::splits::{counted_splits, splits_of};
use crate::search::{Meter, STEP, Search};

/// The share of an allowance in which the first branch must be solved. If it is not, the clusters
/// are too large to be listed.
const FOR_FIRST_BRANCH: f64 = 0.25;

/// What is proved of each layer of the first measure.
pub struct SplitBounds<'a> {
    instance: &'a Instance,
    layers: Vec<Layer>,
}

struct Layer {
    column: usize,
    bound: usize,
    proof: Option<(ClusterProof, RegionMap)>,
}

impl<'a> SplitBounds<'a> {
    pub fn new(instance: &'a Instance, meter: &mut Meter) -> Self {
        let layer = |&column: &usize| {
            let map = RegionMap::new(instance, column);
            let forced = map.as_ref().map_or(0, |map| forced_splits(map, meter));
            let bound = counted_splits(instance, column).max(forced);
            let most = instance.districts.saturating_sub(bound);
            Layer { column, bound, proof: map.map(|map| (ClusterProof::new(&map, most), map)) }
        };
        Self { instance, layers: instance.criteria[0].term.layers().iter().map(layer).collect() }
    }

    /// Raises the bound toward the `best` plan with up to `allowance` units of work, and returns it.
    pub fn advance(&mut self, best: Option<&Plan>, allowance: f64, search: &mut Search) -> i64 {
        let Instance { graph, districts, .. } = self.instance;
        let each = allowance / self.layers.iter().flat_map(|own| &own.proof).count() as f64;
        for Layer { column, bound, proof } in &mut self.layers {
            let Some((proof, map)) = proof else { continue };
            let splits = best.map_or(*districts, |plan| splits_of(graph, *column, &plan.labels));
            for share in [FOR_FIRST_BRANCH, 1. - FOR_FIRST_BRANCH] {
                if share == FOR_FIRST_BRANCH || proof.has_branched() {
                    search.alone(1 + (share * each) as u64 / STEP, |meter| {
                        proof.advance(map, districts.saturating_sub(splits), meter)
                    });
                }
            }
            *bound = (*bound).max(districts - proof.most);
        }
        self.layers.iter().map(|layer| layer.bound as i64).sum()
    }
}
