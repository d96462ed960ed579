//! A solver's files: their version, their build, and the copy that a run uses.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::arguments;
use super::frozen::{FrozenFiles, SHORTCUT};
use super::process::Process;
use crate::Fault;
use crate::os::{children, signals};

/// What a solver runs. All the cases of a config share one.
pub(crate) struct Program {
    /// The config's folder. It is absolute.
    pub folder: PathBuf,
    pub command: Vec<String>,
    /// Variables on top of this program's own. Their values may hold placeholders.
    pub env: BTreeMap<String, String>,
    pub build: Option<Vec<String>>,
    pub sources: Vec<PathBuf>,
    /// The config's output folder, which keeps the record of its builds.
    pub outputs: PathBuf,
    /// Arguments that name a file which the solver writes, and which is no part of it.
    pub written: BTreeSet<String>,
    pub state: ProgramState,
}

#[derive(Default)]
pub(crate) struct ProgramState {
    files_hash: OnceLock<String>,
    version: OnceLock<String>,
    frozen: OnceLock<Frozen>,
}

struct Frozen {
    files: FrozenFiles,
    /// For each word of the command, the file that it named then.
    named: Vec<Option<PathBuf>>,
    /// The command with the copies in place of the files: for the config's folder, and for its
    /// place among the copies.
    commands: [Vec<String>; 2],
}

impl Program {
    /// A hash of its files, its other arguments and its variables.
    pub fn version(&self) -> &str {
        self.state.version.get_or_init(|| {
            let words = self.command.iter().zip(self.named_files());
            let literals = Vec::from_iter(words.map(|(word, file)| file.is_none().then_some(word)));
            let parts = serde_json::json!([self.files_hash(), literals, self.env]).to_string();
            format!("{:08x}", xxhash_rust::xxh3::xxh3_64(parts.as_bytes()) as u32)
        })
    }

    /// A hash of the program, the files that the command names, and the sources: as they were
    /// frozen, or else as they were at the first call. Checkpoints hold it, so the form must stay.
    pub fn files_hash(&self) -> &str {
        self.state.files_hash.get_or_init(|| {
            let named = self.named_files();
            let files = named.iter().flatten().chain(&self.sources);
            format!("{:08x}", hash_files(files.map(|file| self.frozen_copy(file))) as u32)
        })
    }

    /// The command and any variables, in the form that checkpoints hold a hash of.
    pub fn call(&self) -> serde_json::Value {
        match self.env.is_empty() {
            true => serde_json::json!(self.command),
            false => serde_json::json!([self.command, self.env]),
        }
    }

    /// The texts that may hold placeholders.
    pub(super) fn templates(&self) -> impl Iterator<Item = &String> {
        self.command.iter().chain(self.env.values())
    }

    /// What a user edits: the sources, and the text files that the build or the command names,
    /// but for a program that is built. Each comes with the place of its frozen contents.
    pub fn edited_files(&self) -> Vec<(PathBuf, PathBuf)> {
        let build = self.build.as_deref().unwrap_or_default();
        let of_build = build.iter().zip(arguments::files(build, &self.folder)).enumerate();
        let of_command = self.command.iter().zip(self.named_files()).enumerate();
        let named = of_build.chain(of_command.skip(usize::from(self.build.is_some())));
        // A program from the search path is the system's.
        let named = named.filter(|(at, (word, _))| *at > 0 || word.contains('/'));
        let texts = named.filter_map(|(_, (_, file))| file).filter(|file| is_text(file));
        let files = self.sources.iter().cloned().chain(texts);
        files.map(|file| (file.clone(), self.frozen_copy(&file))).collect()
    }

    /// The file itself, if it has no copy.
    fn frozen_copy(&self, file: &Path) -> PathBuf {
        let copy = self.state.frozen.get().and_then(|frozen| frozen.files.copy_of(file));
        copy.unwrap_or(file.into())
    }

    /// A hash of the sources as they are now.
    pub fn sources_hash(&self) -> u128 {
        hash_files(&self.sources)
    }

    /// A hash of all that a build reads and writes, as it is now.
    pub fn build_hash(&self) -> String {
        let tools = arguments::files(self.build.as_deref().unwrap_or_default(), &self.folder);
        let files = self.named_files().into_iter().chain(tools).flatten();
        format!("{:032x}", hash_files(files.chain(self.sources.iter().cloned())))
    }

    /// Runs the build, if there is one. A failure gives the compiler's words.
    pub fn run_build(&self) -> Result<(), Fault> {
        let Some(words) = &self.build else { return Ok(()) };
        let command = arguments::command(words, &self.folder, &|_| None);
        let process = Process { command, stdin: None, limit: Duration::MAX, only_logs: true };
        let finished = process.run(&signals::interrupted).map_err(|e| Fault::new(e.to_string()))?;
        if finished.code() == Some(0) {
            return Ok(());
        }
        let said = format!("`{}` {}\n{}", words.join(" "), finished.ending(), finished.errors);
        Err(Fault::new(said.trim_end()))
    }

