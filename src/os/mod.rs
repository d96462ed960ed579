//! What the program needs of the system and the processor beyond the standard library.

pub(crate) mod children;
pub(crate) mod clock;
mod contents;
pub(crate) mod cpu;
pub(crate) mod memory;
pub(crate) mod pages;
mod scratch;
pub(crate) mod signals;
pub(crate) mod threads;

pub(crate) use contents::{Contents, Stamp};
pub(crate) use scratch::Scratch;

/// Waits until all that was written to the file system of `path` is on the disk.
#[cfg(target_os = "linux")]
pub(crate) fn sync_file_system(path: &std::path::Path) -> std::io::Result<()> {
    let file = std::fs::File::open(path)?;
    // SAFETY: the call touches no memory.
    match unsafe { libc::syncfs(std::os::fd::AsRawFd::as_raw_fd(&file)) } {
        0 => Ok(()),
        _ => Err(std::io::Error::last_os_error()),
    }
}
