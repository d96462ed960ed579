//! The bytes of a file, mapped where that is faster than reading them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use memmap2::Mmap;

use crate::Fault;

/// The largest file that is read.
const MOST_BYTES: u64 = 4 << 30;

/// Smaller files are copied.
const LEAST_MAPPED: u64 = 1 << 20;

/// A whole file.
pub(crate) enum Contents {
    Mapped(Mmap),
    Copied(Vec<u8>),
}

impl Contents {
    /// The file at `path`, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Self::read(path, true).map_err(unreadable)
    }

    /// The same, as bytes that stay as they are whatever happens to the file.
    pub fn copy(path: &Path) -> Result<Vec<u8>, Fault> {
        Self::read(path, false).map(Self::into_vec).map_err(unreadable)
    }

    /// The bytes of a file that we store. A pipe or a device in its place is refused unopened.
    pub fn stored(path: &Path) -> io::Result<Vec<u8>> {
        match fs::metadata(path)? {
            facts if facts.is_file() || facts.is_dir() => {
                Self::read(path, false).map(Self::into_vec)
            }
            _ => Err(io::Error::other("it is a device or a pipe")),
        }
    }

    fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Mapped(map) => map.to_vec(),
            Self::Copied(bytes) => bytes,
        }
    }

    fn read(path: &Path, may_map: bool) -> io::Result<Self> {
        let mut file = if path == Path::new("-") {
            File::from(io::stdin().as_fd().try_clone_to_owned()?)
        } else {
            File::open(path)?
        };
        let facts = file.metadata()?;
        Self::check_size(facts.len())?;
        let worth_mapping = may_map && facts.is_file() && facts.len() >= LEAST_MAPPED;
        if worth_mapping && file.stream_position()? == 0 {
            // SAFETY: the map is private to this value and only read. It is sound as long as no
            // other program rewrites the file, and it lives only while an input is parsed.
            if let Ok(map) = unsafe { Mmap::map(&file) } {
                return Ok(Self::Mapped(map));
            }
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(facts.len() as usize)?;
        Self::check_size(file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
        Ok(Self::Copied(bytes))
    }

    /// Refuses a file of `size` bytes if that is past the limit.
    pub fn check_size(size: u64) -> io::Result<()> {
        match size {
            ..=MOST_BYTES => Ok(()),
            _ => {
                Err(io::Error::new(ErrorKind::FileTooLarge, "it is larger than the limit of 4 GiB"))
            }
        }
    }
}

fn unreadable(error: io::Error) -> Fault {
    Fault::new(format!("cannot be read: {error}"))
}

impl std::ops::Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Copied(bytes) => bytes,
        }
    }
}

/// What changes whenever a file is written or replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp([u64; 2], [i64; 2]);

impl Stamp {
    /// None for anything but a plain file.
    pub fn of(path: &Path) -> Option<Self> {
        let facts = fs::metadata(path).ok().filter(|f| f.is_file() && path != Path::new("-"))?;
        Some(Self([facts.ino(), facts.len()], [facts.ctime(), facts.ctime_nsec()]))
    }
}
