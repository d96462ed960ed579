//! The bytes of an input, mapped where that is faster than reading them.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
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
        Self::read(path).map_err(|error| Fault::new(format!("cannot be read: {error}")))
    }

    fn read(path: &Path) -> io::Result<Self> {
        let mut file = if path == Path::new("-") {
            File::from(io::stdin().as_fd().try_clone_to_owned()?)
        } else {
            File::open(path)?
        };
        let facts = file.metadata()?;
        let too_large = || io::Error::other("it is larger than the limit of 4 GiB");
        if facts.len() > MOST_BYTES {
            return Err(too_large());
        }
        if facts.is_file() && facts.len() >= LEAST_MAPPED && file.stream_position()? == 0 {
            // SAFETY: the map is private to this value and only read. It is sound as long as no
            // other program rewrites the file, and it lives only while an input is parsed.
            if let Ok(map) = unsafe { Mmap::map(&file) } {
                return Ok(Self::Mapped(map));
            }
        }
        let mut bytes = Vec::new();
        if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
            return Err(too_large());
        }
        Ok(Self::Copied(bytes))
    }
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
