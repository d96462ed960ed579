//! Some districts of a plan, taken out as a small map of their own and drawn again.

use std::cmp::Ordering;

use rand::Rng;

use super::annealing::{Annealed, Cooling};
use super::columns::{Columns, Joining, refine_keys};
use super::construction::reconnect;
use super::costs::{Costs, Occasion, Standing};
use super::graph::{Clusters, Graph, NONE, members};
use super::instance::{Home, Instance};
use super::limits::LimitPrices;
use super::mending::give_homes;
use super::method::Method;
use super::multilevel::Cycle;
use super::plan::{District, Plan};
use super::price::between;
use super::score::{Score, Scorer};
use super::settling::settle;
use super::terms::Draft;
use super::{corridor, regions, trees};
use crate::search::{Meter, Stream};
use crate::tasks::districts::Window;

/// Contraction ends at so many nodes for each district, or so many in all.
const COARSEST: (usize, usize) = (14, 30);

/// The last temperature of a run.
const COLD: f32 = 0.22;

/// Where people count first, plans differ by far less than a whole move. The least and the most
/// that scale the first temperature then, and the last one.
const FOR_PEOPLE: [f32; 3] = [0.07, 0.7, 0.04];

/// The least and the most usual nodes that windows reach from their middles.
const SLACK: [f32; 2] = [0.15, 0.8];

/// In how many of ten tries whole regions move only whole: if splits count first, and if not.
const BY_REGIONS: [u32; 2] = [9, 5];

/// One try at a subproblem.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub method: Method,
    /// The plans whose borders survive contraction.
    pub donors: &'a [&'a Plan],
    pub sweeps: u32,
    /// Scales the first temperature.
    pub heat: f32,
}

/// What new districts are judged by.
pub struct Context<'a> {
    pub scorer: &'a Scorer<'a>,
    pub prices: &'a LimitPrices,
    pub values_room: bool,
    /// The districts that are there now, and the score to beat.
    pub present: Option<(Standing<'a>, Score)>,
}

/// Connected ground for some districts. Here they count from 0.
pub struct Subproblem<'a> {
    instance: &'a Instance,
    homes: Vec<u32>,
    /// The map's nodes, and which of the graph's each is in, if rules tie some together.
    nodes: Vec<u32>,
    tied: Option<Clusters>,
    graph: Graph,
}

/// New districts, and the score of the plan with them.
type Drawn = (Score, Vec<District>);

impl<'a> Subproblem<'a> {
    /// `plan` is the one that they are taken from. `place` is scratch, with [`NONE`] for each node of the map.
    pub fn new(
        instance: &'a Instance,
        homes: Vec<u32>,
        nodes: Vec<u32>,
        plan: Option<&Plan>,
        place: &mut [u32],
    ) -> Self {
        let mut graph = instance.graph.induced(&nodes, place);
        graph.columns.renumber(&homes);
        if (0..instance.criteria.len())
            .all(|at| [instance.weight_rank, instance.cut_rank].contains(&at))
        {
            // The weights say it all.
            graph.columns = Columns::default();
        }
        // Tied neighbours are still apart if other marks differ. They could not move one by one.
        let ties =
            Vec::from_iter(graph.columns.marks.iter().filter(|own| own.joining == Joining::Always));
        let district = |at: usize| plan.map(|plan| plan.labels[nodes[at] as usize]);
        let is_tied = |a: usize, b: usize| {
            ties.iter().any(|own| own.of[a] == own.of[b] && own.of[a] != NONE)
                && district(a) == district(b)
        };
        let tied = (!ties.is_empty()).then(|| graph.pieces(is_tied));
        let tied = tied.filter(|tied| (homes.len()..nodes.len()).contains(&tied.count));
        if let Some(tied) = &tied {
            graph = graph.contracted(tied);
        }
        Self { instance, homes, nodes, tied, graph }
    }

    /// The district that `plan` gives each node of the graph.
    fn labels_of(&self, plan: &Plan) -> Vec<u32> {
        let labels = Vec::from_iter(self.nodes.iter().map(|&node| plan.labels[node as usize]));
        self.tied.as_ref().map(|tied| tied.gather(&labels)).unwrap_or(labels)
    }

    /// How `plan` divides this ground among the `chosen` districts, which are in rising order.
    pub fn labels_in(&self, plan: &Plan, chosen: &[u32]) -> Vec<u32> {
        let local = |label: u32| chosen.partition_point(|&other| other < label) as u32;
        self.labels_of(plan).into_iter().map(local).collect()
    }

