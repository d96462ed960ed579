//! districts: compact connected districts, within a tolerance of equal population.

mod criteria;
mod request;
mod review;
mod solve;
mod tolerance;
mod window;

use criteria::{APART, Criteria, LOCK, MINIMIZE, OPTIMIZE, REQUIRE, SEATS, TOGETHER, UNLIKE};
use tolerance::TOLERANCE;
use window::Window;

use crate::Fault;
use crate::export::{self, Rules};
use crate::map::{Instance, options};
use crate::search::{Goal, Parameter, Search, Value};
use crate::task::{
    Diagnosis, Family, Figure, Grade, Input, Options, PrivateProblem, PrivateTask, Problem,
    Rejection, Task, TaskOption,
};

pub(crate) struct Districts;

impl Task for Districts {
    fn name(&self) -> &'static str {
        "districts"
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        // The map first: what is wrong with it is the more useful to hear.
        let problem = Districting::read(input)?;
        if problem.criteria.tolerance.is_none() && !input.options.only_describes {
            return Err(Fault::new(format!(
                "there is no tolerance. Give --tolerance, or `tolerance` in a config: {}",
                tolerance::FORMS
            )));
        }
        Ok(Box::new(problem))
    }

    fn options(&self) -> &'static [TaskOption] {
        options::with_map_options![
            TOLERANCE, OPTIMIZE, MINIMIZE, REQUIRE, UNLIKE, LOCK, TOGETHER, APART, SEATS
        ]
    }

    fn check(&self, options: &Options) -> Result<(), Fault> {
        Criteria::check(options).map(drop)
    }

    fn parameters(&self) -> &'static [Parameter] {
        solve::PARAMETERS
    }

    fn families(&self) -> &'static [Family] {
        crate::map::practice::FAMILIES
    }

    fn starter_files(&self) -> &'static [(&'static str, &'static str)] {
        crate::task::shipped!["configs/districts.toml", "inputs/districts/sample.in"]
    }

    fn example(&self) -> &'static str {
        "iowa.zip --districts 4 --population TOTPOP --tolerance 0.5%"
    }

    fn private(&self) -> &dyn PrivateTask {
        self
    }
}

impl PrivateTask for Districts {
    fn goal_under(&self, options: &Options) -> Option<Goal> {
        Criteria::goal(options)
    }

    fn starter_family(&self) -> Option<&'static str> {
        Some("precincts")
    }
}

/// A map with its rules.
struct Districting {
    map: Instance,
    /// The people on the map.
    people: u64,
    criteria: Criteria,
}

impl Districting {
    fn read(input: &Input) -> Result<Self, Fault> {
        let mut map = Instance::read_with(input, &Criteria::check(input.options)?)?;
        let criteria = Criteria::read(&mut map, input)?;
        Ok(Self { people: map.graph.population.iter().sum(), map, criteria })
    }
}

impl Problem for Districting {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let plan = &self.map.read_plan(answer)?;
        let (measures, first) = (&self.map.measure(plan), &self.criteria.measures[0]);
        let amounts = self.judge(plan, measures)?;
        let value = first.value(first.oriented(amounts[0]), plan.labels.len());
        Ok(Grade {
            tie_breaks: amounts[1..].iter().copied().map(Value::whole).collect(),
            measures: self.named_measures(plan, measures),
            ..self.map.grade(value, plan, measures, answer)
        })
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        self.search(search)
    }

    fn explain(&self, answer: &[u8]) -> Vec<String> {
        self.diagnose(answer).lines
    }

    fn proof_version(&self) -> u32 {
        self.map.proof_version
    }

    fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        export::figures(self, answer)
    }

    fn format_value(&self, value: &Value) -> String {
        self.criteria.measures[0].measure.format(value)
    }

    fn describe_value(&self, value: &Value) -> String {
        self.criteria.measures[0].describe(value)
    }

    fn diagnose(&self, answer: &[u8]) -> Diagnosis {
        let Ok(plan) = &self.map.read_plan(answer) else { return Diagnosis::default() };
        let (measures, mut lines) = (&self.map.measure(plan), self.map.diagnose(answer).lines);
        lines.extend(self.verdicts(plan, measures).into_iter().map(|verdict| {
            format!(
                "{}: {}",
                if verdict.breach.is_some() { "broken" } else { "holds" },
                verdict.asks
            )
        }));
        Diagnosis { measures: self.named_measures(plan, measures), lines }
    }

    fn can_repair(&self, answer: &[u8]) -> bool {
        self.map.read_plan(answer).is_ok()
    }

    fn named_answer(&self, name: &str) -> Option<Vec<u8>> {
        self.map.named_plan(name)
    }

    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        self.map.facts()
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
