//! A pipeline for submit-answer tasks: it searches in parallel, grades every answer, and keeps
//! the best through any interruption.
//!
//! The library is for adding a task in Rust. Implement [`Task`] and [`Problem`], hand the task to
//! [`main`], and the program has every command of `ansmith`: configs, resuming, tuning, merging,
//! the report and the submission. For a search, describe a state and its moves as a [`Model`], and
//! call [`anneal`].
//!
//! ```no_run
//! use ansmith::*;
//!
//! /// Split some numbers into two heaps, with sums as equal as can be.
//! struct Split;
//!
//! /// The numbers, with those of one heap negative.
//! #[derive(Clone)]
//! struct Heaps(Vec<i32>);
//!
//! impl Task for Split {
//!     fn name(&self) -> &'static str {
//!         "split"
//!     }
//!
//!     fn goal(&self) -> Goal {
//!         Goal::Min
//!     }
//!
//!     fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
//!         let mut numbers = Numbers::new(input.text());
//!         let count = numbers.next("the count", 1..=1000)?;
//!         let sizes = (0..count).map(|_| Ok(numbers.next("a number", 0..=1_000_000)? as i32));
//!         Ok(Box::new(Heaps(sizes.collect::<Result<_, Fault>>()?)))
//!     }
//! }
//!
//! impl Heaps {
//!     fn with_signs(&self, answer: &[u8]) -> Result<Self, Fault> {
//!         let mut heaps = Numbers::new(answer);
//!         let signed = self.0.iter().map(|size| Ok([-size, *size][heaps.index("a heap", 2)?]));
//!         signed.collect::<Result<_, _>>().map(Self)
//!     }
//! }
//!
//! impl Problem for Heaps {
//!     fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
//!         Ok(Grade::new(Value::real(self.with_signs(answer)?.score())))
//!     }
//!
//!     fn solve(&self, search: &mut Search) -> Result<(), Fault> {
//!         let stored = search.start().map(|answer| self.with_signs(answer)).transpose()?;
//!         anneal(search, stored.unwrap_or(self.clone()))
//!     }
//! }
//!
//! impl Model for Heaps {
//!     fn moves(&self) -> Vec<Move<Self>> {
//!         vec![Move::new("change heaps", |heaps, turn| {
//!             let (item, sum) = (turn.below(heaps.0.len()), heaps.0.iter().sum::<i32>());
//!             if turn.accept(f64::from((sum - 2 * heaps.0[item]).abs() - sum.abs())) {
//!                 heaps.0[item] *= -1;
//!             }
//!         })]
//!     }
//!
//!     fn score(&self) -> f64 {
//!         self.0.iter().sum::<i32>().abs().into()
//!     }
//!
//!     fn answer(&self) -> Vec<u8> {
//!         self.0.iter().flat_map(|&size| if size < 0 { *b"0\n" } else { *b"1\n" }).collect()
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     ansmith::main(&[&Split])
//! }
//! ```
//!
//! `ansmith init DIR --rust` makes a project to start from, and `docs/models.md` walks through it
//! and the other examples.

#![warn(missing_docs)]
// The shared modules hold some items that only the built-in tasks use.
#![cfg_attr(not(feature = "built-in"), allow(dead_code, unused_imports, unused_macros))]

mod anneal;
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

pub use anneal::{ANNEALING, Journaled, Model, Move, Turn, anneal};
pub use cli::main;
pub use fault::Fault;
/// The version of `rand` whose traits [`Stream`] and [`Turn`] implement.
pub use rand;
pub use search::{Goal, Meter, Parameter, Search, Stream, Value};
pub use task::{
    Family, Figure, Grade, Input, Options, Points, Problem, Rejection, Task, TaskOption,
};
pub use text::Numbers;
