//! One worker, which makes one sweep after another.

use rand::Rng;

use super::beam::Outcome;
use super::cutter::Cutter;
use super::front::Front;
use super::pace::{self, Pace};
use super::{Bounds, Floor, Map, Params};
use crate::search::{Meter, Stream};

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

/// The plan of a sweep that has ended.
pub(super) struct Swept {
    pub plan: Vec<u32>,
    /// Whether some districts needed a margin.
    pub misfits: bool,
}

pub(super) struct Sweeper<'a> {
    map: &'a Map,
    floor: &'a Floor,
    params: Params,
    rng: Stream,
    cutter: Cutter<'a>,
    run: Option<Run<'a>>,
    /// The beam's width where there has been no trouble.
    width: f64,
    /// The share of the best plan's spread that the next sweep's window keeps.
    slack: f64,
    work: u64,
    pub swept: Option<Swept>,
}

impl<'a> Sweeper<'a> {
    pub fn new(map: &'a Map, floor: &'a Floor, params: Params, streams: [Stream; 2]) -> Self {
        let [rng, other] = streams;
        let (cutter, width) = (Cutter::new(map, params, other), WIDTHS.0);
        Self {
            map,
            floor,
            params,
            rng,
            cutter,
            run: None,
            width,
            slack: 0.05,
            work: 0,
            swept: None,
        }
    }

    /// Works until the round or a sweep ends.
    pub fn work(&mut self, bounds: &Bounds, meter: &mut Meter) {
        while meter.running() {
            let (before, mut run) = (meter.spent(), self.resume(bounds));
            if self.cutter.claim().is_empty()
                && let Some(seed) = run.front.next()
            {
                let trouble = f64::from(run.trouble[seed as usize]);
                self.cutter.begin(&mut run.front, seed, self.width, trouble);
                meter.spend(5000 + 200 * self.cutter.claim().len() as u64);
            }
            if let Some(outcome) = self.cutter.work(meter) {
                self.collect(outcome, &mut run);
                self.cutter.rest();
            }
            meter.spend(100 + std::mem::take(&mut run.front.work));
            self.work += meter.spent() - before;
            if run.pace.advance(meter.spent() - before, &run.front) {
                run.setbacks = 0;
            }
            if run.front.unused.is_empty() {
                self.slack = run.pace.next_slack();
                let misfits = !run.front.fits(run.pace.base);
                self.swept = Some(Swept { plan: run.front.plan, misfits });
                return;
            }
            if run.pace.give_way(bounds, (self.work as f64 * self.params.patience) as u64) {
                self.cutter.rest();
                run.trouble.iter_mut().for_each(|trouble| *trouble /= 2);
            }
            run.front.window = run.pace.window();
            if run.pace.hopeless() || !bounds.worth_trying(run.pace.base) {
                self.slack = pace::cautious(self.slack.powf(0.6));
            } else {
                self.run = Some(run);
            }
        }
    }

    /// The sweep that is under way, or a new one if there is none or others have passed it.
    fn resume(&mut self, bounds: &Bounds) -> Run<'a> {
        match self.run.take() {
            Some(run) if bounds.worth_trying(run.pace.base) => return run,
            Some(_) => self.slack = pace::bolder(self.slack.min(0.6)),
            None => {}
        }
        self.cutter.rest();
        let budget = 30_000 * self.map.provinces() as u64 + self.work;
        let pace = Pace::new(bounds, self.slack, self.map.districts, budget);
        Run {
            front: Front::new(self.map, self.floor, pace.window(), &mut self.rng),
            pace,
            trouble: vec![0; self.map.provinces()],
            setbacks: 0,
        }
    }

    /// Carves what has been found, or gives districts back where the sweep is stuck.
    fn collect(&mut self, outcome: Outcome, run: &mut Run) {
        let (claim, found) = (self.cutter.claim(), matches!(outcome, Outcome::Found(_)));
        let spot = match outcome {
            Outcome::Stuck(spot) => Some(spot),
            Outcome::Found(districts) => {
                (!run.front.carve(districts, self.cutter.keep)).then(|| claim[0])
            }
        };
        let Some(spot) = spot else {
            self.width = (self.width * 0.97).max(WIDTHS.0);
            return;
        };
        let trouble = run.trouble[spot as usize].saturating_add(1);
        if trouble == 1 {
            self.width = (self.width * 1.19).min(WIDTHS.1);
        }
        run.front.give_back(spot, self.rng.random_range(0..=usize::from(trouble.min(9))));
        for province in run.front.walked().chain(claim[..claim.len() / 3].iter().copied()) {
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
}
