//! Copies of a solver's files, so that editing or rebuilding it cannot disturb a run.
//!
//! The copies lie in a temporary mirror of the file system, in which every other file and folder
//! is a link to the real one. So a script still finds what lies beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use crate::os::{Scratch, children};

/// A link at the top of the mirror, to its copy of the config's folder.
pub(super) const SHORTCUT: &str = ".config-folder";

/// A larger file is data, and is used in place.
const LARGEST_COPY: u64 = 256 << 20;

/// The most neighbours that are linked in one folder.
const MOST_LINKS: usize = 10_000;

pub(super) struct FrozenFiles {
    /// None if there is nothing to copy.
    mirror: Option<Scratch>,
    /// The real folders that the mirror has as folders of its own.
    mirrored: BTreeSet<PathBuf>,
    /// By the path that names each file.
    copies: BTreeMap<PathBuf, FileCopy>,
    edited: AtomicBool,
}

struct FileCopy {
    real: PathBuf,
    /// The stamps of the real file and of the copy, when it was made.
    stamps: [Stamp; 2],
}

/// Changes when a file does.
type Stamp = Option<(u64, u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let facts = fs::metadata(path).ok()?;
    Some((facts.ino(), facts.len(), facts.modified().ok()?))
}

impl FrozenFiles {
    pub fn new<'a>(folder: &Path, files: impl Iterator<Item = &'a PathBuf>) -> io::Result<Self> {
        let (mirrored, copies, edited) = Default::default();
        let mut frozen = Self { mirror: None, mirrored, copies, edited };
        let files = Vec::from_iter(files.filter_map(|file| Some((file, to_copy(file, folder)?))));
        if files.is_empty() {
            return Ok(frozen);
        }
        frozen.mirror = Some(Scratch::new()?);

        let parents = files.iter().filter_map(|(_, real)| real.parent()).chain([folder]);
        frozen.mirrored = parents.flat_map(Path::ancestors).map(PathBuf::from).collect();
        frozen.mirrored.iter().try_for_each(|real| fs::create_dir_all(frozen.inside(real)))?;
        for (named, real) in &files {
            let (copy, before) = (frozen.inside(real), stamp(real));
            // One that cannot be read, or not be run from here, is used in place.
            let made = copy.exists() || fs::copy(real, &copy).is_ok();
            if !made || children::may_run(real) && !children::may_run(&copy) {
                _ = fs::remove_file(&copy);
                continue;
            }
            // Compiled Python, make and the like go by a file's time.
            _ = before.map(|(.., time)| File::open(&copy).map(|copy| copy.set_modified(time)));
            let stamps = [before, stamp(&copy)];
            frozen.copies.insert(named.into(), FileCopy { real: real.clone(), stamps });
        }
        symlink(frozen.inside(folder), frozen.inside(SHORTCUT.as_ref()))?;
        for real in &frozen.mirrored {
            let entries = fs::read_dir(real).into_iter().flatten().flatten().take(MOST_LINKS);
            // The copies and the mirror's own folders are there already.
            entries.for_each(|entry| _ = symlink(entry.path(), frozen.inside(&entry.path())));
        }
        Ok(frozen)
    }

    pub fn copy_of(&self, file: &Path) -> Option<PathBuf> {
        self.copies.get(file).map(|copy| self.inside(&copy.real))
    }

    /// The copy of the file that a command calls `word`. Its path gains no spaces from the folders
    /// above, since a script may use it unquoted.
    pub fn plain_copy_of(&self, file: &Path, word: &Path) -> Option<String> {
        let (copy, short) = (self.copy_of(file)?, self.inside(SHORTCUT.as_ref()).join(word));
        let is_plain = copy.to_str().is_some_and(|path| !path.contains([' ', '\t', '*', '?', '[']));
        let is_same = || fs::canonicalize(&short).ok() == fs::canonicalize(&copy).ok();
        let path = if !is_plain && is_same() { &short } else { &copy };
        PathBuf::from_iter(path.components()).to_str().map(String::from)
    }

    /// What the copies' paths have before the real ones.
    pub fn root(&self) -> Option<&str> {
        self.mirror.as_ref()?.path().to_str()
    }

    /// Whether a real file has ever been seen to differ from its copy.
    pub fn any_is_edited(&self) -> bool {
        let differs = self.copies.values().any(|copy| stamp(&copy.real) != copy.stamps[0]);
        self.edited.fetch_or(differs, Relaxed) || differs
    }

    /// Gives the real folders what the solver has written in the mirror, but never over a file
    /// that somebody else has written. Returns the named files whose copies it changed.
    pub fn hand_back(&self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (named, FileCopy { real, stamps }) in &self.copies {
            if stamp(&self.inside(real)) != stamps[1] {
                changed.push(named.clone());
                if stamp(real) == stamps[0] {
                    _ = fs::copy(self.inside(real), real);
                }
            }
        }
        self.mirrored.iter().for_each(|real| self.copy_new(real));
        changed
    }

    fn copy_new(&self, folder: &Path) {
        for entry in fs::read_dir(self.inside(folder)).into_iter().flatten().flatten() {
            let (real, Ok(kind)) = (folder.join(entry.file_name()), entry.file_type()) else {
                continue;
            };
            let is_ours =
                || self.mirrored.contains(&real) || self.copies.values().any(|c| c.real == real);
            if kind.is_symlink() || real.symlink_metadata().is_ok() || is_ours() {
                continue;
            } else if kind.is_file() {
                _ = fs::copy(entry.path(), real);
            } else if kind.is_dir() && fs::create_dir(&real).is_ok() {
                self.copy_new(&real);
            }
        }
    }

    /// The place of a real path in the mirror.
    pub fn inside(&self, real: &Path) -> PathBuf {
        let root = self.mirror.as_ref().map_or("/".as_ref(), Scratch::path);
        root.join(real.strip_prefix("/").unwrap_or(real))
    }
}

/// The real path of `file`, unless it is better used in place: a link out of the project, such as
/// a virtual environment's Python, needs both of its places.
fn to_copy(file: &Path, folder: &Path) -> Option<PathBuf> {
    let (real, facts) = (fs::canonicalize(file).ok()?, fs::metadata(file).ok()?);
    let leads_out = file.is_symlink() && !real.starts_with(folder.parent().unwrap_or(folder));
    let is_privileged = facts.mode() & 0o6000 != 0;
    let is_plain = facts.is_file() && (1..=LARGEST_COPY).contains(&facts.len());
    (is_plain && !leads_out && !is_privileged).then_some(real)
}
