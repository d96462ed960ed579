//! Keeps the page small enough to open and to send.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::task::Figure;

/// The page's limit of 10 MB, less a little for the notes on what is left out.
const MOST_BYTES: usize = 9_950_000;

/// The bytes that are left for pictures.
pub(super) struct Room {
    left: usize,
    is_limited: bool,
}

impl Room {
    pub fn unlimited() -> Self {
        Self { left: usize::MAX, is_limited: false }
    }

    /// What is left beside so many bytes.
    pub fn beside(bytes: usize) -> Self {
        Self { left: MOST_BYTES.saturating_sub(bytes), is_limited: true }
    }

    /// Keeps the first of `parts`, as many as fit. One that no page could hold is passed over.
    pub fn keep(&mut self, parts: impl Iterator<Item = Option<String>>) -> Vec<Option<String>> {
        let mut is_full = false;
        let fits = |part: Option<String>| {
            let part = part.filter(|part| !self.is_limited || part.len() <= MOST_BYTES)?;
            is_full |= part.len() > self.left;
            (!is_full).then(|| self.left -= part.len()).map(|()| part)
        };
        parts.map(fits).collect()
    }
}

/// Draws the cases in their order until the page could hold no more, as a visualiser may be slow.
pub(crate) struct Drawing {
    all: bool,
    bytes: AtomicUsize,
}

impl Drawing {
    pub fn new(all: bool) -> Self {
        Self { all, bytes: 0.into() }
    }

    pub fn next(&self, draw: impl FnOnce() -> Vec<Figure>) -> Option<Vec<Figure>> {
        let figures = (self.all || self.bytes.load(Relaxed) <= MOST_BYTES).then(draw)?;
        let bytes = figures.iter().map(|figure| figure.svg.len()).sum();
        let fits = bytes <= MOST_BYTES;
        self.bytes.fetch_add(if fits { bytes } else { 0 }, Relaxed);
        (self.all || fits).then_some(figures)
    }
}

/// Says that so many of `what` are left out, if any are.
pub(super) fn left_out(count: usize, what: &str) -> String {
    if count == 0 {
        return String::new();
    }
    format!(
        "<p class=\"note\">To keep the page under 10 MB, {what} left out for {count} of these cases. \
         <code>--only</code> chooses cases, and <code>--all</code> lifts the limit.</p>\n"
    )
}
