//! Chooses each round's candidates by Bayesian optimisation.
//!
//! The first round spreads over the ranges. Each later one has the setting that the model thinks
//! best, and those that may be better: by an upper confidence bound, each chosen as if the ones
//! before it had been tried (Desautels, Krause and Burdick's GP-BUCB). Since the model pools the
//! scores of neighbours, noise costs far fewer trials than repeating each candidate would.

use rand::Rng;
use rand::seq::SliceRandom;

use super::evidence::{Evidence, point};
use super::gaussian_process::{Kernel, Model, Point};
use super::scale::Scale;
use super::state::Round;
use crate::config::Range;
use crate::search::{Settings, Stream};

/// The candidates of the first round, and the most of any.
pub(super) const MOST_CANDIDATES: usize = 8;

/// How many standard deviations of doubt a setting gets the benefit of.
const OPTIMISM: f64 = 2.5;

/// A round's candidates are chosen from so many settings: one in `FAR` from anywhere, and the
/// others from within `REACH` of the best.
const POOL: usize = 200;
const FAR: usize = 4;
const REACH: f64 = 0.6;

/// The climb to the model's peak: its steps, the reach of the first, and how that shrinks.
const CLIMB: (i32, f64, f64) = (120, 0.2, 0.975);

/// The kernel is fitted with both steps after each of the first rounds. Later, when a fit costs
/// more and changes less, it gets one of them after every second round.
const FIT_STEPS: [f64; 2] = [0.5, 0.2];
const EARLY_ROUNDS: usize = 8;

pub(super) struct Advisor<'a> {
    ranges: &'a [&'a Range],
    kernel: Kernel,
    /// The rounds that the kernel has been fitted for.
    fitted: usize,
}

impl<'a> Advisor<'a> {
    pub fn new(ranges: &'a [&'a Range]) -> Self {
        let kernel = Kernel::new(ranges.iter().map(|range| range.is_ordered()).collect());
        Self { ranges, kernel, fitted: 0 }
    }

    /// The current settings, the middle of the ranges, and a Latin hypercube.
    pub fn first_round(&self, current: &Settings, stream: &mut Stream) -> Round {
        let mut field = vec![current.clone()];
        // Where the choices are few, the later hypercubes find those that the first has missed.
        for _ in 0..MOST_CANDIDATES {
            let count = MOST_CANDIDATES - 1;
            let columns = Vec::from_iter(self.ranges.iter().map(|_| {
                let mut column = Vec::from_iter(
                    (0..count).map(|slice| (slice as f64 + stream.random::<f64>()) / count as f64),
                );
                column.shuffle(stream);
                column[0] = 0.5;
                column
            }));
            for row in 0..count {
                let settings = self.settings(&Vec::from_iter(columns.iter().map(|c| c[row])));
                if field.len() < MOST_CANDIDATES && !field.contains(&settings) {
                    field.push(settings);
                }
            }
        }
        Round::new(field)
    }

    /// Up to `size` candidates for the round after `rounds`, of which there is at least one.
    pub fn next_round(
        &mut self,
        rounds: &[Round],
        scale: &Scale,
        size: usize,
        stream: &mut Stream,
    ) -> Round {
        let evidence = self.study(rounds, scale);
        let model = Model::new(&self.kernel, &evidence.observations);
        let leader = point(ranking(&evidence, &model)[0], self.ranges);
        let mut pool = vec![self.peak(&model, leader, stream)];
        for draw in 0..POOL {
            let drawn = match draw % FAR {
                0 => self.snap(&Vec::from_iter(self.ranges.iter().map(|_| stream.random()))),
                _ => self.near(&pool[0], REACH * stream.random::<f64>(), stream),
            };
            if !pool.contains(&drawn) {
                pool.push(drawn);
            }
        }
        let mut pool = Vec::from_iter(pool.into_iter().map(|point| model.guess(point)));
        let trials = rounds.last().map_or(1, |round| round.cases.len()) as f64;
        let mut chosen = vec![0];
        while chosen.len() < size.min(pool.len()) {
            model.plan(&mut pool, chosen[chosen.len() - 1], trials);
            let hope = |at: usize| pool[at].mean + OPTIMISM * model.doubt(&pool[at], &pool[0]);
            let others = (0..pool.len()).filter(|at| !chosen.contains(at)).map(|at| (hope(at), at));
            chosen.extend(others.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at));
        }
        Round::new(chosen.into_iter().map(|at| self.settings(&pool[at].point)))
    }

    /// Every setting that was tried, from the one that the model thinks best.
    pub fn ranking(&mut self, rounds: &[Round], scale: &Scale) -> Vec<Settings> {
        if rounds.is_empty() {
            return Vec::new();
        }
        let evidence = self.study(rounds, scale);
        let model = Model::new(&self.kernel, &evidence.observations);
        ranking(&evidence, &model).into_iter().cloned().collect()
    }

    fn study<'r>(&mut self, rounds: &'r [Round], scale: &Scale) -> Evidence<'r> {
        let evidence = Evidence::new(rounds, scale, self.ranges);
        for round in self.fitted..rounds.len() {
            let is_due = |at: usize| round < EARLY_ROUNDS || round % 4 == 2 * at;
            for at in (0..FIT_STEPS.len()).filter(|&at| is_due(at)) {
                self.kernel.improve(&evidence.observations, FIT_STEPS[at]);
            }
        }
        self.fitted = rounds.len();
        evidence
    }

    fn peak(&self, model: &Model, start: Point, stream: &mut Stream) -> Point {
        let (steps, reach, shrinking) = CLIMB;
        let mut best = self.snap(&start);
        let mut height = model.mean(&best);
        for step in 0..steps {
            let next = self.near(&best, reach * shrinking.powi(step), stream);
            let mean = model.mean(&next);
            if mean > height {
                (best, height) = (next, mean);
            }
        }
        best
    }

    /// Moves one parameter, and any share of the others.
    fn near(&self, from: &[f64], reach: f64, stream: &mut Stream) -> Point {
        let (one, share) = (stream.random_range(0..from.len()), stream.random::<f64>());
        let moved = from.iter().enumerate().map(|(at, &old)| match self.ranges[at].is_ordered() {
            _ if at != one && stream.random::<f64>() >= share => old,
            true => old + reach * (stream.random::<f64>() - stream.random::<f64>()),
            false => stream.random(),
        });
        self.snap(&Vec::from_iter(moved))
    }

    /// The nearest point that is a setting.
    fn snap(&self, shares: &[f64]) -> Point {
        point(&self.settings(shares), self.ranges)
    }

    fn settings(&self, shares: &[f64]) -> Settings {
        let each = self.ranges.iter().zip(shares);
        each.map(|(range, share)| (range.name.clone(), range.at(share.clamp(0., 1.)))).collect()
    }
}