    /// New districts, in the order of their homes.
    pub fn solve(
        &self,
        attempt: Attempt,
        Context { scorer, prices, values_room, present }: Context,
        (rng, meter): (&mut Stream, &mut Meter),
    ) -> Drawn {
        let Self { instance, graph, .. } = self;
        let draw = |labels: &[u32]| {
            let districts = self.districts(labels);
            (scorer.score(&districts), districts)
        };
        meter.spend(20 * graph.pass());
        if self.homes.len() == 1 {
            return draw(&vec![0; graph.len()]);
        }
        let ((standing, to_beat), districts) = (present.unzip(), self.homes.len());
        let occasion = Occasion {
            instance,
            graph,
            districts,
            standing: standing.as_ref(),
            prices,
            values_room,
        };
        let costs = &Costs::new(occasion, rng);
        let windows = &self.windows(costs);
        let is_balanced = |score: &Score| score.excess == scorer.excess_of_rest;
        let (to_beat, mut drawn) = (to_beat.filter(is_balanced), Vec::new());
        let old = standing.map(|standing| standing.labels);
        let (labels, is_balanced_draft) = self.draft(attempt, old, windows, costs, (rng, meter));
        if let Some(draft) = labels.as_deref().filter(|_| is_balanced_draft).map(draw) {
            // Annealing seldom removes a split.
            let steps = ..instance.smooth_rank;
            let has_more =
                |old: &Score| old.is_valid() && draft.0.totals[steps] > old.totals[steps];
            if self.instance.has_regions_first() && to_beat.as_ref().is_some_and(has_more) {
                return draft;
            }
            drawn.push(draft);
        }
        let cycle = self.cycle(attempt, windows, costs, rng);
        let Annealed { mut loose, strict } =
            self.anneal(cycle, attempt.donors, labels, (rng, meter));
        drawn.extend(strict.as_deref().map(draw));
        let best = drawn.into_iter().min_by(|a, b| a.0.cmp(&b.0));
        let mut last = draw(&loose);
        let balanced =
            best.iter().map(|best| &best.0).filter(|best| is_balanced(best)).chain(&to_beat);
        // Windows that an aim has narrowed are worth any cut edges.
        let allowance = match balanced.min().filter(|_| *windows == self.windows(&Costs::CUT)) {
            Some(balanced) => self.allowance(&last.0, balanced),
            None => f32::INFINITY,
        };
        let fits = last.1.iter().zip(windows).all(|(own, window)| window.holds(own.people));
        if !fits && allowance > 0. {
            regions::settle_whole(graph, &mut loose, windows, costs, allowance, (rng, meter));
            settle(graph, &mut loose, windows, costs, allowance, (rng, meter));
            last = draw(&loose);
        }
        best.filter(|best| best.0 < last.0).unwrap_or(last)
    }

    /// The districts' windows, as narrow as the aims ask. Districts that cannot all fit share their
    /// error by their seats.
    fn windows(&self, costs: &Costs) -> Vec<Window> {
        let homes = || self.homes.iter().map(|&home| self.instance.homes[home as usize]);
        let (people, seats) =
            (self.graph.people() as u128, homes().map(|home| home.seats).sum::<u64>());
        let window = |home: Home| {
            let aims = costs.briefs.iter().filter_map(|brief| brief.term.window(home, brief.aim?));
            let share = people * u128::from(home.seats);
            let (lo, hi) = (share / u128::from(seats), share.div_ceil(seats.into()));
            aims.fold(home.window, Window::and).or(Window { lo: lo as i64, hi: hi as i64 })
        };
        homes().map(window).collect()
    }

    /// The labels to anneal, if any, and whether they are new and meant to be balanced as they are.
    fn draft(
        &self,
        attempt: Attempt,
        old: Option<Vec<u32>>,
        windows: &[Window],
        costs: &Costs,
        (rng, meter): (&mut Stream, &mut Meter),
    ) -> (Option<Vec<u32>>, bool) {
        let (graph, count) = (&self.graph, self.homes.len());
        let (mut labels, is_balanced) = match attempt.method {
            Method::Reheat | Method::Multilevel | Method::Crossover => return (old, false),
            Method::Corridor => {
                let dug = old
                    .clone()
                    .and_then(|old| corridor::dig(self.instance, graph, old, count, rng));
                return (dug.or(old), false);
            }
            Method::Bisection => (None, false),
            Method::Redraw => match self.way_to_draft(rng) {
                Some(Draft::FromHomes(column)) => {
                    return (reconnect(graph, graph.marks(column).to_vec(), count, rng), false);
                }
                Some(Draft::AlongRegions) => {
                    let effort = (&costs.of_regions(), attempt.sweeps);
                    (Some(regions::divide(graph, windows, effort, (rng, meter))), true)
                }
                None => (None, false),
            },
            Method::Trees => (Some(trees::cut_trees(graph, windows, rng, meter)), true),
            Method::Transplant => {
                (attempt.donors.first().and_then(|donor| self.borrow(donor, rng)), false)
            }
        };
        if let Some(labels) = labels.as_mut().filter(|_| self.instance.is_labelled()) {
            give_homes(graph, labels, windows, costs);
        }
        (labels, is_balanced)
    }

