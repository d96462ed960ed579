//! Bounds and proofs against brute force.

use super::super::exact::planar::{PlanarMap, Prover};
use super::super::exact::{embedding, exhaustive, has_room};
use super::*;

#[test]
fn every_pair_of_demands_gets_the_best_plan_with_a_proof_or_a_proof_that_there_is_none() {
    let mut solved = [0; 2];
    for case in tiny_cases(1) {
        let problem = &case.problem();
        let (instance, best) = (&problem.instance(), brute_force(problem));
        match (case.solve(None, 3), &best) {
            (Ok((answer, bound)), Some(best)) => {
                let first = &problem.criteria.measures[0];
                assert_eq!(amounts(problem, &answer).as_ref(), Some(best), "{case:?}");
                assert_eq!(
                    bound,
                    Some(first.value(first.oriented(best[0]), case.districts)),
                    "{case:?}"
                );
                assert!(
                    has_room(instance)
                        && instance.criteria[0].term.bound(instance) <= Some(best[0])
                );
            }
            (Err(message), None) => assert!(message.starts_with("no plan can exist"), "{message}"),
            (found, _) => panic!("{found:?} for {best:?} on {case:?}"),
        }
        // With no plan to beat, the proof has to find the best by itself.
        let alone = metered(100, |s| {
            s.alone(100, |m| exhaustive::search(instance, None, instance.ranks, m))
        });
        let alone =
            alone.plan.map(|plan| amounts(problem, &answer(problem, instance, &plan)).unwrap());
        assert_eq!(alone, best, "{case:?}");
        solved[usize::from(best.is_some())] += 1;
    }
    assert!(solved[0] > 40 && solved[1] > 170, "{solved:?}");
}

#[test]
fn joining_enclaves_and_tied_units_loses_no_plan() {
    let (rng, mut reduced) = (&mut Stream::seed_from_u64(8), 0);
    for number in 0..120 {
        let case = Case::new(patchwork(2, 4, 0.8, rng), 2, "40%", rng);
        let case = case.asking(
            [Demand::Rule("together"), Demand::Rule("apart"), Demand::Seats][number % 3],
            rng,
        );
        let problem = &case.with("optimize", ["polsby-popper", "perimeter"][number % 2]).problem();
        let instance = &problem.instance();
        let found =
            metered(100, |s| s.alone(100, |m| exhaustive::search(instance, None, 2, m))).plan;
        assert_eq!(found.map(|plan| plan.score.totals[..2].to_vec()), brute_force(problem));
        reduced += usize::from(instance.graph.len() < 8);
    }
    assert!(reduced > 60, "{reduced}");
}

/// Two blocks of two districts each, and between them a district with the shortest border.
fn dumbbell(rng: &mut Stream) -> Case {
    let mut edges = patchwork(2, 3, 0., rng);
    edges.extend(patchwork(2, 3, 0., rng).iter().map(|ends| ends.map(|end| end + 6)));
    edges.extend([[0, 12], [6, 12]]);
    let mut case = Case::new(edges, 5, "3people", rng);
    for (at, unit) in case.units.iter_mut().enumerate() {
        unit["population"] = json!(if at < 12 { rng.random_range(9..12) } else { 30 });
    }
    case
}

#[test]
fn the_planar_search_finds_the_optimum_within_its_cut_and_nothing_below() {
    let (rng, mut solved, mut through_parts) = (&mut Stream::seed_from_u64(2), 0, 0);
    for number in 0..1500 {
        let (rows, columns) = (rng.random_range(2..=4), rng.random_range(3..=5));
        let edges = patchwork(rows, columns, [0., 0.3, 0.7][number % 3], rng);
        let tolerance = ["1person", "2people", "10%", "33%", "60%"].choose(rng).unwrap();
        let mut case = Case::new(edges, rng.random_range(2..=6), tolerance, rng);
        if number % 20 == 0 {
            case = dumbbell(rng);
        }
        let instance = &case.problem().instance();
        let Some(mut map) = PlanarMap::new(&instance.graph, instance.widest) else {
            assert_eq!(instance.graph.len(), 1, "{case:?}");
            continue;
        };
        let outcome =
            metered(1000, |s| s.alone(1000, |m| exhaustive::search(instance, None, 1, m)));
        assert!(outcome.is_complete);
        let best = outcome.plan.map(|plan| plan.score.totals[0] as u32);
        let budgets =
            best.map_or(vec![case.edges.len() as u32], |best| vec![best - 1, best, best + 2]);
        let mut prover = Prover::default();
        prover.limit = u64::MAX;
        for budget in budgets {
            let found = metered(1000, |search| {
                search.alone(1000, |meter| {
                    map.measure_girths(2 * budget / case.districts as u32, (meter, u64::MAX));
                    let cuts = map.first_cuts(case.districts, budget, (meter, u64::MAX)).unwrap();
                    let each = cuts.iter().filter_map(|cut| {
                        let division = map
                            .complete(cut, case.districts, budget, (&mut prover, meter))
                            .unwrap()?;
                        Some((division, cut.districts > 1))
                    });
                    each.min_by_key(|(division, is_part)| (division.cut, *is_part))
                })
            });
            assert_eq!(
                found.as_ref().map(|found| found.0.cut),
                best.filter(|&best| best <= budget),
                "{case:?}"
            );
            if let Some((division, is_part)) = found {
                let score = Plan::new(instance, division.labels(), 0..).score;
                assert!(score.is_valid() && score.totals == [i64::from(division.cut)]);
                (solved, through_parts) = (solved + 1, through_parts + usize::from(is_part));
            }
        }
    }
    assert!(solved > 500 && through_parts > 0, "{solved} {through_parts}");
}

#[test]
fn planar_graphs_get_their_faces_and_others_none() {
    let rng = &mut Stream::seed_from_u64(3);
    let mut is_planar = |edges: Vec<[u32; 2]>| {
        embedding::faces(&Case::new(edges, 2, "100%", rng).problem().instance().graph).is_some()
    };
    let shapes = &mut Stream::seed_from_u64(4);
    for number in 0..300 {
        assert!(is_planar(patchwork(
            2 + number % 11,
            2 + number % 13,
            f64::from(number % 4) / 4.,
            shapes
        )));
    }
    assert!(!is_planar((0..5).flat_map(|a| (0..a).map(move |b| [a, b])).collect()));
    assert!(!is_planar((0..3).flat_map(|a| (3..6).map(move |b| [a, b])).collect()));
}
