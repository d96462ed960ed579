//! What is known of one case. The table, the JSON and the report all show this.

use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use crate::config::Case;
use crate::search::{Goal, MoveRecord, Value};
use crate::store::{InputId, Score};
use crate::task::{Grade, Measures, Points, Problem};

pub(super) const ACCEPTED: &str = "accepted";

/// What happened to a case, or where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum State {
    /// There is no answer.
    #[default]
    Missing,
    /// The answer breaks a rule.
    Invalid,
    /// The case could not be read, searched, graded or stored.
    Failed,
    /// The answer is valid, and the case has time left.
    Unfinished,
    /// The answer is valid, and the case needs no more time.
    UpToDate,
    /// This command stored a first or a better answer.
    Improved,
    /// This command found nothing better than the valid answer.
    Unchanged,
}

/// The fields are the keys of the JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Outcome {
    pub task: &'static str,
    pub case: String,
    pub valid: bool,
    pub reason: Option<String>,
    #[serde(serialize_with = "number")]
    pub objective: Option<Value>,
    #[serde(serialize_with = "number")]
    pub bound: Option<Value>,
    pub optimal: bool,
    pub points: Option<u32>,
    pub points_estimate: Option<u32>,
    pub seconds: f64,
    pub state: State,
    /// The objective before this command.
    #[serde(serialize_with = "number")]
    pub before: Option<Value>,
    pub practice: bool,
    pub structure: Option<String>,
    /// What each kind of move achieved in the last search, if that was annealing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<MoveRecord>,
    /// Why a strict judge might refuse the answer.
    pub warning: Option<String>,
    /// Why the case failed. It may still have a valid answer.
    pub error: Option<String>,
    /// The file that `merge` took the answer from.
    pub source: Option<String>,
    /// A checker has called the answer right with no number; its objective of 1 is no score.
    pub accepted: bool,
    /// The external solver that made the answer, its version, and the seed that it was given.
    pub solver: Option<String>,
    pub version: Option<String>,
    pub seed: Option<u64>,
    /// The files with the standard error of that attempt, and of the last one.
    pub best_log: Option<String>,
    pub last_log: Option<String>,
    /// Whether the answer needs no more search.
    #[serde(skip)]
    pub is_settled: bool,
    #[serde(skip)]
    pub full_marks: bool,
    #[serde(skip)]
    pub input: InputId,
    #[serde(serialize_with = "numbers")]
    pub measures: Measures,
    /// What the task tells of the input.
    #[serde(flatten)]
    pub facts: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    pub shown: Shown,
    /// The config that the case is from.
    #[serde(skip)]
    pub config: PathBuf,
}

/// A case's values in its task's own words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown {
    before: Option<String>,
    objective: Option<String>,
    bound: Option<String>,
    /// The objective, for a line of text.
    pub sentence: Option<String>,
}

impl Outcome {
    /// A case with no answer.
    pub fn new(task: &'static str, case: &str) -> Self {
        let reason = Some("there is no answer yet".into());
        Self { task, case: case.into(), reason, ..Self::default() }
    }

