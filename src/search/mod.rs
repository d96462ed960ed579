//! The one handle through which a solver sees the world: random streams, rounds of counted
//! work, and a place to offer answers and bounds.

mod attempts;
mod meter;
mod moves;
mod programs;
mod scheduler;
mod settings;
mod shared;
mod unchecked;
mod value;

use std::time::Duration;

use rand::SeedableRng;
use rayon::prelude::*;

pub(crate) use attempts::{AttemptNotes, Failure, Origin, OwnBest};
pub use meter::Meter;
pub(crate) use meter::STEP;
pub(crate) use moves::MoveRecord;
pub(crate) use scheduler::Scheduler;
pub use settings::Parameter;
pub(crate) use settings::{Settings, number, parameters};
pub(crate) use shared::{Gain, Offer, SharedState};
pub(crate) use unchecked::{Held, Unchecked};
pub use value::{Goal, Value};

/// A random stream.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// What one search is asked to do.
pub(crate) struct SearchConfig<'a> {
    pub settings: &'a Settings,
    pub start: Option<&'a [u8]>,
    pub target: Option<&'a Value>,
    pub seed: u64,
    /// How many searches this case has had before. Each takes its own block of streams.
    pub epoch: u64,
    pub steps: Option<u64>,
    /// Whether other cases could use the time that this one leaves.
    pub shares_time: bool,
    /// How many cores the search may use now.
    pub cores: &'a (dyn Fn() -> usize + Sync),
}

/// A running search.
///
/// A solver keeps a team of workers and, while [`running`](Self::running), gives them a
/// [`round`](Self::round), lets them exchange results and [`offer`](Self::offer)s the best.
/// Built so, it writes the same bytes for the same seed, steps and threads.
pub struct Search<'a> {
    config: SearchConfig<'a>,
    shared: &'a SharedState,
    streams: Stream,
    work: u64,
    /// No round has begun yet.
    setting_up: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(config: SearchConfig<'a>, shared: &'a SharedState) -> Self {
        let mut streams = Stream::seed_from_u64(config.seed);
        (0..config.epoch).for_each(|_| streams.long_jump());
        Self { config, shared, streams, work: 0, setting_up: true }
    }

    /// The value that the job gives this parameter, or its default.
    pub fn parameter(&self, parameter: &Parameter) -> f64 {
        self.config.settings.get(parameter.name).and_then(number).unwrap_or(parameter.default)
    }

    /// A valid answer to go on from, in plain form.
    pub fn start(&self) -> Option<&'a [u8]> {
        self.config.start
    }

    /// A random stream that overlaps no other of this case, in this run or an earlier one.
    pub fn stream(&mut self) -> Stream {
        self.streams.jump();
        self.streams.clone()
    }

    /// How many workers the next round should have. It grows as other cases finish, and never
    /// shrinks.
    pub fn workers(&self) -> usize {
        (self.config.cores)().max(1)
    }

    /// False once time or steps are used, the user interrupts, or the bound or target is met.
    pub fn running(&self) -> bool {
        self.work_left() > 0 && !self.shared.halted() && !self.shared.settled(self.config.target)
    }

    /// Runs `work` on every worker in parallel, each with a meter that allows `steps` steps of
    /// about 10 ms. The round counts as much as its busiest worker spent.
    pub fn round<W: Send>(
        &mut self,
        steps: u64,
        team: &mut [W],
        work: impl Fn(&mut W, &mut Meter) + Sync,
    ) {
        self.round_of(steps.saturating_mul(STEP), team, work);
    }

    /// The same, with meters that allow so many units.
    pub(crate) fn round_of<W: Send>(
        &mut self,
        units: u64,
        team: &mut [W],
        work: impl Fn(&mut W, &mut Meter) + Sync,
    ) {
        let (shared, allowance) = (self.shared, units.min(self.work_left()));
        self.setting_up &= shared.halted();
        let turn = |worker: &mut W| {
            let mut meter = Meter::new(shared, allowance);
            work(worker, &mut meter);
            meter.spent()
        };
        let spent = team.par_iter_mut().with_max_len(1).map(turn).max();
        self.count(spent.unwrap_or(0));
    }

    /// Runs `work` on this thread, with a meter that allows `steps` steps. Before the first round,
    /// `u64::MAX` steps mark set-up, which is of no use unless it ends.
    pub(crate) fn alone<R>(&mut self, steps: u64, work: impl FnOnce(&mut Meter) -> R) -> R {
        let mut meter = Meter::new(self.shared, self.allowance(steps));
        let result = work(&mut meter);
        if self.setting_up && steps == u64::MAX && meter.halted() {
            self.shared.posts().cut_in_set_up = true;
        }
        self.count(meter.spent());
        result
    }

    /// Offers the bytes of an answer file, worth `value` and found by `method`. It is graded
    /// and stored if it is the best so far.
    pub fn offer(&self, value: Value, method: &'static str, answer: Vec<u8>) {
        self.shared.offer(Offer { value: Some(value), method, origin: None, answer });
    }

    /// Offers an answer that is simply right, whatever its objective.
    pub(crate) fn offer_exact(&self, answer: Vec<u8>) {
        self.shared.offer(Offer { value: None, method: "exact", origin: None, answer });
    }

    /// States a proved bound: no answer is better. The tightest one stands. If an answer beats
    /// it, the user is warned, the search goes on with no bound, and a debug build fails the case.
    pub fn prove(&self, bound: Value) {
        self.shared.prove(bound);
    }

    /// Says that the grader tells equal objectives apart. An offer as good as the best is then
    /// taken too, and the search goes on after it has met its bound.
    pub(crate) fn break_ties(&self) {
        self.shared.posts().breaks_ties = true;
    }

    /// Where to hold an answer while a slow grader looks at it.
    pub(crate) fn unchecked(&self) -> &'a Unchecked {
        &self.shared.unchecked
    }

    /// Says that the time so far has borne its fruit. Once this is called, a search that is killed
    /// or interrupted is charged only up to the last call.
    pub(crate) fn bank_time(&self) {
        self.shared.posts().banked = Some(self.shared.elapsed().as_secs_f64());
    }

    /// Says in one line what structure the solver has found.
    pub(crate) fn describe(&self, structure: String) {
        self.shared.posts().structure = Some(structure);
    }

    /// Says what each kind of move has achieved so far.
    pub(crate) fn record_moves(&self, moves: Vec<MoveRecord>) {
        self.shared.posts().moves = moves;
    }

    /// Tells the user of trouble that does not end the search.
    pub(crate) fn warn(&self, warning: String) {
        self.shared.posts().warnings.push(warning);
    }

    /// Whether to stop once a better answer is all but impossible, though that is not proved.
    pub(crate) fn shares_time(&self) -> bool {
        self.config.shares_time
    }

    /// Whether a number of steps limits the search, so that it must repeat exactly.
    pub(crate) fn is_counted(&self) -> bool {
        self.config.steps.is_some()
    }

    /// Units of work counted so far, on each thread.
    pub(crate) fn spent(&self) -> u64 {
        self.work
    }

    /// The share of this search's budget that is used, from 0 to 1: of its steps if they are
    /// counted, or else of its time.
    pub fn progress(&self) -> f64 {
        match self.config.steps {
            Some(steps) => (self.work as f64 / (steps as f64 * STEP as f64).max(1.)).min(1.),
            None => self.shared.share_used(),
        }
    }

    /// The units of work that are left on each thread: of the steps if they are counted, or else
    /// of the time.
    pub(crate) fn budget_left(&self) -> u64 {
        match self.time_left().filter(|_| !self.is_counted()) {
            Some(time) => time.as_nanos().try_into().unwrap_or(u64::MAX),
            None => self.work_left(),
        }
    }

    pub(crate) fn goal(&self) -> Goal {
        self.shared.goal
    }

    pub(crate) fn settings(&self) -> &'a Settings {
        self.config.settings
    }

    /// Time until the limit, if a clock applies. Built-in solvers count work instead.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.shared.left()
    }

    fn work_left(&self) -> u64 {
        self.config
            .steps
            .map_or(u64::MAX, |steps| steps.saturating_mul(STEP).saturating_sub(self.work))
    }

    fn allowance(&self, steps: u64) -> u64 {
        steps.saturating_mul(STEP).min(self.work_left())
    }

    /// Every round counts for something, so that a limit in steps ends any search.
    fn count(&mut self, spent: u64) {
        self.work += spent.max(STEP / 1000);
        self.shared.posts().work = self.work;
    }
}

