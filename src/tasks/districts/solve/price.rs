//! Prices that rise while something is missed and fall while it holds, as the penalties of Vidal's
//! hybrid genetic search do. Nobody has to choose a weight.

use rand::Rng;

use crate::search::Stream;

/// The least, the first and the highest price of a district's miss, in usual moves for a miss as
/// large as a usual node can mend.
const FOR_DISTRICT: [f32; 3] = [0.08, 0.5, 30.];

/// The factors by which prices change after one sweep.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rise: f32,
    pub fall: f32,
}

#[derive(Clone, Copy)]
pub struct Price {
    pub now: f32,
    pub least: f32,
    pub most: f32,
}

impl Price {
    pub fn fixed(price: f32) -> Self {
        Self { now: price, least: price, most: price }
    }

    /// Where a usual move costs `unit`, and changes the miss by `usual`.
    pub fn for_district(unit: f32, usual: f32) -> Self {
        let [least, now, most] = FOR_DISTRICT.map(|price| price * unit / usual);
        Self { now, least, most }
    }

    pub fn adjust(&mut self, is_missed: bool, pace: Pace) {
        let factor = if is_missed { pace.rise } else { pace.fall };
        self.now = (self.now * factor).clamp(self.least, self.most);
    }
}

/// A random number between two, each of whose multiples is as likely.
pub fn between(one: f32, other: f32, rng: &mut Stream) -> f32 {
    one * (other / one).powf(rng.random())
}
