//! Plans that split few regions: clusters of whole regions, and in each of those, recursive
//! bisection along region borders.
//!
//! Each bisection first looks for two sides of whole regions that both hold a whole number of
//! districts, which costs no split. If it finds none, it opens one region, which costs one. So K
//! districts have fewer than K splits, and one less for each cluster of regions that it finds.

use std::collections::BTreeSet;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::annealing::{Cooling, anneal};
use super::clustering::clusters;
use super::columns::{Joining, Marks, refine_keys};
use super::construction::{self, grow};
use super::costs::Costs;
use super::graph::{Clusters, Graph, NONE, members};
use super::multilevel::Cycle;
use super::settling::settle;
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// In how many of ten drafts the regions are first divided into clusters.
const BY_CLUSTERS: u32 = 6;

/// The runs that look for two sides of whole regions.
const WHOLE_TRIES: usize = 5;
const WHOLE_COOLING: Cooling = Cooling { hot: 1.5, cold: 0.6, sweeps: 250, slack: 0.3 };

/// The tries to open a region, and at last two, before one of a finer layer is opened.
const OPENINGS: usize = 6;

/// The nodes of the coarsest level, and the runs, once a region is open.
const REFINING: (usize, Cooling) = (60, Cooling { hot: 1.2, cold: 0.3, sweeps: 40, slack: 0.3 });

/// More whole regions than this are as good as units: nearly any sum can be had of them.
const MANY: usize = 600;

pub fn layers(graph: &Graph) -> impl Iterator<Item = &Marks> {
    graph.columns.marks.iter().filter(|marks| marks.joining == Joining::Regions)
}

/// A district for each of `windows`, on a connected graph that has at least as many nodes.
/// The search for clusters gets so many `sweeps`, each of a move for each region.
pub fn divide(
    graph: &Graph,
    windows: &[Window],
    (costs, sweeps): (&Costs, u32),
    (rng, meter): (&mut Stream, &mut Meter),
) -> Vec<u32> {
    let (mut labels, mut place, mut first) = (vec![0; graph.len()], vec![NONE; graph.len()], 0);
    let Some(clusters) = into_clusters(graph, windows, sweeps, (rng, meter)) else {
        return bisect_all(graph, windows, costs, (rng, meter));
    };
    for (nodes, districts) in clusters {
        let part = graph.induced(&nodes, &mut place);
        let inner = bisect_all(&part, &windows[..districts], costs, (rng, meter));
        nodes.iter().zip(inner).for_each(|(&node, label)| labels[node as usize] = first + label);
        first += districts as u32;
    }
    labels
}

/// The nodes and the districts of each cluster, where all windows are alike and can be met.
fn into_clusters(
    graph: &Graph,
    windows: &[Window],
    sweeps: u32,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Option<Vec<(Vec<u32>, usize)>> {
    let (window, districts) = (windows[0], windows.len());
    let fits = window.lo > 0 && window.times(districts).holds(graph.people());
    let is_tried =
        fits && windows.iter().all(|&own| own == window) && rng.random_ratio(BY_CLUSTERS, 10);
    let pieces = is_tried
        .then(|| pieces_to_keep(graph, rng).0)
        .filter(|own| (2..=MANY).contains(&own.count))?;
    meter.spend(10 * graph.pass());
    let (whole, nodes) = (graph.contracted(&pieces), members(&pieces.of, pieces.count));
    let found = clusters(&whole, (window, districts), sweeps as usize * pieces.count, (rng, meter));
    let spread = found.into_iter().map(|(own, districts)| {
        (Vec::from_iter(own.iter().flat_map(|&piece| &nodes[piece as usize]).copied()), districts)
    });
    Some(Vec::from_iter(spread)).filter(|all| all.iter().all(|own| own.0.len() >= own.1))
}

fn bisect_all(
    graph: &Graph,
    windows: &[Window],
    costs: &Costs,
    (rng, meter): (&mut Stream, &mut Meter),
) -> Vec<u32> {
    construction::divide(graph, windows, |part, windows| {
        meter.spend(15 * part.pass());
        if meter.halted() {
            return (grow(part, part.people() / 2, rng), windows.len() / 2);
        }
        bisect(part, windows, costs, (rng, meter))
    })
}

fn share_region(layers: &[&Marks], a: usize, b: usize) -> bool {
    layers.iter().any(|own| own.of[a] == own.of[b] && own.of[a] != NONE)
}

/// The pieces that a bisection tries to keep whole, and the layers that make them. Where regions
/// of two layers overlap they are joined, or else one layer is left to the annealing. So is a
/// layer that would leave one piece, as the counties do inside a county.
fn pieces_to_keep<'g>(graph: &'g Graph, rng: &mut Stream) -> (Clusters, Vec<&'g Marks>) {
    let mut layers = Vec::from_iter(layers(graph));
    if layers.len() > 1 && rng.random_ratio(1, 6) {
        layers.remove(rng.random_range(0..layers.len()));
    }
    loop {
        let pieces = graph.pieces(|a, b| share_region(&layers, a, b));
        if pieces.count > 1 || layers.len() <= 1 {
            return (pieces, layers);
        }
        layers = finer(&layers, graph);
    }
}

/// All `layers` but the one that holds most edges inside its regions.
fn finer<'g>(layers: &[&'g Marks], graph: &Graph) -> Vec<&'g Marks> {
    let edges = || graph.edges.iter().map(|edge| edge.ends.map(|end| end as usize));
    let mut layers = layers.to_vec();
    layers.sort_by_cached_key(|&own| edges().filter(|&[a, b]| share_region(&[own], a, b)).count());
    layers.pop();
    layers
}

