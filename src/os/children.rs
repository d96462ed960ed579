//! Child processes that end with all their descendants.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The leaders of the groups that are running. None is reaped while it is listed, so no other
/// process can have its id.
static LEADERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn leaders() -> MutexGuard<'static, Vec<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child in a process group of its own. Dropping it kills the group.
pub(crate) struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        let mut leaders = leaders();
        let leader = command.spawn()?;
        leaders.push(leader.id());
        Ok(Self { leader })
    }

    /// Whether the leader has ended. It is not reaped.
    pub fn has_ended(&self) -> bool {
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeros is a valid `siginfo_t`, which the call only fills.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.leader.id(), &mut info, options) != 0
                || info.si_signo != 0
        }
    }

    /// Asks the group to end, which lets a solver print its best answer.
    pub fn terminate(&self) {
        signal_group(self.leader.id(), libc::SIGTERM);
    }

    /// Kills what is left of the group, and tells how the leader ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        let mut leaders = leaders();
        leaders.extract_if(.., |id| *id == self.leader.id()).for_each(kill_group);
        drop(leaders);
        // The leader may have left its group.
        _ = self.leader.kill();
        self.leader.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.end();
    }
}

/// Kills every group and lets no other start. Only for a program that is about to exit.
pub(super) fn end_all() {
    let leaders = leaders();
    leaders.iter().copied().for_each(kill_group);
    std::mem::forget(leaders);
}

fn kill_group(leader: u32) {
    signal_group(leader, libc::SIGKILL);
}

fn signal_group(leader: u32, signal: libc::c_int) {
    // SAFETY: the call touches no memory.
    unsafe { libc::killpg(leader as libc::pid_t, signal) };
}

/// Waits at most `patience`, and tells which pipes can be read without blocking.
pub(crate) fn readable(pipes: [Option<BorrowedFd>; 2], patience: Duration) -> [bool; 2] {
    let mut polls = pipes.map(|pipe| libc::pollfd {
        fd: pipe.map_or(-1, |pipe| pipe.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the pointer and length are those of `polls`; a negative descriptor is skipped.
    unsafe { libc::poll(polls.as_mut_ptr(), 2, patience.as_millis() as libc::c_int) };
    polls.map(|poll| poll.revents != 0)
}
