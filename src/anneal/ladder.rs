//! Finds the scale of the temperature, by short pilot runs from one state.
//!
//! The losses that the moves propose give a first guess, but it can be a hundred times too cold
//! where small losses are common and large ones matter. So the pilots climb a ladder of
//! temperatures, up and down from the guess, until the best result lies between two worse ones.

use std::collections::BTreeMap;

/// The guess is the temperature that accepts this share of the sampled losses.
const ACCEPTANCE: f64 = 0.02;

/// From one rung of the ladder to the next.
const RUNG: f64 = 3.;

/// A hotter run is preferred if it falls short of the best gain by at most this share, since
/// short runs favour the cold.
const TOLERANCE: f64 = 0.03;

/// The temperature that accepts a set share of these losses. Each list counts equally.
pub(super) fn first_guess<'a>(losses: impl Iterator<Item = &'a Vec<f64>>) -> f64 {
    let lists = Vec::from_iter(losses.filter(|list| !list.is_empty()));
    let accepts_enough = |temperature: f64| {
        // A stand-in for exp(−x) that gives the same bits on every machine.
        let chance = |loss: &f64| (1. - loss / temperature / 16.).max(0.).powi(16);
        let share = |list: &&Vec<f64>| list.iter().map(chance).sum::<f64>() / list.len() as f64;
        lists.iter().map(share).sum::<f64>() >= ACCEPTANCE * lists.len() as f64
    };
    let Some(largest) = lists.iter().copied().flatten().copied().reduce(f64::max) else {
        return 1.;
    };
    let (mut cold, mut hot) = (largest * 1e-12, largest);
    for _ in 0..8 {
        let middle = cold.sqrt() * hot.sqrt();
        *if accepts_enough(middle) { &mut hot } else { &mut cold } = middle;
    }
    hot
}

/// Of runs from one state, each a temperature and its gain, the hottest that is about the best.
pub(super) fn winner(results: impl Iterator<Item = (f64, f64)> + Clone) -> Option<(f64, f64)> {
    let best = results.clone().map(|(_, gain)| gain).reduce(f64::max)?;
    let good = results.filter(|&(_, gain)| gain >= best - TOLERANCE * best.max(0.));
    good.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// The rungs that have been tried.
pub(super) struct Ladder {
    guess: f64,
    /// By rung; the guess is rung 0.
    gains: BTreeMap<i32, f64>,
}

impl Ladder {
    pub fn new(guess: f64) -> Self {
        Self { guess, gains: BTreeMap::new() }
    }

    pub fn temperature(&self, rung: i32) -> f64 {
        self.guess * RUNG.powi(rung)
    }

    pub fn record(&mut self, rung: i32, gain: f64) {
        self.gains.insert(rung, gain);
    }

    pub fn choice(&self) -> f64 {
        let results = self.gains.iter().map(|(&rung, &gain)| (self.temperature(rung), gain));
        winner(results).map_or(self.guess, |(temperature, _)| temperature)
    }

    /// The next `count` rungs to try, or none once the choice has a worse rung on either side.
    pub fn next(&self, count: usize) -> Vec<i32> {
        let count = count as i32;
        let Some(((&lowest, &coldest_gain), (&highest, _))) =
            self.gains.first_key_value().zip(self.gains.last_key_value())
        else {
            return (0..count).map(|index| index - (count - 1) / 2).collect();
        };
        let choice = self.choice();
        if choice == self.temperature(highest) && (lowest < highest || coldest_gain >= 0.) {
            (1..=count).map(|step| highest + step).collect()
        } else if choice == self.temperature(lowest) && coldest_gain != 0. {
            (1..=count).map(|step| lowest - step).collect()
        } else {
            Vec::new()
        }
    }
}
