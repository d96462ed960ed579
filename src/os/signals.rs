//! Ctrl-C and its relatives: save first, but never keep the user waiting.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Once, PoisonError, RwLock, RwLockReadGuard};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, iterator::Signals};

/// The exit status after an interruption.
pub(crate) const INTERRUPTED: u8 = 130;

/// How long an interrupted program has to end by itself.
const GRACE: Duration = Duration::from_millis(850);

static ASKED_TO_STOP: AtomicBool = AtomicBool::new(false);
static NOTHING_TO_SAVE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static SAVING: RwLock<()> = RwLock::new(());

/// Makes an interruption exit at once, and a file size limit an error like a full disk.
pub(crate) fn prepare() {
    // A handler that cannot be set leaves the default, which loses no stored answer either.
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register_conditional_shutdown(
            signal,
            INTERRUPTED.into(),
            NOTHING_TO_SAVE.clone(),
        );
    }
    _ = flag::register(SIGXFSZ, Arc::default());
}

/// From now on the first interruption only raises [`interrupted`], and the second exits.
pub(crate) fn watch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let hang_up = (!hang_up_is_ignored()).then_some(SIGHUP);
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up)) else {
            return;
        };
        NOTHING_TO_SAVE.store(false, SeqCst);
        thread::spawn(move || {
            for _ in signals.forever() {
                if ASKED_TO_STOP.swap(true, SeqCst) {
                    exit();
                }
                thread::spawn(|| {
                    thread::sleep(GRACE);
                    let _no_save_is_under_way = SAVING.write();
                    exit()
                });
            }
        });
    });
}

/// Whether the user has asked the program to stop.
pub(crate) fn interrupted() -> bool {
    ASKED_TO_STOP.load(SeqCst)
}

/// While this is held, only a second interruption ends the program.
pub(crate) fn saving() -> RwLockReadGuard<'static, ()> {
    SAVING.read().unwrap_or_else(PoisonError::into_inner)
}

fn exit() -> ! {
    super::children::end_all();
    signal_hook::low_level::exit(INTERRUPTED.into())
}

/// As under `nohup`, whose wish a handler would override.
fn hang_up_is_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
