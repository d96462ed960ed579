//! Runs one program within limits on time and output.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::os::children::{self, Group};
use crate::os::clock;

/// A program that prints more is flooding.
pub(super) const MOST_OUTPUT: usize = 64 << 20;

/// How much is kept of each end of standard error.
const ERRORS_KEPT: usize = 512 << 10;

/// Between asking a program to end and killing it.
pub(super) const GRACE: Duration = Duration::from_millis(100);

/// A program to run.
pub(super) struct Process<'a> {
    pub command: Command,
    /// The file on standard input, if any.
    pub stdin: Option<&'a Path>,
    pub limit: Duration,
    /// Standard output is only more logging, and joins standard error.
    pub only_logs: bool,
}

/// How a program ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Exited(ExitStatus),
    /// It passed its limit.
    TimedOut,
    /// The caller no longer wanted it.
    Stopped,
    Flooded,
}

/// A program that has ended.
pub(super) struct Finished {
    pub end: End,
    pub status: ExitStatus,
    pub output: Vec<u8>,
    /// Standard error, without its middle if it is long.
    pub errors: String,
    pub time: Duration,
    /// What is wrong with a script that it ran, if anything is.
    pub hint: String,
    limit: Duration,
}

impl Finished {
    pub fn code(&self) -> Option<i32> {
        if let End::Exited(status) = self.end { status.code() } else { None }
    }

    /// How it ended.
    pub fn ending(&self) -> String {
        match self.end {
            End::Exited(status) => format!("ended with {status}{}", self.hint),
            End::TimedOut => format!("timed out at its limit of {:.2} s", self.limit.as_secs_f64()),
            End::Stopped => "was still running when the search ended".into(),
            End::Flooded => format!("printed more than the limit of {} MiB", MOST_OUTPUT >> 20),
        }
    }

    /// The last lines of its standard error, to follow a sentence.
    pub fn log_end(&self) -> String {
        quote_end("standard error", &self.errors)
    }

    /// How it ended, and the last lines of both its streams.
    pub fn full_account(&self) -> String {
        let output = String::from_utf8_lossy(&self.output);
        self.ending() + &self.log_end() + &quote_end("standard output", &output)
    }
}

fn quote_end(stream: &str, text: &str) -> String {
    match last_lines(text) {
        "" => String::new(),
        tail => format!("\nits {stream} ends:\n  {}", tail.replace('\n', "\n  ")),
    }
}

/// The end of a message, short enough to show.
pub(super) fn last_lines(text: &str) -> &str {
    let text = text.trim();
    let by_lines = text.rmatch_indices('\n').nth(7).map_or(0, |(at, _)| at + 1);
    let by_length = text.char_indices().nth_back(800).map_or(0, |(at, _)| at);
    &text[by_lines.max(by_length)..]
}

