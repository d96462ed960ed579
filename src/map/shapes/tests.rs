use rand::{Rng, SeedableRng};

use super::*;
use crate::search::Stream;

/// West, south, east and north.
type Rectangle = [i32; 4];

fn ring([west, south, east, north]: Rectangle) -> Vec<Point> {
    [[west, south], [east, south], [east, north], [west, north]]
        .map(|at| at.map(|c| 1000. * f64::from(c)))
        .into()
}

/// Units of one ring each, in a projection whose squares are a km wide.
fn plane(rings: impl IntoIterator<Item = Vec<Point>>) -> Shapes {
    let mut shapes = Shapes { crs: Crs::plane(1.), ..Shapes::default() };
    rings.into_iter().for_each(|ring| shapes.push(vec![vec![ring]]).unwrap());
    shapes
}

/// Cuts a square again and again, so that many corners lie on another rectangle's side.
pub(in crate::map) fn rectangles(rng: &mut Stream) -> Vec<Rectangle> {
    let mut all = vec![[0, 0, 12, 12]];
    for _ in 0..40 {
        let (at, axis) = (rng.random_range(0..all.len()), rng.random_range(0..2));
        let mut other = all[at];
        if other[axis + 2] - other[axis] > 1 {
            other[axis] = rng.random_range(other[axis] + 1..other[axis + 2]);
            all[at][axis + 2] = other[axis];
            all.push(other);
        }
    }
    all
}

/// How far two rectangles reach into each other along each axis; negative for a gap.
fn reach(a: Rectangle, b: Rectangle) -> [i32; 2] {
    [0, 1].map(|axis| a[axis + 2].min(b[axis + 2]) - a[axis].max(b[axis]))
}

