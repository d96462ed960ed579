//! What a limit is worth to the search.
//!
//! A plan that meets a limit never leaves it. But a split that is saved in one place could buy more
//! in another than it cost, so room under a limit has a price. That rises while a plan has no room
//! and falls while it has some, and so finds what the last split, or the last majority, is worth.

use super::instance::{Instance, Role};
use super::price::{Pace, Price};
use super::terms::Nature;

/// How a price changes with each attempt at a subproblem.
const PACE: Pace = Pace { rise: 1.005, fall: 1. / 1.005 };

/// How limits of one nature are treated. Amounts are in what a usual move changes, and prices in
/// usual moves.
struct Treatment {
    /// The weight of a miss, beside those of other limits.
    gravity: f64,
    /// The room that a plan should have about half of the time.
    room: f64,
    price: Price,
}

fn treatment(instance: &Instance, criterion: usize) -> Treatment {
    let price = |least, now, most| Price { now, least, most };
    match instance.criteria[criterion].term.nature() {
        Nature::Borders => Treatment { gravity: 1., room: 3., price: price(0.01, 0.3, 5.) },
        // This price pulls on whole areas, so one as high as a border's would draw fingers.
        Nature::People => Treatment { gravity: 1., room: 3., price: price(0.003, 0.03, 5.) },
        Nature::Steps => Treatment { gravity: 15., room: 1., price: price(0.05, 8., 30.) },
        Nature::Threshold => Treatment { gravity: 150., room: 1., price: price(0.05, 3., 30.) },
    }
}

/// How bad it is to lie so far `beyond` the limit of a criterion. Any miss gives at least 1.
pub fn gravity(instance: &Instance, criterion: usize, beyond: f64) -> i64 {
    (1000. * weight(instance, criterion) * beyond).ceil() as i64
}

/// The weight of a miss of 1.
pub fn weight(instance: &Instance, criterion: usize) -> f64 {
    treatment(instance, criterion).gravity / f64::from(instance.usual[criterion])
}

/// A price for each criterion. Only those of limits are used.
pub struct LimitPrices(pub Vec<Price>);

impl LimitPrices {
    pub fn new(instance: &Instance) -> Self {
        Self((0..instance.criteria.len()).map(|at| treatment(instance, at).price).collect())
    }

    /// What so much `room` is worth, in usual moves. The more there is, the less more adds.
    pub fn reward(&self, instance: &Instance, criterion: usize, room: f64) -> f64 {
        if room <= 0. || instance.criteria[criterion].term.is_of_worst() {
            return 0.;
        }
        let band = 2. * treatment(instance, criterion).room;
        let room = room / f64::from(instance.usual[criterion]);
        f64::from(self.0[criterion].now) * band * (room / band).ln_1p()
    }

    /// Learns from a plan with these `totals`.
    pub fn adjust(&mut self, instance: &Instance, totals: &[i64]) {
        for (at, criterion) in instance.criteria.iter().enumerate() {
            if let Role::Limit(most) = criterion.role {
                let wanted = treatment(instance, at).room * f64::from(instance.usual[at]);
                self.0[at].adjust((most.saturating_sub(totals[at]) as f64) < wanted, PACE);
            }
        }
    }
}
