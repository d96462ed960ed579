//! What checkers' exit statuses and words mean.
//!
//! The sources are `InStream::quit` in testlib.h, `extract_outcome_and_text` in CMS's
//! `grading/steps/trusted.py`, and the `vis` programs of AtCoder's heuristic contests.

use std::fs;
use std::path::Path;

use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::search::Value;

/// A line that begins so gives a figure of the attempt, and is no complaint.
pub(crate) const DATA: &str = "[DATA]";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Score,
    Testlib,
    Cms,
    Kattis,
    /// The config gives a `tester` in place of a `checker`.
    #[serde(skip_deserializing)]
    Tester,
}

/// What a checker means, if it keeps to its protocol.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    /// Right, with no number.
    Accepted,
    Scored(Value),
    /// A score that has full marks.
    Full(Value),
    Wrong {
        message: String,
        /// How to make the config read it otherwise.
        advice: &'static str,
    },
}

fn wrong(message: impl Into<String>) -> Verdict {
    Verdict::Wrong { message: message.into(), advice: "" }
}

impl Protocol {
    pub(super) fn expectation(self, scoring: &Scoring) -> String {
        match (self, &scoring.pattern) {
            (Self::Score | Self::Tester, None) => "exit 0 with a line `Score = N`".into(),
            (Self::Score | Self::Tester, Some(pattern)) => {
                format!("exit 0 with a number in `{pattern}`")
            }
            (Self::Cms, Some(pattern)) => {
                format!("exit 0 with an outcome, and a number in `{pattern}`")
            }
            (Self::Testlib, _) => "a testlib verdict, such as `ok` or `points 70`".into(),
            (Self::Cms, None) => "exit 0 with a number on standard output".into(),
            (Self::Kattis, _) => "exit 42 or 43, and a number in any score.txt".into(),
        }
    }

    /// What to try when a checker has ended like this, with no verdict in this protocol.
    pub(super) fn advice(self, code: i32, output: &str, errors: &str) -> String {
        let other = match code {
            // The outcome is there, so `score_pattern` is at fault.
            0 if self == Self::Cms && first_number(output).is_some() => return String::new(),
            42 | 43 if self != Self::Kattis => "kattis",
            _ if self != Self::Testlib && testlib(code, output, errors).is_some() => "testlib",
            0 if self != Self::Cms && bare_number(output).is_some() => "cms",
            0 if self == Self::Score => {
                return "\n`score_pattern` in [external] reads a score in other words".into();
            }
            0 if Scoring::default().read(code, output, errors).is_some() => "score",
            0 => return "\n`protocol` in [external] must be the checker's own".into(),
            _ => return String::new(),
        };
        format!("\nthis looks like a checker for protocol = \"{other}\"")
    }
}

fn first_number(text: &str) -> Option<Value> {
    // Topcoder's tester goes on after a comma: `Score = 5.0, RunTime = 12 ms`.
    text.split_whitespace().next()?.trim_end_matches(',').parse().ok()
}

fn bare_number(text: &str) -> Option<Value> {
    text.trim().parse().ok()
}

/// How the protocol `score` finds the score, and which scores stand for a rejection.
#[derive(Clone, Default)]
pub(crate) struct Scoring {
    pub pattern: Option<Regex>,
    /// Without a list: -1, and 0 if it comes with a message.
    pub invalid: Option<Vec<Value>>,
}

impl Scoring {
    /// Reads a `score_pattern`.
    pub fn pattern(text: &str) -> Result<Regex, String> {
        let pattern = RegexBuilder::new(text).multi_line(true).crlf(true).build();
        match pattern.map_err(|error| error.to_string())? {
            pattern if pattern.captures_len() == 2 => Ok(pattern),
            _ => Err(r"it must have one group, around the number, as in 'Total: (\d+)'".into()),
        }
    }

    pub(super) fn read(&self, code: i32, output: &str, errors: &str) -> Option<Verdict> {
        let (score, message) = self.find(&[errors, output].join("\n"), !output.trim().is_empty());
        self.judge(code, score, message)
    }

    /// None unless this stream of a tester has a score. A bare number there is the solver's.
    pub(super) fn read_tester(&self, code: i32, stream: &str) -> Option<Verdict> {
        let (score, message) = self.find(stream, false);
        self.judge(code, Some(score?), message)
    }

    /// The score, and all the other lines.
    fn find(&self, text: &str, may_be_bare: bool) -> (Option<Value>, String) {
        match &self.pattern {
            Some(pattern) => matched_score(pattern, text),
            None => plain_score(text, may_be_bare),
        }
    }

