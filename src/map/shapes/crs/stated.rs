//! The ways in which files name a coordinate system, as GDAL reads and writes them.

use serde_json::Value as Json;

use super::{DEGREE, Unit, wkt};

/// The unit of each EPSG and Esri code.
const UNITS: &str = include_str!("units.txt");

const US_SURVEY_FOOT: f64 = 1200. / 3937.;

/// What a file says of its coordinate system. By default, nothing.
#[derive(Default)]
pub(in crate::map) struct StatedCrs {
    /// What to call it in GeoJSON.
    pub(super) name: Option<String>,
    pub(super) wkt: Option<String>,
    pub(super) unit: Option<Unit>,
}

impl StatedCrs {
    /// WGS 84, which needs no name in GeoJSON.
    fn wgs_84() -> Self {
        Self { unit: Some(DEGREE), ..Self::default() }
    }

    /// A shapefile's `.prj`: well-known text, or ArcInfo's keys and values.
    pub fn in_prj(text: &str) -> Self {
        let value = |key: &str| {
            let mut rows = text.lines().filter_map(|line| line.trim().split_once([' ', '\t']));
            let (_, value) = rows.find(|(own, _)| own.eq_ignore_ascii_case(key))?;
            Some(value.trim().to_uppercase())
        };
        let Some(projection) = value("Projection").filter(|_| !text.contains('[')) else {
            return Self::named(text);
        };
        if projection == "GEOGRAPHIC" {
            return Self::named(&value("Datum").unwrap_or_default());
        }
        let metres = match value("Units").as_deref() {
            None | Some("METERS") => Some(1.),
            Some("FEET") => Some(US_SURVEY_FOOT),
            Some(in_a_metre) => in_a_metre.parse().ok().map(f64::recip),
        };
        Self { unit: length(metres), ..Self::default() }
    }

    /// GeoJSON's `crs`. RFC 7946 dropped it, but GDAL reads and writes it as it was in 2008.
    pub fn in_geojson(crs: &Json) -> Self {
        let text = |key: &str| crs["properties"][key].as_str();
        match (crs, &crs["properties"]["code"]) {
            (Json::Null, _) => Self::wgs_84(),
            (Json::String(name), _) => Self::named(name),
            (_, Json::Null) => match text("name").or(text("urn")) {
                Some(name) => Self::named(name),
                // A link is not followed, but it may spell a code.
                None => text("href").or(text("url")).and_then(code_in).unwrap_or_default(),
            },
            (_, code) => Self::coded("EPSG", code.to_string().trim_matches('"')),
        }
    }

    /// A row of a GeoPackage's table of systems.
    pub fn in_geopackage(organization: &str, code: i64, definition: &str) -> Self {
        let (defined, code) = (Self::defined(definition), code.to_string());
        match (&*organization.to_uppercase(), defined.unit) {
            ("EPSG", Some(_)) => Self { name: Self::coded("EPSG", &code).name, ..defined },
            ("NONE", None) if code == "-1" => Self { unit: length(Some(1.)), ..defined },
            ("NONE" | "GDAL", None) | (_, Some(_)) => defined,
            (authority, None) => Self::coded(authority, &code),
        }
    }

    /// A code in any spelling, well-known text, or one of PROJ's forms.
    pub(super) fn named(name: &str) -> Self {
        let name = name.trim();
        let kept = |unit| Self { name: Some(name.into()), wkt: None, unit };
        match &*name.to_uppercase() {
            "WGS84" => Self::wgs_84(),
            "NAD83" => Self::coded("EPSG", "4269"),
            "NAD27" => Self::coded("EPSG", "4267"),
            upper if upper.starts_with('{') => kept(projjson_unit(name)),
            upper if upper.contains("+PROJ=") => kept(proj_unit(name)),
            upper if upper.contains('"') => Self::defined(name),
            _ => code_in(name).unwrap_or_default(),
        }
    }

    fn defined(text: &str) -> Self {
        let (text, Some(unit)) = (text.trim(), wkt::unit(text)) else { return Self::default() };
        let datum = text.split('"').nth(3).unwrap_or_default().to_uppercase();
        let is_wgs_84 =
            datum.ends_with("WGS_1984") || datum.starts_with("WORLD GEODETIC SYSTEM 1984");
        let is_default = unit == DEGREE && is_wgs_84;
        Self { name: (!is_default).then(|| text.into()), wkt: Some(text.into()), unit: Some(unit) }
    }

