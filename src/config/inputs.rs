//! Finding input files. A name that exists is taken literally, even if it has brackets.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::text;

/// The files that `pattern` names below `base`, in natural order. A name with no wildcard is
/// listed even if it is missing, a pipe or a device.
pub(super) fn find(base: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    let mut found = vec![base.to_path_buf()];
    for part in Path::new(pattern).components() {
        let name = part.as_os_str().to_string_lossy();
        let mut next = Vec::new();
        for folder in found {
            if name == "**" {
                descend(folder, &mut next);
            } else if !is_wild(&name) || folder.join(part).exists() {
                next.push(join(&folder, part.as_ref()));
            } else {
                let wanted = Pattern::new(&name).map_err(|e| format!("{pattern:?}: {}", e.msg))?;
                next.extend(entries(&folder).filter(|entry| matches(&wanted, entry)));
            }
        }
        found = next;
    }
    found.retain(|path| !path.is_dir() && (!is_wild(pattern) || path.symlink_metadata().is_ok()));
    // Nobody may ever write to a pipe that a wildcard happens to match.
    found.retain(|path| !is_wild(pattern) || path.is_file() || !path.exists());
    found.sort_by_cached_key(|path| text::natural(&path.to_string_lossy()));
    Ok(found)
}

/// `base` and then `path`, without the detours of `.` and `..` where that names the same place.
pub(super) fn join(base: &Path, path: &Path) -> PathBuf {
    let mut joined = base.to_path_buf();
    for part in path.components() {
        let plain = || joined.file_name().is_some() && !joined.is_symlink();
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain() => _ = joined.pop(),
            _ => joined.push(part),
        }
    }
    joined
}

/// The same for any two paths to one file, whether or not it exists yet.
pub(super) fn identity(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = |folder: &Path| {
        Some(join(&fs::canonicalize(folder).ok()?, path.strip_prefix(folder).ok()?))
    };
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

/// The [`identity`] of many files, with that of each folder worked out once.
#[derive(Default)]
pub(super) struct Identities(HashMap<PathBuf, PathBuf>);

impl Identities {
    pub fn of(&mut self, path: &Path) -> PathBuf {
        match path.parent().zip(path.file_name()).filter(|_| !path.is_symlink()) {
            Some((folder, name)) => {
                let real = || identity(&Path::new(".").join(folder));
                self.0.entry(folder.into()).or_insert_with(real).join(name)
            }
            None => identity(path),
        }
    }
}

/// Whether the case called `name` is `pattern`, or matches it as a glob.
pub(super) fn name_matches(pattern: &str, name: &str) -> bool {
    pattern == name || Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

fn is_wild(pattern: &str) -> bool {
    pattern.contains(['*', '?', '['])
}

/// As in a shell, a wildcard skips hidden files.
fn matches(pattern: &Pattern, path: &Path) -> bool {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    pattern.matches_with(&path.file_name().unwrap_or_default().to_string_lossy(), options)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    listing.map(|entry| folder.join(entry.file_name()))
}

/// `folder` and all below it, but for hidden folders and symbolic links.
fn descend(folder: PathBuf, all: &mut Vec<PathBuf>) {
    let hidden = |path: &Path| path.file_name().is_some_and(|n| n.as_encoded_bytes()[0] == b'.');
    let below =
        entries(&folder).filter(|path| path.is_dir() && !path.is_symlink() && !hidden(path));
    below.for_each(|inner| descend(inner, all));
    all.push(folder);
}
