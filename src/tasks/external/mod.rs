//! Any task whose checker and solvers are programs.

mod arguments;
mod checker;
mod frozen;
mod process;
mod program;
mod protocols;
mod scratch;
mod solve;
mod solver;
mod svg;
mod turns;
mod visualizer;

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use arguments::CaseArguments;
pub(crate) use arguments::{FILLED, OUTPUT, argument, check_setting};
pub(crate) use checker::{Checker, CheckerState};
pub(crate) use program::Program;
pub(crate) use protocols::{Protocol, Scoring};
pub(crate) use solver::{Attempt, Attempted, Solver};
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

/// A checker, and the solvers that are meant for one case.
#[derive(Clone)]
pub(crate) struct External {
    /// The config's folder, where all programs run. It is absolute.
    pub folder: PathBuf,
    pub checker: Checker,
    pub solvers: Vec<Solver>,
    /// Whether an attempt's answer takes the place of an equal one.
    pub replaces_ties: bool,
    pub visualizer: Option<Visualizer>,
}

impl External {
    /// The versions of all its solvers.
    pub fn versions(&self) -> String {
        Vec::from_iter(self.solvers.iter().map(|solver| solver.program.version())).join(" ")
    }

    /// Makes one attempt at the input at `path`. An error means that none can work.
    pub fn attempt(
        &self,
        attempt: &Attempt,
        path: &Path,
        stop: &dyn Fn() -> bool,
    ) -> io::Result<Attempted> {
        static ATTEMPTS: AtomicU64 = AtomicU64::new(0);
        let mut attempted = attempt.run(&self.arguments(path)?, stop)?;
        attempted.origin.tie_rank = self.replaces_ties.then(|| ATTEMPTS.fetch_add(1, Relaxed));
        Ok(attempted)
    }

    fn arguments(&self, input: &Path) -> io::Result<CaseArguments> {
        let case = input.file_stem().unwrap_or_default().to_owned();
        Ok(CaseArguments { folder: self.folder.clone(), input: std::path::absolute(input)?, case })
    }
}

impl Task for External {
    fn name(&self) -> &'static str {
        NAME
    }

    fn goal(&self) -> Goal {
        self.checker.goal
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let case = self.arguments(input.path).map_err(|error| Fault::new(error.to_string()))?;
        let jury = self.checker.jury.as_ref().map(|pattern| {
            let name = |name: &str| (name == "case").then(|| case.case.clone());
            self.folder.join(arguments::fill(pattern, &name))
        });
        if let Some(jury) = jury.as_ref().filter(|jury| !jury.is_file()) {
            return Err(Fault::new(format!("the jury's answer {} is missing", jury.display())));
        }
        Ok(Box::new(Instance { task: self.clone(), case, jury, checks: Mutex::default() }))
    }
}

struct Instance {
    task: External,
    case: CaseArguments,
    jury: Option<PathBuf>,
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
        let grade = self.task.checker.check(&self.case, self.jury.as_deref(), answer)?;
        let mut checks = self.checks();
        checks.time = clock::since(began).max(checks.time / 2);
        checks.valid.add(answer, grade.clone());
        Ok(grade)
    }
}

impl Problem for Instance {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let known = self.checks().offered.find(answer);
        known.map_or_else(|| self.run_checker(answer), Ok)
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        solve::solve(self, search)
    }

    fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        self.task.visualizer.iter().map(|visualizer| visualizer.draw(&self.case, answer)).collect()
    }
}
