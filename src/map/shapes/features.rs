//! GeoJSON's features (RFC 7946), read and written.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Point, Shapes};
use crate::Fault;
use crate::map::json::{self, Object, Source};

/// How to turn what is not an area into one that can be read.
pub(in crate::map) const NOT_AREAS: &str = "units must be polygons: use the areas' own file, or make them with QGIS's Polygonize or Voronoi polygons";

#[derive(Deserialize)]
pub(in crate::map) struct Feature<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    properties: Option<&'a RawValue>,
    geometry: Option<Geometry<'a>>,
}

#[derive(Deserialize)]
struct Geometry<'a> {
    #[serde(borrow, rename = "type")]
    kind: &'a RawValue,
    coordinates: Option<&'a RawValue>,
    #[serde(default)]
    geometries: Vec<Geometry<'a>>,
}

/// East, north, and perhaps a height and a measure.
#[derive(Deserialize)]
struct Position(
    f64,
    f64,
    #[serde(default)] serde::de::IgnoredAny,
    #[serde(default)] serde::de::IgnoredAny,
);

impl<'a> Feature<'a> {
    pub fn read(source: Source<'a>, feature: &'a RawValue) -> Result<Self, Fault> {
        let own: Self = source.parse(feature, "a feature with `properties` and a `geometry`")?;
        match own.properties.filter(|properties| !properties.get().starts_with('{')) {
            Some(properties) => Err(source.fault(properties, "`properties` must be an object")),
            None => Ok(own),
        }
    }

    /// Its properties as a JSON object. The feature's own id is among them, unless one is called so.
    pub fn properties(&self) -> Cow<'a, str> {
        let text = self.properties.map_or("{}", RawValue::get);
        let Some(id) = self.id else { return text.into() };
        let object: Object = serde_json::from_str(text).unwrap_or_default();
        let comma = if object.entries().next().is_some() { "," } else { "" };
        match object.get("id") {
            Some(_) => text.into(),
            None => format!("{{\"id\":{}{comma}{}", id.get(), &text[1..]).into(),
        }
    }

    /// Whether it is a point or a line, or several.
    pub fn is_point_or_line(&self) -> bool {
        let kind = self.geometry.as_ref().and_then(|own| json::id(own.kind));
        kind.is_some_and(|kind| kind.ends_with("Point") || kind.ends_with("LineString"))
    }

    /// Whether any of these features is an area, so that the others can be passed over.
    pub fn any_is_area(source: Source<'a>, features: &[&'a RawValue]) -> bool {
        let mut features = features.iter().filter_map(|whole| Self::read(source, whole).ok());
        features.any(|feature| feature.geometry.is_some() && !feature.is_point_or_line())
    }

    /// Each is a list of rings.
    pub fn polygons(&self, source: Source<'a>) -> Result<Vec<Vec<Vec<Point>>>, Fault> {
        let mut polygons = Vec::new();
        self.geometry.iter().try_for_each(|own| own.collect(source, true, &mut polygons))?;
        let ring =
            |ring: Vec<Position>| ring.into_iter().map(|Position(x, y, ..)| [x, y]).collect();
        Ok(polygons.into_iter().map(|rings| rings.into_iter().map(ring).collect()).collect())
    }
}

impl<'a> Geometry<'a> {
    /// Repairing a polygon can leave stray lines beside it, so only a `whole` geometry must be one.
    fn collect(
        &self,
        source: Source<'a>,
        whole: bool,
        polygons: &mut Vec<Vec<Vec<Position>>>,
    ) -> Result<(), Fault> {
        match (&*json::id(self.kind).unwrap_or_default(), self.coordinates) {
            ("Polygon", Some(rings)) => {
                polygons.push(source.parse(rings, "a list of rings of positions")?)
            }
            ("MultiPolygon", Some(list)) => {
                polygons.extend(source.parse::<Vec<_>>(list, "a list of polygons")?)
            }
            ("Polygon" | "MultiPolygon", None) => {}
            ("GeometryCollection", _) => {
                self.geometries
                    .iter()
                    .try_for_each(|part| part.collect(source, false, polygons))?;
            }
            (kind, _) if whole => {
                let what = match kind {
                    "Point" | "MultiPoint" => "the file holds points".into(),
                    "LineString" | "MultiLineString" => "the file holds lines".into(),
                    _ => format!(
                        "{} is no geometry that is known",
                        crate::text::quote(kind.as_bytes())
                    ),
                };
                return Err(source.fault(self.kind, format!("{what}, but {NOT_AREAS}")));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Shapes {
    /// What a collection of these shapes starts with, up to its first feature.
    pub fn opening(&self) -> String {
        let crs = self.crs.name.as_deref().map(json::string);
        let crs =
            crs.map(|name| format!(r#""crs":{{"type":"name","properties":{{"name":{name}}}}},"#));
        format!("{{\"type\":\"FeatureCollection\",{}\"features\":[\n", crs.unwrap_or_default())
    }

    /// A unit's feature, up to its first property.
    pub fn feature_opening(&self, unit: usize) -> String {
        let polygons = Vec::from_iter(self.polygons(unit).map(|rings| {
            Vec::from_iter(rings.iter().map(|ring| &self.points[ring.points.clone()]))
        }));
        let (kind, coordinates) = match &polygons[..] {
            [] => return r#"{"type":"Feature","geometry":null,"properties":{"#.into(),
            [only] => ("Polygon", serde_json::to_string(only)),
            all => ("MultiPolygon", serde_json::to_string(all)),
        };
        let coordinates = coordinates.unwrap_or_default();
        format!(
            r#"{{"type":"Feature","geometry":{{"type":"{kind}","coordinates":{coordinates}}},"properties":{{"#
        )
    }
}

/// What ends the feature of a `unit` among `units`, and after the last one the collection.
pub(in crate::map) fn feature_closing(unit: usize, units: usize) -> &'static str {
    if unit + 1 < units { "}},\n" } else { "}}\n]}\n" }
}
