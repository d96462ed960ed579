//! One case's place in its output folder: the answer and the checkpoint, kept in step.
//!
//! The answer is written first and read last, so a checkpoint never runs ahead of it.

use std::path::Path;
use std::time::Duration;

use super::attribution::{self, note_attempts, note_best, note_of};
use super::case_input::CaseInput;
use super::refutation::Refutation;
use super::supervisor::Snapshot;
use super::{Listener, Outcome, State};
use crate::Fault;
use crate::config::Case;
use crate::os::Contents;
use crate::search::{Goal, Value};
use crate::store::{
    self, AnswerFile, AtomicFile, Budget, Checkpoint, Graded, Improvement, Logs, Score, Spares,
    StateFile, Stored,
};
use crate::task::Problem;

/// What is stored for one case.
pub(super) struct CaseStore<'a> {
    pub case: &'a Case,
    pub input: &'a CaseInput,
    pub listener: &'a dyn Listener,
    pub goal: Goal,
    pub stored: Stored,
    /// The better answer that the file held before somebody changed it.
    pub displaced: Option<Graded>,
    /// Or an answer that it held before, and that is no better.
    replaced: Option<Graded>,
    pub file: AnswerFile<'a>,
    pub spares: Spares,
    /// The answer that the spare copy is known to hold.
    copied: Option<Graded>,
    progress: StateFile<Checkpoint>,
    /// The fingerprint of the seed and parameters.
    method: String,
    /// What was stored when the case's store was opened.
    first: Option<Graded>,
    /// The checkpoint on disk tells of a better answer than there is.
    lost: bool,
    /// The checkpoint is of format 1, and does not say which options its bound rests on.
    guessed_options: bool,
    /// Why a bound was withdrawn.
    pub refutation: Option<Refutation>,
    /// Whether this command has looked for a better answer.
    pub tried: bool,
}

/// The checkpoint beside the answer file `answer`.
pub(super) fn checkpoint(
    case: &Case,
    answer: &Path,
    warn: &dyn Fn(String),
) -> StateFile<Checkpoint> {
    StateFile::open(answer.parent().unwrap_or(Path::new("")), &format!("{}.json", case.name), warn)
}

/// The origin of an answer that no run has noted.
const FOUND: &str = "found in the output folder";

impl<'a> CaseStore<'a> {
    /// Reads and grades what is stored, and changes nothing.
    pub fn open(
        case: &'a Case,
        input: &'a CaseInput,
        listener: &'a dyn Listener,
    ) -> Result<Self, Fault> {
        let goal = case.goal();
        let mut progress = checkpoint(case, &case.output, &|warning| listener.warn(&warning));
        let guessed_options = progress.state.proofs.options.is_none();
        input.adopt(&mut progress.state);
        let spares = Spares::new(case.output.parent().unwrap_or(Path::new("")), &case.name);
        // Like the checkpoint, the copy is written after the answer and read before it.
        let copy = Contents::stored(&spares.best).ok();
        let mut file = AnswerFile::new(&case.output, &*input.problem, goal);
        let mut stored = file.read()?;
        if stored.valid().is_some() && is_ahead(&progress.state, stored.valid(), goal) {
            stored = file.reconsider()?;
        }
        if guessed_options && matches!(stored, Stored::Invalid(_)) {
            progress.state.bound = None;
        }
        let first = stored.valid().cloned();
        let mut this = Self {
            case,
            input,
            listener,
            goal,
            displaced: None,
            replaced: None,
            file,
            spares,
            copied: first.clone().filter(|first| Some(first.answer()) == copy.as_deref()),
            method: store::fingerprint(&[case.method().as_bytes()]),
            lost: is_ahead(&progress.state, first.as_ref(), goal),
            progress,
            first,
            stored,
            guessed_options,
            refutation: None,
            tried: false,
        };
        // An answer that was deleted is to be made again.
        let is_there = !matches!(this.stored, Stored::Missing);
        if let Some(copy) = copy.filter(|_| is_there && this.copied.is_none()) {
            let copy = Stored::new(this.problem(), copy);
            let copy = copy.map_err(|failure| Fault::at(&this.spares.best, failure))?;
            match copy.valid().cloned() {
                Some(better) if this.wants(&better) => this.displaced = Some(better),
                other => this.replaced = other,
            }
        }
        this.admit(this.checkpoint().bound.clone());
        Ok(this)
    }

