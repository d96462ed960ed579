//! Runs one program within limits on time and output.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::os::children::{self, Group};

/// A program that prints more is flooding.
const MOST_OUTPUT: usize = 64 << 20;

/// How much is kept of each end of standard error.
const ERROR_KEPT: usize = 8 << 10;

/// Between asking a program to end and killing it.
pub(super) const GRACE: Duration = Duration::from_millis(100);

/// How a program ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Exited(ExitStatus),
    /// It passed its limit.
    Late,
    /// The caller no longer wanted it.
    Stopped,
    Flooded,
}

pub(super) struct Ran {
    pub end: End,
    pub output: Vec<u8>,
    /// Standard error, without its middle if it is long.
    pub errors: String,
}

impl Ran {
    /// How it ended, and the last lines of its standard error.
    pub fn account(&self, limit: Duration) -> String {
        let end = match self.end {
            End::Exited(status) => format!("ended with {status}"),
            End::Late => format!("timed out at its limit of {:.2} s", limit.as_secs_f64()),
            End::Stopped => "was still running when the case's time ran out".into(),
            End::Flooded => format!("printed more than the limit of {} MiB", MOST_OUTPUT >> 20),
        };
        match last_lines(&self.errors) {
            "" => end,
            tail => format!("{end}; its standard error ends:\n  {}", tail.replace('\n', "\n  ")),
        }
    }
}

/// The end of a message, short enough to show.
pub(super) fn last_lines(text: &str) -> &str {
    let text = text.trim();
    let by_lines = text.rmatch_indices('\n').nth(7).map_or(0, |(at, _)| at + 1);
    let by_length = text.char_indices().nth_back(800).map_or(0, |(at, _)| at);
    &text[by_lines.max(by_length)..]
}

/// Runs `command` until it ends, `limit` passes or `stop` says so. Its whole process group is
/// gone on return.
pub(super) fn run(
    mut command: Command,
    stdin: Stdio,
    limit: Duration,
    stop: &dyn Fn() -> bool,
) -> io::Result<Ran> {
    let began = Instant::now();
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = Group::spawn(&mut command).map_err(|error| {
        io::Error::other(format!("{} cannot be started: {error}", command.get_program().display()))
    })?;
    let pipes =
        [group.leader.stdout.take().map(OwnedFd::from), group.leader.stderr.take().map(Into::into)];
    let mut pipes =
        Pipes { pipes: pipes.map(|pipe| pipe.map(File::from)), read: Default::default() };
    let mut cut: Option<(End, Instant)> = None;
    while !group.has_ended() && !pipes.flooded() && cut.is_none_or(|(_, at)| at.elapsed() < GRACE) {
        pipes.pump(Duration::from_millis(5));
        let late = began.elapsed() >= limit;
        if cut.is_none() && (late || stop()) {
            group.terminate();
            cut = Some((if late { End::Late } else { End::Stopped }, Instant::now()));
        }
    }
    let status = group.end()?;
    // A descendant that has left the group may hold the pipes open, so only take what is there.
    let ended = Instant::now();
    while !pipes.flooded() && ended.elapsed() < GRACE && pipes.pump(Duration::ZERO) {}
    let end = match cut {
        _ if pipes.flooded() => End::Flooded,
        Some((end, _)) => end,
        None => End::Exited(status),
    };
    let [output, errors] = pipes.read;
    Ok(Ran { end, output, errors: String::from_utf8_lossy(&errors).into() })
}

/// Standard output and standard error, each until its end.
struct Pipes {
    pipes: [Option<File>; 2],
    read: [Vec<u8>; 2],
}

impl Pipes {
    /// Waits at most `patience` for more, and tells whether there was any.
    fn pump(&mut self, patience: Duration) -> bool {
        let open = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(File::as_fd));
        // With both closed the program is most likely just ending.
        let soon = Duration::from_millis(1).min(patience);
        let ready = children::readable(
            open,
            if open.iter().any(Option::is_some) { patience } else { soon },
        );
        let mut block = [0; 1 << 16];
        for ((pipe, read), ready) in self.pipes.iter_mut().zip(&mut self.read).zip(ready) {
            match pipe.as_mut().filter(|_| ready).map(|pipe| pipe.read(&mut block)) {
                Some(Ok(count @ 1..)) => read.extend_from_slice(&block[..count]),
                Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                Some(_) => *pipe = None,
                None => {}
            }
        }
        let errors = &mut self.read[1];
        if errors.len() > 2 * ERROR_KEPT {
            errors.drain(ERROR_KEPT..errors.len() - ERROR_KEPT);
        }
        ready.contains(&true)
    }

    fn flooded(&self) -> bool {
        self.read[0].len() >= MOST_OUTPUT
    }
}
