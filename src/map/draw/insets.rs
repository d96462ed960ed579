//! Choosing closer views for the districts that are too small for their numbers.
//!
//! As in an atlas, each town gets the smallest inset that numbers all its districts. A city that no
//! inset can number gets a large one, and its centre is then a town of its own. What is too wide
//! for that is cut in two.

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

/// More districts than this are one town.
const MOST_COMPARED: usize = 500;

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

    fn is_numbered_in(&self, view: &View) -> bool {
        self.zoom <= view.zoom && contains(view.bounds(), self.core)
    }

    /// Whether no more than about a district of their size lies between the two.
    fn is_near(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|one| spanning(middle(one.core), sides(one.core)));
        common(own, other).is_some()
    }
}

/// At most `most` insets, the largest first. None is larger than `large`.
pub(super) fn choose(
    districts: Vec<Small>,
    whole: &View,
    large: [f64; 2],
    most: usize,
) -> Vec<View> {
    let (mut insets, mut pending) = (Vec::new(), towns(districts));
    while let Some(mut town) = pending.pop().filter(|_| insets.len() < most) {
        town.retain(|own| !insets.iter().any(|inset| own.is_numbered_in(inset)));
        if town.is_empty() {
            continue;
        }
        if let Some(view) = [SMALL, MEDIUM, large].iter().find_map(|&size| showing(&town, size)) {
            insets.push(view);
            continue;
        }
        let extent = extent(&town);
        let city = View::around(extent, large, MARGIN).trimmed(extent, MARGIN);
        let is_closer = insets
            .iter()
            .chain([whole])
            .all(|host| !contains(host.bounds(), extent) || city.zoom >= LEAST_GAIN * host.zoom);
        if is_closer && town.iter().any(|own| own.is_numbered_in(&city)) {
            town.retain(|own| !own.is_numbered_in(&city));
            insets.push(city);
            pending.extend(towns(town));
        } else if town.len() > 1 {
            let [across, down] = [0, 1].map(|axis| sides(extent)[axis] / large[axis]);
            let place = |own: &Small| {
                if across > down { -middle(own.core)[0] } else { middle(own.core)[1] }
            };
            town.sort_by(|a, b| place(a).total_cmp(&place(b)));
            let north_or_west = town.split_off(town.len() / 2);
            pending.extend([town, north_or_west]);
        }
    }
    insets.sort_by(|a, b| b.size[0].total_cmp(&a.size[0]));
    insets
}

/// The groups of districts that are near each other, the largest last.
fn towns(districts: Vec<Small>) -> Vec<Vec<Small>> {
    let count = districts.len();
    if count > MOST_COMPARED {
        return vec![districts];
    }
    let is_near = |a: usize, b: usize| districts[a].is_near(&districts[b]);
    let (town_of, firsts) = sets::pieces(count, |_| 0..count, is_near);
    let mut towns = vec![Vec::new(); firsts.len()];
    town_of.iter().zip(districts).for_each(|(&town, own)| towns[town as usize].push(own));
    towns.sort_by_key(Vec::len);
    towns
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
            for (all, most) in [(city.chain(towns).flatten().collect(), 12), (spread, 4)] {
                let insets = choose(Vec::clone(&all), &whole, [680., 680.], most);
                let is_shown = |own: &Small| insets.iter().any(|at| own.is_numbered_in(at));
                assert!(all.iter().all(is_shown), "{} insets", insets.len());
            }
        }
    }
}
