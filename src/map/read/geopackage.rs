//! GeoPackages: SQLite databases whose tables have a column of shapes.

use std::io::Read;

use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};

use super::ShapeFile;
use super::layers::{self, Layer};
use super::wkb;
use crate::Fault;
use crate::map::json;
use crate::map::shapes::StatedCrs;
use crate::map::shapes::features::NOT_AREAS;

pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";

fn damaged(error: rusqlite::Error) -> Fault {
    match error.to_string() {
        cause if cause.contains("no such table: gpkg_") => {
            super::foreign::convertible("SQLite but no GeoPackage")
        }
        cause => {
            Fault::new(format!("the GeoPackage is damaged or cut off: {}", cause.escape_debug()))
        }
    }
}

pub(super) fn read(bytes: &[u8], layer: Option<&str>) -> Result<ShapeFile, Fault> {
    let database = open(bytes).map_err(damaged)?;
    let listed = "SELECT table_name, column_name, geometry_type_name, srs_id \
                  FROM gpkg_geometry_columns ORDER BY table_name LIMIT 1000";
    let tables: Vec<(String, String, String, i64)> = database
        .prepare(listed)
        .and_then(|mut query| query.query_map([], |row| row.try_into())?.collect())
        .map_err(damaged)?;
    let layers = Vec::from_iter(tables.iter().map(|(name, _, kind, _)| {
        let holds = match kind.to_uppercase().trim_start_matches("MULTI") {
            "POINT" => Some("points"),
            "LINESTRING" | "CURVE" | "CIRCULARSTRING" | "COMPOUNDCURVE" => Some("lines"),
            _ => None,
        };
        Layer { name: name.clone(), holds }
    }));
    let (table, column, _, system) = &tables[layers::choose(&layers, layer)?];
    let mut file = features(&database, table, column, bytes.len())?;

    // An extension holds the systems that only version 2 of well-known text can describe.
    let described = |column: &str| {
        let query = format!(
            "SELECT organization, organization_coordsys_id, {column} FROM gpkg_spatial_ref_sys \
             WHERE srs_id = ?"
        );
        database.query_row(&query, [system], |row| <(String, i64, String)>::try_from(row)).ok()
    };
    let row = described("iif(definition = 'undefined', definition_12_063, definition)")
        .or_else(|| described("definition"));
    let (organization, code, definition) = row.unwrap_or(("NONE".into(), *system, String::new()));
    file.crs = StatedCrs::in_geopackage(&organization, code, &definition);
    Ok(file)
}

/// A copy in memory, so that nothing is written beside the file, and what is read is what is hashed.
fn open(bytes: &[u8]) -> rusqlite::Result<Connection> {
    let mut database = Connection::open_in_memory()?;
    // These two bytes may ask for a write-ahead log, which a database in memory cannot have.
    let (head, rest) = (&bytes[..bytes.len().min(18)], bytes.get(20..).unwrap_or_default());
    let copy = head.chain(&[1u8, 1][..]).chain(rest);
    database.deserialize_read_exact(MAIN_DB, copy, bytes.len(), true)?;
    // A table may be a view, which could compute for ever.
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, bytes.len().clamp(1 << 16, 1 << 30) as i32)?;
    let mut thousands = 1000 + bytes.len() / 20;
    database.progress_handler(
        1000,
        Some(move || {
            thousands = thousands.saturating_sub(1);
            thousands == 0
        }),
    )?;
    Ok(database)
}

fn features(
    database: &Connection,
    table: &str,
    column: &str,
    size: usize,
) -> Result<ShapeFile, Fault> {
    let mut query = database
        .prepare(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")))
        .map_err(damaged)?;
    // Asking the statement for a name that is not UTF-8 would panic.
    let keys: Vec<String> = database
        .prepare("SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1")
        .and_then(|mut names| names.query_map([table], |row| row.get(0))?.collect())
        .map_err(damaged)?;
    let shape = keys.iter().position(|name| name.eq_ignore_ascii_case(column));
    let shape = shape.ok_or_else(|| Fault::new("the layer lacks its column of shapes"))?;
    let keys =
        Vec::from_iter(keys.iter().take(query.column_count()).map(|name| json::string(name)));
    let (mut file, mut rows) = (ShapeFile::default(), query.query([]).map_err(damaged)?);
    let mut room = (1 << 20) + 100 * size;
    while let Some(row) = rows.next().map_err(damaged)? {
        let number = file.shapes.units() + file.passed_over + 1;
        let fault = |why: &str| Fault::new(format!("feature {number}: {why}"));
        let polygons = match row.get_ref(shape).map_err(damaged)? {
            ValueRef::Null => Some(Vec::new()),
            value => wkb::polygons(value.as_blob().unwrap_or_default()).map_err(fault)?,
        };
        let Some(polygons) = polygons else {
            file.passed_over += 1;
            continue;
        };
        file.shapes.push(polygons).map_err(|why| fault(&why))?;
        file.attributes.push(keys.iter().enumerate().filter_map(|(at, key)| {
            let value = match row.get_ref(at).ok().filter(|_| at != shape)? {
                ValueRef::Integer(number) => number.to_string(),
                ValueRef::Real(number) => serde_json::Value::from(number).to_string(),
                ValueRef::Text(text) => json::string(&String::from_utf8_lossy(text)),
                ValueRef::Null | ValueRef::Blob(_) => "null".into(),
            };
            Some((key, value))
        }));
        let unit = file.shapes.units() - 1;
        let taken = 64 + file.attributes.row(unit).len() + 400 * file.shapes.outline(unit).len();
        room = room
            .checked_sub(taken)
            .ok_or_else(|| Fault::new("the layer is far larger than its file"))?;
    }
    if file.passed_over > 0 && file.shapes.points().is_empty() {
        return Err(Fault::new(format!("the layer holds points or lines, but {NOT_AREAS}")));
    }
    Ok(file)
}
