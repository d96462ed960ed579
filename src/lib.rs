//! A pipeline for submit-answer tasks.

mod cli;
mod config;
mod fault;
mod os;
mod pipeline;
mod report;
mod search;
mod store;
mod tasks;
mod text;

pub use cli::main;
pub use fault::Fault;
pub use search::{Goal, Meter, Parameter, Search, Stream, Value};
pub use tasks::{Family, Grade, Input, Problem, Rejection, Task};
pub use text::Numbers;
