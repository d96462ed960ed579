//! Brings every case up to its budget.

use std::time::{Duration, Instant};

use super::batch::{self, Cores};
use super::case_store::CaseStore;
use super::supervisor::Supervisor;
use super::{InputWatch, Listener, Outcome, State, journal, merge};
use crate::Fault;
use crate::config::Case;
use crate::os::signals;
use crate::search::{STEP, SearchConfig};
use crate::store::Graded;

/// How this run differs from the plain one.
pub(crate) struct RunOptions {
    /// Time on top of what each case has had.
    pub more: Option<Duration>,
    /// Search from nothing, with the whole budget.
    pub fresh: bool,
    pub steps: Option<u64>,
    /// Whether the cases' times apply.
    pub timed: bool,
}

/// The outcomes of the cases, in order. After an interruption, those not begun are left out.
pub(crate) fn run(cases: &[&Case], options: &RunOptions, listener: &dyn Listener) -> Vec<Outcome> {
    // Counted work repeats only if every case always has the same number of workers.
    let lanes = if options.steps.is_some() { 1 } else { usize::MAX };
    let turns = batch::run_each(cases, lanes, |&case, cores| {
        let mut watch = None;
        let (mut outcome, searched) = batch::with_case(case, listener, |case_store, _| {
            watch = Some(case_store.input.watch.clone());
            Ok(journal::ended(case).is_none() && run_case(case_store, options, cores)?)
        });
        if searched != Some(false) {
            listener.finish(&outcome);
        } else if outcome.state == State::Unfinished {
            // It has had its steps, if not its time.
            outcome.state = State::UpToDate;
        }
        (case, outcome, watch)
    });
    let confirm = |(case, outcome, watch): (&Case, Outcome, Option<InputWatch>)| {
        let Some(Err(changed)) = watch.map(|watch| watch.check()) else { return outcome };
        // The answer is shown as the input that is there now grades it.
        let (regraded, _) = batch::with_case(case, listener, |_, _| Err::<(), _>(changed));
        if regraded.error != outcome.error {
            listener.finish(&regraded);
        }
        regraded
    };
    turns.into_iter().map(confirm).collect()
}

/// Whether the case needed a search.
fn run_case(case_store: &mut CaseStore, options: &RunOptions, cores: Cores) -> Result<bool, Fault> {
    let case = case_store.case;
    case_store.tidy()?;
    case_store.note_versions();
    if let Some(home) = case.home.as_ref().filter(|_| !options.fresh) {
        merge::take(case_store, home)?;
    }
    let (had, worked) = if options.fresh { Default::default() } else { case_store.spent() };
    let limit = options.more.or(options.timed.then(|| case.time.saturating_sub(had)));
    let done = if options.more.is_some() { 0 } else { worked / STEP };
    let steps = options.steps.map(|steps| steps.saturating_sub(done));
    let start = case_store.stored.valid().filter(|_| !options.fresh).cloned();
    let spent = limit == Some(Duration::ZERO) || steps == Some(0);
    if start.is_some() && (spent || case_store.is_settled() || case_store.is_exhausted()) {
        case_store.refresh();
        return Ok(false);
    }

    let block = case_store.begin(options.fresh)?;
    let listener = case_store.listener;
    let supervisor = Supervisor {
        problem: case_store.problem(),
        goal: case_store.goal,
        // A checker's look at what was stored is no part of the search.
        began: if case.solvers().are_programs() { Instant::now() } else { case_store.input.began },
        unchecked: Some(case_store.spares.clone()),
        limit,
        start: start.as_ref().and_then(|start| start.grade().value.clone()),
        bound: case_store.bound().cloned(),
        run_once: case_store.run_once().to_vec(),
        watch: &*listener.begin(&case.label(), limit),
        warn: &|warning| listener.warn(&format!("{}: {warning}", case.label())),
    };
    let config = SearchConfig {
        settings: &case.settings,
        start: start.as_ref().map(Graded::answer),
        target: case.target.as_ref(),
        seed: case.seed,
        // A counted search from nothing is a request to repeat one.
        epoch: if options.fresh && steps.is_some() { 0 } else { block },
        steps,
        // Each of these asks for the whole of a budget.
        shares_time: steps.is_none() && options.more.is_none() && case.target.is_none(),
        cores,
    };
    let mut saved = (0., 0);
    let snapshot = supervisor.run(config, &mut |snapshot| {
        case_store.save(snapshot, std::mem::replace(&mut saved, (snapshot.seconds, snapshot.work)))
    })?;
    if signals::interrupted() {
        return Ok(true);
    }
    let Some(best) = case_store.stored.valid() else {
        return Err(Fault::new("the solver gave no valid answer in its time"));
    };
    for remark in case_store.problem().private().remarks(best.answer()) {
        listener.warn(&format!("{}: {remark}", case.label()));
    }
    if snapshot.cut_in_set_up && !case_store.is_settled() {
        return case_store
            .record(|checkpoint| {
                let budget = &mut checkpoint.budget;
                budget.seconds = (budget.seconds - snapshot.seconds).max(0.);
                budget.work = budget.work.saturating_sub(snapshot.work);
            })
            .map(|()| true);
    }
    // The search ends a little early to leave time for saving. That counts as had.
    let out_of_steps = steps.is_some_and(|steps| snapshot.work / STEP >= steps);
    if let Some(limit) = limit.filter(|_| !case_store.is_settled() && !out_of_steps) {
        let whole = (had + limit + Duration::from_micros(1)).as_secs_f64();
        case_store.record(|checkpoint| {
            checkpoint.budget.seconds = checkpoint.budget.seconds.max(whole)
        })?;
    }
    Ok(true)
}
