//! Flags that several commands share.

use std::path::Path;

use clap::Args;

use super::{Stop, print};
use crate::Fault;
use crate::config::settings;
use crate::os::{Contents, threads};
use crate::search::Value;
use crate::task::Problem;

#[derive(Args, Default)]
pub(super) struct Threads {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    /// Starts the pool, or ends the program. This thread is one of its workers.
    pub fn start(&self) {
        let warn = |warning| print::message(&format!("warning: {warning}"));
        if let Err(error) = threads::start(self.threads.map(usize::from), warn) {
            print::message(&format!("error: {error}"));
            std::process::exit(1);
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchFlags {
    /// The seed of the random streams [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
    /// Set a search parameter (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = settings::assignment)]
    pub set: Vec<(String, toml::Value)>,
    /// Stop after N steps of counted work, each about 10 ms; without --time, no clock applies
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Stop once the objective is this good
    #[arg(long, value_name = "VALUE")]
    pub target: Option<Value>,
}

/// The answer that the command line calls `name`: a file, or one that the input itself holds.
pub(super) fn answer(problem: &dyn Problem, name: &Path) -> Result<Vec<u8>, Stop> {
    let refuse = |cause| Stop::Refused(Fault::at(name, cause));
    match name.to_str().and_then(|name| problem.named_answer(name)) {
        Some(_) if name.is_file() => Err(refuse(Fault::new(format!(
            "this is both a file and a name in the input; write ./{} for the file, or move it away",
            name.display()
        )))),
        Some(answer) => Ok(answer),
        None => Contents::copy(name).map_err(refuse),
    }
}

/// Whether a word that may name a task names a config.
pub(super) fn is_config(word: &Path) -> bool {
    word.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// The input's file name without its extension.
pub(super) fn case_name(input: &Path) -> String {
    match input.to_str() {
        Some("-") => "stdin".into(),
        _ => input.file_stem().unwrap_or_default().to_string_lossy().into(),
    }
}