    fn judge(&self, code: i32, score: Option<Value>, message: String) -> Option<Verdict> {
        match code {
            0 => {}
            // A shell's statuses for a command that it cannot run, or that a signal killed.
            126.. => return None,
            _ => return Some(wrong(message)),
        }
        let score = score?;
        let advice = match &self.invalid {
            Some(invalid) if invalid.contains(&score) => "",
            None if score == Value::whole(-1) => {
                "\n(a score of -1 means invalid; if it is a real score here, set \
                 `invalid_scores = []` in [external])"
            }
            None if score == Value::whole(0) && !message.is_empty() => {
                "\n(a score of 0 with a message means invalid; if 0 is a real score here, set \
                 `invalid_scores = []` in [external])"
            }
            _ => return Some(Verdict::Scored(score)),
        };
        let message = if message.is_empty() { format!("the score is {score}") } else { message };
        Some(Verdict::Wrong { message, advice })
    }
}

/// The last `Score = N`, or else a bare number that ends standard output; and all other lines.
fn plain_score(text: &str, may_be_bare: bool) -> (Option<Value>, String) {
    let number =
        |line: &str| first_number(line.trim().strip_prefix("Score")?.trim().strip_prefix('=')?);
    let lines = || text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with(DATA));
    let mut others = Vec::from_iter(lines().filter(|line| number(line).is_none()));
    let is_named = lines().any(|line| line.trim().starts_with("Score"));
    let bare = others.last().filter(|_| may_be_bare && !is_named).and_then(|l| bare_number(l));
    others.truncate(others.len() - usize::from(bare.is_some()));
    (lines().filter_map(number).next_back().or(bare), others.join("\n"))
}

/// The number in the last match, which may have its thousands set apart; and all other lines.
fn matched_score(pattern: &Regex, text: &str) -> (Option<Value>, String) {
    let last = pattern.captures_iter(text).last().and_then(|found| found.get(1));
    let score = last.map(|number| number.as_str().trim()).and_then(|number| {
        let mut groups = number.split('.').next()?.split([',', '_']).skip(1);
        groups
            .all(|group| group.len() == 3)
            .then(|| bare_number(&number.replace([',', '_'], "")))?
    });
    let marked = pattern.replace_all(text, "\0");
    let others = marked
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.contains('\0') && !line.starts_with(DATA));
    (score, Vec::from_iter(others).join("\n"))
}

/// testlib prints its verdict after whatever the checker has logged, even in the middle of a line,
/// on standard error or, in old versions, on standard output. `_pc(n)` exits with n, or 50 + n,
/// which may be any other verdict's status: so the status alone never says that an answer is right.
pub(super) fn testlib(code: i32, output: &str, errors: &str) -> Option<Verdict> {
    const PARTIAL: &str = "partially correct (";
    const WRONG: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];
    let lines = || output.lines().chain(errors.lines()).rev();
    let partial = |rest: &str| rest.split_once(')')?.0.parse::<i32>().ok();
    let scored = |score: i32| Some(Verdict::Scored(Value::whole(score)));
    let points = |rest: &str| first_number(rest).map(Verdict::Scored);
    let is_refusal = |line: &str| code != 0 && WRONG.iter().any(|word| line.starts_with(word));
    let is_failure = |line: &str| code != 0 && line.starts_with("FAIL");
    let refusal = || Some(wrong(if errors.trim().is_empty() { output } else { errors }));

    // A refusal may quote the answer, which can say anything.
    for line in lines().take_while(|line| !is_refusal(line) && !is_failure(line)) {
        let mut scores = line.split(PARTIAL).skip(1).filter_map(partial);
        if let Some(score) =
            scores.find(|&n| [n, n.wrapping_add(50)].iter().any(|n| n & 255 == code))
        {
            return scored(score);
        }
    }
    for line in lines() {
        match (line.strip_prefix(PARTIAL).and_then(partial), line.strip_prefix("points ")) {
            (Some(score), _) => return scored(score),
            (_, Some(rest)) if matches!(code, 0 | 7) && points(rest).is_some() => {
                return points(rest);
            }
            _ if code == 0 && (line.starts_with("ok ") || line == "ok") => {
                return Some(Verdict::Accepted);
            }
            _ if is_refusal(line) && code < 126 => return refusal(),
            _ if is_failure(line) && !matches!(code, 1 | 2 | 4 | 7 | 8) => return None,
            _ => {}
        }
    }
    let last = lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_word = |(at, _): (usize, _)| !last[..at].ends_with(char::is_alphabetic);
    match code {
        // A checker for CMS has its number on standard output, and any words at all.
        0 if bare_number(output).is_none() && last.match_indices("ok ").any(is_word) => {
            Some(Verdict::Accepted)
        }
        7 => lines().find_map(|line| line.split("points ").skip(1).find_map(points)),
        1 | 2 | 4 | 8 => refusal(),
        _ => None,
    }
}

