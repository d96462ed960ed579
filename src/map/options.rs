//! The options that say how a map is read, and how its plans are written.

use std::path::{Path, PathBuf};

use super::charset::Charset;
use crate::Fault;
use crate::task::options::{Bearing, Kind};
use crate::task::{Options, TaskOption};

pub(crate) const DISTRICTS: TaskOption =
    TaskOption::whole("districts", "K", "The number of districts; a contest grid states its own")
        .bearing(Bearing::WorthAt(0));

pub(crate) const POPULATION: TaskOption = TaskOption::text(
    "population",
    "ATTRIBUTE",
    "The attribute that holds the population; in METIS, the number of the weight",
)
.bearing(Bearing::WorthAt(1));

pub(crate) const ID: TaskOption = TaskOption::text(
    "id",
    "ATTRIBUTE",
    "The attribute that names a unit in tables and links [default: id]",
)
.bearing(Bearing::Proofs);

pub(crate) const LINKS: TaskOption =
    TaskOption::text("links", "A,B", "Treat two units as neighbours (repeatable)")
        .kind(Kind::List)
        .flag(Some("link"))
        .bearing(Bearing::WorthAt(2));

pub(crate) const REGION: TaskOption = TaskOption::text(
    "region",
    "ATTRIBUTE",
    "The attribute, such as the county, whose regions' splits are counted; A+B joins two (repeatable)",
)
.kind(Kind::Several);

pub(crate) const FROM: TaskOption =
    TaskOption::text("from", "PLAN", "The old plan: a file, or an attribute");

pub(crate) const TABLE: TaskOption =
    TaskOption::text("table", "FILE.csv", "More attributes, joined on the column that --id names");

pub(crate) const TABLE_ID: TaskOption = TaskOption::text(
    "table-id",
    "COLUMN",
    "The table's column of ids, where it has another name than --id",
);

pub(crate) const LEAST_BORDER: TaskOption = TaskOption::text(
    "least-border",
    "LENGTH",
    "For shapes: a shorter border, such as 20m or 50ft, counts as a corner",
)
.kind(Kind::Checked(|length| kilometres(length).map(drop)));

pub(crate) const LAYER: TaskOption =
    TaskOption::text("layer", "NAME", "The layer of a GeoPackage or a zip that has several");

pub(crate) const ENCODING: TaskOption = TaskOption::text(
    "encoding",
    "NAME",
    "The encoding of a shapefile's text, where the file does not say",
)
.kind(Kind::Checked(|name| {
    let unknown =
        || format!("{name:?} is not a known encoding, such as utf-8, latin1 or shift_jis");
    Charset::named(name).map(drop).ok_or_else(unknown)
}));

pub(crate) const ISLANDS: TaskOption = TaskOption::text(
    "islands",
    "HOW",
    "For shapes: `join` each island to its nearest unit, or leave it `apart` [default: join]",
)
.kind(Kind::Choice(&["join", "apart"]));

pub(crate) const FORMAT: TaskOption = TaskOption::text("format", "FORM", "The form of a plan")
    .kind(Kind::Format(&[("list", "out"), ("csv", "csv"), ("geojson", "geojson")]))
    .flag(None)
    .cosmetic();

/// The options of every task that reads a map, and then the task's own.
macro_rules! with_map_options {
    ($($own:expr),*) => {{
        use $crate::map::options::*;
        use $crate::map::tallies::{SHARE, SUM, VOTES};
        &[
            DISTRICTS, POPULATION, ID, LINKS, REGION, FROM, TABLE, TABLE_ID, LAYER, ENCODING,
            ISLANDS, LEAST_BORDER, FORMAT, SUM, SHARE, VOTES, $($own),*
        ]
    }};
}
pub(crate) use with_map_options;

/// How a plan is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    List,
    Table,
    GeoJson,
    /// In the map itself, where no plan is ever stored.
    Attribute,
}

impl Form {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Table => "table",
            Self::GeoJson => "GeoJSON file",
            Self::Attribute => "attribute",
        }
    }
}

