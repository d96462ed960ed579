//! Recorded runs: what each case scored in one `try` of one solver. Each is a file that is written
//! once, whole, and never changed.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::kept_files::{Kept, KeptFiles, RunFolder};
use super::numbered::numbers_in;
use super::sources::SourceList;
use super::{AtomicFile, state};
use crate::Fault;
use crate::search::{Failure, Goal, Settings, Value};
use crate::task::Grade;

/// The version that this program writes, and the newest that it reads. Format 2 only adds
/// keys, so their defaults are its migration.
const FORMAT: u64 = 2;

/// Figures of an attempt by name, each a number or a word.
pub(crate) type Data = BTreeMap<String, serde_json::Value>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RecordedRun {
    /// Its place among the config's runs, from 1, and the name of its file.
    #[serde(skip)]
    pub number: u64,
    /// Without one, its number stands in.
    pub label: Option<String>,
    pub solver: String,
    pub version: String,
    /// The search parameters that all its cases had.
    pub settings: Settings,
    /// When it ended, in UTC.
    pub date: String,
    /// Format 1 has none.
    #[serde(default)]
    pub code: Option<SolverCode>,
    pub cases: Vec<RecordedCase>,
}

/// What a solver was made of. A task in Rust has only sources.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SolverCode {
    /// As the config has them, with their placeholders.
    pub command: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub sources: SourceList,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RecordedCase {
    pub case: String,
    pub input: InputId,
    pub seed: u64,
    /// None with no valid answer.
    pub score: Option<Score>,
    /// Why there is no score; or that the solver crashed or timed out, though its answer counts.
    pub failure: Option<Failure>,
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
    /// Format 1 has none.
    #[serde(default)]
    pub attempt: Option<RecordedAttempt>,
}

/// What it takes to understand an attempt and to make it again, its files aside.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordedAttempt {
    /// In seconds.
    pub limit: f64,
    pub settings: Settings,
    /// That of its answer's file.
    pub ending: String,
    /// The exit status as a shell has it, and the words as a user would type them. A task in Rust
    /// has neither.
    pub status: Option<i32>,
    pub command: Vec<String>,
    /// What the checker said, or the start of that.
    pub message: String,
}

/// What a valid answer is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Score {
    /// Right, with no number. It beats any number, and is on no scale with one.
    Accepted,
    #[serde(untagged)]
    Number(Value),
}

impl Score {
    pub fn of(grade: &Grade) -> Self {
        grade.value.clone().filter(|_| !grade.accepted).map_or(Self::Accepted, Self::Number)
    }

    pub fn number(&self) -> Option<&Value> {
        if let Self::Number(value) = self { Some(value) } else { None }
    }

    pub fn beats(&self, other: &Self, goal: Goal) -> bool {
        match (self, other) {
            (Self::Number(new), Self::Number(old)) => goal.prefers(new, old),
            _ => *other != Self::Accepted,
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.number().map_or("accepted".into(), Value::to_string).fmt(f)
    }
}

/// Fingerprints of an input: with its rules and any checker's command as it is written; the same
/// with the contents of the checker's files; and, from format 2 on and only with a checker, alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct InputId(pub Vec<String>);

impl InputId {
    /// Whether the two are of one input. One that could not be read is like any other.
    pub fn is_like(&self, other: &Self) -> bool {
        !self.is_known() || !other.is_known() || self.0.iter().zip(&other.0).any(|(a, b)| a == b)
    }

    /// Of two that are alike: whether the checker's files or settings differ.
    pub fn has_other_checker(&self, other: &Self) -> bool {
        self.is_known() && other.is_known() && self.0.get(1) != other.0.get(1)
    }

    fn is_known(&self) -> bool {
        self.0.first().is_some_and(|hash| !hash.is_empty())
    }
}

impl RecordedRun {
    pub fn name(&self) -> String {
        self.label.clone().unwrap_or(self.number.to_string())
    }

