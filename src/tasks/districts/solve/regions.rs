//! Plans that split few regions, by recursive bisection along region borders.
//!
//! Each bisection first looks for two sides of whole regions that both hold a whole number of
//! districts, which costs no split. If it finds none, it opens one region, which costs one. So K
//! districts have fewer than K splits, and one less for each cluster of regions that it finds.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::annealing::{Cooling, anneal};
use super::columns::{Joining, Marks, refine_keys};
use super::construction::{self, grow};
use super::costs::Costs;
use super::graph::{Clusters, Graph, NONE, Node};
use super::multilevel::Cycle;
use super::settling::settle;
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// The runs that look for two sides of whole regions.
const WHOLE_TRIES: usize = 5;
const WHOLE_COOLING: Cooling = Cooling { hot: 1.5, cold: 0.6, sweeps: 250, slack: 0.3 };

/// The nodes of the coarsest level, and the runs, once a region is open.
const REFINING: (usize, Cooling) = (60, Cooling { hot: 1.2, cold: 0.3, sweeps: 40, slack: 0.3 });

/// More whole regions than this are as good as units: nearly any sum can be had of them.
const MANY: usize = 600;

pub fn layers(graph: &Graph) -> impl Iterator<Item = &Marks> {
    graph.columns.marks.iter().filter(|marks| marks.joining == Joining::Regions)
}

