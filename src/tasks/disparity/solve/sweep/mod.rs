//! Sweep carving: cut a whole plan for one window, from one end of the map to the other.
//!
//! Every district is cut from open country, where there is far more choice than local search has
//! in a finished plan. Where none fits, the nearest districts are given back and cut again with
//! more effort. It wins from about 5 to 70 provinces a district. Workers cut at different places
//! on one front. A district takes 0.1 ms or more.

mod area;
mod beam;
mod bearings;
mod cutter;
mod front;
mod pace;

use rand::Rng;

use super::aim::Aim;
use super::cutting::{Carver, Cut, patch};
use super::{Bounds, Floor, Map, Params, Record, Span, bits};
use crate::search::{STEP, Search, Stream};
use beam::Outcome;
use cutter::Cutter;
use front::Front;
use pace::Pace;

/// The share of rough cuts that may go right across a corridor.
const SEVER: f64 = 0.4;

/// The least and the most width of a beam where there has been no trouble.
const WIDTHS: (f64, f64) = (4.0, 1000.0);

/// One sweep.
struct Run<'a> {
    front: Front<'a>,
    pace: Pace,
    /// How often the beam has died near each province.
    trouble: Vec<u8>,
    /// How often it has been stuck since it last got further or took new bearings.
    setbacks: usize,
}

impl Run<'_> {
    /// After many setbacks the front itself is to blame, so the sweep takes new bearings.
    fn set_back(&mut self, spot: u32, rng: &mut Stream) {
        self.setbacks += 1;
        if self.setbacks < 12 {
            return;
        }
        self.setbacks = 0;
        if self.front.grain(spot) > 14 && rng.random() {
            self.front.give_back(spot, rng.random_range(12..=28));
            self.trouble.fill(0);
        }
        self.front.reorient(spot, rng.random_bool(0.3));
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
    /// The share of the best plan's spread that the next sweep's window keeps.
    slack: f64,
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
            width: WIDTHS.0,
            slack: 0.05,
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
            let mut run = self.resume(&record.bounds);
            (0..self.team.len()).for_each(|at| self.assign(at, &mut run));
            let (slice, before) = (300_000 + 1000 * self.width as u64, search.spent());
            search.round(1, &mut self.team, |cutter, meter| cutter.work(slice, meter));
            let work = search.spent() - before;
            self.work += work;
            (0..self.team.len()).for_each(|at| self.collect(at, &mut run));
            if run.pace.advance(work, &run.front) {
                run.setbacks = 0;
            }
            if run.front.unused.is_empty() {
                record.offer(&run.front.plan, "sweep carving", search);
                self.slack = run.pace.next_slack();
                return (!run.front.fits(run.pace.base)).then_some(run.front.plan);
            }
            if run.pace.give_way(&record.bounds, (self.work as f64 * self.params.patience) as u64) {
                self.team.iter_mut().for_each(Cutter::rest);
                run.trouble.iter_mut().for_each(|trouble| *trouble /= 2);
            }
            run.front.window = run.pace.window();
            if run.pace.hopeless() || !record.bounds.worth_trying(run.pace.base) {
                self.slack = pace::cautious(self.slack.powf(0.6));
            } else {
                self.run = Some(run);
            }
        }
        None
    }

    /// The sweep that is under way, or a new one if there is none or other methods have passed it.
    fn resume(&mut self, bounds: &Bounds) -> Run<'a> {
        match self.run.take() {
            Some(run) if bounds.worth_trying(run.pace.base) => return run,
            Some(_) => self.slack = pace::bolder(self.slack.min(0.55)),
            None => {}
        }
        self.team.iter_mut().for_each(Cutter::rest);
        let budget = 30_000 * self.map.provinces() as u64 + self.work;
        let pace = Pace::new(bounds, self.slack, self.map.districts, budget);
        Run {
            front: Front::new(self.map, self.floor, pace.window(), &mut self.rng),
            pace,
            trouble: vec![0; self.map.provinces()],
            setbacks: 0,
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
        let cutter = &mut self.team[at];
        let Some(outcome) = cutter.outcome.take() else { return };
        let found = matches!(outcome, Outcome::Found(_));
        let spot = match outcome {
            Outcome::Stuck(spot) => Some(spot),
            Outcome::Found(districts) => {
                (!run.front.carve(districts, cutter.keep)).then(|| cutter.claim()[0])
            }
        };
        match spot {
            None => self.width = (self.width * 0.97).max(WIDTHS.0),
            Some(spot) if run.front.free(spot) => {
                let trouble = run.trouble[spot as usize].saturating_add(1);
                if trouble == 1 {
                    self.width = (self.width * 1.19).min(WIDTHS.1);
                }
                run.front.give_back(spot, self.rng.random_range(0..=usize::from(trouble.min(9))));
                let near = &cutter.claim()[..cutter.claim().len() / 3];
                for province in run.front.walked().chain(near.iter().copied()) {
                    run.trouble[province as usize] = run.trouble[province as usize].max(trouble);
                }
                // Districts that would cut the map in two mean that a pocket lies behind the spot.
                if found && trouble > 1 {
                    run.front.reorient(spot, false);
                }
                if self.map.provinces() > 6 * self.map.districts {
                    run.set_back(spot, &mut self.rng);
                }
            }
            Some(_) => {}
        }
        cutter.rest();
    }
}