    /// Such as `run 2 (cooler): anneal 0eef379f`.
    pub fn title(&self) -> String {
        let label = self.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
        format!("run {}{label}: {} {}", self.number, self.solver, self.version)
    }

    pub fn case(&self, name: &str) -> Option<&RecordedCase> {
        self.cases.iter().find(|case| case.case == name)
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    run: T,
}

/// The recorded runs of one config, and the files of their attempts.
pub(crate) struct RunFiles {
    records: PathBuf,
    kept: KeptFiles,
}

impl RunFiles {
    pub fn new(outputs: &Path, config: &Path) -> Self {
        let folder = |name| state::path(outputs, name).join(config.file_stem().unwrap_or_default());
        Self { records: folder("runs"), kept: KeptFiles(folder("attempts")) }
    }

    /// Makes a folder for the files of a run to come.
    pub fn begin(&self) -> io::Result<RunFolder> {
        self.kept.begin()
    }

    /// Stores `run` and its `folder` under the next number, which it takes.
    pub fn add(
        &self,
        run: &mut RecordedRun,
        folder: Option<&RunFolder>,
        warn: &dyn Fn(String),
    ) -> Result<(), Fault> {
        let text = serde_json::to_string(&Versioned { format: FORMAT, run: &*run });
        let text = text.map_err(|error| Fault::at(&self.records, error))? + "\n";
        run.number = numbers_in(&self.records, ".json").last().copied().unwrap_or(0);
        loop {
            run.number += 1;
            let file = AtomicFile::claim(&self.path(run.number))?;
            // Another try may have been here first.
            if self.path(run.number).symlink_metadata().is_err() {
                let unkept = |error| warn(format!("the attempts' files cannot be kept: {error}"));
                self.kept.name(folder, run.number).unwrap_or_else(unkept);
                return file.replace(text.as_bytes());
            }
        }
    }

    /// Takes the oldest runs' files away until the rest fit in `most_bytes`, but none from the run
    /// `first_spared` on.
    pub fn trim(&self, most_bytes: u64, first_spared: u64) {
        self.kept.trim(most_bytes, first_spared);
    }

    /// Oldest first, each read when it is asked for. `warn` hears of one that is left out.
    pub fn read(&self, warn: &dyn Fn(String)) -> impl DoubleEndedIterator<Item = RecordedRun> {
        numbers_in(&self.records, ".json").into_iter().filter_map(move |number| {
            let path = self.path(number);
            let left_out = |why| warn(format!("the run {} is left out: {why}", path.display()));
            Some(RecordedRun { number, ..read(&path).map_err(left_out).ok()? })
        })
    }

    pub fn has_kept_files(&self, run: &RecordedRun) -> bool {
        self.kept.has_run(run.number)
    }

    /// The file of this kind that an attempt of `run` left, if it is still kept.
    pub fn kept(&self, run: &RecordedRun, case: &RecordedCase, kind: Kept) -> Option<PathBuf> {
        case.attempt.as_ref().and_then(|_| self.kept.file(run.number, &case.case, kind))
    }

    /// The same for its answer, which need not be valid.
    pub fn answer(&self, run: &RecordedRun, case: &RecordedCase) -> Option<PathBuf> {
        self.kept(run, case, Kept::Answer(&case.attempt.as_ref()?.ending))
    }

    fn path(&self, number: u64) -> PathBuf {
        self.records.join(format!("{number}.json"))
    }
}

fn read(path: &Path) -> Result<RecordedRun, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let bytes = crate::os::Contents::stored(path).map_err(|error| error.to_string())?;
    let damaged = |error| format!("it is damaged ({error})");
    match serde_json::from_slice(&bytes).map_err(damaged)? {
        Version { format: ..=FORMAT } => serde_json::from_slice(&bytes).map_err(damaged),
        Version { format } => {
            Err(format!("it has format version {format}, newer than this program's {FORMAT}"))
        }
    }
}
