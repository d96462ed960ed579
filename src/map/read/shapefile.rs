//! Shapefiles: the shapes in a `.shp`, with the files that go with it.
//!
//! Like shapelib, which GDAL reads them with, it holds a file only to what says where its points
//! are. The `shapefile` crate would not do: it refuses a record with a byte more or less.

use std::path::Path;

use super::{ShapeFile, dbase};
use crate::map::counted;
use crate::map::options::MapOptions;
use crate::map::shapes::features::NOT_AREAS;
use crate::map::shapes::{Point, Shapes, StatedCrs};
use crate::task::Input;
use crate::{Fault, text};

/// What a `.shp` and its index, the `.shx`, start with.
pub(super) const MAGIC: &[u8] = &9994u32.to_be_bytes();
pub(super) const HEADER: usize = 100;

/// Gives the file with this ending that goes with a `.shp`, if there is one.
pub(super) type Companion<'a> = dyn FnMut(&str) -> Result<Option<Vec<u8>>, Fault> + 'a;

/// A `.shp` whose companions lie beside it, in any letter case.
pub(super) fn loose(input: &Input, options: &MapOptions) -> Result<ShapeFile, Fault> {
    let path = input.path;
    if path == Path::new("-") {
        return Err(Fault::new("a shapefile is several files; name its .shp, or pass it as a zip"));
    }
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("shx")) {
        return Err(Fault::new("this is a shapefile's index; name the .shp beside it"));
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    read(input.bytes, options, &mut |ending| {
        let wanted = path.with_extension(ending);
        let is_alike = |other: &std::path::PathBuf| {
            other
                .file_name()
                .zip(wanted.file_name())
                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        let alike =
            || folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_alike).min();
        let found = if wanted.is_file() { Some(wanted.clone()) } else { alike() };
        found.filter(|path| path.is_file()).map(|path| input.read_file(&path)).transpose()
    })
}

/// What the shapes are, if the header says that they are no polygons.
pub(super) fn other_than_polygons(header: &[u8]) -> Option<&'static str> {
    match header.get(32)? {
        1 | 11 | 21 | 8 | 18 | 28 => Some("points"),
        3 | 13 | 23 => Some("lines"),
        31 => Some("surfaces in three dimensions"),
        _ => None,
    }
}

pub(super) fn read(
    shp: &[u8],
    options: &MapOptions,
    companion: &mut Companion,
) -> Result<ShapeFile, Fault> {
    if !shp.starts_with(MAGIC) {
        return Err(Fault::new("the .shp does not start as a shapefile does"));
    }
    if let Some(kind) = other_than_polygons(shp) {
        return Err(Fault::new(format!("the shapefile holds {kind}, but {NOT_AREAS}")));
    }
    let table = companion("dbf")?.ok_or_else(|| {
        Fault::new("the .dbf, which holds the shapefile's attributes, is missing")
    })?;
    let encoding = dbase::TextEncoding::new(options.encoding, companion("cpg")?.as_deref(), &table);
    let dbase::Table { attributes, present, cut_off: rows_cut_off } =
        dbase::read(&table, &encoding)?;
    drop(table);
    let records = records(shp, companion("shx")?.as_deref(), present.len())?;
    if records.len() != present.len() {
        let (shapes, rows) = (counted(records.len(), "shape"), counted(present.len(), "row"));
        return Err(rows_cut_off
            .or(cut_off(shp))
            .unwrap_or(Fault::new(format!("the .shp has {shapes}, but the .dbf has {rows}"))));
    }
    // An index that lists one record over and over would fill the memory.
    let (mut shapes, mut room) = (Shapes::default(), shp.len() / POINT);
    for (number, record) in records.into_iter().enumerate().filter(|(at, _)| present[*at]) {
        let read = rings(record).and_then(|rings| {
            let size = rings.iter().map(|ring| ring.len().max(1)).sum();
            room = room.checked_sub(size).ok_or("the .shx gives it the bytes of another")?;
            shapes.push_rings(rings)
        });
        read.map_err(|why| {
            cut_off(shp).unwrap_or(Fault::new(format!("shape {} of the .shp: {why}", number + 1)))
        })?;
    }
    let prj = companion("prj")?.unwrap_or_default();
    let crs = StatedCrs::in_prj(&String::from_utf8_lossy(&text::decode(&prj)));
    Ok(ShapeFile { shapes, attributes, crs, passed_over: 0 })
}

