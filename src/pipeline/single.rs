//! One input with no config and no checkpoint.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::supervisor::Supervisor;
use super::{Listener, Outcome, State};
use crate::Fault;
use crate::os::signals::{self, Rescue};
use crate::search::{Goal, SearchConfig, Settings, Value};
use crate::store::{AnswerFile, Graded};
use crate::task::Problem;

/// What `solve` is asked to do.
pub(crate) struct Request<'a> {
    pub problem: &'a dyn Problem,
    pub goal: Goal,
    pub settings: &'a Settings,
    pub seed: u64,
    pub began: Instant,
    pub time: Option<Duration>,
    pub steps: Option<u64>,
    pub target: Option<&'a Value>,
    pub start: Option<Graded>,
    /// An invalid answer to start from, which the solver can mend.
    pub to_repair: Option<Vec<u8>>,
    /// Where to keep the best answer during the search.
    pub file: Option<&'a Path>,
    /// Or where to send it at the end.
    pub stream: Option<Box<Deliver>>,
}

pub(crate) type Deliver = dyn FnOnce(&[u8]) -> Result<(), Fault> + Send;

/// The best answer, on its way to a place that takes only one.
struct Outbox {
    best: Option<Graded>,
    stream: Option<Box<Deliver>>,
}

impl Outbox {
    fn lock(outbox: &Mutex<Self>) -> MutexGuard<'_, Self> {
        outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&mut self) -> Result<(), Fault> {
        self.stream.take().zip(self.best.as_ref()).map_or(Ok(()), |(to, best)| to(best.answer()))
    }
}

/// Searches, hands the best answer over, and fills in `outcome`.
pub(crate) fn solve(
    request: Request,
    outcome: &mut Outcome,
    listener: &dyn Listener,
) -> Result<(), Fault> {
    let Request { problem, goal, settings, seed, began, time, steps, target, start, file, .. } =
        request;
    outcome.before = start.as_ref().and_then(|start| start.grade().value.clone());
    let watch = listener.begin(&outcome.label(), time);
    let supervisor = Supervisor {
        problem,
        goal,
        began,
        limit: time,
        start: outcome.before.clone(),
        bound: None,
        unchecked: None,
        run_once: Vec::new(),
        watch: &*watch,
        warn: &|warning| listener.warn(&warning),
    };
    let threads = rayon::current_num_threads();
    let (from, cores) =
        (start.as_ref().map(Graded::answer).or(request.to_repair.as_deref()), &|| threads);
    let config = SearchConfig {
        settings,
        start: from,
        target,
        seed,
        epoch: 0,
        steps,
        shares_time: false,
        cores,
    };
    let mut answer_file = file.map(|path| AnswerFile::new(path, problem, goal));
    let (mut written, mut held) = (None::<Graded>, None);
    let outbox = Arc::new(Mutex::new(Outbox { best: start.clone(), stream: request.stream }));
    // An interruption waits for an answer that is being sent, and sends one that is not yet.
    let rescue: Arc<Rescue> = {
        let outbox = outbox.clone();
        Arc::new(move || _ = Outbox::lock(&outbox).send())
    };
    signals::before_exit(&rescue);
    let snapshot = supervisor.run(config, &mut |snapshot| {
        let Some(best) = snapshot.best.as_ref().or(start.as_ref()) else { return Ok(()) };
        if written.as_ref().is_none_or(|old| best.grade().beats(old.grade(), goal)) {
            let warn = |warning: String| listener.warn(&warning);
            held = answer_file.as_mut().map(|file| file.overwrite(best, &warn)).transpose()?;
            written = Some(best.clone());
            Outbox::lock(&outbox).best.clone_from(&written);
        }
        Ok(())
    });
    drop(watch);
    Outbox::lock(&outbox).send()?;
    let snapshot = snapshot?;
    let found = written.ok_or_else(|| Fault::new("the solver gave no answer"))?;
    let kept = held.filter(|held| held.grade().beats(found.grade(), goal));
    if let (Some(path), Some(_), Some(value)) = (file, &kept, &found.grade().value) {
        let path = path.display();
        listener.warn(&format!("{path} already holds a better answer than {value}, and keeps it"));
    }
    let improved = snapshot.best.is_some() && kept.is_none();
    let best = kept.unwrap_or(found);
    problem.private().remarks(best.answer()).iter().for_each(|remark| listener.warn(remark));
    outcome.accept(problem, goal, best.grade(), snapshot.bound.as_ref());
    if improved {
        outcome.state = State::Improved;
    }
    outcome.moves = snapshot.moves;
    (outcome.structure, outcome.warning) = (snapshot.structure, None);
    Ok(())
}
