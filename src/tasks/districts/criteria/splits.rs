//! `splits` and `splits:ATTRIBUTE`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use crate::Fault;
use crate::map::NOWHERE;
use crate::search::Goal;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::Joining;
use crate::tasks::districts::solve::terms::{self, Term};

pub const SPELLING: Spelling = Spelling {
    name: "splits",
    argument: Some("ATTRIBUTE"),
    goal: Goal::Min,
    nouns: Some(["split", "splits"]),
    read,
};

fn read(&Source { map, input }: &Source, layer: Option<&str>) -> Result<Box<dyn Measure>, Fault> {
    let named = map.layers.iter().filter(|own| layer.is_none_or(|layer| own.layer == layer));
    let mut layers = Vec::from_iter(named.map(|own| own.of.clone()));
    if layers.is_empty() {
        let lack = || Fault::new("splits needs --region: an attribute such as the county");
        layers.push(map.regions_by(layer.ok_or_else(lack)?, input)?.of);
    }
    Ok(Box::new(Splits(layers)))
}

/// For each layer, the region of each unit.
struct Splits(Vec<Vec<u32>>);

impl Measure for Splits {
    fn count(&self, plan: &Graded) -> i64 {
        let of_layer = |regions: &Vec<u32>| {
            let pairs = regions.iter().zip(&plan.plan.districts);
            let mut pairs = Vec::from_iter(pairs.filter(|(region, _)| **region != NOWHERE));
            pairs.dedup();
            pairs.sort_unstable();
            pairs.dedup();
            pairs.windows(2).filter(|two| two[0].0 == two[1].0).count() as i64
        };
        self.0.iter().map(of_layer).sum()
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        let layers = self.0.iter().map(Vec::as_slice);
        Box::new(terms::splits::Splits::new(&mut material.columns, layers, Joining::Regions))
    }
}
