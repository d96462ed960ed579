//! A plane on which shapes look as they do on the ground.

use crate::map::shapes::{Crs, Point};

/// In km.
const EQUATORIAL_RADIUS: f64 = 6378.137;

/// Gives a place in km east and north, for a point as its file has it.
#[derive(Clone, Copy)]
pub(in crate::map) enum Plane {
    /// The file's own projection, with the km in its unit.
    Projected(f64),
    /// Lambert's azimuthal equal-area projection around a centre, with the ellipsoid's radii of
    /// curvature there, and the radians in the file's unit.
    Azimuthal { centre: Point, radii: [f64; 2], radians: f64 },
}

impl Plane {
    /// The plane that suits these points.
    pub fn around<'a>(crs: &Crs, points: impl Iterator<Item = &'a Point>) -> Self {
        if !crs.is_degrees() {
            return Self::Projected(crs.scale(0.)[0]);
        }
        let radians = crs.scale(0.)[0] / EQUATORIAL_RADIUS;
        // The middle of the points in space, where the 180th meridian is no edge.
        let mut spans = [[f64::MAX, f64::MIN]; 3];
        for point in points {
            let [(east_sine, east_cosine), (sine, cosine)] =
                point.map(|angle| (angle * radians).sin_cos());
            for (span, at) in spans.iter_mut().zip([cosine * east_cosine, cosine * east_sine, sine])
            {
                *span = [span[0].min(at), span[1].max(at)];
            }
        }
        let [x, y, z] = spans.map(|[least, most]| least.midpoint(most));
        let north = z.atan2(x.hypot(y)).clamp(-1.55, 1.55);
        let centre = [y.atan2(x), north].map(|angle| angle / radians);
        let [across, along] = crs.scale(centre[1]).map(|km| km / radians);
        Self::Azimuthal { centre, radii: [across / north.cos(), along], radians }
    }

    pub fn place(&self, [x, y]: Point) -> Point {
        let (centre, radii, radians) = match *self {
            Self::Projected(km) => return [x * km, y * km],
            Self::Azimuthal { centre, radii, radians } => (centre, radii, radians),
        };
        let [(east_sine, east_cosine), (sine, cosine), (centre_sine, centre_cosine)] =
            [x - centre[0], y, centre[1]].map(|angle| (angle * radians).sin_cos());
        let nearness = centre_sine * sine + centre_cosine * cosine * east_cosine;
        let stretch = (2. / (1. + nearness).max(1e-6)).sqrt();
        [
            radii[0] * stretch * cosine * east_sine,
            radii[1] * stretch * (centre_cosine * sine - centre_sine * cosine * east_cosine),
        ]
    }

    pub fn ring(&self, ring: &[Point]) -> Vec<Point> {
        ring.iter().map(|&point| self.place(point)).collect()
    }
}
