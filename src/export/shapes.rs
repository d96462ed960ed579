//! The dissolved districts with their table, as GeoJSON and as a zipped shapefile.

use std::error::Error;
use std::io::{Cursor, Write};

use serde_json::Value as Json;
use shapefile::dbase::{FieldName, FieldValue, Record, TableWriterBuilder};
use shapefile::{PolygonRing, ShapeWriter};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::table::{Column, DISTRICT, DistinctNames, Table};
use crate::map::Polygon;

/// What a `.dbf` allows: the letters of a column's name, and the bytes of a text.
const LONGEST_NAME: usize = 10;
const LONGEST_TEXT: usize = 254;

const DECIMALS: usize = 9;

/// The districts that have a shape.
fn with_shapes(dissolved: &[Vec<Polygon>]) -> impl Iterator<Item = (usize, &Vec<Polygon>)> {
    dissolved.iter().enumerate().filter(|(_, polygons)| !polygons.is_empty())
}

/// A feature for each district, after the `opening` that names the coordinate system.
pub(super) fn geojson(opening: &str, table: &Table, dissolved: &[Vec<Polygon>]) -> Vec<u8> {
    let features = with_shapes(dissolved).map(|(district, polygons)| {
        let properties = table.row(district).map(|(key, value)| format!("{}:{value}", Json::from(key)));
        format!(
            r#"{{"type":"Feature","properties":{{{}}},"geometry":{{"type":"MultiPolygon","coordinates":{}}}}}"#,
            Vec::from_iter(properties).join(","),
            serde_json::to_string(polygons).unwrap_or_default()
        )
    });
    format!("{opening}{}\n]}}\n", Vec::from_iter(features).join(",\n")).into_bytes()
}

/// What the shapefile calls each of the table's columns.
pub(super) fn short_names(table: &Table) -> Vec<String> {
    let mut names = DistinctNames::after(&[DISTRICT]);
    let short = |column: &Column| {
        let name = match &*column.heading {
            "polsby_popper" => "polsby_pop".into(),
            "convex_hull" => "conv_hull".into(),
            other => other.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"),
        };
        let start =
            if name.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "n" };
        names.take(&format!("{start}{name}"), LONGEST_NAME)
    };
    table.columns.iter().map(short).collect()
}

/// The zip of a shapefile. It has a `.prj` if the system's well-known text is known.
pub(super) fn zipped_shapefile(
    wkt: Option<&str>,
    table: &Table,
    dissolved: &[Vec<Polygon>],
) -> Result<Vec<u8>, Box<dyn Error>> {
    let [mut shp, mut shx] = [(); 2].map(|()| Cursor::new(Vec::new()));
    let mut writer = ShapeWriter::with_shx(&mut shp, &mut shx);
    for (_, polygons) in with_shapes(dissolved) {
        let rings = polygons.iter().flat_map(|rings| rings.iter().enumerate()).map(|(at, ring)| {
            // A shapefile's rings run the other way round.
            let points = ring.iter().rev().map(|&[x, y]| shapefile::Point::new(x, y)).collect();
            if at == 0 { PolygonRing::Outer(points) } else { PolygonRing::Inner(points) }
        });
        writer.write_shape(&shapefile::Polygon::with_rings(rings.collect()))?;
    }
    writer.finalize()?;
    drop(writer);
    let dbf = dbf(table, with_shapes(dissolved).map(|(district, _)| district))?;
    let members =
        [("shp", &shp.get_ref()[..]), ("shx", shx.get_ref()), ("dbf", &dbf), ("cpg", b"UTF-8")];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (ending, bytes) in members.into_iter().chain(wkt.map(|wkt| ("prj", wkt.as_bytes()))) {
        zip.start_file(format!("districts.{ending}"), options.unix_permissions(0o644))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn dbf(table: &Table, districts: impl Iterator<Item = usize>) -> Result<Vec<u8>, Box<dyn Error>> {
    let labels = Vec::from_iter(table.labels.iter().map(|label| {
        let end = (0..=LONGEST_TEXT).rfind(|&end| label.is_char_boundary(end));
        &label[..end.unwrap_or(0)]
    }));
    let width = labels.iter().map(|label| label.len()).max().unwrap_or(1) as u8;
    let (name, layout) = (FieldName::try_from(DISTRICT)?, TableWriterBuilder::new());
    let mut layout = match table.has_numeric_labels {
        true => layout.add_numeric_field(name, width.max(9), 0),
        false => layout.add_character_field(name, width),
    };
    let columns = Vec::from_iter(short_names(table).into_iter().zip(&table.columns));
    for (name, column) in &columns {
        let places = if column.is_whole() { 0 } else { DECIMALS };
        let widths = column.cells.iter().flatten().map(|number| format!("{number:.places$}").len());
        let width = widths.fold(places + 9, usize::max).try_into()?;
        layout = layout.add_numeric_field(FieldName::try_from(&**name)?, width, places as u8);
    }
    let mut bytes = Cursor::new(Vec::new());
    let records = Vec::from_iter(districts.map(|district| {
        let mut record = Record::default();
        let label = match table.has_numeric_labels {
            true => FieldValue::Numeric(labels[district].parse().ok()),
            false => FieldValue::Character(Some(labels[district].into())),
        };
        record.insert(DISTRICT.into(), label);
        for (name, column) in &columns {
            record.insert(name.clone(), FieldValue::Numeric(column.cells[district]));
        }
        record
    }));
    layout.build_with_dest(&mut bytes).write_records(&records)?;
    let mut bytes = bytes.into_inner();
    // The header's date is that of the zip's members, so that one plan always gives the same bytes.
    bytes[1..4].copy_from_slice(&[80, 1, 1]);
    Ok(bytes)
}