#[cfg(test)]
pub(crate) mod trial {
    //! Runs a solver in a test, with no pipeline around it.

    use super::*;

    /// The best answer that was offered, with its claimed value and the proved bound.
    pub struct Outcome {
        pub answer: Vec<u8>,
        pub value: Value,
        pub bound: Option<Value>,
        pub structure: Option<String>,
    }

    /// Makes the search one of a batch.
    pub fn share_time(search: &mut Search) {
        search.config.shares_time = true;
    }

    /// Gives `solve` two workers and `steps` steps.
    pub fn run(
        goal: Goal,
        seed: u64,
        steps: u64,
        start: Option<&[u8]>,
        solve: impl FnOnce(&mut Search),
    ) -> Outcome {
        let shared = SharedState::new(goal, std::time::Instant::now());
        let (settings, steps) = (&Settings::new(), Some(steps));
        let config = SearchConfig {
            settings,
            start,
            target: None,
            seed,
            epoch: 0,
            steps,
            shares_time: false,
            cores: &|| 2,
        };
        solve(&mut Search::new(config, &shared));
        let mut posts = shared.posts();
        assert_eq!(posts.refuted, None, "an answer beats a bound");
        let offer = posts.offer.take().expect("the solver offers an answer");
        let (bound, structure) = (posts.bound.take(), posts.structure.take());
        Outcome { answer: offer.answer, value: offer.value.unwrap(), bound, structure }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    #[test]
    fn seeds_epochs_and_workers_share_no_stream() {
        let shared = SharedState::new(Goal::Max, std::time::Instant::now());
        let mut seen = std::collections::HashSet::new();
        for (seed, epoch) in [(1, 0), (2, 0), (1, 1), (2, 1), (1, 2)] {
            let settings = &Settings::new();
            let config = SearchConfig {
                settings,
                start: None,
                target: None,
                seed,
                epoch,
                steps: None,
                shares_time: false,
                cores: &|| 1,
            };
            let mut search = Search::new(config, &shared);
            for mut stream in (0..8).map(|_| search.stream()) {
                assert!((0..100).all(|_| seen.insert(stream.random::<u64>())));
            }
        }
    }
}
