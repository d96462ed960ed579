//! Labels that are probably not what their writer meant. They are read as they stand, since any
//! text can be a label, and the user is warned.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::some_of;
use crate::task::Input;
use crate::text::quote;

/// What R, pandas, databases and spreadsheets write for a missing value, in lower case.
const MISSING: [&str; 9] =
    ["na", "n/a", "#n/a", "<na>", "nan", "null", "#ref!", "#value!", "#div/0!"];

/// Warns of the `labels` in `source` that mark a missing value, or that look like another.
pub(super) fn warn(labels: &[String], source: &str, input: &Input) {
    let (mut first_with_look, mut alike) = (HashMap::new(), Vec::new());
    for label in labels {
        let (look, quoted) = (look(label), || quote(label.as_bytes()));
        if MISSING.contains(&&*look) {
            input.warn(format!(
                "in {source}, {} is a label like any other; leave the cell blank for none",
                quoted()
            ));
        }
        let first = *first_with_look.entry(look).or_insert(label);
        if first != label {
            alike.push(format!("{} and {}", quote(first.as_bytes()), quoted()));
        }
    }
    if let count @ 1.. = alike.len() {
        let pairs = some_of(alike, count);
        input.warn(format!("in {source}, labels that look alike count as different: {pairs}"));
    }
}

/// A label without its letter case, its spacing, a last full stop, and the way in which its
/// letters are encoded.
fn look(label: &str) -> String {
    let plain = String::from_iter(label.nfkc()).to_lowercase();
    Vec::from_iter(plain.trim_end_matches('.').split_whitespace()).join(" ")
}
