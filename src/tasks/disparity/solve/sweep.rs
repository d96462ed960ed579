//! Sweep carving: cut a whole plan for one window, a few districts at a time, from one end of
//! the map to the other.
//!
//! Each cut is the start of a beam search's best line. Where the beam dies, the nearest
//! districts are given back and cut again with a wider beam. It wins from about 3 to 25
//! provinces a district, where a finished plan leaves local search almost no moves. Workers cut
//! at different places on the same front. A sweep takes from 0.2 ms a district upward.

use rand::Rng;

use super::beam::{Beam, Errand, Outcome};
use super::front::{Front, Rest};
use super::{Floor, Map, Record, Span, tune};
use crate::search::{Meter, STEP, Search, Stream};

/// The widest beam, which bounds a worker's memory.
const WIDEST: f64 = 50_000.0;

#[derive(Default)]
struct Cutter {
    beam: Beam,
    /// How many districts to keep of the search under way, if there is one.
    keep: Option<usize>,
    outcome: Option<Outcome>,
    spent: u64,
}

impl Cutter {
    fn work(&mut self, slice: u64, meter: &mut Meter) {
        meter.spend(std::mem::take(&mut self.spent));
        while self.keep.is_some()
            && self.outcome.is_none()
            && meter.spent() < slice
            && meter.running()
        {
            self.outcome = self.beam.advance(meter);
        }
        self.spent = meter.spent();
    }
}

/// One sweep.
struct Run<'a> {
    front: Front<'a>,
    /// How often the beam has died near each province.
    trouble: Vec<u8>,
    /// The work so far, and when the fewest districts were left.
    work: u64,
    fewest: (usize, u64),
    deaths: u64,
}

