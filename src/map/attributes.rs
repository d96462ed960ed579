//! The attributes of the units, whatever format they came in.

use std::path::PathBuf;

use serde_json::value::RawValue;

use super::json::Object;
use crate::os::threads;
use crate::{Fault, text};

/// One attribute's value for each unit.
pub(super) type Column<'a> = Vec<Option<&'a RawValue>>;

/// A JSON object for each unit, kept as text and parsed when an attribute is asked for. A grid
/// and a METIS graph have none.
#[derive(Default)]
pub(super) struct Attributes {
    text: String,
    ends: Vec<usize>,
    /// The attributes that are left out because they cannot be read, each with the reason.
    pub unreadable: Vec<(String, String)>,
    pub table: Option<JoinedTable>,
}

/// What messages need to know of the table that some attributes came from.
pub(super) struct JoinedTable {
    pub path: PathBuf,
    pub headings: Vec<String>,
    /// The line of each unit's row.
    pub lines: Vec<usize>,
    /// The columns that can be read as two different sets of numbers, and why.
    pub ambiguous: Vec<(String, Fault)>,
    /// Why a column may not be found, if a heading could not be read.
    pub garbled: Option<Fault>,
}

impl Attributes {
    /// Adds a unit. `object` is a JSON object.
    pub fn push_object(&mut self, object: &str) {
        self.text += object;
        self.ends.push(self.text.len());
    }

    /// Adds a unit with these keys and values, both written as JSON.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) {
        self.text.push('{');
        for (at, (key, value)) in entries.into_iter().enumerate() {
            self.text.extend([if at == 0 { "" } else { "," }, key.as_ref(), ":", value.as_ref()]);
        }
        self.push_object("}");
    }

    pub fn units(&self) -> usize {
        self.ends.len()
    }

    /// A unit's object as text.
    pub fn row(&self, unit: usize) -> &str {
        &self.text[unit.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[unit]]
    }

    pub fn object(&self, unit: usize) -> Object<'_> {
        let row = (unit < self.units()).then(|| self.row(unit));
        row.and_then(|row| serde_json::from_str(row).ok()).unwrap_or_default()
    }

    /// The columns with these names, in one pass. One that no unit has is None.
    pub fn columns<const N: usize>(&self, names: [Option<&str>; N]) -> [Option<Column<'_>>; N] {
        const BATCH: usize = 4096;
        let starts = Vec::from_iter((0..self.units()).step_by(BATCH));
        let mut batches = threads::map(starts, |start| {
            let mut columns = names.map(|_| Column::new());
            for object in (start..self.units().min(start + BATCH)).map(|unit| self.object(unit)) {
                for (column, name) in columns.iter_mut().zip(names) {
                    column.extend(name.map(|name| object.find(name)));
                }
            }
            columns
        });
        std::array::from_fn(|at| {
            let parts = batches.iter_mut().flat_map(|columns| std::mem::take(&mut columns[at]));
            Some(Column::from_iter(parts)).filter(|column| column.iter().any(Option::is_some))
        })
    }

    /// The column with this name, in any letter case.
    pub fn column(&self, name: &str) -> Result<Column<'_>, Fault> {
        let name = &self.spelling(name);
        let [column] = self.columns([Some(name)]);
        column.ok_or_else(|| self.lacks(name))
    }

    /// The first unit's attributes, and those that cannot be read.
    fn names(&self) -> Vec<String> {
        let first = self.object(0);
        let readable = first.leaves().into_iter().map(|(name, _)| name.into_owned());
        readable.chain(self.unreadable.iter().map(|(name, _)| name.clone())).collect()
    }

    /// `name` as the first unit spells it, if that differs only in letter case.
    pub fn spelling(&self, name: &str) -> String {
        let mut alike = self.names();
        alike.retain(|own| own.to_lowercase() == name.to_lowercase());
        match &alike[..] {
            [only] if only == name || !self.has(name) => only.clone(),
            _ => name.into(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        // Searching the text is much quicker than parsing it, but a key may be escaped.
        let ending = format!("{}\"", name.rsplit('.').next().unwrap_or(name));
        let may = self.text.contains(&ending) || self.text.contains('\\');
        self.unreadable(name).is_some()
            || may && (0..self.units()).any(|unit| self.object(unit).find(name).is_some())
    }

    /// A fault in a unit's attribute `name`, at its line, if that came from a table.
    pub fn fault_in_table(&self, name: &str, unit: usize, cause: &str) -> Option<Fault> {
        let table = self.table.as_ref().filter(|own| own.headings.iter().any(|own| own == name))?;
        Some(Fault::at(&table.path, format!("line {}: {cause}", table.lines[unit])))
    }

    /// Why the attribute `name` must not be read as numbers, if it came from a table.
    pub fn ambiguity(&self, name: &str) -> Option<&Fault> {
        self.table.as_ref()?.ambiguous.iter().find(|own| own.0 == name).map(|own| &own.1)
    }

    /// Why an attribute that is not found may be there after all.
    pub fn garbled(&self) -> Option<&Fault> {
        self.table.as_ref()?.garbled.as_ref()
    }

    pub fn unreadable(&self, name: &str) -> Option<Fault> {
        let (_, why) = self.unreadable.iter().find(|(own, _)| own == name)?;
        Some(Fault::new(format!("the attribute `{name}` {why}")))
    }

    /// Says that no unit has the attribute `name`.
    pub fn lacks(&self, name: &str) -> Fault {
        self.unreadable(name).unwrap_or_else(|| {
            Fault::new(format!("no unit has the attribute `{name}`{}", self.hint(name)))
        })
    }

    /// What to say after an attribute that is not found.
    pub fn hint(&self, name: &str) -> String {
        if let Some(fault) = self.garbled() {
            return format!("; {fault}");
        }
        match text::nearest(name, self.names().iter().map(String::as_str)) {
            Some(nearest) if nearest == name => String::new(),
            Some(nearest) => format!("; did you mean `{}`?", nearest.escape_debug()),
            None if self.units() == 0 => "; this format has none, but --table adds some".into(),
            None => String::new(),
        }
    }
}
