//! The folder that `export` writes into. Nothing in it is replaced unasked, or left half written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::super::Stop;
use crate::Fault;
use crate::export::File;
use crate::os::signals;
use crate::store::AtomicFile;

pub(super) struct Folder<'a> {
    path: &'a Path,
    /// The files of an earlier export, which this one replaces or removes.
    earlier: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    /// Checks that files of these `names` may be written at `path`. Only `force` replaces any.
    pub fn check(path: &'a Path, names: &[PathBuf], force: bool) -> Result<Self, Stop> {
        let paths = Vec::from_iter(names.iter().map(|name| path.join(name)));
        let is_in_the_way = |folder: &&Path| folder.exists() && !folder.is_dir();
        if let Some(file) =
            paths.iter().filter_map(|own| own.parent()).chain([path]).find(is_in_the_way)
        {
            return Err(Stop::usage(format!("{} is a file, but must be a folder", file.display())));
        }
        let earlier =
            Vec::from_iter(paths.into_iter().filter(|own| own.symlink_metadata().is_ok()));
        match &earlier[..] {
            [first, more @ ..] if !force => Err(Stop::usage(format!(
                "{} is already there{}; name another folder, or replace with --force",
                first.display(),
                if more.is_empty() { String::new() } else { format!(", with {} more", more.len()) }
            ))),
            _ => Ok(Self { path, earlier }),
        }
    }

    /// Refuses to replace one of the `inputs`, even by force.
    pub fn spare(&self, inputs: &[PathBuf]) -> Result<(), Stop> {
        let inputs = Vec::from_iter(inputs.iter().filter_map(|input| input.canonicalize().ok()));
        let is_input = |own: &&PathBuf| own.canonicalize().is_ok_and(|own| inputs.contains(&own));
        match self.earlier.iter().find(is_input) {
            Some(input) => Err(Stop::usage(format!(
                "{} is read by this command, so it is not replaced; name another folder",
                input.display()
            ))),
            None => Ok(()),
        }
    }

    /// Writes all the `files`, and removes those of the earlier export that they do not replace.
    pub fn write(self, files: &[File]) -> Result<(), Fault> {
        let paths = Vec::from_iter(files.iter().map(|file| self.path.join(&file.name)));
        let folders = paths.iter().flat_map(|path| path.ancestors().skip(1));
        let new_folders = Vec::from_iter(folders.filter(|folder| !folder.exists()));
        let written = replace_all(&paths, files);
        if written.is_err() {
            // Only an empty folder can be removed.
            new_folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
        }
        written?;
        self.earlier.iter().filter(|path| !paths.contains(path)).try_for_each(|path| {
            fs::remove_file(path)
                .map_err(|why| Fault::at(path, format!("cannot be removed: {why}")))
        })
    }
}

/// No file takes its name until all are written out.
fn replace_all(paths: &[PathBuf], files: &[File]) -> Result<(), Fault> {
    let mut drafts = Vec::new();
    for (path, file) in paths.iter().zip(files) {
        let draft = AtomicFile::claim(path)?;
        match draft.file().write_all(&file.contents).and_then(|()| draft.file().sync_all()) {
            Ok(()) => drafts.push(draft.unsynced()),
            failed => return draft.finish(failed),
        }
    }
    if signals::interrupted() {
        return Err(Fault::new("interrupted; nothing is written"));
    }
    drafts.into_iter().try_for_each(|draft| draft.finish(Ok(())))
}
