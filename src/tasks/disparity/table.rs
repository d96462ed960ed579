//! Plans as tables of ids and districts.

use std::borrow::Cow;
use std::collections::HashMap;

use csv::ByteRecord;

use super::answer::Plan;
use super::input::Names;
use crate::Fault;
use crate::text::{self, quote};

/// No table has a line this long, and one would be held in memory twice.
const LONGEST_LINE: usize = 1 << 20;

/// What other tools call the column of districts.
const DISTRICT_HEADINGS: [&str; 6] = ["district", "assignment", "dist", "part", "partition", "cd"];

/// A header, and a row for each unit.
pub(super) fn write(plan: &[u32], names: &Names) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    _ = table.write_record([&*harmless(&names.attribute), "district"]);
    let mut digits = itoa::Buffer::new();
    for (unit, district) in plan.iter().enumerate() {
        _ = table.write_record([&*harmless(&names.of(unit)), digits.format(district + 1)]);
    }
    table.into_inner().unwrap_or_default()
}

/// Whether a spreadsheet would run this cell, with any apostrophes before it taken off.
fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    let number = cell.strip_prefix('-').is_some_and(|rest| {
        !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    });
    !number
        && (cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']))
}

fn harmless(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// Reads a table from any tool. It must give every unit one of `districts` labels.
pub(super) fn read(text: &[u8], names: &Names, districts: usize) -> Result<Plan, Fault> {
    if text.split(|&byte| byte == b'\n' || byte == b'\r').any(|line| line.len() > LONGEST_LINE) {
        return Err(Fault::new("a line of the table is longer than 1 MiB"));
    }
    let find = |cell: &[u8]| {
        let cell = String::from_utf8_lossy(cell);
        let disarmed = cell.strip_prefix('\'').filter(|rest| is_formula(rest));
        [disarmed, Some(&cell), Some(cell.trim())]
            .into_iter()
            .flatten()
            .find_map(|id| names.find(id))
    };
    let delimiter = delimiter(text);
    let head: Vec<_> = rows(text, delimiter).take(20).collect();
    let (skipped, [id_column, district_column]) = layout(&head, names, &find)?;

    let mut plan = vec![u32::MAX; names.count()];
    let mut labels: HashMap<Vec<u8>, u32> = HashMap::new();
    for row in rows(text, delimiter).skip(skipped) {
        let fault = |cause: String| {
            let start = row.position().map_or(0, |position| position.byte() as usize);
            let blank = text[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            text::fault_at(text, start + blank, cause)
        };
        let id = row.get(id_column).unwrap_or_default();
        let unit = find(id).ok_or_else(|| fault(stranger(id, names)))?;
        let label = row.get(district_column).unwrap_or_default().trim_ascii();
        if label.is_empty() {
            return Err(fault(format!("unit {} has no district", quote(id))));
        }
        let next = labels.len() as u32;
        let district = labels.get(label).copied().unwrap_or(next);
        if district == next {
            labels.insert(label.to_vec(), next);
        }
        if std::mem::replace(&mut plan[unit], district) != u32::MAX {
            return Err(fault(format!("unit {} is repeated", quote(id))));
        }
    }
    let mut missing = (0..plan.len()).filter(|&unit| plan[unit] == u32::MAX);
    if let Some(unit) = missing.next() {
        let others = Some(missing.count()).filter(|&others| others > 0);
        let others = others.map(|others| format!(", as are {others} more")).unwrap_or_default();
        let unit = quote(names.of(unit).as_bytes());
        return Err(Fault::new(format!("unit {unit} is missing from the table{others}")));
    }
    let plan = in_label_order(plan, labels);
    if plan.labels.len() != districts {
        let mut sizes = Vec::from_iter(plan.labels.iter().map(|label| (0, label)));
        plan.districts.iter().for_each(|&district| sizes[district as usize].0 += 1);
        sizes.sort_by_key(|&(units, _)| units);
        let (found, rarest) = (sizes.len(), sizes.iter().take(5).map(|(_, l)| quote(l.as_bytes())));
        return Err(Fault::new(format!(
            "the table has {found} districts, but must have {districts}; those with fewest units are {}",
            Vec::from_iter(rarest).join(", ")
        )));
    }
    Ok(plan)
}

/// The rows that are not blank.
fn rows(text: &[u8], delimiter: u8) -> impl Iterator<Item = ByteRecord> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true);
    // Reading flexible rows of bytes from memory cannot fail.
    let rows = format.from_reader(text).into_byte_records().flatten();
    rows.filter(|row| !row.as_slice().trim_ascii().is_empty())
}

