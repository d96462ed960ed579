//! The multilevel scheme: contract the graph, anneal the small one, and anneal again on each level
//! of the way back. A move on a coarse level is a large one on the map, so the arrangement of the
//! districts can still change. Without a plan to begin with, the smallest graph gets one by
//! recursive bisection. Contracting only what several plans agree on makes it their crossover.
//! The scheme is that of METIS (Karypis and Kumar), and the crossover that of KaHIP (Sanders and
//! Schulz).

use rand::Rng;

use super::annealing::{Annealed, Cooling, anneal};
use super::coarsening::coarsen;
use super::construction::grow;
use super::costs::Costs;
use super::graph::{Graph, NONE, members};
use super::mending::{give_homes, mend};
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// The most heat for a plan that comes from a coarser level: more would undo what that found.
const WARM: f32 = 0.9;

/// The nodes of the coarsest level, and the runs, for one bisection.
const BISECTION: (usize, Cooling) = (40, Cooling { hot: 1.2, cold: 0.3, sweeps: 20, slack: 0.5 });

/// One way down the levels and up again.
#[derive(Clone, Copy)]
pub struct Cycle<'a> {
    /// One for each district.
    pub windows: &'a [Window],
    pub costs: &'a Costs<'a>,
    /// Contraction ends at about so many nodes.
    pub coarsest: usize,
    /// For the coarsest level. The others begin cooler.
    pub cooling: Cooling,
}

impl Cycle<'_> {
    /// Improves `labels`, or makes some. Only nodes with one key and the same marks are
    /// contracted. The keys must tell districts apart.
    pub fn run(
        &self,
        graph: &Graph,
        labels: Option<Vec<u32>>,
        mut keys: Vec<u64>,
        tools: (&mut Stream, &mut Meter),
    ) -> Annealed {
        graph.columns.refine(&mut keys);
        self.level(graph, labels, &keys, self.cooling.slack, tools)
    }

    fn level(
        &self,
        graph: &Graph,
        labels: Option<Vec<u32>>,
        keys: &[u64],
        slack: f32,
        (rng, meter): (&mut Stream, &mut Meter),
    ) -> Annealed {
        let smallest = self.windows.iter().map(|window| window.middle()).min().unwrap_or(0);
        let mut clusters = None;
        if graph.len() > self.coarsest {
            meter.spend(10 * graph.pass());
            clusters = coarsen(graph, keys, smallest / 3, rng);
        }
        let mut cooling = Cooling { slack, ..self.cooling };
        let labels = match clusters.filter(|clusters| clusters.count >= self.windows.len()) {
            Some(clusters) => {
                let (coarse, keys) = (graph.contracted(&clusters), clusters.gather(keys));
                let labels = labels.map(|labels| clusters.gather(&labels));
                let slack = rng.random_range(0.25..0.75);
                cooling.hot = cooling.hot.min(WARM);
                clusters.spread(&self.level(&coarse, labels, &keys, slack, (rng, meter)).loose)
            }
            None => {
                let labels = labels.unwrap_or_else(|| {
                    let mut labels = bisect_recursively(graph, self.windows, rng, meter);
                    if graph.columns.has_homes() {
                        give_homes(graph, &mut labels, self.windows, self.costs);
                    }
                    labels
                });
                mend(graph, labels, self.windows.len(), self.costs, (rng, meter))
            }
        };
        anneal(graph, labels, self.windows, self.costs, cooling, (rng, meter))
    }
}

/// A district for each of `windows`, on a connected graph with at least as many nodes.
fn bisect_recursively(
    graph: &Graph,
    windows: &[Window],
    rng: &mut Stream,
    meter: &mut Meter,
) -> Vec<u32> {
    let (count, total) = (windows.len(), graph.people());
    let wanted = |part: &[Window]| part.iter().map(|window| window.middle() as f64).sum::<f64>();
    let share = |first: usize| (total as f64 * wanted(&windows[..first]) / wanted(windows)) as i64;
    meter.spend(5 * graph.pass());
    match count {
        1 => return vec![0; graph.len()],
        2 => return grow(graph, share(1), rng),
        _ => {}
    }
    let first = rng.random_range(count.div_ceil(4)..=count / 2);
    let reach = (windows[0].hi - windows[0].lo) / 2;
    let halves =
        [share(first), total - share(first)].map(|p| Window { lo: p - reach, hi: p + reach });
    let cycle =
        Cycle { windows: &halves, costs: &Costs::CUT, coarsest: BISECTION.0, cooling: BISECTION.1 };
    let sides = members(
        &cycle.level(graph, None, &vec![0; graph.len()], cycle.cooling.slack, (rng, meter)).loose,
        2,
    );
    let first = first.clamp(count.saturating_sub(sides[1].len()), sides[0].len());
    let (mut labels, mut place) = (vec![0; graph.len()], vec![NONE; graph.len()]);
    for (side, range) in sides.iter().zip([0..first, first..count]) {
        let part = graph.induced(side, &mut place);
        let own = bisect_recursively(&part, &windows[range.clone()], rng, meter);
        side.iter().zip(own).for_each(|(&node, d)| labels[node as usize] = range.start as u32 + d);
    }
    labels
}
