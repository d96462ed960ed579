//! Arguments and printing, with one file for each command.

mod checkout;
mod compare;
#[cfg(feature = "built-in")]
mod export;
mod flags;
mod generate;
mod grade;
mod init;
mod merge;
mod pack;
mod print;
mod progress;
mod recorded;
mod replay;
mod report;
mod run;
mod runs;
mod show;
mod solve;
mod status;
mod summary;
mod task_flags;
mod try_solvers;
mod tune;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::task_flags::TaskFlags;
use crate::Fault;
use crate::config::settings::unknown;
use crate::config::{self, Case, Job, Overrides};
use crate::os::{memory, signals};
use crate::pipeline::Outcome;
use crate::task::Task;
use crate::tasks::{BUILT_IN, external};

/// Searches for answers to submit-answer tasks, grades each one, and keeps the best.
#[derive(Parser)]
#[command(name = "ansmith", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Example:
  ansmith init demo && cd demo && ansmith run

Exit status: 0 done; 1 an answer is invalid or a case failed; 2 wrong usage, a bad config or a
bad input; 130 interrupted, after saving.";

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Status(status::Show),
    Solve(solve::Solve),
    Grade(grade::Grade),
    #[cfg(feature = "built-in")]
    Export(export::Export),
    Gen(generate::Gen),
    Merge(merge::Merge),
    Try(try_solvers::Try),
    Runs(runs::Runs),
    Compare(compare::Compare),
    Show(show::ShowAttempt),
    Replay(replay::Replay),
    Checkout(checkout::Checkout),
    Tune(tune::Tune),
    Pack(pack::Pack),
    Report(report::Report),
    Init(init::Init),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(ansmith completions bash)")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// How a command ended, if it got as far as its work.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    Bad = 1,
}

impl Status {
    fn of(outcomes: &[Outcome]) -> Self {
        if outcomes.iter().any(Outcome::is_bad) { Self::Bad } else { Self::Done }
    }
}

/// Why a command stopped short.
enum Stop {
    /// Wrong usage, a bad config or a bad input.
    Refused(Fault),
    /// The work itself failed.
    Failed(Fault),
}

impl Stop {
    fn usage(message: impl Into<String>) -> Self {
        Self::Refused(Fault::new(message))
    }
}

/// The tasks that commands and configs can name.
struct Tasks(Vec<&'static dyn Task>);

impl Tasks {
    /// The commands, with the tasks' names and flags. The help leaves out all but a `named` task's.
    fn command_line(&self, named: Option<&dyn Task>) -> clap::Command {
        let names = Vec::from_iter(self.0.iter().map(|task| task.name())).join(", ");
        let list = |command: clap::Command| {
            command.mut_args(|arg| match arg.get_help().filter(|_| arg.get_id() == "task") {
                Some(help) => arg.clone().help(format!("{help} [tasks: {names}]")),
                None => arg,
            })
        };
        let flagged = |command| task_flags::declare(list(command), &self.0, named);
        let commands = Arguments::command().mut_subcommand("gen", list);
        let examples = |command: &str, ending: &str| {
            let shown = named.as_ref().map_or(&self.0[..], std::slice::from_ref).iter();
            let line = |t: &&dyn Task| {
                format!("\n  ansmith {command} {} {} {ending}", t.name(), t.example())
            };
            format!("Examples:{}", String::from_iter(shown.map(line)))
        };
        let commands = commands.mut_subcommand("solve", |solve| {
            flagged(solve).after_help(examples("solve", "-o answer.out"))
        });
        #[cfg(feature = "built-in")]
        let commands = commands.mut_subcommand("export", |export| {
            let maps = self.0.iter().copied().filter(|task| export::TASKS.contains(&task.name()));
            task_flags::declare(export, &Vec::from_iter(maps), named)
        });
        commands.mut_subcommand("grade", |grade| match named {
            Some(_) => flagged(grade).after_help(examples("grade", "answer.out")),
            None => flagged(grade),
        })
    }

    /// Reads configs, shows their warnings, and keeps the cases whose names match `only`.
    fn jobs(
        &self,
        configs: &[PathBuf],
        overrides: &Overrides,
        only: &[String],
    ) -> Result<Vec<Job>, Stop> {
        let mut jobs = config::load(configs, &self.0, overrides).map_err(Stop::Refused)?;
        for job in &mut jobs {
            job.warnings.iter().for_each(|warning| print::message(&format!("warning: {warning}")));
            job.keep_only(only);
        }
        jobs.retain(|job| !job.cases.is_empty());
        if jobs.is_empty() {
            return Err(Stop::usage(format!("--only {} matches no case", only.join(" "))));
        }
        Ok(jobs)
    }

    /// Refuses an `-o` that names a file which one of the configs needs, whatever `--only` says.
    fn check_output(&self, configs: &[PathBuf], output: &Path) -> Result<(), Stop> {
        let jobs = config::load(configs, &self.0, &Overrides::default()).map_err(Stop::Refused)?;
        match jobs.iter().find_map(|job| job.role_of(output)) {
            Some(role) => Err(Stop::usage(format!("-o {} is {role}", output.display()))),
            None => Ok(()),
        }
    }

    fn named(&self, name: &str) -> Result<&'static dyn Task, Stop> {
        if name == external::NAME {
            return Err(Stop::usage("an external task needs a config: use `run` or `status`"));
        }
        let found = self.0.iter().find(|task| task.name() == name).copied();
        found.ok_or_else(|| Stop::usage(unknown("task", name, self.0.iter().map(|t| t.name()))))
    }
}

