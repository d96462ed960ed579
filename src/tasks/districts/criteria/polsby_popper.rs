//! `polsby-popper`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use super::scale::Scale;
use crate::Fault;
use crate::search::Goal;
use crate::search::Value;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};
use std::f64::consts::PI;
use terms::roundness::{Formula, Roundness};

pub const SPELLING: Spelling = Spelling {
    name: "polsby-popper",
    argument: None,
    goal: Goal::Max,
    nouns: None,
    read: |source, _| Ok(Box::new(Scores::read(source)?)),
};

/// The steps in the score of a circle.
pub const CIRCLE: u64 = 1_000_000_000_000;

/// Gives each district its score.
pub struct Scores {
    areas: Scale,
    lengths: Scale,
    formula: Formula,
}

impl Scores {
    pub fn read(Source { map, .. }: &Source) -> Result<Self, Fault> {
        let sizes = map.sizes.as_ref().filter(|_| map.lengths.is_some()).ok_or_else(|| {
            Fault::new(
                "Polsby-Popper needs shapes, or a graph with `area` and `boundary_perim` on its \
                 nodes and `shared_perim` on its edges",
            )
        })?;
        let [areas, lengths] =
            [0, 1].map(|at| Scale::new(sizes.iter().map(|own| own[at].abs()).sum(), 15., 60.));
        let circle = CIRCLE as f64;
        let factor = 4. * PI * circle * lengths.steps_in_one().powi(2) / areas.steps_in_one();
        // Only areas and lengths in different units come near this, which keeps sums in range.
        let most = 1e18 / map.graph.districts as f64;
        Ok(Self { areas, lengths, formula: Formula { factor, circle, most } })
    }

    /// A district with no perimeter has 0.
    pub fn each(&self, &Graded { map, plan, .. }: &Graded) -> impl Iterator<Item = i64> {
        let (graph, lengths) = (&map.graph, map.lengths.as_deref().unwrap_or_default());
        let mut sums = vec![[0, 0]; plan.labels.len()];
        for (unit, &[area, around]) in map.sizes.iter().flatten().enumerate() {
            let borders = graph.neighbours(unit).iter().zip(&lengths[graph.slots(unit)]);
            let inner =
                borders.filter(|(next, _)| plan.districts[**next as usize] == plan.districts[unit]);
            let own = &mut sums[plan.districts[unit] as usize];
            own[0] += self.areas.steps(area);
            own[1] += self.lengths.steps(around)
                - inner.map(|(_, &own)| self.lengths.steps(own)).sum::<i64>();
        }
        let Formula { factor, most, .. } = self.formula;
        sums.into_iter().map(move |[area, around]| match around as f64 {
            ..=0. => 0,
            around => (factor * area as f64 / (around * around)).min(most).round() as i64,
        })
    }

    pub fn roundness(&self, material: &mut Material) -> Roundness {
        let sizes = || material.map.sizes.iter().flatten();
        let numbers = [
            sizes().map(|&[area, _]| self.areas.steps(area)).collect(),
            sizes().map(|&[_, around]| self.lengths.steps(around)).collect(),
            material.lengths().map(|length| self.lengths.steps(length)).collect(),
        ];
        Roundness::new(&mut material.columns, self.formula, numbers)
    }
}

impl Measure for Scores {
    fn count(&self, plan: &Graded) -> i64 {
        self.each(plan).fold(0, i64::saturating_add)
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        Box::new(self.roundness(material))
    }

    fn step(&self, districts: usize) -> Value {
        Value(Value::ratio(1, CIRCLE).0 / Value::whole(districts as u64).0)
    }

    fn format(&self, value: &Value) -> String {
        format!("{:.6}", value.to_f64())
    }
}
