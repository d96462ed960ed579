//! One solver on one case in a `try`: its trial, what the store takes of it, and what is recorded.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::features;
use crate::Fault;
use crate::config::Case;
use crate::os::Contents;
use crate::pipeline::case_input::CaseInput;
use crate::pipeline::case_store::{self, CaseStore};
use crate::pipeline::trial::{self, Trial, TrialResult};
use crate::pipeline::{Listener, attribution};
use crate::search::{Settings, Value};
use crate::store::{
    Checkpoint, Graded, InputId, Kept, Listing, Logs, RecordedAttempt, RecordedCase, RunFolder,
    Score,
};
use crate::tasks::external::Solver;

/// Beside an attempt of fewer seconds, checking the stored answer again or waiting for the disk
/// would double the cost. So the score in the checkpoint is believed, if the answer and the
/// checker's files are the same, and the syncs wait for the end of the try.
pub(super) const QUICK: f64 = 0.1;

/// A longer message of the checker is kept in a file, and the record holds only its start.
const LONGEST_RECORDED_MESSAGE: usize = 500;

/// A task in Rust is its own one solver.
pub(super) struct Entry<'a> {
    pub case: &'a Case,
    pub solver: Option<&'a Solver>,
    seed: u32,
    /// The output folder had no file of its case when the try began.
    is_new: bool,
    /// Whether it has bettered the stored answer.
    pub improved: AtomicBool,
}

/// An entry that has had its trial.
pub(super) struct Tried {
    pub input: CaseInput,
    pub result: TrialResult,
    /// What `{best}` held, if the solver has that.
    start: Option<Vec<u8>>,
}

/// An entry that has had its trial, and been stored.
#[derive(Clone)]
pub(super) struct Settled {
    pub recorded: RecordedCase,
    /// What went wrong, in one line and in full.
    pub brief: Option<String>,
    pub reason: Option<String>,
    pub stored: Result<Option<Score>, Fault>,
}

impl<'a> Entry<'a> {
    /// One for each of the case's solvers.
    pub fn all_of(case: &'a Case, listing: &Listing) -> Vec<Self> {
        let seed = trial::seed(case.seed, case.name.as_bytes());
        let is_new = listing.lacks(&case.name, &case.output);
        let entry = |solver| Self { case, solver, seed, is_new, improved: false.into() };
        match case.solvers().are_programs() {
            true => case.solvers().programs().iter().map(Some).map(entry).collect(),
            false => vec![entry(None)],
        }
    }