/// CMS sets no limit to the outcome: a task may give more than 1 for beating the jury. The outcome
/// is cut to a few digits, so a `pattern` may take a finer score from the message.
pub(super) fn cms(
    code: i32,
    output: &str,
    errors: &str,
    pattern: Option<&Regex>,
) -> Option<Verdict> {
    let outcome = first_number(output).filter(|_| code == 0)?;
    if outcome <= Value::whole(0) {
        return Some(wrong(errors.replace("translate:wrong", "the output is not correct")));
    }
    let finer = pattern.map(|pattern| matched_score(pattern, &[output, errors].join("\n")).0);
    match (finer.unwrap_or(Some(outcome.clone())), outcome == Value::whole(1)) {
        (Some(score), true) => Some(Verdict::Full(score)),
        (None, true) => Some(Verdict::Accepted),
        (score, false) => score.map(Verdict::Scored),
    }
}

pub(super) fn kattis(code: i32, feedback: &Path, errors: &str) -> Option<Verdict> {
    match (code, first_text(feedback, ["score.txt", "score_multiplier.txt"])) {
        (42, None) => Some(Verdict::Accepted),
        (42, Some(score)) => first_number(&score).map(Verdict::Scored),
        (43, _) => Some(wrong(kattis_message(feedback).unwrap_or(errors.into()))),
        _ => None,
    }
}

pub(super) fn kattis_message(feedback: &Path) -> Option<String> {
    first_text(feedback, ["judgemessage.txt", "teammessage.txt"])
}

/// The text of the first of these files that `folder` has.
fn first_text(folder: &Path, names: [&str; 2]) -> Option<String> {
    let bytes = names.iter().find_map(|name| fs::read(folder.join(name)).ok())?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(verdict: Option<Verdict>) -> String {
        match verdict {
            None => "failed".into(),
            Some(Verdict::Accepted) => "accepted".into(),
            Some(Verdict::Scored(score) | Verdict::Full(score)) => score.to_string(),
            Some(Verdict::Wrong { .. }) => "wrong".into(),
        }
    }

    #[test]
    fn testlibs_verdict_is_found_after_any_logging_on_either_stream() {
        let verdicts = [
            (0, "ok 3 numbers", "accepted"),
            (0, "ok ", "accepted"),
            (0, "partially correct (0) far", "0"),
            (0, "partially correct (0) far\nok so far", "0"),
            (1, "partially correct (1) ", "1"),
            (3, "partially correct (3) close", "3"),
            (7, "partially correct (7) points 2", "7"),
            (90, "partially correct (40) under TESTSYS", "40"),
            (44, "partially correct (300) ", "300"),
            (200, "partially correct (200) ", "200"),
            (7, "points 37.5 of 100 points 2", "37.5"),
            (1, "wrong answer expected 5", "wrong"),
            (2, "wrong output format Expected integer", "wrong"),
            (8, "unexpected eof ", "wrong"),
            (3, "FAIL the jury is worse", "failed"),
        ];
        for log in ["", "reading\n", "ok so far\n", "took 3 ms...", "FAILED lookups: 0\n5 "] {
            for (code, verdict, meaning) in verdicts {
                let text = format!("{log}{verdict}\n");
                assert_eq!(word(testlib(code, "", &text)), meaning, "{text}");
                assert_eq!(word(testlib(code, &text, "")), meaning, "{text}");
            }
        }
    }

    #[test]
    fn only_testlibs_own_words_accept_an_answer() {
        for (code, output, errors, meaning) in [
            (0, "", "", "failed"),
            (0, "", "it took 3 ms\n", "failed"),
            (0, "0.0\n", "translate:wrong\n", "failed"),
            (0, "0.0\n", "not ok at all\n", "failed"),
            (0, "", "partially correct (3) in group 1\nok all\n", "accepted"),
            (1, "", "wrong answer found \"partially correct (1)\"\n", "wrong"),
            (5, "", "wrong answer under ejudge\n", "wrong"),
            (7, "", "points 3 in group 1\npoints 70\n", "70"),
            (7, "", "points points_info=a\n", "failed"),
            (139, "", "ok \n", "failed"),
        ] {
            assert_eq!(word(testlib(code, output, errors)), meaning, "{output}{errors}");
        }
    }

    #[test]
    fn a_pattern_reads_the_last_number_and_no_doubtful_one() {
        let pattern = Scoring::pattern(r"^Total: ([\d,.]+)$").ok();
        let scoring = Scoring { pattern, invalid: None };
        for (output, meaning) in [
            ("Total: 5\r\nTotal: 12\r\n", "12"),
            ("Total: 1,234,567.5\n", "1234567.5"),
            ("Total: 1,5\n", "failed"),
            ("Score = 5\n", "failed"),
            ("Total: 0\n", "0"),
            ("no such street\nTotal: 0\n", "wrong"),
        ] {
            assert_eq!(word(scoring.read(0, output, "")), meaning, "{output}");
        }
    }
}
