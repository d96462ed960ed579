//! What the pipeline asks about the solvers of a case, be they programs or compiled into this one.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use super::{inputs, settings};
use crate::os::Contents;
use crate::search::{Goal, Settings};
use crate::task::Task;
use crate::tasks::external::{self, Checker, External, Solver};

/// The solvers of one case. The defaults are those of a task that is compiled in.
pub(crate) trait Solvers: Send + Sync {
    fn task(&self) -> &dyn Task;

    /// The names of the search parameters.
    fn parameters(&self) -> Vec<String>;

    /// Gives a search parameter a value, if it can take that.
    fn set(&self, settings: &mut Settings, key: &str, value: &toml::Value) -> Result<(), String>;

    /// What changes when the user changes the solvers' code, which gives the case its time again.
    /// None where the code is ours.
    fn versions(&self) -> Option<String>;

    /// Whether they are programs. Those make attempts, each with a seed and a log, and a checker
    /// grades them, which is slow and can change.
    fn are_programs(&self) -> bool {
        false
    }

    /// The programs that are meant for this case.
    fn programs(&self) -> &[Solver] {
        &[]
    }

    /// Whether no further attempt can tell anything, after those of the solvers that are not
    /// random whose fingerprints are `run_once`.
    fn is_exhausted(&self, _run_once: &[String], _settings: &Settings) -> bool {
        false
    }

    /// How the programs are called. Checkpoints hold its hash, so the form must stay.
    fn calls(&self) -> Json {
        Json::Null
    }

    /// How the checker is called and understood. The form must stay, as for `calls`.
    fn checker(&self) -> Json {
        Json::Null
    }

    /// The same as it could also be written: first with the contents of the checker's files for
    /// their paths, and then with other spellings of those paths.
    fn respelt_checker(&self) -> Vec<Json> {
        Vec::new()
    }
}

/// A task in Rust, which is its own one solver.
pub(super) struct Compiled {
    task: &'static dyn Task,
    /// If not, it is a user's, and this program changes whenever they edit it.
    is_built_in: bool,
}

impl Solvers for Compiled {
    fn task(&self) -> &dyn Task {
        self.task
    }

    fn parameters(&self) -> Vec<String> {
        self.task.parameters().iter().map(|parameter| parameter.name.into()).collect()
    }

    fn set(&self, settings: &mut Settings, key: &str, value: &toml::Value) -> Result<(), String> {
        settings::set(settings, self.task.parameters(), key, value)
    }

    fn versions(&self) -> Option<String> {
        if self.is_built_in { None } else { THIS_PROGRAM.clone() }
    }
}

/// A hash of the file that this program was started from.
static THIS_PROGRAM: LazyLock<Option<String>> = LazyLock::new(|| {
    let bytes = Contents::copy(&std::env::current_exe().ok()?).ok()?;
    Some(format!("{:08x}", xxhash_rust::xxh3::xxh3_64(&bytes) as u32))
});

impl Compiled {
    /// A user's program is hashed at once, before their next build can replace its file.
    pub fn new(task: &'static dyn Task, is_built_in: bool) -> Self {
        let compiled = Self { task, is_built_in };
        compiled.versions();
        compiled
    }
}

/// Another way to write a path, if it can be written so.
type Spelling<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

impl Solvers for External {
    fn task(&self) -> &dyn Task {
        self
    }

    fn parameters(&self) -> Vec<String> {
        self.solvers.iter().flat_map(Solver::parameters).map(String::from).collect()
    }

    fn set(&self, settings: &mut Settings, key: &str, value: &toml::Value) -> Result<(), String> {
        external::check_setting(key, value)?;
        settings.insert(key.into(), value.clone());
        Ok(())
    }

    fn versions(&self) -> Option<String> {
        Some(Vec::from_iter(self.solvers.iter().map(|s| s.program.files_hash())).join(" "))
    }

    fn are_programs(&self) -> bool {
        true
    }

    fn programs(&self) -> &[Solver] {
        &self.solvers
    }

    fn is_exhausted(&self, run_once: &[String], settings: &Settings) -> bool {
        self.solvers.iter().all(|s| s.once && run_once.contains(&s.fingerprint(settings)))
    }

    fn calls(&self) -> Json {
        let each = self.solvers.iter().map(|solver| {
            let limit = solver.attempt.map(|limit| limit.as_secs_f64());
            match solver.once {
                true => json!([solver.program.call(), limit, "once"]),
                false => json!([solver.program.call(), limit]),
            }
        });
        match Vec::from_iter(each) {
            mut sole if sole.len() == 1 => sole.remove(0),
            all => all.into(),
        }
    }

    fn checker(&self) -> Json {
        checker_with(&self.referee.checker, &self.referee.checker.command)
    }

    fn respelt_checker(&self) -> Vec<Json> {
        let (checker, folder) = (&self.referee.checker, &self.referee.case.folder);
        let (words, contents) = (&checker.command, checker.by_contents(folder));
        let plain = |word: &str| inputs::join(folder, word.as_ref());
        let inner = |word: &str| plain(word).strip_prefix(folder).ok().map(PathBuf::from);
        let spellings: [Spelling; 3] =
            [&inner, &|word| Some(Path::new(".").join(inner(word)?)), &|word| Some(plain(word))];
        let respelt = spellings.map(|spell| {
            let each = words.iter().zip(contents).enumerate().map(|(at, (word, contents))| {
                let is_path = word != contents && (at > 0 || word.contains('/'));
                spell(word).filter(|_| is_path).map_or(word.clone(), |p| p.display().to_string())
            });
            checker_with(checker, &Vec::from_iter(each))
        });
        [checker_with(checker, contents)].into_iter().chain(respelt).collect()
    }
}

fn checker_with(checker: &Checker, command: &[String]) -> Json {
    let Checker { protocol, flags, jury, goal, scoring, .. } = checker;
    let plain = json!([command, protocol, flags, jury, *goal == Goal::Max]);
    scoring.pattern.as_ref().map_or(plain.clone(), |pattern| json!([plain, pattern.as_str()]))
}
