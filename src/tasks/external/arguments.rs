//! Placeholders in argument lists. A value always stays inside its one argument.

use std::ffi::OsString;
use std::process::Command;

use super::{External, Instance};
use crate::search::Settings;

/// The placeholders that need no `[search]` key.
pub(crate) const FILLED: [&str; 5] = ["seed", "input", "seconds", "best", "case"];

/// A setting as a program sees it.
pub(crate) fn argument(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Whether `key` and `value` can be a placeholder and its argument.
pub(crate) fn check_setting(key: &str, value: &toml::Value) -> Result<(), String> {
    if FILLED.contains(&key) {
        return Err(format!("{{{key}}} is filled in by ansmith, so `{key}` cannot be a parameter"));
    }
    if value.is_array() || value.is_table() {
        return Err(format!("`{key}` must be one number, word or truth value"));
    }
    Ok(())
}

/// Each `{name}` in `word`, with its offset.
fn placeholders(word: &str) -> impl Iterator<Item = (usize, &str)> {
    word.match_indices('{').filter_map(|(at, _)| {
        let rest = &word[at + 1..];
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?;
        (end > 0 && rest[end..].starts_with('}')).then(|| (at, &rest[..end]))
    })
}

/// Replaces the placeholders that `value` knows, in one pass. Other braces stay as they are.
pub(super) fn fill(word: &str, value: &dyn Fn(&str) -> Option<OsString>) -> OsString {
    let (mut filled, mut done) = (OsString::new(), 0);
    for (at, name) in placeholders(word) {
        if let Some(value) = value(name) {
            filled.extend([word[done..at].into(), value]);
            done = at + name.len() + 2;
        }
    }
    filled.push(&word[done..]);
    filled
}

impl External {
    /// Whether an argument of the solver holds `{name}`.
    pub fn uses(&self, name: &str) -> bool {
        self.solver.iter().flat_map(|word| placeholders(word)).any(|(_, used)| used == name)
    }

    /// The placeholders that `[search]` can fill.
    pub fn parameters(&self) -> Vec<String> {
        let names = self.solver.iter().flat_map(|word| placeholders(word)).map(|(_, name)| name);
        names.filter(|name| !FILLED.contains(name)).map(String::from).collect()
    }

    /// A placeholder that nothing fills, as in `{x}` or `--flag={x}`. Braces elsewhere may belong
    /// to a script.
    pub fn unfilled(&self, settings: &Settings) -> Option<&str> {
        let flags = self.solver.iter().filter(|word| {
            word.starts_with(['{', '-']) && word.ends_with('}') && !word.contains(' ')
        });
        let mut names = flags.flat_map(|word| placeholders(word)).map(|(_, name)| name);
        names.find(|name| !FILLED.contains(name) && !settings.contains_key(*name))
    }
}

impl Instance {
    /// A command that runs in the config's folder. `value` fills what `{input}` and `{case}` leave.
    pub(super) fn command(
        &self,
        words: &[String],
        value: &dyn Fn(&str) -> Option<OsString>,
    ) -> Command {
        let value = |name: &str| match name {
            "input" => Some(self.input.clone().into()),
            "case" => Some(self.case.clone()),
            _ => value(name),
        };
        let mut words = words.iter().map(|word| fill(word, &value));
        let mut program = words.next().unwrap_or_default();
        if program.as_encoded_bytes().contains(&b'/') {
            program = self.task.folder.join(program).into();
        }
        let mut command = Command::new(program);
        command.args(words).current_dir(&self.task.folder);
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_placeholders_are_filled_and_only_once() {
        let value = |name: &str| (name == "a").then(|| "{a} $(x)".into());
        assert_eq!(fill("-{a}{b}{ a}{{a}}{", &value), "-{a} $(x){b}{ a}{{a} $(x)}{");
    }
}
