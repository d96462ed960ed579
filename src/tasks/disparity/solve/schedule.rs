//! Shares counted work among the methods, with more for whichever is gaining.
//!
//! A gain is the factor by which the gap between the best plan and the bound closes, so a proof
//! counts as a plan does. Old work and old gains fade, and a method that gains nothing keeps a
//! small share.

use super::{Bounds, Span};

/// What a method that gains nothing gets, beside the 1 more of the one that gains most.
const IDLE: f64 = 0.3;

/// One method's recent work and gains.
#[derive(Clone, Copy, Default)]
struct Account {
    work: f64,
    gain: f64,
}

pub(super) struct Schedule {
    accounts: Vec<Account>,
    total: f64,
}

/// How far the best plan may be from the optimum.
pub(super) fn gap(bounds: &Bounds) -> f64 {
    let excess = |span: Span| (span.width() as f64 / span.lo as f64).ln_1p();
    (excess(bounds.best) - excess(bounds.least())).max(1e-18)
}

impl Schedule {
    pub fn new(methods: usize) -> Self {
        Self { accounts: vec![Account::default(); methods], total: 0.0 }
    }

    /// The method that is furthest behind its share. A method's `weights` entry is its share
    /// when all gain alike, and 0 if it has nothing to do.
    pub fn choose(&self, weights: &[f64]) -> usize {
        let rate = |at: usize| {
            (self.accounts[at].gain + 0.002) / (self.accounts[at].work + 0.1 * self.total + 1.0)
        };
        let active = || (0..weights.len()).filter(|&at| weights[at] > 0.0);
        let best = active().map(rate).fold(0.0, f64::max);
        let lead = |at: usize| self.accounts[at].work / (weights[at] * (IDLE + rate(at) / best));
        active().min_by(|&a, &b| lead(a).total_cmp(&lead(b))).unwrap_or(0)
    }

    /// Books a turn that took `work` and brought the gap from `before` to `after`.
    pub fn book(&mut self, method: usize, work: u64, before: f64, after: f64) {
        self.total += work as f64;
        let kept = (1.0 - work as f64 / (self.total + 1.0)).powi(3);
        for account in &mut self.accounts {
            *account = Account { work: account.work * kept, gain: account.gain * kept };
        }
        self.accounts[method].work += work as f64;
        self.accounts[method].gain += (before / after).ln().clamp(0.0, 0.3);
    }
}
