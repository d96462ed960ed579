//! One tuning from start to end: the rounds of the search, and then the confirming trials.

use std::time::{Duration, Instant};

use rand::SeedableRng;

use super::advisor::{Advisor, MOST_CANDIDATES};
use super::scale::Scale;
use super::state::{Round, TuningState};
use super::trial_runner::TrialRunner;
use super::{Tuning, TuningBudget, TuningResult};
use crate::Fault;
use crate::os::signals;
use crate::pipeline::Listener;
use crate::search::{Settings, Stream};
use crate::store::StateFile;

/// The search is spread over so many rounds, since the model's cost grows with their cube.
const ROUNDS: usize = 30;
const FEWEST_CANDIDATES: usize = 6;

/// More blocks would tell little more: in a round, and in confirming unless the cases are more.
const MOST_BLOCKS: usize = 100;
const MOST_CONFIRMING_BLOCKS: usize = 400;

/// Confirming gets the first share of the budget, or up to the second if it takes that for
/// `CONFIRMING_TRIALS`. With fewer, no lead could be told from noise.
const CONFIRMING: (f64, f64) = (0.25, 0.5);
const CONFIRMING_TRIALS: f64 = 16.;

const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Session<'a> {
    tuning: &'a Tuning<'a>,
    trials: TrialRunner<'a>,
    advisor: Advisor<'a>,
    budget: TuningBudget,
    listener: &'a dyn Listener,
    state: TuningState,
    file: &'a mut StateFile<TuningState>,
    /// When this command took it up, and the seconds that it had had by then.
    began: (Instant, f64),
    saved: Instant,
    /// The seconds that this command's trials have taken, and their number.
    pace: (f64, f64),
}

impl<'a> Session<'a> {
    pub fn new(
        tuning: &'a Tuning<'a>,
        trials: TrialRunner<'a>,
        (budget, began): (TuningBudget, Instant),
        file: &'a mut StateFile<TuningState>,
        listener: &'a dyn Listener,
    ) -> Self {
        let (state, advisor) = (file.state.clone(), Advisor::new(&tuning.ranges));
        let (began, saved) = ((began, state.seconds), began);
        Self {
            tuning,
            trials,
            advisor,
            budget,
            listener,
            state,
            file,
            began,
            saved,
            pace: (0., 0.),
        }
    }

    /// None if it is interrupted.
    pub fn run(mut self) -> Result<Option<TuningResult>, Fault> {
        let current = self.tuning.current();
        if !self.state.confirming {
            self.search(&current)?;
        }
        if !self.state.confirming && !signals::interrupted() {
            self.state.end_round();
            let challenger = self.ranking().into_iter().find(|other| *other != current);
            self.state.present = Round::new([current.clone(), challenger.unwrap_or(current)]);
            self.state.confirming = true;
            self.note("confirming the best challenger on fresh seeds");
        }
        self.confirm()?;
        self.state.seconds = self.seconds();
        if signals::interrupted() {
            self.state.result = None;
        } else {
            let (ranking, cases) = (self.ranking(), &self.tuning.cases);
            self.state.result = Some(TuningResult::new(cases, &self.state, &self.scale(), ranking));
        }
        self.save()?;
        Ok(self.state.result)
    }

    fn search(&mut self, current: &Settings) -> Result<(), Fault> {
        let size = FEWEST_CANDIDATES.next_multiple_of(rayon::current_num_threads());
        let size = size.min(MOST_CANDIDATES);
        while self.state.rounds.len() < ROUNDS && !signals::interrupted() {
            let (number, end) = (self.state.rounds.len() + 1, 1. - self.confirming_share());
            if self.state.present.candidates.is_empty() {
                let seed = self.tuning.cases[0].seed ^ self.state.blocks.rotate_left(32);
                let (stream, scale) = (&mut Stream::seed_from_u64(seed), self.scale());
                self.state.present = match &self.state.rounds[..] {
                    [] => self.advisor.first_round(current, stream),
                    _ if self.spent_after(size as f64) > end + 1e-9 => break,
                    rounds => self.advisor.next_round(rounds, &scale, size, stream),
                };
                self.note(&format!("round {number} of at most {ROUNDS}"));
            }
            if !self.run_blocks(if self.state.trials == 0 { 1. } else { end })? {
                break;
            }
            // Half a block more would pass the round's share.
            let half = self.state.present.candidates.len() as f64 / 2.;
            if self.spent_after(half) >= end * number as f64 / ROUNDS as f64
                || self.state.present.cases.len() >= MOST_BLOCKS
            {
                self.state.end_round();
            }
        }
        Ok(())
    }

