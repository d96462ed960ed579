//! The solvers' source files as each recorded run had them. A file is stored under the hash of its
//! contents, so once for all the versions and configs that share it.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{AtomicFile, state};
use crate::Fault;
use crate::os::Contents;

/// A larger file is data, and is not kept.
const LARGEST_SOURCE: u64 = 16 << 20;

/// By their paths from the config's folder or, if some lie outside it, from the nearest folder
/// above that holds them all.
pub(crate) type SourceList = BTreeMap<String, SourceFile>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    hash: String,
    executable: bool,
}

/// The sources that one output folder keeps.
pub(crate) struct Sources(PathBuf);

impl Sources {
    pub fn new(outputs: &Path) -> Self {
        Self(state::path(outputs, "sources"))
    }

    /// Keeps `files`: each an absolute path with no `..`, and the place to read it from. `folder`
    /// is the config's.
    pub fn keep(
        &self,
        folder: &Path,
        files: &[(PathBuf, PathBuf)],
        warn: &dyn Fn(String),
    ) -> SourceList {
        let holds_all = |root: &&Path| files.iter().all(|(path, _)| path.starts_with(root));
        let root = folder.ancestors().find(holds_all).unwrap_or(folder);
        let kept = files.iter().filter(|(_, place)| place.is_file()).filter_map(|(path, place)| {
            let name = path.strip_prefix(root).ok()?.to_string_lossy().into_owned();
            let unkept = |why| warn(format!("the source {name} is not kept: {why}"));
            let file = self.keep_one(place).map_err(unkept).ok()?;
            Some((name, file))
        });
        kept.collect()
    }

    fn keep_one(&self, place: &Path) -> Result<SourceFile, Fault> {
        let facts = fs::metadata(place).map_err(|error| Fault::new(error.to_string()))?;
        if facts.len() > LARGEST_SOURCE {
            return Err(Fault::new("it is larger than the limit of 16 MiB"));
        }
        let contents = Contents::copy(place)?;
        let hash = super::fingerprint(&[&contents]);
        if self.contents(&hash).is_none() {
            AtomicFile::claim(&self.0.join(&hash))?.replace(&contents)?;
        }
        Ok(SourceFile { hash, executable: facts.permissions().mode() & 0o100 != 0 })
    }

    /// Writes the files of `list` into `folder`. It writes none if one is lost, or if one would
    /// replace a file whose contents are not kept here too.
    pub fn check_out(&self, list: &SourceList, folder: &Path) -> Result<(), Fault> {
        let mut files = Vec::new();
        for (name, SourceFile { hash, executable }) in list {
            let is_inside = Path::new(name).components().all(|c| matches!(c, Component::Normal(_)));
            let lost = || Fault::at(&self.0, format!("the copy of {name} is damaged or gone"));
            let contents = self.contents(hash).filter(|_| is_inside).ok_or_else(lost)?;
            let path = folder.join(name);
            let is_kept = |old: Vec<u8>| self.contents(&super::fingerprint(&[&old])).is_some();
            if path.symlink_metadata().is_ok() && !Contents::stored(&path).is_ok_and(is_kept) {
                let cause = "would be replaced, and no run has kept it; nothing is written";
                return Err(Fault::at(&path, cause));
            }
            files.push((path, contents, executable));
        }
        files.into_iter().try_for_each(|(path, contents, executable)| {
            AtomicFile::claim(&path)?.replace(&contents)?;
            if let (true, Ok(facts)) = (executable, fs::metadata(&path)) {
                let mode = facts.permissions().mode();
                // Whoever may read it may run it. Not every file system has modes.
                _ = fs::set_permissions(&path, Permissions::from_mode(mode | (mode & 0o444) >> 2));
            }
            Ok(())
        })
    }

    /// None unless they are there, and whole.
    fn contents(&self, hash: &str) -> Option<Vec<u8>> {
        let contents = Contents::stored(&self.0.join(hash)).ok()?;
        (super::fingerprint(&[&contents]) == hash).then_some(contents)
    }
}
