//! A shapefile's attributes, in its dBASE table.
//!
//! The `dbase` crate would not do: it reads a float field in 32 bits and a long id as a float, and
//! gives up on a whole row for one field that it cannot decode.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use crate::Fault;
use crate::map::attributes::Attributes;
use crate::map::charset::Charset;
use crate::map::json;
use crate::text;

/// The types of field that hold no text, but binary numbers or places in another file.
const BINARY_TYPES: &[u8] = b"BGIMOPQTWY@+0";

/// The encoding of the text, and what says so.
pub(super) struct TextEncoding {
    charset: Charset,
    is_stated: bool,
    /// What to say of text that is not in it.
    mismatch: String,
}

impl TextEncoding {
    /// As `--encoding` says, or else the `.cpg`, or else the table's header. If none does, UTF-8.
    pub fn new(asked: Option<Charset>, cpg: Option<&[u8]>, table: &[u8]) -> Self {
        let cpg = String::from_utf8_lossy(&text::decode(cpg.unwrap_or_default())).into_owned();
        let cpg = cpg.trim().split(['\r', '\n']).next().unwrap_or_default();
        // These stand for whatever the writer's computer used.
        let says_nothing = ["", "system", "ansi", "oem", "default"].contains(&&*cpg.to_lowercase());
        let of_driver = |number: &str| Charset::of_driver(number.parse().ok()?);
        let (charset, mismatch) = match (asked, table.get(29)) {
            (Some(asked), _) => (Some(asked), format!("is not {}", asked.name())),
            _ if !says_nothing => (
                cpg.strip_prefix("LDID/").map_or_else(|| Charset::named(cpg), of_driver),
                format!(
                    "cannot be decoded as {}, which the .cpg names",
                    text::quote(cpg.as_bytes())
                ),
            ),
            (_, Some(&driver @ 1..)) => (
                Charset::of_driver(driver),
                format!("cannot be decoded as the .dbf's header says (language {driver})"),
            ),
            _ => (None, "is not UTF-8, and the shapefile names no encoding".into()),
        };
        Self { charset: charset.unwrap_or(Charset::UTF_8), is_stated: charset.is_some(), mismatch }
    }

    /// Text that was too long for its cell may end in a part of a character, which is dropped.
    fn decode<'a>(&self, cell: &'a [u8]) -> Option<Cow<'a, str>> {
        let (charset, cell) = (self.charset, trimmed(cell));
        charset
            .decode(cell)
            .or_else(|| Some(charset.decode_start(cell)?.trim_end().to_string().into()))
    }

    /// Whether these cells are in it. An accent at the end of Latin-1 looks like cut UTF-8, so a cut
    /// is believed if a whole character bears it out, or if a stated encoding's text fills its cell.
    fn fits<'a>(&self, cells: impl Iterator<Item = &'a [u8]>) -> bool {
        let (mut is_borne_out, mut is_in_doubt) = (false, false);
        for cell in cells.filter(|cell| !trimmed(cell).is_ascii()) {
            let Some(text) = self.decode(cell) else { return false };
            // A name leaves its last byte free.
            let is_full = trimmed(cell).len() + 1 >= cell.len();
            is_borne_out |= !text.is_ascii();
            is_in_doubt |= !(self.is_stated && is_full);
        }
        is_borne_out || !is_in_doubt
    }
}

struct Field {
    /// Its name, as JSON.
    key: String,
    kind: u8,
    place: Range<usize>,
}

pub(super) struct Table {
    /// Of the rows that are not deleted.
    pub attributes: Attributes,
    /// Which rows those are.
    pub present: Vec<bool>,
    /// If it holds fewer rows than it counts, which matters only if shapes then lack theirs.
    pub cut_off: Option<Fault>,
}