/// Two sides, and how many of the districts side 0 is for.
fn bisect(
    graph: &Graph,
    each: &[Window],
    costs: &Costs,
    (rng, meter): (&mut Stream, &mut Meter),
) -> (Vec<u32>, usize) {
    let ((pieces, layers), districts) = (pieces_to_keep(graph, rng), each.len());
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
    let opening = Opening::new(graph, &pieces, &layers, each[0].hi);
    let mut tries = if layers.len() > 1 { OPENINGS } else { 1 };
    loop {
        tries -= 1;
        let (labels, first) = &misses[rng.random_range(0..misses.len())];
        let (windows, mut labels, mut opened) = (&sides(*first), pieces.spread(labels), Vec::new());
        // Whether each stage opens one more piece, and the regions that it keeps whole inside.
        let finer = &opening.finer[..];
        let stages = match (finer.is_empty(), tries) {
            (true, _) => &[(true, finer)][..],
            (false, 0) => &[(true, finer), (false, &[])],
            (false, 1..=2) => &[(true, finer), (true, finer)],
            (false, _) => &[(true, finer)],
        };
        for &(opens, inner) in stages {
            opened.extend(opens.then(|| opening.choose(&labels, windows[0], &opened, rng)));
            let kept = graph.pieces(|a, b| {
                pieces.of[a] == pieces.of[b]
                    && (!opened.contains(&pieces.of[a]) || share_region(inner, a, b))
            });
            meter.spend(8 * graph.pass());
            let coarse = Some(kept.gather(&labels));
            labels = kept.spread(&refine(
                &graph.contracted(&kept),
                coarse,
                windows,
                costs,
                (rng, meter),
            ));
            if windows[0].holds(graph.totals(&labels, 2)[0]) {
                return (labels, *first);
            }
        }
        if tries == 0 {
            return (labels, *first);
        }
    }
}

/// Chooses the piece that a bisection splits.
struct Opening<'a> {
    graph: &'a Graph,
    pieces: &'a Clusters,
    /// The layers whose regions, such as cities, stay whole at first in a piece that is opened.
    finer: Vec<&'a Marks>,
    /// For each piece, its people, and the parts that it opens into.
    people: Vec<i64>,
    parts: Vec<i64>,
    /// The most people of a district.
    largest: i64,
}

impl<'a> Opening<'a> {
    fn new(graph: &'a Graph, pieces: &'a Clusters, layers: &[&'a Marks], largest: i64) -> Self {
        let (finer, mut parts) = (finer(layers, graph), vec![0; pieces.count]);
        let inner = graph.pieces(|a, b| share_region(&finer, a, b));
        inner.gather(&pieces.of).into_iter().for_each(|piece| parts[piece as usize] += 1);
        Self {
            graph,
            pieces,
            finer,
            people: graph.totals(&pieces.of, pieces.count),
            parts,
            largest,
        }
    }

    /// A piece on the border of the side that is too heavy, for side 0 to reach its `window`.
    fn choose(&self, labels: &[u32], window: Window, opened: &[u32], rng: &mut Stream) -> u32 {
        let people = self.graph.totals(labels, 2)[0];
        let (heavy, excess) = (u32::from(people < window.lo), window.excess(people));
        let cut = self
            .graph
            .edges
            .iter()
            .filter(|edge| labels[edge.ends[0] as usize] != labels[edge.ends[1] as usize]);
        let ends = cut.flat_map(|edge| edge.ends).filter(|&end| labels[end as usize] == heavy);
        let border = BTreeSet::from_iter(ends.map(|end| self.pieces.of[end as usize]));
        let border = Vec::from_iter(border.into_iter().filter(|piece| !opened.contains(piece)));
        let promise = |&piece: &u32| {
            let (people, parts) = (self.people[piece as usize], self.parts[piece as usize] as f64);
            // A narrow window needs a region of many parts, which have many sums.
            let odds = (window.hi - window.lo + 1) as f64 * parts.powi(3) / people.max(1) as f64;
            // A region that is larger than a district is split anyway.
            let need = match people {
                _ if people > self.largest => 1e4,
                _ if people > excess => 1e3,
                _ => 1.,
            };
            odds.clamp(1e-9, 1.) * need
        };
        border.choose_weighted(rng, promise).map_or(NONE, |&piece| piece)
    }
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

/// Settles with whole cities in place of their units, if there is a layer finer than the counties.
/// A transfer prices each node alone, so it would never move a city of several.
pub fn settle_whole(
    graph: &Graph,
    labels: &mut Vec<u32>,
    windows: &[Window],
    costs: &Costs,
    allowance: f32,
    tools: (&mut Stream, &mut Meter),
) {
    let layers = finer(&Vec::from_iter(layers(graph)), graph);
    if !layers.is_empty() {
        tools.1.spend(10 * graph.pass());
        let whole = whole_regions(graph, &layers, labels);
        let mut coarse = whole.gather(labels);
        settle(&graph.contracted(&whole), &mut coarse, windows, costs, allowance, tools);
        *labels = whole.spread(&coarse);
    }
}

/// The regions of these `layers` that `labels` keep whole, as clusters. Any other node stays alone, and so do those
/// of a region in which rules tie down two things: one node could not stand for both.
pub fn whole_regions(graph: &Graph, layers: &[&Marks], labels: &[u32]) -> Clusters {
    let all = || graph.columns.marks.iter();
    let whole = Vec::from_iter(layers.iter().map(|regions| {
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
