//! What the commands on recorded runs share: finding the config, the runs and one attempt.

use std::path::{Path, PathBuf};

use super::flags::Threads;
use super::progress::Progress;
use super::{Stop, Tasks, print, summary};
use crate::config::{self, Case, Job, Overrides};
use crate::pipeline::status::survey;
use crate::pipeline::workbench::{StoredBests, named_run};
use crate::store::{RecordedCase, RecordedRun, RunFiles};

/// The config that is named, or else the only one here.
pub(super) fn config_or_only(named: Option<PathBuf>) -> Result<PathBuf, Stop> {
    match &named.map_or_else(config::here, |path| Ok(vec![path])).map_err(Stop::Refused)?[..] {
        [only] => Ok(only.clone()),
        several => {
            let names =
                Vec::from_iter(several.iter().map(|path| path.to_string_lossy())).join(", ");
            Err(Stop::usage(format!("there are several configs here, so name one: {names}")))
        }
    }
}

/// The config and the words after it, for a command that takes at most `N` of those. The first of
/// `words` is the config if there is one too many, or if it looks like one.
pub(super) fn split_config<const N: usize>(
    words: &[String],
) -> Result<(PathBuf, [Option<&str>; N]), Stop> {
    if let Some(extra) = words.get(N + 1) {
        return Err(Stop::usage(format!("`{extra}` is one word too many; see --help")));
    }
    let is_config = |first: &&String| {
        words.len() > N || first.ends_with(".toml") || config::is_config(first.as_ref())
    };
    let named = words.first().filter(is_config);
    let mut rest = words.iter().skip(named.iter().count()).map(String::as_str);
    Ok((config_or_only(named.map(PathBuf::from))?, [(); N].map(|()| rest.next())))
}

pub(super) fn warn(warning: String) {
    print::message(&format!("warning: {warning}"));
}

/// A config with its recorded runs.
pub(super) struct Recorded {
    pub job: Job,
    pub files: RunFiles,
    /// Oldest first.
    pub runs: Vec<RecordedRun>,
}

impl Recorded {
    /// With the runs of `solver`, or of all.
    pub fn read(tasks: &Tasks, config: PathBuf, solver: Option<&str>) -> Result<Self, Stop> {
        let job = tasks.jobs(&[config], &Overrides::default(), &[])?.remove(0);
        let files = RunFiles::new(&job.outputs, &job.path);
        let runs = files.read(&warn).filter(|run| solver.is_none_or(|name| run.solver == name));
        Ok(Self { runs: runs.collect(), job, files })
    }

    /// Grades what the store holds now.
    pub fn bests(&self) -> Result<StoredBests, Stop> {
        let cases = Vec::from_iter(self.job.cases.iter().filter(|_| !self.runs.is_empty()));
        Threads::default().start();
        let surveyed = survey(&cases, &Progress::new(), |_| ()).map_err(Stop::Failed)?;
        let outcomes = Vec::from_iter(surveyed.into_iter().map(|(outcome, _)| outcome));
        summary::troubles(&outcomes);
        Ok(StoredBests::new(cases.into_iter().zip(&outcomes)))
    }

    /// The case with this name or input file.
    pub fn case(&self, name: &str) -> Result<&Case, Stop> {
        self.job.case(Path::new(name)).map_err(Stop::usage)
    }

    /// The attempt at `case` in the run called `run`, or else in the latest that has one. The
    /// case may have left the config since.
    pub fn attempt(
        &self,
        case: Option<&str>,
        run: Option<&str>,
    ) -> Result<(&RecordedRun, &RecordedCase), Stop> {
        let case = case.ok_or_else(|| Stop::usage("CASE is missing"))?;
        let is_recorded = self.runs.iter().any(|run| run.case(case).is_some());
        let case = if is_recorded { case } else { &self.case(case)?.name };
        let run = named_run(&self.runs, run, Some(case), &warn).map_err(Stop::usage)?;
        run.case(case).map(|attempt| (run, attempt)).ok_or_else(|| Stop::usage("no such attempt"))
    }
}

/// A command as it is typed in a shell.
pub(super) fn shell_line(words: &[String]) -> String {
    let quote = |word: &String| {
        let is_plain = |c: char| c.is_alphanumeric() || "_-+=./,:@%".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            return word.clone();
        }
        // A variable's name must stay outside the quotes.
        let name_end = word.find(|c: char| !c.is_alphanumeric() && c != '_');
        let start = name_end.filter(|&end| word[end..].starts_with('=')).map_or(0, |end| end + 1);
        format!("{}'{}'", &word[..start], word[start..].replace('\'', r"'\''"))
    };
    Vec::from_iter(words.iter().map(quote)).join(" ")
}
