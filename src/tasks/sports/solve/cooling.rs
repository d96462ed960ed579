//! The schedule of simulated annealing: runs that cool, each longer than the one before.

use rand::RngCore;

use crate::Stream;

/// The temperatures in one run.
const STAGES: u64 = 32;
/// The last temperature of a run, as a share of `hottest`.
const COLDEST: f64 = 0.3;
/// How much longer each run is.
const GROWTH: f64 = 1.3;
/// The largest loss that is ever accepted.
const LOSSES: usize = 8;

pub struct Cooling {
    hottest: f64,
    runs: u64,
    stage: u64,
    /// Moves in each stage of this run, and those left in this stage.
    length: f64,
    left: u64,
    /// The chance of accepting each loss, out of 2^32.
    chances: [u32; LOSSES],
}

impl Cooling {
    /// A schedule whose first run has about `size` moves in each of its stages.
    pub fn new(hottest: f64, size: usize) -> Self {
        Self { hottest, runs: 0, stage: STAGES, length: size as f64, left: 0, chances: [0; LOSSES] }
    }

    /// Counts a move. True if it is the first of a run.
    #[inline]
    pub fn tick(&mut self) -> bool {
        if self.left > 0 {
            self.left -= 1;
            return false;
        }
        self.cool()
    }

    #[cold]
    fn cool(&mut self) -> bool {
        let fresh = self.stage == STAGES;
        if fresh {
            (self.runs, self.length) = (self.runs + 1, self.length * GROWTH);
            // Every other run starts half cooled, to polish a solution and not melt it.
            self.stage = self.runs % 2 * STAGES / 2;
        }
        let temperature = self.hottest * COLDEST.powf(self.stage as f64 / STAGES as f64);
        let chance = |index| (-((index + 1) as f64) / temperature).exp() * f64::from(u32::MAX);
        self.chances = std::array::from_fn(|index| chance(index) as u32);
        (self.stage, self.left) = (self.stage + 1, self.length as u64);
        fresh
    }

    /// Whether to make a move that loses this weight of records.
    #[inline]
    pub fn accepts(&self, loss: u64, stream: &mut Stream) -> bool {
        loss == 0
            || self.chances.get(loss as usize - 1).is_some_and(|&chance| stream.next_u32() < chance)
    }
}
