//! One worker of a sweep. Small districts are cut a few at a time by beam search. A large one
//! is grown to about its size, and made exact by meet in the middle.

use rand::Rng;

use super::beam::{Beam, Errand, Outcome};
use super::front::{Front, Rest};
use super::{Carver, Map, Params, Span};
use crate::search::{Meter, Stream};

/// The widest beam, which bounds a worker's memory.
const WIDEST: f64 = 30_000.0;

enum Job {
    None,
    Beam,
    Large(Slab),
}

/// A cut that fits `aim`, from the start of the region, to be divided into `count` districts.
#[derive(Clone, Copy)]
struct Slab {
    aim: Span,
    count: usize,
    window: Span,
    leeway: u64,
    /// How many cuts to weigh.
    pairs: f64,
}

pub(super) struct Cutter<'a> {
    map: &'a Map,
    job: Job,
    beam: Beam,
    carver: Carver<'a>,
    region: Vec<u32>,
    /// How many of the districts that it finds are to be kept.
    pub keep: usize,
    pub outcome: Option<Outcome>,
    /// Work that is still to be counted.
    owed: u64,
}

impl<'a> Cutter<'a> {
    pub fn new(map: &'a Map, params: Params, rng: Stream) -> Self {
        let carver = Carver::new(map, params, rng);
        Self {
            map,
            job: Job::None,
            beam: Beam::default(),
            carver,
            region: Vec::new(),
            keep: 0,
            outcome: None,
            owed: 0,
        }
    }

    /// The provinces that it is working on, the most urgent first.
    pub fn claim(&self) -> &[u32] {
        match self.job {
            Job::None => &[],
            Job::Beam => &self.beam.area.provinces,
            Job::Large(_) => &self.region,
        }
    }

    /// Drops its job.
    pub fn rest(&mut self) {
        (self.job, self.outcome) = (Job::None, None);
    }

    /// Takes on the provinces around `seed`, with more effort than `width` where there has
    /// been `trouble`.
    pub fn begin(&mut self, front: &mut Front, seed: u32, width: f64, trouble: f64) {
        let width = (width * 1.25f64.powf(trouble)).min(WIDEST);
        // The beam needs more hits than the narrowest windows give it. In trouble, both are tried.
        let narrow = front.window.width() < front.window.hi / 8000;
        let spread = 1.0 + self.carver.rng.random_range(-0.5..0.5) * (trouble / 4.0).min(1.0);
        let largest = if narrow { 12.0 * spread } else { (18.0 * spread).max(15.0) };
        let astray = front.leeway > 0 || front.in_debt(front.rest(seed));
        if astray || front.grain(seed) as f64 > largest {
            self.begin_large(front, seed, width, trouble);
        } else {
            let horizon = 5.0 + (width.log2() + trouble.min(8.0)) / 2.0;
            self.begin_beam(front, seed, width as usize, horizon as usize);
        }
        self.owed = 5000 + 200 * self.claim().len() as u64;
    }

    fn begin_beam(&mut self, front: &mut Front, seed: u32, width: usize, mut horizon: usize) {
        let (window, area, mut rest) = (front.window, &mut self.beam.area, front.rest(seed));
        front.survey(seed, 2 * horizon + 8, area, &mut self.carver.rng);
        let voters = area.voters.iter().sum();
        if area.closed() {
            rest = rest.piece(voters, window);
        } else {
            // The beam must not run into the edge of its area.
            horizon = horizon.min((voters / window.hi / 2).max(1) as usize);
        }
        self.keep = (horizon * 3 / 4).max(1);
        if rest.districts <= horizon * 4 / 3 {
            (horizon, self.keep) = (rest.districts, rest.districts);
        }
        let Rest { voters, districts, mean, .. } = rest;
        self.beam.begin(
            Errand {
                window,
                voters,
                districts,
                mean,
                horizon,
                width,
                shapes: self.carver.params.shapes,
            },
            &mut self.carver.rng,
        );
        self.job = Job::Beam;
    }

