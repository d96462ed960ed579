//! disparity: connected districts of equal population.

#[cfg(test)]
mod answer;
mod generate;
mod grade;
mod solve;

use crate::Fault;
use crate::export::{self, Review, Rules};
use crate::map::options::{self, MapOptions};
use crate::map::{Instance, Plan, PlanMeasures};
use crate::search::{Goal, Parameter, Search, Value};
use crate::task::{
    Diagnosis, Family, Figure, Grade, Input, Options, Points, PrivateProblem, Problem, Rejection,
    Task, TaskOption,
};

const X: TaskOption = TaskOption::number("x", "X", "The D that earns full marks").cosmetic();
const Y: TaskOption =
    TaskOption::number("y", "Y", "The D past which there are no marks").cosmetic();

/// X and Y, which turn D into points.
fn scoring(options: &Options) -> Result<Option<[Value; 2]>, Fault> {
    match (options.get::<Value>(&X)?, options.get(&Y)?) {
        (Some(x), Some(y)) if x < y => Ok(Some([x, y])),
        (Some(x), Some(y)) => Err(Fault::new(format!("x is {x}, but must be less than y, {y}"))),
        (None, None) => Ok(None),
        _ => Err(Fault::new("x and y go together: give both")),
    }
}

pub(crate) struct Disparity;

impl Task for Disparity {
    fn name(&self) -> &'static str {
        "disparity"
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let instance = Instance::read(input)?;
        Ok(Box::new(Districting { instance, scoring: scoring(input.options)? }))
    }

    fn options(&self) -> &'static [TaskOption] {
        options::with_map_options![X, Y]
    }

    fn check(&self, options: &Options) -> Result<(), Fault> {
        scoring(options).and(MapOptions::of(options)).map(drop)
    }

    fn parameters(&self) -> &'static [Parameter] {
        solve::PARAMETERS
    }

    fn families(&self) -> &'static [Family] {
        generate::FAMILIES
    }

    fn starter_files(&self) -> &'static [(&'static str, &'static str)] {
        crate::task::shipped!["configs/disparity.toml", "inputs/disparity/sample.in"]
    }
}

struct Districting {
    instance: Instance,
    scoring: Option<[Value; 2]>,
}

impl Problem for Districting {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let plan = self.instance.read_plan(answer)?;
        let measures = self.instance.measure(&plan);
        let ratio = grade::disparity(&self.instance, &plan, &measures)?;
        Ok(self.instance.grade(ratio, &plan, &measures, answer))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let start = search.start().map(|start| self.instance.read_plan(start)).transpose()?;
        let write = |districts: &[u32]| {
            let places = self.instance.closest_labels(districts);
            self.instance.list(&Vec::from_iter(districts.iter().map(|&own| places[own as usize])))
        };
        solve::solve(&self.instance.graph, start.map(|plan| plan.districts), &write, search);
        Ok(())
    }

    /// In version 0, sums of up to a few totals for each unit could wrap.
    fn proof_version(&self) -> u32 {
        let people = &self.instance.graph.population;
        let total = u128::from(people.iter().sum::<u64>());
        u32::from(total * people.len() as u128 >= 1 << 59) + self.instance.proof_version
    }

    fn explain(&self, answer: &[u8]) -> Vec<String> {
        self.instance.diagnose(answer).lines
    }

    fn diagnose(&self, answer: &[u8]) -> Diagnosis {
        self.instance.diagnose(answer)
    }

    fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        export::figures(self, answer)
    }

    fn named_answer(&self, name: &str) -> Option<Vec<u8>> {
        self.instance.named_plan(name)
    }

    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        self.instance.facts()
    }

    fn describe_value(&self, ratio: &Value) -> String {
        format!("D = {ratio}")
    }

    fn most_points(&self) -> Option<u32> {
        Some(20)
    }

    fn points(&self, value: Option<&Value>, _bound: Option<&Value>) -> Points {
        match &self.scoring {
            Some([x, y]) => Points::Exact(value.map_or(0, |d| grade::points(d, x, y))),
            None => Points::Unknown,
        }
    }

    fn private(&self) -> &dyn PrivateProblem {
        self
    }
}

impl PrivateProblem for Districting {
    fn rules(&self) -> Option<&dyn Rules> {
        Some(self)
    }
}

impl Rules for Districting {
    fn map(&self) -> &Instance {
        &self.instance
    }

    fn review(&self, plan: &Plan, measures: &PlanMeasures) -> Review {
        Review {
            has_tolerance: false,
            rules: grade::verdicts(&self.instance, plan, measures),
            measures: measures.named(),
        }
    }
}