pub(super) struct Sweeping<'a> {
    map: &'a Map,
    floor: &'a Floor,
    rng: Stream,
    team: Vec<Cutter>,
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
            rng: search.stream(),
            team: Vec::new(),
            run: None,
            width: 4.0,
            stride: 0.5,
            work: 0,
        }
    }

    /// Works for about one step.
    pub fn advance(&mut self, record: &mut Record, search: &mut Search) {
        self.team.resize_with(search.workers().max(self.team.len()), Cutter::default);
        let until = self.work + STEP;
        while self.work < until && search.running() {
            let mut run = match self.run.take() {
                Some(run)
                    if record.bounds.worth_trying(run.front.window) || tune(65, 0.0) > 0.0 =>
                {
                    run
                }
                _ => self.start(record),
            };
            (0..self.team.len()).for_each(|at| self.assign(at, &mut run));
            let slice = 300_000 + 1000 * self.width as u64;
            search.round(1, &mut self.team, |cutter, meter| cutter.work(slice, meter));
            let spent = self.team.iter_mut().map(|cutter| std::mem::take(&mut cutter.spent)).max();
            self.work += spent.unwrap_or(0) + 1000;
            run.work += spent.unwrap_or(0) + 1000;
            (0..self.team.len()).for_each(|at| self.collect(at, &mut run));
            let left = run.front.unused.len();
            if tune(94, 0.0) > 0.0 && ((!search.running() && self.map.districts > 100) || left == 0)
            {
                eprintln!(
                    "PROGRESS {} {}",
                    self.map.districts - left.min(run.fewest.0),
                    self.width
                );
            }
            run.fewest = run.fewest.min((left, run.work));
            let patience = run.fewest.1 / 2 + (self.work as f64 * tune(64, 0.12)) as u64 + 5 * STEP;
            if left > 0 && run.work - run.fewest.1 < patience {
                self.run = Some(run);
                continue;
            }
            if tune(96, 0.0) > 0.0 {
                eprintln!(
                    "sweep {:?} w {} left {} work {} total {} width {:.0} deaths {}",
                    run.front.window,
                    run.front.window.width(),
                    run.fewest.0,
                    run.work / 1000000,
                    self.work / 1000000,
                    self.width,
                    run.deaths
                );
            }
            if left == 0 {
                record.offer(&run.front.plan, "sweep carving", search);
                self.stride =
                    if 3 * run.work < self.work { self.stride * 1.3 } else { self.stride * 0.8 }
                        .min(0.5);
            } else {
                self.stride = (self.stride * 0.6).max(0.02);
                self.width = (self.width / 2.0).max(4.0);
            }
        }
    }

    fn start(&mut self, record: &Record) -> Run<'a> {
        let goal = record.bounds.least();
        let mut window =
            super::aim::Aim::with(&record.bounds, self.stride).window(record.bounds.best);
        if tune(65, 0.0) > 0.0 {
            window = goal.widened(tune(65, 0.0) as u64 / 2);
        }
        if tune(66, 0.0) > 0.0 {
            window = Span { lo: tune(66, 0.0) as u64, hi: tune(67, 0.0) as u64 };
        }
        self.team.iter_mut().for_each(|cutter| (cutter.keep, cutter.outcome) = (None, None));
        Run {
            front: Front::new(self.map, self.floor, window, &mut self.rng),
            trouble: vec![0; self.map.provinces()],
            work: 0,
            fewest: (usize::MAX, 0),
            deaths: 0,
        }
    }

    /// Gives a worker a new place on the front, if it has none or others have carved its own.
    fn assign(&mut self, at: usize, run: &mut Run) {
        let cutter = &self.team[at];
        if cutter.keep.is_some() && run.front.free(cutter.beam.area.provinces[0]) {
            return;
        }
        self.team[at].keep = None;
        let busy = |province| {
            let mut others = self.team.iter().filter(|cutter| cutter.keep.is_some());
            others.any(|cutter| cutter.beam.area.provinces.contains(&province))
        };
        let Some(seed) = run.front.next(busy) else { return };
        let (mut rest, cutter) = (run.front.rest(seed), &mut self.team[at]);
        let trouble = f64::from(run.trouble[seed as usize]);
        let width = (self.width * tune(68, 1.25).powf(trouble)).min(WIDEST);
        let mut horizon = (tune(69, 5.0)
            + tune(70, 0.561) * width.log2()
            + trouble.min(8.0) * tune(76, 0.5)) as usize;
        let mut keep = (horizon as f64 * tune(71, 0.764)) as usize;
        run.front.survey(seed, 2 * horizon + 8, &mut cutter.beam.area, &mut self.rng);
        let voters = cutter.beam.area.voters.iter().sum();
        if cutter.beam.area.closed() && voters < rest.voters {
            let even = (voters as f64 * rest.districts as f64 / rest.voters as f64).round() as u64;
            let counts = run.front.window.counts(voters).unwrap_or(Span { lo: 2, hi: 2 });
            let districts = even.clamp(counts.lo, counts.hi) as usize;
            rest = Rest { voters, districts, mean: voters as f64 / districts as f64 };
        }
        if rest.districts as f64 <= horizon as f64 * tune(81, 1.3) {
            (horizon, keep) = (rest.districts, rest.districts);
        }
        let errand = Errand {
            window: run.front.window,
            voters: rest.voters,
            districts: rest.districts,
            mean: rest.mean,
            horizon,
            width: width as usize,
        };
        cutter.beam.begin(errand, &mut self.rng);
        cutter.keep = Some(keep);
        cutter.spent = 5000 + 150 * cutter.beam.area.provinces.len() as u64;
    }

    fn collect(&mut self, at: usize, run: &mut Run) {
        let cutter = &mut self.team[at];
        let Some((outcome, keep)) = cutter.outcome.take().zip(cutter.keep) else { return };
        cutter.keep = None;
        let provinces = &cutter.beam.area.provinces;
        if tune(96, 0.0) > 1.0 {
            eprintln!(
                "ep left {} keep {keep} area {} seed {} trouble {} {}",
                run.front.unused.len(),
                provinces.len(),
                provinces[0],
                run.trouble[provinces[0] as usize],
                match &outcome {
                    Outcome::Stuck(s) => format!("stuck {s}"),
                    Outcome::Found(d) => format!("found {}", d.len()),
                }
            );
        }
        let spot = match outcome {
            Outcome::Stuck(spot) => spot,
            Outcome::Found(districts) => {
                if run.front.carve(districts, keep) {
                    self.width = (self.width * tune(72, 0.97)).max(4.0);
                    return;
                }
                provinces[0]
            }
        };
        if run.front.free(spot) {
            run.deaths += 1;
            let trouble = run.trouble[spot as usize].saturating_add(1);
            if trouble == 1 {
                self.width = (self.width * tune(73, 1.19)).min(WIDEST);
            }
            let count =
                self.rng.random_range(0..=(tune(74, 1.1) * f64::from(trouble.min(8))) as usize);
            run.front.give_back(spot, count);
            for province in
                run.front.walked().chain(provinces[..provinces.len() / 3].iter().copied())
            {
                run.trouble[province as usize] = run.trouble[province as usize].max(trouble);
            }
        }
    }
}