    pub fn name(&self) -> &'a str {
        self.solver.map_or(self.case.task().name(), |solver| &solver.name)
    }

    /// The search parameters that this solver has.
    pub fn settings(&self) -> Settings {
        let is_used = |(key, _): &(&String, _)| self.solver.is_none_or(|solver| solver.uses(key));
        self.case.settings.iter().filter(is_used).map(|(k, v)| (k.clone(), v.clone())).collect()
    }

    pub fn limit(&self) -> Duration {
        self.solver.and_then(|solver| solver.attempt).unwrap_or(self.case.time)
    }

    pub fn run(&self, listener: &dyn Listener) -> Result<Tried, Fault> {
        let Self { case, solver, seed, .. } = *self;
        let input = CaseInput::new(case, listener)?;
        let mut start = None;
        if solver.is_some_and(|solver| solver.uses("best")) {
            let stored = CaseStore::open(case, &input, listener)?.stored;
            start = Some(stored.valid().map(Graded::answer).unwrap_or_default().to_vec());
        }
        let (limit, best) = (self.limit(), start.clone().unwrap_or_default());
        let trial =
            Trial { case, input: &input, solver, settings: &case.settings, seed, limit, best };
        let result = trial
            .run(&|best, bound| self.store(&input, Some(best), bound, None, listener).map(drop))?;
        Ok(Tried { input, result, start })
    }

    /// Puts the attempt's files into its run's folder, and its log where the last one's is looked for.
    pub fn keep_files(&self, tried: &Tried, folder: Option<&RunFolder>) -> io::Result<()> {
        let TrialResult { output, log, message, .. } = &tried.result;
        if self.solver.is_some() {
            Logs::write(&Logs::new(&self.case.output, &self.case.name).last, log);
        }
        let Some(folder) = folder else { return Ok(()) };
        let is_long = message.len() > LONGEST_RECORDED_MESSAGE;
        let files = [
            (Kept::Answer(self.case.options.ending()), output.as_deref().map(Vec::as_slice)),
            (Kept::Log, Some(log.as_bytes()).filter(|log| !log.is_empty())),
            (Kept::Message, is_long.then_some(message.as_bytes())),
            (Kept::Start, tried.start.as_deref()),
        ];
        let mut files = files.into_iter().filter_map(|(kind, contents)| Some((kind, contents?)));
        files.try_for_each(|(kind, contents)| folder.write(&self.case.name, kind, contents))
    }

    /// The stored answer's score, if it is known without the checker and stays the best.
    fn remembered_best(&self, tried: &Tried, listener: &dyn Listener) -> Option<Score> {
        let Tried { input, result, .. } = tried;
        let solver = self.solver.filter(|_| result.seconds < QUICK && !self.is_new)?;
        let checkpoint = case_store::checkpoint(self.case, &self.case.output, &drop).state;
        let (best, answer) = (checkpoint.best.as_ref()?, Contents::stored(&self.case.output).ok()?);
        let is_known = best.input == input.by_contents && best.is_of(&answer);
        let stored = best.score.clone()?;
        let is_beaten = result.answer.as_ref().is_some_and(|new| {
            let score = Score::of(new.grade());
            let is_tie = score == stored && new.answer() != answer;
            is_tie && solver.referee.replaces_ties || score.beats(&stored, self.case.goal())
        });
        if !is_known || is_beaten {
            return None;
        }
        self.keep_runner_up(input, &checkpoint, result.answer.as_ref(), listener);
        Some(stored)
    }

    /// An answer that is not stored may still be the best of its solver version.
    fn keep_runner_up(
        &self,
        input: &CaseInput,
        checkpoint: &Checkpoint,
        answer: Option<&Graded>,
        listener: &dyn Listener,
    ) {
        let made = answer.and_then(|answer| {
            Some((answer.answer(), Score::of(answer.grade()), answer.grade().origin.as_deref()?))
        });
        attribution::keep_runners_up(self.case, input, checkpoint, made)
            .unwrap_or_else(|fault| listener.warn(&fault.to_string()));
    }

    /// Stores the attempt's answer if it is better, once its files are in `folder`. Returns the
    /// stored score.
    pub fn store_answer(
        &self,
        tried: &Tried,
        folder: Option<&RunFolder>,
        listener: &dyn Listener,
    ) -> Result<Option<Score>, Fault> {
        if let Some(best) = self.remembered_best(tried, listener) {
            return Ok(Some(best));
        }
        let TrialResult { answer, output, .. } = &tried.result;
        let is_as_printed =
            answer.as_ref().map(Graded::answer) == output.as_deref().map(Vec::as_slice);
        let kind = Kept::Answer(self.case.options.ending());
        let kept =
            folder.filter(|_| is_as_printed).map(|folder| folder.path(&self.case.name, kind));
        self.store(&tried.input, answer.as_ref(), None, kept.as_deref(), listener)
    }

    /// Keeps `answer` if it is better. `kept` is a file of ours that holds it.
    fn store(
        &self,
        input: &CaseInput,
        answer: Option<&Graded>,
        bound: Option<&Value>,
        kept: Option<&Path>,
        listener: &dyn Listener,
    ) -> Result<Option<Score>, Fault> {
        let mut case_store = CaseStore::open(self.case, input, listener)?;
        if !self.is_new {
            case_store.tidy()?;
        }
        let (goal, score) = (case_store.goal, |best: &Graded| Score::of(best.grade()));
        let before = case_store.stored.valid().map(score);
        match answer.filter(|answer| case_store.wants(answer)) {
            Some(answer) => {
                kept.into_iter().for_each(|file| case_store.share_copy(answer, file));
                case_store.take(answer, "try", Some(self.seed.into()))?;
            }
            None => {
                case_store.refresh();
                self.keep_runner_up(input, case_store.checkpoint(), answer, listener);
            }
        }
        if bound.is_some() && bound != case_store.bound() {
            case_store.record(|checkpoint| checkpoint.prove(bound, goal))?;
        }
        let is_better = |new: Score| before.as_ref().is_none_or(|old| new.beats(old, goal));
        self.improved.fetch_or(answer.map(score).is_some_and(is_better), Relaxed);
        Ok(case_store.stored.valid().map(score))
    }

    pub fn settled(
        &self,
        input: InputId,
        result: TrialResult,
        stored: Result<Option<Score>, Fault>,
    ) -> Settled {
        let TrialResult { answer, seconds, status, command, mut message, brief, log, .. } = result;
        let mut data = features::of_input(self.case);
        let measures = answer.iter().flat_map(|answer| &answer.grade().measures);
        data.extend(measures.map(|(name, value)| (name.clone(), super::json_number(value))));
        [&*log, &message].into_iter().for_each(|log| features::add_from_log(&mut data, log));
        if let Some((end, _)) = message.char_indices().nth(LONGEST_RECORDED_MESSAGE) {
            message.replace_range(end.., "…");
        }
        let attempt = RecordedAttempt {
            limit: self.limit().as_secs_f64(),
            settings: self.settings(),
            ending: self.case.options.ending().into(),
            status,
            command,
            message,
        };
        let (failure, reason) = result.failure.unzip();
        let recorded = RecordedCase {
            case: self.case.name.clone(),
            input,
            seed: self.seed.into(),
            score: answer.map(|answer| Score::of(answer.grade())),
            failure,
            seconds: (seconds * 1e4).round() / 1e4,
            data,
            attempt: Some(attempt),
        };
        Settled { recorded, brief, reason, stored }
    }
}
