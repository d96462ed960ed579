//! Answers in `.ansmith`: a copy of the best, and those that no grader has seen yet.
//!
//! Each is graded before any use, so none is synced, and none needs a format of its own.

use std::path::{Path, PathBuf};

use super::{AtomicFile, Numbered, state};
use crate::Fault;

/// One case's spare answers.
#[derive(Clone)]
pub(crate) struct Spares {
    /// What the answer file last held by our hand, should an edit make that worse.
    pub best: PathBuf,
    /// What a search had found when it was interrupted.
    pub unchecked: Numbered,
}

impl Spares {
    pub fn new(folder: &Path, case: &str) -> Self {
        Self {
            best: state::path(folder, &format!("{case}.best")),
            unchecked: Numbered::new(&state::path(folder, case), "unchecked"),
        }
    }

    pub fn copy_best(&self, answer: &[u8]) -> Result<(), Fault> {
        AtomicFile::claim(&self.best)?.unsynced().replace(answer)
    }

    /// Makes a first copy by giving `file` a second name, which costs far less. False if that
    /// cannot be done.
    pub fn link_best(&self, file: &Path) -> bool {
        std::fs::hard_link(file, &self.best).is_ok()
    }

    pub fn leave_unchecked(&self, answer: &[u8]) -> Result<(), Fault> {
        loop {
            let path = self.unchecked.vacant();
            let temporary = AtomicFile::claim(&path)?;
            // Another run may have taken the name meanwhile.
            if !path.exists() {
                return temporary.unsynced().replace(answer);
            }
        }
    }
}
