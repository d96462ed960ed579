//! `ansmith grade`

use std::path::{Path, PathBuf};

use super::flags::{self, Threads};
use super::progress::Progress;
use super::task_flags::TaskFlags;
use super::{Status, Stop, Tasks, print, summary};
use crate::Fault;
use crate::config::Overrides;
use crate::pipeline::{self, Outcome};
use crate::task::{Diagnosis, Options, Rejection, Task};

/// Grade an answer, whoever wrote it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ansmith grade disparity sample.in sample.out --x 1.5 --y 3
  ansmith grade contest.toml input_003 mine.txt")]
pub(super) struct Grade {
    /// A config (*.toml), or a task's name
    task: PathBuf,
    /// The input file, or - for standard input; with a config, the name of a case
    input: PathBuf,
    /// The answer file, or - for standard input; *.csv is a table
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Explain the grade, part by part
    #[arg(short, long)]
    verbose: bool,
}

/// The outcome, with what `--verbose` adds.
#[derive(serde::Serialize)]
struct Explained<'a> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Vec<String>>,
}

impl Grade {
    pub fn run(self, tasks: &Tasks, given: TaskFlags) -> Result<Status, Stop> {
        if self.input == Path::new("-") && self.output == self.input {
            return Err(Stop::usage("only one of the input and the answer can be standard input"));
        }
        if !flags::is_config(&self.task) {
            let task = tasks.named(&self.task.to_string_lossy())?;
            let options = given.options(task, &tasks.0, [Some(&self.output), None])?;
            let outcome = Outcome::new(task.name(), &flags::case_name(&self.input));
            return self.grade(task, &self.input, options, outcome);
        }
        let jobs = tasks.jobs(std::slice::from_ref(&self.task), &Overrides::default(), &[])?;
        let case = jobs[0].case(&self.input);
        let case = case.map_err(|why| Stop::Refused(Fault::at(&self.task, why)))?;
        let mut options = given.over(case, &tasks.0)?;
        options.answer = Some(self.output.clone());
        options.set_format_of(case.task(), &self.output).map_err(Stop::usage)?;
        self.grade(case.task(), &case.input, options, Outcome::of(case))
    }

    fn grade(
        &self,
        task: &dyn Task,
        input: &Path,
        mut options: Options,
        mut outcome: Outcome,
    ) -> Result<Status, Stop> {
        Threads::default().start();
        options.only_describes = true;
        let options = &options;
        let problem = &*pipeline::load(task, input, options, &Progress::new(), |_, _| ())
            .map_err(Stop::Refused)?;
        let answer = flags::answer(problem, &self.output)?;
        let details = match problem.grade(&answer) {
            Ok(grade) => {
                outcome.accept(problem, task.goal_under(options), &grade, None);
                self.verbose.then(|| problem.explain(&answer))
            }
            Err(Rejection::Invalid(reason)) => {
                outcome.reject(problem, Fault::at(&self.output, reason).to_string());
                let Diagnosis { measures, lines } = problem.diagnose(&answer);
                outcome.measures = measures;
                (self.verbose && !lines.is_empty()).then_some(lines)
            }
            Err(failure) => return Err(Stop::Failed(Fault::at(&self.output, failure))),
        };
        #[cfg(feature = "built-in")]
        let details = self.with_districts(problem, &answer, &mut outcome, details);
        for warning in outcome.warning.iter().chain(&problem.private().remarks(&answer)) {
            print::message(&format!("warning: {}", Fault::at(&self.output, warning)));
        }
        if self.json {
            print::json(&Explained { outcome: &outcome, details })?;
        } else {
            let lines = [summary::line(&outcome)].into_iter().chain(outcome.show_measures());
            print::result(&Vec::from_iter(lines.chain(details.unwrap_or_default())).join("\n"))?;
        }
        Ok(Status::of(&[outcome]))
    }

    /// Adds a plan's districts to the JSON, or their sums and shares to the `lines` of text.
    #[cfg(feature = "built-in")]
    fn with_districts(
        &self,
        problem: &dyn crate::Problem,
        answer: &[u8],
        outcome: &mut Outcome,
        lines: Option<Vec<String>>,
    ) -> Option<Vec<String>> {
        use crate::export::Description;
        use crate::map::draw::Atlas;

        let Some(rules) = problem.private().rules() else { return lines };
        let map = rules.map();
        let is_wanted = self.json || map.tallies.columns() > 0;
        let Some(Ok(plan)) = is_wanted.then(|| map.read_any_plan(answer)) else { return lines };
        let atlas = (self.json && map.has_shapes()).then(|| Atlas::of(map)).flatten();
        let described = Description::new(rules, atlas.as_ref(), &plan);
        let table = described.table();
        if self.json {
            outcome.facts.insert("districts".into(), table.json());
            return lines;
        }
        Some([lines.unwrap_or_default(), table.lines(map.tallies.columns())].concat())
    }
}
