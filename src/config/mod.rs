//! From TOML to checked jobs.

pub(crate) mod settings;
pub(crate) mod time;
