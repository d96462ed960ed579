//! One test for every term: its changes add up to a recount, and the recount is the grader's.

use super::super::graph::NONE;
use super::super::terms::{Move, Nature, Part};
use super::*;

#[test]
fn each_terms_changes_add_up_to_the_graders_count() {
    let rng = &mut Stream::seed_from_u64(7);
    for round in 0..12 {
        let mut case = Case::new(patchwork(5, 6, 0.3, rng), 4, "50%", rng).measured();
        // With the perimeter first, cut edges are a column and not the weights.
        for name in MEASURES.iter().cycle().skip(4 * (round % 2)).take(MEASURES.len()) {
            case = case.with("optimize", name);
        }
        for demand in
            demands().into_iter().filter(|own| matches!(own, Demand::Rule(_) | Demand::Seats))
        {
            case = case.asking(demand, rng);
        }
        let problem = &case.problem();
        let instance = &problem.instance();
        // A copy of the whole graph in another order, contracted wherever no mark is lost.
        let mut order = Vec::from_iter(instance.graph.all());
        order.shuffle(rng);
        let mut copy = instance.graph.induced(&order, &mut vec![NONE; order.len()]);
        copy.columns.renumber(&[0, 1, 2, 3]);
        let pairs = copy.pieces(|a, b| (a + b) % 2 == 0 && copy.columns.agree(a, b));
        let graph = &copy.contracted(&pairs);
        let plan_of = |labels: &[u32]| {
            let mut whole = vec![0; order.len()];
            order
                .iter()
                .zip(pairs.spread(labels))
                .for_each(|(&node, label)| whole[node as usize] = label);
            Plan::new(instance, whole, 0..)
        };
        for (at, term) in instance.terms().enumerate() {
            let mut labels = Vec::from_iter(graph.all().map(|node| node % 4));
            let aim = term.next_aim(graph, 4, Some(plan_of(&labels).score.totals[at]), rng);
            let mut tracker = term.tracker(Part { graph, labels: &labels, districts: 4 }, aim);
            for _ in 0..30 {
                let node = rng.random_range(4..graph.len() as u32);
                let from = labels[node as usize];
                let step = Move { node, from, to: (from + rng.random_range(1..4)) % 4 };
                if let Some(tracker) = &mut tracker {
                    let (before, change) = (tracker.amount(), tracker.change(step, &labels));
                    assert!(tracker.least_change(step) <= change, "{at}");
                    tracker.apply(step, &labels);
                    let error = (change - (tracker.amount() - before) as f32).abs();
                    assert!(
                        term.nature() == Nature::Threshold || error <= 1e-3 * change.abs().max(1.),
                        "{at}"
                    );
                }
                labels[node as usize] = step.to;
                let plan = plan_of(&labels);
                let (total, name) = (
                    plan.score.totals[at],
                    problem.criteria.ranked().get(at).map(|own| &*own.name),
                );
                match (name, tracker.as_ref().map_or(total, |tracker| tracker.amount())) {
                    (Some("unlike"), amount) => assert!(amount >= total),
                    (Some("polsby-popper"), amount) => assert!(amount.abs_diff(total) <= 4),
                    (_, amount) => assert_eq!(amount, total, "{at}"),
                }
                let read = &problem.map.read_plan(&answer(problem, instance, &plan)).unwrap();
                let measures = &problem.map.measure(read);
                let graded = &problem.graded(read, measures);
                match problem.criteria.ranked().get(at) {
                    Some(own) => {
                        assert_eq!(own.oriented(own.measure.count(graded)), total, "{}", own.name)
                    }
                    None => {
                        let rule = problem.criteria.rules().nth(at - instance.ranks).unwrap();
                        assert_eq!(rule.breach(graded).is_some(), total > 0, "{}", rule.asks());
                        let part = Part { graph, labels: &labels, districts: 4 };
                        assert_eq!(term.misplaced(part).is_empty(), total == 0);
                    }
                }
            }
        }
    }
}