/// Those that only fail come last, however good their neighbours are.
fn ranking<'a>(evidence: &Evidence<'a>, model: &Model) -> Vec<&'a Settings> {
    let mut means = vec![None; evidence.candidates.len()];
    for one in &evidence.observations {
        means[one.candidate].get_or_insert_with(|| model.mean_of(one));
    }
    let (means, fails) = (Vec::from_iter(means.into_iter().flatten()), &evidence.only_fails);
    let mut ranked = Vec::from_iter(0..means.len());
    ranked.sort_by(|&a, &b| fails[a].cmp(&fails[b]).then(means[b].total_cmp(&means[a])));
    ranked.into_iter().map(|at| evidence.candidates[at]).collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::ScoreKind;
    use super::super::state::{TrialScore, TuningState};
    use super::*;
    use crate::search::{Goal, Value};

    /// With no clock, so that the leader can be held to a narrow mark.
    #[test]
    fn rounds_close_in_on_the_best_setting_through_noise_and_failures() {
        let ranges = ["n", "m"].map(|name| Range::between(name, 0, 99));
        let ranges = ranges.each_ref();
        let current = Settings::from([("n".into(), 5.into()), ("m".into(), 95.into())]);
        let off = |settings: &Settings| {
            [("n", 60), ("m", 20)].map(|(name, best)| settings[name].as_integer().unwrap() - best)
        };
        let kinds = [ScoreKind::Relative, ScoreKind::Total, ScoreKind::Log];
        for (seed, kind) in (1..=6).zip(kinds.into_iter().cycle()) {
            let (mut state, stream) = (TuningState::default(), &mut Stream::seed_from_u64(seed));
            let scale = |state: &TuningState| Scale::new(kind, vec![(Goal::Min, None)], state);
            let mut advisor = Advisor::new(&ranges);
            state.present = advisor.first_round(&current, stream);
            for _ in 0..14 {
                state.present.cases.push(0);
                for candidate in &mut state.present.candidates {
                    let [n, m] = off(&candidate.settings);
                    let value = Value::whole(1000 + n * n + m * m + stream.random_range(0..40));
                    let value = Some(value).filter(|_| n < 25);
                    candidate.scores.push(TrialScore { value, solved: None });
                }
                state.end_round();
                state.present = advisor.next_round(&state.rounds, &scale(&state), 6, stream);
            }
            let [n, m] = off(&advisor.ranking(&state.rounds, &scale(&state))[0]);
            assert!(n * n + m * m <= 20, "seed {seed}: off by {n} and {m}");
        }
    }
}
