//! Short parallel loops that may be called from any thread.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// More threads than this only wait for memory.
const MOST_COPIES: usize = 8;

/// Maps in parallel on a thread of the pool, and in place on any other: the pool's threads may
/// all be busy with cases, and would keep that one waiting.
pub(crate) fn map<I: Send, R: Send>(items: Vec<I>, work: impl Fn(I) -> R + Send + Sync) -> Vec<R> {
    match rayon::current_thread_index() {
        Some(_) if items.len() > 1 => items.into_par_iter().map(work).collect(),
        _ => items.into_iter().map(work).collect(),
    }
}

/// A value for each thread, made when that thread first needs it.
pub(crate) struct PerThread<T>([Mutex<Option<T>>; MOST_COPIES]);

impl<T> PerThread<T> {
    pub fn new() -> Self {
        Self(Default::default())
    }

    /// `work` must start no parallel loop.
    pub fn with(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T)) {
        let own = &self.0[rayon::current_thread_index().unwrap_or(0) % MOST_COPIES];
        work(own.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(make));
    }

    pub fn into_values(self) -> Vec<T> {
        self.0.into_iter().filter_map(|own| own.into_inner().ok()?).collect()
    }
}
