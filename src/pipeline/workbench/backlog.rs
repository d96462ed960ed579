//! Work that waits a moment, to be done in a row by other threads.
//!
//! Between two programs a processor's caches are cold, so storing each answer of a quick solver at
//! once costs much more than storing some dozens together. And replacing an answer is mostly
//! waiting for the disk, which the attempts need not do.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const THREADS: usize = 8;

/// How long an item waits at most while a thread is free.
const PAUSE: Duration = Duration::from_millis(50);

/// With more items waiting, whoever adds one does one.
const MOST_WAITING: usize = 128;

struct Backlog<T> {
    waiting: VecDeque<T>,
    is_closed: bool,
}

/// Lets `produce` hand in items, and returns when `consume` has had them all.
pub(super) fn with_backlog<T: Send>(
    produce: impl FnOnce(&(dyn Fn(T) + Sync)),
    consume: impl Fn(T) + Sync,
) {
    let backlog = Mutex::new(Backlog { waiting: VecDeque::new(), is_closed: false });
    let closed = Condvar::new();
    let lock = || -> MutexGuard<_> { backlog.lock().unwrap_or_else(PoisonError::into_inner) };
    let take = |left: usize| {
        let waiting = &mut lock().waiting;
        (waiting.len() > left).then(|| waiting.pop_front()).flatten()
    };
    let consume_all_but = |left| std::iter::from_fn(|| take(left)).for_each(&consume);
    std::thread::scope(|scope| {
        let work = || {
            let is_open = |backlog: &mut Backlog<T>| !backlog.is_closed;
            loop {
                let paused = closed.wait_timeout_while(lock(), PAUSE, is_open);
                let goes_on = paused.is_ok_and(|(_, pause)| pause.timed_out());
                consume_all_but(0);
                if !goes_on {
                    break;
                }
            }
        };
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let most_waiting =
            if (0..THREADS).filter_map(spawn).count() > 0 { MOST_WAITING } else { 0 };
        produce(&|item| {
            lock().waiting.push_back(item);
            consume_all_but(most_waiting);
        });
        lock().is_closed = true;
        closed.notify_all();
    });
}
