//! A pipeline for submit-answer tasks: it searches in parallel, grades every answer, and keeps
//! the best through any interruption.
//!
//! The library is for adding a task in Rust. Implement [`Task`] and [`Problem`], hand the task to
//! [`main`], and the program has every command of `ansmith`: configs, resuming, tuning, merging,
//! the report and the submission.
//!
//! ```no_run
//! use ansmith::{Fault, Goal, Grade, Input, Numbers, Problem, Rejection, Search, Task, Value};
//!
//! /// Name the largest number that is at most the input's.
//! struct Largest;
//! struct Limit(u64);
//!
//! impl Task for Largest {
//!     fn name(&self) -> &'static str {
//!         "largest"
//!     }
//!
//!     fn goal(&self) -> Goal {
//!         Goal::Max
//!     }
//!
//!     fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
//!         Ok(Box::new(Limit(Numbers::new(input.text()).next("the limit", 0..=1000)?)))
//!     }
//! }
//!
//! impl Problem for Limit {
//!     fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
//!         let number = Numbers::new(answer).next("the number", 0..=self.0)?;
//!         Ok(Grade::new(Value::whole(number)))
//!     }
//!
//!     fn solve(&self, search: &mut Search) -> Result<(), Fault> {
//!         search.prove(Value::whole(self.0));
//!         search.offer(Value::whole(self.0), "reading", format!("{}\n", self.0).into_bytes());
//!         Ok(())
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     ansmith::main(&[&Largest])
//! }
//! ```
//!
//! `examples/partition.rs` has a parallel search with a parameter and a warm start, and
//! `examples/tour.rs` has options, a second file, measures, points and a picture.

#![warn(missing_docs)]
// The shared modules hold some items that only the built-in tasks use.
#![cfg_attr(not(feature = "built-in"), allow(dead_code, unused_imports, unused_macros))]

mod cli;
mod config;
#[cfg(feature = "built-in")]
mod export;
mod fault;
#[cfg(all(any(test, fuzzing), feature = "built-in"))]
#[doc(hidden)]
pub mod hostile;
#[cfg(feature = "built-in")]
mod map;
mod os;
mod pipeline;
mod report;
mod search;
mod sets;
mod store;
mod task;
mod tasks;
mod text;

pub use cli::main;
pub use fault::Fault;
pub use search::{Goal, Meter, Parameter, Search, Stream, Value};
pub use task::{
    Family, Figure, Grade, Input, Options, Points, Problem, Rejection, Task, TaskOption,
};
pub use text::Numbers;
