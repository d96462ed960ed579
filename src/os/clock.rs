//! A clock that stands still while the process is stopped, as by Ctrl-Z or a batch scheduler.
//!
//! No handler can hear SIGSTOP. So a thread ticks, and takes a long gap between two ticks for a
//! stop if SIGCONT ended it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(25);

/// The clock runs no further than this past the last tick, so that no deadline passes between the
/// end of a stop and its discovery. Shorter stops go unnoticed.
const LONGEST_GAP: Duration = Duration::from_millis(250);

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The last tick, in nanoseconds after the origin; 0 while nothing ticks.
static LAST_TICK: AtomicU64 = AtomicU64::new(0);

/// When each stop began and ended.
static STOPS: RwLock<Vec<(Instant, Instant)>> = RwLock::new(Vec::new());

/// Begins to look out for stops. Until then, this is the wall clock.
pub(super) fn start() {
    let continued = Arc::<AtomicBool>::default();
    if signal_hook::flag::register(libc::SIGCONT, continued.clone()).is_ok() {
        // The first tick is now, since a stop may come before the thread has run at all.
        let (origin, first) = (*ORIGIN, Instant::now());
        if thread::Builder::new().spawn(move || tick(first, &continued)).is_ok() {
            LAST_TICK.fetch_max(1 + (first - origin).as_nanos() as u64, SeqCst);
        }
    }
}

fn tick(mut last: Instant, continued: &AtomicBool) -> ! {
    loop {
        thread::sleep(TICK);
        let (was_stopped, now) = (continued.swap(false, SeqCst), Instant::now());
        if now - last > LONGEST_GAP {
            // The handler may be another thread's to run.
            thread::sleep(TICK);
            if continued.swap(false, SeqCst) || was_stopped {
                STOPS.write().unwrap_or_else(PoisonError::into_inner).push((last + TICK, now));
            }
        }
        last = now;
        LAST_TICK.store((now - *ORIGIN).as_nanos() as u64, SeqCst);
    }
}

/// The time since `began` in which the process was free to run.
pub(crate) fn since(began: Instant) -> Duration {
    let now = match LAST_TICK.load(SeqCst) {
        0 => Instant::now(),
        tick => Instant::now().min(*ORIGIN + Duration::from_nanos(tick) + LONGEST_GAP),
    };
    let stops = STOPS.read().unwrap_or_else(PoisonError::into_inner);
    let stopped = stops.iter().map(|&(from, to)| to.min(now) - from.max(began));
    (now - began).saturating_sub(stopped.sum())
}