    /// The way of the first measure. If that has none, any other term's is as likely as none.
    fn way_to_draft(&self, rng: &mut Stream) -> Option<Draft> {
        let ways = Vec::from_iter(self.instance.terms().filter_map(|term| term.draft()));
        if ways.is_empty() || self.instance.criteria[0].term.draft().is_some() {
            return ways.first().copied();
        }
        ways.get(rng.random_range(0..=ways.len())).copied()
    }

    /// The districts of `donor` that have most people on this ground, grown to cover it.
    fn borrow(&self, donor: &Plan, rng: &mut Stream) -> Option<Vec<u32>> {
        let theirs = self.labels_of(donor);
        let people = self.graph.totals(&theirs, donor.districts.len());
        let mut ranked = Vec::from_iter(0..people.len());
        ranked.sort_by_key(|&district| -people[district]);
        let mut rank = vec![0; people.len()];
        (0..).zip(ranked).for_each(|(place, district)| rank[district] = place);
        let labels = theirs.iter().map(|&district| rank[district as usize]).collect();
        reconnect(&self.graph, labels, self.homes.len(), rng)
    }

    fn anneal(
        &self,
        cycle: Cycle,
        donors: &[&Plan],
        labels: Option<Vec<u32>>,
        (rng, meter): (&mut Stream, &mut Meter),
    ) -> Annealed {
        let graph = &self.graph;
        let mut keys = vec![0; graph.len()];
        refine_keys(&mut keys, labels.iter().flatten().copied());
        for donor in donors {
            refine_keys(&mut keys, self.labels_of(donor).into_iter());
        }
        let layers = &Vec::from_iter(regions::layers(graph));
        let by_regions = !layers.is_empty()
            && rng.random_ratio(BY_REGIONS[usize::from(!self.instance.has_regions_first())], 10);
        let Some(old) = labels.as_ref().filter(|_| by_regions) else {
            return cycle.run(graph, labels, keys, (rng, meter));
        };
        let whole = regions::whole_regions(graph, layers, old);
        let (labels, keys) = (Some(whole.gather(old)), whole.gather(&keys));
        let Annealed { loose, strict } =
            cycle.run(&graph.contracted(&whole), labels, keys, (rng, meter));
        Annealed { loose: whole.spread(&loose), strict: strict.map(|strict| whole.spread(&strict)) }
    }

    /// Depth, heat and slack are drawn at random: different ones get out of different traps.
    fn cycle<'c>(
        &self,
        attempt: Attempt,
        windows: &'c [Window],
        costs: &'c Costs<'c>,
        rng: &mut Stream,
    ) -> Cycle<'c> {
        let fewest = (COARSEST.0 * windows.len()).max(COARSEST.1);
        let coarsest = attempt.method.coarsest(fewest, self.graph.len(), rng);
        let [hot, cold] = match costs.per_person > 0. {
            true => [between(FOR_PEOPLE[0], FOR_PEOPLE[1], rng), FOR_PEOPLE[2]],
            false => [1., COLD],
        };
        let hot = attempt.heat * hot * attempt.method.heat(rng);
        let slack = between(SLACK[0], SLACK[1], rng);
        let cooling = Cooling { hot, cold, sweeps: attempt.sweeps, slack };
        Cycle { windows, costs, coarsest, cooling }
    }

    fn districts(&self, labels: &[u32]) -> Vec<District> {
        let spread = self.tied.as_ref().map(|tied| tied.spread(labels));
        let each = members(spread.as_deref().unwrap_or(labels), self.homes.len())
            .into_iter()
            .zip(&self.homes);
        let district = |(own, &home): (Vec<u32>, _)| {
            District::new(
                self.instance,
                home,
                own.iter().map(|&at| self.nodes[at as usize]).collect(),
            )
        };
        each.map(district).collect()
    }

    /// The cut edges that an `unbalanced` plan may add for its balance and still match a
    /// `balanced` one.
    fn allowance(&self, unbalanced: &Score, balanced: &Score) -> f32 {
        let Instance { smooth_rank, cut_rank, .. } = *self.instance;
        let deciding = if smooth_rank == cut_rank { cut_rank } else { smooth_rank + 1 };
        let [own, other] = [unbalanced, balanced]
            .map(|score| (score.broken, score.missed, &score.totals[..deciding]));
        match own.cmp(&other) {
            Ordering::Less => f32::INFINITY,
            Ordering::Equal if smooth_rank == cut_rank => {
                (balanced.totals[cut_rank] - unbalanced.totals[cut_rank]) as f32
            }
            _ => 0.,
        }
    }
}
