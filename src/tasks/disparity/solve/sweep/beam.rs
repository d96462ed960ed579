//! Beam search over the next few districts of a sweep.
//!
//! Each level gives the first free province a district, in every way that is listed, and keeps
//! the states that leave the most choice: those whose free provinces have lost the fewest free
//! neighbours. States with the same first province share one list of shapes, so a state costs
//! only a few microseconds.

use rand::Rng;

use super::Span;
use super::area::{Area, PLACES, Places, View};
use super::patch::{NODES, first, nodes};
use super::shapes::{EDGE, Shape, Shapes};
use crate::search::{Meter, Stream};

// Scores count lost choice, of which one more edge on the front is about 40.

/// For a district that lies one step deeper in the free provinces.
const DEPTH: f32 = 40.0;
/// For voters left that are one window's width off their mean, squared, with one district to go.
const DRIFT: f32 = 370.0;
/// For parting the free provinces into two arms.
const SPLIT: i32 = 440;
/// The most noise in a score, and what each earlier child of a state adds. Both keep a beam varied.
const NOISE: i32 = 50;
const SIBLING: i32 = 20;
/// The edges that a shape is charged for a province that no state has free.
const RARE: f32 = 6.7;

/// What a beam search is asked for.
#[derive(Clone, Copy, Default)]
pub(super) struct Errand {
    pub window: Span,
    /// The voters that have no district, in the area and beyond, and the districts they need.
    pub voters: u64,
    pub districts: usize,
    /// The voters that those districts should have on average.
    pub mean: f64,
    /// How many of those districts to find.
    pub horizon: usize,
    /// How many states a level keeps.
    pub width: usize,
    /// How many sets of each size are grown for each of them.
    pub shapes: f64,
}

pub(super) enum Outcome {
    /// The districts of the best state, in the order in which they were cut.
    Found(Vec<Vec<u32>>),
    /// No state could give this province a district.
    Stuck(u32),
}

#[derive(Clone, Copy)]
struct State {
    free: Places,
    voters: u64,
    hash: u64,
    /// How much choice has been lost.
    loss: i32,
    /// Its last step in the trail.
    step: u32,
    root: u16,
}

/// One district: a set of the nodes of a view, cut after an earlier step.
#[derive(Clone, Copy)]
struct Step {
    set: u64,
    view: u32,
    after: u32,
}

/// A state of the next level, not yet built.
#[derive(Clone, Copy)]
struct Child {
    score: i32,
    loss: i32,
    parent: u32,
    view: u32,
    set: u64,
    hash: u64,
}

#[derive(Default)]
pub(super) struct Beam {
    pub area: Area,
    errand: Errand,
    level: usize,
    states: Vec<State>,
    spare: Vec<State>,
    /// How many of the states have been expanded.
    done: usize,
    children: Vec<Child>,
    /// The score that a child must beat.
    worst: i32,
    /// Hashes of recent children, to drop repeats.
    seen: Vec<u32>,
    trail: Vec<Step>,
    views: Vec<[u16; NODES]>,
    shapes: Shapes,
    hashes: Vec<u64>,
    /// For each place: a random key, and the loss that it is relieved of when it gets a district.
    keys: Vec<u64>,
    relief: Vec<i32>,
    /// What a province is worth with so many free neighbours.
    worth: [i32; 16],
}

impl Beam {
    /// Starts on the area that has just been filled.
    pub fn begin(&mut self, errand: Errand, rng: &mut Stream) {
        self.worth = std::array::from_fn(|free| {
            (25.0 * free as f64 + 70.0 * (free as f64 + 0.5).ln()) as i32
        });
        let (area, mean) = (&self.area, errand.voters as f32 / errand.districts as f32);
        let places = 0..area.provinces.len();
        self.keys.clear();
        self.keys.extend(places.clone().map(|_| rng.random::<u64>()));
        self.relief.clear();

        self.relief.extend(places.clone().map(|place| {
            let depth = DEPTH * area.depth[place] * area.voters[place] as f32 / mean;
            self.worth[usize::from(area.degree[place])] - depth as i32 + rng.random_range(0..=4)
        }));
        let free = places.collect();
        self.states.clear();
        self.states.push(State { free, voters: errand.voters, hash: 0, loss: 0, step: 0, root: 0 });
        self.seen.clear();
        self.seen.resize((8 * errand.width).next_power_of_two(), 0);
        self.children.clear();
        self.trail.clear();
        self.views.clear();
        (self.errand, self.level, self.done, self.worst) = (errand, 0, 0, i32::MAX);
    }

