//! Standard output and standard error. A closed pipe is no error, and never a panic.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::Path;

use super::Stop;
use crate::Fault;
use crate::store::AtomicFile;

/// Standard output without its line buffer.
pub(super) fn stdout() -> Result<File, Stop> {
    let descriptor = io::stdout().as_fd().try_clone_to_owned();
    descriptor.map(File::from).map_err(unwritable)
}

/// How a write to standard output went. A reader that has had enough is fine.
pub(super) fn ended(written: io::Result<()>) -> Result<(), Stop> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(error)),
        _ => Ok(()),
    }
}

pub(super) fn bytes(bytes: &[u8]) -> Result<(), Stop> {
    ended(stdout()?.write_all(bytes))
}

/// Writes to `file` atomically, or to standard output if there is none or it is `-`.
pub(super) fn to(file: Option<&Path>, contents: &[u8]) -> Result<(), Stop> {
    match file.filter(|&file| file != Path::new("-")) {
        Some(file) => {
            AtomicFile::claim(file).and_then(|d| d.replace(contents)).map_err(Stop::Failed)
        }
        None => bytes(contents),
    }
}

/// A result, on standard output.
pub(super) fn result(text: &str) -> Result<(), Stop> {
    bytes(format!("{}\n", inert(text)).as_bytes())
}

pub(super) fn json(value: &impl serde::Serialize) -> Result<(), Stop> {
    let text = serde_json::to_string_pretty(value).map_err(|error| unwritable(error.into()))?;
    bytes(format!("{text}\n").as_bytes())
}

/// A message, on standard error.
pub(super) fn message(text: &str) {
    _ = io::stderr().write_all(format!("{}\n", inert(text)).as_bytes());
}

/// At most `width` characters of `line`, and a mark if there are more.
pub(super) fn cut(line: &str, width: usize) -> String {
    line.char_indices().nth(width).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}

/// Spells out control characters, so that a file name or a checker cannot drive the terminal.
pub(super) fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => safe.push(c),
            _ if c.is_control() => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe
}

fn unwritable(error: io::Error) -> Stop {
    Stop::Failed(Fault::new(format!("standard output cannot be written: {error}")))
}
