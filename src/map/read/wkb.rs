//! A GeoPackage's shapes, in well-known binary.
//!
//! The `wkb` crate would not do: it refuses the types that may hold arcs, in which ArcGIS and QGIS
//! also save shapes that have none.

use crate::map::shapes::Point;

type Polygon = Vec<Vec<Point>>;

const DAMAGED: &str = "its shape is damaged";
const CURVED: &str = "it has curves; straighten them with `ogr2ogr -nlt CONVERT_TO_LINEAR`";

const POINT: u32 = 1;
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_POINT: u32 = 4;
const MULTI_LINE_STRING: u32 = 5;
const MULTI_POLYGON: u32 = 6;
const COLLECTION: u32 = 7;
const CIRCULAR_STRING: u32 = 8;
const COMPOUND_CURVE: u32 = 9;
const CURVE_POLYGON: u32 = 10;
const MULTI_CURVE: u32 = 11;
const MULTI_SURFACE: u32 = 12;
const POLYHEDRAL_SURFACE: u32 = 15;
const TIN: u32 = 16;
const TRIANGLE: u32 = 17;

/// How deep collections may be nested.
const DEEPEST: usize = 8;

/// The polygons of a shape, or None if it is made of points or lines.
pub(super) fn polygons(blob: &[u8]) -> Result<Option<Vec<Polygon>>, &'static str> {
    // A GeoPackage puts flags, a coordinate system and perhaps bounds before each shape.
    let [b'G', b'P', _, flags, _, _, _, _, rest @ ..] = blob else { return Err(DAMAGED) };
    let bounds = [0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7)).ok_or(DAMAGED)?;
    let rest = rest.get(*bounds..).ok_or(DAMAGED)?;
    let (mut wkb, mut polygons) =
        (Wkb { rest, is_little_endian: true, coordinates: 2 }, Vec::new());
    match wkb.header()? {
        POINT | MULTI_POINT | LINE_STRING | MULTI_LINE_STRING => Ok(None),
        CIRCULAR_STRING | COMPOUND_CURVE | MULTI_CURVE => Ok(None),
        kind => wkb.collect(kind, 0, &mut polygons).map(|()| Some(polygons)),
    }
}

/// What is left of a shape, and what the latest header said.
struct Wkb<'a> {
    rest: &'a [u8],
    is_little_endian: bool,
    coordinates: u32,
}

impl Wkb<'_> {
    /// The next bytes, least significant first.
    fn take<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        let (first, rest) = self.rest.split_first_chunk().ok_or(DAMAGED)?;
        let mut bytes = *first;
        self.rest = rest;
        if !self.is_little_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    fn count(&mut self) -> Result<u32, &'static str> {
        self.take().map(u32::from_le_bytes)
    }

    /// The type of the shape that starts here. Heights and measures are in the thousands of its
    /// code or, in an older way, in its two highest bits.
    fn header(&mut self) -> Result<u32, &'static str> {
        self.is_little_endian = self.take()? == [1];
        let written = self.count()?;
        let (code, flagged) = (written & (u32::MAX >> 2), (written >> 30).count_ones());
        self.coordinates = flagged + [2, 3, 3, 4].get(code as usize / 1000).ok_or(DAMAGED)?;
        Ok(code % 1000)
    }

    fn point(&mut self) -> Result<Point, &'static str> {
        let point = [self.take()?, self.take()?].map(f64::from_le_bytes);
        (2..self.coordinates).try_for_each(|_| self.take::<8>().map(drop)).map(|()| point)
    }

    /// A count, and that many items.
    fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, &'static str>,
    ) -> Result<Vec<T>, &'static str> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// A line that has a header of its own.
    fn line(&mut self) -> Result<Vec<Point>, &'static str> {
        let straight = |wkb: &mut Self, kind| match kind {
            LINE_STRING => wkb.list(Self::point),
            CIRCULAR_STRING => Err(CURVED),
            _ => Err(DAMAGED),
        };
        match self.header()? {
            COMPOUND_CURVE => {
                Ok(self.list(|wkb| wkb.header().and_then(|kind| straight(wkb, kind)))?.concat())
            }
            kind => straight(self, kind),
        }
    }

    /// Points and lines are passed over inside a collection, where a repair may have left them.
    fn collect(
        &mut self,
        kind: u32,
        depth: usize,
        polygons: &mut Vec<Polygon>,
    ) -> Result<(), &'static str> {
        match kind {
            POINT => _ = self.point()?,
            LINE_STRING | CIRCULAR_STRING => _ = self.list(Self::point)?,
            POLYGON | TRIANGLE => polygons.push(self.list(|wkb| wkb.list(Self::point))?),
            CURVE_POLYGON => polygons.push(self.list(Self::line)?),
            MULTI_POINT | MULTI_LINE_STRING | MULTI_POLYGON | COLLECTION | COMPOUND_CURVE
            | MULTI_CURVE | MULTI_SURFACE | POLYHEDRAL_SURFACE | TIN
                if depth < DEEPEST =>
            {
                self.list(|wkb| {
                    wkb.header().and_then(|kind| wkb.collect(kind, depth + 1, polygons))
                })?;
            }
            _ => return Err(DAMAGED),
        }
        Ok(())
    }
}
