//! Placeholders in argument lists. A value always stays inside its one argument.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::os::children;

/// The placeholders that need no `[search]` key.
pub(crate) const FILLED: [&str; 5] = ["seed", "input", "seconds", "best", "case"];

/// The file that a program writes, unless `[search]` has a key of this name.
pub(crate) const OUTPUT: &str = "output";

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

/// The names of the placeholders in a command.
pub(super) fn names<'a>(
    words: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = &'a str> {
    words.into_iter().flat_map(|word| placeholders(word)).map(|(_, name)| name)
}

/// The placeholders that surely are some, as in `{x}` or `--flag={x}`. Braces elsewhere may
/// belong to a script.
pub(super) fn sure_names<'a>(
    words: impl Iterator<Item = &'a String>,
) -> impl Iterator<Item = &'a str> {
    let flags = words
        .filter(|word| word.starts_with(['{', '-']) && word.ends_with('}') && !word.contains(' '));
    flags.flat_map(|word| placeholders(word)).map(|(_, name)| name)
}

/// Whether the command has `{output}`, and not just a shell's `${output}`.
pub(super) fn has_output<'a>(words: impl IntoIterator<Item = &'a String>) -> bool {
    let is_ours = |word: &str, (at, name)| name == OUTPUT && !word[..at].ends_with('$');
    words.into_iter().any(|word| placeholders(word).any(|found| is_ours(word, found)))
}

/// A command that runs in `folder`, with the placeholders that `value` knows filled in.
pub(super) fn command(
    words: &[String],
    folder: &Path,
    value: &dyn Fn(&str) -> Option<OsString>,
) -> Command {
    let mut words = words.iter().map(|word| fill(word, value));
    let mut program = words.next().unwrap_or_default();
    if program.as_encoded_bytes().contains(&b'/') {
        program = PathBuf::from_iter(folder.join(program).components()).into();
    }
    let mut command = Command::new(program);
    command.args(words).current_dir(folder);
    command
}

/// The file that an argument names, as in `file` or `--flag=file`, with the flag before it.
pub(super) fn named_file<'a>(word: &'a str, folder: &Path) -> (&'a str, PathBuf) {
    let flag = word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1);
    (&word[..flag], folder.join(&word[flag..]))
}

/// The file that a command's first word runs.
pub(super) fn program_file(word: &str, folder: &Path) -> Option<PathBuf> {
    if word.contains('/') {
        return Some(folder.join(word));
    }
    let search_path = std::env::var_os("PATH")?;
    let mut candidates = std::env::split_paths(&search_path).map(|bin| folder.join(bin).join(word));
    candidates.find(|path| path.is_file() && children::may_run(path))
}

/// For each word of a command, the file that it names, if there is one.
pub(super) fn files(words: &[String], folder: &Path) -> Vec<Option<PathBuf>> {
    let file = |(at, word): (usize, &String)| match at {
        0 => program_file(word, folder),
        _ => Some(named_file(word, folder).1),
    };
    words.iter().enumerate().map(|word| file(word).filter(|path| path.is_file())).collect()
}

/// The arguments that each case fills in.
pub(crate) struct CaseArguments {
    /// The config's folder, where all programs run. Like the input's path, it is absolute.
    pub folder: PathBuf,
    pub input: PathBuf,
    pub case: OsString,
    /// The case is a seed, from which a tester makes the input.
    pub is_seed: bool,
}

impl CaseArguments {
    pub(super) fn value(&self, name: &str) -> Option<OsString> {
        match name {
            "input" => Some(self.input.clone().into()),
            "case" => Some(self.case.clone()),
            _ => None,
        }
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
