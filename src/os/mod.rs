//! What the program needs of the system and the processor beyond the standard library.

pub(crate) mod children;
mod contents;
pub(crate) mod cpu;
pub(crate) mod pages;
pub(crate) mod signals;
pub(crate) mod threads;

pub(crate) use contents::Contents;
