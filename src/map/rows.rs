//! Rows of CSV as any tool saves them, and cells that no spreadsheet will run.

use std::borrow::Cow;

use csv::ByteRecord;

use crate::{Fault, text};

/// No table has a line this long, and one would be held in memory twice.
const LONGEST_LINE: usize = 1 << 20;

/// How many rows are looked at to find the separator and the header.
pub(super) const HEAD: usize = 20;

/// A table, with commas, semicolons, tabs, bars or spaces between its cells.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    text: &'a [u8],
    delimiter: u8,
}

impl<'a> Rows<'a> {
    /// The separator is the one that splits most of the first rows. Spaces must split far more
    /// than any other, since cells and titles hold them too.
    pub fn new(text: &'a [u8]) -> Result<Self, Fault> {
        let mut lines = text.split(|&byte| byte == b'\n' || byte == b'\r');
        if lines.any(|line| line.len() > LONGEST_LINE) {
            return Err(Fault::new("a line of the table is longer than 1 MiB"));
        }
        let head = &text[..text.len().min(LONGEST_LINE)];
        let splits = |&delimiter: &u8| {
            let rows = Rows { text: head, delimiter }.iter().take(HEAD);
            rows.filter(|row| filled(row) > 1).count()
        };
        let delimiter = [b'|', b',', b';', b'\t'].into_iter().max_by_key(splits).unwrap_or(b',');
        let is_spaced = splits(&delimiter) < 2 && splits(&b' ') > 2 * splits(&delimiter);
        Ok(Self { text, delimiter: if is_spaced { b' ' } else { delimiter } })
    }

    pub fn is_spaced(self) -> bool {
        self.delimiter == b' '
    }

    /// The rows that are not blank.
    pub fn iter(self) -> impl Iterator<Item = ByteRecord> {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(self.delimiter).has_headers(false).flexible(true);
        // Reading flexible rows of bytes from memory cannot fail.
        let rows = format.from_reader(self.text).into_byte_records().flatten();
        rows.filter(|row| !row.as_slice().trim_ascii().is_empty()).map(move |row| {
            if !self.is_spaced() {
                return row;
            }
            // Spaces may be repeated to line the columns up.
            let mut cells = ByteRecord::from_iter(row.iter().filter(|cell| !cell.is_empty()));
            cells.set_position(row.position().cloned());
            cells
        })
    }

    fn offset(self, row: &ByteRecord) -> usize {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        start + self.text[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count()
    }

    /// The line that each of these rows starts on.
    pub fn lines(self, rows: &[ByteRecord]) -> Vec<usize> {
        let ends = Vec::from_iter(memchr::memchr_iter(b'\n', self.text));
        let line = |offset: usize| 1 + ends.partition_point(|&end| end < offset);
        rows.iter().map(|row| line(self.offset(row))).collect()
    }

    pub fn fault(self, row: &ByteRecord, cause: String) -> Fault {
        text::fault_at(self.text, self.offset(row), cause)
    }
}

/// Says where the text first shows that it is not UTF-8, if it does. UTF-16 has zero bytes.
pub(super) fn not_utf8(text: &[u8]) -> Option<Fault> {
    let invalid = str::from_utf8(text).err().map(|error| error.valid_up_to());
    let at = invalid.or_else(|| memchr::memchr(0, text))?;
    Some(text::fault_at(
        text,
        at,
        "this is not UTF-8; save the file as UTF-8 (in Excel, CSV UTF-8)",
    ))
}

pub(super) fn filled(row: &ByteRecord) -> usize {
    row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count()
}

/// The column of `row` that has this heading, in any letter case.
pub(super) fn headed(row: &ByteRecord, heading: &str) -> Option<usize> {
    let heading = heading.trim().to_lowercase();
    row.iter().position(|cell| String::from_utf8_lossy(cell).trim().to_lowercase() == heading)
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

pub(crate) fn harmless(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The text that [`harmless`] made this cell from, if it changed it.
pub(super) fn disarmed(cell: &str) -> Option<&str> {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest))
}
