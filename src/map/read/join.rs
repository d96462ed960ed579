//! More attributes from a CSV file, joined by id.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use csv::ByteRecord;

use crate::Fault;
use crate::map::attributes::{Attributes, JoinedTable};
use crate::map::names::{Names, bare_id};
use crate::map::options::MapOptions;
use crate::map::rows::{HEAD, Rows, disarmed, filled, headed, not_utf8};
use crate::map::{counted, json, some_of};
use crate::task::Input;
use crate::text::{self, quote};

/// What the Census Bureau's tables call the column of ids, whatever its shapes call it.
const CENSUS_IDS: [&str; 2] = ["GEO_ID", "GEOID"];

/// The units' attributes with the columns of the table at `path`, which replace any of the same name.
pub(super) fn join(
    own: &Attributes,
    names: &Names,
    path: &Path,
    input: &Input,
    options: &MapOptions,
) -> Result<Attributes, Fault> {
    let bytes = input.read_file(path)?;
    let table = &text::decode(&bytes);
    joined(own, names, (path, table), options, &|warning| input.warn(warning)).map_err(|fault| {
        let also = not_utf8(table).map(|why| format!("; {why}")).unwrap_or_default();
        Fault::at(path, format!("{fault}{also}"))
    })
}

fn joined(
    own: &Attributes,
    names: &Names,
    (path, table): (&Path, &[u8]),
    options: &MapOptions,
    warn: &dyn Fn(String),
) -> Result<Attributes, Fault> {
    let rows = Rows::new(table)?;
    let head = Vec::from_iter(rows.iter().take(HEAD));
    let find = |heading| {
        let mut wide = head.iter().enumerate().filter(|(_, row)| filled(row) > 1);
        wide.find_map(|(at, row)| Some((at, headed(row, heading)?)))
    };
    let id = options.table_id.as_deref().unwrap_or(&names.attribute);
    let usual = CENSUS_IDS.into_iter().filter(|_| options.table_id.is_none());
    let Some((at, id_column)) = [id].into_iter().chain(usual).find_map(find) else {
        let header = head.iter().find(|row| filled(row) > 1).cloned().unwrap_or_default();
        return Err(Fault::new(format!(
            "the table has no column `{id}` to join on (see --id and --table-id); it has {}",
            if header.is_empty() {
                "no two columns".into()
            } else {
                some_of(header.iter().map(quote), header.len())
            }
        )));
    };
    let (header, records) = (&head[at], matched(rows, at, id_column, names, warn)?);

    let mut joined = Attributes::default();
    let (mut columns, mut headings, mut ambiguous) = (Vec::new(), Vec::new(), Vec::new());
    for (column, heading) in header.iter().enumerate().filter(|&(column, _)| column != id_column) {
        let is_garbled = str::from_utf8(heading).is_err();
        let heading = String::from_utf8_lossy(heading.trim_ascii());
        if heading.is_empty() || heading == names.attribute {
            continue;
        }
        let cells = || records.iter().map(move |record| cell(record, column));
        if let Some(cell) = points_for_thousands(cells()) {
            let why = format!(
                "`{heading}` has {}, which may be a fraction, or have a point between its \
                 thousands; save the numbers with no separator, or with other than three decimals",
                quote(cell)
            );
            if options.population.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&heading)) {
                return Err(Fault::new(format!("the population {why}")));
            }
            ambiguous.push((heading.to_string(), Fault::at(path, why)));
        }
        if let Some(earlier) = headings.iter().position(|earlier| *earlier == heading) {
            columns[earlier] = None;
            joined.unreadable.push((heading.to_string(), "heads two columns of the table".into()));
            columns.push(None);
        } else if is_garbled || cells().any(|cell| str::from_utf8(cell).is_err()) {
            let why = "of the table is not UTF-8; save the table as UTF-8";
            joined.unreadable.push((heading.to_string(), why.into()));
            columns.push(None);
        } else {
            let is_number = |cell| serde_json::from_slice::<f64>(cell).is_ok();
            let numeric = cells().all(|cell| cell.is_empty() || is_number(cell));
            columns.push(Some((json::string(&heading), column, numeric)));
        }
        headings.push(heading);
    }
    let stays = |name: &str| !headings.iter().any(|heading| heading == name);
    joined.unreadable.extend(own.unreadable.iter().filter(|(name, _)| stays(name)).cloned());
    for (unit, record) in records.iter().enumerate() {
        let object = own.object(unit);
        let kept = object.entries().filter(|(key, _)| stays(key));
        let kept = kept.map(|(key, value)| (Cow::from(json::string(key)), value.get().into()));
        joined.push(kept.chain(columns.iter().flatten().map(|(key, column, numeric)| {
            let value = match String::from_utf8_lossy(cell(record, *column)) {
                text if text.is_empty() => "null".into(),
                text if *numeric => text,
                text => json::string(&text).into(),
            };
            (key.into(), value)
        })));
    }
    joined.table = Some(JoinedTable {
        path: path.into(),
        headings: headings.into_iter().map(Cow::into_owned).collect(),
        lines: rows.lines(&records),
        ambiguous,
        garbled: not_utf8(table)
            .filter(|_| header.iter().any(|heading| str::from_utf8(heading).is_err()))
            .map(|why| Fault::at(path, why)),
    });
    Ok(joined)
}

