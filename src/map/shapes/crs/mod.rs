//! What coordinates mean: degrees on the Earth, or lengths in a projection.

mod stated;
#[cfg(test)]
mod tests;
mod wkt;

pub(in crate::map) use stated::StatedCrs;

use super::{Point, rings};
use crate::text::quote;

/// The WGS 84 ellipsoid: its equatorial radius in km, and its eccentricity squared. Any other in
/// use gives the same lengths to four digits.
const RADIUS: f64 = 6378.137;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_141_3;

const WGS_84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

/// The size of one step in a coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Degrees(f64),
    Metres(f64),
}

const DEGREE: Unit = Unit::Degrees(1.);

/// A coordinate reference system. The default is GeoJSON's: longitude and latitude in WGS 84.
pub(in crate::map) struct Crs {
    /// What GeoJSON's `crs` calls it: a code or well-known text. None for the default.
    pub name: Option<String>,
    wkt: Option<String>,
    unit: Unit,
}

impl Default for Crs {
    fn default() -> Self {
        Self { name: None, wkt: None, unit: DEGREE }
    }
}

impl Crs {
    /// A plane at no known place, with so many metres in its unit. It needs a name, since
    /// coordinates that have none are opened as degrees.
    pub fn plane(metres: f64) -> Self {
        let unit = if metres == 1. { "metre" } else { "unknown" };
        let wkt = format!(r#"LOCAL_CS["Unknown",UNIT["{unit}",{metres}]]"#);
        Self { name: Some(wkt.clone()), wkt: Some(wkt), unit: Unit::Metres(metres) }
    }

    /// The system of shapes with these `bounds`, given what their file states, and what to warn of.
    pub fn settled(stated: StatedCrs, bounds: [Point; 2]) -> (Self, Option<String>) {
        let StatedCrs { name, wkt, unit } = stated;
        let taken = |crs: Self, cause: &str| {
            let unit = if crs.is_degrees() { "degrees" } else { "metres" };
            (crs, Some(format!("{cause}; the coordinates are taken as {unit}")))
        };
        match (unit, name) {
            (Some(Unit::Degrees(size)), _) if !fit_degrees(bounds, size) => taken(
                Self::plane(1.),
                "the file's system is in degrees, but its numbers are too large",
            ),
            (Some(Unit::Metres(size)), None) => {
                let place = "the file does not name its place on Earth in a way that can be read";
                (Self::plane(size), Some(format!("{place}; its unit is taken as {size} m")))
            }
            (Some(unit), name) => (Self { name, wkt, unit }, None),
            (None, Some(name)) => {
                let cause =
                    format!("the unit of the system {} is not known", quote(name.as_bytes()));
                let unit = if fit_degrees(bounds, 1.) { DEGREE } else { Unit::Metres(1.) };
                taken(Self { name: Some(name), wkt, unit }, &cause)
            }
            (None, None) => taken(
                if fit_degrees(bounds, 1.) { Self::default() } else { Self::plane(1.) },
                "no coordinate system is given that can be read",
            ),
        }
    }

    /// Its well-known text, unless the file gave only a code.
    pub fn wkt(&self) -> Option<&str> {
        self.wkt.as_deref().or(self.name.is_none().then_some(WGS_84))
    }

    pub fn epsg(&self) -> Option<u32> {
        self.name.as_deref()?.strip_prefix("urn:ogc:def:crs:EPSG::")?.parse().ok()
    }

    /// Whether the coordinates are a longitude and a latitude.
    pub fn is_degrees(&self) -> bool {
        matches!(self.unit, Unit::Degrees(_))
    }

    /// How far rounded coordinates may put a vertex from the side that it should be on: files
    /// commonly have six decimals of a degree, or two of a metre.
    pub(super) fn rounding(&self) -> f64 {
        match self.unit {
            Unit::Degrees(_) => 1.5e-6,
            Unit::Metres(size) => 0.015 / size,
        }
    }

    /// The steps east that lead once around the Earth, if the projection is one like Mercator's.
    pub(super) fn full_turn(&self) -> f64 {
        match self.unit {
            Unit::Degrees(size) => 360. / size,
            Unit::Metres(size) => std::f64::consts::TAU * RADIUS * 1000. / size,
        }
    }

    /// The km in one step east and one step north, at `y`.
    pub fn scale(&self, y: f64) -> [f64; 2] {
        match self.unit {
            Unit::Metres(size) => [size / 1000.; 2],
            Unit::Degrees(size) => {
                let (sine, cosine) = (y * size).to_radians().sin_cos();
                let flat = 1. - ECCENTRICITY_SQUARED * sine * sine;
                let across = size * RADIUS.to_radians() / flat.sqrt();
                [across * cosine, across * (1. - ECCENTRICITY_SQUARED) / flat]
            }
        }
    }

    /// In km.
    pub(super) fn length(&self, [a, b]: [Point; 2]) -> f64 {
        let [east, north] = self.scale(a[1].midpoint(b[1]));
        (((a[0] - b[0]) * east).powi(2) + ((a[1] - b[1]) * north).powi(2)).sqrt()
    }

    /// The area of a closed ring in km²; negative if it runs clockwise.
    pub(super) fn area(&self, ring: &[Point]) -> f64 {
        let size = match self.unit {
            Unit::Metres(size) => return rings::area(ring) * (size / 1000.).powi(2),
            Unit::Degrees(size) => size,
        };
        // The cylindrical equal-area projection of the ellipsoid, as a series in the sine.
        let equal_area = |&[x, y]: &Point| {
            let sine = (y * size).to_radians().sin();
            let small = ECCENTRICITY_SQUARED * sine * sine;
            let series = 1. + small * (2. / 3. + small * (3. / 5. + small * 4. / 7.));
            [RADIUS * (x * size).to_radians(), RADIUS * (1. - ECCENTRICITY_SQUARED) * sine * series]
        };
        rings::area(&Vec::from_iter(ring.iter().map(equal_area)))
    }
}

/// Whether these bounds, in a unit of `size` degrees, are on the Earth.
fn fit_degrees(bounds: [Point; 2], size: f64) -> bool {
    bounds.iter().all(|[x, y]| (x * size).abs() <= 361. && (y * size).abs() <= 90.001)
}
