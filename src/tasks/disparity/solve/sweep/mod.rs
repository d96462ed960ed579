//! Sweep carving: cut a whole plan for one window, from one end of the map to the other.
//!
//! Every district is cut from open country, where there is far more choice than local search has
//! in a finished plan. Where none fits, the nearest districts are given back and cut again with
//! more effort, and in the end one is let off the window or the sweep retreats. It wins from about 5 to 50 provinces a
//! district. Workers cut at different places on one front. A district takes 0.1 ms or more.

mod area;
mod beam;
mod cities;
mod cutter;
mod front;
mod shapes;

use rand::Rng;

use super::aim::Aim;
use super::cutting::{Carver, patch};
use super::{Floor, Map, Params, Record, Span, bits};
use crate::search::{STEP, Search, Stream};
use beam::Outcome;
use cutter::Cutter;
use front::Front;

/// One sweep.
struct Run<'a> {
    front: Front<'a>,
    /// How often the beam has died near each province.
    trouble: Vec<u8>,
    work: u64,
    /// The fewest districts that have been left, and the work at that time.
    fewest: (usize, u64),
    /// How many times it has got further only with leeway.
    lapses: usize,
    /// How often it has been stuck since it last got further or took new bearings.
    setbacks: usize,
    /// It lets no district off the window, and retreats far from where it is stuck.
    strict: bool,
}

impl Run<'_> {
    /// After many setbacks the front itself is to blame, so the sweep takes new bearings.
    fn set_back(&mut self, spot: u32, rng: &mut Stream) {
        self.setbacks += 1;
        if self.setbacks < if self.strict { 12 } else { 30 } {
            return;
        }
        self.setbacks = 0;
        if self.strict && self.front.grain(spot) > 14 {
            self.front.give_back(spot, rng.random_range(12..=28));
            self.trouble.fill(0);
        }
        self.front.reorient(spot, self.strict && rng.random());
    }
}

pub(super) struct Sweeping<'a> {
    map: &'a Map,
    floor: &'a Floor,
    params: Params,
    rng: Stream,
    team: Vec<Cutter<'a>>,
    run: Option<Run<'a>>,
    /// The beam's width where there has been no trouble.
    width: f64,
    /// The share of the best plan's spread that the next window drops.
    stride: f64,
    work: u64,
}

impl<'a> Sweeping<'a> {
    pub fn new(map: &'a Map, floor: &'a Floor, search: &mut Search) -> Self {
        Self {
            map,
            floor,
            params: Params::of(search),
            rng: search.stream(),
            team: Vec::new(),
            run: None,
            width: 4.0,
            stride: 0.6,
            work: 0,
        }
    }

    /// Works for about one step. Returns a plan if it ends one that misses its window in places.
    pub fn advance(&mut self, record: &mut Record, search: &mut Search) -> Option<Vec<u32>> {
        while self.team.len() < search.workers() {
            self.team.push(Cutter::new(self.map, self.params, search.stream()));
        }
        let until = self.work + STEP;
        while self.work < until && search.running() {
            let mut run = match self.run.take() {
                Some(run) if record.bounds.worth_trying(run.front.window) => run,
                _ => self.start(record),
            };
            (0..self.team.len()).for_each(|at| self.assign(at, &mut run));
            let slice = 300_000 + 1000 * self.width as u64;
            let before = search.spent();
            search.round(1, &mut self.team, |cutter, meter| cutter.work(slice, meter));
            self.work += search.spent() - before;
            run.work += search.spent() - before;
            (0..self.team.len()).for_each(|at| self.collect(at, &mut run));
            let left = run.front.unused.len();

            if left < run.fewest.0 {
                run.lapses += usize::from(run.front.leeway > 0);
                (run.fewest, run.front.leeway, run.setbacks) = ((left, run.work), 0, 0);
            }
            let stalled = run.work - run.fewest.1;
            let hopeful = run.lapses <= 2 + self.map.districts / 100;
            let waits = if run.strict { 12 } else { 4 };
            if left > 0 && hopeful && stalled < run.fewest.1 + waits * self.patience() {
                self.run = Some(run);
                continue;
            }
            // A few misfits in a large plan are local search's to mend, and no reason to aim lower.
            let misfits = run.front.misfits();
            let pace = match left == 0 && misfits <= self.map.districts / 50 {
                true if 3 * run.work < self.work => 1.3,
                true => 0.7,
                false => 0.6,
            };
            self.stride = (self.stride * pace).clamp(0.08, if self.large() { 0.7 } else { 0.5 });
            if left == 0 {
                record.offer(&run.front.plan, "sweep carving", search);
                return (misfits > 0).then_some(run.front.plan);
            }
        }
        None
    }

