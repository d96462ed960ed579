//! One wait for the disk in place of thousands.
//!
//! A file that replaces another is still synced first, so a power cut never costs what was there.
//! What waits is the sync of a file that is new, and of every folder.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::Fault;

/// With more files than this, the whole file system is synced in one call. With fewer that would
/// be slower, should another program have written much.
#[cfg(target_os = "linux")]
const MOST_SINGLE_SYNCS: usize = 64;

thread_local! {
    /// While this thread works for a batch, the files that it has left unsynced.
    static WAITING: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Files that are in place, but may not be on the disk yet.
#[derive(Default)]
pub(crate) struct SyncBatch(Mutex<Vec<PathBuf>>);

impl SyncBatch {
    /// Takes on the syncs of what `work` stores on this thread. It must not panic.
    pub fn gather<R>(&self, work: impl FnOnce() -> R) -> R {
        WAITING.set(Some(Vec::new()));
        let result = work();
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.extend(WAITING.take().unwrap_or_default());
        result
    }

    /// Returns when all of it is on the disk.
    pub fn sync(self) -> Result<(), Fault> {
        let files = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let folders = BTreeSet::from_iter(files.iter().map(|file| folder(file)));
        let failed = |path, error| Fault::at(path, format!("cannot be written: {error}"));
        let each = |paths: Vec<_>, sync: fn(&Path) -> io::Result<()>| {
            paths.into_iter().try_for_each(|path| match sync(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => Err(failed(path, error)),
                _ => Ok(()),
            })
        };
        #[cfg(target_os = "linux")]
        if files.len() > MOST_SINGLE_SYNCS {
            return each(Vec::from_iter(folders), crate::os::sync_file_system);
        }
        each(files.iter().map(PathBuf::as_path).collect(), |file| File::open(file)?.sync_all())?;
        each(Vec::from_iter(folders), sync_folder)
    }
}

/// Leaves the sync of `file` and its folder to this thread's batch. False if it has none.
pub(super) fn postpone(file: &Path) -> bool {
    WAITING.with_borrow_mut(|files| files.as_mut().map(|files| files.push(file.into())).is_some())
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder)?.sync_all() {
        // Some network file systems cannot sync a folder.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
        synced => synced,
    }
}
