//! Practice maps as GeoJSON: a made-up country in the Atlantic, with towns, counties and an island.
//!
//! Each unit has an `id`, a `population`, a `county`, and its district in an `old` plan that was
//! equal before the towns grew. Units in towns have a `city`. Part of the people are a `minority`,
//! who live mostly round two towns. In each old district, one unit is a member's `home`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::f64::consts::TAU;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::NOWHERE;
use super::shapes::features::feature_closing;
use super::shapes::{Point, Shapes};
use crate::search::Stream;
use crate::task::Family;

pub(crate) const FAMILIES: &[Family] = &[
    Family::new("townships", "100 shapes in 12 counties, with an old plan of 4 districts", |rng| {
        country(rng, 100, 12, 4)
    }),
    Family::new(
        "precincts",
        "2,000 shapes in 40 counties, with an old plan of 8 districts",
        |rng| country(rng, 2000, 40, 8),
    ),
    Family::new(
        "blocks",
        "10,000 shapes in 60 counties, with an old plan of 18 districts",
        |rng| country(rng, 10_000, 60, 18),
    ),
];

/// The country lies within 1 of the origin in width, and within this in height.
const HEIGHT: f64 = 0.68;
const ISLAND: Point = [0.84, -0.52];

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Hexagonal cells, row by row. A corner has whole coordinates, so that cells share it exactly.
struct Lattice {
    columns: usize,
    rows: usize,
}

impl Lattice {
    fn middle(&self, cell: usize) -> [i32; 2] {
        let (column, row) = ((cell % self.columns) as i32, (cell / self.columns) as i32);
        [2 * column + row % 2, 3 * row]
    }

    fn place(&self, [x, y]: [i32; 2]) -> Point {
        let (width, height) = (self.columns as f64, 1.5 * self.rows as f64);
        [f64::from(x) / width - 1., (f64::from(y) / height - 1.) * HEIGHT]
    }

    /// The cells around one that is not at the lattice's edge.
    fn beside(&self, cell: usize) -> [usize; 6] {
        let shifted = cell + cell / self.columns % 2;
        let (below, above) = (shifted - self.columns, shifted + self.columns);
        [cell - 1, cell + 1, below - 1, below, above - 1, above]
    }

    /// The rings around these cells, in degrees, with every corner a little out of place.
    fn outline(&self, cells: &[usize], salt: u64) -> Vec<Vec<Point>> {
        const CORNERS: [[i32; 2]; 7] =
            [[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1], [0, -2]];
        let mut sides = BTreeSet::new();
        for [x, y] in cells.iter().map(|&cell| self.middle(cell)) {
            for side in CORNERS.map(|[east, north]| [x + east, y + north]).windows(2) {
                if !sides.remove(&(side[1], side[0])) {
                    sides.insert((side[0], side[1]));
                }
            }
        }
        let in_degrees = |corner: [i32; 2]| {
            let noise = xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&corner), salt)
                .to_le_bytes();
            let shift =
                |axis: usize| (f64::from(noise[axis]) / 255. - 0.5) * 0.7 / self.columns as f64;
            let [x, y] = self.place(corner);
            [-42. + (x + shift(0)) * 2., 40. + (y + shift(1)) * 1.53]
                .map(|at| (at * 1e5).round() / 1e5)
        };
        let mut rings = Vec::new();
        while let Some(&(mut corner, _)) = sides.first() {
            let mut ring = Vec::new();
            while let Some(&side) =
                sides.range((corner, [i32::MIN; 2])..=(corner, [i32::MAX; 2])).next()
            {
                sides.remove(&side);
                ring.push(in_degrees(corner));
                corner = side.1;
            }
            rings.push(ring);
        }
        rings
    }
}

