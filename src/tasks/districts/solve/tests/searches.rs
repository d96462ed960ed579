//! The heuristics, on maps that no proof reaches or with the proofs left out.

use super::super::method::Method;
use super::super::worker::Worker;
use super::super::{Params, QUICK};
use super::*;

#[test]
fn under_every_pair_of_demands_the_heuristics_alone_nearly_always_match_brute_force() {
    let (mut tried, mut valid, mut matched) = (0, 0, 0);
    for case in tiny_cases(5) {
        let problem = &case.problem();
        let instance = &problem.instance();
        let plan = metered(1, |search| {
            let mut worker = Worker::new(instance, Params::of(search), search.stream());
            search.alone(1, |meter| {
                let mut plans =
                    [Method::Redraw, Method::Trees].map(|way| worker.create(way, QUICK, meter));
                let (plan, donors) = plans.split_first_mut().unwrap();
                // Much of one step is left out, which keeps the test short.
                meter.spend(crate::search::STEP * 85 / 100);
                worker.improve(plan, donors, 0., meter);
                plan.clone()
            })
        });
        assert_eq!(plan, Plan::new(instance, plan.labels.clone(), plan.homes()));
        let (found, best) =
            (amounts(problem, &answer(problem, instance, &plan)), brute_force(problem));
        let claimed = plan.score.is_valid().then(|| &plan.score.totals[..instance.ranks]);
        assert_eq!(found.as_deref(), claimed, "{case:?}");
        tried += usize::from(best.is_some());
        valid += usize::from(found.is_some());
        matched += usize::from(best.is_some() && found == best);
    }
    assert!(
        tried > 170 && 10 * valid >= 9 * tried && 10 * matched >= 6 * tried,
        "{matched}, {valid} of {tried}"
    );
}

/// 400 units of about 1,000 people, in square counties of 25, whose old districts are stripes. The
/// group lives in the middle, and the rules name units near the corners.
fn town(tolerance: &str) -> Case {
    let rng = &mut Stream::seed_from_u64(6);
    let across = (0..400).filter(|at| at % 20 > 0).map(|at| [at, at - 1]);
    let edges = across.chain((20..400).map(|at| [at, at - 20])).collect();
    let mut case = Case::new(edges, 4, tolerance, rng).measured();
    case.edges.iter_mut().for_each(|edge| edge.1 = 1);
    for (at, unit) in case.units.iter_mut().enumerate() {
        let (row, column, people) = (at / 20, at % 20, rng.random_range(500..1500) + at / 4);
        let is_central = [row, column].iter().all(|own| (6..14).contains(own));
        let among = |units: &[usize]| units.iter().position(|&own| own == at);
        *unit = json!({
            "id": at, "population": people, "group": if is_central { people * 9 / 10 } else { people / 10 },
            "county": row / 5 * 4 + column / 5, "city": is_central.then_some(column / 10),
            "old": 1 + row / 5, "first": 1 + row / 10 * 2 + column / 10, "second": 1 + column / 5,
            "lock": among(&[378, 21]).map(|place| place + 1), "together": among(&[38, 39, 365]).map(|_| 1),
            "apart": among(&[21, 22, 84]).map(|_| 1),
            "area": 1, "boundary_perim": usize::from(row % 19 == 0) + usize::from(column % 19 == 0),
        });
    }
    case
}

#[test]
fn every_measure_reaches_one_person_with_a_compact_plan() {
    for measure in MEASURES.into_iter().filter(|&measure| measure != "unlike") {
        let case = town("1person").with("optimize", measure);
        let cut =
            *amounts(&case.problem(), &case.solve(None, 10).unwrap().0).unwrap().last().unwrap();
        // Four squares have 40 cut edges, and a plan with no regard for shape has over 150.
        assert!(cut <= if measure == "cut-edges" { 56 } else { 135 }, "{measure}: {cut}");
    }
}

#[test]
fn all_rules_and_several_limits_are_met_at_once() {
    let rules = ["lock", "together", "apart"]
        .into_iter()
        .fold(town("2%"), |case, rule| case.with(rule, rule));
    let limits =
        ["majority:group/population>=1", "splits:county<=14", "unlike>=20%", "deviation<=1%"];
    let case = limits
        .into_iter()
        .fold(rules.with("seats", "2,2,1,1"), |case, own| case.with("require", own));
    case.with("optimize", "polsby-popper").solve(None, 30).unwrap();
}

#[test]
fn a_senate_is_made_of_whole_house_districts_that_cross_counties() {
    let mut case = town("10%").with("together", "house").with("optimize", "splits");
    for (at, unit) in case.units.iter_mut().enumerate() {
        unit["house"] = json!(at / 80 * 5 + at % 20 / 4);
    }
    case.solve(None, 3).unwrap();
}

#[test]
fn the_deviation_is_brought_to_its_bound() {
    let case = town("5%").with("optimize", "deviation");
    let (problem, (answer, bound)) = (case.problem(), case.solve(None, 10).unwrap());
    assert_eq!(
        Some(problem.criteria.measures[0].value(amounts(&problem, &answer).unwrap()[0], 4)),
        bound
    );
}

#[test]
fn a_start_that_breaks_the_rules_is_repaired_in_place() {
    let mut stripes = Vec::from_iter((0..400).map(|at| at / 100));
    stripes[399] = 0;
    let mut case = town("300people").with("lock", "lock");
    case.units[378]["lock"] = json!(3);
    case.units[21]["lock"] = json!(1);
    let map = case.problem().map;
    let plan = map.read_plan(&case.solve(Some(&map.list(&stripes)), 0).unwrap().0).unwrap();
    assert!(plan.districts.iter().zip(&stripes).filter(|(new, old)| new == old).count() > 300);
}

#[test]
fn hubs_and_rings_get_a_plan_at_once() {
    const UNITS: u32 = 3000;
    let rim = |hubs: u32| (hubs + 1..UNITS).map(|at| [at - 1, at]).chain([[UNITS - 1, hubs]]);
    let spokes = |hubs: u32| (hubs..UNITS).flat_map(move |at| (0..hubs).map(move |hub| [hub, at]));
    for hubs in 0..3 {
        let mut case = Case::new(
            rim(hubs).chain(spokes(hubs)).collect(),
            5,
            "1%",
            &mut Stream::seed_from_u64(9),
        );
        case.units.iter_mut().for_each(|unit| unit["population"] = json!(1));
        assert!(case.solve(None, 30).is_ok(), "{hubs} hubs");
    }
}
