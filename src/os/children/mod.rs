//! Child processes that end with all their descendants.
//!
//! Each child leads a process group. On Linux it also adopts the orphans below it, and this
//! program adopts them when the child ends. So a descendant that has left the group, as `timeout`
//! and `setsid` do, is still found: a child that this program did not start is such a stray.

mod spawn;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::Duration;

use libc::{SIGKILL, c_int, pid_t};

static FAMILY: Mutex<Family> =
    Mutex::new(Family { leaders: Vec::new(), spared: Vec::new(), inherited: Vec::new() });

/// Shared while a child is being started and is not yet listed, when it would look like a stray.
static STARTING: RwLock<()> = RwLock::new(());

/// The children that are no strays.
struct Family {
    /// None is reaped while it is listed, so no other process can have its id.
    leaders: Vec<pid_t>,
    /// Descendants that have been asked to end and still have time to, each after its leader.
    spared: Vec<(pid_t, pid_t)>,
    /// Those that a shell left to this program, such as a `tee` for its messages.
    inherited: Vec<pid_t>,
}

fn family() -> MutexGuard<'static, Family> {
    FAMILY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child in a process group of its own. Dropping it kills it and all its descendants.
pub(crate) struct Group {
    leader: pid_t,
    /// Readable once the leader has ended, where the system has such a thing.
    pub exit: Option<OwnedFd>,
    status: Option<ExitStatus>,
}

