//! Which format a file has. Its content decides, not its name.

use super::zipped::{self, Unpacked};
use super::{MapFile, foreign, geojson, geopackage, grid, metis, networkx, shapefile};
use crate::map::archive;
use crate::map::json::{self, Source};
use crate::map::options::MapOptions;
use crate::task::Input;
use crate::{Fault, text};

pub(super) fn read(input: &Input, options: &MapOptions) -> Result<MapFile, Fault> {
    match input.bytes {
        bytes if archive::is_zip(bytes) => match zipped::read(input.bytes, options)? {
            Unpacked::Shapefile(file) => file.into_map(input),
            Unpacked::Single(name, bytes) => single(&text::decode(&bytes), input, options)
                .map(|file| MapFile { offsets: Vec::new(), ..file })
                .map_err(|why| archive::within(&name, why)),
        },
        bytes if bytes.starts_with(shapefile::MAGIC) => {
            shapefile::loose(input, options)?.into_map(input)
        }
        _ => single(input.text, input, options),
    }
}

/// A map that is one file.
fn single(text: &[u8], input: &Input, options: &MapOptions) -> Result<MapFile, Fault> {
    if text.starts_with(geopackage::MAGIC) {
        let mut log = input.path.as_os_str().to_owned();
        log.push("-wal");
        if std::fs::metadata(log).is_ok_and(|log| log.len() > 0) {
            input.warn(
                "a program has it open, and its latest edits are not read; close it there".into(),
            );
        }
        return geopackage::read(text, options.layer.as_deref())?.into_map(input);
    }
    foreign::check(text)?;
    if is_json(text) {
        let source = Source(&json::standard(text)?);
        let document = source.document()?;
        return match document.kind.map(|kind| kind.get()) {
            _ if document.nodes.is_some() => networkx::read(source, document),
            Some("\"Topology\"") => Err(foreign::convertible("TopoJSON")),
            None if source.0.contains("\"esriGeometry") => Err(foreign::convertible("Esri's JSON")),
            _ if document.features.is_some() => geojson::read(source, document)?.into_map(input),
            _ => Err(Fault::new(
                "the JSON has no `nodes` and no `features`, so it is neither a NetworkX graph nor \
                 a GeoJSON collection",
            )),
        };
    }
    // A grid and a METIS graph are both plain numbers, so each reader gets a try. If both fail,
    // the fault is that of the format which the file and the options point to.
    let in_table = |name: &&str| options.table.is_some() && name.parse::<u64>().is_err();
    let metis = || metis::read(text, options.population.as_deref().filter(|name| !in_table(name)));
    if text.trim_ascii_start().starts_with(b"%") || options.districts.is_some() {
        metis().or_else(|fault| grid::read(text).map_err(|_| fault))
    } else {
        grid::read(text).or_else(|fault| metis().map_err(|_| fault))
    }
}

/// Whether the text is meant as JSON, even if its start is broken.
fn is_json(text: &[u8]) -> bool {
    let head = text[..text.len().min(4096)].trim_ascii_start();
    match text.trim_ascii_start().first() {
        Some(b'{' | b'[') => true,
        None | Some(b'%' | b'0'..=b'9') => false,
        Some(_) => memchr::memmem::find(head, b"\":").is_some(),
    }
}
