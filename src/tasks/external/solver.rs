//! A solver that is a program.

use std::sync::Arc;
use std::time::Duration;

use super::Referee;
use super::arguments::{self, FILLED, OUTPUT};
use super::program::Program;
use crate::search::Settings;

/// One `[solvers.NAME]` table, or `external.solver`, for one case.
#[derive(Clone)]
pub(crate) struct Solver {
    pub name: String,
    pub program: Arc<Program>,
    /// The limit for one attempt. Without it, the case's time is.
    pub attempt: Option<Duration>,
    /// It is not random, so a second attempt would tell nothing new.
    pub once: bool,
    pub referee: Arc<Referee>,
}

impl Solver {
    /// Whether an argument or a variable holds `{name}`.
    pub fn uses(&self, name: &str) -> bool {
        arguments::names(self.program.templates()).any(|used| used == name)
    }

    /// The placeholders that `[search]` can fill.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        arguments::names(self.program.templates()).filter(|name| !FILLED.contains(name))
    }

    /// A placeholder that nothing fills.
    pub fn unfilled(&self, settings: &Settings) -> Option<&str> {
        let mut names = arguments::sure_names(self.program.templates());
        names
            .find(|name| !FILLED.contains(name) && *name != OUTPUT && !settings.contains_key(*name))
    }

    /// A hash of all that decides the answer of a solver that is not random. Checkpoints hold it,
    /// so the form must stay.
    pub fn fingerprint(&self, settings: &Settings) -> String {
        let values = Vec::from_iter(self.parameters().map(|name| settings.get(name)));
        let limit = self.attempt.map(|limit| limit.as_secs_f64());
        let parts =
            serde_json::json!([self.program.files_hash(), self.program.call(), values, limit]);
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(parts.to_string().as_bytes()))
    }

    /// How messages name it.
    pub(super) fn subject(&self) -> String {
        match &*self.name {
            super::SOLE_SOLVER => "the solver".into(),
            name => format!("the solver `{name}`"),
        }
    }
}
