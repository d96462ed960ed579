//! Tuning. Rounds of candidates run on the same cases and seeds, and a model of their scores chooses
//! the next round. The best of them then meets the current settings on seeds that no round has used.

mod advisor;
mod budget;
mod confirmation;
mod evidence;
mod gaussian_process;
mod result;
mod scale;
mod session;
mod state;
mod trial_runner;

use std::time::Instant;

pub(crate) use budget::TuningBudget;
pub(crate) use result::{CandidateSummary, ScoreKind, TrialSummary, TuningResult};
use session::Session;
use state::TuningState;
use trial_runner::TrialRunner;

use super::case_input::CaseInput;
use super::{Listener, ReadySolvers};
use crate::Fault;
use crate::config::{Case, Job, Range, time};
use crate::search::Settings;
use crate::store::{self, StateFile};
use crate::tasks::external::Solver;

/// What is tuned.
#[derive(Clone)]
pub(crate) struct Tuning<'a> {
    pub job: &'a Job,
    pub cases: Vec<&'a Case>,
    pub ranges: Vec<&'a Range>,
    /// The name of the external solver.
    pub solver: Option<&'a str>,
    /// Each case gets settings of its own.
    pub per_case: bool,
    pub score: ScoreKind,
}

impl<'a> Tuning<'a> {
    /// The job's tuning of `solver` or, without one, of the only solver that has a range's
    /// parameter.
    pub fn new(
        job: &'a Job,
        solver: Option<&'a str>,
        per_case: bool,
        score: ScoreKind,
    ) -> Result<Self, String> {
        if job.ranges.is_empty() {
            return Err(
                "there is nothing to tune: add a [tune] table with `name = [least, most]`".into()
            );
        }
        let solvers = || job.cases.iter().flat_map(|case| case.solvers().programs());
        let tunable = solvers().filter(|s| job.ranges.iter().any(|range| s.uses(&range.name)));
        let names = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(tunable.map(|s| &*s.name)));
        let solver = match (solver, &names[..]) {
            (Some(name), _) if !names.contains(&name) => {
                return Err(format!("no solver called `{name}` has a parameter of [tune]"));
            }
            (None, [_, _, ..]) => {
                return Err(format!("choose the one to tune with --solver: {}", names.join(", ")));
            }
            _ => solver.or(names.first().copied()),
        };
        let mut tuning =
            Self { job, cases: Vec::new(), ranges: Vec::new(), solver, per_case, score };
        let takes_part =
            |case: &&Case| !case.solvers().are_programs() || tuning.solver_of(case).is_some();
        tuning.cases = job.cases.iter().filter(takes_part).collect();
        let is_used = |range: &&Range| {
            let mut solvers = tuning.cases.iter().map(|case| tuning.solver_of(case));
            solvers.any(|solver| solver.is_none_or(|solver| solver.uses(&range.name)))
        };
        tuning.ranges = job.ranges.iter().filter(is_used).collect();
        match tuning.cases.is_empty() {
            true => Err("no solver of these cases has a parameter of [tune]".into()),
            false => Ok(tuning),
        }
    }

    /// There is one result, or one for each case. None if it is interrupted.
    pub fn run(
        &self,
        budget: TuningBudget,
        listener: &dyn Listener,
    ) -> Result<Option<Vec<TuningResult>>, Fault> {
        let _ready = ReadySolvers::new(self.cases.iter().copied(), self.solver, listener)?;
        let parts = self.cases.chunks(if self.per_case { 1 } else { self.cases.len() });
        let (mut results, mut files, mut left) = (Vec::new(), Vec::new(), budget);
        for (parts_left, cases) in (1..=parts.len() as u32).rev().zip(parts) {
            if self.per_case {
                listener.note(&format!("tuning {}", cases[0].label()));
            }
            let (part, began) = (Self { cases: cases.to_vec(), ..self.clone() }, Instant::now());
            let input = cases.iter().map(|case| CaseInput::new(case, listener));
            let input = input.collect::<Result<Vec<_>, _>>()?;
            let (mut file, budget) = (part.open(&input, listener), left.part(parts_left));
            let trials = TrialRunner::new(&part, &input, budget, listener)?;
            let session = Session::new(&part, trials, (budget, began), &mut file, listener);
            let Some(result) = session.run()? else { return Ok(None) };
            left = left.less(result.seconds, result.trials);
            results.push(result);
            files.push(file);
        }
        // Only now, so that resuming does not start the finished cases again.
        files.iter_mut().try_for_each(|file| file.update(|state| state.finished = true))?;
        Ok(Some(results))
    }

    fn solver_of<'c>(&self, case: &'c Case) -> Option<&'c Solver> {
        case.solvers().programs().iter().find(|solver| Some(&*solver.name) == self.solver)
    }

    fn current(&self) -> Settings {
        Settings::from_iter(self.ranges.iter().map(|range| {
            let own = self.per_case.then(|| range.current_in(self.cases[0])).flatten();
            (range.name.clone(), own.unwrap_or(range.current.clone()))
        }))
    }

    /// The state of the same tuning, if it was interrupted, or a new start.
    fn open(&self, input: &[CaseInput], listener: &dyn Listener) -> StateFile<TuningState> {
        let inputs = input.iter().map(|input| input.fingerprint.clone());
        let methods = self.cases.iter().map(|case| case.method());
        let ranges = self.ranges.iter().map(|range| range.written());
        let parts = Vec::from_iter(inputs.chain(methods).chain(ranges));
        let fingerprint = store::fingerprint(&Vec::from_iter(parts.iter().map(String::as_bytes)));
        // Format 1 has the hash of a program's files for its version.
        let [version, in_format_1] = match self.cases.iter().find_map(|case| self.solver_of(case)) {
            Some(Solver { name, program, .. }) => [program.version(), program.files_hash()]
                .map(|version| Some(format!("{name} {version}"))),
            None => [self.cases[0].solvers().versions(), None],
        };
        let warn = |warning: String| listener.warn(&warning);
        let mut file = state_file(self.job, self.per_case.then_some(self.cases[0]), &warn);
        let old = &file.state;
        let is_same = old.fingerprint == fingerprint
            && [&None, &version, &in_format_1].contains(&&old.version);
        if is_same && !old.finished && old.fits(self.cases.len()) {
            let (trials, time) = (old.trials, time::show(old.seconds));
            listener
                .note(&format!("resuming an interrupted tuning after {trials} trials and {time}"));
        } else {
            file.state = TuningState { fingerprint, blocks: old.blocks, ..TuningState::default() };
        }
        file.state.version = version;
        file
    }
}

/// What the job's last tuning found, and then each case's own, with its name.
pub(crate) fn last_results(job: &Job) -> Vec<(Option<&str>, TuningResult)> {
    let cases = [None].into_iter().chain(job.cases.iter().map(Some));
    let results = cases.filter_map(|case| {
        Some((case.map(|case| &*case.name), state_file(job, case, &drop).state.result?))
    });
    results.collect()
}

fn state_file(job: &Job, case: Option<&Case>, warn: &dyn Fn(String)) -> StateFile<TuningState> {
    let config = job.path.file_stem().unwrap_or_default().to_string_lossy();
    let case = case.map(|case| format!(".{}", case.name)).unwrap_or_default();
    StateFile::open(&job.outputs, &format!("{config}{case}.tune"), warn)
}