/// A cell such as `1.200`, if every cell reads as a whole number with points between its thousands.
fn points_for_thousands<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> Option<&'a [u8]> {
    let is_grouped = |cell: &[u8]| {
        let mut groups = cell.split(|&byte| byte == b'.');
        groups.next().is_some_and(|first| first.len() <= 3)
            && groups.all(|group| group.len() == 3)
            && !cell.starts_with(b"0.")
    };
    cells.clone().find(|cell| cell.contains(&b'.')).filter(|_| cells.clone().all(is_grouped))
}

fn cell(record: &ByteRecord, column: usize) -> &[u8] {
    record.get(column).unwrap_or_default().trim_ascii()
}

/// Each unit's row, among those below the `header`.
fn matched(
    rows: Rows,
    header: usize,
    id_column: usize,
    names: &Names,
    warn: &dyn Fn(String),
) -> Result<Vec<ByteRecord>, Fault> {
    // A bare id that two units share names neither.
    let mut bare: HashMap<String, Option<usize>> = HashMap::new();
    for unit in 0..names.count() {
        bare.entry(bare_id(&names.of(unit)).into())
            .and_modify(|own| *own = None)
            .or_insert(Some(unit));
    }
    let (mut records, mut strangers, mut respelt) = (vec![None; names.count()], Vec::new(), None);
    let mut below = rows.iter().skip(header);
    let width = below.next().map_or(0, |header| header.len());
    for row in below {
        let id = String::from_utf8_lossy(cell(&row, id_column)).into_owned();
        let exact = names.find(disarmed(&id).unwrap_or(&id));
        let alike = || bare.get(bare_id(&id)).copied().flatten().filter(|_| !id.is_empty());
        let Some(unit) = exact.or_else(alike) else {
            // The Census Bureau's tables have a second header, which describes the columns.
            strangers.extend((id != "Geography" && id != "id").then(|| quote(id.as_bytes())));
            continue;
        };
        if (width..row.len()).any(|column| !cell(&row, column).is_empty()) {
            let cause = format!("this row has {} cells, but the header has {width}", row.len());
            return Err(rows.fault(&row, cause));
        }
        if records[unit].is_some() {
            return Err(rows.fault(&row, format!("unit {} is repeated", names.quoted(unit))));
        }
        if exact.is_none() {
            respelt.get_or_insert((id, unit));
        }
        records[unit] = Some(row);
    }
    let unknown = format!(
        "the table has {} with the id of no unit: {}",
        counted(strangers.len(), "row"),
        some_of(strangers.iter().cloned(), strangers.len())
    );
    let missing = Vec::from_iter((0..names.count()).filter(|&unit| records[unit].is_none()));
    if !missing.is_empty() {
        let ids = some_of(missing.iter().map(|&unit| names.quoted(unit)), missing.len());
        let others = if strangers.is_empty() { String::new() } else { format!("; {unknown}") };
        let units = counted(missing.len(), "unit");
        return Err(Fault::new(format!("there is no row for {units}: {ids}{others}")));
    }
    if let Some((id, unit)) = respelt {
        let prefixed = id.contains("US") != names.of(unit).contains("US");
        let how = if prefixed {
            "by the Census Bureau's prefix"
        } else {
            "by leading zeros or a final .0"
        };
        let (id, own) = (quote(id.as_bytes()), names.quoted(unit));
        warn(format!("the table's ids differ from the map's {how}: {id} is taken as {own}"));
    }
    if !strangers.is_empty() {
        warn(unknown);
    }
    Ok(records.into_iter().flatten().collect())
}