fn country(rng: &mut Stream, units: usize, counties: usize, districts: usize) -> Vec<u8> {
    let columns = (90. + 3.6 * (units as f64).sqrt()) as usize;
    let lattice = Lattice { columns, rows: columns * 78 / 100 };
    let places =
        Vec::from_iter((0..columns * lattice.rows).map(|cell| lattice.place(lattice.middle(cell))));
    let phases: [f64; 24] = std::array::from_fn(|_| rng.random_range(0.0..TAU));
    let is_land = |&[x, y]: &Point| {
        let coast = |angle: f64| {
            let waves = phases
                .iter()
                .zip(2..)
                .map(|(phase, n)| (f64::from(n) * angle + phase).sin() / f64::from(n + 2));
            0.84 + 0.085 * waves.sum::<f64>().clamp(-1.5, 1.5)
        };
        let (east, north) = (x - ISLAND[0], y - ISLAND[1]);
        x.hypot(y / HEIGHT) < coast((y / HEIGHT).atan2(x))
            || east.hypot(north) < 0.1 * coast(north.atan2(east)).powi(2)
    };
    let is_land = Vec::from_iter(places.iter().map(is_land));
    let land = Vec::from_iter((0..places.len()).filter(|&cell| is_land[cell]));
    let pick = |rng: &mut Stream| *land.choose(rng).expect("there is land");
    let towns = Vec::from_iter((0..7).map(|_| places[pick(rng)].map(|at| 0.9 * at)));
    let crowding = |at: Point| {
        towns.iter().map(|&town| 1. / (1. + 90. * distance(at, town).powi(2))).fold(0., f64::max)
    };

    let on_island = land
        .iter()
        .min_by(|&&a, &&b| distance(places[a], ISLAND).total_cmp(&distance(places[b], ISLAND)));
    let mut capitals = BTreeSet::from_iter(on_island.copied());
    while capitals.len() < units {
        let cell = pick(rng);
        capitals.extend(rng.random_bool(0.15 + 0.85 * crowding(places[cell])).then_some(cell));
    }
    let centres = Vec::from_iter(capitals.iter().map(|&cell| places[cell]));
    let mut members = vec![Vec::new(); units];
    let mut owners = vec![NOWHERE; places.len()];
    let mut front = BinaryHeap::from_iter(
        capitals.iter().zip(0..).map(|(&cell, unit)| Reverse((0, cell, unit))),
    );
    while let Some(Reverse((_, cell, unit))) = front.pop() {
        if is_land[cell] && owners[cell] == NOWHERE {
            owners[cell] = unit as u32;
            members[unit].push(cell);
            let away = |next: usize| distance(places[next], centres[unit]).to_bits();
            front.extend(lattice.beside(cell).map(|next| Reverse((away(next), next, unit))));
        }
    }

    let before =
        Vec::from_iter((0..units).map(|_| rng.random_range(0.4..1.6) * 4e6 / units as f64));
    let mut old = vec![0; units];
    bisect(&mut Vec::from_iter(0..units), 1..districts + 1, &centres, &before, &mut old);
    let seats = Vec::from_iter((0..counties).map(|_| places[pick(rng)]));
    let (mut shapes, salt) = (Shapes::default(), rng.random());
    let mut text = shapes.opening();
    for (unit, &centre) in centres.iter().enumerate() {
        shapes.push_rings(lattice.outline(&members[unit], salt)).expect("the country is on Earth");
        let nearer = |&a: &usize, &b: &usize| {
            distance(centre, seats[a]).total_cmp(&distance(centre, seats[b]))
        };
        let county = (0..counties).min_by(nearer).unwrap_or(0) + 1;
        let people = (before[unit] * (0.9 + 0.5 * crowding(centre))) as u64;
        text += &shapes.feature_opening(unit);
        let away = |town: usize| distance(centre, towns[town]);
        let town = (0..towns.len()).min_by(|&a, &b| away(a).total_cmp(&away(b))).unwrap_or(0);
        let city = if crowding(centre) > 0.6 { format!("T{}", town + 1) } else { String::new() };
        let minority =
            (people as f64 * (0.04 + 0.8 / (1. + 40. * away(0).min(away(1)).powi(2)))) as u64;
        let home = if old[..unit].contains(&old[unit]) { "" } else { "member" };
        text += &format!(
            r#""id":"P{:05}","county":"C{county:02}","city":"{city}","population":{people},"#,
            unit + 1
        );
        text += &format!(r#""minority":{minority},"old":{},"home":"{home}""#, old[unit]);
        text += feature_closing(unit, units);
    }
    text.into_bytes()
}

/// Gives `units` these `labels`, by straight cuts across the longer side that share the people out.
fn bisect(
    units: &mut [usize],
    labels: std::ops::Range<usize>,
    centres: &[Point],
    people: &[f64],
    plan: &mut [usize],
) {
    if labels.len() == 1 {
        return units.iter().for_each(|&unit| plan[unit] = labels.start);
    }
    let [least, most] = super::shapes::bounds(units.iter().map(|&unit| &centres[unit]));
    let axis = usize::from(most[1] - least[1] > most[0] - least[0]);
    units.sort_by(|&a, &b| centres[a][axis].total_cmp(&centres[b][axis]));
    let half = labels.len() / 2;
    let mut share =
        units.iter().map(|&unit| people[unit]).sum::<f64>() * half as f64 / labels.len() as f64;
    let first = units.iter().take_while(|&&unit| {
        share -= people[unit];
        share > -people[unit] / 2.
    });
    let count = first.count();
    let (left, right) = units.split_at_mut(count);
    bisect(left, labels.start..labels.start + half, centres, people, plan);
    bisect(right, labels.start + half..labels.end, centres, people, plan);
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use rand::SeedableRng;

    use super::*;
    use crate::map::Instance;
    use crate::map::options::{DISTRICTS, FROM, POPULATION, REGION};
    use crate::task::{Input, Options};

    #[test]
    fn a_practice_map_has_its_units_an_island_and_no_oddity() {
        let mut options = Options::default();
        for (option, word) in
            [(DISTRICTS, "4"), (POPULATION, "population"), (REGION, "county"), (FROM, "old")]
        {
            options.set(&option, vec![word.into()]).unwrap();
        }
        for seed in 1..=5 {
            let text = &country(&mut Stream::seed_from_u64(seed), 100, 12, 4);
            let input = Input::new(text, text, Path::new("-"), &options);
            let instance = Instance::read(&input).unwrap();
            assert_eq!((instance.graph.units(), instance.links.len()), (100, 1), "seed {seed}");
            assert_eq!(instance.labels, ["1", "2", "3", "4"]);
            assert_eq!(input.notes().warnings.len(), 1, "seed {seed}");
        }
    }
}
