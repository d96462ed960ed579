//! A recorded attempt, made again by today's solver. Nothing is stored or recorded.

use std::sync::Arc;
use std::time::Duration;

use crate::Fault;
use crate::config::{Case, settings::unknown};
use crate::os::Contents;
use crate::pipeline::case_input::CaseInput;
use crate::pipeline::trial::{Trial, TrialResult};
use crate::pipeline::{Listener, solvers};
use crate::search::Settings;
use crate::store::{Kept, RecordedCase, RecordedRun, RunFiles, Score};
use crate::tasks::external::{Attempt, Solver};

/// An attempt, ready to be made again.
pub(crate) struct Replay<'a> {
    case: &'a Case,
    /// None for a task in Rust.
    solver: Option<&'a Solver>,
    settings: Settings,
    seed: u32,
    limit: Duration,
    best: Arc<Vec<u8>>,
}

/// How it went this time.
pub(crate) struct Replayed {
    /// The answer of a task in Rust. A program has printed its own.
    pub unprinted: Option<Arc<Vec<u8>>>,
    pub score: Option<Score>,
    pub seconds: f64,
    /// All that the checker said.
    pub message: String,
    /// What went wrong, in one line.
    pub trouble: Option<String>,
}

impl<'a> Replay<'a> {
    /// `recorded` is the attempt of `run` at `case`. An error means that the solver is gone.
    pub fn new(
        case: &'a Case,
        run: &RecordedRun,
        recorded: &RecordedCase,
        files: &RunFiles,
    ) -> Result<Self, String> {
        let programs = case.solvers().programs();
        let solver = programs.iter().find(|solver| solver.name == run.solver);
        if solver.is_none() && case.solvers().are_programs() {
            return Err(unknown("solver", &run.solver, programs.iter().map(|s| &*s.name)));
        }
        let attempt = recorded.attempt.as_ref();
        // A task in Rust records no parameter that had its default. A program may have a new one.
        let is_whole = solver.is_none() && attempt.is_some();
        let mut settings = if is_whole { Settings::new() } else { case.settings.clone() };
        settings.extend(attempt.map_or(&run.settings, |attempt| &attempt.settings).clone());
        let limit = attempt.and_then(|attempt| Duration::try_from_secs_f64(attempt.limit).ok());
        let limit = limit.or(solver.and_then(|solver| solver.attempt)).unwrap_or(case.time);
        let start = files.kept(run, recorded, Kept::Start).unwrap_or(case.output.clone());
        let best = solver.filter(|s| s.uses("best")).and_then(|_| Contents::stored(&start).ok());
        let (seed, best) = (recorded.seed as u32, Arc::new(best.unwrap_or_default()));
        Ok(Self { case, solver, settings, seed, limit, best })
    }

    /// The command of a solver that is a program.
    pub fn words(&self) -> Option<Vec<String>> {
        Some(self.attempt()?.words())
    }

    /// Builds a solver that has changed. It is not copied, so a debugger finds its real files.
    pub fn build(&self, listener: &dyn Listener) -> Result<(), Fault> {
        self.solver.map_or(Ok(()), |solver| solvers::build_alone(solver, listener))
    }

    /// A program has no limit, and prints straight to the user.
    pub fn run(&self, listener: &dyn Listener) -> Result<Replayed, Fault> {
        let Self { case, settings, seed, limit, .. } = self;
        let input = &CaseInput::new(case, listener)?;
        let result = match self.attempt() {
            Some(attempt) => {
                let attempted =
                    attempt.run_in_foreground().map_err(|e| Fault::new(e.to_string()))?;
                TrialResult::of_attempt(&attempt, attempted, input)
            }
            None => {
                let (seed, limit, best) = (*seed, *limit, Vec::new());
                let trial = Trial { case, input, solver: None, settings, seed, limit, best };
                let result = trial.run(&|_, _| Ok(()))?;
                result.log.lines().for_each(|line| listener.note(line));
                result
            }
        };
        Ok(Replayed {
            unprinted: result.output.filter(|_| self.solver.is_none()),
            score: result.answer.map(|answer| Score::of(answer.grade())),
            seconds: result.seconds,
            message: result.message,
            trouble: result.brief,
        })
    }

    /// Becomes `debugger`, with the solver's command after its words. It returns only a failure.
    pub fn hand_to(&self, debugger: &[String]) -> Fault {
        let Some(attempt) = self.attempt() else {
            return Fault::new(
                "this task's solver is in this program: run `replay` itself in the debugger",
            );
        };
        let Err(error) = attempt.hand_to(debugger);
        Fault::new(error.to_string())
    }

    fn attempt(&self) -> Option<Attempt<'_>> {
        let (settings, best) = (&self.settings, self.best.clone());
        Some(Attempt { solver: self.solver?, settings, seed: self.seed, limit: self.limit, best })
    }
}
