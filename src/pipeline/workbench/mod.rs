//! The loop of a contest: try the solvers, record each run, and compare it with the others.

mod backlog;
mod choose;
mod compare;
mod differences;
mod entry;
pub(crate) mod features;
mod groups;
mod relative;
mod replay;
mod tried_run;
mod try_solvers;
mod wording;

use std::cmp::Ordering;

pub(crate) use choose::{latest_pair, named_pair, named_run};
pub(crate) use compare::{Comparison, Pair, SIGNIFICANCE, compare, permutation_test};
pub(crate) use differences::differences;
pub(crate) use features::show_figure;
pub(crate) use groups::{Explanation, Group};
pub(crate) use relative::{RunSummary, StoredBests, mean, relative};
pub(crate) use replay::{Replay, Replayed};
pub(crate) use tried_run::{TriedCase, TriedRun};
pub(crate) use try_solvers::try_solvers;
pub(crate) use wording::{pair_names, show_change, show_p};

use crate::search::{Goal, Settings, Value};
use crate::store::{RecordedCase, Score};

/// A score as JSON has it: a number, or `"accepted"`.
pub(crate) fn json_score(score: Option<&Score>) -> serde_json::Value {
    match score {
        Some(Score::Number(value)) => json_number(value),
        Some(Score::Accepted) => "accepted".into(),
        None => serde_json::Value::Null,
    }
}

pub(crate) fn json_number(value: &Value) -> serde_json::Value {
    value.to_whole().map_or(value.to_f64().into(), Into::into)
}

/// The sum of the scores, each accepted answer as 1. None if only some are numbers, since the two
/// kinds are on no one scale.
pub(crate) fn total<'a>(scores: impl IntoIterator<Item = &'a Score>) -> Option<Value> {
    let scores = Vec::from_iter(scores);
    let numbers = Vec::from_iter(scores.iter().filter_map(|score| score.number()));
    match numbers.len() {
        0 => Some(Value::whole(scores.len() as u64)),
        all if all == scores.len() => Some(Value(numbers.iter().map(|value| &value.0).sum())),
        _ => None,
    }
}

/// Greater if `new` is better than `old`. No score is worse than any.
pub(crate) fn order(new: Option<&Score>, old: Option<&Score>, goal: Goal) -> Ordering {
    match new.zip(old) {
        Some((new, old)) => new.beats(old, goal).cmp(&old.beats(new, goal)),
        None => new.is_some().cmp(&old.is_some()),
    }
}

/// A relative score. Only 1 is shown as 100%.
pub(crate) fn percent(share: Option<f64>) -> String {
    let shown = |share: f64| if share < 1. { share.min(0.99999) } else { share };
    share.map_or("-".into(), |share| format!("{:.3}%", 100. * shown(share)))
}

/// A case's score, or why it has none.
pub(crate) fn show_result(case: &RecordedCase) -> String {
    let failure = || case.failure.map_or("failed".into(), |failure| failure.to_string());
    case.score.as_ref().map_or_else(failure, Score::to_string)
}

pub(crate) fn show_settings(settings: &Settings) -> String {
    Vec::from_iter(settings.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
}