    /// Expands the states that share one root, or goes on to the next level.
    pub fn advance(&mut self, meter: &mut Meter) -> Option<Outcome> {
        let stuck = |beam: &Self| {
            let best = beam.states.iter().max_by_key(|state| state.root);
            Outcome::Stuck(beam.area.provinces[best.map_or(0, |state| usize::from(state.root))])
        };
        if self.level + 1 == self.errand.districts {
            let whole = self.area.closed();
            meter.spend(500 * self.states.len() as u64);
            let last = self.states.iter().find(|state| whole && self.area.connected(state.free));
            return Some(last.map_or_else(|| stuck(self), |state| self.found(state, true)));
        }
        if self.done == 0 && self.level > 0 {
            let best =
                self.states.iter().min_by_key(|state| state.loss + self.drift(state.voters, 0))?;
            let ended = self.states.iter().any(|state| usize::from(state.root) == PLACES);
            if self.level == self.errand.horizon || ended || self.too_fine(best) {
                return Some(self.found(best, false));
            }
        }
        if let Some(&State { root, .. }) = self.states.get(self.done) {
            let same = self.states[self.done..].iter().take_while(|state| state.root == root);
            let group = self.done..self.done + same.take(4096).count();
            self.done = group.end;
            self.expand(group, meter);
            return None;
        }

        if self.children.is_empty() {
            return Some(stuck(self));
        }
        self.descend(meter);
        None
    }

    /// Whether the next district of `state` has too many provinces to be listed.
    fn too_fine(&self, state: &State) -> bool {
        let hi = self.errand.window.hi;
        let patch = self.area.view(state.root.into(), &state.free, u64::MAX).patch;
        patch.all == u64::MAX && patch.weigh(patch.all) / 3 <= hi
    }

    /// What it costs to have `voters` left after `more` further levels, rather than an even share.
    #[inline]
    fn drift(&self, voters: u64, more: usize) -> i32 {
        let Errand { window, districts, .. } = self.errand;
        let left = (districts - self.level - more) as f32;
        let even = self.errand.mean * f64::from(left);
        let off = (voters as f64 - even) as f32 / (window.width() + 1) as f32;
        (DRIFT * off * off / left.clamp(1.0, 12.0)).min(1e6) as i32
    }

    fn found(&self, state: &State, with_rest: bool) -> Outcome {
        let province = |place: usize| self.area.provinces[place];
        let (mut districts, mut at) = (Vec::new(), state.step);
        districts.extend(with_rest.then(|| state.free.members().map(province).collect()));
        for _ in 0..self.level {
            let Step { set, view, after } = self.trail[at as usize];
            let places = &self.views[view as usize];
            districts.push(nodes(set).map(|node| province(places[node].into())).collect());
            at = after;
        }
        districts.reverse();
        Outcome::Found(districts)
    }

    /// Builds the best children, sorted by their roots.
    fn descend(&mut self, meter: &mut Meter) {
        self.trim();
        self.spare.clear();
        for child in self.children.drain(..) {
            let mut state = self.states[child.parent as usize];
            for node in nodes(child.set) {
                let place = usize::from(self.views[child.view as usize][node]);
                state.free.remove(place);
                state.voters -= self.area.voters[place];
            }
            self.trail.push(Step { set: child.set, view: child.view, after: state.step });
            let (step, root) = (self.trail.len() as u32 - 1, self.area.most_urgent(&state.free));
            self.spare.push(State {
                hash: child.hash,
                loss: child.loss,
                step,
                root: root as u16,
                ..state
            });
        }
        self.spare.sort_unstable_by_key(|state| (std::cmp::Reverse(state.root), state.loss));
        std::mem::swap(&mut self.states, &mut self.spare);
        meter.spend(250 * self.states.len() as u64);
        (self.level, self.done, self.worst) = (self.level + 1, 0, i32::MAX);
    }

    fn trim(&mut self) {
        if self.children.len() > self.errand.width {
            let width = self.errand.width;
            self.worst = self.children.select_nth_unstable_by_key(width, |c| c.score).1.score;
            self.children.truncate(width);
        }
    }

    /// Lists the shapes around the root of a `group` of states, and tries each on each.
    fn expand(&mut self, group: std::ops::Range<usize>, meter: &mut Meter) {
        let (states, Errand { window, width, .. }) = (&self.states[group.clone()], self.errand);
        let free = states.iter().fold(Places::NONE, |free, state| free | state.free);
        let view = self.area.view(states[0].root.into(), &free, window.hi.saturating_mul(7));
        self.views.push(view.places);
        let share = states.len() as f64 / self.states.len() as f64;
        let budget = self.errand.shapes * share.powf(0.6) * (width as f64).powf(0.85) + 10.0;
        let prices = self.prices(&view, states);
        self.shapes.list(&view.patch, &prices, window, (budget as usize).min(50_000), meter);
        let hash = |&set: &u64| {
            nodes(set)
                .fold(1u64, |sum, at| sum.wrapping_add(self.keys[usize::from(view.places[at])]))
        };
        self.hashes.clear();
        self.hashes.extend(self.shapes.sets.iter().map(hash));
        meter.spend(3000 + 35 * self.hashes.len() as u64);
        let used = self.shapes.shapes.iter().fold(1, |used, shape| used | shape.ring);
        let used = self.shapes.sets.iter().fold(used, |used, set| used | set);
        for parent in group {
            if !meter.halted() && !self.hashes.is_empty() {
                self.branch(parent, &view, used, meter);
            }
        }
    }