fn filled(row: &ByteRecord) -> usize {
    row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count()
}

/// The one that splits most of the first rows.
fn delimiter(text: &[u8]) -> u8 {
    let head = &text[..text.len().min(LONGEST_LINE)];
    let splits = |&delimiter: &u8| rows(head, delimiter).take(20).filter(|r| filled(r) > 1).count();
    [b',', b';', b'\t'].into_iter().max_by_key(splits).unwrap_or(b',')
}

/// How many rows are titles and header, and the columns of the ids and the districts.
fn layout(
    head: &[ByteRecord],
    names: &Names,
    find: &dyn Fn(&[u8]) -> Option<usize>,
) -> Result<(usize, [usize; 2]), Fault> {
    let titles = head.iter().take_while(|row| filled(row) < 2 && find(&row[0]).is_none()).count();
    let Some((first, rest)) = head[titles..].split_first() else { return Ok((0, [0, 1])) };
    let column = |heading: &str| {
        first.iter().position(|cell| cell.trim_ascii().eq_ignore_ascii_case(heading.as_bytes()))
    };
    let district = DISTRICT_HEADINGS.into_iter().find_map(column);
    let id = column(&names.attribute);
    if let Some((id, district)) = id.zip(district).filter(|(id, district)| id != district) {
        return Ok((titles + 1, [id, district]));
    }
    let has_text = |&column: &usize| {
        head[titles..].iter().any(|row| row.get(column).is_some_and(|c| !c.trim_ascii().is_empty()))
    };
    let used = Vec::from_iter((0..first.len()).filter(has_text));
    let [left, right] = used[..] else {
        return Err(Fault::new(format!(
            "the table has {} columns; head the two that count `{}` and `district`",
            used.len(),
            names.attribute
        )));
    };
    let is_data = id.is_none()
        && (find(&first[left]).is_some()
            || !first[left].is_empty() && first[left].iter().all(u8::is_ascii_digit)
            || rest.iter().any(|row| row.get(right) == first.get(right)));
    Ok(match is_data {
        true => (titles, [left, right]),
        false if id == Some(right) || district == Some(left) => (titles + 1, [right, left]),
        false => (titles + 1, [left, right]),
    })
}

/// Why `id` names no unit, as far as one can tell.
fn stranger(id: &[u8], names: &Names) -> String {
    let shortened = String::from_utf8_lossy(id.trim_ascii());
    let mut all = (0..names.count()).map(|unit| names.of(unit));
    let hint = match all.find(|name| name.trim_start_matches('0') == shortened) {
        Some(name) => format!("it may be {name:?} with its leading zeros lost"),
        None => format!(
            "units are named by `{}` (see --id), such as {}",
            names.attribute,
            quote(names.of(0).as_bytes())
        ),
    };
    format!("unit {} is unknown; {hint}", quote(id))
}

/// Renumbers the districts so that labels 1 to K keep their numbers.
fn in_label_order(mut districts: Vec<u32>, labels: HashMap<Vec<u8>, u32>) -> Plan {
    let readable = |(label, old): (Vec<u8>, u32)| (String::from_utf8_lossy(&label).into(), old);
    let mut labels: Vec<(String, u32)> = labels.into_iter().map(readable).collect();
    labels.sort_by_cached_key(|(label, old)| (text::natural(label), *old));
    let mut new = vec![0; labels.len()];
    labels.iter().zip(0..).for_each(|((_, old), place)| new[*old as usize] = place);
    districts.iter_mut().for_each(|district| *district = new[*district as usize]);
    Plan { districts, labels: labels.into_iter().map(|(label, _)| label).collect(), is_table: true }
}
