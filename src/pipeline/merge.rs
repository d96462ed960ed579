//! Pools answers from elsewhere with the stored ones.

use std::path::Path;
use std::sync::Arc;

use super::attribution::note_of;
use super::case_store::{self, CaseStore};
use super::{Listener, Outcome, Source, batch};
use crate::Fault;
use crate::config::Case;
use crate::store::{AnswerFile, Checkpoint, Logs, Stored};

/// Stores for each case the best valid answer in `sources`, if it is better than its own.
pub(crate) fn merge(cases: &[&Case], sources: &[Source], listener: &dyn Listener) -> Vec<Outcome> {
    batch::run_each(cases, usize::MAX, |case, _| {
        let (outcome, _) = batch::with_case(case, listener, |case_store, outcome| {
            case_store.tidy()?;
            case_store.tried = true;
            // One file that cannot be read fails the case, but only after the others are in.
            let mut merged = Ok(());
            for source in sources {
                for file in source.candidates(case) {
                    let found = source.read(&file, case_store.problem(), case);
                    let on_disk = file.member.is_none();
                    match found.and_then(|found| adopt(case_store, found, &file.path, on_disk)) {
                        Ok(true) => outcome.source = Some(file.path.display().to_string()),
                        taken => merged = merged.and(taken.map(drop)),
                    }
                }
            }
            merged
        });
        outcome
    })
}

/// Grades `file`, and stores its answer if that is better.
pub(super) fn take(case_store: &mut CaseStore, file: &Path) -> Result<bool, Fault> {
    let found = AnswerFile::new(file, case_store.problem(), case_store.goal).read()?;
    adopt(case_store, found, file, true)
}

/// Stores what was `found` in `file` if it is better, and tells whether it was. If the file is
/// `on_disk`, what the checkpoint beside it proves about the same input comes along.
fn adopt(
    case_store: &mut CaseStore,
    found: Stored,
    file: &Path,
    on_disk: bool,
) -> Result<bool, Fault> {
    let goal = case_store.goal;
    let found = match found {
        Stored::Valid(found) => found,
        Stored::Missing => return Ok(false),
        Stored::Invalid(reason) => {
            case_store
                .listener
                .warn(&format!("{} is invalid, and left out: {reason}", file.display()));
            return Ok(false);
        }
    };
    let mut theirs = match on_disk {
        true => case_store::checkpoint(case_store.case, file, &drop).state,
        false => Checkpoint::default(),
    };
    case_store.input.adopt(&mut theirs);
    let wanted = case_store.wants(&found);
    if wanted {
        let finder = theirs.history.iter().find(|i| Some(&i.value) == found.grade().value.as_ref());
        let origin = format!("merged from {}", file.display());
        let logs = Logs::new(file, &case_store.case.name);
        let maker = note_of(&theirs, &found).and_then(|best| best.origin(Some(&logs)));
        case_store.take(
            &found.made_by(maker.map(Arc::new)),
            &origin,
            finder.and_then(|finder| finder.seed),
        )?;
    }
    theirs.bound = case_store.admit(theirs.bound);
    if theirs.bound.is_some() && theirs.bound != case_store.checkpoint().bound {
        case_store.record(|ours| {
            ours.prove(theirs.bound.as_ref(), goal);
            ours.structure = ours.structure.take().or(theirs.structure);
        })?;
    }
    Ok(wanted)
}