    /// Whether most districts are too large for beam search.
    fn large(&self) -> bool {
        self.map.provinces() > 15 * self.map.districts
    }

    /// The work after which a sweep that gets no further is let off the window.
    fn patience(&self) -> u64 {
        2 * STEP + (self.work as f64 * self.params.patience) as u64
    }

    fn start(&mut self, record: &Record) -> Run<'a> {
        let window = Aim::with(&record.bounds, self.stride).window(record.bounds.best);
        self.team.iter_mut().for_each(Cutter::rest);
        Run {
            front: Front::new(self.map, self.floor, window, &mut self.rng),
            trouble: vec![0; self.map.provinces()],
            work: 0,
            fewest: (usize::MAX, 0),
            lapses: 0,
            setbacks: 0,
            strict: self.large() && self.rng.random(),
        }
    }

    /// Gives a worker a new place on the front, if it has none or others have carved its own.
    fn assign(&mut self, at: usize, run: &mut Run) {
        if self.team[at].claim().first().is_some_and(|&first| run.front.free(first)) {
            return;
        }
        self.team[at].rest();
        let busy = |province| self.team.iter().any(|cutter| cutter.claim().contains(&province));
        let Some(seed) = run.front.next(busy) else { return };
        let trouble = f64::from(run.trouble[seed as usize]);
        self.team[at].begin(&mut run.front, seed, self.width, trouble);
    }

    /// Carves what a worker has found, or gives districts back where it is stuck.
    fn collect(&mut self, at: usize, run: &mut Run) {
        let (patience, large, cutter) = (self.patience(), self.large(), &mut self.team[at]);
        let Some(outcome) = cutter.outcome.take() else { return };

        let spot = match outcome {
            Outcome::Stuck(spot) => Some(spot),
            Outcome::Found(districts) => {
                (!run.front.carve(districts, cutter.keep)).then(|| cutter.claim()[0])
            }
        };

        match spot {
            None => self.width = (self.width * 0.97).max(4.0),
            Some(spot) if run.front.free(spot) => {
                // Local search can mend a misfit only among large districts.
                let stalled = run.work - run.fewest.1 > patience + run.fewest.1 / 3;
                if stalled && !run.strict && (run.front.leeway > 0 || run.front.grain(spot) > 18) {
                    run.front.lapsed = true;
                    let Front { window, leeway, .. } = &mut run.front;
                    *leeway = (*leeway * 5 / 4 + window.width() / 8 + 1).min(window.lo / 2);
                }
                let trouble = run.trouble[spot as usize].saturating_add(1);
                if trouble == 1 {
                    self.width = (self.width * 1.19).min(1000.0);
                }
                let most = if run.front.leeway > 0 { 2 } else { usize::from(trouble.min(9)) };
                run.front.give_back(spot, self.rng.random_range(0..=most));
                let near = &cutter.claim()[..cutter.claim().len() / 3];
                for province in run.front.walked().chain(near.iter().copied()) {
                    run.trouble[province as usize] = run.trouble[province as usize].max(trouble);
                }
                if large {
                    run.set_back(spot, &mut self.rng);
                }
            }
            Some(_) => {}
        }
        cutter.rest();
    }
}
