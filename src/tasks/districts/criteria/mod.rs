//! The measures and rules as the user spells them and as the grader counts them.
//!
//! Each has a file here, and one in `solve/terms` that shares no logic with it.

mod apart;
mod contradictions;
mod cut_edges;
mod deviation;
mod least_polsby_popper;
mod limit;
mod lock;
mod majority;
mod measure;
mod moved;
mod perimeter;
mod polsby_popper;
mod scale;
mod seats;
mod splits;
mod together;
mod unlike;

pub(super) use limit::Limit;
pub(super) use measure::Named;

use super::request::Material;
use super::solve::terms::Term;
use super::tolerance::{TOLERANCE, Tolerance};
use crate::Fault;
use crate::map::options::MapOptions;
use crate::map::{Instance, Plan, PlanMeasures, counted, some_of};
use crate::search::Goal;
use crate::task::{Input, Options};
pub(super) use apart::APART;
pub(super) use limit::REQUIRE;
pub(super) use lock::LOCK;
pub(super) use measure::{MINIMIZE, OPTIMIZE};
use measure::{Source, Spelling, Spelt};
pub(super) use seats::SEATS;
pub(super) use together::TOGETHER;
pub(super) use unlike::UNLIKE;

/// Every measure, in the order of messages and tables.
const MEASURES: [&Spelling; 9] = [
    &cut_edges::SPELLING,
    &splits::SPELLING,
    &moved::SPELLING,
    &perimeter::SPELLING,
    &deviation::SPELLING,
    &polsby_popper::SPELLING,
    &least_polsby_popper::SPELLING,
    &majority::SPELLING,
    &unlike::SPELLING,
];

/// A plan that is being graded. It may break any rule, and have any number of districts.
pub(super) struct Graded<'a> {
    pub map: &'a Instance,
    pub plan: &'a Plan,
    pub measures: &'a PlanMeasures,
}

/// A rule that names units.
pub(super) trait Rule: Send + Sync {
    /// What it asks, in one sentence.
    fn asks(&self) -> String;

    /// How the plan breaks it, if it does.
    fn breach(&self, plan: &Graded) -> Option<String>;

    fn term(&self, material: &mut Material) -> Box<dyn Term>;
}

/// Groups of units that a rule names.
struct Groups {
    /// The flag and its value.
    source: String,
    labels: Plan,
}

impl Groups {
    fn read(
        option: &crate::task::TaskOption,
        map: &Instance,
        input: &Input,
    ) -> Result<Vec<Self>, Fault> {
        let flag = format!("--{}", option.key);
        let read = |word: &String| {
            Ok(Self {
                source: format!("{flag} {word}"),
                labels: map.unit_labels(word, &flag, input)?,
            })
        };
        input.options.list(option).iter().map(read).collect()
    }

    /// Says that the rule is broken for each `noun` in `breaches`, if it has any.
    fn broken_for(
        &self,
        noun: &str,
        breaches: impl ExactSizeIterator<Item = String>,
    ) -> Option<String> {
        let count = Some(breaches.len()).filter(|&count| count > 0)?;
        let (counted, shown) = (counted(count, noun), some_of(breaches, count));
        Some(format!("{} is broken for {counted}: {shown}", self.source))
    }

    /// Each label with its units.
    fn each(&self) -> impl Iterator<Item = (&String, Vec<usize>)> {
        let mut members = vec![Vec::new(); self.labels.labels.len()];
        for (unit, &group) in self.labels.districts.iter().enumerate() {
            members.get_mut(group as usize).into_iter().for_each(|own| own.push(unit));
        }
        self.labels.labels.iter().zip(members)
    }
}

/// All that a plan is judged by.
pub(super) struct Criteria {
    /// Those that are asked for, and then all others that the map allows.
    pub measures: Vec<Named>,
    /// How many of those are asked for, and how many of these are ranked. Cut edges are ranked.
    pub asked: usize,
    pub ranks: usize,
    pub limits: Vec<Limit>,
    pub tolerance: Option<Tolerance>,
    locks: Vec<lock::Lock>,
    together: Vec<together::Together>,
    apart: Vec<apart::Apart>,
}

impl Criteria {
    /// What the options say of the map, once they are checked as far as can be without it.
    pub fn check(options: &Options) -> Result<MapOptions, Fault> {
        let mut map = MapOptions::of(options)?;
        measure::ranking(options)?;
        limit::written(options)?;
        if let Some(count) = seats::given(options)?.map(|seats| seats.len()) {
            if let Some(other) = map.districts.filter(|&other| other != count) {
                return Err(Fault::new(format!(
                    "`seats` lists {count} districts, but `districts` is {other}"
                )));
            }
            map.districts = Some(count);
        }
        Ok(map)
    }

    /// Which way the first measure is better.
    pub fn goal(options: &Options) -> Option<Goal> {
        Some(measure::ranking(options).ok()?[0].spelling.goal)
    }

    /// Reads all that the options name. The map learns its districts' labels and seats.
    pub fn read(map: &mut Instance, input: &Input) -> Result<Self, Fault> {
        let locks = lock::read(map, input)?;
        seats::assign(map, input.options)?;
        let (source, ranking) = (&Source { map, input }, measure::ranking(input.options)?);
        let mut measures =
            ranking.iter().map(|spelt| spelt.read(source)).collect::<Result<Vec<_>, _>>()?;
        let (ranks, mut limits) = (measures.len(), Vec::new());
        for written in limit::written(input.options)? {
            let known = measures.iter().position(|own| own.name == written.measure.name);
            let place = known.unwrap_or(measures.len());
            if known.is_none() {
                measures.push(written.measure.read(source)?);
            }
            limits.push(Limit::new(written, place, &measures[place], map.graph.districts)?);
        }
        // Its plans must be readable even if it is only reported.
        let unlike = Spelt { name: unlike::SPELLING.name.into(), spelling: &unlike::SPELLING };
        if !input.options.list(&UNLIKE).is_empty()
            && measures.iter().all(|own| own.name != unlike.name)
        {
            measures.push(unlike.read(source)?);
        }
        let asked = measures.len();
        let layers = map.layers.iter().map(|layer| format!("splits:{}", layer.layer));
        for name in MEASURES.iter().map(|spelling| spelling.name.into()).chain(layers) {
            if measures.iter().all(|own| own.name != name) {
                measures
                    .extend(name.parse::<Spelt>().ok().and_then(|spelt| spelt.read(source).ok()));
            }
        }
        Ok(Self {
            measures,
            asked,
            ranks,
            limits,
            tolerance: input.options.get(&TOLERANCE)?,
            locks,
            together: Groups::read(&TOGETHER, map, input)?
                .into_iter()
                .map(together::Together)
                .collect(),
            apart: Groups::read(&APART, map, input)?.into_iter().map(apart::Apart).collect(),
        })
    }

    pub fn ranked(&self) -> &[Named] {
        &self.measures[..self.ranks]
    }

    pub fn cut_rank(&self) -> usize {
        self.ranked().iter().take_while(|own| own.name != cut_edges::SPELLING.name).count()
    }

    pub fn has_locks(&self) -> bool {
        !self.locks.is_empty()
    }

    pub fn rules(&self) -> impl Iterator<Item = &dyn Rule> {
        let locks = self.locks.iter().map(|own| own as &dyn Rule);
        let together = self.together.iter().map(|own| own as &dyn Rule);
        locks.chain(together).chain(self.apart.iter().map(|own| own as &dyn Rule))
    }
}
