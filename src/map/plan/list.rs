//! Plans as lists: the contest's, `gpmetis`'s, or one of an old plan's labels.

use std::collections::HashSet;

use super::{Assignment, Form, Plan};
use crate::Fault;
use crate::map::{Instance, NOWHERE};
use crate::text::Numbers;

/// Each unit's label on a line.
pub(super) fn write(plan: &[u32], labels: &[String]) -> Vec<u8> {
    let mut text = Vec::with_capacity(3 * plan.len());
    for &district in plan {
        text.extend_from_slice(labels[district as usize].as_bytes());
        text.push(b'\n');
    }
    text
}

/// Numbers from 1 to K or, but for a contest grid, from 0 to K − 1.
pub(super) fn numbers(text: &[u8], instance: &Instance) -> Result<Plan, Fault> {
    let (mut numbers, k) = (Numbers::new(text), instance.graph.districts as u32);
    let start = numbers.clone();
    let what = |unit| format!("the district of {}", instance.unit(unit));
    let least = u32::from(instance.is_grid());
    let mut districts = numbers.many(instance.graph.units(), least..=k, what)?;
    numbers.finish()?;
    let zero = districts.iter().position(|&district| district == 0);
    if let Some(zero) = zero.filter(|_| districts.contains(&k)) {
        let cause = format!("districts run from 1 to {k} or from 0 to {}, not both", k - 1);
        return Err(start.fault_ahead(zero, format!("{} is 0, but {cause}", what(zero))));
    }
    let first = u32::from(zero.is_none());
    districts.iter_mut().for_each(|district| *district -= first);
    let labels = (first..first + k).map(|label| label.to_string()).collect();
    Ok(Plan::new(districts, labels, Form::List))
}

/// A list as [`write`] gives it, whatever its labels look like: they are the map's own, or K in all.
pub(super) fn as_written(text: &[u8], instance: &Instance, assignment: Assignment) -> Option<Plan> {
    let (text, units) = (str::from_utf8(text).ok()?.strip_suffix('\n')?, instance.graph.units());
    let lines = Some(Vec::from_iter(text.split('\n').take(units + 1)));
    let plan = assigned(&lines.filter(|lines| lines.len() == units)?, assignment)?;
    let count = plan.labels.len();
    let is_own = count == instance.graph.districts && count < units;
    (is_own || !instance.places(&plan.labels).contains(&NOWHERE)).then_some(plan)
}

/// Any label on each line, or any whole numbers, if the text is such a list and not a table.
pub(super) fn labels(text: &[u8], instance: &Instance, assignment: Assignment) -> Option<Plan> {
    let (text, units) = (str::from_utf8(text).ok()?, instance.graph.units());
    let lines = lines(text);
    if lines.len() == units {
        let is_table = lines[0] == instance.names.attribute || are_rows(&lines, instance);
        return assigned(&lines, assignment).filter(|_| !is_table);
    }
    let numeric = text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    let numbers = Vec::from_iter(text.split_whitespace().take(if numeric { units + 1 } else { 0 }));
    // A table of half the units has as many numbers as a list has.
    let is_list = numbers.len() == units && !(assignment.partial && are_rows(&lines, instance));
    is_list.then(|| assigned(&numbers, assignment))?
}

fn assigned(labels: &[&str], mut assignment: Assignment) -> Option<Plan> {
    labels.iter().enumerate().try_for_each(|(unit, label)| assignment.set(unit, label)).ok()?;
    assignment.finish(Form::List).ok()
}

fn lines(text: &str) -> Vec<&str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// Whether these lines are a table's. Most of its rows differ, and start with an id or are too many
/// to be labels.
fn are_rows(lines: &[&str], instance: &Instance) -> bool {
    let rows: HashSet<&str> = lines.iter().copied().filter(|line| has_cells(line)).collect();
    let starts_with_id = |row: &&&str| {
        let cuts = row.match_indices([',', ';', '|', '\t', ' ']).take(8);
        cuts.map(|(at, _)| row[..at].trim_matches('"')).any(|id| instance.names.find(id).is_some())
    };
    2 * rows.len() > lines.len()
        && (rows.len() > instance.graph.districts
            || 2 * rows.iter().filter(starts_with_id).count() > rows.len())
}

/// Whether a line could be a row. One of three numbers or more is a part of a list.
fn has_cells(line: &str) -> bool {
    let words = line.split_whitespace().take(3).count();
    let is_numbers =
        || line.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    line.contains([',', ';', '|']) || words == 2 || words > 2 && !is_numbers()
}

/// Whether a text that is no list is meant as a table.
pub(super) fn is_table(text: &[u8], instance: &Instance) -> bool {
    let text = text.trim_ascii_end();
    let start = memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
    memchr::memchr3(b',', b';', b'|', text).is_some()
        || start > 0 && text[start..].trim_ascii_start().contains(&b'\t')
        || are_rows(&lines(&String::from_utf8_lossy(text)), instance)
}