/// Endings that promise a format in which no plan is written. Of these, only a zip is read.
const OTHER_ENDINGS: &str = "shp shx dbf prj cpg gpkg gdb sqlite zip gz 7z tar kml kmz gml gpx dxf \
    topojson fgb parquet xlsx xls ods docx doc odt rtf pptx pdf ps eps html htm xml png svg jpg jpeg \
    gif tif tiff webp bmp";

/// A length with its unit, such as `20m`, in km.
fn kilometres(length: &str) -> Result<f64, String> {
    let number = length.trim().trim_end_matches(char::is_alphabetic);
    let unit = match &*length.trim()[number.len()..].to_lowercase() {
        "m" => Some(0.001),
        "km" => Some(1.),
        "ft" => Some(0.000_304_8),
        "mi" => Some(1.609_344),
        _ => None,
    };
    let number = number.trim().parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    let length_in_km = number.zip(unit).map(|(number, unit): (f64, f64)| number * unit);
    length_in_km
        .ok_or_else(|| format!("{length:?} is not a length in m, km, ft or mi, such as 20m"))
}

/// What a case says about its map beyond the file's bytes.
pub(crate) struct MapOptions {
    pub districts: Option<usize>,
    pub population: Option<String>,
    pub id: Option<String>,
    /// Each is two ids with a comma between them.
    pub links: Vec<String>,
    pub regions: Vec<String>,
    /// The old plan: a file, or an attribute.
    pub from: Option<String>,
    pub table: Option<PathBuf>,
    pub table_id: Option<String>,
    /// In km.
    pub least_border: Option<f64>,
    pub layer: Option<String>,
    pub encoding: Option<Charset>,
    pub joins_islands: bool,
    /// The answer's file ends in `.json`, which means GeoJSON if the map has shapes.
    pub answer_is_json: bool,
    /// How plans are stored.
    pub form: Form,
    /// A plan may be a table, even for a contest grid.
    pub reads_table: bool,
}

impl MapOptions {
    pub fn of(options: &Options) -> Result<Self, Fault> {
        let districts = options.get(&DISTRICTS)?;
        if districts == Some(0) {
            return Err(Fault::new("`districts` must be at least 1"));
        }
        let form = match options.word(&FORMAT) {
            Some("csv") => Form::Table,
            Some("geojson") => Form::GeoJson,
            _ => Form::List,
        };
        let ending = options.answer.as_deref().and_then(Path::extension).unwrap_or_default();
        let mut others =
            OTHER_ENDINGS.split_whitespace().filter(|&own| options.writes_answer || own != "zip");
        if let Some(ending) = others.find(|other| ending.eq_ignore_ascii_case(other)) {
            return Err(Fault::new(format!(
                "a plan cannot be a .{ending} file: name a .geojson, which QGIS and ogr2ogr can \
                 convert, or a .csv"
            )));
        }
        if options.word(&TABLE_ID).is_some() && options.word(&TABLE).is_none() {
            return Err(Fault::new("`table-id` names a column of `table`, which is not given"));
        }
        let start = options.start.as_deref().and_then(Path::extension);
        Ok(Self {
            districts,
            population: options.get(&POPULATION)?,
            id: options.get(&ID)?,
            links: options.list(&LINKS).to_vec(),
            regions: options.list(&REGION).to_vec(),
            from: options.get(&FROM)?,
            table: options.path(&TABLE),
            table_id: options.get(&TABLE_ID)?,
            least_border: options.word(&LEAST_BORDER).and_then(|length| kilometres(length).ok()),
            layer: options.get(&LAYER)?,
            encoding: options.word(&ENCODING).and_then(Charset::named),
            joins_islands: options.word(&ISLANDS) != Some("apart"),
            answer_is_json: ending.eq_ignore_ascii_case("json"),
            form,
            reads_table: form == Form::Table
                || start.is_some_and(|end| end.eq_ignore_ascii_case("csv")),
        })
    }
}