    /// The same, for a case of a config.
    pub fn of(case: &Case) -> Self {
        let (practice, config) = (case.practice, case.config.clone());
        Self { practice, config, ..Self::new(case.task().name(), &case.name) }
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.task, self.case)
    }

    /// Notes a valid answer, and what is proved about its case.
    pub fn accept(
        &mut self,
        problem: &dyn Problem,
        goal: Goal,
        grade: &Grade,
        bound: Option<&Value>,
    ) {
        (self.valid, self.reason, self.state) = (true, None, State::Unchanged);
        (self.objective, self.bound) = (grade.value.clone(), bound.cloned());
        self.optimal = grade.value.is_none() || grade.meets(bound, goal);
        self.warning.clone_from(&grade.warning);
        (self.measures, self.facts) = (grade.measures.clone(), problem.facts());
        let format = |value: &Option<Value>| value.as_ref().map(|v| problem.format_value(v));
        self.shown = Shown {
            before: format(&self.before),
            objective: format(&self.objective),
            bound: format(&self.bound),
            sentence: self.objective.as_ref().map(|value| problem.describe_value(value)),
        };
        self.accepted = grade.accepted;
        if grade.accepted {
            (self.shown.objective, self.shown.sentence) =
                (Some(ACCEPTED.into()), Some(ACCEPTED.into()));
        }
        (self.points, self.points_estimate) = match problem.points(grade.value.as_ref(), bound) {
            Points::Exact(points) => (Some(points), None),
            Points::AtLeast(points) => (None, Some(points)),
            Points::Unknown => (None, None),
        };
        let points = self.points.or(self.points_estimate);
        self.full_marks = grade.full || points.is_some() && points == problem.most_points();
    }

    /// Notes that the objective before this command stands for an answer that was simply accepted.
    pub fn was_accepted(&mut self) {
        self.shown.before = self.before.as_ref().map(|_| ACCEPTED.into());
    }

    /// What a valid answer is worth.
    pub fn score(&self) -> Option<Score> {
        let number = self.objective.clone().filter(|_| !self.accepted);
        self.valid.then(|| number.map_or(Score::Accepted, Score::Number))
    }

    /// The solver, version and seed that made the answer.
    pub fn show_origin(&self) -> Option<String> {
        Some(format!("{} {}, seed {}", self.solver.as_ref()?, self.version.as_ref()?, self.seed?))
    }

    /// Notes an invalid answer, which scores nothing.
    pub fn reject(&mut self, problem: &dyn Problem, reason: String) {
        (self.reason, self.state) = (Some(reason), State::Invalid);
        self.facts = problem.facts();
        self.points = (problem.points(None, None) != Points::Unknown).then_some(0);
    }

    pub fn fail(&mut self, error: String) {
        if !self.valid {
            self.reason = Some(error.clone());
        }
        (self.error, self.state) = (Some(error), State::Failed);
    }

    /// Notes an objective from before the case was opened.
    pub fn set_before(&mut self, before: Option<Value>) {
        if before != self.before {
            self.shown.before = before.as_ref().map(Value::to_string);
        }
        self.before = before;
    }

    pub fn show_before(&self) -> String {
        self.shown.before.clone().unwrap_or("-".into())
    }

    pub fn show_objective(&self) -> String {
        self.shown.objective.clone().unwrap_or(if self.valid { "correct" } else { "-" }.into())
    }

    pub fn show_bound(&self) -> String {
        self.shown.bound.clone().unwrap_or("-".into())
    }

    /// Each measure's name and value, on one line.
    pub fn show_measures(&self) -> Option<String> {
        let each = self.measures.iter().map(|(name, value)| {
            let value = match value.to_f64() {
                real if real >= 10. && value.to_whole().is_none() => format!("{real:.2}"),
                _ => value.to_string(),
            };
            format!("{} {value}", name.replace('_', " "))
        });
        (!self.measures.is_empty()).then(|| Vec::from_iter(each).join(", "))
    }

    pub fn show_points(&self) -> String {
        let estimate = self.points_estimate.map(|least| format!("≥ {least}"));
        self.points.map(|points| points.to_string()).or(estimate).unwrap_or("-".into())
    }

    pub fn show_state(&self) -> String {
        let state = match self.state {
            State::Missing => "no answer",
            State::Invalid => "invalid",
            State::Failed => "failed",
            State::Unfinished => "unfinished",
            State::UpToDate => "up to date",
            State::Improved => "improved",
            State::Unchanged => "unchanged",
        };
        let optimal = if self.optimal && self.objective.is_some() { ", optimal" } else { "" };
        format!("{state}{optimal}{}", if self.practice { ", practice" } else { "" })
    }

    /// Whether the command should exit with status 1.
    pub fn is_bad(&self) -> bool {
        matches!(self.state, State::Invalid | State::Failed)
    }
}

pub(super) fn number<S: Serializer>(value: &Option<Value>, out: S) -> Result<S::Ok, S::Error> {
    match value.as_ref().map(|value| value.to_whole().ok_or_else(|| value.to_f64())) {
        None => out.serialize_none(),
        Some(Ok(whole)) => out.serialize_i64(whole),
        Some(Err(real)) => out.serialize_f64(real),
    }
}

fn numbers<S: Serializer>(measures: &Measures, out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Number(#[serde(serialize_with = "number")] Option<Value>);
    out.collect_map(measures.iter().map(|(name, value)| (name, Number(Some(value.clone())))))
}