/// A district for each of `windows`, on a connected graph that has at least as many nodes.
pub fn divide(
    graph: &Graph,
    windows: &[Window],
    costs: &Costs,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Vec<u32> {
    construction::divide(graph, windows, |part, windows| {
        meter.spend(15 * part.pass());
        bisect(part, windows, costs, (rng, meter))
    })
}

/// The pieces that a bisection tries to keep whole. Where the regions of two layers overlap, they
/// are joined, or else one layer is left to the annealing.
fn pieces_to_keep(graph: &Graph, rng: &mut Stream) -> Clusters {
    let mut layers = Vec::from_iter(layers(graph));
    if layers.len() > 1 && rng.random_ratio(1, 4) {
        layers.remove(rng.random_range(0..layers.len()));
    }
    graph.pieces(|a, b| layers.iter().any(|own| own.of[a] == own.of[b] && own.of[a] != NONE))
}

/// Two sides, and how many of the districts side 0 is for.
fn bisect(
    graph: &Graph,
    each: &[Window],
    costs: &Costs,
    (rng, meter): (&mut Stream, &mut Meter),
) -> (Vec<u32>, usize) {
    let (pieces, districts) = (pieces_to_keep(graph, rng), each.len());
    let (whole, total) = (graph.contracted(&pieces), graph.people());
    let sides = |first: usize| {
        let [near, far, all] =
            [&each[..first], &each[first..], each].map(|part| Window::sum(part.iter().copied()));
        let fits = near.and(far.left_of(total));
        let even = (total as i128 * i128::from(near.hi) / i128::from(all.hi.max(1))) as i64;
        let fits = if fits.is_empty() { Window { lo: even, hi: even } } else { fits };
        [fits, fits.left_of(total)]
    };
    if whole.len() == 1 {
        let first = rng.random_range(1..=districts / 2);
        return (refine(graph, None, &sides(first), costs, (rng, meter)), first);
    }
    if whole.len() > MANY {
        let first = rng.random_range(districts.div_ceil(4)..=districts / 2);
        let windows = &sides(first);
        let plain = Graph::new(whole.nodes, whole.edges, Default::default());
        let labels = refine(&plain, None, windows, &Costs::CUT, (rng, meter));
        if windows[0].holds(plain.totals(&labels, 2)[0]) {
            return (pieces.spread(&labels), first);
        }
        return (refine(graph, Some(pieces.spread(&labels)), windows, costs, (rng, meter)), first);
    }
    // Small clusters first: they leave the most for others.
    let mut misses = Vec::new();
    for attempt in 0..WHOLE_TRIES {
        let first = if attempt < 2 { 1 } else { rng.random_range(1..=districts / 2) };
        let windows = sides(first);
        let labels = grow(&whole, windows[0].middle(), rng);
        let annealed = anneal(&whole, labels, &windows, costs, WHOLE_COOLING, (rng, meter));
        let labels = annealed.strict.unwrap_or(annealed.loose);
        if windows[0].holds(whole.totals(&labels, 2)[0]) {
            return (pieces.spread(&labels), first);
        }
        misses.push((labels, first));
    }
    let (labels, first) = misses.swap_remove(rng.random_range(0..misses.len()));
    let (windows, people) = (sides(first), whole.totals(&labels, 2)[0]);
    let (heavy, excess) = (u32::from(people < windows[0].lo), windows[0].excess(people));
    let on_border = |&piece: &u32| {
        labels[piece as usize] == heavy
            && whole.around(piece).iter().any(|half| labels[half.to as usize] != heavy)
    };
    // A narrow window needs a region of many units, whose parts have many sums.
    let odds = |piece: u32| {
        let Node { people, size, .. } = *whole.node(piece);
        ((windows[0].hi - windows[0].lo + 1) as f64 * f64::from(size).powi(3)
            / people.max(1) as f64)
            .clamp(1e-9, 1.)
    };
    // A region that is larger than a district is split anyway.
    let promise = |&piece: &u32| {
        odds(piece)
            * match whole.node(piece).people {
                people if people > each[0].hi => 1e4,
                people if people > excess => 1e3,
                _ => 1.,
            }
    };
    let border = Vec::from_iter(whole.all().filter(on_border));
    let opened = border.choose_weighted(rng, promise).map_or(NONE, |&piece| piece);
    let kept = graph.pieces(|a, b| pieces.of[a] == pieces.of[b] && pieces.of[a] != opened);
    let labels = kept.gather(&pieces.spread(&labels));
    let labels = refine(&graph.contracted(&kept), Some(labels), &windows, costs, (rng, meter));
    (kept.spread(&labels), first)
}

fn refine(
    graph: &Graph,
    labels: Option<Vec<u32>>,
    windows: &[Window],
    costs: &Costs,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Vec<u32> {
    let mut keys = vec![0; graph.len()];
    refine_keys(&mut keys, labels.iter().flatten().copied());
    let cycle = Cycle { windows, costs, coarsest: REFINING.0, cooling: REFINING.1 };
    let annealed = cycle.run(graph, labels, keys, (rng, meter));
    let mut labels = annealed.strict.unwrap_or(annealed.loose);
    settle(graph, &mut labels, windows, costs, f32::INFINITY, (rng, meter));
    labels
}

/// The regions that `labels` keep whole, as clusters. Any other node stays alone, and so do those
/// of a region in which rules tie down two things: one node could not stand for both.
pub fn whole_regions(graph: &Graph, labels: &[u32]) -> Clusters {
    let all = || graph.columns.marks.iter();
    let whole = Vec::from_iter(layers(graph).map(|regions| {
        let mut is_whole = vec![true; regions.count()];
        open_mixed(&regions.of, labels.iter().copied(), &mut is_whole);
        for pins in all().filter(|marks| marks.are_pins()) {
            open_mixed(&regions.of, (0..graph.len()).map(|node| pins.key(node)), &mut is_whole);
        }
        (&regions.of, is_whole)
    }));
    let alike = Vec::from_iter(all().filter(|marks| marks.joining == Joining::Alike));
    graph.pieces(|a, b| {
        whole
            .iter()
            .any(|(of, is_whole)| of[a] == of[b] && of[a] != NONE && is_whole[of[a] as usize])
            && alike.iter().all(|marks| marks.of[a] == marks.of[b])
    })
}

/// Clears `is_whole` for each region whose nodes have two different `values`, [`NONE`] aside.
fn open_mixed(regions: &[u32], values: impl Iterator<Item = u32>, is_whole: &mut [bool]) {
    let mut seen = vec![NONE; is_whole.len()];
    for (&region, value) in regions.iter().zip(values).filter(|own| *own.0 != NONE && own.1 != NONE)
    {
        let before = std::mem::replace(&mut seen[region as usize], value);
        is_whole[region as usize] &= before == NONE || before == value;
    }
}
