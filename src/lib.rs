//! A pipeline for submit-answer tasks.

mod fault;
mod search;
mod tasks;
mod text;

pub use fault::Fault;
pub use search::{Goal, Meter, Parameter, Search, Stream, Value};
pub use tasks::{Family, Grade, Input, Problem, Rejection, Task};
pub use text::Numbers;
