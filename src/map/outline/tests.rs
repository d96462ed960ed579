use std::f64::consts::PI;

use rand::{Rng, SeedableRng};

use super::compactness::{circle_through, hull, least_radius};
use super::*;
use crate::map::shapes::tests::rectangles;
use crate::map::shapes::{Crs, Shapes, Topology};
use crate::search::Stream;

/// West, south, east and north.
type Rectangle = [f64; 4];

fn corners([west, south, east, north]: Rectangle) -> Ring {
    vec![[west, south], [east, south], [east, north], [west, north], [west, south]]
}

/// Units of one ring each, in metres.
fn layout(rings: impl IntoIterator<Item = Ring>) -> ShapeLayout {
    let mut shapes = Shapes::default();
    shapes.crs = Crs::plane(1.);
    rings.into_iter().for_each(|ring| shapes.push(vec![vec![ring]]).unwrap());
    ShapeLayout { topology: Topology::new(&shapes).unwrap(), shapes, features: Default::default() }
}

/// The areas of each group's rings, polygon by polygon.
fn areas(rectangles: &[Rectangle], groups: &[u32]) -> Vec<Vec<Vec<f64>>> {
    let layout = layout(rectangles.iter().copied().map(corners));
    let of_polygon = |rings: &Polygon| rings.iter().map(|ring| area(ring)).collect();
    let dissolved = Mesh::of_shapes(&layout).polygons(groups, 2);
    dissolved.iter().map(|polygons| polygons.iter().map(of_polygon).collect()).collect()
}

#[test]
fn rounded_borders_with_other_vertices_on_each_side_leave_no_sliver_and_no_gap() {
    let rng = &mut Stream::seed_from_u64(1);
    for _ in 0..60 {
        let all = rectangles(rng);
        let (sine, cosine) = rng.random_range(0.0..PI).sin_cos();
        let place = |[x, y]: Point| {
            [x * cosine - y * sine, x * sine + y * cosine].map(|km| 4e6 + (km * 1e5).round() / 100.)
        };
        let layout = layout(
            all.iter().map(|own| corners(own.map(f64::from)).into_iter().map(place).collect()),
        );
        assert!(!layout.topology.seams.is_empty());
        let mesh = Mesh::of_shapes(&layout);
        let whole = mesh.polygons(&vec![0; all.len()], 1).concat().concat();
        assert_eq!(whole.len(), 1);

        let groups = Vec::from_iter(all.iter().map(|_| rng.random_range(0..3)));
        let dissolved = mesh.polygons(&groups, 3);
        for (polygons, group) in dissolved.iter().zip(0..) {
            let own = all.iter().zip(&groups).filter(|(_, own)| **own == group);
            let right: i32 = own.map(|([w, s, e, n], _)| (e - w) * (n - s)).sum();
            let areas = Vec::from_iter(polygons.iter().flatten().map(|ring| area(ring) / 1e6));
            assert!((areas.iter().sum::<f64>() - f64::from(right)).abs() < 1e-3);
            assert!(areas.iter().all(|area| area.abs() > 0.99), "{areas:?}");
        }
        // Each side is the outer edge's, or another district runs back along it.
        let sides = |ring: &Ring| Vec::from_iter(ring.windows(2).map(|at| [at[0], at[1]]));
        let all = Vec::from_iter(dissolved.iter().flatten().flatten().flat_map(sides));
        let edge = sides(&whole[0]);
        assert!(all.iter().all(|&[a, b]| all.contains(&[b, a]) != edge.contains(&[a, b])));
    }
}

#[test]
fn parts_that_meet_at_a_corner_are_two_polygons_and_a_hole_that_does_is_a_hole() {
    let cells = Vec::from_iter((0..9).map(|cell| {
        let [x, y] = [cell % 3, cell / 3].map(|at| f64::from(at) * 10.);
        [x, y, x + 10., y + 10.]
    }));
    let found = areas(&cells, &[1, 0, 0, 0, 1, 0, 0, 0, 0]);
    assert_eq!(found, [vec![vec![800., -100.]], vec![vec![100.], vec![100.]]]);
}

#[test]
fn overlaps_count_once_and_only_a_thin_gap_with_no_unit_in_it_is_closed() {
    assert_eq!(areas(&[[0., 0., 20., 20.], [10., 10., 30., 30.]], &[0, 0])[0], [[700.]]);
    let around = |gap: f64| {
        let [south, north] = [[0., 0., 2000., 500.], [0., 1500., 2000., 2000.]];
        vec![south, north, [0., 500., 1000., 1500.], [1000. + gap, 500., 2000., 1500.]]
    };
    assert_eq!(areas(&around(0.25), &[0; 4])[0], [[4e6]]);
    assert_eq!(areas(&around(4.), &[0; 4])[0], [[4e6, -4000.]]);
    let filled = [around(0.25), vec![[1000., 500., 1000.25, 1500.]]].concat();
    assert_eq!(areas(&filled, &[0, 0, 0, 0, 1]), [vec![vec![4e6, -250.]], vec![vec![250.]]]);
}

#[test]
fn the_hull_and_the_circle_are_the_smallest_that_hold_all_points() {
    let rng = &mut Stream::seed_from_u64(2);
    for _ in 0..300 {
        let mut point = || [(); 2].map(|()| f64::from(rng.random_range(0..6)));
        let points = Vec::from_iter((0..9).map(|_| point()));
        let hull = hull(points.clone());
        assert!(hull.iter().all(|corner| points.contains(corner)) && area(&hull) > 0.);
        assert!(
            hull.windows(2).all(|side| points.iter().all(|&at| turn(side[0], side[1], at) >= 0.))
        );
        let mut least = f64::MAX;
        for (&a, &b) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
            let through = points.iter().map(|&c| circle_through(a, b, c).0);
            let centres = through.chain([[a[0].midpoint(b[0]), a[1].midpoint(b[1])]]);
            for centre in centres.filter(|centre| centre.iter().all(|at| at.is_finite())) {
                least = least.min(points.iter().map(|&at| distance(centre, at)).fold(0., f64::max));
            }
        }
        assert!((least_radius(hull) - least).abs() < 1e-8, "{points:?}");
    }
}

#[test]
fn a_square_on_the_ground_scores_as_one_far_north_and_across_the_180th_meridian() {
    let crs = Crs::default();
    let [east, north] = crs.scale(60.).map(|km| 5. / km);
    let [south, north] = [60. - north, 60. + north];
    let halves = [[180. - east, south, 180., north], [-180., south, east - 180., north]];
    let found = Compactness::of(&halves.map(|half| vec![corners(half)]), &crs).unwrap();
    assert!((found.reock - 2. / PI).abs() < 1e-3 && found.convex_hull > 0.999);
}
