//! Gets external solvers ready for a command: built if they have changed, and then frozen.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::sync::Arc;
use std::time::Duration;

use super::Listener;
use crate::Fault;
use crate::config::Case;
use crate::os::signals;
use crate::store::{SolverRecords, StateFile};
use crate::tasks::external::{Program, Solver};

/// While this lives, the solvers stay as they were when it was made.
pub(crate) struct ReadySolvers<'a>(Vec<&'a Solver>);

impl<'a> ReadySolvers<'a> {
    /// The solvers of `cases`: all, or the one called `only`. A build that fails changes nothing.
    pub fn new(
        cases: impl IntoIterator<Item = &'a Case>,
        only: Option<&str>,
        listener: &dyn Listener,
    ) -> Result<Self, Fault> {
        signals::watch();
        let mut seen = HashSet::new();
        let all = cases.into_iter().flat_map(|case| case.solvers().programs());
        let wanted = all.filter(|solver| only.is_none_or(|name| solver.name == name));
        let ready =
            Self(wanted.filter(|solver| seen.insert(Arc::as_ptr(&solver.program))).collect());
        let mut done = Vec::new();
        for Solver { name, program, .. } in &ready.0 {
            let _turn = take_turn(program);
            build(name, program, &mut done, listener)?;
            let uncopied =
                |error| Fault::new(format!("the solver `{name}` cannot be copied: {error}"));
            program.freeze().map_err(uncopied)?;
        }
        Ok(ready)
    }
}

impl Drop for ReadySolvers<'_> {
    fn drop(&mut self) {
        for Solver { program, .. } in &self.0 {
            let written = program.thaw();
            if !written.is_empty() {
                // Without the note, the next run only takes the solver for a new version.
                _ = records(program).update(|records| records.written.extend(written));
            }
        }
    }
}

/// Builds one solver if it has changed, and leaves it in place.
pub(super) fn build_alone(solver: &Solver, listener: &dyn Listener) -> Result<(), Fault> {
    let _turn = take_turn(&solver.program);
    build(&solver.name, &solver.program, &mut Vec::new(), listener)
}

fn records(program: &Program) -> StateFile<SolverRecords> {
    StateFile::open(&program.outputs, SolverRecords::FILE, &drop)
}

/// Builds a solver, unless its files are as the last build left them or this command has `done`
/// the same build. With no `sources` to go by, only the build itself knows what has changed.
fn build<'a>(
    name: &str,
    program: &'a Program,
    done: &mut Vec<&'a Program>,
    listener: &dyn Listener,
) -> Result<(), Fault> {
    let Some(words) = &program.build else { return Ok(()) };
    let (key, mut records) =
        (serde_json::json!([words, program.command]).to_string(), records(program));
    let has_sources = !program.sources.is_empty();
    if has_sources && records.state.built.get(&key) == Some(&program.build_hash()) {
        return Ok(());
    }
    let sources = program.sources_hash();
    if !done.iter().any(|other| other.build == program.build && other.folder == program.folder) {
        listener.note(&format!("building {name}: {}", words.join(" ")));
        let failed = |fault| Fault::new(format!("the build of `{name}` failed: {fault}"));
        program.run_build().map_err(failed)?;
        done.push(program);
    }
    // A source that was saved during the build may have missed it.
    if has_sources && sources == program.sources_hash() {
        let hash = program.build_hash();
        // Without the note, the next command only builds again.
        _ = records.update(|records| _ = records.built.insert(key, hash));
    }
    Ok(())
}

/// Waits until no other run builds in the same folder, if the solver has a build.
fn take_turn(program: &Program) -> Option<File> {
    let folder = program.build.as_ref().and_then(|_| File::open(&program.folder).ok())?;
    while matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) && !signals::interrupted() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Some(folder)
}