    /// For each node, about what it adds to the front of a typical one of `states`.
    fn prices(&self, view: &View, states: &[State]) -> [i32; NODES] {
        let sample = states.iter().step_by(states.len().div_ceil(16));
        let (mut share, weight) = ([0.0; NODES], 1.0 / sample.len() as f32);
        sample
            .for_each(|state| nodes(view.nodes_of(&state.free)).for_each(|at| share[at] += weight));
        let mut prices = [0; NODES];
        for node in nodes(view.patch.all) {
            let place = usize::from(view.places[node]);
            let degree = self.area.degree[place];
            let free: f32 = nodes(view.patch.near[node]).map(|next| share[next]).sum();
            let front = 2.0 * (free + f32::from(view.beyond[node])) - f32::from(degree);
            let rare = RARE * (1.0 - share[node]);
            prices[node] = ((front + rare + 0.311) * (EDGE / 2) as f32) as i32;
        }
        prices
    }

    /// Adds the children of one state. Only the nodes of `used` are in or beside a shape.
    fn branch(&mut self, parent: usize, view: &View, used: u64, meter: &mut Meter) {
        let (state, patch, worth) = (self.states[parent], &view.patch, self.worth);
        let slope = (worth[7] - worth[5]) / 2;
        let free = view.nodes_of(&state.free);
        let (mut degree, mut loss) = ([0; NODES], [0; NODES]);
        for node in nodes(free & used) {
            let count =
                (patch.near[node] & free).count_ones() as usize + usize::from(view.beyond[node]);
            degree[node] = count;
            loss[node] = worth[count.min(15)] - self.relief[usize::from(view.places[node])];
        }
        let rest = self.errand.window.times(self.errand.districts - self.level - 1);
        let mut work = 250 + self.hashes.len() as u64 / 2;
        let (mut next, mut crowd) = (0, 0);
        while let Some(skipped) = self.shapes.sets[next..].iter().position(|set| set & !free == 0) {
            let at = next + skipped;
            (next, work) = (at + 1, work + 25);
            let (set, Shape { voters, ring, edges }) =
                (self.shapes.sets[at], self.shapes.shapes[at]);
            let (own, ends) =
                nodes(set).fold((0, 0), |sums, at| (sums.0 + loss[at], sums.1 + degree[at]));
            let mut total = state.loss + own;
            if total + slope * (ends as i32 - 2 * edges) >= self.worst
                || !rest.holds(state.voters - voters)
            {
                continue;
            }
            let hash = state.hash.wrapping_add(self.hashes[at]);
            let (slot, tag) = (hash as usize & (self.seen.len() - 1), (hash >> 32) as u32);
            if std::mem::replace(&mut self.seen[slot], tag) == tag {
                continue;
            }
            for node in nodes(ring & free) {
                let lost = (patch.near[node] & set).count_ones() as usize;
                total += worth[degree[node].min(15)] - worth[(degree[node] - lost).min(15)];
            }
            work += 45;
            let score = total
                + self.drift(state.voters - voters, 1)
                + (((tag & 255) as i32 * NOISE) >> 8)
                + crowd;
            if score >= self.worst {
                continue;
            }
            work += 80;
            if let Some(arms) = self.arms(view, ring & free, free & !set) {
                let split = arms.saturating_sub(1) as i32 * SPLIT;
                let (score, total) = (score + split, total + split);
                let (parent, view) = (parent as u32, self.views.len() as u32 - 1);
                self.children.push(Child { score, loss: total, parent, view, set, hash });
                crowd += SIBLING;
                if self.children.len() > self.errand.width * 3 / 2 {
                    self.trim();
                }
            }
        }
        meter.spend(work);
    }

    /// How many pieces of `free` hold a node of `ring` and leave the view. None if one that
    /// does not leave it lacks the voters for a whole number of districts.
    fn arms(&self, view: &View, mut ring: u64, free: u64) -> Option<u32> {
        let (window, mut arms) = (self.errand.window, 0);
        while ring != 0 {
            let mut fresh = 1 << first(ring);
            let mut piece = fresh;
            while fresh != 0 && (piece & view.open == 0 || ring & !piece != 0) {
                fresh = view.patch.around(fresh) & free & !piece;
                piece |= fresh;
            }
            if piece & view.open != 0 {
                arms += 1;
            } else {
                window.counts(view.patch.weigh(piece))?;
            }
            ring &= !piece;
        }
        Some(arms)
    }
}
