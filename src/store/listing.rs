//! What an output folder held at one moment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::state;

/// One look at a folder and its `.ansmith`, which spares each new case some twenty of its own.
pub(crate) struct Listing {
    folder: PathBuf,
    /// Without the dot of a hidden file. None if the folder cannot be listed.
    names: Option<BTreeSet<String>>,
}

impl Listing {
    pub fn new(folder: &Path) -> Self {
        let list = || {
            let mut names = BTreeSet::new();
            for place in [
                Path::new(".").join(folder),
                state::path(folder, ""),
                state::path(folder, "earlier"),
            ] {
                match fs::read_dir(place) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    entries => {
                        for entry in entries? {
                            names.insert(
                                entry?.file_name().to_string_lossy().trim_start_matches('.').into(),
                            );
                        }
                    }
                }
            }
            Ok::<_, io::Error>(names)
        };
        Self { folder: folder.into(), names: list().ok() }
    }

    /// Whether there was surely no file of the case called `case`, whose answer is to be `answer`.
    pub fn lacks(&self, case: &str, answer: &Path) -> bool {
        let case = case.trim_start_matches('.');
        let stem = format!("{case}.");
        let lacks = |names: &BTreeSet<String>| {
            let next = names.range(stem.clone()..).next();
            !names.contains(case) && next.is_none_or(|name| !name.starts_with(&stem))
        };
        answer.parent() == Some(&self.folder) && self.names.as_ref().is_some_and(lacks)
    }
}
