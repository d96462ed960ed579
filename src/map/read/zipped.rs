//! Zips that hold a shapefile, a GeoPackage or GeoJSON.

use super::layers::{self, Layer};
use super::{ShapeFile, foreign, shapefile};
use crate::Fault;
use crate::map::archive::{Archive, ending, within};
use crate::map::options::MapOptions;

/// What is taken from a zip.
pub(super) enum Unpacked {
    Shapefile(Box<ShapeFile>),
    /// A map that is one file, with its name.
    Single(String, Vec<u8>),
}

pub(super) fn read(bytes: &[u8], options: &MapOptions) -> Result<Unpacked, Fault> {
    let mut archive = Archive::open(bytes)?;
    let shapes = archive.with_ending(&["shp", "gpkg", "geojson"]);
    let entries = if shapes.is_empty() { archive.with_ending(&["json"]) } else { shapes };
    if entries.is_empty() {
        return Err(foreign::in_zip(&archive.names));
    }
    let layers = Vec::from_iter(entries.iter().map(|&entry| layer(&mut archive, entry)));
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

fn layer(archive: &mut Archive, entry: usize) -> Layer {
    let header = archive.header::<{ shapefile::HEADER }>(entry);
    let header = header.filter(|header| header.starts_with(shapefile::MAGIC));
    let holds = header.and_then(|header| shapefile::other_than_polygons(&header));
    Layer { name: archive.names[entry].clone(), holds }
}