    fn begin_large(&mut self, front: &mut Front, seed: u32, width: f64, trouble: f64) {
        let noise = 1.0 + (0.5 * trouble.min(2.0) * self.carver.rng.random::<f64>()) as f32;
        let (window, mut rest) = (front.window, front.rest(seed));
        // A cut that ends in a neck has too few ways to hit its size. Several districts at once
        // reach past the neck.
        let several =
            trouble >= 3.0 && front.leeway == 0 && !front.in_debt(rest) && self.carver.rng.random();
        let count = if several { self.carver.rng.random_range(2..=6) } else { 1 };
        let closed = front.outline(seed, count, noise, &mut self.region, &mut self.carver.rng);
        if closed {
            rest =
                rest.piece(self.region.iter().map(|&p| self.map.voters[p as usize]).sum(), window);
        }
        let count = count.min(rest.districts.saturating_sub(1)).max(1);
        let others = rest.districts.saturating_sub(count);
        let allowed = window.times(count).and(window.times(others).left_of(rest.voters));
        let mean = rest.mean * count as f64;
        let near = |voters: u64| Span { lo: voters, hi: voters + 1 }.widened(window.width() / 2);
        // It makes up part of whatever the districts so far are short of their mean, or all of
        // it if one of them has missed the window.
        let aim = if front.in_debt(rest) || allowed.lo > allowed.hi {
            near((mean + rest.surplus()).max(1.0) as u64)
        } else if others > 1 {
            let ideal = mean + rest.surplus() * count as f64 / rest.districts.min(6) as f64;
            allowed.and(near((ideal as u64).clamp(allowed.lo, allowed.hi)))
        } else {
            allowed
        };
        let pairs = self.carver.params.breadth * width.min(100.0) * 0.5;
        (self.job, self.keep) =
            (Job::Large(Slab { aim, count, window, leeway: front.leeway, pairs }), count);
        if others == 0 {
            let stuck = Outcome::Stuck(seed);
            self.outcome = Some(if closed && window.widened(front.leeway).holds(rest.voters) {
                Outcome::Found(vec![self.region.clone()])
            } else {
                stuck
            });
        }
    }

    /// Works until it has an outcome, or has spent `slice`.
    pub fn work(&mut self, slice: u64, meter: &mut Meter) {
        meter.spend(std::mem::take(&mut self.owed));
        while self.outcome.is_none()
            && meter.spent() < slice + self.claim().len() as u64 * 200
            && !meter.halted()
        {
            self.outcome = match self.job {
                Job::None => return,
                Job::Beam => self.beam.advance(meter),
                Job::Large(slab) => Some(self.cut_large(slab, meter)),
            };
        }
    }

    fn cut_large(&mut self, slab: Slab, meter: &mut Meter) -> Outcome {
        let (Self { carver, region, .. }, Slab { aim, count, window, leeway, pairs }) =
            (self, slab);
        let seed = region[0];
        let mut taken = carver.regions.nibble(region, aim.lo.midpoint(aim.hi), meter).unwrap_or(0);
        let mut margins = [0, leeway / 8, leeway].into_iter().take(if leeway > 0 { 3 } else { 1 });
        let fits =
            |margin| carver.settle(region, &mut taken, aim.widened(margin), u64::MAX, pairs, meter);
        if !margins.any(fits) {
            return Outcome::Stuck(seed);
        }
        let cut = &mut region[..taken];
        if count == 1 {
            return Outcome::Found(vec![cut.to_vec()]);
        }
        if !carver.carve(cut, count, window, count as u64 * 500_000, meter) {
            return Outcome::Stuck(seed);
        }
        let mut districts = vec![Vec::new(); count];
        cut.iter().for_each(|&p| districts[carver.label[p as usize] as usize].push(p));
        Outcome::Found(districts)
    }
}
