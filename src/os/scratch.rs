//! Temporary folders that even `kill -9` does not leave for long.
//!
//! Each is locked while it is in use. The system frees the lock however its holder ends, so a
//! folder of ours that can be locked has been abandoned, and the next command removes it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Once;

use tempfile::TempDir;

const PREFIX: &str = "ansmith-scratch-";

/// So many letters and digits follow the prefix, which tells our folders from a user's.
const RANDOM_LETTERS: usize = 12;

/// A folder that is removed when this is dropped.
pub(crate) struct Scratch {
    folder: TempDir,
    lock: File,
}

impl Scratch {
    /// One in the system's folder for temporary files.
    pub fn new() -> io::Result<Self> {
        static SWEPT: Once = Once::new();
        let scratch = Self::create(&std::env::temp_dir())?;
        SWEPT.call_once(|| scratch.remove_abandoned());
        Ok(scratch)
    }

    /// One inside `parent`, which is made if need be.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        Self::create(parent).inspect(Self::remove_abandoned)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path().join(name)
    }

    /// Leaves the folder, still locked, to the program that this process is about to become.
    pub fn hand_over(&self) {
        use std::os::fd::AsRawFd;
        // SAFETY: the call touches no memory, and only keeps the descriptor open across `exec`.
        unsafe { libc::fcntl(self.lock.as_raw_fd(), libc::F_SETFD, 0) };
    }

    fn create(parent: &Path) -> io::Result<Self> {
        loop {
            let mut builder = tempfile::Builder::new();
            let folder = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?;
            // Until it is locked, another command may take it for abandoned.
            let lock = match File::open(folder.path()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) && folder.path().exists() {
                return Ok(Self { folder, lock });
            }
        }
    }

    /// Removes this user's abandoned folders beside this one.
    fn remove_abandoned(&self) {
        let (Some(parent), Ok(own)) = (self.path().parent(), self.lock.metadata()) else { return };
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let letters = name.to_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or("");
            if letters.len() == RANDOM_LETTERS
                && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
                && entry.metadata().is_ok_and(|facts| facts.is_dir() && facts.uid() == own.uid())
                && let Ok(lock) = File::open(entry.path())
                && lock.try_lock().is_ok()
            {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}
