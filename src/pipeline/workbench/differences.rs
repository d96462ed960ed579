//! What was changed between two runs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;

use crate::store::RecordedRun;

/// Further files are only counted.
const MOST_FILES_NAMED: usize = 3;

/// Each difference in a few words, such as `solve.py` or `temperature 1.5 → 3`.
pub(crate) fn differences(old: &RecordedRun, new: &RecordedRun) -> Vec<String> {
    let mut all = Vec::new();
    if let Some((old, new)) = old.code.as_ref().zip(new.code.as_ref()) {
        all.extend(differing(&old.sources, &new.sources).cloned());
        if all.len() > MOST_FILES_NAMED + 1 {
            let more = all.split_off(MOST_FILES_NAMED).len();
            all.push(format!("{more} more files"));
        }
        all.extend(arguments(&old.command, &new.command));
        all.extend(values(&old.env, &new.env));
    }
    // A run of format 1 has no code, and a version that was worked out in another way.
    if all.is_empty() && old.version != new.version && old.code.is_some() == new.code.is_some() {
        all.push("the program".into());
    }
    all.extend(values(&old.settings, &new.settings));

    let olds = HashMap::<_, _>::from_iter(old.cases.iter().map(|case| (&case.case, case)));
    let mut pairs = new.cases.iter().filter_map(|new| Some((*olds.get(&new.case)?, new)));
    all.extend(pairs.clone().any(|(old, new)| old.seed != new.seed).then(|| "the seeds".into()));
    all.extend(pairs.find_map(|(old, new)| {
        let (old, new) = (old.attempt.as_ref()?.limit, new.attempt.as_ref()?.limit);
        (old != new).then(|| format!("the limit {old} s → {new} s"))
    }));
    all
}

fn differing<'a, V: PartialEq>(
    old: &'a BTreeMap<String, V>,
    new: &'a BTreeMap<String, V>,
) -> impl Iterator<Item = &'a String> {
    let names = BTreeSet::from_iter(old.keys().chain(new.keys()));
    names.into_iter().filter(|&name| old.get(name) != new.get(name))
}

fn values<V: PartialEq + Display>(
    old: &BTreeMap<String, V>,
    new: &BTreeMap<String, V>,
) -> Vec<String> {
    let show = |value: Option<&V>| value.map_or("unset".into(), V::to_string);
    let change = |name| format!("{name} {} → {}", show(old.get(name)), show(new.get(name)));
    differing(old, new).map(change).collect()
}

/// The stretch of a command that differs.
fn arguments(old: &[String], new: &[String]) -> Option<String> {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[same_start..], &new[same_start..]);
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let [before, after] = [old, new].map(|words| words[..words.len() - same_end].join(" "));
    (old != new).then(|| format!("the arguments `{before}` → `{after}`"))
}
