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
pub(crate) mod settings;
pub(crate) mod time;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use case::Case;
pub(crate) use job::Job;
pub(crate) use ranges::Range;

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

/// Reads the configs at `paths`, or all of `configs/*.toml` if there are none.
pub(crate) fn load(
    paths: &[PathBuf],
    tasks: &[&'static dyn Task],
    overrides: &Overrides,
) -> Result<Vec<Job>, Fault> {
    let paths = match paths {
        [] => inputs::find(Path::new(""), "configs/*.toml").map_err(Fault::new)?,
        paths => paths.to_vec(),
    };
    if paths.is_empty() {
        return Err(Fault::new(
            "no config is named, and there is no configs/*.toml here; `ansmith init DIR` makes some",
        ));
    }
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

/// No answer may land on another case's answer, or on an input.
fn check_outputs(jobs: &[Job]) -> Result<(), Fault> {
    let cases = || jobs.iter().flat_map(|job| job.cases.iter().map(move |case| (job, case)));
    let mut owners: HashMap<PathBuf, Option<&Case>> =
        cases().map(|(_, case)| (inputs::identity(&case.input), None)).collect();
    for (job, case) in cases() {
        let (input, output) = (case.input.display(), case.output.display());
        let cause = match owners.insert(inputs::identity(&case.output), Some(case)) {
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