impl Process<'_> {
    /// Runs it until it ends, its limit passes or `stop` says so. It and all its descendants are
    /// gone on return.
    pub fn run(&self, stop: &dyn Fn() -> bool) -> io::Result<Finished> {
        let (began, limit) = (Instant::now(), self.limit);
        let (mut group, mut pipes) = self.start(|streams| Group::spawn(&self.command, streams))?;
        let mut cut: Option<(End, Instant)> = None;
        while !pipes.flooded() {
            match cut {
                None if group.has_ended() => break,
                None if clock::since(began) >= limit || stop() => {
                    group.terminate();
                    let end =
                        if clock::since(began) >= limit { End::TimedOut } else { End::Stopped };
                    cut = Some((end, Instant::now()));
                }
                None => _ = pipes.pump(group.exit.as_ref().map(AsFd::as_fd), true),
                // A wrapper dies at once, while the solver below it may still be printing.
                Some((_, at)) if at.elapsed() >= GRACE => break,
                Some(_) if pipes.are_closed() && group.has_ended() => break,
                Some(_) => _ = pipes.pump(None, true),
            }
        }
        let (time, status) = (clock::since(began), group.end());
        Ok(self.finish(pipes, status, time, cut.map(|(end, _)| end)))
    }

    /// Runs it as a shell would: with no limit, in the terminal's own process group, and with all
    /// that it prints shown as it comes.
    pub fn run_in_foreground(&self) -> io::Result<Finished> {
        let began = Instant::now();
        let (mut child, mut pipes) =
            self.start(|streams| children::plain(&self.command, streams)?.spawn())?;
        pipes.is_shown = true;
        let status = loop {
            if pipes.flooded() {
                child.kill()?;
            }
            match child.try_wait()? {
                Some(status) => break status,
                None => _ = pipes.pump(None, true),
            }
        };
        Ok(self.finish(pipes, status, clock::since(began), None))
    }

    fn start<C>(&self, spawn: impl Fn([BorrowedFd; 3]) -> io::Result<C>) -> io::Result<(C, Pipes)> {
        let start = || {
            let stdin = File::open(self.stdin.unwrap_or("/dev/null".as_ref()))?;
            let (errors, to_errors) = io::pipe()?;
            let (output, to_output) = (!self.only_logs).then(io::pipe).transpose()?.unzip();
            let stdout = to_output.as_ref().unwrap_or(&to_errors).as_fd();
            let child = spawn([stdin.as_fd(), stdout, to_errors.as_fd()])?;
            let pipes = [output, Some(errors)];
            Ok((child, Pipes { pipes, read: Default::default(), is_shown: false }))
        };
        start().map_err(|error| {
            let (program, hint) = (self.command.get_program().display(), self.hint(Some(&error)));
            io::Error::other(format!("{program} cannot be started: {error}{hint}"))
        })
    }

    /// `cut` is why it was ended, unless it ended by itself.
    fn finish(
        &self,
        mut pipes: Pipes,
        status: ExitStatus,
        time: Duration,
        cut: Option<End>,
    ) -> Finished {
        // A descendant that cannot be killed may hold the pipes open, so only take what is there.
        let ended = Instant::now();
        while !pipes.flooded() && pipes.pump(None, false) && ended.elapsed() < 10 * GRACE {}
        let end = if pipes.flooded() { End::Flooded } else { cut.unwrap_or(End::Exited(status)) };
        let hint = if status.success() { String::new() } else { self.hint(None) };
        let [output, errors] = pipes.read;
        let errors = String::from_utf8_lossy(&errors).into();
        Finished { end, status, output, errors, time, hint, limit: self.limit }
    }

    /// The system's words for a script that was saved wrongly point anywhere but at the cause.
    pub fn hint(&self, error: Option<&io::Error>) -> String {
        let folder = self.command.get_current_dir().unwrap_or(".".as_ref());
        let program = Path::new(self.command.get_program());
        let is_shell = ["sh", "bash", "dash", "ksh", "zsh"].iter().any(|sh| program.ends_with(sh));
        let mut words = self.command.get_args().filter(|w| !w.as_encoded_bytes().starts_with(b"-"));
        let script = if is_shell { words.next().map_or(program, Path::new) } else { program };
        let (path, mut start) = (folder.join(script), Vec::new());
        if !path.is_file() {
            return String::new();
        }
        _ = File::open(&path).map(|file| file.take(256).read_to_end(&mut start));
        let first = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let name = script.file_name().unwrap_or_default().display();
        match error.map(io::Error::kind) {
            _ if first.ends_with(b"\r") && !first.contains(&0) => {
                format!(" ({name} has Windows line ends, CRLF; save it with LF)")
            }
            Some(io::ErrorKind::PermissionDenied) => format!(" (try chmod +x {name})"),
            Some(io::ErrorKind::NotFound) if !script.is_absolute() => {
                format!(" (write ./{name} for the file in the config's folder)")
            }
            Some(io::ErrorKind::NotFound) if first.starts_with(b"#!") => {
                format!(" (the interpreter in its line {} is missing)", crate::text::quote(first))
            }
            _ => String::new(),
        }
    }
}

/// Standard output and standard error, each until its end.
struct Pipes {
    pipes: [Option<PipeReader>; 2],
    read: [Vec<u8>; 2],
    /// What is read is passed on to this program's own two streams.
    is_shown: bool,
}

impl Pipes {
    /// Reads what there is, and tells whether there was any. If `patient`, it first waits a
    /// moment for more, or for the program's `exit`.
    fn pump(&mut self, exit: Option<BorrowedFd>, patient: bool) -> bool {
        let patience = match exit {
            _ if !patient => 0,
            // With both closed the program is most likely just ending.
            None if self.are_closed() => 1,
            _ => 5,
        };
        let [output, errors] = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
        let ready = children::readable([output, errors, exit], Duration::from_millis(patience));
        let mut block = [0; 1 << 14];
        for (stream, pipe) in self.pipes.iter_mut().enumerate() {
            match pipe.as_mut().filter(|_| ready[stream]).map(|pipe| pipe.read(&mut block)) {
                Some(Ok(count @ 1..)) => {
                    self.read[stream].extend_from_slice(&block[..count]);
                    if self.is_shown {
                        let own: &mut dyn Write =
                            if stream == 0 { &mut io::stdout() } else { &mut io::stderr() };
                        _ = own.write_all(&block[..count]).and_then(|()| own.flush());
                    }
                }
                Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                Some(_) => *pipe = None,
                None => {}
            }
        }
        let errors = &mut self.read[1];
        if errors.len() > 3 * ERRORS_KEPT {
            let gap = b"\n[the middle is left out]\n";
            errors.splice(ERRORS_KEPT..errors.len() - ERRORS_KEPT, *gap);
        }
        ready.contains(&true)
    }

    fn are_closed(&self) -> bool {
        self.pipes.iter().all(Option::is_none)
    }

    fn flooded(&self) -> bool {
        self.read[0].len() >= MOST_OUTPUT
    }
}
