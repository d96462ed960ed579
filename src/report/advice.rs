//! Where the next hour of search should go.

use super::html::escape;
use super::{Entry, Numbered};
use crate::config::time;
use crate::pipeline::Outcome;

/// The open cases, with those that gained latest in their time first.
pub(super) fn section(entries: &[Numbered]) -> String {
    let lateness = |entry: &Entry| match entry.history.last() {
        Some(last) if entry.outcome.seconds > 0. => last.seconds / entry.outcome.seconds,
        _ => 1.,
    };
    let is_open =
        |outcome: &Outcome| !(outcome.optimal || outcome.full_marks || outcome.is_settled);
    let open = Vec::from_iter(entries.iter().filter(|(_, entry)| is_open(entry.outcome)));
    // Such a case has had single attempts, whose order tells nothing of what time would bring.
    let is_only_tried = |entry: &Entry| entry.outcome.seconds == 0. && !entry.history.is_empty();
    let mut ranked = Vec::from_iter(open.iter().filter(|(_, entry)| !is_only_tried(entry)));
    ranked.sort_by(|a, b| {
        let by_kind = a.1.outcome.practice.cmp(&b.1.outcome.practice);
        by_kind.then(lateness(b.1).total_cmp(&lateness(a.1)))
    });
    let items = ranked.iter().take(5).map(|(number, Entry { outcome, history, .. })| {
        let why = match history.last() {
            _ if !outcome.valid => "has no valid answer".into(),
            Some(last) => {
                let [last, all] = [last.seconds, outcome.seconds].map(time::show);
                format!("last improved after {last} of {all}")
            }
            None => "has not been searched yet".into(),
        };
        format!("<li><a href=\"#case-{number}\">{}</a> {why}</li>", escape(&outcome.label()))
    });
    let mut text = match open.len() {
        0 => "Every answer is proved optimal, has full marks or meets its target.".into(),
        count => format!("Still open: {count} of {} cases.", entries.len()),
    };
    if open.len() > ranked.len() {
        let count = open.len() - ranked.len();
        text += &format!(" <code>ansmith run</code> has yet to give {count} of them their time.");
    }
    let mut list = String::new();
    if !ranked.is_empty() {
        text += " Those that improved latest in their time are the likeliest to improve again.";
        list = format!("<ol>{}</ol>", String::from_iter(items));
    }
    format!("<section><h2>Where to search next</h2><p>{text}</p>{list}</section>\n")
}
