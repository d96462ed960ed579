//! What a tuning may spend.

use std::time::Duration;

/// In all, counting what an interrupted tuning has had. Whichever runs out first ends it.
#[derive(Clone, Copy)]
pub(crate) struct TuningBudget {
    pub time: Option<Duration>,
    pub trials: Option<u64>,
}

impl TuningBudget {
    /// The share of it that so many seconds and trials are.
    pub(super) fn share(&self, seconds: f64, trials: f64) -> f64 {
        let of = |part: f64, whole: f64| if whole > 0. { part / whole } else { f64::INFINITY };
        let by_time = self.time.map_or(0., |time| of(seconds, time.as_secs_f64()));
        by_time.max(self.trials.map_or(0., |most| of(trials, most as f64)))
    }

    pub(super) fn part(&self, parts: u32) -> Self {
        Self {
            time: self.time.map(|time| time / parts),
            trials: self.trials.map(|trials| trials / u64::from(parts)),
        }
    }

    pub(super) fn less(&self, seconds: f64, trials: u64) -> Self {
        Self {
            time: self.time.map(|time| time.saturating_sub(Duration::from_secs_f64(seconds))),
            trials: self.trials.map(|most| most.saturating_sub(trials)),
        }
    }
}
