//! An answer file, which gives way only to a valid and better answer.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::{AtomicFile, Numbered};
use crate::Fault;
use crate::os::{Contents, signals};
use crate::search::{Goal, Origin};
use crate::task::{Grade, Problem, Rejection};

/// An answer that the grader has accepted, in plain form. Nothing else can be stored.
#[derive(Clone)]
pub(crate) struct Graded {
    answer: Arc<Vec<u8>>,
    grade: Grade,
}

impl Graded {
    pub fn new(problem: &dyn Problem, answer: impl Into<Arc<Vec<u8>>>) -> Result<Self, Rejection> {
        Self::by(|answer| problem.grade(answer), answer.into())
    }

    /// The same, for a caller that wants to hear more of the grader than its verdict.
    pub fn by(
        grader: impl FnOnce(&[u8]) -> Result<Grade, Rejection>,
        answer: Arc<Vec<u8>>,
    ) -> Result<Self, Rejection> {
        let mut grade = grader(&answer)?;
        Ok(Self { answer: grade.plain.take().map_or(answer, Arc::new), grade })
    }

    pub fn made_by(mut self, origin: Option<Arc<Origin>>) -> Self {
        self.grade.origin = origin;
        self
    }

    /// Whether the two are one answer, and not merely equal.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.answer, &other.answer)
    }

    pub fn answer(&self) -> &[u8] {
        &self.answer
    }

    pub fn grade(&self) -> &Grade {
        &self.grade
    }
}

/// What an answer file holds.
#[derive(Clone)]
pub(crate) enum Stored {
    Missing,
    Invalid(String),
    Valid(Graded),
}

impl Stored {
    /// Grades an answer that somebody has kept. A checker may fail once, so a no is asked again.
    pub fn new(problem: &dyn Problem, answer: Vec<u8>) -> Result<Self, Rejection> {
        let answer = Arc::new(answer);
        let again = |no| match signals::interrupted() {
            true => Err(no),
            false => Graded::new(problem, answer.clone()),
        };
        match Graded::new(problem, answer.clone()).or_else(again) {
            Ok(graded) => Ok(Self::Valid(graded)),
            Err(Rejection::Invalid(reason)) => Ok(Self::Invalid(reason)),
            Err(failure) => Err(failure),
        }
    }

    pub fn valid(&self) -> Option<&Graded> {
        match self {
            Self::Valid(graded) => Some(graded),
            _ => None,
        }
    }
}

/// One answer file. Every change rereads it, since a user or another run may have been there.
pub(crate) struct AnswerFile<'a> {
    path: &'a Path,
    problem: &'a dyn Problem,
    goal: Goal,
    /// The hash of the bytes last seen, so that they are graded only once.
    seen: Option<(u128, Stored)>,
}

impl<'a> AnswerFile<'a> {
    pub fn new(path: &'a Path, problem: &'a dyn Problem, goal: Goal) -> Self {
        Self { path, problem, goal, seen: None }
    }

