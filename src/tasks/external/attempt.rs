//! One run of a solver.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::arguments::{self, OUTPUT, argument};
use super::checker::Checker;
use super::process::{End, Finished, GRACE, MOST_OUTPUT, Process, last_lines};
use super::protocols::Verdict;
use super::{Solver, tester};
use crate::os::{Contents, Scratch, children};
use crate::search::{Failure, Origin, Settings};
use crate::task::Rejection;

/// One run of a solver, not yet begun.
pub(crate) struct Attempt<'a> {
    pub solver: &'a Solver,
    pub settings: &'a Settings,
    pub seed: u32,
    pub limit: Duration,
    /// What `{best}` holds.
    pub best: Arc<Vec<u8>>,
}

/// What an attempt left, not yet checked.
pub(crate) struct Attempted {
    /// What the solver printed, unless that is nothing or a flood.
    pub output: Option<Arc<Vec<u8>>>,
    /// What is to be graded, if anything is.
    pub answer: Option<Arc<Vec<u8>>>,
    pub origin: Origin,
    pub time: Duration,
    /// The exit status as a shell has it: 128 more than a signal that ended the solver.
    pub status: i32,
    /// What a tester said with its score.
    pub tester_said: String,
    /// Why a tester gave no score.
    refusal: Option<Rejection>,
    end: End,
    /// How it ended: in one line, and then with its seed and the end of its log.
    ending: String,
    account: String,
}

/// What went wrong in an attempt.
pub(crate) struct Trouble {
    pub kind: Failure,
    /// In one line, for a table.
    pub brief: String,
    pub full: String,
}

/// The files behind `{best}` and `{output}`, where the solver has those.
#[derive(Default)]
struct Files {
    scratch: Option<Scratch>,
    best: Option<PathBuf>,
    output: Option<PathBuf>,
}

