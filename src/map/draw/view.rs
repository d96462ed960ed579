//! The part of the plane that a picture shows.

use crate::map::shapes::Point;

/// The least and the greatest of each coordinate.
pub(super) type Bounds = [Point; 2];

#[derive(Clone, Copy)]
pub(super) struct View {
    pub centre: Point,
    /// The pixels in a km.
    pub zoom: f64,
    /// In pixels.
    pub size: [f64; 2],
}

impl View {
    /// The closest view of this `size` that shows the `bounds`, with a `margin` in pixels.
    pub fn around(bounds: Bounds, size: [f64; 2], margin: f64) -> Self {
        let zooms = [0, 1].map(|axis| (size[axis] - 2. * margin) / sides(bounds)[axis].max(1e-30));
        Self { centre: middle(bounds), zoom: zooms[0].min(zooms[1]), size }
    }

    /// The same, but no taller than the `bounds` and the `margin` need.
    pub fn trimmed(self, bounds: Bounds, margin: f64) -> Self {
        let height = (sides(bounds)[1] * self.zoom + 2. * margin).ceil();
        Self { size: [self.size[0], height.min(self.size[1])], ..self }
    }

    /// Where a point is in the picture, from its top left corner.
    pub fn pixel(&self, [x, y]: Point) -> Point {
        let ([east, north], [width, height]) = (self.centre, self.size);
        [width / 2. + (x - east) * self.zoom, height / 2. - (y - north) * self.zoom]
    }

    pub fn bounds(&self) -> Bounds {
        spanning(self.centre, self.size.map(|side| side / 2. / self.zoom))
    }
}

/// The box that reaches so far from its `centre` on each axis.
pub(super) fn spanning(centre: Point, reach: [f64; 2]) -> Bounds {
    [-1., 1.].map(|way| [0, 1].map(|axis| centre[axis] + way * reach[axis]))
}

pub(super) fn middle([least, most]: Bounds) -> Point {
    [0, 1].map(|axis| least[axis].midpoint(most[axis]))
}

pub(super) fn sides([least, most]: Bounds) -> [f64; 2] {
    [0, 1].map(|axis| most[axis] - least[axis])
}

/// What two boxes have in common, if anything.
pub(super) fn common(a: Bounds, b: Bounds) -> Option<Bounds> {
    let least = [0, 1].map(|axis| a[0][axis].max(b[0][axis]));
    let most = [0, 1].map(|axis| a[1][axis].min(b[1][axis]));
    (least[0] < most[0] && least[1] < most[1]).then_some([least, most])
}

pub(super) fn contains(outer: Bounds, inner: Bounds) -> bool {
    (0..2).all(|axis| outer[0][axis] <= inner[0][axis] && inner[1][axis] <= outer[1][axis])
}
