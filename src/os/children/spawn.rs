//! Starting a child that leads a process group.

pub(super) use system::{adopt_orphans, exit_descriptor, spawn};

/// The child must also adopt orphans and die with this program. The standard library can arrange
/// that only after a `fork`, whose copy of the address space costs more than a quick solver does.
/// So the child shares this program's memory until it runs its own, as under `posix_spawn`.
#[cfg(target_os = "linux")]
mod system {
    use std::collections::BTreeMap;
    use std::ffi::{CString, OsStr, OsString};
    use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
    use std::process::Command;
    use std::sync::{Mutex, PoisonError};
    use std::{env, io, mem, ptr};

    use libc::{c_char, c_int, c_ulong, c_void, pid_t};

    /// All that the child needs, made beforehand since it must not allocate.
    struct Launch {
        program: CString,
        words: Vec<*const c_char>,
        /// None for this program's own.
        variables: Option<Vec<*const c_char>>,
        folder: CString,
        streams: [c_int; 3],
        mask: libc::sigset_t,
        /// Set by a child that could not run its program.
        error: c_int,
    }

    pub fn spawn(command: &Command, streams: [BorrowedFd; 3]) -> io::Result<pid_t> {
        let text = |word: &OsStr| CString::new(word.as_encoded_bytes());
        let words = [command.get_program()].into_iter().chain(command.get_args()).map(text);
        let words = words.collect::<Result<Vec<_>, _>>()?;
        let variables = variables(command)?;
        let pointers =
            |all: &[CString]| all.iter().map(|one| one.as_ptr()).chain([ptr::null()]).collect();
        let mut launch = Launch {
            program: text(&located(command.get_program()))?,
            words: pointers(&words),
            variables: variables.as_deref().map(pointers),
            folder: text(command.get_current_dir().map_or(".".as_ref(), |f| f.as_os_str()))?,
            streams: streams.map(|stream| stream.as_raw_fd()),
            // SAFETY: all zeros is a valid set of signals.
            mask: unsafe { mem::zeroed() },
            error: 0,
        };
        // `execvp` may put a copy of the list of arguments on the stack.
        let mut stack = Vec::<u128>::with_capacity(4096 + words.len());
        // SAFETY: this thread sleeps until the child has run its program or ended, so `launch`
        // and `stack` outlive the child's use of them. All signals are blocked meanwhile, so no
        // handler runs in the child on this program's memory.
        let (child, error) = unsafe {
            let mut all = mem::zeroed();
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut launch.mask);
            let top = stack.as_mut_ptr().add(stack.capacity()).cast();
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            let child = libc::clone(become_program, top, flags, (&raw mut launch).cast());
            let error = io::Error::last_os_error();
            libc::pthread_sigmask(libc::SIG_SETMASK, &launch.mask, ptr::null_mut());
            (child, error)
        };
        match (child, launch.error) {
            (-1, _) => Err(error),
            (_, 0) => Ok(child),
            (_, code) => {
                super::super::reap(child);
                Err(io::Error::from_raw_os_error(code))
            }
        }
    }

    /// The file that a program from the search path is, remembered as a shell remembers it: trying
    /// to run each candidate costs a quick solver a good part of its time.
    fn located(program: &OsStr) -> OsString {
        static FOUND: Mutex<BTreeMap<OsString, OsString>> = Mutex::new(BTreeMap::new());
        let search = || {
            let search_path = env::var_os("PATH")?;
            // A relative folder depends on where the child runs.
            let folders = env::split_paths(&search_path).take_while(|folder| folder.is_absolute());
            let mut candidates = folders.map(|folder| folder.join(program));
            candidates.find(|path| path.is_file() && super::super::may_run(path))
        };
        if program.as_encoded_bytes().contains(&b'/') {
            return program.into();
        }
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        found
            .entry(program.into())
            .or_insert_with(|| search().map_or(program.into(), Into::into))
            .clone()
    }

    /// Each as `NAME=value`, if `command` adds any to this program's.
    fn variables(command: &Command) -> io::Result<Option<Vec<CString>>> {
        if command.get_envs().len() == 0 {
            return Ok(None);
        }
        let added =
            super::super::variables(command).map(|(name, value)| (name.into(), value.into()));
        let all = BTreeMap::<OsString, OsString>::from_iter(env::vars_os().chain(added));
        let lines = all.iter().map(|(name, value)| {
            CString::new([name.as_encoded_bytes(), value.as_encoded_bytes()].join(&b'='))
        });
        Ok(Some(lines.collect::<Result<_, _>>()?))
    }

    extern "C" fn become_program(launch: *mut c_void) -> c_int {
        // SAFETY: `spawn` passes a `Launch` that it does not touch meanwhile. The calls take no
        // lock and allocate nothing. The child has its own handlers and descriptors.
        unsafe {
            let launch = &mut *launch.cast::<Launch>();
            for signal in 1..32 {
                let mut action: libc::sigaction = mem::zeroed();
                libc::sigaction(signal, ptr::null(), &mut action);
                // A Rust program ignores SIGPIPE for its own sake only.
                if action.sa_sigaction > libc::SIG_IGN || signal == libc::SIGPIPE {
                    libc::signal(signal, libc::SIG_DFL);
                }
            }
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as c_ulong);
            adopt_orphans();
            if libc::setpgid(0, 0) == 0
                && (0..).zip(launch.streams).all(|(to, from)| libc::dup2(from, to) == to)
                && libc::chdir(launch.folder.as_ptr()) == 0
            {
                libc::sigprocmask(libc::SIG_SETMASK, &launch.mask, ptr::null_mut());
                let (program, words) = (launch.program.as_ptr(), launch.words.as_ptr());
                match &launch.variables {
                    Some(variables) => libc::execvpe(program, words, variables.as_ptr()),
                    None => libc::execvp(program, words),
                };
            }
            launch.error = *libc::__errno_location();
            libc::_exit(127)
        }
    }

    pub fn adopt_orphans() {
        // SAFETY: the call touches no memory.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as c_ulong) };
    }

    pub fn exit_descriptor(child: pid_t) -> Option<OwnedFd> {
        // SAFETY: the call touches no memory, and gives a descriptor that nothing else owns.
        unsafe {
            let descriptor = libc::syscall(libc::SYS_pidfd_open, child, 0);
            (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as c_int))
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::os::fd::{BorrowedFd, OwnedFd};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    pub fn spawn(command: &Command, streams: [BorrowedFd; 3]) -> io::Result<libc::pid_t> {
        Ok(super::super::plain(command, streams)?.process_group(0).spawn()?.id() as libc::pid_t)
    }

    pub fn adopt_orphans() {}

    pub fn exit_descriptor(_: libc::pid_t) -> Option<OwnedFd> {
        None
    }
}
