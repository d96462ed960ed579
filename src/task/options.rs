//! The options that a task declares, and the values that a case gives them.
//!
//! Flags, config keys, help, completions and the checkpoint's hash all follow from the declaration.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::Task;
use crate::Fault;
use crate::search::Value;

/// Something that a task must be told beyond the input's bytes. It is a config key, and a flag of
/// `solve` and `grade`.
#[derive(Clone, Copy, Debug)]
pub struct TaskOption {
    pub(crate) key: &'static str,
    /// None for an option of configs alone.
    pub(crate) flag: Option<&'static str>,
    pub(crate) value_name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) kind: Kind,
    pub(crate) bearing: Bearing,
    /// The value that says no more than leaving the option out, if it is no choice.
    default: Option<&'static str>,
}

/// What an option's value can be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Text,
    Whole,
    Number,
    /// Text that this function accepts.
    Checked(fn(&str) -> Result<(), String>),
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// The flag is repeated; the key holds a list, whose items may be lists of words.
    List,
    /// The flag may be repeated; the key holds one value, or a list.
    Several,
    /// The form of stored answers, as names with their file endings. The first is the default.
    /// On the command line, the ending of the answer's file chooses.
    Format(&'static [(&'static str, &'static str)]),
}

/// What changes when an option does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bearing {
    /// Neither which answers are valid nor what they are worth.
    Nothing,
    /// What an answer is worth, so that a case's progress starts again.
    Worth,
    /// The same, for the three options that have a fixed place in the hashes of format 1.
    WorthAt(usize),
    /// What is proved. The hashes of format 1 leave such an option out.
    Proofs,
}

impl TaskOption {
    const fn new(kind: Kind, key: &'static str, name: &'static str, help: &'static str) -> Self {
        Self {
            key,
            flag: Some(key),
            value_name: name,
            help,
            kind,
            bearing: Bearing::Worth,
            default: None,
        }
    }

    /// An option that takes any text, shown in the help as `--key VALUE_NAME`.
    pub const fn text(key: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self::new(Kind::Text, key, value_name, help)
    }

    /// An option that takes a whole number, 0 or more.
    pub const fn whole(key: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self::new(Kind::Whole, key, value_name, help)
    }

    /// An option that takes any number. Read as a [`Value`], it is exact.
    pub const fn number(key: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self::new(Kind::Number, key, value_name, help)
    }

    /// An option that takes one of these words. Left out or given as the first, it has no value.
    pub const fn choice(
        key: &'static str,
        value_name: &'static str,
        help: &'static str,
        words: &'static [&'static str],
    ) -> Self {
        Self::new(Kind::Choice(words), key, value_name, help)
    }

    /// Says that the option changes neither which answers are valid nor their objectives, so
    /// that a case keeps its progress when it changes.
    pub const fn cosmetic(self) -> Self {
        self.bearing(Bearing::Nothing)
    }

    pub(crate) const fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    #[cfg(feature = "built-in")]
    pub(crate) const fn with_default(self, word: &'static str) -> Self {
        Self { default: Some(word), ..self }
    }

    pub(crate) const fn flag(self, flag: Option<&'static str>) -> Self {
        Self { flag, ..self }
    }

    pub(crate) const fn bearing(self, bearing: Bearing) -> Self {
        Self { bearing, ..self }
    }

    /// Whether the option can take `word`.
    pub(crate) fn accepts(&self, word: &str) -> Result<(), String> {
        match self.kind {
            Kind::Text | Kind::List | Kind::Several => Ok(()),
            Kind::Whole if word.parse::<u64>().is_ok() => Ok(()),
            Kind::Whole => Err(format!("{word:?} is not a whole number, 0 or more")),
            Kind::Number => word.parse::<Value>().map(drop),
            Kind::Checked(check) => check(word),
            Kind::Choice(_) | Kind::Format(_) if self.choices().contains(&word) => Ok(()),
            Kind::Choice(_) | Kind::Format(_) => {
                Err(format!("{word:?} is not one of `{}`", self.choices().join("`, `")))
            }
        }
    }

    /// The words that it takes, the default first, if it takes only some.
    fn choices(&self) -> Vec<&'static str> {
        match self.kind {
            Kind::Choice(words) => words.to_vec(),
            Kind::Format(formats) => formats.iter().map(|&(name, _)| name).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `words` say no more than leaving the option out does.
    pub(crate) fn is_default(&self, words: &[String]) -> bool {
        let default = self.default.or(self.choices().first().copied());
        words.iter().all(|word| default == Some(word))
    }

    fn hashed(&self, words: &[String]) -> Json {
        match self.kind {
            Kind::List => json!(words),
            // One value is hashed as it was when the option took only one.
            Kind::Several if words.len() > 1 => json!(words),
            Kind::Whole => json!(words[0].parse::<u64>().ok()),
            _ => json!(words[0]),
        }
    }
}

