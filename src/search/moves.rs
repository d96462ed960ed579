//! What each kind of move achieved in a search.

use serde::{Deserialize, Serialize};

/// One kind of move, over all threads. The fields are keys of the JSON and of the checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveRecord {
    pub name: String,
    /// Its part of all the moves' time, from 0 to 1.
    pub share: f64,
    pub tries: u64,
    pub accepted: u64,
    /// The sum of its improvements to the score.
    pub gain: f64,
}

impl MoveRecord {
    pub const HEADINGS: [&str; 5] = ["move", "share", "tries", "accepted", "gain"];

    /// A line for each kind, for a log.
    pub fn lines(all: &[Self]) -> impl Iterator<Item = String> {
        all.iter().map(|kind| {
            let [name, share, tries, accepted, gain] = kind.row(all);
            format!("{name}: {share} of the time, {tries} tries, {accepted} accepted, {gain} of the gain")
        })
    }

    /// Its row in a table. The gain is shown as a part of that of `all`.
    pub fn row(&self, all: &[Self]) -> [String; 5] {
        let percent = |part: f64, whole: f64| match 100. * part / whole {
            percent if !percent.is_normal() => "0%".into(),
            percent if percent < 0.001 => "<0.001%".into(),
            percent if percent < 1. => format!("{percent:.3}%"),
            percent => format!("{percent:.1}%"),
        };
        [
            self.name.clone(),
            percent(self.share, 1.),
            self.tries.to_string(),
            percent(self.accepted as f64, self.tries as f64),
            percent(self.gain, all.iter().map(|kind| kind.gain).sum()),
        ]
    }
}
