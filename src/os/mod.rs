//! What the program needs of the operating system beyond the standard library.

pub(crate) mod children;
mod contents;
pub(crate) mod signals;

pub(crate) use contents::Contents;