fn cases(jobs: &[Job]) -> Vec<&Case> {
    jobs.iter().flat_map(|job| &job.cases).collect()
}

/// Runs the `ansmith` command line, with `tasks` beside the built-in ones.
///
/// It takes over the process's signals and rayon's global pool, so call it once, from `main`.
pub fn main(tasks: &[&'static dyn Task]) -> ExitCode {
    let tasks = &Tasks([tasks, BUILT_IN].concat());
    let words = Vec::from_iter(std::env::args_os().skip(2));
    let named = words.iter().find_map(|word| tasks.0.iter().find(|task| word == task.name()));
    let matches = tasks.command_line(named.copied()).get_matches();
    let command = Arguments::from_arg_matches(&matches).unwrap_or_else(|e| e.exit()).command;
    let given = matches.subcommand().map(|(_, own)| TaskFlags::read(own)).unwrap_or_default();
    signals::prepare();
    memory::prepare();
    let ended = match command {
        Command::Run(command) => command.run(tasks),
        Command::Status(command) => command.run(tasks),
        Command::Merge(command) => command.run(tasks),
        Command::Try(command) => command.run(tasks),
        Command::Runs(command) => command.run(tasks),
        Command::Compare(command) => command.run(tasks),
        Command::Show(command) => command.run(tasks),
        Command::Replay(command) => command.run(tasks),
        Command::Checkout(command) => command.run(tasks),
        Command::Tune(command) => command.run(tasks),
        Command::Pack(command) => command.run(tasks),
        Command::Report(command) => command.run(tasks),
        Command::Init(command) => command.run(tasks),
        Command::Solve(command) => command.run(tasks, given),
        Command::Grade(command) => command.run(tasks, given),
        #[cfg(feature = "built-in")]
        Command::Export(command) => command.run(tasks, given),
        Command::Gen(command) => command.run(tasks),
        Command::Completions { shell } => completions(shell, tasks),
    };
    if let Err(Stop::Refused(fault) | Stop::Failed(fault)) = &ended {
        print::message(&format!("error: {fault}"));
    }
    ExitCode::from(match ended {
        _ if signals::interrupted() => signals::INTERRUPTED,
        Ok(status) => status as u8,
        Err(Stop::Failed(_)) => 1,
        Err(Stop::Refused(_)) => 2,
    })
}

fn completions(shell: clap_complete::Shell, tasks: &Tasks) -> Result<Status, Stop> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut tasks.command_line(None), "ansmith", &mut script);
    print::bytes(&script).map(|()| Status::Done)
}
