//! Temporary folders for the checker's files.
//!
//! They are used again, with their files rewritten in place: on some file systems, making and
//! removing a file for each check costs more than a quick checker does.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::os::Scratch;

/// The folders that are not in use.
#[derive(Default)]
pub(super) struct ScratchFolders(Mutex<Vec<Scratch>>);

impl ScratchFolders {
    /// Lends `work` a folder that nothing else uses meanwhile.
    pub fn lend<R>(&self, work: impl FnOnce(&Path) -> io::Result<R>) -> io::Result<R> {
        let free = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // In a long run, the system may clear out old temporary files.
        let spare = free().pop().filter(|folder| folder.path().is_dir());
        let folder = spare.map_or_else(Scratch::new, Ok)?;
        let result = work(folder.path())?;
        free().push(folder);
        Ok(result)
    }
}

/// Emptying the file first would make some file systems sync it.
pub(super) fn rewrite(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(contents)?;
    match file.metadata()?.len() > contents.len() as u64 {
        true => file.set_len(contents.len() as u64),
        false => Ok(()),
    }
}
