//! A trial: one solver on one case, with one seed, on one thread. `tune` and `try` are made of them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::case_input::CaseInput;
use super::supervisor::{Snapshot, Supervisor};
use crate::Fault;
use crate::config::Case;
use crate::os::signals::{self, Rescue};
use crate::search::{Failure, SearchConfig, Settings, Value};
use crate::store::{Graded, Spares};
use crate::tasks::external::{Attempt, External, Solver};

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
    /// What went wrong, in a word and in full. A solver that timed out may still have an answer.
    pub failure: Option<(Failure, String)>,
    /// An external solver's standard error.
    pub log: Option<Arc<str>>,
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
        Self { failure: Some((failure, why)), ..Self::default() }
    }
}

impl Trial<'_> {
    /// Only a fault from `keep` is one here. The caller stores the result's answer.
    pub fn run(self, keep: Keep) -> Result<TrialResult, Fault> {
        match self.case.external().zip(self.solver) {
            Some((task, solver)) => Ok(self.attempt(task, solver)),
            None => self.search(keep),
        }
    }

    fn attempt(self, task: &External, solver: &Solver) -> TrialResult {
        let Self { case, settings, seed, limit, .. } = self;
        let attempt = Attempt { solver, settings, seed, limit, best: Arc::new(self.best) };
        let mut attempted = match task.attempt(&attempt, &case.input, &signals::interrupted) {
            Ok(attempted) => attempted,
            Err(error) => return TrialResult::failed(Failure::NotRun, error.to_string()),
        };
        let answer = attempted.answer.take().map(Arc::new);
        let _rescue = answer.clone().map(|answer| {
            let spares = Spares::new(case.output.parent().unwrap_or("".as_ref()), &case.name);
            Arc::new(move || _ = spares.leave_unchecked(&answer)) as Arc<Rescue>
        });
        _rescue.iter().for_each(signals::before_exit);
        let graded = answer.map(|answer| Graded::new(&*self.input.problem, answer));
        let (answer, failure) = match graded.transpose() {
            Ok(Some(graded)) => {
                let late = attempted.timed_out().then(|| attempted.failure(None));
                (Some(graded.made_by(Some(attempted.origin.clone().into()))), late)
            }
            failed => (None, Some(attempted.failure(failed.err()))),
        };
        let (seconds, log) = (attempted.time.as_secs_f64(), Some(attempted.origin.log));
        TrialResult { answer, bound: None, seconds, failure, log, _rescue }
    }

    fn search(self, keep: Keep) -> Result<TrialResult, Fault> {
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
            warn: &drop,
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
        Ok(match searched {
            Ok(Snapshot { best: Some(best), bound, seconds, .. }) => {
                TrialResult { answer: Some(best), bound, seconds, ..TrialResult::default() }
            }
            Ok(_) => TrialResult::failed(Failure::TimedOut, "no answer in its time".into()),
            Err(fault) => TrialResult::failed(Failure::Crashed, fault.to_string()),
        })
    }
}
