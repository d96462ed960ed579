//! Plans as tables of ids and districts.

use csv::ByteRecord;

use super::{Assignment, Form, Plan};
use crate::Fault;
use crate::map::counted;
use crate::map::names::Names;
use crate::map::rows::{HEAD, Rows, disarmed, filled, harmless, headed, not_utf8};

/// What other tools call the column of districts, in lower case and without digits. The last are
/// the Census Bureau's.
const DISTRICT_HEADINGS: &str =
    "district assignment dist part partition label cd cdfp sldust sldlst sldu sldl";

/// What the Census Bureau's assignment files call the column of ids.
const ID_HEADINGS: &str = "blockid geoid";

/// The heading of the ids, which must differ from `district` by more than its letter case.
fn id_heading(names: &Names) -> String {
    let is_taken = names.attribute.trim().eq_ignore_ascii_case("district");
    format!("{}{}", if is_taken { "old_" } else { "" }, names.attribute)
}

/// A header, and a row for each unit.
pub(super) fn write(plan: &[u32], labels: &[String], names: &Names) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    _ = table.write_record([&*harmless(&id_heading(names)), "district"]);
    for (unit, &district) in plan.iter().enumerate() {
        let label = labels.get(district as usize).map_or("", String::as_str);
        _ = table.write_record([&*harmless(&names.of(unit)), &*harmless(label)]);
    }
    table.into_inner().unwrap_or_default()
}

/// A table as [`write`] gives it, whatever its ids and labels look like.
pub(super) fn as_written(text: &[u8], mut assignment: Assignment) -> Option<Plan> {
    let names = assignment.names;
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(text);
    let mut row = csv::StringRecord::new();
    rows.read_record(&mut row).ok()?;
    let id = row.get(0).filter(|_| row.len() == 2 && &row[1] == "district")?;
    // The reader drops a byte-order mark, even if it belongs to the attribute's name.
    let is_heading = |own: &str| {
        harmless(own).trim_start_matches('\u{feff}') == id.trim_start_matches('\u{feff}')
    };
    (is_heading(&id_heading(names)) || is_heading(&names.attribute)).then_some(())?;
    for unit in 0..names.count() {
        (rows.read_record(&mut row).ok()? && row[0] == *harmless(&names.of(unit))).then_some(())?;
        assignment.set(unit, disarmed(&row[1]).unwrap_or(&row[1])).ok()?;
    }
    assignment.finish(Form::Table).ok().filter(|_| matches!(rows.read_record(&mut row), Ok(false)))
}

/// Reads a table from any tool.
pub(super) fn read(text: &[u8], assignment: Assignment) -> Result<Plan, Fault> {
    read_rows(Rows::new(text)?, assignment).map_err(|fault| match not_utf8(text) {
        Some(why) => Fault::new(format!("{fault}; {why}")),
        None => fault,
    })
}

fn read_rows(rows: Rows, mut assignment: Assignment) -> Result<Plan, Fault> {
    let names = assignment.names;
    let find = |cell: &[u8]| {
        let cell = str::from_utf8(cell).ok()?;
        let spellings =
            [disarmed(cell), Some(cell), Some(cell.trim()), cell.trim().strip_suffix(".0")];
        spellings.into_iter().flatten().find_map(|id| names.find(id))
    };
    let Layout { skipped, width, columns: [id_column, label_column] } = layout(rows, names, &find)?;
    for row in rows.iter().skip(skipped) {
        let fault = |cause| rows.fault(&row, cause);
        let id = row.get(id_column).unwrap_or_default();
        let unit = find(id).ok_or_else(|| fault(names.stranger(id)))?;
        if row.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
            return Err(fault(format!("this row has {} cells, not {width}", row.len())));
        }
        let label = str::from_utf8(row.get(label_column).unwrap_or_default());
        let label = label.map_err(|_| fault("the label cannot be read".into()))?;
        assignment.set(unit, disarmed(label).unwrap_or(label)).map_err(fault)?;
    }
    Ok(Plan { is_spaced: rows.is_spaced(), ..assignment.finish(Form::Table)? })
}

struct Layout {
    /// How many rows are titles and header.
    skipped: usize,
    width: usize,
    /// Those of the ids and of the districts.
    columns: [usize; 2],
}

/// The column that has the earliest of these `headings`, whatever year or number goes with it.
fn usually_headed(row: &ByteRecord, headings: &str, but: Option<usize>) -> Option<usize> {
    let others = || (0..row.len()).filter(|&column| Some(column) != but);
    headings.split(' ').find_map(|heading| {
        let is = |cell: &[u8]| cell.trim_ascii().eq_ignore_ascii_case(heading.as_bytes());
        let mut numbered = others().filter(|&column| {
            is(&Vec::from_iter(row[column].iter().copied().filter(|byte| !byte.is_ascii_digit())))
        });
        // Of `CD116` and `CD118`, neither is chosen.
        let only = numbered.next().filter(|_| numbered.next().is_none());
        others().find(|&column| is(&row[column])).or(only)
    })
}

fn layout(
    rows: Rows,
    names: &Names,
    find: &dyn Fn(&[u8]) -> Option<usize>,
) -> Result<Layout, Fault> {
    let head = Vec::from_iter(rows.iter().take(HEAD));
    let headings = |row: &ByteRecord| {
        let id = headed(row, &id_heading(names)).or_else(|| headed(row, &names.attribute));
        let id = id.or_else(|| usually_headed(row, ID_HEADINGS, None));
        (id, usually_headed(row, DISTRICT_HEADINGS, id))
    };
    for (at, row) in head.iter().enumerate() {
        if let (Some(id), Some(district)) = headings(row) {
            return Ok(Layout { skipped: at + 1, width: row.len(), columns: [id, district] });
        }
        if row.iter().any(|cell| find(cell).is_some()) {
            break;
        }
    }
    let titles = head.iter().take_while(|row| filled(row) < 2 && find(&row[0]).is_none()).count();
    let Some((first, rest)) = head[titles..].split_first() else {
        return Ok(Layout { skipped: 0, width: 2, columns: [0, 1] });
    };
    let has_text = |&column: &usize| {
        head[titles..].iter().any(|row| row.get(column).is_some_and(|c| !c.trim_ascii().is_empty()))
    };
    let [left, right] = match Vec::from_iter((0..first.len()).filter(has_text))[..] {
        [left, right] => [left, right],
        // The first units may all have a blank.
        [0] if first.len() == 2 => [0, 1],
        ref used => {
            return Err(Fault::new(format!(
                "the table has {}; head the two that count `{}` and `district`",
                counted(used.len(), "column"),
                id_heading(names)
            )));
        }
    };
    let (id, district) = headings(first);
    let is_data = id.is_none()
        && (find(&first[left]).is_some()
            || !first[left].is_empty() && first[left].iter().all(u8::is_ascii_digit)
            || rest.iter().any(|row| row.get(right) == first.get(right)));
    let is_turned = !is_data && (id == Some(right) || district == Some(left));
    let columns = if is_turned { [right, left] } else { [left, right] };
    Ok(Layout { skipped: titles + usize::from(!is_data), width: first.len(), columns })
}
