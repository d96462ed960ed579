//! Choosing closer views for the districts that are too small for their numbers.
//!
//! As in an atlas, each town gets the smallest inset that numbers all its districts. A city that no
//! inset can number gets a large one, and its centre is then a town of its own.

use super::label::{SMALLEST, Spot};
use super::view::{Bounds, View, common, contains, middle, sides, spanning};
use crate::map::shapes::bounds;
use crate::sets;

/// An inset shows a district out to this many sizes of its type from its number. A longer one runs
/// out of view.
const SHOWN_REACH: f64 = 8.;

/// An inset is at least so many times as close as the view that it is part of.
const LEAST_GAIN: f64 = 1.8;

/// The pixels between an inset's edge and its districts: at least, and where there is room.
const MARGIN: f64 = 6.;
const WIDE_MARGIN: f64 = 30.;

/// So many districts suggest an inset's zoom and edges, and so many are counted in it.
const MOST_TRIED: usize = 24;
const MOST_COUNTED: usize = 500;

/// The sizes of insets that go three and two to a line.
const SMALL: [f64; 2] = [216., 216.];
const MEDIUM: [f64; 2] = [332., 332.];

/// A district that needs a closer view.
#[derive(Clone, Copy)]
pub(super) struct Small {
    /// The least zoom at which its number fits.
    zoom: f64,
    /// What must be seen of it.
    core: Bounds,
}

impl Small {
    /// For the district within these `bounds` whose number goes to `spot`, unless `whole` has room.
    pub fn of(spot: Spot, bounds: Bounds, whole: &View) -> Option<Self> {
        let core = common(bounds, spanning(spot.centre, [SHOWN_REACH * spot.room; 2]))?;
        let zoom = SMALLEST / spot.room;
        (zoom > whole.zoom).then_some(Self { zoom: zoom * 1.001, core })
    }

    fn is_in(&self, window: Bounds, zoom: f64) -> bool {
        self.zoom <= zoom && contains(window, self.core)
    }

    /// Whether no more than about a district of their size lies between the two.
    fn is_near(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|one| spanning(middle(one.core), sides(one.core)));
        common(own, other).is_some()
    }
}

/// At most `most` insets, the largest first. None is larger than `large`.
pub(super) fn choose(
    mut left: Vec<Small>,
    whole: &View,
    large: [f64; 2],
    most: usize,
) -> Vec<View> {
    let mut insets = Vec::new();
    while !left.is_empty() && insets.len() < most {
        let town = largest_town(sample(&left, MOST_COUNTED));
        let sizes = [SMALL, MEDIUM, large];
        let view = sizes.into_iter().find_map(|size| showing(&town, size)).unwrap_or_else(|| {
            let city = View::around(extent(&town), large, MARGIN);
            let numbers_some = town.iter().any(|own| own.zoom <= city.zoom);
            let shown_at = [whole]
                .into_iter()
                .chain(&insets)
                .filter(|other: &&View| contains(other.bounds(), extent(&town)));
            let least_zoom = LEAST_GAIN * shown_at.map(|other| other.zoom).fold(0., f64::max);
            match numbers_some && city.zoom >= least_zoom {
                true => city.trimmed(extent(&town), MARGIN),
                false => fullest(&town, large, least_zoom),
            }
        });
        let before = left.len();
        left.retain(|own| !own.is_in(view.bounds(), view.zoom));
        if left.len() == before {
            break;
        }
        insets.push(view);
    }
    insets.sort_by(|a, b| b.size[0].total_cmp(&a.size[0]).then(a.zoom.total_cmp(&b.zoom)));
    insets
}

/// The most districts that are near each other.
fn largest_town(districts: Vec<Small>) -> Vec<Small> {
    let count = districts.len();
    let (town_of, firsts) =
        sets::pieces(count, |_| 0..count, |a, b| districts[a].is_near(&districts[b]));
    let members = |town: u32| districts.iter().zip(&town_of).filter(move |(_, own)| **own == town);
    let largest = (0..firsts.len() as u32).max_by_key(|&town| members(town).count());
    members(largest.unwrap_or(0)).map(|(district, _)| *district).collect()
}

fn extent(districts: &[Small]) -> Bounds {
    bounds(districts.iter().flat_map(|own| own.core))
}

/// A view of at most this `size` that numbers all the `districts`, if there is one.
fn showing(districts: &[Small], size: [f64; 2]) -> Option<View> {
    let (extent, needed) =
        (extent(districts), districts.iter().map(|own| own.zoom).fold(0., f64::max));
    let mut view = View::around(extent, size, WIDE_MARGIN);
    view.zoom = view.zoom.max(needed);
    let view = if size[0] > MEDIUM[0] { view.trimmed(extent, WIDE_MARGIN) } else { view };
    (needed <= View::around(extent, size, MARGIN).zoom).then_some(view)
}

/// The view of this `size` that numbers the most `districts`, where they are too spread out for one.
fn fullest(districts: &[Small], size: [f64; 2], least_zoom: f64) -> View {
    let (tried, mut best) = (sample(districts, MOST_TRIED), (0, Bounds::default(), 0.));
    for zoom in tried.iter().map(|own| own.zoom.max(least_zoom)) {
        let [width, height] = size.map(|side| (side - 2. * MARGIN) / zoom);
        let edges = |axis: usize| {
            tried.iter().filter(move |own| own.zoom <= zoom).map(move |own| own.core[0][axis])
        };
        for [west, south] in edges(0).flat_map(|west| edges(1).map(move |south| [west, south])) {
            let window = [[west, south], [west + width, south + height]];
            let count = districts.iter().filter(|own| own.is_in(window, zoom)).count();
            if (count, zoom) > (best.0, best.2) {
                best = (count, window, zoom);
            }
        }
    }
    View { centre: middle(best.1), zoom: best.2, size }
}

/// At most so many of the districts, evenly spread.
fn sample(districts: &[Small], most: usize) -> Vec<Small> {
    districts.iter().copied().step_by(districts.len().div_ceil(most)).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::search::Stream;

    #[test]
    fn every_district_of_a_city_of_towns_and_of_an_even_spread_gets_into_an_inset() {
        let whole = View { centre: [0., 0.], zoom: 1., size: [680., 680.] };
        let district = |centre: [f64; 2], room: f64| {
            Small::of(Spot { centre, room }, spanning(centre, [1.5 * room; 2]), &whole)
        };
        let rng = &mut Stream::seed_from_u64(1);
        for _ in 0..10 {
            let mut place = |reach: f64| [(); 2].map(|()| rng.random_range(-reach..reach));
            let city = Vec::from_iter((0..100).map(|ring| place(1.04f64.powi(ring))));
            let city = city.into_iter().map(|[x, y]| district([x, y], 0.1 + x.hypot(y) / 6.));
            let towns = Vec::from_iter((0..6).map(|_| district(place(300.), 2.)));
            let cells = (0..900).map(|at| [at % 30, at / 30].map(|at| f64::from(at) * 22. - 320.));
            let spread = Vec::from_iter(cells.flat_map(|centre| district(centre, 7.)));
            for (all, most) in [(city.chain(towns).flatten().collect(), 12), (spread, 9)] {
                let insets = choose(Vec::clone(&all), &whole, [680., 680.], most);
                let is_shown =
                    |own: &Small| insets.iter().any(|at| own.is_in(at.bounds(), at.zoom));
                assert!(all.iter().all(is_shown), "{} insets", insets.len());
            }
        }
    }
}
