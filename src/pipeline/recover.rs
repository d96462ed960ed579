//! Better answers that wait beside the stored one: displaced by an edit, set aside as invalid, left
//! unchecked by an interruption, or beaten under an earlier checker.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::attribution::earlier_answers;
use super::case_store::CaseStore;
use crate::Fault;
use crate::os::signals;
use crate::store::{AnswerFile, Score, Stored};

impl CaseStore<'_> {
    /// Clears up after a crash, takes back any better answer, and makes an untidy one plain.
    pub fn tidy(&mut self) -> Result<(), Fault> {
        self.sweep();
        self.recover()?;
        self.keep(None)?;
        self.record_bound();
        Ok(())
    }

    /// Grades each of them, and stores the best.
    pub fn recover(&mut self) -> Result<(), Fault> {
        if let Some(better) = self.displaced.take() {
            self.stored = Stored::Valid(better);
            self.keep(None)?;
        }
        let is_in_doubt = self.is_in_doubt();
        for path in self.file.invalid_ones().files() {
            if self.take_back(&path, "set aside and taken back")? == Some(true) {
                self.listener.warn(&format!("{} passes now, and is back", path.display()));
                _ = fs::remove_file(path);
            }
        }
        // From the last, so that those that are left have no gap in their numbers.
        for path in self.spares.unchecked.files().into_iter().rev() {
            if self.take_back(&path, "left by an interrupted run")?.is_none() {
                break;
            }
            _ = fs::remove_file(path);
        }
        self.recover_earlier(is_in_doubt)
    }

    /// Grades the earlier bests that another checker or other rules have scored, and that may be
    /// better than the stored answer. While the scores on record are `in_doubt`, any may be.
    fn recover_earlier(&mut self, mut in_doubt: bool) -> Result<(), Fault> {
        let (mut earlier, rules) = (earlier_answers(self.case), self.input.rules_id());
        let (mut verdicts, mut back) = (Vec::new(), None);
        for (path, note) in earlier.best_first() {
            let stored = self.stored.valid().map(|best| Score::of(best.grade()));
            let may_be_better = |old: &Score| stored.is_none_or(|new| !new.beats(old, self.goal));
            if !in_doubt && (note.input == rules || !note.score.as_ref().is_some_and(may_be_better))
            {
                continue;
            }
            let Some(found) = self.grade_spare(&path) else { continue };
            let score = found.valid().map(|found| Score::of(found.grade()));
            // The rest were no better than this one, which still scores what it did.
            in_doubt &= score.is_none() || score != note.score;
            if let Stored::Valid(found) = found
                && self.wants(&found)
            {
                let found = found.made_by(note.origin(None).map(Arc::new));
                self.take(&found, "an earlier best, brought back", None)?;
                back.clone_from(&score);
            }
            verdicts.push((note.answer, score));
        }
        if let Some(score) = back {
            let path = self.case.output.display();
            self.listener
                .warn(&format!("{path}: the best earlier answer that passes is back ({score})"));
        }
        earlier.regraded(&rules, &verdicts)
    }

    /// Says so if a better answer may be waiting, and leaves it at that.
    pub fn warn_if_displaced(&self) {
        let cause = match self.stored {
            _ if self.displaced.is_some() => {
                "was changed into a worse answer; `run` or `pack` brings the better one back"
            }
            Stored::Invalid(_) if !earlier_answers(self.case).best_first().is_empty() => {
                "is invalid; `run` or `pack` brings back the best earlier answer that passes"
            }
            _ => return,
        };
        self.listener.warn(&format!("{} {cause}", self.case.output.display()));
    }

    /// Whether the answer in `path` was valid and better, and so is stored. None with no verdict.
    fn take_back(&mut self, path: &Path, origin: &str) -> Result<Option<bool>, Fault> {
        match self.grade_spare(path) {
            Some(Stored::Valid(found)) if self.wants(&found) => {
                self.take(&found, origin, None).map(|()| Some(true))
            }
            verdict => Ok(verdict.map(|_| false)),
        }
    }

    /// None with no verdict.
    fn grade_spare(&self, path: &Path) -> Option<Stored> {
        if signals::interrupted() {
            return None;
        }
        let read = AnswerFile::new(path, self.problem(), self.goal).read();
        read.inspect_err(|fault| self.listener.warn(&fault.to_string())).ok()
    }
}
