//! Replacing a file so that no reader, crash or other run ever sees half of it.

use std::ffi::OsString;
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::sync_batch::{self, folder, sync_folder};
use crate::Fault;
use crate::os::Contents;

/// How long another run may hold a file.
const PATIENCE: Duration = Duration::from_secs(120);

/// The next contents of a file, and the sole right to replace it.
///
/// The temporary file has a fixed name and is its own lock. So writers take turns, a crash
/// releases the lock, and the next writer reuses whatever a crash left behind.
pub(crate) struct AtomicFile {
    file: File,
    path: PathBuf,
    /// None once it is renamed, or if `path` is a device or pipe, which is written in place.
    temporary: Option<PathBuf>,
    synced: bool,
}

impl AtomicFile {
    /// Waits for the turn to replace `path`, and makes its folder if need be.
    pub fn claim(path: &Path) -> Result<Self, Fault> {
        Self::open(path).map_err(|error| unwritable(path, &error))
    }

    /// Removes the temporary file that a crash may have left beside `path`.
    pub fn sweep(path: &Path) {
        if temporary_name(&resolve(path)).exists() {
            drop(Self::claim(path));
        }
    }

    /// Whether `path` is a device or a pipe, which can be written only once and never read back.
    pub fn is_stream(path: &Path) -> bool {
        let open_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"];
        open_descriptor.iter().any(|name| path.starts_with(name))
            || fs::metadata(path).is_ok_and(|facts| !facts.is_file() && !facts.is_dir())
    }

    /// Spares the wait for the disk, for a file that a power cut may spoil.
    pub fn unsynced(mut self) -> Self {
        self.synced = false;
        self
    }

    /// Replaces the file with `bytes`.
    pub fn replace(mut self, bytes: &[u8]) -> Result<(), Fault> {
        let written = self.file.write_all(bytes);
        self.finish(written)
    }

    /// Where to write contents that come in parts.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether there is a file that what was written so far would change.
    pub fn would_change(&self) -> bool {
        let Some(temporary) = self.temporary.as_ref().filter(|_| self.path.exists()) else {
            return false;
        };
        let [old, new] = [&self.path, temporary].map(|path| Contents::open(path).ok());
        old.zip(new).is_none_or(|(old, new)| *old != *new)
    }

    /// Replaces the file with what was written, if that went well.
    pub fn finish(mut self, written: io::Result<()>) -> Result<(), Fault> {
        written.and_then(|()| self.commit()).map_err(|error| unwritable(&self.path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        if Self::is_stream(path) {
            let file = File::options().append(true).open(path)?;
            return Ok(Self { file, path: path.into(), temporary: None, synced: false });
        }
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let (path, began) = (resolve(path), Instant::now());
        let temporary = temporary_name(&path);
        while began.elapsed() < PATIENCE {
            let open = || File::options().write(true).create(true).truncate(false).open(&temporary);
            let file =
                open().or_else(|_| fs::create_dir_all(folder(&path)).and_then(|()| open()))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
                Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => {
                    return Err(error);
                }
                // The last holder may have renamed or removed the file before it let go.
                _ if !is_named(&file, &temporary)? => {}
                _ => {
                    // ext4 writes a file out as it is closed if it was ever emptied, even in vain.
                    if file.metadata()?.len() > 0 {
                        file.set_len(0)?;
                    }
                    return Ok(Self { file, path, temporary: Some(temporary), synced: true });
                }
            }
        }
        Err(io::Error::other("another run has held it for two minutes"))
    }

    fn commit(&mut self) -> io::Result<()> {
        let Some(temporary) = &self.temporary else { return Ok(()) };
        let old = fs::metadata(&self.path);
        if let Ok(old) = &old {
            // Not every file system has modes.
            _ = self.file.set_permissions(Permissions::from_mode(old.mode() & 0o777 | 0o600));
        }
        let is_postponed = self.synced && sync_batch::postpone(&self.path);
        if self.synced && (old.is_ok() || !is_postponed) {
            self.file.sync_all()?;
        }
        fs::rename(temporary, &self.path)?;
        self.temporary = None;
        if self.synced && !is_postponed { sync_folder(folder(&self.path)) } else { Ok(()) }
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            _ = fs::remove_file(temporary);
        }
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Fault {
    Fault::at(path, format!("cannot be written: {error}"))
}

/// A symbolic link stays, and the file behind it is replaced.
fn resolve(path: &Path) -> PathBuf {
    let target = path.is_symlink().then(|| fs::canonicalize(path).ok());
    target.flatten().unwrap_or_else(|| path.into())
}

fn temporary_name(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".tmp".as_ref()]);
    path.with_file_name(name)
}

fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let held = file.metadata()?;
    Ok(fs::metadata(path).is_ok_and(|named| (named.dev(), named.ino()) == (held.dev(), held.ino())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_take_turns_and_leave_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        fs::write(&path, "0").unwrap();
        let add_one = || {
            let temporary = AtomicFile::claim(&path).unwrap();
            let count: u32 = fs::read_to_string(&path).unwrap().parse().unwrap();
            temporary.replace((count + 1).to_string().as_bytes()).unwrap();
        };
        std::thread::scope(|scope| {
            (0..4).for_each(|_| _ = scope.spawn(|| (0..10).for_each(|_| add_one())));
        });
        drop(AtomicFile::claim(&path).unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), "40");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
