//! What a grader says of an answer.

use std::fmt;
use std::sync::Arc;

use crate::Fault;
use crate::search::{Goal, Origin, Value};

/// The grade of a valid answer.
#[derive(Clone, Debug, Default)]
pub struct Grade {
    /// None for a task with one right answer.
    pub(crate) value: Option<Value>,
    /// Of two answers with one objective, that with less of these, in their order, is better. A
    /// bound says nothing of them, so an answer that has any is never settled by a proof.
    pub(crate) tie_breaks: Vec<Value>,
    pub(crate) measures: Measures,
    /// The answer has full marks, and there is nothing left to find.
    pub(crate) full: bool,
    /// A checker has called it right, with no number. It beats any answer that has one, and its
    /// objective of 1 is on no scale with theirs.
    pub(crate) accepted: bool,
    /// The external solver's attempt that made it, in this run.
    pub(crate) origin: Option<Arc<Origin>>,
    /// The same answer as it should be stored, where that differs from the graded bytes.
    pub(crate) plain: Option<Vec<u8>>,
    /// Why a strict judge might refuse the graded bytes.
    pub(crate) warning: Option<String>,
}

/// Figures of an answer beside its objective, by name.
pub(crate) type Measures = Vec<(String, Value)>;

/// What can be said of an answer that breaks the rules.
#[derive(Default)]
pub struct Diagnosis {
    pub(crate) measures: Measures,
    /// For `grade --verbose`.
    pub(crate) lines: Vec<String>,
}

impl Grade {
    /// A valid answer with this objective.
    pub fn new(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    /// Adds a figure that the JSON and the report show under `name`. It decides nothing.
    pub fn with_measure(mut self, name: &'static str, value: Value) -> Self {
        self.measures.push((name.into(), value));
        self
    }

    /// Whether this answer takes the place of one graded `other`: it is better or, where a config
    /// asks for that, as good and from a later attempt.
    pub(crate) fn beats(&self, other: &Self, goal: Goal) -> bool {
        let rank = |grade: &Self| grade.origin.as_ref()?.tie_rank;
        self.improves_on(other, goal) || rank(self) > rank(other) && !other.improves_on(self, goal)
    }

    /// Whether this answer is strictly better than one graded `other`.
    pub(crate) fn improves_on(&self, other: &Self, goal: Goal) -> bool {
        match (&self.value, &other.value) {
            (Some(new), Some(old)) if self.accepted == other.accepted => {
                goal.prefers(new, old) || new == old && self.tie_breaks < other.tie_breaks
            }
            _ => self.full && !other.full,
        }
    }

    /// Whether the objective is as good as `aim`.
    pub(crate) fn meets(&self, aim: Option<&Value>, goal: Goal) -> bool {
        self.value.as_ref().zip(aim).is_some_and(|(value, aim)| !goal.prefers(aim, value))
    }

    /// Whether the answer is right, or as good as the bound or the target, and so needs no more
    /// search.
    pub(crate) fn settles(&self, [bound, target]: [Option<&Value>; 2], goal: Goal) -> bool {
        let aims = [bound.filter(|_| self.tie_breaks.is_empty()), target];
        self.full || aims.into_iter().any(|aim| self.meets(aim, goal))
    }

    /// Notes the plain form of the answer, with a warning if the `graded` bytes differ from it.
    pub(crate) fn with_plain(self, plain: Vec<u8>, graded: &[u8]) -> Self {
        if plain == graded {
            return self;
        }
        Self { plain: Some(plain), warning: Some(oddity(graded)), ..self }
    }
}

fn oddity(answer: &[u8]) -> String {
    let what = match encoding_rs::Encoding::for_bom(answer) {
        Some((encoding, _)) => &format!("is in {} with a byte-order mark", encoding.name()),
        _ if answer.contains(&b'\r') => "has carriage returns in its line ends",
        _ if !answer.ends_with(b"\n") => "has no final newline",
        _ => "has unusual spacing or leading zeros",
    };
    format!("the answer {what}, which a strict judge might refuse")
}

/// Why an answer has no grade.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The answer breaks this rule of the task.
    Invalid(String),
    /// The grader itself failed, which says nothing about the answer.
    Failed(String),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(reason) | Self::Failed(reason) => f.write_str(reason),
        }
    }
}

/// An answer that cannot be read is invalid.
impl From<Fault> for Rejection {
    fn from(fault: Fault) -> Self {
        Self::Invalid(fault.to_string())
    }
}

/// A contest score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Points {
    /// The scoring parameters are not known.
    #[default]
    Unknown,
    /// The least that the answer can score, whatever the unknown parameters are.
    AtLeast(u32),
    /// The score itself.
    Exact(u32),
}
