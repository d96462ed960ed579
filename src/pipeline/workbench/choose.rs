//! Which recorded runs a user means.

use std::collections::BTreeSet;

use crate::config::settings::unknown;
use crate::store::RecordedRun;

/// The latest run, after the same solver's run before it.
pub(crate) fn latest_pair(runs: &[RecordedRun]) -> Option<[&RecordedRun; 2]> {
    let (b, earlier) = runs.split_last()?;
    let a = earlier.iter().rfind(|run| run.solver == b.solver).or(earlier.last())?;
    Some([a, b])
}

/// The runs called `a` and `b`; without `b`, the latest.
pub(crate) fn named_pair<'a>(
    runs: &'a [RecordedRun],
    a: &str,
    b: Option<&str>,
    warn: &dyn Fn(String),
) -> Result<[&'a RecordedRun; 2], String> {
    let a = named(runs, a, warn)?;
    let b = b.map_or_else(|| Ok(latest_of_each(runs.iter())), |b| named(runs, b, warn))?;
    let pairs = a.iter().flat_map(|&a| b.iter().map(move |&b| [a, b]));
    let alike = Vec::from_iter(pairs.filter(|[a, b]| a.solver == b.solver));
    match (&a[..], &b[..], &alike[..]) {
        (&[a], &[b], _) | (_, _, &[[a, b]]) => Ok([a, b]),
        _ => Err(several(&[a, b].concat())),
    }
}

/// The run called `name`, or without one the latest. Where that leaves a choice, one that has
/// `case` is meant.
pub(crate) fn named_run<'a>(
    runs: &'a [RecordedRun],
    name: Option<&str>,
    case: Option<&str>,
    warn: &dyn Fn(String),
) -> Result<&'a RecordedRun, String> {
    if runs.is_empty() {
        return Err("no such run is recorded yet; `ansmith try` records one".into());
    }
    let fits = |run: &&RecordedRun| case.is_none_or(|case| run.case(case).is_some());
    let found = match name {
        Some(name) => Vec::from_iter(named(runs, name, warn)?.into_iter().filter(fits)),
        None => Vec::from_iter(runs.iter().rfind(fits)),
    };
    match (&found[..], name, case.unwrap_or_default()) {
        ([run], ..) => Ok(run),
        ([], Some(name), case) => Err(format!("the run `{name}` has no attempt at `{case}`")),
        ([], None, case) => Err(format!("no run has an attempt at `{case}`")),
        _ => Err(several(&found)),
    }
}

/// For each solver, its latest run with this name. A number means the run with that number before
/// any with that label, so that no label can hide a run.
fn named<'a>(
    runs: &'a [RecordedRun],
    name: &str,
    warn: &dyn Fn(String),
) -> Result<Vec<&'a RecordedRun>, String> {
    let is_called =
        |run: &RecordedRun, own: &str| name == own || name == format!("{own}:{}", run.solver);
    let has_label = |run: &&RecordedRun| run.label.as_ref().is_some_and(|own| is_called(run, own));
    let labelled = latest_of_each(runs.iter().filter(has_label));
    match (runs.iter().find(|run| is_called(run, &run.number.to_string())), &labelled[..]) {
        (Some(run), _) => {
            if let Some(other) = labelled.iter().find(|other| other.number != run.number) {
                let (number, other) = (run.number, other.number);
                warn(format!(
                    "`{name}` means run {number}; the run with that label is run {other}"
                ));
            }
            Ok(vec![run])
        }
        (None, []) => {
            let names = Vec::from_iter(runs.iter().map(RecordedRun::name));
            Err(unknown("run", name, names.iter().map(String::as_str)))
        }
        (None, _) => Ok(labelled),
    }
}

fn latest_of_each<'a>(
    runs: impl DoubleEndedIterator<Item = &'a RecordedRun>,
) -> Vec<&'a RecordedRun> {
    let mut seen = BTreeSet::new();
    runs.rev().filter(|run| seen.insert(&run.solver)).collect()
}

fn several(runs: &[&RecordedRun]) -> String {
    let solvers =
        Vec::from_iter(BTreeSet::from_iter(runs.iter().map(|run| &*run.solver))).join(", ");
    format!("several solvers have such a run ({solvers}); choose with --solver, or as LABEL:SOLVER")
}
