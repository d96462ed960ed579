//! Which case runs when, with what budget and which random streams.

mod attribution;
mod batch;
mod case_input;
mod case_store;
mod events;
mod input_watch;
mod journal;
mod load;
pub(crate) mod merge;
mod outcome;
mod recover;
mod refutation;
pub(crate) mod run;
pub(crate) mod single;
mod solvers;
mod sources;
pub(crate) mod status;
mod supervisor;
mod total;
mod trial;
pub(crate) mod tune;
pub(crate) mod workbench;
mod zipped;

pub(crate) use events::{Listener, Watch};
pub(crate) use input_watch::InputWatch;
pub(crate) use load::load;
pub(crate) use outcome::{Outcome, State};
pub(crate) use solvers::ReadySolvers;
pub(crate) use sources::Source;
pub(crate) use total::{Sum, Total};
