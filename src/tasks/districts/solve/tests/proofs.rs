//! Bounds and proofs against brute force.

use super::super::exact::flows::Flows;
use super::super::exact::short_cuts::{Prover, ShortCuts};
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

/// A map of up to 20 units. Of each four, two are planar with equal edges, one has crossings and a
/// link, and one is measured by its perimeter.
fn small_map(number: usize, rng: &mut Stream) -> Case {
    let (rows, columns) = (rng.random_range(2..=4), rng.random_range(3..=5));
    let mut edges = patchwork(rows, columns, [0., 0.3, 0.7][number % 3], rng);
    for _ in 0..if number % 4 == 2 { 4 } else { 0 } {
        let [a, b] = [(); 2].map(|()| rng.random_range(0..rows * columns));
        if a != b && !edges.contains(&[a, b]) && !edges.contains(&[b, a]) {
            edges.push([a, b]);
        }
    }
    let tolerance = ["1person", "2people", "10%", "33%", "60%"].choose(rng).unwrap();
    let mut case = Case::new(edges, rng.random_range(2..=6), tolerance, rng);
    if number.is_multiple_of(25) {
        case = dumbbell(rng);
    }
    match number % 4 {
        2 => {
            let ([a, b], _) = case.edges.remove(0);
            case.with("links", format!("{a},{b}"))
        }
        3 => case.with("optimize", "perimeter"),
        _ => case,
    }
}

/// The least amount of the first measure, if any plan is valid.
fn optimum(instance: &super::super::Instance) -> Option<i64> {
    let outcome = metered(1000, |s| s.alone(1000, |m| exhaustive::search(instance, None, 1, m)));
    assert!(outcome.is_complete);
    outcome.plan.map(|plan| plan.score.totals[0])
}

#[test]
fn the_search_over_short_cuts_finds_the_optimum_within_its_budget_and_nothing_below() {
    let (rng, mut solved, mut through_parts) = (&mut Stream::seed_from_u64(2), [0; 4], [0; 4]);
    for number in 0..1600 {
        let case = small_map(number, rng);
        let instance = &case.problem().instance();
        let sizes = instance.criteria[0].term.edge_sizes(&instance.graph).unwrap();
        let mut map = ShortCuts::new(&instance.graph, &sizes, instance.widest).unwrap();
        let best = optimum(instance);
        let budgets = best.map_or(vec![sizes.iter().sum()], |best| vec![best - 1, best, best + 2]);
        let mut prover = Prover::default();
        prover.limit = u64::MAX;
        for budget in budgets.into_iter().filter(|&budget| budget >= 0) {
            let found = metered(1000, |search| {
                search.alone(1000, |meter| {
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
                assert!(score.is_valid() && score.totals[0] == division.cut);
                solved[number % 4] += 1;
                through_parts[number % 4] += usize::from(is_part);
            }
        }
    }
    assert!(solved.iter().all(|&count| count > 100), "{solved:?}");
    assert!(through_parts.chunks(2).all(|kind| kind != [0, 0]), "{through_parts:?}");
}

#[test]
fn flows_never_pass_the_optimum_and_mostly_reach_half_of_it() {
    let (rng, mut solved, mut halves) = (&mut Stream::seed_from_u64(9), 0, 0);
    for number in 0..400 {
        let mut case = small_map(number, rng);
        if number % 5 == 0 {
            case = case.asking(Demand::Seats, rng);
        }
        let instance = &case.problem().instance();
        let Some(best) = optimum(instance) else { continue };
        let sizes = instance.criteria[0].term.edge_sizes(&instance.graph).unwrap();
        let mut flows = Flows::new(&instance.graph, sizes, instance.widest.hi);
        let bound = metered(100, |search| flows.advance(best, 1e8, search));
        assert!(bound <= best, "{bound} for {best} on {case:?}");
        (solved, halves) = (solved + 1, halves + usize::from(2 * bound >= best));
    }
    assert!(solved > 100 && 3 * halves > 2 * solved, "{halves} of {solved}");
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
