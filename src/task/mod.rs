//! What a task implements. The tasks themselves, and their list, are in `tasks`.

pub(crate) mod figure;
mod grade;
mod input;
pub(crate) mod options;
mod private;

use std::fs::File;
use std::io;

use rand::SeedableRng;

pub use figure::Figure;
pub(crate) use grade::{Diagnosis, Measures};
pub use grade::{Grade, Points, Rejection};
pub use input::Input;
pub(crate) use input::Notes;
pub use options::{Options, TaskOption};
pub(crate) use private::{PrivateProblem, PrivateTask};

use crate::Fault;
use crate::search::{Goal, Parameter, Search, Stream, Value};

/// A kind of submit-answer problem.
pub trait Task: Send + Sync {
    /// The name in commands and configs.
    fn name(&self) -> &'static str;

    /// Which way the objective is better.
    fn goal(&self) -> Goal;

    /// Reads and checks one input.
    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault>;

    /// What it must be told beyond the input's bytes.
    fn options(&self) -> &'static [TaskOption] {
        &[]
    }

    /// Refuses options that contradict each other, before any input is read.
    fn check(&self, _options: &Options) -> Result<(), Fault> {
        Ok(())
    }

    /// The keys of `[search]`.
    fn parameters(&self) -> &'static [Parameter] {
        &[]
    }

    /// The practice inputs that `gen` can write.
    fn families(&self) -> &'static [Family] {
        &[]
    }

    /// An input and its options, for the examples in the help.
    #[doc(hidden)]
    fn example(&self) -> &'static str {
        "case.in"
    }

    /// The files that `init` writes for it, each a path and its text.
    #[doc(hidden)]
    fn starter_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// All else that only built-in tasks have.
    #[doc(hidden)]
    fn private(&self) -> &dyn PrivateTask {
        &()
    }
}

impl dyn Task + '_ {
    /// Which way the objective is better under these options.
    pub(crate) fn goal_under(&self, options: &Options) -> Goal {
        self.private().goal_under(options).unwrap_or(self.goal())
    }
}

/// The project's files at these paths, for [`Task::starter_files`].
macro_rules! shipped {
    ($($path:literal),*) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path))),)*]
    };
}
pub(crate) use shipped;

/// One input, read and checked.
pub trait Problem: Send + Sync {
    /// Grades the bytes of an answer file, whoever wrote them.
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection>;

    /// Searches until `search` stops running. Offers an answer first, however short the time.
    fn solve(&self, search: &mut Search) -> Result<(), Fault>;

    /// Raise this when you correct a false proof, for all inputs or for those that it could touch.
    /// A stored bound is believed only if it was proved under the same number.
    fn proof_version(&self) -> u32 {
        0
    }

    /// Lines that explain a valid answer, for `grade --verbose`.
    fn explain(&self, _answer: &[u8]) -> Vec<String> {
        Vec::new()
    }

    /// The contest's score for a valid answer. With no value, it tells whether there is a score.
    fn points(&self, _value: Option<&Value>, _bound: Option<&Value>) -> Points {
        Points::Unknown
    }

    /// The points that are full marks. The report advises no more search for a case that has them.
    fn most_points(&self) -> Option<u32> {
        None
    }

    /// Pictures of a valid answer, for the report.
    fn figures(&self, _answer: &[u8]) -> Vec<Figure> {
        Vec::new()
    }

    /// An objective or a bound, as tables show it.
    fn format_value(&self, value: &Value) -> String {
        value.to_string()
    }

    /// An objective in a few words, such as `34 records hold`.
    fn describe_value(&self, value: &Value) -> String {
        format!("objective {}", self.format_value(value))
    }

    /// What can be said of an answer that breaks the rules.
    #[doc(hidden)]
    fn diagnose(&self, _answer: &[u8]) -> Diagnosis {
        Diagnosis::default()
    }

    /// Whether the solver can start from this invalid answer, and mend it.
    #[doc(hidden)]
    fn can_repair(&self, _answer: &[u8]) -> bool {
        false
    }

    /// The answer that the input itself holds under `name`, which may stand for an answer's file.
    #[doc(hidden)]
    fn named_answer(&self, _name: &str) -> Option<Vec<u8>> {
        None
    }

    /// More keys for the JSON, which tell of the input.
    #[doc(hidden)]
    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

    /// Writes the one right answer with no search and no grading, if the task has one.
    #[doc(hidden)]
    fn write_exact(&self, _out: &File) -> Option<io::Result<()>> {
        None
    }

    /// All else that only built-in tasks have.
    #[doc(hidden)]
    fn private(&self) -> &dyn PrivateProblem {
        &()
    }
}

/// A kind of practice input.
pub struct Family {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) write: fn(&mut Stream) -> Vec<u8>,
}

impl Family {
    /// A family called `name`, described in a few words, whose inputs `write` makes.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        write: fn(&mut Stream) -> Vec<u8>,
    ) -> Self {
        Self { name, about, write }
    }

    /// The input that `seed` gives.
    pub(crate) fn input(&self, seed: u64) -> Vec<u8> {
        (self.write)(&mut Stream::seed_from_u64(seed))
    }
}
