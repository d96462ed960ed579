//! Who made a case's answers, and what they scored: the notes and logs of external solvers.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::case_input::CaseInput;
use crate::Fault;
use crate::config::Case;
use crate::search::{AttemptNotes, Origin};
use crate::store::{BestAnswer, Checkpoint, EarlierAnswer, EarlierAnswers, Graded, Logs, Score};

/// The most solvers and versions that are remembered to have had their one attempt.
const MOST_RUN_ONCE: usize = 64;

/// What the checkpoint knows of `best`, if it knows that answer.
pub(super) fn note_of<'a>(checkpoint: &'a Checkpoint, best: &Graded) -> Option<&'a BestAnswer> {
    checkpoint.best.as_ref().filter(|noted| noted.is_of(best.answer()))
}

/// Whether the checkpoint has `best`, with the score that today's checker gives it.
pub(super) fn is_noted(checkpoint: &Checkpoint, best: &Graded, input: &CaseInput) -> bool {
    note_of(checkpoint, best).is_some_and(|noted| {
        noted.input == input.by_contents && noted.score == Some(Score::of(best.grade()))
    })
}

/// Notes what the stored answer is worth and, if it is a new one, who made it.
pub(super) fn note_best(
    checkpoint: &mut Checkpoint,
    best: &Graded,
    input: &CaseInput,
    logs: &Logs,
) {
    let noted = note_of(checkpoint, best).cloned().unwrap_or_else(|| {
        let origin = best.grade().origin.as_deref();
        Logs::write(&logs.best, origin.map_or("", |origin| &origin.log));
        BestAnswer::new(best.answer(), origin)
    });
    let (input, score) = (input.by_contents.clone(), Some(Score::of(best.grade())));
    checkpoint.best = Some(BestAnswer { input, score, ..noted });
}

pub(super) fn note_attempts(checkpoint: &mut Checkpoint, attempts: &AttemptNotes, logs: &Logs) {
    attempts.last_log.iter().for_each(|log| Logs::write(&logs.last, log));
    let run_once = &mut checkpoint.run_once;
    run_once.retain(|old| !attempts.run_once.contains(old));
    run_once.extend(attempts.run_once.iter().cloned());
    run_once.drain(..run_once.len().saturating_sub(MOST_RUN_ONCE));
}

/// Tells `outcome` who made the stored answer, which is `noted`, and where the logs are.
pub(super) fn describe_origin(noted: Option<&BestAnswer>, logs: Logs, outcome: &mut Outcome) {
    let BestAnswer { solver, version, seed, .. } = noted.cloned().unwrap_or_default();
    let shown = |log: PathBuf| log.exists().then(|| log.display().to_string());
    outcome.best_log = solver.as_ref().and_then(|_| shown(logs.best));
    (outcome.solver, outcome.version, outcome.seed) = (solver, version, seed);
    outcome.last_log = shown(logs.last);
}

pub(super) fn earlier_answers(case: &Case) -> EarlierAnswers {
    EarlierAnswers::open(case.output.parent().unwrap_or(Path::new("")), &case.name, case.goal())
}

/// Keeps a stored answer that is about to give way. It `was_final` if this command found it there.
pub(super) fn keep_displaced(
    case: &Case,
    input: &CaseInput,
    checkpoint: &Checkpoint,
    old: &Graded,
    was_final: bool,
) -> Result<(), Fault> {
    let noted = note_of(checkpoint, old).cloned();
    let noted = noted.unwrap_or(BestAnswer::new(old.answer(), old.grade().origin.as_deref()));
    // What it scored under an earlier checker says best when it is worth grading again.
    let (score, rules) = (Some(Score::of(old.grade())), input.rules_id());
    let note = BestAnswer { score: noted.score.or(score.clone()), input: rules.clone(), ..noted };
    let verdict = (note.score != score).then(|| (note.answer.clone(), score));
    let mut earlier = earlier_answers(case);
    earlier.add(&[(EarlierAnswer::new(note, old.answer(), was_final), old.answer())])?;
    earlier.regraded(&rules, verdict.as_slice())
}

/// Keeps those of some valid answers that are the best of their solver version so far, although
/// they are not stored.
pub(super) fn keep_runners_up<'a>(
    case: &Case,
    input: &CaseInput,
    checkpoint: &Checkpoint,
    answers: impl IntoIterator<Item = (&'a [u8], Score, &'a Origin)>,
) -> Result<(), Fault> {
    let mut new = Vec::from_iter(answers.into_iter().filter_map(|(answer, score, origin)| {
        let note = BestAnswer::new(answer, Some(origin));
        let is_covered = checkpoint.best.as_ref().is_some_and(|best| {
            let is_as_good = best.score.as_ref().is_some_and(|old| !score.beats(old, case.goal()));
            best.answer == note.answer
                || is_as_good && (&best.solver, &best.version) == (&note.solver, &note.version)
        });
        let note = BestAnswer { score: Some(score), input: input.rules_id(), ..note };
        (!is_covered).then(|| (EarlierAnswer::new(note, answer, false), answer))
    }));
    if new.is_empty() {
        return Ok(());
    }
    let mut earlier = earlier_answers(case);
    new.retain(|(one, _)| earlier.lacks(one));
    if new.is_empty() { Ok(()) } else { earlier.add(&new) }
}
