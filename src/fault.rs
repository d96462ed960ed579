//! The error of a file that cannot be read, or of a search that cannot go on.

use std::fmt;
use std::path::Path;

/// What went wrong, in words for the user: the place, if there is one, and the cause.
///
/// The pipeline adds the name of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(String);

impl Fault {
    /// A fault with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// A fault in, or with, the file at `path`.
    pub(crate) fn at(path: &Path, cause: impl fmt::Display) -> Self {
        match path.to_str() {
            Some("-") => Self(format!("standard input: {cause}")),
            _ => Self(format!("{}: {cause}", path.display())),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}
