//! What a measure is, and how a list of them is read.

use std::str::FromStr;

use super::{Graded, MEASURES};
use crate::map::Instance;
use crate::search::{Goal, Value};
use crate::task::options::Kind;
use crate::task::{Input, Options, TaskOption};
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::Term;
use crate::{Fault, text};

/// The measure that ranks plans when no other is named, and that breaks the last ties.
pub const CUT_EDGES: &str = "cut-edges";

pub const OPTIMIZE: TaskOption = TaskOption::text(
    "optimize",
    "M,M…",
    "The measures that rank plans, in order: cut-edges, splits, splits:ATTRIBUTE, moved, perimeter, \
     deviation, polsby-popper, least-polsby-popper, majority:GROUP/BASE, unlike [default: cut-edges]",
)
.kind(Kind::Several)
.with_default(CUT_EDGES);

pub const MINIMIZE: TaskOption = TaskOption::text("minimize", "M", "The same as --optimize M")
    .kind(Kind::Checked(|word| word.parse::<Spelt>().map(drop)))
    .with_default(CUT_EDGES);

/// A figure of a plan, counted in whole steps so that plans compare exactly.
pub trait Measure: Send + Sync {
    fn count(&self, plan: &Graded) -> i64;

    /// The solver's term, which counts the same, negated if more is better.
    fn term(&self, material: &mut Material) -> Box<dyn Term>;

    /// Terms that all keep a limit just if this measure does.
    fn terms_for_limit(&self, material: &mut Material) -> Vec<Box<dyn Term>> {
        vec![self.term(material)]
    }

    /// What one step is worth, in a plan of so many districts.
    fn step(&self, _districts: usize) -> Value {
        Value::whole(1)
    }

    /// What 100% is, if a limit may be a percentage.
    fn whole(&self) -> Option<Value> {
        None
    }

    /// A value as tables show it.
    fn format(&self, value: &Value) -> String {
        value.to_string()
    }
}

/// What a measure is read from.
pub struct Source<'a> {
    pub map: &'a Instance,
    pub input: &'a Input<'a>,
}

impl Source<'_> {
    pub fn people(&self) -> u64 {
        self.map.graph.population.iter().sum()
    }
}

/// The measure, given what follows the colon in its name; or why the map does not allow it.
type Read = fn(&Source, Option<&str>) -> Result<Box<dyn Measure>, Fault>;

/// A kind of measure.
pub struct Spelling {
    pub name: &'static str,
    /// What may follow a colon, if anything.
    pub argument: Option<&'static str>,
    pub goal: Goal,
    /// What follows a value of 1, and any other. With none, the name comes before the value.
    pub nouns: Option<[&'static str; 2]>,
    pub read: Read,
}

/// A measure's name, checked as far as it can be without a map.
pub struct Spelt {
    pub name: String,
    pub spelling: &'static Spelling,
}

impl FromStr for Spelt {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let (kind, argument) =
            word.split_once(':').map_or((word, None), |(a, b)| (a, Some(b.trim())));
        let kind = kind.trim().to_lowercase().replace('_', "-");
        let Some(&spelling) = MEASURES.iter().find(|spelling| spelling.name == kind) else {
            let names = MEASURES.map(|spelling| spelling.name);
            let nearest =
                text::nearest(&kind, names).map(|name| format!("; did you mean `{name}`?"));
            return Err(format!(
                "{word:?} is not one of `{}`{}",
                names.join("`, `"),
                nearest.unwrap_or_default()
            ));
        };
        match (argument, spelling.argument) {
            (None, _) => Ok(Self { name: kind, spelling }),
            (Some(_), None) => Err(format!("{word:?}: nothing may follow `{kind}`")),
            (Some(""), Some(form)) => Err(format!("{word:?}: write {kind}:{form}")),
            (Some(argument), Some(_)) => Ok(Self { name: format!("{kind}:{argument}"), spelling }),
        }
    }
}

impl Spelt {
    pub fn read(&self, source: &Source) -> Result<Named, Fault> {
        let argument = self.name.split_once(':').map(|(_, argument)| argument);
        let measure = (self.spelling.read)(source, argument)?;
        Ok(Named { name: self.name.clone(), spelling: self.spelling, measure })
    }
}

/// The measures that rank plans. Cut edges break the ties that are left.
pub fn ranking(options: &Options) -> Result<Vec<Spelt>, Fault> {
    let (listed, single) = (options.list(&OPTIMIZE), options.word(&MINIMIZE));
    if !listed.is_empty() && single.is_some() {
        return Err(Fault::new("give `optimize` or `minimize`, not both"));
    }
    let words = listed.iter().flat_map(|list| list.split(',')).chain(single);
    let mut ranking = Vec::<Spelt>::new();
    for word in words.chain([CUT_EDGES]) {
        let spelt: Spelt = word.parse().map_err(|why| Fault::new(format!("`optimize`: {why}")))?;
        if ranking.iter().all(|earlier| earlier.name != spelt.name) {
            ranking.push(spelt);
        }
    }
    Ok(ranking)
}

/// A measure of one map.
pub struct Named {
    /// As `--optimize` takes it.
    pub name: String,
    pub spelling: &'static Spelling,
    pub measure: Box<dyn Measure>,
}

impl Named {
    /// Its name in the JSON.
    pub fn key(&self) -> String {
        if self.name.contains(':') { self.name.clone() } else { self.name.replace('-', "_") }
    }

    /// Turns a count into an amount of which less is better, and back.
    pub fn oriented(&self, count: i64) -> i64 {
        if self.spelling.goal == Goal::Max { -count } else { count }
    }

    pub fn value(&self, count: i64, districts: usize) -> Value {
        Value(self.measure.step(districts).0 * Value::whole(count).0)
    }

    pub fn of(&self, plan: &Graded) -> Value {
        self.value(self.measure.count(plan), plan.plan.labels.len())
    }

    /// A value in a few words.
    pub fn describe(&self, value: &Value) -> String {
        let shown = self.measure.format(value);
        match (self.spelling.nouns, self.name.split_once(':')) {
            (Some(nouns), argument) => {
                let of = argument.map(|(_, argument)| format!(" of {argument}"));
                format!(
                    "{shown} {}{}",
                    nouns[usize::from(*value != Value::whole(1))],
                    of.unwrap_or_default()
                )
            }
            (None, _) => format!("{} {shown}", self.name),
        }
    }
}
