//! A contest's checker: how it is called, and what its verdict is worth.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::arguments::{self, CaseArguments};
use super::process::{Process, last_lines};
use super::program::hash_files;
use super::protocols::{self, Protocol, Scoring, Verdict};
use super::scratch::{self, ScratchFolders};
use crate::search::{Goal, Value};
use crate::task::{Grade, Rejection};

/// A checker or a tester, and how to talk to it.
#[derive(Clone)]
pub(crate) struct Checker {
    pub command: Vec<String>,
    pub protocol: Protocol,
    /// Arguments after the protocol's own.
    pub flags: Vec<String>,
    /// The path of the jury's answer, in which `{case}` is filled in.
    pub jury: Option<String>,
    pub limit: Duration,
    pub goal: Goal,
    pub scoring: Scoring,
    pub shared: Arc<CheckerState>,
}

/// What all the cases of a config with one checker share.
#[derive(Default)]
pub(crate) struct CheckerState {
    by_contents: OnceLock<Vec<String>>,
    scratch: ScratchFolders,
}

impl Checker {
    /// Its command in `folder`, with a hash of each file's contents in place of its path.
    pub fn by_contents(&self, folder: &Path) -> &[String] {
        self.shared.by_contents.get_or_init(|| {
            let files = arguments::files(&self.command, folder).into_iter().zip(&self.command);
            let hash = |file| format!("{:032x}", hash_files([file]));
            files.map(|(file, word)| file.map_or(word.clone(), hash)).collect()
        })
    }

    pub fn is_tester(&self) -> bool {
        self.protocol == Protocol::Tester
    }

    /// Runs the checker on `answer`. Gives its verdict, and all that it said.
    pub(super) fn check(
        &self,
        case: &CaseArguments,
        answer: &[u8],
    ) -> (Result<Grade, Rejection>, String) {
        let mut said = String::new();
        let verdict =
            self.shared.scratch.lend(|scratch| self.ask(case, answer, scratch, &mut said));
        let failed = |error| Rejection::Failed(format!("the checker failed: {error}"));
        (verdict.map_err(failed).and_then(|verdict| self.grade(verdict)), said)
    }

    pub(super) fn grade(&self, verdict: Verdict) -> Result<Grade, Rejection> {
        let name = if self.is_tester() { "tester" } else { "checker" };
        match verdict {
            Verdict::Accepted => {
                Ok(Grade { full: true, accepted: true, ..Grade::new(Value::whole(1)) })
            }
            // Where less is better, an outcome of 1 is no share of the marks.
            Verdict::Full(score) if self.goal == Goal::Max || self.scoring.pattern.is_some() => {
                Ok(Grade { full: true, ..Grade::new(score) })
            }
            Verdict::Full(score) | Verdict::Scored(score) => Ok(Grade::new(score)),
            Verdict::Wrong { message, advice } => {
                Err(Rejection::Invalid(match last_lines(&message) {
                    "" => format!("the {name} rejects it, with no message{advice}"),
                    message => format!("the {name} says: {message}{advice}"),
                }))
            }
        }
    }

    /// The file with the jury's answer to this case, if the config names one.
    pub(super) fn jury(&self, case: &CaseArguments) -> Option<PathBuf> {
        let name = |name: &str| (name == "case").then(|| case.case.clone());
        Some(case.folder.join(arguments::fill(self.jury.as_ref()?, &name)))
    }

    fn ask(
        &self,
        case: &CaseArguments,
        answer: &[u8],
        scratch: &Path,
        said: &mut String,
    ) -> io::Result<Verdict> {
        let [ours, empty, feedback] = ["answer", "empty", "feedback/"].map(|n| scratch.join(n));
        scratch::rewrite(&ours, answer)?;
        if self.protocol != Protocol::Score {
            scratch::rewrite(&empty, &[])?;
        }
        if self.protocol == Protocol::Kattis {
            _ = fs::remove_dir_all(&feedback);
            fs::create_dir(&feedback)?;
        }
        let jury = self.jury(case);
        let (input, ours, theirs) = (&*case.input, &*ours, jury.as_deref().unwrap_or(&empty));
        let mut command = arguments::command(&self.command, &case.folder, &|name| case.value(name));
        match self.protocol {
            Protocol::Score | Protocol::Tester => command.args([input, ours]).args(&jury),
            Protocol::Testlib => command.args([input, ours, theirs]),
            Protocol::Cms => command.args([input, theirs, ours]),
            Protocol::Kattis => command.args([input, theirs, &feedback]),
        };
        command.args(&self.flags);
        let stdin = (self.protocol == Protocol::Kattis).then_some(ours);
        let finished = {
            let _no_picture_is_drawn = super::visualizer::FOLDER.read();
            Process { command, stdin, limit: self.limit, only_logs: false }.run(&|| false)?
        };
        let (output, errors) = (&*String::from_utf8_lossy(&finished.output), &*finished.errors);
        let noted =
            (self.protocol == Protocol::Kattis).then(|| protocols::kattis_message(&feedback));
        let noted = noted.flatten().unwrap_or_default();
        let parts = [output, errors, &noted].map(str::trim_end);
        *said = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n");
        // A script that the shell cannot read has given no verdict.
        let code = finished.code().filter(|_| finished.hint.is_empty());
        let verdict = code.and_then(|code| match self.protocol {
            Protocol::Score | Protocol::Tester => self.scoring.read(code, output, errors),
            Protocol::Testlib => protocols::testlib(code, output, errors),
            Protocol::Cms => protocols::cms(code, output, errors, self.scoring.pattern.as_ref()),
            Protocol::Kattis => protocols::kattis(code, &feedback, errors),
        });
        verdict.ok_or_else(|| {
            let expected = self.protocol.expectation(&self.scoring);
            let advice = code.map(|code| self.protocol.advice(code, output, errors));
            let (account, advice) = (finished.full_account(), advice.unwrap_or_default());
            io::Error::other(format!("expected {expected}, but it {account}{advice}"))
        })
    }
}
