//! A tester: a contest's program that runs the solver itself, talks to it, and prints the score.
//!
//! What it has printed cannot be graded again. So the stored answer ends in one more line, which
//! holds the score and a stamp of the tester and the input, and grading reads that line.
//!
//! The sources are `tester.rs` in the tools of AtCoder's interactive heuristic contests, and
//! `MarathonController` and `MarathonTester` in Topcoder's tester.

use std::ffi::OsString;
use std::io;
use std::process::Command;

use super::arguments::{self, CaseArguments};
use super::checker::Checker;
use super::process::Finished;
use super::protocols::Verdict;
use crate::os::children;
use crate::search::Value;
use crate::task::{Grade, Rejection};

/// The solver's command as one argument.
const SOLVER: &str = "solver";

/// AtCoder's visualisers skip a line that begins with `#`.
const SCORE_LINE: &str = "# Score = ";

/// The command that has `tester` run `solver`.
pub(super) fn command(
    tester: &Checker,
    case: &CaseArguments,
    solver: &Command,
) -> io::Result<Command> {
    let words = Vec::from_iter([solver.get_program()].into_iter().chain(solver.get_args()));
    let is_one_argument = arguments::names(&tester.command).any(|name| name == SOLVER);
    let would_split = |word: &&&std::ffi::OsStr| {
        word.is_empty() || word.as_encoded_bytes().iter().any(u8::is_ascii_whitespace)
    };
    if let Some(word) = words.iter().find(would_split).filter(|_| is_one_argument) {
        return Err(io::Error::other(format!(
            "cannot be started: the tester splits {{solver}} at spaces, so it cannot hold {word:?}"
        )));
    }
    let folder = solver.get_current_dir().unwrap_or(&case.folder);
    let mut command = arguments::command(&tester.command, folder, &|name| match name {
        SOLVER => Some(words.join(&OsString::from(" "))),
        "seed" if case.is_seed => Some(case.case.clone()),
        _ => case.value(name),
    });
    command.args(&tester.flags).args(words.iter().filter(|_| !is_one_argument));
    command.envs(children::variables(solver));
    Ok(command)
}

/// What the tester has made of the solver, and the stream on which it said so. The solver's own
/// messages are mixed into that.
pub(super) fn verdict(tester: &Checker, finished: &Finished) -> Option<(Verdict, String)> {
    let streams = [String::from_utf8_lossy(&finished.output), finished.errors.as_str().into()];
    streams.into_iter().find_map(|said| {
        Some((tester.scoring.read_tester(finished.code()?, &said)?, said.into_owned()))
    })
}

/// Tells apart all that a score depends on, but for the solver.
pub(super) fn stamp(tester: &Checker, case: &CaseArguments, input: &[u8]) -> String {
    let mut words = tester.by_contents(&case.folder).to_vec();
    // An update of Java or Python is no new tester.
    if !tester.command[0].contains('/') {
        words[0].clone_from(&tester.command[0]);
    }
    let pattern = tester.scoring.pattern.as_ref().map(|pattern| pattern.as_str());
    let seed = case.is_seed.then(|| case.case.to_string_lossy());
    let rules = serde_json::json!([words, tester.flags, pattern, seed]).to_string();
    let seed = xxhash_rust::xxh3::xxh3_64(rules.as_bytes());
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(input, seed))
}

/// The answer to store.
pub(super) fn with_score(output: &[u8], score: Value, stamp: &str) -> Vec<u8> {
    let gap = if output.is_empty() || output.ends_with(b"\n") { "" } else { "\n" };
    let line = format!("{gap}{SCORE_LINE}{} {stamp}\n", String::from(score));
    [output, line.as_bytes()].concat()
}

/// What the tester printed, and then the score and the stamp if `answer` has them.
pub(super) fn split(answer: &[u8]) -> (&[u8], Option<(Value, &str)>) {
    let start = memchr::memrchr(b'\n', answer.trim_ascii_end()).map_or(0, |end| end + 1);
    let scored = str::from_utf8(&answer[start..]).ok().and_then(|line| {
        let (score, stamp) = line.strip_prefix(SCORE_LINE)?.trim_end().split_once(' ')?;
        Some((score.parse().ok()?, stamp))
    });
    (if scored.is_some() { &answer[..start] } else { answer }, scored)
}

/// The score that a stored answer was given under `stamp`.
pub(super) fn grade(answer: &[u8], stamp: &str) -> Result<Grade, Rejection> {
    let cause = match split(answer).1 {
        Some((score, stamped)) if stamped == stamp => return Ok(Grade::new(score)),
        Some(_) => "its score is from another tester or another input",
        None => "a tester scores only a solver that it runs, and this file has no score of its",
    };
    Err(Rejection::Invalid(cause.into()))
}
