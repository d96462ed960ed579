//! The state of a tuning: who is still racing, and how they have done.

use std::cmp::Ordering;

use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::config::Job;
use crate::search::{Goal, Settings, Stream, Value};
use crate::store::State;

/// The candidates in one race.
const FIELD: usize = 8;

/// A race in which nobody differs ends after this many blocks.
const MOST_BLOCKS: usize = 16;

/// What is stored of a tuning. A block is one case and one seed, which every runner gets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The fingerprint of the inputs, settings and ranges.
    pub job: String,
    /// The time had so far.
    pub seconds: f64,
    pub trials: u64,
    pub races: u64,
    /// How many blocks have been drawn, in this tuning and earlier ones. Each has its own seed.
    pub blocks: u64,
    /// The cases that every runner solves at once, and that get no more blocks.
    pub easy: Vec<usize>,
    /// The case of each block of this race.
    pub cases: Vec<usize>,
    /// While confirming: the current settings, then the winner.
    pub field: Vec<Runner>,
    pub confirming: bool,
    pub finished: bool,
}

/// One candidate, with a score for each block of the race.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Runner {
    pub settings: Settings,
    pub scores: Vec<Score>,
}

/// The result of one trial.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Score {
    /// None with no valid answer.
    pub value: Option<Value>,
    /// The seconds to an answer that needs no more search, if it came to one.
    pub solved: Option<f64>,
}

impl State for Progress {
    const FORMAT: u64 = 1;

    fn is_sane(&self) -> bool {
        (0.0..1e12).contains(&self.seconds)
            && [self.trials, self.races, self.blocks].iter().all(|&count| count < 1 << 48)
            && self.field.iter().all(|runner| runner.scores.len() == self.cases.len())
            && (!self.confirming || self.field.len() == 2)
    }
}

impl Score {
    /// Greater is better. Solving beats not solving, and then the clearly sooner wins.
    pub fn compare(&self, other: &Self, goal: Goal) -> Ordering {
        let sooner = |a: f64, b: f64| a * 1.2 + 0.02 < b;
        match ((self.solved, other.solved), (&self.value, &other.value)) {
            ((Some(a), Some(b)), _) => sooner(a, b).cmp(&sooner(b, a)),
            ((None, None), (Some(a), Some(b))) => goal.prefers(a, b).cmp(&goal.prefers(b, a)),
            ((None, None), (a, b)) => a.is_some().cmp(&b.is_some()),
            ((a, b), _) => a.is_some().cmp(&b.is_some()),
        }
    }
}

impl Runner {
    pub fn new(settings: Settings) -> Self {
        Self { settings, scores: Vec::new() }
    }
}

impl Progress {
    /// Whether every case that it names is one of the job's.
    pub fn fits(&self, job: &Job) -> bool {
        self.cases.iter().all(|&case| case < job.cases.len())
    }

    /// The last winner stays. The others are drawn near it, nearer with each race, but for a few
    /// from anywhere; in the first race, half are near the current settings.
    pub fn next_race(&mut self, job: &Job, current: &Settings) {
        let mut stream =
            Stream::seed_from_u64(job.cases[0].seed ^ self.blocks.rotate_left(32) ^ self.races);
        let centre = self.field.first().map_or(current, |winner| &winner.settings).clone();
        let (reach, far) =
            (0.4 / (1. + self.races as f64).sqrt(), if self.races == 0 { 4 } else { 2 });
        let mut field = Vec::from_iter(self.field.drain(..).map(|winner| winner.settings));
        for draw in 0..20 * FIELD {
            let settings = Settings::from_iter(job.ranges.iter().map(|range| {
                let near = centre.get(&range.name).map_or(0.5, |value| range.share(value))
                    + reach * (stream.random::<f64>() - stream.random::<f64>());
                let share = if draw % FIELD < far { stream.random() } else { near.clamp(0., 1.) };
                (range.name.clone(), range.at(share))
            }));
            if field.len() < FIELD && settings != *current && !field.contains(&settings) {
                field.push(settings);
            }
        }
        self.field = field.into_iter().map(Runner::new).collect();
        self.cases.clear();
        self.races += 1;
    }

    /// Halves the field after 2, 4 and 8 blocks that told some runners apart.
    pub fn drop_losers(&mut self, goals: &[Goal]) {
        let differs = |&block: &usize| {
            self.field
                .iter()
                .any(|a| self.field.iter().any(|b| self.duel(a, b, block, goals).is_gt()))
        };
        let telling = (0..self.cases.len()).filter(differs).count();
        let stay = match self.cases.len() {
            blocks if blocks >= MOST_BLOCKS => 1,
            _ => (FIELD >> telling.max(1).ilog2()).max(1),
        };
        if stay < self.field.len() {
            self.rank(goals);
            self.field.truncate(stay);
        }
    }

    /// Ends the racing: its leader now runs against `current`.
    pub fn confirm(&mut self, current: Runner, goals: &[Goal]) {
        // A race that has barely begun should not unseat the winner of the one before.
        if self.races == 1 || self.field.len() < FIELD {
            self.rank(goals);
        }
        let winner = self.field.first().unwrap_or(&current).settings.clone();
        (self.field, self.confirming) = (vec![current, Runner::new(winner)], true);
        self.cases.clear();
    }

    pub fn duel(&self, a: &Runner, b: &Runner, block: usize, goals: &[Goal]) -> Ordering {
        a.scores[block].compare(&b.scores[block], goals[self.cases[block]])
    }

    /// Sorts the field by duels lost less duels won. A tie keeps the earlier winner ahead.
    fn rank(&mut self, goals: &[Goal]) {
        let mut field = self.field.clone();
        field.sort_by_cached_key(|runner| {
            let duels =
                self.field.iter().flat_map(|rival| (0..self.cases.len()).map(move |b| (rival, b)));
            duels.map(|(rival, block)| self.duel(rival, runner, block, goals) as i64).sum::<i64>()
        });
        self.field = field;
    }
}
