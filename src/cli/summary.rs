//! Outcomes in words.

use crate::config::time;
use crate::pipeline::{Outcome, State};

/// One case in one line.
pub(super) fn line(outcome: &Outcome) -> String {
    let label = outcome.label();
    let reason = outcome.error.as_ref().or(outcome.reason.as_ref()).map_or("", String::as_str);
    match outcome.state {
        State::Failed => return format!("error: {label}: {reason}"),
        State::Invalid => return format!("{label}: invalid: {reason}"),
        State::Missing => return format!("{label}: {reason}"),
        _ => {}
    }
    let standing = match (&outcome.objective, outcome.task) {
        (None, _) => "correct".into(),
        (Some(records), "sports") => format!("{records} records hold"),
        (Some(ratio), "disparity") => format!("D = {ratio}"),
        (Some(value), _) => format!("objective {value}"),
    };
    let proof = match &outcome.bound {
        Some(_) if outcome.optimal => Some("optimal".into()),
        bound => bound.as_ref().map(|bound| format!("bound {bound}")),
    };
    let estimate = outcome.points_estimate.map(|least| format!("at least {least} points"));
    let points = outcome.points.map(|points| format!("{points} points")).or(estimate);
    let time = (outcome.seconds > 0.).then(|| time::show(outcome.seconds));
    let parts: Vec<_> = [Some(standing), proof, points, time].into_iter().flatten().collect();
    let structure = outcome.structure.as_ref().map(|structure| format!(" ({structure})"));
    format!("{label}: {}{}", parts.join(", "), structure.unwrap_or_default())
}