    fn confirm(&mut self) -> Result<(), Fault> {
        let most = MOST_CONFIRMING_BLOCKS.next_multiple_of(self.tuning.cases.len());
        self.trials.whole_attempts = self.whole_attempts_share().is_some();
        let sides = &self.state.present.candidates;
        let differ = self.state.confirming && sides[0].settings != sides[1].settings;
        while differ && self.state.present.cases.len() < most && self.run_blocks(1.)? {}
        Ok(())
    }

    /// Gives the present round enough blocks to fill the threads, or as many as are likely to end
    /// within the share `end` of the budget. False if it got none.
    fn run_blocks(&mut self, end: f64) -> Result<bool, Fault> {
        let candidates = self.state.present.candidates.len().max(1);
        let fits = |&blocks: &usize| self.spent_after((blocks * candidates) as f64) <= end + 1e-9;
        let Some(blocks) = (1..=rayon::current_num_threads().div_ceil(candidates)).rfind(fits)
        else {
            return Ok(false);
        };
        let left = self.budget.less(self.seconds(), 0).time;
        let deadline = left.and_then(|left| Instant::now().checked_add(left));
        let began = Instant::now();
        let ran = self.trials.run(&mut self.state, blocks as u64, deadline)?;
        self.pace.0 += began.elapsed().as_secs_f64();
        self.pace.1 += (blocks * candidates) as f64;
        if self.saved.elapsed() >= SAVE_EVERY {
            self.save()?;
        }
        Ok(ran)
    }

    fn confirming_share(&self) -> f64 {
        let needed = self.spent_after(CONFIRMING_TRIALS) - self.spent_after(0.);
        self.whole_attempts_share().unwrap_or(0.).max(needed).clamp(CONFIRMING.0, CONFIRMING.1)
    }

    /// A setting that wins short trials may lose long ones. So a solver whose trials are shortened
    /// is confirmed with whole attempts, if enough of those fit: this is the share that they take.
    fn whole_attempts_share(&self) -> Option<f64> {
        let turns = (CONFIRMING_TRIALS / rayon::current_num_threads() as f64).ceil();
        let seconds = turns * self.trials.shortened_attempt()?.as_secs_f64();
        Some(self.budget.share(seconds, 0.)).filter(|&share| share <= CONFIRMING.1)
    }

    /// The share of the budget that is likely to be spent after so many more trials.
    fn spent_after(&self, more: f64) -> f64 {
        let each = self.pace.0 / self.pace.1.max(1.);
        self.budget.share(self.seconds() + more * each, self.state.trials as f64 + more)
    }

    fn seconds(&self) -> f64 {
        self.began.1 + self.began.0.elapsed().as_secs_f64()
    }

    fn scale(&self) -> Scale {
        Scale::new(self.tuning.score, self.trials.stored_values(), &self.state)
    }

    fn ranking(&mut self) -> Vec<Settings> {
        let scale = self.scale();
        self.advisor.ranking(&self.state.rounds, &scale)
    }

    fn save(&mut self) -> Result<(), Fault> {
        (self.saved, self.state.seconds) = (Instant::now(), self.seconds());
        self.file.update(|stored| stored.clone_from(&self.state))
    }

    fn note(&self, note: &str) {
        if !self.tuning.per_case {
            self.listener.note(note);
        }
    }
}
