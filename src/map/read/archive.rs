//! Zips that hold a shapefile, a GeoPackage or GeoJSON, and zips that hold a plan.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::layers::{self, Layer};
use super::{ShapeFile, foreign, shapefile};
use crate::Fault;
use crate::map::Plan;
use crate::map::options::MapOptions;
use crate::text::quote;

/// The most that is unpacked from one zip, and from each of its bytes beyond a first few MiB. A
/// real map stays far below the latter, since coordinates hardly shrink.
const MOST_BYTES: u64 = 4 << 30;
const MOST_SWELLING: u64 = 200;

/// What is taken from a zip.
pub(super) enum Unpacked {
    Shapefile(Box<ShapeFile>),
    /// A map that is one file, with its name.
    Single(String, Vec<u8>),
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    names: Vec<String>,
    /// How much more may be unpacked.
    room: u64,
}

pub(super) fn read(bytes: &[u8], options: &MapOptions) -> Result<Unpacked, Fault> {
    let mut archive = Archive::open(bytes)?;
    let shapes = archive.with_ending(&["shp", "gpkg", "geojson"]);
    let entries = if shapes.is_empty() { archive.with_ending(&["json"]) } else { shapes };
    if entries.is_empty() {
        return Err(foreign::in_zip(&archive.names));
    }
    let layers = Vec::from_iter(entries.iter().map(|&entry| archive.layer(entry)));
    // A lone GeoPackage has layers of its own for `--layer` to choose from.
    let is_package = matches!(&layers[..], [only] if ending(&only.name) == "gpkg");
    let entry = entries[layers::choose(&layers, options.layer.as_deref().filter(|_| !is_package))?];
    let (name, contents) = (archive.names[entry].clone(), archive.unpack(entry)?);
    if ending(&name) != "shp" {
        return Ok(Unpacked::Single(name, contents));
    }
    let file = shapefile::read(&contents, options, &mut |ending| {
        let wanted = format!("{}{ending}", &name[..name.len() - 3]).to_lowercase();
        let found = archive.names.iter().position(|name| name.to_lowercase() == wanted);
        found.map(|entry| archive.unpack(entry)).transpose()
    });
    file.map(|file| Unpacked::Shapefile(file.into())).map_err(|why| within(&name, why))
}

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3 | 5, 4 | 6, ..]) && bytes.contains(&0)
}

/// The plan that `read` finds in a file or, if that is a zip, in its files. The Census Bureau's
/// have a file for each state, and only the map's own reads.
pub(in crate::map) fn plan_in(
    bytes: &[u8],
    read: impl Fn(&[u8]) -> Result<Plan, Fault>,
) -> Result<Plan, Fault> {
    if !is_zip(bytes) {
        return read(bytes);
    }
    let mut archive = Archive::open(bytes)?;
    let (mut found, mut faults) = (None::<(String, Plan)>, Vec::new());
    for entry in archive.with_ending(&["txt", "csv", "tsv", "out", "geojson", "json"]) {
        let name = archive.names[entry].clone();
        match (read(&archive.unpack(entry)?), &found) {
            (Err(why), _) => faults.push(within(&name, why).to_string()),
            (Ok(plan), Some((first, other))) if plan.districts != other.districts => {
                let [first, name] = [first, &name].map(|name| quote(name.as_bytes()));
                return Err(Fault::new(format!(
                    "the zip holds several plans, such as {first} and {name}; unzip it, and name one"
                )));
            }
            (Ok(plan), _) => found = Some((name, plan)),
        }
    }
    found.map(|(_, plan)| plan).ok_or_else(|| match &faults[..] {
        [] => Fault::new("the zip holds no plan: no .txt, .csv or .geojson"),
        [only] => Fault::new(only),
        [first, ..] => Fault::new(format!("no file of the zip is a plan of this map; {first}")),
    })
}

/// A fault in the file `name` of a zip.
pub(super) fn within(name: &str, cause: impl std::fmt::Display) -> Fault {
    Fault::new(format!("{}: {cause}", name.escape_debug()))
}

fn ending(name: &str) -> String {
    name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default()
}

impl<'a> Archive<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|why| Fault::new(format!("the zip is damaged or cut off: {why}")))?;
        let names = Vec::from_iter(zip.file_names().map(|name| name.replace('\\', "/")));
        let room = MOST_BYTES.min((32 << 20) + MOST_SWELLING * bytes.len() as u64);
        Ok(Self { zip, names, room })
    }

    /// macOS adds a hidden file with the same ending for each real one.
    fn with_ending(&self, endings: &[&str]) -> Vec<usize> {
        let is_real =
            |name: &str| !name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"));
        let fits = |name: &str| is_real(name) && endings.contains(&&*ending(name));
        (0..self.names.len()).filter(|&entry| fits(&self.names[entry])).collect()
    }

    fn layer(&mut self, entry: usize) -> Layer {
        let (name, mut header) = (self.names[entry].clone(), [0; shapefile::HEADER]);
        let read =
            self.zip.by_index(entry).is_ok_and(|mut file| file.read_exact(&mut header).is_ok());
        let is_shapefile = read && header.starts_with(shapefile::MAGIC);
        Layer { name, holds: shapefile::other_than_polygons(&header).filter(|_| is_shapefile) }
    }

    fn unpack(&mut self, entry: usize) -> Result<Vec<u8>, Fault> {
        let name = &self.names[entry];
        let file = self.zip.by_index(entry).map_err(|why| {
            within(
                name,
                format!("it cannot be unpacked ({why}); unzip it, and name the file itself"),
            )
        })?;
        let (size, mut contents) = (file.size(), Vec::new());
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            within(name, format!(
                "it unpacks to {size} bytes, past the limit of 4 GiB or {MOST_SWELLING} times the zip's size"
            ))
        })?;
        match file.take(size + 1).read_to_end(&mut contents) {
            Ok(found) if found as u64 == size => Ok(contents),
            Ok(_) => Err(within(
                name,
                format!("the zip is damaged: this is not of the {size} bytes that it states"),
            )),
            Err(why) => Err(within(name, format!("the zip is damaged: {why}"))),
        }
    }
}