    /// Grades the file and changes nothing.
    pub fn read(&mut self) -> Result<Stored, Fault> {
        if AtomicFile::is_stream(self.path) {
            return Err(Fault::at(self.path, "is a device or a pipe, not an answer file"));
        }
        let bytes = match Contents::stored(self.path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Stored::Missing),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return Ok(Stored::Invalid(error.to_string()));
            }
            Err(error) => return Err(Fault::at(self.path, format!("cannot be read: {error}"))),
        };
        let hash = xxhash_rust::xxh3::xxh3_128(&bytes);
        if let Some((_, stored)) = self.seen.as_ref().filter(|(seen, _)| *seen == hash) {
            return Ok(stored.clone());
        }
        let stored = Stored::new(self.problem, bytes).map_err(|why| Fault::at(self.path, why))?;
        self.seen = Some((hash, stored.clone()));
        Ok(stored)
    }

    /// Grades the file anew, and believes the better of the two verdicts.
    pub fn reconsider(&mut self) -> Result<Stored, Fault> {
        let first = self.seen.take();
        let second = self.read()?;
        if let Some((hash, Stored::Valid(first))) = first
            && self.seen.as_ref().is_some_and(|(seen, _)| *seen == hash)
            && second.valid().is_none_or(|second| first.grade.beats(&second.grade, self.goal))
        {
            self.seen = Some((hash, Stored::Valid(first.clone())));
            return Ok(Stored::Valid(first));
        }
        Ok(second)
    }

    /// The files that were set aside from here as invalid.
    pub fn invalid_ones(&self) -> Numbered {
        Numbered::new(self.path, "invalid")
    }

    /// Leaves the file with the better of its own answer and `new`, and returns that one. `held`
    /// is the best that it is known to have held.
    ///
    /// An untidy file is rewritten plainly. One that was edited to be worse than `held` is kept
    /// beside it. An invalid one is set aside, but only for a valid answer, since a broken checker
    /// rejects everything. `warn` hears of each.
    pub fn keep(
        &mut self,
        new: Option<&Graded>,
        held: Option<&Graded>,
        warn: &dyn Fn(String),
    ) -> Result<Option<Graded>, Fault> {
        let (goal, path) = (self.goal, self.path.display());
        let stays = |old: &Graded| new.is_none_or(|new| !new.grade.beats(&old.grade, goal));
        match self.read()? {
            Stored::Missing | Stored::Invalid(_) if new.is_none() => return Ok(None),
            Stored::Invalid(_) => _ = self.reconsider()?,
            Stored::Valid(old) if stays(&old) && old.grade.warning.is_none() => {
                return Ok(Some(old));
            }
            _ => {}
        }
        let temporary = AtomicFile::claim(self.path)?;
        let best = match self.read()? {
            Stored::Valid(old) if stays(&old) => {
                let Some(warning) = &old.grade.warning else { return Ok(Some(old)) };
                warn(format!("{path}: {warning}; it is rewritten plainly"));
                Some(old)
            }
            Stored::Valid(old)
                if held.is_some_and(|held| held.grade.improves_on(&old.grade, goal)) =>
            {
                let aside = Numbered::new(self.path, "edited").vacant();
                fs::copy(self.path, &aside).map_err(|error| self.unmovable(&error))?;
                warn(format!(
                    "{path} was changed into a worse answer; the better one is back, and the \
                     edit is kept as {}",
                    aside.display()
                ));
                new.cloned()
            }
            Stored::Invalid(reason) if new.is_some() => {
                self.set_aside(&reason, warn)?;
                new.cloned()
            }
            _ => new.cloned(),
        };
        best.map(|best| self.write(temporary, best)).transpose()
    }

    /// Writes `new` over the file's answer, as a user who names the file expects, unless that is
    /// strictly better. Returns the answer that it then holds.
    pub fn overwrite(&mut self, new: &Graded, warn: &dyn Fn(String)) -> Result<Graded, Fault> {
        let temporary = AtomicFile::claim(self.path)?;
        match self.make_way(warn)? {
            Some(old) if old.grade.beats(&new.grade, self.goal) => Ok(old),
            _ => self.write(temporary, new.clone()),
        }
    }

    /// The file's valid answer. Anything else is set aside, since it may be the best under other
    /// options; but an empty file, as `mktemp` makes, holds nothing to lose.
    pub fn make_way(&mut self, warn: &dyn Fn(String)) -> Result<Option<Graded>, Fault> {
        match self.read()? {
            Stored::Valid(old) => Ok(Some(old)),
            Stored::Invalid(reason) if fs::metadata(self.path).is_ok_and(|file| file.len() > 0) => {
                self.set_aside(&reason, warn).map(|()| None)
            }
            _ => Ok(None),
        }
    }

    fn set_aside(&self, reason: &str, warn: &dyn Fn(String)) -> Result<(), Fault> {
        let aside = self.invalid_ones().vacant();
        // A link stays where it is, and the file behind it is then replaced.
        let moved = match self.path.is_symlink() {
            true => fs::copy(self.path, &aside).map(drop),
            false => fs::rename(self.path, &aside),
        };
        moved.map_err(|error| self.unmovable(&error))?;
        let (path, aside) = (self.path.display(), aside.display());
        warn(format!("{path} is invalid: {reason}; it is set aside as {aside}"));
        Ok(())
    }

    fn unmovable(&self, error: &std::io::Error) -> Fault {
        Fault::at(self.path, format!("cannot be set aside: {error}"))
    }

    fn write(&mut self, temporary: AtomicFile, mut best: Graded) -> Result<Graded, Fault> {
        temporary.replace(&best.answer)?;
        best.grade.warning = None;
        self.seen = Some((xxhash_rust::xxh3::xxh3_128(&best.answer), Stored::Valid(best.clone())));
        Ok(best)
    }
}