pub(super) fn read(table: &[u8], encoding: &TextEncoding) -> Result<Table, Fault> {
    let damaged = |cause: &str| Fault::new(format!("the .dbf is {cause}"));
    let header: &[u8; 32] = table.first_chunk().ok_or_else(|| damaged("cut off in its header"))?;
    let count = u32::from_le_bytes([header[4], header[5], header[6], header[7] & 0x7f]) as usize;
    let [start, width] =
        [8, 10].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
    let descriptors = table.get(32..start).filter(|_| width > 0);
    let descriptors =
        descriptors.ok_or_else(|| damaged("cut off in its header, or is no dBASE table"))?;
    let held = (table.len() - start) / width;
    let cut_off = (held < count)
        .then(|| damaged(&format!("cut off: it holds {held} rows, but its header counts {count}")));
    let rows = table[start..].chunks_exact(width).take(count);
    let present = Vec::from_iter(rows.clone().map(|row| row[0] != b'*'));
    let rows = rows.filter(|row| row[0] != b'*');

    let (mut attributes, mut fields, mut names) =
        (Attributes::default(), Vec::new(), HashSet::new());
    for (descriptor, place) in places(descriptors, width) {
        if place.end > width {
            return Err(damaged("damaged: its fields do not fit its rows"));
        }
        let kind = descriptor[11].to_ascii_uppercase();
        let cells = rows.clone().map(|row| &row[place.clone()]);
        let name = &descriptor[..11];
        let why = match encoding.decode(name).filter(|_| encoding.fits([name].into_iter())) {
            Some(name) if name.is_empty() && place.is_empty() => continue,
            _ if BINARY_TYPES.contains(&kind) => {
                format!("has the dBASE type {:?}, which is not read", kind as char)
            }
            Some(name) if encoding.fits(cells) => {
                // Names are cut at ten bytes, and then two may be the same.
                let numbered = (2..).map(|count| format!("{name}_{count}"));
                let mut choices = std::iter::once(name.to_string()).chain(numbered);
                let name = choices.find(|name| names.insert(name.clone())).unwrap_or_default();
                fields.push(Field { key: json::string(&name), kind, place });
                continue;
            }
            _ => format!(
                "{}; name the right one with --encoding, such as shift_jis or latin1",
                encoding.mismatch
            ),
        };
        attributes.unreadable.push((String::from_utf8_lossy(trimmed(name)).into(), why));
    }
    for row in rows {
        attributes.push(fields.iter().map(|field| {
            let text = encoding.decode(&row[field.place.clone()]).unwrap_or_default();
            (&field.key, value(field.kind, text))
        }));
    }
    Ok(Table { attributes, present, cut_off })
}

/// Each field's descriptor, and where it lies in a row of this `width`. Clipper and FoxPro let text
/// be wider than 255 by its count of decimals, to which other programs give no such meaning.
fn places(descriptors: &[u8], width: usize) -> impl Iterator<Item = (&[u8], Range<usize>)> {
    let descriptors = descriptors.chunks_exact(32).take_while(|own| own[0] != b'\r');
    let size = |own: &[u8], is_wide: bool| {
        usize::from(u16::from_le_bytes([
            own[16],
            if is_wide && own[11] == b'C' { own[17] } else { 0 },
        ]))
    };
    let is_wide = 1 + descriptors.clone().map(|own| size(own, true)).sum::<usize>() == width;
    descriptors.scan(1, move |end, own| {
        let start = std::mem::replace(end, *end + size(own, is_wide));
        Some((own, start..*end))
    })
}

/// A cell up to any zero byte, without the spaces that pad it.
fn trimmed(cell: &[u8]) -> &[u8] {
    cell[..cell.iter().position(|&byte| byte == 0).unwrap_or(cell.len())].trim_ascii()
}

/// A cell of a field of this `kind`, as JSON.
fn value(kind: u8, text: Cow<'_, str>) -> Cow<'_, str> {
    let digits = text.bytes().all(|byte| byte.is_ascii_digit());
    match (kind, text.as_bytes()) {
        (_, []) | (b'N' | b'F', [b'*', ..]) | (b'L', [b'?']) | (b'D', b"00000000") => "null".into(),
        (b'N' | b'F', [b'1'..=b'9', ..] | [b'0']) if digits => text,
        (b'N' | b'F', _) => match (text.parse::<i128>(), text.parse::<f64>()) {
            (Ok(whole), _) => whole.to_string().into(),
            (_, Ok(number)) => serde_json::Value::from(number).to_string().into(),
            _ => json::string(&text).into(),
        },
        (b'L', [letter]) => if b"TtYy1".contains(letter) { "true" } else { "false" }.into(),
        (b'D', [_, _, _, _, _, _, _, _]) if digits => {
            format!("\"{}-{}-{}\"", &text[..4], &text[4..6], &text[6..]).into()
        }
        _ => json::string(&text).into(),
    }
}
