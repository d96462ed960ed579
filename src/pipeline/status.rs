//! Grades and draws what is stored.

use std::path::PathBuf;

use super::case_input::CaseInput;
use super::case_store::CaseStore;
use super::supervisor::contain;
use super::{Listener, Outcome, batch};
use crate::Fault;
use crate::config::Case;
use crate::os::{Contents, signals};
use crate::store::{Graded, Improvement};
use crate::task::{Figure, Problem};

/// A case with a valid answer.
pub(crate) struct ValidAnswer<'a> {
    pub problem: &'a dyn Problem,
    pub answer: &'a [u8],
    pub history: &'a [Improvement],
}

/// The outcome of each case, with what `look` makes of it if it has a valid answer. Nothing
/// is changed.
pub(crate) fn survey<R: Send>(
    cases: &[&Case],
    listener: &dyn Listener,
    look: impl Fn(ValidAnswer) -> R + Sync,
) -> Result<Vec<(Outcome, Option<R>)>, Fault> {
    look_at(cases, listener, |case_store| {
        case_store.warn_if_displaced();
        let (problem, history) = (case_store.problem(), case_store.history());
        let answer = case_store.stored.valid().map(|best| best.answer());
        answer.map(|answer| look(ValidAnswer { problem, answer, history }))
    })
}

/// The outcome and the answer of each case, once any better one that waits beside it is back.
pub(crate) fn best_answers(
    cases: &[&Case],
    listener: &dyn Listener,
) -> Result<Vec<(Outcome, Option<Graded>)>, Fault> {
    look_at(cases, listener, |case_store| {
        // A folder that cannot be written still gives its best answer.
        case_store.recover().unwrap_or_else(|fault| listener.warn(&fault.to_string()));
        case_store.stored.valid().cloned()
    })
}

/// The pictures of each case's answer files, or why there are none.
pub(crate) fn draw(answers: &[(&Case, PathBuf)], listener: &dyn Listener) -> Vec<Vec<Figure>> {
    batch::run_each(answers, usize::MAX, |(case, path), _| {
        let drawn = contain(|| {
            let answer = Contents::stored(path).map_err(|error| Fault::at(path, error))?;
            Ok(CaseInput::new(case, listener)?.problem.figures(&answer))
        });
        drawn.unwrap_or_else(|fault| vec![Figure::missing(fault.to_string())])
    })
}

/// An interruption is a fault, so that nothing is made of half a survey.
fn look_at<R: Send>(
    cases: &[&Case],
    listener: &dyn Listener,
    look: impl Fn(&mut CaseStore) -> Option<R> + Sync,
) -> Result<Vec<(Outcome, Option<R>)>, Fault> {
    let surveyed = batch::run_each(cases, usize::MAX, |case, _| {
        let (outcome, seen) =
            batch::with_case(case, listener, |case_store, _| Ok(look(case_store)));
        (outcome, seen.flatten())
    });
    if signals::interrupted() { Err(Fault::new("interrupted")) } else { Ok(surveyed) }
}
