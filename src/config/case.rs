//! One checked case.

use std::path::PathBuf;
use std::time::Duration;

use super::{Solvers, inputs};
use crate::search::{Goal, Settings, Value};
use crate::task::{Options, Task};

/// One input, with all that is needed to search it and store its answer.
pub(crate) struct Case {
    pub name: String,
    /// The path of its config.
    pub config: PathBuf,
    pub input: PathBuf,
    pub output: PathBuf,
    /// The config's own answer file, where the command line names another folder.
    pub home: Option<PathBuf>,
    pub time: Duration,
    pub seed: u64,
    pub target: Option<Value>,
    pub practice: bool,
    /// The answer's name in the submission. `{number}` stays in it if the case's name has none.
    pub pack_name: String,
    pub options: Options,
    pub settings: Settings,
    /// The search parameters that there are, and those that the case's own table sets.
    pub parameters: Vec<String>,
    pub pinned: Vec<String>,
    /// The names of the first numbers of its input.
    pub features: Vec<String>,
    pub(super) solvers: Box<dyn Solvers>,
}

impl Case {
    pub fn task(&self) -> &dyn Task {
        self.solvers.task()
    }

    pub fn goal(&self) -> Goal {
        self.task().goal_under(&self.options)
    }

    pub fn solvers(&self) -> &dyn Solvers {
        &*self.solvers
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.task().name(), self.name)
    }

    /// All that decides what an answer is worth, the input's text aside. Checkpoints hold its
    /// hash, so the form must stay.
    pub fn rules(&self) -> String {
        self.rules_with(self.solvers.checker())
    }

    /// The same rules with each other spelling of a checker, that by its files' contents first.
    pub fn respelt_rules(&self) -> Vec<String> {
        self.solvers.respelt_checker().into_iter().map(|checker| self.rules_with(checker)).collect()
    }

    fn rules_with(&self, checker: serde_json::Value) -> String {
        let ([first, second, third], rest) = self.options.worth();
        let rules = serde_json::json!([self.task().name(), first, second, third, checker]);
        if rest.is_empty() { rules } else { serde_json::json!([rules, rest]) }.to_string()
    }

    /// All that decides how the case is searched, but for the solvers' versions. The form must
    /// stay, as for `rules`.
    pub fn method(&self) -> String {
        serde_json::json!([self.seed, self.settings, self.solvers.calls()]).to_string()
    }

    /// Gives a search parameter a value.
    pub fn set(
        &self,
        settings: &mut Settings,
        key: &str,
        value: &toml::Value,
    ) -> Result<(), String> {
        self.solvers.set(settings, key, value)
    }

    /// Whether the two may share an answer file.
    pub(super) fn is_same_problem(&self, other: &Self) -> bool {
        inputs::identity(&self.input) == inputs::identity(&other.input)
            && self.rules() == other.rules()
    }
}
