//! The search for clusters of whole regions, and the bounds on splits, against brute force.

use super::super::Instance;
use super::super::clustering::clusters;
use super::super::exact::exhaustive;
use super::super::exact::splits::{ClusterProof, RegionMap, SplitBounds, forced_splits};
use super::super::terms::splits::counted_splits;
use super::*;

/// Each of 12 units is a region of its own, and some need several districts.
fn counties(rng: &mut Stream) -> Instance {
    let edges = patchwork(3, 4, [0., 0.3].choose(rng).copied().unwrap(), rng);
    let tolerance = ["3%", "6%", "12%", "20%"].choose(rng).unwrap();
    let mut case = Case::new(edges, rng.random_range(4..=9), tolerance, rng);
    for (at, unit) in case.units.iter_mut().enumerate() {
        let most = if rng.random_ratio(1, 5) { 400 } else { 100 };
        (unit["county"], unit["population"]) = (json!(at), json!(rng.random_range(20..most)));
    }
    case.with("region", "county").with("optimize", "splits").problem().instance()
}

/// The most clusters that hold all districts, by a table over all sets of nodes.
fn most_clusters(Instance { graph, widest, districts, .. }: &Instance) -> usize {
    // For each set, and each number of districts, the most clusters.
    let mut most = vec![vec![None; districts + 1]; 1 << graph.len()];
    most[0][0] = Some(0);
    for cluster in 1..most.len() {
        let has = |node: usize| cluster >> node & 1 == 1;
        let pieces = graph.pieces(|a, b| has(a) && has(b)).count;
        if pieces + cluster.count_ones() as usize != graph.len() + 1 {
            continue;
        }
        let nodes = graph.all().filter(|&node| has(node as usize));
        for own in widest.counts(nodes.map(|node| graph.node(node).people).sum()) {
            for set in (0..1 << cluster.ilog2()).filter(|set| set & cluster == 0) {
                for all in own..=*districts {
                    let with = most[set][all - own].map(|count| count + 1);
                    most[set | cluster][all] = most[set | cluster][all].max(with);
                }
            }
        }
    }
    most[most.len() - 1][*districts].unwrap()
}

#[test]
fn the_proof_and_the_search_both_end_at_the_most_clusters() {
    let (rng, mut branched, mut forced) = (&mut Stream::seed_from_u64(11), 0, 0);
    for _ in 0..300 {
        let instance @ Instance { graph, widest, districts, .. } = &counties(rng);
        let (most, layer) = (most_clusters(instance), instance.criteria[0].term.layers()[0]);
        let map = &RegionMap::new(instance, layer).unwrap();
        let mut proof = ClusterProof::new(map, *districts);
        let (least_splits, found) = metered(100, |search| {
            search.alone(100, |meter| {
                proof.advance(map, 0, meter);
                let found = clusters(graph, (*widest, *districts), 3000, (rng, meter));
                (forced_splits(map, meter), found)
            })
        });
        assert_eq!(proof.most, most);
        assert!(least_splits <= districts - most);
        assert!(found.len() <= most && found.len() + 1 >= most);
        assert_eq!(found.iter().map(|own| own.1).sum::<usize>(), *districts);
        assert_eq!(found.iter().map(|own| own.0.len()).sum::<usize>(), graph.len());
        for (nodes, districts) in found {
            let part = graph.induced(&nodes, &mut vec![super::super::NONE; graph.len()]);
            assert!(widest.times(districts).holds(part.people()));
            assert_eq!(part.pieces(|_, _| true).count, 1);
        }
        branched += usize::from(proof.has_branched());
        forced += usize::from(least_splits > 0 && least_splits == districts - most);
    }
    assert!(branched > 20 && forced > 20, "{branched} {forced}");
}

#[test]
fn no_plan_has_fewer_splits_than_the_bound_which_often_beats_counting() {
    let (rng, mut raised) = (&mut Stream::seed_from_u64(12), 0);
    for number in 0..400 {
        let tolerance = ["10%", "20%", "30%"].choose(rng).unwrap();
        let mut case =
            Case::new(patchwork(3, 4, 0.2, rng), rng.random_range(3..=5), tolerance, rng);
        // Neighbours share a county, and some cities lie in several pieces.
        case.units.iter_mut().enumerate().for_each(|(at, unit)| unit["county"] = json!(at));
        for ([a, b], _) in case.edges.clone().into_iter().take(5) {
            case.units[a as usize]["county"] = case.units[b as usize]["county"].clone();
        }
        case = case.with("region", "county").with("optimize", "splits");
        match number % 4 {
            0 => case = case.with("region", "city"),
            1 => case = case.asking(Demand::Seats, rng),
            _ => {}
        }
        let instance = &case.problem().instance();
        let outcome =
            metered(1000, |s| s.alone(1000, |m| exhaustive::search(instance, None, 1, m)));
        assert!(outcome.is_complete);
        let Some(best) = outcome.plan else { continue };
        let bound = metered(1000, |search| {
            search.alone(1, |meter| SplitBounds::new(instance, meter)).advance(None, 1e9, search)
        });
        assert!(bound <= best.score.totals[0], "{case:?}");
        let layers = instance.criteria[0].term.layers().iter();
        let counted: usize = layers.map(|&layer| counted_splits(instance, layer)).sum();
        raised += usize::from(bound > counted as i64);
    }
    assert!(raised > 20, "{raised}");
}