fn links(shapes: &Shapes) -> Vec<islands::Link> {
    let topology = Topology::new(shapes).unwrap();
    let edges = Vec::from_iter(topology.borders.iter().map(|border| border.0));
    let graph = crate::map::DualGraph::new(1, vec![0; shapes.units()], &edges);
    let units = Vec::from_iter(0..shapes.units());
    topology.island_links(shapes, &units, &graph.pieces(|_, _| true).0).unwrap()
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

#[test]
fn borders_are_found_however_the_map_is_turned_wound_and_rounded() {
    let (mut twins, mut seams) = (0, 0);
    for seed in 0..200 {
        let rng = &mut Stream::seed_from_u64(seed);
        let all = rectangles(rng);
        let (sine, cosine) = (seed as f64).sin_cos();
        let round = |at: f64| if seed % 2 == 0 { at } else { (at * 100.).round() / 100. };
        let turn =
            |[x, y]: Point| [5e5 + x * cosine - y * sine, 4e6 + x * sine + y * cosine].map(round);
        let shapes = plane(all.iter().map(|&own| {
            let mut ring = Vec::from_iter(ring(own).into_iter().map(turn));
            ring.rotate_left(rng.random_range(0..4));
            if rng.random() {
                ring.reverse();
            }
            ring
        }));
        let topology = Topology::new(&shapes).unwrap();
        let expected =
            Vec::from_iter(pairs(all.len()).filter_map(|(a, b)| match reach(all[a], all[b]) {
                [0, length] | [length, 0] if length > 0 => {
                    Some(((a as u32, b as u32), length * 1000))
                }
                _ => None,
            }));
        let found = topology.borders.iter().map(|&(pair, km)| (pair, (km * 1000.).round() as i32));
        assert_eq!(Vec::from_iter(found), expected, "seed {seed}");
        assert_eq!(topology.overlaps, [], "seed {seed}");
        twins += topology.across.iter().filter(|&&unit| unit != NOWHERE).count();
        seams += topology.seams.len();
    }
    assert!(twins > 1000 && seams > 1000, "{twins} {seams}");
}

#[test]
fn overlaps_are_found_and_a_hole_is_none() {
    let mut shapes =
        plane([[10, 0, 14, 4], [13, 3, 16, 6], [11, 1, 12, 2], [2, 2, 3, 3]].map(ring));
    let (mut lake, mut pond) = (ring([1, 1, 4, 4]), ring([6, 1, 7, 2]));
    [&mut lake, &mut pond].into_iter().for_each(|hole| hole.reverse());
    shapes
        .push_rings(vec![
            pond,
            ring([0, 0, 5, 5]),
            lake,
            ring([5, -1, 9, 3]).into_iter().map(|[x, y]| [x + 1., y]).collect(),
        ])
        .unwrap();
    shapes.push(vec![vec![ring([6, 1, 7, 2])]]).unwrap();
    let topology = Topology::new(&shapes).unwrap();
    assert_eq!(topology.overlaps, [(0, 1), (0, 2)]);
    assert_eq!(topology.borders, [((0, 1), 2.), ((0, 2), 2.), ((4, 5), 4.)]);
    assert_eq!(Vec::from_iter(shapes.polygons(4).map(<[_]>::len)), [2, 2]);
    assert_eq!(topology.sizes[4].map(f64::round), [25. - 9. + 16. - 1., 20. + 12. + 16. + 4.]);
}

#[test]
fn a_long_ring_contains_what_a_short_one_does() {
    let circle = |at: i32| (f64::from(at) / 200. * std::f64::consts::TAU).sin_cos().into();
    let ring = rings::closed((0..200).map(circle).collect()).unwrap();
    let (locator, rng) = (rings::Locator::new(vec![&ring]), &mut Stream::seed_from_u64(1));
    for point in (0..1000).map(|_| [(); 2].map(|()| rng.random_range(-1.0..1f64))) {
        let radius = point[0].hypot(point[1]);
        assert!((radius - 1.).abs() < 0.001 || locator.contains(0, point).0 == (radius < 1.));
    }
}

#[test]
fn island_links_are_as_short_as_any_that_join_the_map() {
    let mut links = 0;
    for seed in 0..200 {
        let rng = &mut Stream::seed_from_u64(seed);
        let mut all = rectangles(rng);
        all.retain(|own| *own == [0, 0, 12, 12] || rng.random_bool(0.3));
        all.push([40, 3, 41, 4]);
        let shapes = plane(all.iter().copied().map(ring));
        let found = self::links(&shapes);

        // Kruskal's method, with the borders first.
        let gap = |(a, b): (usize, usize)| match reach(all[a], all[b]) {
            [0, length] | [length, 0] if length > 0 => -1.,
            [x, y] => f64::from(x.min(0)).hypot(f64::from(y.min(0))),
        };
        let mut order = Vec::from_iter(pairs(all.len()));
        order.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let (mut piece, mut gaps) = (Vec::from_iter(0..all.len()), Vec::new());
        for (a, b) in order {
            let (from, to) = (piece[a], piece[b]);
            gaps.extend(Some(gap((a, b))).filter(|&gap| from != to && gap >= 0.));
            piece.iter_mut().filter(|own| **own == from).for_each(|own| *own = to);
        }
        let total: f64 = found.iter().map(|&(a, b, _)| gap((a as usize, b as usize))).sum();
        assert_eq!(found.len(), gaps.len(), "seed {seed}");
        assert!((total - gaps.iter().sum::<f64>()).abs() < 1e-6, "seed {seed}");
        links += found.len();
    }
    assert!(links > 500, "{links}");
}

#[test]
fn an_island_is_joined_across_the_180th_meridian() {
    let mut shapes = Shapes::default();
    for west in [179., -179., -178.5, -140.] {
        let square = vec![[west, 50.], [west + 0.5, 50.], [west + 0.5, 51.], [west, 51.]];
        shapes.push(vec![vec![square]]).unwrap();
    }
    let links = links(&shapes);
    assert_eq!(Vec::from_iter(links.iter().map(|link| (link.0, link.1))), [(0, 1), (3, 2)]);
}

#[test]
fn shapes_in_a_heap_are_refused() {
    let shapes = plane((0..3000).map(|_| ring([0, 0, 1, 1])));
    assert!(Topology::new(&shapes).is_err_and(|fault| fault.to_string().contains("on top of")));
}

#[test]
fn thin_slanted_shapes_are_told_apart_in_little_work() {
    let strips = |width: i32| {
        plane((0..4000).map(move |at| {
            let corners = [[0, 0], [width, 0], [width + 80_000, 40_000], [80_000, 40_000]];
            corners.map(|[x, y]| [f64::from(x + 10 * at), f64::from(y)]).into()
        }))
    };
    let (touching, apart) = (strips(10), strips(9));
    let topology = Topology::new(&touching).unwrap();
    assert_eq!((topology.borders.len(), topology.overlaps.len()), (3999, 0));
    let links = links(&apart);
    assert!(links.len() == 3999 && links.iter().all(|link| link.0.abs_diff(link.1) == 1));

    let hull = |at: usize| (index::Hull::of(&apart.segment(at)), at as u32);
    let (index, mut found) = (index::Index::new(apart.segments().map(hull)), Vec::new());
    let work: usize =
        apart.segments().map(|at| index.near(apart.segment(at), 0.01, &mut found)).sum();
    assert!(work < 100 * apart.points.len(), "{work}");
}

#[test]
fn a_map_that_is_cut_at_the_180th_meridian_is_the_same_as_a_whole_one() {
    let topology = |units: &[&[[f64; 4]]]| {
        let mut shapes = Shapes::default();
        let ring = |&[w, s, e, n]: &[f64; 4]| vec![vec![[w, s], [e, s], [e, n], [w, n]]];
        units.iter().for_each(|parts| shapes.push(parts.iter().map(ring).collect()).unwrap());
        let Topology { borders, sizes, .. } = Topology::new(&shapes).unwrap();
        let borders = Vec::from_iter(borders.iter().map(|(pair, km)| (*pair, km.round())));
        (borders, Vec::from_iter(sizes.iter().map(|own| own[1].round())))
    };
    let whole = topology(&[
        &[[179., 50., 180., 52.]],
        &[[180., 50., 181., 51.]],
        &[[180., 51., 181., 52.]],
        &[[179., 52., 181., 53.]],
    ]);
    for (edge, short) in [(180., 0.), (180., 1e-6), (360., 0.)] {
        let (east, west) = (edge - short, edge - 360. + short);
        let cut = topology(&[
            &[[edge - 1., 50., east, 52.]],
            &[[west, 50., edge - 359., 51.]],
            &[[west, 51., edge - 359., 52.]],
            &[[edge - 1., 52., east, 53.], [west, 52., edge - 359., 53.]],
        ]);
        assert_eq!((cut.0.len(), &cut), (5, &whole));
    }
}