    pub fn problem(&self) -> &'a dyn Problem {
        &*self.input.problem
    }

    pub fn checkpoint(&self) -> &Checkpoint {
        &self.progress.state
    }

    /// The improvements that led up to the stored answer.
    pub fn history(&self) -> &[Improvement] {
        let history = &self.checkpoint().history;
        &history[..reached(history, self.stored.valid(), self.goal)]
    }

    /// The proved bound.
    pub fn bound(&self) -> Option<&Value> {
        self.checkpoint().bound.as_ref().filter(|bound| self.refute(bound).is_none())
    }

    fn refute(&self, bound: &Value) -> Option<Refutation> {
        let value = self.stored.valid()?.grade().value.clone()?;
        self.goal.prefers(&value, bound).then(|| Refutation { value, bound: bound.clone() })
    }

    /// Gives `bound` back, unless the stored answer beats it. The user hears of the first that does.
    pub fn admit(&mut self, bound: Option<Value>) -> Option<Value> {
        let Some(refutation) = self.refute(bound.as_ref()?) else { return bound };
        if self.refutation.is_none() {
            self.listener.warn(&format!("{}: {}", self.case.label(), refutation.warning()));
            self.refutation = Some(refutation);
        }
        None
    }

    /// The time and work that count against the case's budget.
    pub fn spent(&self) -> (Duration, u64) {
        match &self.checkpoint().budget {
            budget if self.lost || !budget.is_for(&self.new_budget()) => (Duration::ZERO, 0),
            budget => (Duration::from_secs_f64(budget.seconds), budget.work),
        }
    }

    fn new_budget(&self) -> Budget {
        let versions = self.case.solvers().versions();
        Budget { method: self.method.clone(), versions, ..Budget::default() }
    }

    /// Takes a budget that names no versions for the present ones', so that the next edit shows.
    pub fn note_versions(&mut self) {
        let (budget, Budget { method, versions, .. }) =
            (&self.checkpoint().budget, self.new_budget());
        if budget.method == method && budget.versions.is_none() && versions.is_some() {
            // It can wait, if the folder cannot be written.
            _ = self.record(|checkpoint| checkpoint.budget.versions = versions);
        }
    }

    /// Whether the stored answer fails, or does not score what it once did.
    pub fn is_in_doubt(&self) -> bool {
        let Stored::Valid(best) = &self.stored else {
            return matches!(self.stored, Stored::Invalid(_));
        };
        let noted = note_of(self.checkpoint(), best).and_then(|noted| noted.score.as_ref());
        self.lost || noted.is_some_and(|noted| *noted != Score::of(best.grade()))
    }

    fn logs(&self) -> Logs {
        Logs::new(&self.case.output, &self.case.name)
    }

    /// The solvers that are not random and have had their attempt, by their fingerprints.
    pub fn run_once(&self) -> &[String] {
        if self.lost { &[] } else { &self.checkpoint().run_once }
    }

    /// Whether all its solvers are such.
    pub fn is_exhausted(&self) -> bool {
        self.case.solvers().is_exhausted(self.run_once(), &self.case.settings)
    }

    /// Brings an up-to-date checkpoint's notes up to the stored answer and the checker's files.
    pub fn refresh(&mut self) {
        let is_stale = |best| !attribution::is_noted(self.checkpoint(), best, self.input);
        if self.case.solvers().are_programs() && self.stored.valid().is_some_and(is_stale) {
            // It can wait, if the folder cannot be written.
            _ = self.record(|_| ());
        }
    }

    /// Whether the stored answer is right, optimal or good enough.
    pub fn is_settled(&self) -> bool {
        let aims = [self.bound(), self.case.target.as_ref()];
        self.stored.valid().is_some_and(|best| best.grade().settles(aims, self.goal))
    }

    /// Removes the temporary files that a crash may have left.
    pub fn sweep(&self) {
        AtomicFile::sweep(&self.case.output);
        AtomicFile::sweep(&self.spares.best);
        self.progress.sweep();
    }

    /// Drops a refuted bound from the checkpoint, and notes the options that an old one rests on.
    pub fn record_bound(&mut self) {
        if self.refutation.is_some() || self.guessed_options && self.bound().is_some() {
            // It can wait, if the folder cannot be written.
            _ = self.record(|_| ());
        }
    }

    /// Whether `new` is better than the stored answer.
    pub fn wants(&self, new: &Graded) -> bool {
        self.stored.valid().is_none_or(|old| new.grade().beats(old.grade(), self.goal))
    }

    /// Stores `new` if it is better. Also puts the best answer back, should the file have lost it.
    pub fn keep(&mut self, new: Option<&Graded>) -> Result<(), Fault> {
        let (held, new) = (self.stored.valid(), new.filter(|new| self.wants(new)));
        let Some(best) = new.or(held) else { return Ok(()) };
        self.input.watch.check()?;
        let warn = |warning: String| self.listener.warn(&warning);
        let (replaced, displaced) = (self.replaced.take(), new.and(held));
        for old in replaced.iter().chain(displaced).filter(|old| old.grade().value.is_some()) {
            let was_final = held.is_none_or(|held| !held.is(old))
                || self.first.as_ref().is_some_and(|first| first.is(old));
            attribution::keep_displaced(self.case, self.input, self.checkpoint(), old, was_final)
                .unwrap_or_else(|fault| warn(fault.to_string()));
        }
        let Some(best) = self.file.keep(Some(best), held, &warn)? else { return Ok(()) };
        self.lost &= is_ahead(self.checkpoint(), Some(&best), self.goal);
        // A task's one right answer is not worth a copy.
        if best.grade().value.is_some() && self.copied.as_ref().is_none_or(|old| !old.is(&best)) {
            self.spares.copy_best(best.answer()).unwrap_or_else(|fault| warn(fault.to_string()));
            self.copied = Some(best.clone());
        }
        self.stored = Stored::Valid(best);
        Ok(())
    }

    /// Lets `file`, which holds `first` and is ours, serve as the spare copy of a first answer.
    pub fn share_copy(&mut self, first: &Graded, file: &Path) {
        if matches!(self.stored, Stored::Missing) && self.spares.link_best(file) {
            self.copied = Some(first.clone());
        }
    }

    /// Stores an answer that did not come from this case's own search, and notes its origin.
    pub fn take(&mut self, new: &Graded, origin: &str, seed: Option<u64>) -> Result<(), Fault> {
        let (goal, old) = (self.goal, self.stored.valid().cloned());
        self.keep(Some(new))?;
        self.record(|checkpoint| {
            old.iter().for_each(|old| note(checkpoint, old, FOUND, None, goal));
            note(checkpoint, new, origin, seed, goal);
        })
    }

    /// Begins a search, and returns the number of its block of random streams.
    pub fn begin(&mut self, restart_budget: bool) -> Result<u64, Fault> {
        let (new, forgets) = (self.new_budget(), restart_budget || self.lost);
        self.tried = true;
        self.record(|checkpoint| {
            checkpoint.run_once.retain(|_| !forgets);
            if restart_budget || !checkpoint.budget.is_for(&new) {
                checkpoint.budget = Budget { versions: None, ..new.clone() };
            }
            checkpoint.budget.versions = new.versions;
            checkpoint.searches += 1;
        })?;
        Ok(self.checkpoint().searches - 1)
    }

    /// Stores a search's best answer and its progress `since` so many seconds and units of work.
    pub fn save(&mut self, snapshot: &Snapshot, since: (f64, u64)) -> Result<(), Fault> {
        // Before the best is stored, which would cover all of its own solver's.
        let best = snapshot.best.as_ref().filter(|best| self.wants(best)).map(Graded::answer);
        let others = snapshot.attempts.own_bests.iter().filter(|own| Some(&own.answer[..]) != best);
        let others =
            others.map(|own| (&own.answer[..], Score::Number(own.value.clone()), &own.origin));
        attribution::keep_runners_up(self.case, self.input, self.checkpoint(), others)
            .unwrap_or_else(|fault| self.listener.warn(&fault.to_string()));
        self.keep(snapshot.best.as_ref())?;
        self.refutation = self.refutation.take().or(snapshot.refutation.clone());
        let (goal, seed) = (self.goal, Some(self.case.seed));
        let (ours, logs) = (self.new_budget(), self.logs());
        self.record(|checkpoint| {
            let began = checkpoint.seconds - since.0;
            for gain in &snapshot.gains {
                let seconds = (began + gain.seconds).max(0.);
                let new = Improvement::new(seconds, gain.value.clone(), gain.method, seed);
                checkpoint.improve(new.made_by(gain.origin.as_deref()), goal);
            }
            note_attempts(checkpoint, &snapshot.attempts, &logs);
            checkpoint.seconds += snapshot.seconds - since.0;
            if checkpoint.budget.is_for(&ours) {
                checkpoint.budget.seconds += snapshot.seconds - since.0;
                checkpoint.budget.work =
                    checkpoint.budget.work.saturating_add(snapshot.work - since.1);
            }
            checkpoint.bound.take_if(|_| snapshot.refutation.is_some());
            checkpoint.prove(snapshot.bound.as_ref(), goal);
            checkpoint.structure = snapshot.structure.clone().or(checkpoint.structure.take());
            if !snapshot.moves.is_empty() {
                checkpoint.moves.clone_from(&snapshot.moves);
            }
        })
    }

    /// Changes the checkpoint, and brings its history up to the stored answer.
    pub fn record(&mut self, change: impl FnOnce(&mut Checkpoint)) -> Result<(), Fault> {
        // The history outlasts a checker that rejects everything.
        let lost = !matches!(self.stored, Stored::Invalid(_)) && std::mem::take(&mut self.lost);
        let (goal, best, input) = (self.goal, self.stored.valid(), self.input);
        let (doubted, mut beaten) = (self.checkpoint().bound.is_none(), None);
        let logs = self.case.solvers().are_programs().then(|| self.logs());
        self.progress.update(|checkpoint| {
            if doubted && checkpoint.proofs.options.is_none() {
                checkpoint.bound = None;
            }
            input.adopt(checkpoint);
            if lost {
                // The best answer is gone, so the budget starts again from the one that is left.
                checkpoint.budget = Budget { method: self.method.clone(), ..Budget::default() };
                checkpoint.run_once.clear();
                checkpoint.history.truncate(reached(&checkpoint.history, best, goal));
            }
            let value = best.and_then(|best| best.grade().value.as_ref());
            let mut withdraw = |checkpoint: &mut Checkpoint| {
                let is_beaten = |bound: &mut Value| value.is_some_and(|v| goal.prefers(v, bound));
                beaten = checkpoint.bound.take_if(is_beaten).or(beaten.take());
            };
            withdraw(checkpoint);
            change(checkpoint);
            withdraw(checkpoint);
            best.iter().for_each(|best| note(checkpoint, best, FOUND, None, goal));
            best.zip(logs).iter().for_each(|(best, logs)| note_best(checkpoint, best, input, logs));
        })?;
        self.admit(beaten);
        Ok(())
    }

    pub fn describe(&self, outcome: &mut Outcome) {
        outcome.seconds = self.checkpoint().seconds;
        outcome.structure.clone_from(&self.checkpoint().structure);
        outcome.moves.clone_from(&self.checkpoint().moves);
        outcome.input = self.input.id();
        if self.case.solvers().are_programs() {
            let noted = self.stored.valid().and_then(|best| note_of(self.checkpoint(), best));
            attribution::describe_origin(noted, self.logs(), outcome);
        }
        let best = match &self.stored {
            Stored::Missing => return,
            Stored::Invalid(reason) => {
                return outcome
                    .reject(self.problem(), Fault::at(&self.case.output, reason).to_string());
            }
            Stored::Valid(best) => best.grade(),
        };
        outcome.accept(self.problem(), self.goal, best, self.bound());
        let first = self.first.as_ref().map(Graded::grade);
        if first.is_some_and(|first| first.accepted) {
            outcome.was_accepted();
        }
        outcome.is_settled = self.is_settled();
        let improved = first.is_none_or(|first| best.improves_on(first, self.goal));
        outcome.state = match () {
            _ if improved => State::Improved,
            _ if self.tried => State::Unchanged,
            _ if self.is_settled() || self.is_exhausted() => State::UpToDate,
            _ if self.spent().0 >= self.case.time => State::UpToDate,
            _ => State::Unfinished,
        };
    }
}

fn note(checkpoint: &mut Checkpoint, best: &Graded, origin: &str, seed: Option<u64>, goal: Goal) {
    if let Some(value) = best.grade().value.clone().filter(|_| !best.grade().accepted) {
        let new = Improvement::new(checkpoint.seconds, value, origin, seed);
        checkpoint.improve(new.made_by(best.grade().origin.as_deref()), goal);
    }
}

/// Whether there is no answer, or the checkpoint tells of a better one than `best`.
fn is_ahead(checkpoint: &Checkpoint, best: Option<&Graded>, goal: Goal) -> bool {
    best.is_none() || reached(&checkpoint.history, best, goal) < checkpoint.history.len()
}

/// How many of the improvements `best` is as good as.
fn reached(history: &[Improvement], best: Option<&Graded>, goal: Goal) -> usize {
    let Some(grade) = best.map(Graded::grade) else { return 0 };
    history.iter().take_while(|old| grade.full || grade.meets(Some(&old.value), goal)).count()
}