impl Group {
    /// Starts `command`'s program with its arguments, variables and folder, and these standard streams.
    pub fn spawn(command: &Command, streams: [BorrowedFd; 3]) -> io::Result<Self> {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            family().inherited = adopted();
            spawn::adopt_orphans();
            end_all_before_dying();
        });
        let _starting = STARTING.read();
        let leader = spawn::spawn(command, streams)?;
        family().leaders.push(leader);
        Ok(Self { leader, exit: spawn::exit_descriptor(leader), status: None })
    }

    /// Whether the leader has ended. It is not reaped.
    pub fn has_ended(&self) -> bool {
        await_end(self.leader, libc::WNOHANG)
    }

    /// Asks it and all its descendants to end, which lets a solver print its best answer.
    pub fn terminate(&self) {
        let descendants = descendants(self.leader);
        family().spared.extend(descendants.iter().map(|&id| (self.leader, id)));
        signal(-self.leader, libc::SIGTERM);
        let elsewhere = descendants.into_iter().filter(|&id| group_of(id) != self.leader);
        elsewhere.for_each(|id| _ = signal(id, libc::SIGTERM));
    }

    /// Kills what is left, and tells how the leader ended.
    pub fn end(&mut self) -> ExitStatus {
        *self.status.get_or_insert_with(|| {
            kill_leader(self.leader);
            let status = {
                let mut family = family();
                family.leaders.retain(|&id| id != self.leader);
                family.spared.retain(|&(leader, _)| leader != self.leader);
                reap(self.leader)
            };
            let adopted = adopted();
            if adopted.into_iter().any(|id| family().is_stray(id)) {
                let _none_is_starting = STARTING.write();
                family().kill_strays();
            }
            status
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

impl Family {
    fn is_stray(&self, id: pid_t) -> bool {
        !self.leaders.contains(&id)
            && !self.inherited.contains(&id)
            && self.spared.iter().all(|&(_, spared)| spared != id)
            && group_of(id) != group_of(0)
    }

    /// A stray's own children become strays as it dies.
    fn kill_strays(&self) {
        loop {
            let strays = adopted().into_iter().filter(|&id| self.is_stray(id));
            let killed = Vec::from_iter(strays.filter(|&id| signal(id, SIGKILL)));
            if killed.is_empty() {
                return;
            }
            killed.into_iter().for_each(|id| _ = reap(id));
        }
    }
}

/// A copy of `command` with these standard streams, for the standard library to start.
pub(crate) fn plain(command: &Command, streams: [BorrowedFd; 3]) -> io::Result<Command> {
    let [input, output, errors] = streams.map(|stream| stream.try_clone_to_owned());
    let mut copy = Command::new(command.get_program());
    copy.args(command.get_args()).current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    copy.envs(variables(command)).stdin(input?).stdout(output?).stderr(errors?);
    Ok(copy)
}

/// The variables that `command` adds to this program's own.
pub(crate) fn variables(command: &Command) -> impl Iterator<Item = (&OsStr, &OsStr)> {
    command.get_envs().filter_map(|(name, value)| Some((name, value?)))
}

/// Kills every child and lets no other start. Only for a program that is about to exit.
pub(super) fn end_all() {
    let (starting, mut family) = (STARTING.write(), family());
    family.leaders.iter().copied().for_each(kill_leader);
    family.spared.clear();
    family.kill_strays();
    std::mem::forget((starting, family));
}

/// The signals that nothing else handles, such as a cluster's warnings, end the children first.
fn end_all_before_dying() {
    let is_fatal = |&signal: &c_int| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_DFL
        }
    };
    let fatal = [libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM, libc::SIGXCPU];
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal.into_iter().filter(is_fatal))
    {
        _ = std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
            if let Some(signal) = signals.forever().next() {
                end_all();
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
}

/// Returns when the leader is dead, and so has passed its descendants on.
fn kill_leader(leader: pid_t) {
    signal(-leader, SIGKILL);
    // It may have left its group.
    if signal(leader, SIGKILL) {
        await_end(leader, 0);
    }
}

/// The children of the first thread, which is the one that adopts.
fn adopted() -> Vec<pid_t> {
    // It is read after every child, and opening it costs more than that.
    static LIST: LazyLock<Mutex<Option<File>>> = LazyLock::new(|| {
        Mutex::new(File::open(format!("/proc/self/task/{}/children", std::process::id())).ok())
    });
    let list = LIST.lock().unwrap_or_else(PoisonError::into_inner);
    list.as_ref().map(listed).unwrap_or_default()
}

fn descendants(ancestor: pid_t) -> Vec<pid_t> {
    let (mut found, mut waiting) = (Vec::new(), vec![ancestor]);
    while let Some(parent) = waiting.pop() {
        let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
        let lists = threads.filter_map(|thread| File::open(thread.path().join("children")).ok());
        let children = Vec::from_iter(lists.flat_map(|list| listed(&list)));
        found.extend(&children);
        waiting.extend(children);
    }
    found
}

fn listed(mut list: &File) -> Vec<pid_t> {
    let ids = list.rewind().and_then(|()| io::read_to_string(list)).unwrap_or_default();
    ids.split_whitespace().filter_map(|id| id.parse().ok()).collect()
}

fn signal(id: pid_t, signal: c_int) -> bool {
    // SAFETY: the call touches no memory.
    unsafe { libc::kill(id, signal) == 0 }
}

fn group_of(id: pid_t) -> pid_t {
    // SAFETY: the call touches no memory.
    unsafe { libc::getpgid(id) }
}

/// Whether the child has ended. It is not reaped.
fn await_end(child: pid_t, options: c_int) -> bool {
    let options = options | libc::WEXITED | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`, which the call only fills.
    let mut info: libc::siginfo_t = unsafe { std::mem::zeroed() };
    let waited = retry(|| unsafe { libc::waitid(libc::P_PID, child as _, &mut info, options) });
    waited != 0 || info.si_signo != 0
}

fn reap(child: pid_t) -> ExitStatus {
    let mut status = 0;
    // SAFETY: the call only fills `status`.
    retry(|| unsafe { libc::waitpid(child, &mut status, 0) });
    ExitStatus::from_raw(status)
}

fn retry(mut call: impl FnMut() -> c_int) -> c_int {
    loop {
        match call() {
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Waits at most `patience`, and tells which descriptors can be read without blocking.
pub(crate) fn readable<const N: usize>(
    descriptors: [Option<BorrowedFd>; N],
    patience: Duration,
) -> [bool; N] {
    let mut polls = descriptors.map(|descriptor| libc::pollfd {
        fd: descriptor.map_or(-1, |descriptor| descriptor.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the pointer and length are those of `polls`; a negative descriptor is skipped.
    unsafe { libc::poll(polls.as_mut_ptr(), N as _, patience.as_millis() as c_int) };
    polls.map(|poll| poll.revents != 0)
}

/// Whether this user may run the file at `path`, which a file system can forbid whatever its mode.
pub(crate) fn may_run(path: &std::path::Path) -> bool {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes());
    // SAFETY: the call only reads the string.
    path.is_ok_and(|path| unsafe { libc::access(path.as_ptr(), libc::X_OK) == 0 })
}
