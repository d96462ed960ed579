//! The files that a `sources` key names.

use std::path::{Path, PathBuf};

use super::file::{Loose, Source};
use super::inputs;
use crate::Fault;

/// The files below the absolute `folder` that `globs` match, or that lie in the folders that they
/// name. Those in `outputs` are left out.
pub(super) fn find(
    source: &Source,
    globs: Option<&Loose>,
    folder: &Path,
    outputs: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>, Fault> {
    let Some(globs) = globs else { return Ok(Vec::new()) };
    let (fault, mut files) = (|why| source.fault(globs.span(), why), Vec::new());
    for glob in source.strings("sources", globs)? {
        let found = match folder.join(&glob).is_dir() {
            true => inputs::find(&folder.join(&glob), "**/*"),
            false => inputs::find(folder, &glob),
        };
        let found = found.map_err(fault)?;
        if !found.iter().any(|file| file.exists()) {
            warnings.push(fault(format!("`sources`: {glob:?} matches no file")).to_string());
        }
        files.extend(found);
    }
    // A glob as wide as `**/*` must not make a new version of every new answer.
    let answers = inputs::identity(outputs);
    files.retain(|file| !file.starts_with(&answers) || folder.starts_with(&answers));
    Ok(files)
}
