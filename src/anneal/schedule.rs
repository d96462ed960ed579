//! The runs that a budget is spent on.
//!
//! 1. A descent, which accepts no loss, and samples the losses that are proposed.
//! 2. Pilots on a [`Ladder`] of temperatures.
//! 3. Races: from the best state, runs at the chosen temperature and at others. The winner's
//!    temperature goes on. After a gain the next race is much longer, so on a large input one last
//!    run soon gets most of the budget. Without one, or on a small input, the races go on as
//!    restarts.
//!
//! Every run cools to 0. A temperature that melts a good start loses its run, and is dropped, so a
//! stored answer is resumed as any other start is.

use super::ladder::{Ladder, winner};

/// Shares of the budget: the most for the descent, each pilot, and each run of the first race.
pub(super) const DESCENT: f64 = 0.02;
const PILOT: f64 = 0.01;
const FIRST_RACE: f64 = 0.06;

/// The most pilots on one thread.
const MOST_PILOTS: usize = 8;

/// The temperatures of a race, as multiples of the chosen one. With few threads, only the first
/// are used, but always two.
const SPREAD: [f64; 8] = [1., 2.2, 0.5, 1.5, 4., 0.7, 1., 0.25];

/// How the runs grow after a race with a gain, and after one without.
const GROWTH: [f64; 2] = [8., 1.3];

/// After a race in which every run lost, the temperature is divided by this.
const COOLER: f64 = 1.6;

/// Past so many tries for each byte of the answer, several runs do better than one.
const TRIES_FOR_A_BYTE: f64 = 50_000.;

/// A hint may mislead, so each race that gains nothing moves on to the next of these weights.
const HINT_WEIGHTS: [f64; 3] = [1., 0.3, 0.];

/// Hints fade over this last share of a run.
const FADING: f64 = 0.2;

/// One cooling on each replica, all from one state.
#[derive(Debug)]
pub(super) struct Run {
    /// In units of work.
    pub length: u64,
    /// Whether it starts from the best state, and not from where the run before it did.
    pub is_from_best: bool,
    /// Where each replica starts. Those that join later share them.
    pub temperatures: Vec<f64>,
    hint_weight: f64,
}

impl Run {
    /// A replica's temperature and its weight for hints, while this share of the run is `left`.
    /// The curve is between a line, which suits moves of one size, and a parabola, which has more
    /// time for small ones.
    #[inline]
    pub fn climate(&self, replica: usize, left: f64) -> (f64, f64) {
        let first = self.temperatures.get(replica).unwrap_or(&self.temperatures[0]);
        (first * left * (0.4 + 0.6 * left), self.hint_weight * (left / FADING).min(1.))
    }
}

pub(super) enum Schedule {
    Pilots(Pilots),
    Races(Races),
    /// The user has set the temperature.
    Fixed(f64),
}

impl Schedule {
    /// `heat` is the user's factor for the temperature of long runs. `work_for_a_byte` is the work
    /// of one try, times the length of the answer.
    pub fn new(budget: u64, guess: f64, heat: f64, work_for_a_byte: f64) -> Self {
        let budget = budget as f64;
        let longest = (work_for_a_byte * TRIES_FOR_A_BYTE).max(PILOT * budget);
        let ladder = Ladder::new(guess);
        Self::Pilots(Pilots { ladder, rungs: Vec::new(), done: 0, budget, heat, longest })
    }

    /// The next run for so many replicas, with so much work `left`.
    pub fn next(&mut self, replicas: usize, left: u64) -> Run {
        match self {
            Self::Fixed(temperature) => Run {
                length: left,
                is_from_best: true,
                temperatures: vec![*temperature],
                hint_weight: HINT_WEIGHTS[0],
            },
            Self::Pilots(pilots) => match pilots.next(replicas) {
                Some(run) => run,
                None => {
                    *self = Self::Races(pilots.races());
                    self.next(replicas, left)
                }
            },
            Self::Races(races) => races.next(replicas, left),
        }
    }

    /// Hears what each replica gained in a run.
    pub fn learn(&mut self, gains: &[f64]) {
        match self {
            Self::Fixed(_) => {}
            Self::Pilots(pilots) => pilots.learn(gains),
            Self::Races(races) => races.learn(gains),
        }
    }
}

pub(super) struct Pilots {
    ladder: Ladder,
    /// Those of the present run, one for each replica.
    rungs: Vec<i32>,
    done: usize,
    budget: f64,
    /// For the races that follow.
    heat: f64,
    longest: f64,
}

impl Pilots {
    /// None once the temperature is chosen.
    fn next(&mut self, replicas: usize) -> Option<Run> {
        self.rungs = self.ladder.next(replicas);
        (!self.rungs.is_empty() && self.done < MOST_PILOTS).then(|| Run {
            length: (PILOT * self.budget) as u64,
            is_from_best: self.done == 0,
            temperatures: self.rungs.iter().map(|&rung| self.ladder.temperature(rung)).collect(),
            hint_weight: HINT_WEIGHTS[0],
        })
    }

    fn learn(&mut self, gains: &[f64]) {
        self.rungs.iter().zip(gains).for_each(|(&rung, &gain)| self.ladder.record(rung, gain));
        self.done += 1;
    }

    fn races(&self) -> Races {
        Races {
            results: Vec::new(),
            temperature: self.ladder.choice(),
            heat: self.heat,
            length: self.longest.min(FIRST_RACE * self.budget),
            longest: self.longest,
            barren: 0,
            is_stuck: false,
        }
    }
}

pub(super) struct Races {
    /// Those of the present race so far: temperatures and their gains.
    results: Vec<(f64, f64)>,
    temperature: f64,
    /// The user's factor for the temperature of long runs.
    heat: f64,
    /// The length of the next race's runs, and the most that it can be.
    length: f64,
    longest: f64,
    /// How many races have gained nothing, and whether the last is one of them.
    barren: usize,
    is_stuck: bool,
}

impl Races {
    fn next(&mut self, replicas: usize, left: u64) -> Run {
        let is_new = self.results.is_empty();
        let runs_in_race = if replicas == 1 { 2. } else { 1. };
        let mut is_last = is_new && left as f64 <= (runs_in_race + 1.5) * self.length;
        if is_last && replicas == 1 && self.is_stuck {
            // The chosen temperature may be too cold to leave the best state at all.
            (is_last, self.length) = (false, left as f64 / 2. + 1.);
        }
        let is_long = is_last || self.length == self.longest;
        let first = self.temperature * if is_long { self.heat } else { 1. };
        let spread = SPREAD.iter().cycle().skip(self.results.len()).take(replicas);
        Run {
            length: if is_last { left } else { self.length as u64 },
            is_from_best: is_new,
            temperatures: spread.map(|factor| first * factor).collect(),
            hint_weight: HINT_WEIGHTS[self.barren % HINT_WEIGHTS.len()],
        }
    }

    fn learn(&mut self, gains: &[f64]) {
        let spread = SPREAD.iter().cycle().skip(self.results.len());
        let temperatures = spread.map(|factor| self.temperature * factor);
        self.results.extend(temperatures.zip(gains.iter().copied()));
        if self.results.len() >= 2
            && let Some((temperature, gain)) = winner(self.results.iter().copied())
        {
            self.results.clear();
            self.is_stuck = gain <= 0.;
            self.barren += usize::from(self.is_stuck);
            self.temperature = if gain < 0. { temperature / COOLER } else { temperature };
            self.length = (self.length * GROWTH[usize::from(self.is_stuck)]).min(self.longest);
        }
    }
}