impl Attempt<'_> {
    /// Runs it until it ends, its limit passes or `stop` says so. An error means that no attempt
    /// of this solver can work.
    pub fn run(&self, stop: &dyn Fn() -> bool) -> io::Result<Attempted> {
        self.run_by(|process| process.run(stop))
    }

    /// Runs it with no limit, and lets the user see all that it prints.
    pub fn run_in_foreground(&self) -> io::Result<Attempted> {
        self.run_by(|process| process.run_in_foreground())
    }

    /// Replaces this process by `debugger`, with the solver's command after its words. Standard
    /// input is the case's input, unless those words name `{input}` themselves.
    pub fn hand_to(&self, debugger: &[String]) -> io::Result<std::convert::Infallible> {
        let (files, case) = (self.files()?, &self.solver.referee.case);
        let solver = self.solver.program.command(&|name| self.value(name, &files));
        let mut debugger_command = arguments::command(debugger, &case.folder, &|n| case.value(n));
        debugger_command.arg(solver.get_program()).args(solver.get_args());
        debugger_command.envs(children::variables(&solver));
        let mut command = self.behind_tester(debugger_command)?;
        if !arguments::names(debugger).any(|name| name == "input") {
            command.stdin(File::open(&case.input)?);
        }
        files.scratch.iter().for_each(Scratch::hand_over);
        let error = command.exec();
        let program = command.get_program().display();
        Err(io::Error::other(format!("{program} cannot be started: {error}")))
    }

    /// Its command as a user would type it in the config's folder, any variables first. `{best}`
    /// and `{output}` stay, since their files do not.
    pub fn words(&self) -> Vec<String> {
        let (program, referee) = (&self.solver.program, &self.solver.referee);
        let fill = |word: &String| arguments::fill(word, &|n| self.value(n, &Files::default()));
        let mut command = Command::new(fill(&program.command[0]));
        command.args(program.command[1..].iter().map(fill));
        let tested = self.tester().map(|tester| tester::command(tester, &referee.case, &command));
        let (first, command) = match tested {
            Some(Ok(tested)) => (referee.checker.command[0].clone().into(), tested),
            _ => (command.get_program().to_owned(), command),
        };
        let variables =
            program.env.iter().map(|(name, value)| format!("{name}={}", fill(value).display()));
        let words = [&*first].into_iter().chain(command.get_args());
        variables.chain(words.map(|word| word.to_string_lossy().into_owned())).collect()
    }

    fn run_by(&self, run: impl Fn(&Process) -> io::Result<Finished>) -> io::Result<Attempted> {
        static ATTEMPTS: AtomicU64 = AtomicU64::new(0);
        let Solver { name, program, referee, .. } = self.solver;
        let subject = self.solver.subject();
        let (mut finished, is_written) = self.start(run).map_err(|error| {
            io::Error::other(program.with_real_paths(format!("{subject} {error}")))
        })?;
        finished.errors = program.with_real_paths(std::mem::take(&mut finished.errors));
        let ending = match finished.code() {
            Some(0) if !is_written => "ended without writing the file {output}".into(),
            _ => finished.ending(),
        };
        let (seed, log_end) = (self.seed, finished.log_end());
        // Where the case is a seed, another one that nothing uses would only confuse.
        let has_seed = !referee.case.is_seed || self.solver.uses("seed");
        let with_seed = if has_seed { format!("with seed {seed}, ") } else { String::new() };
        let account = format!("{with_seed}{subject} {ending}{log_end}");
        let tested = self.tester().map(|tester| self.ask(tester, &finished)).transpose()?;

        let is_clean = finished.code() == Some(0);
        let Finished { end, output, errors, time, status, .. } = finished;
        let has_output = is_written && end != End::Flooded && (is_clean || !output.is_empty());
        let output = has_output.then(|| Arc::new(output));
        let (answer, refusal, tester_said) = match tested {
            None => (output.clone().filter(|_| is_clean || !referee.strict), None, String::new()),
            Some((Ok(answer), said)) => (Some(Arc::new(answer)), None, said),
            Some((Err(refusal), said)) => (None, refusal, said),
        };
        let origin = Origin {
            solver: name.clone(),
            version: program.version().into(),
            seed: seed.into(),
            log: errors.into(),
            tie_rank: referee.replaces_ties.then(|| ATTEMPTS.fetch_add(1, Relaxed)),
        };
        Ok(Attempted {
            output,
            answer,
            origin,
            time,
            status: status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)),
            tester_said,
            refusal,
            end,
            ending,
            account,
        })
    }

    /// How it ended, with its answer as its output; and false if it owes the file `{output}`.
    fn start(
        &self,
        run: impl Fn(&Process) -> io::Result<Finished>,
    ) -> io::Result<(Finished, bool)> {
        let (files, referee) = (self.files()?, &self.solver.referee);
        let command = self.solver.program.command(&|name| self.value(name, &files));
        let (command, limit) = (self.behind_tester(command)?, self.limit_with_grace());
        let (stdin, only_logs) = (Some(&*referee.case.input), files.output.is_some());
        let mut finished = run(&Process { command, stdin, limit, only_logs })?;
        if let Some(output) = &files.output {
            if !output.is_file() {
                return Ok((finished, false));
            }
            File::open(output)?.take(MOST_OUTPUT as u64).read_to_end(&mut finished.output)?;
            if finished.output.len() >= MOST_OUTPUT {
                finished.end = End::Flooded;
            }
        }
        Ok((finished, true))
    }

    /// A solver that is told its time may use all of it, and only then print. A strict judge
    /// allows nothing past `attempt`.
    fn limit_with_grace(&self) -> Duration {
        let limit = self.limit + if self.solver.uses("seconds") { GRACE } else { Duration::ZERO };
        let most = self.solver.attempt.filter(|_| self.solver.referee.strict);
        most.map_or(limit, |most| most.min(limit))
    }

    fn files(&self) -> io::Result<Files> {
        let writes = arguments::has_output(self.solver.program.templates())
            && !self.settings.contains_key(OUTPUT);
        let reads = self.solver.uses("best");
        let scratch = (writes || reads).then(Scratch::new).transpose()?;
        let file = |name| scratch.as_ref().map(|scratch| scratch.join(name));
        let (best, output) = (file("best").filter(|_| reads), file("answer").filter(|_| writes));
        best.iter().try_for_each(|best| fs::write(best, &*self.best))?;
        Ok(Files { scratch, best, output })
    }

    fn value(&self, name: &str, files: &Files) -> Option<OsString> {
        match name {
            "seed" => Some(self.seed.to_string().into()),
            "seconds" => Some((self.limit.as_millis().max(1) as f64 / 1e3).to_string().into()),
            "best" => files.best.clone().map(Into::into),
            OUTPUT if files.output.is_some() => files.output.clone().map(Into::into),
            _ => (self.solver.referee.case.value(name))
                .or_else(|| Some(argument(self.settings.get(name)?).into())),
        }
    }

    fn tester(&self) -> Option<&Checker> {
        Some(&self.solver.referee.checker).filter(|checker| checker.is_tester())
    }

    fn behind_tester(&self, solver: Command) -> io::Result<Command> {
        match self.tester() {
            Some(tester) => tester::command(tester, &self.solver.referee.case, &solver),
            None => Ok(solver),
        }
    }

    /// The answer to store, or else why the tester refuses it if it has lived to say so. Then what
    /// it said.
    fn ask(&self, tester: &Checker, finished: &Finished) -> io::Result<(Tested, String)> {
        let case = &self.solver.referee.case;
        let (verdict, said) = tester::verdict(tester, finished).unzip();
        let tested = match verdict {
            Some(Verdict::Scored(score)) => {
                let input = Contents::copy(&case.input).map_err(io::Error::other)?;
                let stamp = tester::stamp(tester, case, &input);
                Ok(tester::with_score(&finished.output, score, &stamp))
            }
            Some(refusal) => Err(tester.grade(refusal).err()),
            None if finished.code() == Some(0) => Err(Some(Rejection::Failed(format!(
                "the tester failed: expected {}, but it {}",
                tester.protocol.expectation(&tester.scoring),
                finished.full_account()
            )))),
            None => Err(None),
        };
        Ok((tested, said.unwrap_or_default()))
    }
}

