//! Which case runs when, with what budget and which random streams.

mod events;
mod keeper;
mod load;
mod outcome;
pub(crate) mod single;

pub(crate) use events::{Listener, Watch};
pub(crate) use load::load;
pub(crate) use outcome::{Outcome, State};
