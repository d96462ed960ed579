//! Any task whose checker and solvers are programs.

mod arguments;
mod attempt;
mod checker;
mod frozen;
mod process;
mod program;
mod protocols;
mod scratch;
mod solve;
mod solver;
mod svg;
mod tester;
mod turns;
mod visualizer;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use arguments::{CaseArguments, FILLED, OUTPUT, argument, check_setting};
pub(crate) use attempt::{Attempt, Attempted, Trouble};
pub(crate) use checker::{Checker, CheckerState};
pub(crate) use program::Program;
pub(crate) use protocols::{DATA, Protocol, Scoring};
pub(crate) use solver::Solver;
pub(crate) use visualizer::Visualizer;

use crate::Fault;
use crate::os::clock;
use crate::search::{Goal, Search};
use crate::task::{Figure, Grade, Input, Problem, Rejection, Task};

pub(crate) const NAME: &str = "external";

/// The name of the solver that `external.solver` gives.
pub(crate) const SOLE_SOLVER: &str = "solver";

macro_rules! example {
    ($($path:literal),*) => { &[$(($path, include_str!(concat!("../../../examples/contest/", $path))),)*] };
}

/// The files of `init --external`, the config first.
pub(crate) const STARTER_FILES: &[(&str, &str)] = example![
    "configs/contest.toml",
    "solve.sh",
    "check.sh",
    "draw.sh",
    "inputs/0000.txt",
    "inputs/0001.txt",
    "inputs/0002.txt",
    "inputs/0003.txt",
    "inputs/0004.txt",
    "inputs/0005.txt",
    "inputs/0006.txt",
    "inputs/0007.txt"
];

/// One case's referee, and the solvers that are meant for it.
#[derive(Clone)]
pub(crate) struct External {
    pub referee: Arc<Referee>,
    pub solvers: Vec<Solver>,
    pub visualizer: Option<Visualizer>,
}

/// How the attempts at one case are judged.
pub(crate) struct Referee {
    pub case: CaseArguments,
    pub checker: Checker,
    /// Whether a crash or an overrun fails, whatever was printed.
    pub strict: bool,
    /// Whether an attempt's answer takes the place of an equal one.
    pub replaces_ties: bool,
}

impl Referee {
    /// The checker's verdict on `answer`, and all that it said. None with a tester, which has had
    /// its say during the attempt.
    pub fn check(&self, answer: &[u8]) -> Option<(Result<Grade, Rejection>, String)> {
        (!self.checker.is_tester()).then(|| self.checker.check(&self.case, answer))
    }
}

impl Task for External {
    fn name(&self) -> &'static str {
        NAME
    }

    fn goal(&self) -> Goal {
        self.referee.checker.goal
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let Referee { checker, case, .. } = &*self.referee;
        if let Some(jury) = checker.jury(case).filter(|jury| !jury.is_file()) {
            return Err(Fault::new(format!("the jury's answer {} is missing", jury.display())));
        }
        let tester_stamp = checker.is_tester().then(|| tester::stamp(checker, case, input.bytes));
        Ok(Box::new(Instance { task: self.clone(), tester_stamp, checks: Mutex::default() }))
    }
}

struct Instance {
    task: External,
    /// With a tester, what the scores of its answers must bear.
    tester_stamp: Option<String>,
    checks: Mutex<Checks>,
}

/// What the checker has done for one input.
#[derive(Default)]
struct Checks {
    /// The latest valid answers by hash, and apart from them the latest that were offered: so
    /// neither storing an answer nor finding it again runs the checker twice.
    valid: Recent,
    offered: Recent,
    /// How long it has lately taken.
    time: Duration,
}

#[derive(Default)]
struct Recent(VecDeque<(u128, Grade)>);

impl Recent {
    fn find(&self, answer: &[u8]) -> Option<Grade> {
        let hash = xxhash_rust::xxh3::xxh3_128(answer);
        self.0.iter().find(|(seen, _)| *seen == hash).map(|(_, grade)| grade.clone())
    }

    fn add(&mut self, answer: &[u8], grade: Grade) {
        self.0.push_front((xxhash_rust::xxh3::xxh3_128(answer), grade));
        self.0.truncate(16);
    }
}

impl Instance {
    fn checks(&self) -> MutexGuard<'_, Checks> {
        self.checks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The grade of an answer, which the checker has perhaps just given.
    fn check(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let known = self.checks().valid.find(answer);
        known.map_or_else(|| self.grade(answer), Ok)
    }

    fn run_checker(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let began = Instant::now();
        let Referee { checker, case, .. } = &*self.task.referee;
        let grade = checker.check(case, answer).0?;
        let mut checks = self.checks();
        checks.time = clock::since(began).max(checks.time / 2);
        checks.valid.add(answer, grade.clone());
        Ok(grade)
    }
}

impl Problem for Instance {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        if let Some(stamp) = &self.tester_stamp {
            return tester::grade(answer, stamp);
        }
        let known = self.checks().offered.find(answer);
        known.map_or_else(|| self.run_checker(answer), Ok)
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        solve::solve(self, search)
    }

    fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        let answer = if self.tester_stamp.is_some() { tester::split(answer).0 } else { answer };
        let case = &self.task.referee.case;
        self.task.visualizer.iter().map(|visualizer| visualizer.draw(case, answer)).collect()
    }
}

/// For the fuzzer: whether any reader of programs' output finds a verdict or a picture in this.
#[cfg(any(test, fuzzing))]
pub(crate) fn understands(output: &str, errors: &str, score_pattern: &str) -> bool {
    let scoring = Scoring { pattern: Scoring::pattern(score_pattern).ok(), invalid: None };
    let verdicts = [0, 1, 7, 53].map(|code| {
        drop(Protocol::Score.advice(code, output, errors));
        [
            scoring.read(code, output, errors),
            scoring.read_tester(code, errors),
            protocols::testlib(code, output, errors),
            protocols::cms(code, output, errors, scoring.pattern.as_ref()),
        ]
    });
    let has_picture = svg::first_in(output).is_some();
    let has_stored_score = tester::split(output.as_bytes()).1.is_some();
    let accepts =
        |verdict: &protocols::Verdict| !matches!(verdict, protocols::Verdict::Wrong { .. });
    verdicts.iter().flatten().flatten().any(accepts) || has_picture || has_stored_score
}
