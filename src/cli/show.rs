//! `ansmith show`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::recorded::{Recorded, shell_line, split_config};
use super::{Status, Stop, Tasks, print};
use crate::config::time;
use crate::os::Contents;
use crate::pipeline::workbench::{json_score, show_figure, show_result, show_settings};
use crate::store::{Kept, RecordedCase, RecordedRun, RunFiles};

/// How much of a file is printed: the start of an answer, and the end of a log.
const SHOWN_LINES: usize = 20;
const SHOWN_WIDTH: usize = 200;

/// Show one attempt of a recorded run: its answer, its log and what the checker said
#[derive(clap::Args)]
#[command(override_usage = "ansmith show [OPTIONS] [CONFIG] CASE [RUN]")]
#[command(after_help = "Example:\n  ansmith show contest.toml 0003 baseline")]
pub(super) struct ShowAttempt {
    /// The job config [default: the only one], a case, and a run's label or number [default: the
    /// latest]
    #[arg(value_name = "[CONFIG] CASE [RUN]", required = true)]
    words: Vec<String>,
    /// Only this solver's runs
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Print the attempt as JSON
    #[arg(long)]
    json: bool,
}

/// An attempt, with what is left of its files.
struct Shown<'a> {
    run: &'a RecordedRun,
    case: &'a RecordedCase,
    answer: Option<PathBuf>,
    log: Option<PathBuf>,
    message: Option<String>,
}

impl ShowAttempt {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let (config, [case, run]) = split_config(&self.words)?;
        let recorded = Recorded::read(tasks, config, self.solver.as_deref())?;
        let (run, case) = recorded.attempt(case, run)?;
        if case.attempt.is_none() {
            print::message("an earlier release recorded this run, and kept only its scores");
        } else if !recorded.files.has_kept_files(run) {
            print::message("this run's files are gone; `kept_megabytes` is the room for them");
        }
        let shown = Shown::new(run, case, &recorded.files);
        if self.json { print::json(&shown.as_json()) } else { print::result(&shown.as_text()) }?;
        Ok(Status::Done)
    }
}

impl<'a> Shown<'a> {
    fn new(run: &'a RecordedRun, case: &'a RecordedCase, files: &RunFiles) -> Self {
        let whole = files.kept(run, case, Kept::Message).as_deref().map(read);
        let message = whole.or(case.attempt.as_ref().map(|attempt| attempt.message.clone()));
        let (answer, log) = (files.answer(run, case), files.kept(run, case, Kept::Log));
        Self { run, case, answer, log, message }
    }

    fn as_json(&self) -> serde_json::Value {
        let Self { run, case, message, .. } = self;
        let attempt = case.attempt.as_ref();
        let path = |file: &Option<PathBuf>| file.as_ref().map(|file| file.display().to_string());
        json!({
            "case": case.case,
            "run": run.number,
            "label": run.name(),
            "solver": run.solver,
            "version": run.version,
            "seed": case.seed,
            "settings": attempt.map_or(&run.settings, |attempt| &attempt.settings),
            "score": json_score(case.score.as_ref()),
            "failure": case.failure,
            "seconds": case.seconds,
            "status": attempt.and_then(|attempt| attempt.status),
            "command": attempt.map(|attempt| &attempt.command).filter(|words| !words.is_empty()),
            "answer": path(&self.answer),
            "log": path(&self.log),
            "message": message,
            "data": case.data,
        })
    }

    fn as_text(&self) -> String {
        let Self { run, case, .. } = self;
        let attempt = case.attempt.as_ref();
        let trouble = case.failure.filter(|_| case.score.is_some());
        let trouble = trouble.map(|failure| format!(" ({failure}, but its answer counts)"));
        let data = case.data.iter().map(|(name, value)| format!("{name} = {}", show_figure(value)));
        let facts = [
            ("score", Some(show_result(case) + &trouble.unwrap_or_default())),
            ("time", Some(time::show(case.seconds))),
            ("status", attempt.and_then(|attempt| attempt.status).map(show_status)),
            ("seed", Some(case.seed.to_string())),
            ("parameters", Some(show_settings(attempt.map_or(&run.settings, |a| &a.settings)))),
            ("command", attempt.map(|attempt| shell_line(&attempt.command))),
            ("data", Some(Vec::from_iter(data).join(", "))),
        ];
        let mut text = format!("{} in {}\n", case.case, run.title());
        for (name, fact) in facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))) {
            if !fact.is_empty() {
                text += &format!("\n{name:12}{fact}");
            }
        }
        if let Some(message) = self.message.as_ref().filter(|message| !message.is_empty()) {
            text += &format!("\n\nmessage:\n  {}", Vec::from_iter(message.lines()).join("\n  "));
        }
        for (name, file, from_the_end) in
            [("log", &self.log, true), ("answer", &self.answer, false)]
        {
            if let Some(file) = file {
                text += &format!(
                    "\n\n{name}: {}{}",
                    file.display(),
                    excerpt(&read(file), from_the_end)
                );
            }
        }
        text
    }
}

/// A shell gives 128 more than the signal that ended a program.
fn show_status(status: i32) -> String {
    match signal_hook::low_level::signal_name(status.saturating_sub(128)) {
        Some(signal) => format!("{status} ({signal})"),
        None => status.to_string(),
    }
}

fn read(file: &Path) -> String {
    String::from_utf8_lossy(&Contents::stored(file).unwrap_or_default()).into_owned()
}

/// Indented lines, each after a line end.
fn excerpt(text: &str, from_the_end: bool) -> String {
    let left_out = text.lines().count().saturating_sub(SHOWN_LINES);
    let lines = text.lines().skip(if from_the_end { left_out } else { 0 }).take(SHOWN_LINES);
    let shown =
        String::from_iter(lines.map(|line| format!("\n  {}", print::cut(line, SHOWN_WIDTH))));
    match left_out {
        0 => shown,
        _ if from_the_end => format!("\n  … {left_out} earlier lines{shown}"),
        _ => format!("{shown}\n  … {left_out} more lines"),
    }
}
