//! The files that the attempts of recorded runs have left, in one folder for each run.
//!
//! They are for people to read and can be made again, so none is synced.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::numbered::numbers_in;
use crate::os::Scratch;

/// The file in a run's folder that tells its size in bytes, so that nobody need add it up.
const SIZE: &str = ".size";

/// A file takes whole blocks of about this size.
const BLOCK: u64 = 4096;

/// What an attempt can leave.
#[derive(Clone, Copy)]
pub(crate) enum Kept<'a> {
    /// With the ending of the case's answer file.
    Answer(&'a str),
    Log,
    /// All that the checker said, where that is too long for the record.
    Message,
    /// What `{best}` held.
    Start,
}

impl Kept<'_> {
    fn file_name(self, case: &str) -> String {
        let ending = match self {
            Self::Answer(ending) => ending,
            Self::Log => "log",
            Self::Message => "message",
            Self::Start => "start",
        };
        format!("{case}.{ending}")
    }
}

/// The folders of one config's runs, each named by the run's number.
pub(super) struct KeptFiles(pub PathBuf);

/// The folder of a run that has no number yet. Unless it gets one, it is removed.
pub(crate) struct RunFolder {
    scratch: Scratch,
    bytes: AtomicU64,
}

impl RunFolder {
    pub fn path(&self, case: &str, kind: Kept) -> PathBuf {
        self.scratch.join(kind.file_name(case))
    }

    pub fn write(&self, case: &str, kind: Kept, contents: &[u8]) -> io::Result<()> {
        self.bytes.fetch_add((contents.len() as u64).next_multiple_of(BLOCK), Relaxed);
        let path = self.path(case, kind);
        // Half an answer would mislead.
        fs::write(&path, contents).inspect_err(|_| _ = fs::remove_file(&path))
    }
}

impl KeptFiles {
    pub fn begin(&self) -> io::Result<RunFolder> {
        Ok(RunFolder { scratch: Scratch::new_in(&self.0)?, bytes: 0.into() })
    }

    /// Makes `folder` that of run `number`, in place of any that a deleted run has left.
    pub fn name(&self, folder: Option<&RunFolder>, number: u64) -> io::Result<()> {
        _ = fs::remove_dir_all(self.folder(number));
        let Some(RunFolder { scratch, bytes }) = folder else { return Ok(()) };
        fs::write(scratch.join(SIZE), bytes.load(Relaxed).to_string())?;
        fs::rename(scratch.path(), self.folder(number))
    }

    pub fn file(&self, number: u64, case: &str, kind: Kept) -> Option<PathBuf> {
        Some(self.folder(number).join(kind.file_name(case))).filter(|file| file.is_file())
    }

    pub fn has_run(&self, number: u64) -> bool {
        self.folder(number).is_dir()
    }

    /// Removes the oldest folders until the rest take at most `most_bytes`, but none from
    /// `first_spared` on.
    pub fn trim(&self, most_bytes: u64, first_spared: u64) {
        let mut total = 0u64;
        for number in numbers_in(&self.0, "").into_iter().rev() {
            total = total.saturating_add(size(&self.folder(number)));
            if total > most_bytes && number < first_spared {
                _ = fs::remove_dir_all(self.folder(number));
            }
        }
    }

    fn folder(&self, number: u64) -> PathBuf {
        self.0.join(number.to_string())
    }
}

/// A folder that has lost its note is measured.
fn size(folder: &Path) -> u64 {
    let noted = fs::read_to_string(folder.join(SIZE)).ok().and_then(|text| text.parse().ok());
    noted.unwrap_or_else(|| {
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        files.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    })
}
