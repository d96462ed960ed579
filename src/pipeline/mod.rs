//! Which case runs when, with what budget and which random streams.

mod events;
mod fan;
mod keeper;
mod load;
pub(crate) mod merge;
mod outcome;
pub(crate) mod run;
mod shelf;
pub(crate) mod single;
pub(crate) mod status;
pub(crate) mod tune;

pub(crate) use events::{Listener, Watch};
pub(crate) use load::load;
pub(crate) use outcome::{Outcome, State, Total};