    fn coded(authority: &str, code: &str) -> Self {
        let unit = match (authority, code) {
            ("OGC" | "CRS", "CRS84" | "CRS84H" | "84") | ("EPSG", "4326" | "4979") => {
                return Self::wgs_84();
            }
            ("OGC" | "CRS", "CRS83" | "83") => return Self::named("NAD83"),
            ("OGC" | "CRS", "CRS27" | "27") => return Self::named("NAD27"),
            // Esri's own codes are often passed off as EPSG's.
            ("EPSG", _) if code.len() == 6 && listed("ESRI", code).is_some() => {
                return Self::coded("ESRI", code);
            }
            _ => listed(authority, code)
                .or_else(|| listed("EPSG", code).filter(|_| authority == "ESRI")),
        };
        Self { name: Some(format!("urn:ogc:def:crs:{authority}::{code}")), wkt: None, unit }
    }
}

fn length(metres: Option<f64>) -> Option<Unit> {
    metres.filter(|metres| (1e-6..1e6).contains(metres)).map(Unit::Metres)
}

/// The horizontal system, which is the first, of `EPSG:2263`, `EPSG:2263+6360`, or a URN or a URL
/// of one system or of two.
fn code_in(name: &str) -> Option<StatedCrs> {
    let name = name.to_uppercase();
    let name = name.trim_start_matches("+INIT=");
    // `…:crs:EPSG:6.6:2263` and `…/crs/EPSG/0/2263` have a version, which may be left out.
    let starts = [":CRS:", ",CRS:", "/CRS/", "/REF/"].map(|mark| name.split_once(mark));
    let first = starts.into_iter().flatten().next().map_or(name, |(_, rest)| rest);
    let parts = Vec::from_iter(first.split([',', '+', '&', ' ']).next()?.split([':', '/']));
    let (authority, code) = match parts[..] {
        [authority, code, ..] if name.contains("/REF/") => (authority, code),
        [authority, code] | [authority, _, code] => (authority, code),
        _ => return None,
    };
    let is_word =
        |own: &str| !own.is_empty() && own.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_word(authority) && is_word(code)).then(|| StatedCrs::coded(authority, code))
}

fn listed(authority: &str, code: &str) -> Option<Unit> {
    let code: u32 = code.parse().ok()?;
    let holds = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse().is_ok_and(|first: u32| first <= code)
            && last.parse().is_ok_and(|last: u32| code <= last)
    };
    UNITS.lines().find_map(|line| {
        let mut words = line.strip_prefix(authority)?.strip_prefix(' ')?.split(' ');
        let (kind, size) = (words.next()?, words.next()?.parse().ok()?);
        words.any(holds).then_some(if kind == "degrees" {
            Unit::Degrees(size)
        } else {
            Unit::Metres(size)
        })
    })
}

/// The unit of `+proj=lcc … +units=us-ft`.
fn proj_unit(text: &str) -> Option<Unit> {
    let value = |key: &str| text.split_whitespace().find_map(|word| word.strip_prefix(key));
    if ["longlat", "latlong", "lonlat", "latlon"].contains(&value("+proj=")?) {
        return Some(DEGREE);
    }
    length(match (value("+to_meter="), value("+units=")) {
        (Some(size), _) => size.parse().ok(),
        (_, None | Some("m")) => Some(1.),
        (_, Some("km")) => Some(1000.),
        (_, Some("ft")) => Some(0.3048),
        (_, Some("us-ft")) => Some(US_SURVEY_FOOT),
        _ => None,
    })
}

fn projjson_unit(text: &str) -> Option<Unit> {
    let whole: Json = serde_json::from_str(text).ok()?;
    let mut system = &whole;
    while let Some(inner) = system.get("source_crs").or(system["components"].get(0)) {
        system = inner;
    }
    let unit = &system["coordinate_system"]["axis"][0]["unit"];
    match (unit.as_str(), unit["type"].as_str()) {
        (Some("degree"), _) => Some(DEGREE),
        (Some("metre"), _) => length(Some(1.)),
        (_, Some("LinearUnit")) => length(unit["conversion_factor"].as_f64()),
        _ => None,
    }
}