/// The values that one case gives its task's options.
#[derive(Clone, Debug, Default)]
pub struct Options {
    given: BTreeMap<&'static str, (TaskOption, Vec<String>)>,
    /// Where a relative path starts: the config's folder.
    pub(crate) folder: PathBuf,
    /// What the command line names as the answer: the file of `-o`, or the one to grade.
    pub(crate) answer: Option<PathBuf>,
    /// Whether that file is to be written, and not only read.
    pub(crate) writes_answer: bool,
    /// Answers are graded or exported, and none is searched for.
    pub(crate) only_describes: bool,
    /// What `--start` names.
    pub(crate) start: Option<PathBuf>,
}

impl Options {
    /// The option's value, if it is given.
    pub fn get<T: FromStr<Err: Display>>(&self, option: &TaskOption) -> Result<Option<T>, Fault> {
        let parsed = self.word(option).map(str::parse).transpose();
        parsed.map_err(|why| Fault::new(format!("`{}`: {why}", option.key)))
    }

    /// The option's value as a path. In a config, it is relative to the config.
    pub fn path(&self, option: &TaskOption) -> Option<PathBuf> {
        self.word(option).map(|word| self.folder.join(word))
    }

    pub(crate) fn word(&self, option: &TaskOption) -> Option<&str> {
        self.list(option).first().map(String::as_str)
    }

    pub(crate) fn list(&self, option: &TaskOption) -> &[String] {
        self.given.get(option.key).map_or(&[], |(_, words)| words)
    }

    pub(crate) fn set(&mut self, option: &TaskOption, words: Vec<String>) -> Result<(), String> {
        words.iter().try_for_each(|word| option.accepts(word))?;
        if !option.is_default(&words) {
            self.given.insert(option.key, (*option, words));
        }
        Ok(())
    }

    /// Chooses the format, if `task` has several, whose ending the file `answer` has.
    pub(crate) fn set_format_of(&mut self, task: &dyn Task, answer: &Path) -> Result<(), String> {
        let ending = answer.extension().unwrap_or_default();
        task.options().iter().try_for_each(|option| {
            let Kind::Format(formats) = option.kind else { return Ok(()) };
            let fitting = formats.iter().filter(|(_, end)| ending.eq_ignore_ascii_case(end));
            self.set(option, fitting.map(|&(name, _)| name.into()).collect())
        })
    }

    /// The ending of the files that answers are stored in.
    pub(crate) fn ending(&self) -> &'static str {
        let chosen = self.given.values().find_map(|(option, words)| match option.kind {
            Kind::Format(formats) => formats.iter().find(|(name, _)| *name == words[0]),
            _ => None,
        });
        chosen.map_or("out", |(_, ending)| ending)
    }

    /// The options that decide what an answer is worth: the three places of format 1, and the rest.
    pub(crate) fn worth(&self) -> ([Json; 3], serde_json::Map<String, Json>) {
        let mut places = [Json::Null, Json::Null, json!([])];
        for (option, words) in self.given.values() {
            if let Bearing::WorthAt(place) = option.bearing {
                places[place] = option.hashed(words);
            }
        }
        (places, self.with_bearing(Bearing::Worth))
    }

    /// The options that are given and have this bearing.
    pub(crate) fn with_bearing(&self, bearing: Bearing) -> serde_json::Map<String, Json> {
        let given = self.given.values().filter(|(option, _)| option.bearing == bearing);
        given.map(|(option, words)| (option.key.into(), option.hashed(words))).collect()
    }
}

/// The option called `key` as `task` declares it, or else whose it is among `tasks`.
pub(crate) fn declared(
    key: &str,
    task: &dyn Task,
    tasks: &[&dyn Task],
) -> Result<&'static TaskOption, String> {
    let own = |task: &dyn Task| task.options().iter().find(|option| option.key == key);
    own(task).ok_or_else(|| {
        let owners = tasks.iter().filter(|other| own(**other).is_some()).map(|other| other.name());
        let owners = Vec::from_iter(owners).join(" and ");
        format!("`{key}` belongs to {owners}, and means nothing to {}", task.name())
    })
}

#[cfg(any(test, fuzzing))]
impl Options {
    /// Those of the keys and values that `task` takes.
    pub(crate) fn of(task: &dyn Task, pairs: &[(&str, &str)]) -> Self {
        let mut options = Self::default();
        for option in task.options() {
            let words = pairs.iter().filter(|(key, _)| *key == option.key);
            options.set(option, words.map(|&(_, word)| word.into()).collect()).unwrap();
        }
        options
    }
}