type Tested = Result<Vec<u8>, Option<Rejection>>;

impl Attempted {
    /// Whether the solver had to be stopped at its limit.
    pub fn timed_out(&self) -> bool {
        self.end == End::TimedOut
    }

    /// Whether the solver ended by itself, with a signal or a status other than 0.
    pub fn crashed(&self) -> bool {
        matches!(self.end, End::Exited(status) if !status.success())
    }

    /// Whether it was stopped because nobody wanted it any more.
    pub fn was_stopped(&self) -> bool {
        self.end == End::Stopped
    }

    /// What went wrong, given what the checker said if it refused an answer.
    pub fn trouble(&self, rejection: Option<Rejection>) -> Trouble {
        let kind = match self.end {
            End::Exited(status) if status.success() => Failure::Invalid,
            End::Exited(_) | End::Flooded => Failure::Crashed,
            End::TimedOut | End::Stopped => Failure::TimedOut,
        };
        let (account, ending) = (&self.account, &self.ending);
        let (kind, brief, full) = match rejection.or(self.refusal.clone()) {
            None => {
                let last = last_lines(&self.origin.log).lines().next_back();
                let last = last.filter(|_| kind == Failure::Crashed);
                let brief = last.map_or(ending.clone(), |last| format!("{ending}: {last}"));
                (kind, brief, account.clone())
            }
            Some(Rejection::Invalid(why)) if kind == Failure::Invalid => {
                (kind, one_line(&why), format!("{why}\n{account}"))
            }
            Some(Rejection::Invalid(why)) => {
                (kind, format!("{ending}; {}", one_line(&why)), format!("{account}\n{why}"))
            }
            Some(failure) => {
                (Failure::CheckerFailed, one_line(&failure.to_string()), failure.to_string())
            }
        };
        Trouble { kind, brief, full }
    }
}

impl Trouble {
    pub fn new(kind: Failure, full: String) -> Self {
        Self { kind, brief: one_line(&full), full }
    }
}

/// A checker's cause may be on any of its lines: an IOI checker's is on the second.
fn one_line(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join(" / ")
}
