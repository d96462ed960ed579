//! A trial: one solver on one case, with one seed, on one thread. `tune` and `try` are made of them.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::case_input::CaseInput;
use super::supervisor::{Snapshot, Supervisor};
use crate::Fault;
use crate::config::Case;
use crate::os::signals::{self, Rescue};
use crate::search::{Failure, MoveRecord, SearchConfig, Settings, Value};
use crate::store::{Graded, Spares};
use crate::tasks::external::{Attempt, Attempted, Solver, Trouble};

pub(super) struct Trial<'a> {
    pub case: &'a Case,
    pub input: &'a CaseInput,
    /// For an external task: the solver, which makes one attempt. Any other task searches from
    /// nothing.
    pub solver: Option<&'a Solver>,
    pub settings: &'a Settings,
    /// From [`seed`].
    pub seed: u32,
    pub limit: Duration,
    /// What a solver's `{best}` holds.
    pub best: Vec<u8>,
}

#[derive(Default)]
pub(super) struct TrialResult {
    pub answer: Option<Graded>,
    pub bound: Option<Value>,
    /// The solver's time, without the checker's.
    pub seconds: f64,
    /// What went wrong, in a word and in full. A solver that crashed or timed out may still have
    /// an answer.
    pub failure: Option<(Failure, String)>,
    /// The same in one line.
    pub brief: Option<String>,
    /// An interruption cut it short.
    pub was_interrupted: bool,
    /// What the solver gave, valid or not.
    pub output: Option<Arc<Vec<u8>>>,
    /// A program's standard error, or what a search has told.
    pub log: Arc<str>,
    /// All that the checker said.
    pub message: String,
    /// A program's exit status and its command.
    pub status: Option<i32>,
    pub command: Vec<String>,
    /// Until the result is dropped, an interruption leaves its answer for the next run.
    _rescue: Option<Arc<Rescue>>,
}

/// Hears of a long search's better answers as they come, each with what is proved.
pub(super) type Keep<'a> = &'a (dyn Fn(&Graded, Option<&Value>) -> Result<(), Fault> + Sync);

/// A seed from 1 to 2³¹ − 1, which any program can read: the same for the same `base` and `name`.
pub(super) fn seed(base: u64, name: &[u8]) -> u32 {
    (xxhash_rust::xxh3::xxh3_64_with_seed(name, base) % ((1 << 31) - 1)) as u32 + 1
}

impl TrialResult {
    pub fn failed(failure: Failure, why: String) -> Self {
        Self { message: why.clone(), ..Self::default() }
            .with_trouble(Some(Trouble::new(failure, why)))
    }

    /// Has the attempt's answer checked.
    pub fn of_attempt(attempt: &Attempt, mut attempted: Attempted, input: &CaseInput) -> Self {
        let mut message = std::mem::take(&mut attempted.tester_said);
        let grader = |answer: &[u8]| match attempt.solver.referee.check(answer) {
            Some((verdict, said)) => {
                message = said;
                verdict
            }
            None => input.problem.grade(answer),
        };
        let graded = attempted.answer.take().map(|answer| Graded::by(grader, answer));
        let (answer, trouble) = match graded.transpose() {
            Ok(Some(graded)) => {
                let has_trouble = attempted.timed_out() || attempted.crashed();
                let origin = Some(attempted.origin.clone().into());
                (Some(graded.made_by(origin)), has_trouble.then(|| attempted.trouble(None)))
            }
            failed => (None, Some(attempted.trouble(failed.err()))),
        };
        let result = Self {
            answer,
            seconds: attempted.time.as_secs_f64(),
            was_interrupted: attempted.was_stopped(),
            output: attempted.output,
            log: attempted.origin.log,
            message,
            status: Some(attempted.status),
            command: attempt.words(),
            ..Self::default()
        };
        result.with_trouble(trouble)
    }

    fn with_trouble(self, trouble: Option<Trouble>) -> Self {
        let (failure, brief) = trouble.map(|t| ((t.kind, t.full), t.brief)).unzip();
        Self { failure, brief, ..self }
    }
}

impl Trial<'_> {
    /// Only a fault from `keep` is one here. The caller stores the result's answer.
    pub fn run(self, keep: Keep) -> Result<TrialResult, Fault> {
        match self.solver {
            Some(solver) => Ok(self.attempt(solver)),
            None => self.search(keep),
        }
    }

    fn attempt(self, solver: &Solver) -> TrialResult {
        let Self { case, settings, seed, limit, .. } = self;
        let attempt = Attempt { solver, settings, seed, limit, best: Arc::new(self.best) };
        let attempted = match attempt.run(&signals::interrupted) {
            Ok(attempted) => attempted,
            Err(error) => return TrialResult::failed(Failure::NotRun, error.to_string()),
        };
        let _rescue = attempted.answer.clone().map(|answer| {
            let spares = Spares::new(case.output.parent().unwrap_or("".as_ref()), &case.name);
            Arc::new(move || _ = spares.leave_unchecked(&answer)) as Arc<Rescue>
        });
        _rescue.iter().for_each(signals::before_exit);
        TrialResult { _rescue, ..TrialResult::of_attempt(&attempt, attempted, self.input) }
    }

    fn search(self, keep: Keep) -> Result<TrialResult, Fault> {
        let log = Mutex::new(String::new());
        let add_to_log = |line: String| {
            log.lock().unwrap_or_else(PoisonError::into_inner).extend([&line, "\n"]);
        };
        let supervisor = Supervisor {
            problem: &*self.input.problem,
            goal: self.case.goal(),
            began: Instant::now(),
            limit: Some(self.limit),
            start: None,
            bound: None,
            unchecked: None,
            run_once: Vec::new(),
            watch: &(),
            warn: &add_to_log,
        };
        let config = SearchConfig {
            settings: self.settings,
            start: None,
            target: self.case.target.as_ref(),
            seed: self.seed.into(),
            epoch: 0,
            steps: None,
            shares_time: false,
            cores: &|| 1,
        };
        let mut kept = Ok(());
        let searched = supervisor.run(config, &mut |snapshot| {
            kept =
                snapshot.best.as_ref().map_or(Ok(()), |best| keep(best, snapshot.bound.as_ref()));
            kept.clone()
        });
        kept?;
        let mut result = match searched {
            Ok(Snapshot { best: Some(best), bound, seconds, structure, moves, .. }) => {
                structure.into_iter().chain(MoveRecord::lines(&moves)).for_each(add_to_log);
                let output = Some(Arc::new(best.answer().to_vec()));
                let value = best.grade().value.as_ref();
                let message = value.map(|value| self.input.problem.describe_value(value));
                let (answer, message) = (Some(best), message.unwrap_or_default());
                TrialResult { answer, bound, seconds, output, message, ..TrialResult::default() }
            }
            Ok(_) => TrialResult::failed(Failure::TimedOut, "no answer in its time".into()),
            Err(fault) => TrialResult::failed(Failure::Crashed, fault.to_string()),
        };
        result.log = log.into_inner().unwrap_or_else(PoisonError::into_inner).into();
        result.was_interrupted = signals::interrupted();
        Ok(result)
    }
}
