//! `ansmith solve`

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::flags::{self, SearchFlags};
use super::progress::Progress;
use super::task_flags::TaskFlags;
use super::{Status, Stop, Tasks, print, summary};
use crate::Fault;
use crate::config::{settings, time};
use crate::os::clock;
use crate::pipeline::single::{self, Deliver, Request};
use crate::pipeline::{self, InputWatch, Outcome, State};
use crate::search::Settings;
use crate::store::{AnswerFile, AtomicFile, Graded};
use crate::task::{Grade, Problem};

/// Solve one input, with no config
#[derive(clap::Args)]
pub(super) struct Solve {
    /// The task's name
    task: String,
    /// The input file, or - for standard input
    input: PathBuf,
    /// Keep the best answer in this file, not on standard output; *.csv is a table
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The limit for the whole command, such as 500ms, 20s or 1h30m [default: 10s]
    #[arg(long, value_name = "T", value_parser = time::parse)]
    time: Option<Duration>,
    /// An answer to go on from
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, requires = "output")]
    json: bool,
    /// For a model in Rust, show what each kind of move achieved
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Solve {
    pub fn run(self, tasks: &Tasks, given: TaskFlags) -> Result<Status, Stop> {
        let began = Instant::now();
        let task = tasks.named(&self.task)?;
        let output = self.output.as_deref().filter(|&file| file != Path::new("-"));
        if self.json && output.is_none() {
            return Err(Stop::usage("--json needs -o with a file for the answer"));
        }
        spare(&self.input, output)?;
        let mut settings = Settings::new();
        for (key, value) in &self.search.set {
            settings::set(&mut settings, task.parameters(), key, value).map_err(Stop::usage)?;
        }
        let mut options = given.options(task, &tasks.0, [output, self.start.as_deref()])?;
        options.writes_answer = true;
        self.search.threads.start();
        let mut others = Vec::new();
        let problem = pipeline::load(task, &self.input, &options, &Progress::new(), |_, notes| {
            others.clone_from(&notes.files);
        });
        let problem = &*problem.map_err(Stop::Refused)?;
        others.iter().try_for_each(|(other, _)| spare(other, output))?;
        let start = self.start.as_deref().map(|name| start(problem, name));
        let (start, to_repair) = start.transpose()?.unwrap_or_default();

        let goal = task.goal_under(&options);
        let mut outcome = Outcome::new(task.name(), &flags::case_name(&self.input));
        let temporary = output.map(AtomicFile::claim).transpose().map_err(Stop::Failed)?;
        let exact = match &temporary {
            Some(temporary) => problem.write_exact(temporary.file()),
            None => problem.write_exact(&print::stdout()?),
        };
        if let Some(written) = exact {
            let Some((temporary, path)) = temporary.zip(output) else {
                return print::ended(written).map(|()| Status::Done);
            };
            if written.is_ok() && temporary.would_change() {
                let warn = |warning| print::message(&format!("warning: {warning}"));
                AnswerFile::new(path, problem, goal).make_way(&warn).map_err(Stop::Failed)?;
            }
            temporary.finish(written).map_err(Stop::Failed)?;
            outcome.accept(problem, goal, &Grade::default(), None);
            outcome.state = State::Improved;
        } else {
            let file = output.filter(|&file| !AtomicFile::is_stream(file));
            let stream: Option<Box<Deliver>> = match temporary.filter(|_| file.is_none()) {
                Some(stream) => Some(Box::new(|answer| stream.replace(answer))),
                None if file.is_none() => Some(Box::new(|answer| {
                    print::bytes(answer).map_err(|(Stop::Failed(why) | Stop::Refused(why))| why)
                })),
                None => None,
            };
            let watch = InputWatch::after_reading(&self.input, others);
            let request = Request {
                problem,
                goal,
                settings: &settings,
                seed: self.search.seed.unwrap_or(1),
                began,
                time: self.time.or(self.search.steps.is_none().then_some(time::DEFAULT)),
                steps: self.search.steps,
                target: self.search.target.as_ref(),
                start,
                to_repair,
                file,
                stream,
            };
            single::solve(request, &mut outcome, &Progress::new()).map_err(Stop::Failed)?;
            watch.check().map_err(Stop::Failed)?;
        }
        outcome.seconds = clock::since(began).as_secs_f64();
        if self.verbose {
            summary::moves(std::slice::from_ref(&outcome));
        }
        print::message(&summary::line(&outcome));
        if self.json {
            print::json(&outcome)?;
        }
        Ok(Status::Done)
    }
}

/// Refuses an `output` that is the file `input`.
fn spare(input: &Path, output: Option<&Path>) -> Result<(), Stop> {
    match (fs::canonicalize(input), output.map(fs::canonicalize)) {
        (Ok(real), Some(Ok(output))) if real == output => {
            Err(Stop::Refused(Fault::at(input, "-o names the input itself")))
        }
        _ => Ok(()),
    }
}

/// The answer called `name`: graded if it is valid, or as it is if the solver can mend it.
fn start(problem: &dyn Problem, name: &Path) -> Result<(Option<Graded>, Option<Vec<u8>>), Stop> {
    let answer = flags::answer(problem, name)?;
    match Graded::new(problem, answer.clone()) {
        Ok(graded) => Ok((Some(graded), None)),
        Err(reason) if problem.can_repair(&answer) => {
            print::message(
                &Fault::at(name, format!("{reason}; the search repairs it")).to_string(),
            );
            Ok((None, Some(answer)))
        }
        Err(reason) => {
            let cause = format!("cannot start from an invalid answer: {reason}");
            Err(Stop::Refused(Fault::at(name, cause)))
        }
    }
}