    /// From now on the solver runs from copies, whatever happens to its files.
    pub fn freeze(&self) -> io::Result<()> {
        let named = self.named_files();
        let paths = named.iter().enumerate().filter(|&(at, _)| self.is_path(at));
        let paths = Vec::from_iter(paths.filter_map(|(at, file)| Some((at, file.as_ref()?))));
        let programs = named.iter().skip(1).flatten().filter(|file| children::may_run(file));
        let files = paths.iter().map(|&(_, file)| file).chain(programs).chain(&self.sources);
        let files = FrozenFiles::new(&self.folder, files)?;
        let mut commands = [self.command.clone(), self.command.clone()];
        for (at, file) in paths {
            let flag = arguments::named_file(&self.command[at], &self.folder).0;
            let word = Path::new(&self.command[at][flag.len()..]);
            let Some(copy) = files.plain_copy_of(file, word) else { continue };
            if at == 0 || self.is_script(at) || word.is_absolute() {
                commands.iter_mut().for_each(|words| words[at] = [flag, &copy].concat());
            } else {
                // A relative path stays one, for a script that runs `./$1`.
                commands[0][at] = [flag, &self.way_to_root(), &copy].concat();
            }
        }
        _ = self.state.frozen.set(Frozen { files, named, commands });
        self.version();
        Ok(())
    }

    /// Whether this word of the command is surely meant as a path. A program from the search path
    /// is the system's, and a plain word may only happen to be the name of a file.
    fn is_path(&self, at: usize) -> bool {
        let word = &self.command[at];
        word.contains('/') || at > 0 && word.contains('.') || self.is_script(at)
    }

    fn is_script(&self, at: usize) -> bool {
        const INTERPRETERS: [&str; 9] =
            ["sh", "bash", "dash", "zsh", "python", "pypy", "perl", "ruby", "node"];
        let program = self.command[0].rsplit('/').next().unwrap_or_default();
        at == 1 && INTERPRETERS.contains(&program.trim_end_matches(|c: char| !c.is_alphabetic()))
    }

    /// Moves what the solver wrote beside its copies to the real files. Returns the arguments
    /// that have turned out to name a file which it writes.
    pub fn thaw(&self) -> Vec<String> {
        let Some(frozen) = self.state.frozen.get() else { return Vec::new() };
        let changed = frozen.files.hand_back();
        let files = frozen.named.iter().zip(self.named_files());
        let written = self.command.iter().zip(files).skip(1).filter(|(_, files)| match files {
            (Some(file), _) => changed.contains(file),
            (None, now) => now.is_some(),
        });
        written.map(|(word, _)| word.clone()).collect()
    }

    /// The command, with the placeholders that `value` knows filled in.
    pub(super) fn command(&self, value: &dyn Fn(&str) -> Option<OsString>) -> Command {
        let mut command = match self.state.frozen.get() {
            // After an edit it runs among the copies, and finds them under their relative names.
            Some(Frozen { files, commands, .. }) if files.any_is_edited() => {
                arguments::command(&commands[1], &files.inside(&self.folder), value)
            }
            Some(frozen) => arguments::command(&frozen.commands[0], &self.folder, value),
            None => arguments::command(&self.command, &self.folder, value),
        };
        command.envs(self.env.iter().map(|(name, word)| (name, arguments::fill(word, value))));
        command
    }

    /// A message with the real files' names in place of their copies'.
    pub(super) fn with_real_paths(&self, message: String) -> String {
        match self.state.frozen.get().and_then(|frozen| frozen.files.root()) {
            Some(root) if message.contains(root) => {
                let detour = self.way_to_root() + root;
                // Python puts the working folder before a relative path.
                let from_folder = format!("{}/{detour}", self.folder.display());
                let message = message.replace(&from_folder, root).replace(&detour, root);
                message.replace(&format!("{root}/{SHORTCUT}/"), "").replace(root, "")
            }
            _ => message,
        }
    }

    fn way_to_root(&self) -> String {
        vec![".."; self.folder.components().count()].join("/")
    }

    fn named_files(&self) -> Vec<Option<PathBuf>> {
        let files = arguments::files(&self.command, &self.folder).into_iter().zip(&self.command);
        files.map(|(file, word)| file.filter(|_| !self.written.contains(word))).collect()
    }
}

/// As git has it: no zero among the first 8,000 bytes.
fn is_text(file: &Path) -> bool {
    let mut start = Vec::new();
    File::open(file).and_then(|file| file.take(8000).read_to_end(&mut start)).is_ok()
        && !start.contains(&0)
}

/// A hash of the files' contents in order. One that cannot be read counts as empty.
pub(super) fn hash_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> u128 {
    let (mut hash, mut block) = (Xxh3::new(), vec![0; 1 << 16]);
    for path in paths {
        let mut length = 0;
        if let Some(Ok(mut file)) = path.as_ref().is_file().then(|| File::open(path)) {
            while let Ok(count @ 1..) = file.read(&mut block) {
                hash.update(&block[..count]);
                length += count as u64;
            }
        }
        hash.update(&length.to_le_bytes());
    }
    hash.digest128()
}
