//! districts: compact connected districts, within a tolerance of equal population.

mod grade;
mod measure;
mod request;
mod solve;
mod tolerance;
mod window;

use grade::LengthScale;
use measure::Measure;
use tolerance::Tolerance;
use window::Window;

use crate::Fault;
use crate::map::Instance;
use crate::map::options::{self, FROM, MapOptions, REGION};
use crate::search::{Goal, Parameter, Search, Value};
use crate::task::options::Kind;
use crate::task::{
    Diagnosis, Family, Figure, Grade, Input, Options, Problem, Rejection, Task, TaskOption,
};

const TOLERANCE: TaskOption = TaskOption::text(
    "tolerance",
    "T",
    "How far a district may be from the ideal population: 0.5%, 1person, 200people",
)
.kind(Kind::Checked(|word| word.parse::<Tolerance>().map(drop)));

const MINIMIZE: TaskOption = TaskOption::text(
    "minimize",
    "M",
    "cut-edges, splits (needs --region), moved (needs --from) or perimeter [default: cut-edges]",
)
.kind(Kind::Choice(&measure::NAMES));

pub(crate) struct Districts;

impl Task for Districts {
    fn name(&self) -> &'static str {
        "districts"
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let measure = Measure::named(input.options.word(&MINIMIZE));
        // The map first: what is wrong with it is the more useful to hear.
        let map = Instance::read(input)?;
        let Some(tolerance) = input.options.get::<Tolerance>(&TOLERANCE)? else {
            return Err(Fault::new(format!(
                "there is no tolerance. Give --tolerance, or `tolerance` in a config: {}",
                tolerance::FORMS
            )));
        };
        let lack = match measure {
            Measure::Splits if map.layers.is_empty() => {
                format!("splits needs --{}: an attribute such as the county", REGION.key)
            }
            Measure::Moved if map.old.is_none() => {
                format!("moved needs --{}: the old plan, as a file or an attribute", FROM.key)
            }
            Measure::Perimeter if map.lengths.is_none() => {
                "perimeter needs shapes, or `shared_perim` on every edge of the graph".into()
            }
            _ => {
                let total = map.graph.population.iter().sum();
                let window = tolerance.window(total, map.graph.districts);
                let scale = LengthScale::of(map.lengths.as_deref().unwrap_or_default());
                return Ok(Box::new(Districting { map, total, window, measure, scale }));
            }
        };
        Err(Fault::new(format!("to minimise {lack}")))
    }

    fn options(&self) -> &'static [TaskOption] {
        options::with_map_options![TOLERANCE, MINIMIZE]
    }

    fn check(&self, options: &Options) -> Result<(), Fault> {
        MapOptions::of(options).map(drop)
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
}

/// A map with its rules.
struct Districting {
    map: Instance,
    /// The people on the map.
    total: u64,
    window: Window,
    measure: Measure,
    scale: LengthScale,
}

impl Problem for Districting {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let plan = self.map.read_plan(answer)?;
        let mut measures = self.map.measure(&plan);
        let value = self.value(self.judge(&plan, &measures)?);
        if self.measure == Measure::Perimeter {
            measures.perimeter = Some(value.to_f64());
        }
        let tie_break = (self.measure != Measure::CutEdges).then_some(measures.cut_edges);
        let tie_breaks = Vec::from_iter(tie_break.map(Value::whole));
        Ok(Grade { tie_breaks, ..self.map.grade(value, &plan, &measures, answer) })
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        self.search(search)
    }

    fn explain(&self, answer: &[u8]) -> Vec<String> {
        self.map.diagnose(answer).lines
    }

    fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        self.map.figures(answer)
    }

    fn format_value(&self, value: &Value) -> String {
        match value.to_f64() {
            length if self.measure == Measure::Perimeter && length >= 1. => format!("{length:.3}"),
            _ => value.to_string(),
        }
    }

    fn describe_value(&self, value: &Value) -> String {
        let (amount, s) =
            (self.format_value(value), if *value == Value::whole(1) { "" } else { "s" });
        match self.measure {
            Measure::CutEdges => format!("{amount} cut edge{s}"),
            Measure::Splits => format!("{amount} split{s}"),
            Measure::Moved => format!("{amount} moved"),
            Measure::Perimeter => format!("perimeter {amount}"),
        }
    }

    fn diagnose(&self, answer: &[u8]) -> Diagnosis {
        self.map.diagnose(answer)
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
}
