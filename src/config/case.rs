//! One checked case.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{inputs, settings};
use crate::search::{Goal, Settings, Value};
use crate::task::{Options, Task};
use crate::tasks::external::{self, Checker, External};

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
    pub(super) kind: Kind,
}

/// Another way to write a path, if it can be written so.
type Spelling<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

pub(super) enum Kind {
    Compiled(&'static dyn Task),
    External(Box<External>),
}

impl Kind {
    pub fn task(&self) -> &dyn Task {
        match self {
            Self::Compiled(task) => *task,
            Self::External(external) => &**external,
        }
    }
}

impl Case {
    pub fn task(&self) -> &dyn Task {
        self.kind.task()
    }

    pub fn goal(&self) -> Goal {
        self.task().goal_under(&self.options)
    }

    pub fn external(&self) -> Option<&External> {
        match &self.kind {
            Kind::Compiled(_) => None,
            Kind::External(external) => Some(external),
        }
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.task().name(), self.name)
    }

    /// All that decides what an answer is worth, the input's text aside. Checkpoints hold its
    /// hash, so the form must stay.
    pub fn rules(&self) -> String {
        self.rules_with(self.external().map_or(&[], |external| &external.checker.command))
    }

    /// The same rules as they could also be written, for an external task: first with the contents
    /// of the checker's files for their paths, and then with other spellings of those paths.
    pub fn respelt_rules(&self) -> Vec<String> {
        let Some(external) = self.external() else { return Vec::new() };
        let (words, contents) =
            (&external.checker.command, external.checker.by_contents(&external.folder));
        let plain = |word: &str| inputs::join(&external.folder, word.as_ref());
        let inner = |word: &str| plain(word).strip_prefix(&external.folder).ok().map(PathBuf::from);
        let spellings: [Spelling; 3] =
            [&inner, &|word| Some(Path::new(".").join(inner(word)?)), &|word| Some(plain(word))];
        let respelt = spellings.map(|spell| {
            let each = words.iter().zip(contents).enumerate().map(|(at, (word, contents))| {
                let is_path = word != contents && (at > 0 || word.contains('/'));
                spell(word).filter(|_| is_path).map_or(word.clone(), |p| p.display().to_string())
            });
            self.rules_with(&Vec::from_iter(each))
        });
        [self.rules_with(contents)].into_iter().chain(respelt).collect()
    }

    fn rules_with(&self, command: &[String]) -> String {
        let ([first, second, third], rest) = self.options.worth();
        let checker = self.external().map(|external| {
            let Checker { protocol, flags, jury, goal, scoring, .. } = &external.checker;
            let plain = serde_json::json!([command, protocol, flags, jury, *goal == Goal::Max]);
            scoring
                .pattern
                .as_ref()
                .map_or(plain.clone(), |p| serde_json::json!([plain, p.as_str()]))
        });
        let rules = serde_json::json!([self.task().name(), first, second, third, checker]);
        if rest.is_empty() { rules } else { serde_json::json!([rules, rest]) }.to_string()
    }

    /// All that decides how the case is searched, but for the solvers' versions. The form must
    /// stay, as for `rules`.
    pub fn method(&self) -> String {
        let solvers = self.external().map(|external| {
            let each = external.solvers.iter().map(|solver| {
                let limit = solver.attempt.map(|limit| limit.as_secs_f64());
                match solver.once {
                    true => serde_json::json!([solver.program.command, limit, "once"]),
                    false => serde_json::json!([solver.program.command, limit]),
                }
            });
            match Vec::from_iter(each) {
                mut sole if sole.len() == 1 => sole.remove(0),
                all => all.into(),
            }
        });
        serde_json::json!([self.seed, self.settings, solvers]).to_string()
    }

    /// Gives a search parameter a value.
    pub fn set(
        &self,
        settings: &mut Settings,
        key: &str,
        value: &toml::Value,
    ) -> Result<(), String> {
        match &self.kind {
            Kind::Compiled(task) => settings::set(settings, task.parameters(), key, value),
            Kind::External(_) => {
                external::check_setting(key, value)?;
                settings.insert(key.into(), value.clone());
                Ok(())
            }
        }
    }

    /// Whether the two may share an answer file.
    pub(super) fn is_same_problem(&self, other: &Self) -> bool {
        inputs::identity(&self.input) == inputs::identity(&other.input)
            && self.rules() == other.rules()
    }
}
