//! A config as it is written, with the place of every value.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

use super::settings::unknown;
use crate::os::Contents;
use crate::search::{Goal, Value};
use crate::task::Task;
use crate::tasks::external::Protocol;
use crate::{Fault, text};

/// A value that may be written in more than one way.
pub(super) type Loose = Spanned<toml::Value>;

/// The keys of a config, or of one of its `[case.NAME]` tables.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(super) struct Keys {
    pub task: Option<Spanned<String>>,
    pub inputs: Option<Loose>,
    pub seeds: Option<Loose>,
    pub outputs: Option<PathBuf>,
    pub time: Option<Loose>,
    pub seed: Option<u64>,
    pub target: Option<Loose>,
    pub practice: Option<Loose>,
    pub pack_name: Option<Spanned<String>>,
    pub kept_megabytes: Option<u64>,
    /// These two are for a task in Rust. An external one has them in its own tables.
    pub features: Option<Loose>,
    pub sources: Option<Loose>,
    /// The keys that tasks declare.
    #[serde(skip)]
    pub options: BTreeMap<&'static str, Loose>,
    pub search: BTreeMap<Spanned<String>, toml::Value>,
    pub tune: BTreeMap<Spanned<String>, toml::Value>,
    pub external: ExternalKeys,
    pub solvers: BTreeMap<Spanned<String>, SolverKeys>,
    pub case: BTreeMap<Spanned<String>, Keys>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(super) struct ExternalKeys {
    pub solver: Option<Loose>,
    pub checker: Option<Loose>,
    pub tester: Option<Loose>,
    pub protocol: Option<Protocol>,
    pub goal: Option<Goal>,
    pub attempt: Option<Loose>,
    pub strict: Option<bool>,
    pub features: Option<Loose>,
    pub jury: Option<String>,
    pub checker_flags: Option<Vec<String>>,
    pub checker_time: Option<Loose>,
    pub score_pattern: Option<Loose>,
    pub invalid_scores: Option<Vec<Loose>>,
    pub ties: Option<Ties>,
    pub visualizer: Option<Loose>,
    pub picture: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(super) struct SolverKeys {
    pub command: Option<Loose>,
    pub env: BTreeMap<Spanned<String>, Loose>,
    pub build: Option<Loose>,
    pub sources: Option<Loose>,
    pub once: Option<bool>,
    pub only: Option<Loose>,
    pub attempt: Option<Loose>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ties {
    Keep,
    Replace,
}

impl Keys {
    /// Reads a config, in which the `declared` keys are tasks' options.
    pub fn read(
        mut top: Spanned<DeTable>,
        declared: &[&'static str],
    ) -> Result<Self, toml::de::Error> {
        let take = |table: &mut DeTable| {
            // An option is spelt as its flag is, or with underscores as the other keys are.
            let given = declared.iter().filter_map(|&key| {
                Some((key, table.remove(key).or_else(|| table.remove(&*key.replace('-', "_")))?))
            });
            let read =
                |(key, value)| Ok((key, Loose::deserialize(ValueDeserializer::from(value))?));
            given.map(read).collect::<Result<BTreeMap<_, _>, toml::de::Error>>()
        };
        let mut of_cases = BTreeMap::new();
        if let Some(DeValue::Table(cases)) = top.get_mut().get_mut("case").map(Spanned::get_mut) {
            for (name, own) in cases.iter_mut() {
                if let DeValue::Table(own) = own.get_mut() {
                    of_cases.insert(name.get_ref().to_string(), take(own)?);
                }
            }
        }
        let options = take(top.get_mut())?;
        let mut keys = Self { options, ..Self::deserialize(Deserializer::from(top))? };
        for (name, own) in &mut keys.case {
            own.options = of_cases.remove(name.get_ref()).unwrap_or_default();
        }
        Ok(keys)
    }
}

/// A config's text, with plain line ends.
pub(super) struct Source {
    pub text: String,
    pub had_crlf: bool,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let bytes = Contents::open(path)?;
        let bytes = text::decode(&bytes);
        let text = str::from_utf8(&bytes).map_err(|error| {
            text::fault_at(&bytes, error.valid_up_to(), "this is not UTF-8; save the file as UTF-8")
        })?;
        let line_end = if text.contains('\n') { "" } else { "\n" };
        Ok(Self { had_crlf: text.contains("\r\n"), text: text.replace('\r', line_end) })
    }

    pub fn keys(&self, tasks: &[&dyn Task]) -> Result<Keys, Fault> {
        let declared = Vec::from_iter(tasks.iter().flat_map(|t| t.options()).map(|o| o.key));
        DeTable::parse(&self.text).and_then(|table| Keys::read(table, &declared)).map_err(|error| {
            let span = error.span().unwrap_or_default();
            // serde names the unknown word and then the known ones, each between backticks.
            let mut words = error.message().split('`');
            let cause = match (words.next(), words.next()) {
                (Some("unknown field "), Some(key)) => {
                    unknown("key", key, words.skip(1).step_by(2).chain(declared))
                }
                _ => match self.line(span.start) {
                    "" => error.message().into(),
                    line => format!("{} in {}", error.message(), text::quote(line.as_bytes())),
                },
            };
            self.fault(
                span,
                cause.replace("u64", "a whole number").replace("usize", "a whole number"),
            )
        })
    }

    pub fn fault(&self, span: Range<usize>, cause: impl Display) -> Fault {
        text::fault_at(self.text.as_bytes(), span.start.min(self.text.len()), cause)
    }

    /// A string's contents, or any other value as it is written.
    pub fn word(&self, value: &Loose) -> String {
        let written = || self.text[value.span()].replace('_', "");
        value.get_ref().as_str().map_or_else(written, String::from)
    }

    /// A number with every decimal that was written.
    pub fn exact(&self, key: &str, value: Option<&Loose>) -> Result<Option<Value>, Fault> {
        self.parsed(key, value, str::parse)
    }

    pub fn parsed<T>(
        &self,
        key: &str,
        value: Option<&Loose>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Fault> {
        let read = |value: &Loose| {
            parse(&self.word(value))
                .map_err(|why| self.fault(value.span(), format!("`{key}`: {why}")))
        };
        value.map(read).transpose()
    }

    /// One string, or a list of them.
    pub fn strings(&self, key: &str, value: &Loose) -> Result<Vec<String>, Fault> {
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), |a| a);
        let strings: Option<_> = items.iter().map(|item| item.as_str().map(String::from)).collect();
        strings
            .ok_or_else(|| self.fault(value.span(), format!("`{key}` must hold only quoted text")))
    }

    fn line(&self, offset: usize) -> &str {
        let start =
            self.text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |n| n + 1);
        self.text[start..].lines().next().unwrap_or_default().trim()
    }
}
