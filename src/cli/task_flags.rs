//! The flags of `solve` and `grade` that tasks declare.

use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::Stop;
use crate::config::Case;
use crate::task::options::{self, Bearing, Kind};
use crate::task::{Options, Task, TaskOption};

/// Sets the ids of these flags apart from those of a command's own.
const PREFIX: &str = "option-";

/// Each flag that was given, by its option's key.
#[derive(Default)]
pub(super) struct TaskFlags(Vec<(String, Vec<String>)>);

/// Gives `command` the flags of all `tasks`. Once a task is `named`, the help shows only its own.
pub(super) fn declare(
    mut command: Command,
    tasks: &[&dyn Task],
    named: Option<&dyn Task>,
) -> Command {
    for option in named.iter().chain(tasks).flat_map(|task| task.options()) {
        let is_free = |flag: &&str| command.get_arguments().all(|arg| arg.get_long() != Some(flag));
        let Some(flag) = option.flag.filter(is_free) else { continue };
        let takes = |task: &dyn Task| task.options().iter().any(|own| own.key == option.key);
        let owners = named.as_ref().map_or(tasks, std::slice::from_ref);
        let owners = Vec::from_iter(owners.iter().filter(|task| takes(**task)).map(|t| t.name()));
        let heading = format!("Options of {}", owners.join(" and "));
        command = command.arg(argument(option, flag).help_heading(heading).hide(owners.is_empty()));
    }
    command
}

fn argument(option: &TaskOption, flag: &'static str) -> Arg {
    let is_list = matches!(option.kind, Kind::List | Kind::Several);
    Arg::new(format!("{PREFIX}{}", option.key))
        .long(flag)
        .value_name(option.value_name)
        .help(option.help)
        .action(if is_list { ArgAction::Append } else { ArgAction::Set })
        .allow_hyphen_values(matches!(option.kind, Kind::List))
        .allow_negative_numbers(true)
}

impl TaskFlags {
    pub fn read(matches: &ArgMatches) -> Self {
        let given = matches.ids().filter_map(|id| {
            let key = id.as_str().strip_prefix(PREFIX)?;
            Some((key.into(), matches.get_many::<String>(id.as_str())?.cloned().collect()))
        });
        Self(given.collect())
    }

    /// The options of a config's `case`. Flags may add only those that change no grade.
    pub fn over(self, case: &Case, tasks: &[&dyn Task]) -> Result<Options, Stop> {
        let (task, mut options) = (case.task(), case.options.clone());
        let is_cosmetic = |key: &str| {
            task.options().iter().any(|own| own.key == key && own.bearing == Bearing::Nothing)
        };
        if !self.0.iter().all(|(key, _)| is_cosmetic(key)) {
            return Err(Stop::usage("with a config, a task's options go in the config"));
        }
        self.set(&mut options, task, tasks)?;
        task.check(&options).map_err(Stop::Refused)?;
        Ok(options)
    }

    fn set(self, options: &mut Options, task: &dyn Task, tasks: &[&dyn Task]) -> Result<(), Stop> {
        for (key, words) in self.0 {
            let option = options::declared(&key, task, tasks).map_err(Stop::usage)?;
            let flag = option.flag.unwrap_or(option.key);
            options.set(option, words).map_err(|why| Stop::usage(format!("--{flag}: {why}")))?;
        }
        Ok(())
    }

    /// The options of `task`, one of `tasks`, for an answer and a start with these names.
    pub fn options(
        self,
        task: &dyn Task,
        tasks: &[&dyn Task],
        [answer, start]: [Option<&Path>; 2],
    ) -> Result<Options, Stop> {
        let mut options = Options::default();
        (options.answer, options.start) = (answer.map(Into::into), start.map(Into::into));
        self.set(&mut options, task, tasks)?;
        if let Some(answer) = answer {
            options.set_format_of(task, answer).map_err(Stop::usage)?;
        }
        task.check(&options).map_err(Stop::Refused)?;
        Ok(options)
    }
}