/// The bytes that a length or an offset stands for: it counts pairs of them.
fn words(bytes: &[u8], at: usize) -> Option<usize> {
    Some(2 * u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The length that the header of a `.shp` or a `.shx` states. Some programs get it wrong.
fn stated_length(file: &[u8]) -> usize {
    words(file, 24).unwrap_or(0).max(HEADER)
}

/// The likely cause of any fault in a file that is shorter than it states.
fn cut_off(shp: &[u8]) -> Option<Fault> {
    let (stated, size) = (stated_length(shp), shp.len());
    let cause = format!("the .shp is cut off: it has {size} bytes, but its header counts {stated}");
    (size < stated).then(|| Fault::new(cause))
}

/// The contents of each record. Editing a shapefile leaves gaps that only its index knows of. What
/// lies past a file's stated length counts only while the table's `rows` lack shapes.
fn records<'a>(shp: &'a [u8], index: Option<&[u8]>, rows: usize) -> Result<Vec<&'a [u8]>, Fault> {
    if index.is_some_and(|index| !index.starts_with(&MAGIC[..3])) {
        return Err(Fault::new("the .shx does not start as a shapefile's index does"));
    }
    let (list, mut next, mut records) = (index.unwrap_or(shp), HEADER, Vec::new());
    while next + 8 <= list.len() && (next < stated_length(list) || records.len() < rows) {
        let start = if index.is_some() { words(list, next).unwrap_or(0) } else { next };
        // The index and the record both state its length, and either may be wrong.
        let length = words(list, next + 4).max(words(shp, start + 4).filter(|_| start >= HEADER));
        let end = start + 8 + length.unwrap_or(0);
        let Some(record) = shp.get(start + 8..end.min(shp.len())) else {
            return Err(cut_off(shp).unwrap_or(Fault::new(format!(
                "shape {} starts past the end of the .shp, which does not fit its .shx",
                records.len() + 1
            ))));
        };
        records.push(record);
        next = if index.is_some() { next + 8 } else { end };
    }
    Ok(records)
}

/// The bytes of a point.
const POINT: usize = 16;

/// A record has its type, its bounds, how many rings and points it has, where each ring starts, and
/// the points. Any heights and measures come last, and are not read.
fn rings(record: &[u8]) -> Result<Vec<Vec<Point>>, String> {
    const OVERRUN: &str = "it counts more rings or points than it holds";
    let number =
        |at: usize| record.get(at..)?.first_chunk().map(|own| u32::from_le_bytes(*own) as usize);
    match number(0) {
        None | Some(0) => return Ok(Vec::new()),
        Some(5 | 15 | 25) => {}
        _ => return Err("it is not a polygon".into()),
    }
    let (count, points) = number(36).zip(number(40)).ok_or(OVERRUN)?;
    let first = 44 + 4 * count;
    let bytes = record.get(first..first + POINT * points).ok_or(OVERRUN)?;
    let start = |ring: usize| if ring < count { number(44 + 4 * ring) } else { Some(points) };
    let ring = |ring: usize| {
        let (coordinates, _) =
            bytes.get(POINT * start(ring)?..POINT * start(ring + 1)?)?.as_chunks();
        Some(coordinates.as_chunks().0.iter().map(|point| point.map(f64::from_le_bytes)).collect())
    };
    (0..count).map(ring).collect::<Option<_>>().ok_or("its rings are out of order".into())
}
