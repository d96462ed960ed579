//! From TOML to checked jobs.

mod case;
mod case_tables;
pub(crate) mod edit;
mod external;
mod file;
mod inputs;
mod job;
mod layers;
mod overwrite;
mod ranges;
#[cfg(all(test, feature = "built-in"))]
mod reference;
mod seeds;
pub(crate) mod settings;
mod solvers;
mod sources;
pub(crate) mod time;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use case::Case;
pub(crate) use job::Job;
pub(crate) use ranges::Range;
pub(crate) use solvers::Solvers;

use crate::Fault;
use crate::search::Value;
use crate::task::Task;

/// What the command line says in place of the configs.
#[derive(Default)]
pub(crate) struct Overrides {
    pub time: Option<Duration>,
    pub seed: Option<u64>,
    pub target: Option<Value>,
    /// Each applies to the cases whose task has that parameter.
    pub set: Vec<(String, toml::Value)>,
    /// Stands in for every output folder.
    pub outputs: Option<PathBuf>,
}

/// Reads the configs at `paths`, or all that are [`here`] if there are none.
pub(crate) fn load(
    paths: &[PathBuf],
    tasks: &[&'static dyn Task],
    overrides: &Overrides,
) -> Result<Vec<Job>, Fault> {
    let paths = match paths {
        [] => here()?,
        paths => paths.to_vec(),
    };
    let load = |path: &PathBuf| Job::load(path, tasks, overrides).map_err(|f| Fault::at(path, f));
    let jobs = paths.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let cases = || jobs.iter().flat_map(|job| &job.cases);
    let known = || cases().flat_map(|case| &case.parameters).map(String::as_str);
    if let Some((key, _)) = overrides.set.iter().find(|(key, _)| known().all(|name| name != key)) {
        return Err(Fault::new(settings::unknown("search parameter", key, known())));
    }
    check_outputs(&jobs)?;
    Ok(jobs)
}

/// An absolute path without the detours of `.` and `..`.
pub(crate) fn plain_path(path: &Path) -> PathBuf {
    let folder = inputs::join(Path::new(""), path.parent().unwrap_or(path));
    let has_detour = folder.components().any(|part| part == std::path::Component::ParentDir);
    let folder = if has_detour { inputs::identity(&folder) } else { folder };
    folder.join(path.file_name().unwrap_or_default())
}

/// `configs/*.toml`, or else the configs among `*.toml`. Never none.
pub(crate) fn here() -> Result<Vec<PathBuf>, Fault> {
    let find = |glob| inputs::find(Path::new(""), glob).map_err(Fault::new);
    let mut paths = find("configs/*.toml")?;
    if paths.is_empty() {
        paths.extend(find("*.toml")?.into_iter().filter(|path| is_config(path)));
    }
    if paths.is_empty() {
        return Err(Fault::new(
            "no config is named, and there is no configs/*.toml here; `ansmith init DIR` makes some",
        ));
    }
    Ok(paths)
}

/// Whether the file sets a `task`, as Cargo.toml and its like do not. It need not be sound.
pub(crate) fn is_config(path: &Path) -> bool {
    let sets_task = |line: &str| line.split_once('=').is_some_and(|(key, _)| key.trim() == "task");
    path.is_file() && file::Source::read(path).is_ok_and(|file| file.text.lines().any(sets_task))
}

/// No answer may land on another case's answer, or on an input.
fn check_outputs(jobs: &[Job]) -> Result<(), Fault> {
    let cases = || jobs.iter().flat_map(|job| job.cases.iter().map(move |case| (job, case)));
    let mut identities = inputs::Identities::default();
    let mut owners: HashMap<PathBuf, Option<&Case>> =
        cases().map(|(_, case)| (identities.of(&case.input), None)).collect();
    for (job, case) in cases() {
        let (input, output) = (case.input.display(), case.output.display());
        let cause = match owners.insert(identities.of(&case.output), Some(case)) {
            Some(None) => format!("the answer to {input} would replace the input {output}"),
            Some(Some(other)) if !case.is_same_problem(other) => {
                format!("{} and {input} would share the output {output}", other.input.display())
            }
            _ => continue,
        };
        return Err(Fault::at(&job.path, cause));
    }
    Ok(())
}
