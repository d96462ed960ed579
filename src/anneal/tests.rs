//! The engine on small models whose best states are known.

use rand::{Rng, SeedableRng};

use super::ladder::{Ladder, first_guess};
use super::mix::{Mix, Tally};
use super::schedule::Schedule;
use super::*;
use crate::search::{Goal, Stream, trial};

/// A knapsack that may be overfilled at a penalty. Its score is the worth, times `sign`.
#[derive(Clone)]
struct Sack {
    /// Each item's worth and weight.
    items: Vec<(i64, i64)>,
    room: i64,
    sign: f64,
    packed: Journaled<bool>,
    extra: Vec<Move<Self>>,
}

impl Sack {
    fn random(seed: u64, count: usize, sign: f64) -> Self {
        let mut stream = Stream::seed_from_u64(seed);
        let weights = Vec::from_iter((0..count).map(|_| stream.random_range(10..100)));
        let items = weights.iter().map(|&weight| (weight + stream.random_range(0..20), weight));
        let (items, room) = (items.collect(), weights.iter().sum::<i64>() / 2);
        Self { items, room, sign, packed: vec![false; count].into(), extra: Vec::new() }
    }

    /// The worth, and the weight that is too much.
    fn load(&self, is_packed: impl Fn(usize) -> bool) -> (i64, i64) {
        let packed = (0..self.items.len()).filter(|&item| is_packed(item)).map(|i| self.items[i]);
        let (worth, weight) = packed.fold((0, 0), |sum, item| (sum.0 + item.0, sum.1 + item.1));
        (worth, (weight - self.room).max(0))
    }

    /// Flips some items, and gives the change in score.
    fn flip(&mut self, count: usize, turn: &mut Turn) -> f64 {
        let before = self.score();
        (0..count).for_each(|_| self.packed[turn.below(self.items.len())] ^= true);
        self.score() - before
    }
}

impl Model for Sack {
    fn moves(&self) -> Vec<Move<Self>> {
        let flips = Move::new("flips", |sack: &mut Self, turn| {
            let change = sack.flip(1 + turn.below(3), turn);
            sack.packed.commit_if(turn.accept(change));
        });
        [&[flips], &self.extra[..]].concat()
    }

    fn score(&self) -> f64 {
        let (worth, excess) = self.load(|item| self.packed[item]);
        self.sign * (worth - 2 * excess) as f64
    }

    fn is_valid(&self) -> bool {
        self.load(|item| self.packed[item]).1 == 0
    }

    fn answer(&self) -> Vec<u8> {
        self.packed.iter().map(|&is_packed| u8::from(is_packed)).collect()
    }
}

fn solve(sack: &Sack, seed: u64, steps: u64) -> (trial::Outcome, Result<(), Fault>) {
    let (goal, mut ended) = (if sack.sign > 0. { Goal::Max } else { Goal::Min }, Ok(()));
    let outcome =
        trial::run(goal, seed, steps, None, |search| ended = anneal(search, sack.clone()));
    (outcome, ended)
}

#[test]
fn finds_what_brute_force_finds_in_either_direction_and_keeps_only_valid_states() {
    for seed in 0..12 {
        let mut sack = Sack::random(seed, 12, [1., -1.][seed as usize % 2]);
        // Half of the searches start from an invalid state.
        sack.packed = vec![seed % 4 < 2; 12].into();
        let loads = (0..1 << 12).map(|set| sack.load(|item| set >> item & 1 == 1));
        let most = loads.filter(|&(_, excess)| excess == 0).max().unwrap().0;
        let (found, ended) = solve(&sack, seed, 3);
        ended.unwrap();
        assert_eq!(sack.load(|item| found.answer[item] == 1), (most, 0), "seed {seed}");
        assert_eq!(found.value, Value::whole(most * sack.sign as i64));
    }
}

#[test]
fn counted_steps_repeat_and_another_seed_differs() {
    let sack = Sack::random(1, 150, 1.);
    let [first, again, other] = [7, 7, 8].map(|seed| solve(&sack, seed, 1).0.answer);
    assert!(first == again && first != other);
}

#[test]
#[cfg(debug_assertions)]
fn a_wrong_change_and_a_missing_undo_are_named() {
    let liar = Move::new("liar", |sack: &mut Sack, turn| {
        let change = sack.flip(1, turn);
        sack.packed.commit_if(turn.accept(change + 1.));
    });
    let forgetful = Move::new("forgetful", |sack: &mut Sack, turn| {
        let change = sack.flip(1, turn);
        _ = turn.accept(change);
        sack.packed.commit();
    });
    for (wrong, cause) in [(liar, "the move `liar`"), (forgetful, "the move `forgetful`")] {
        let sack = Sack { extra: vec![wrong], ..Sack::random(2, 30, -1.) };
        let (found, ended) = solve(&sack, 1, 2);
        let fault = ended.unwrap_err().to_string();
        assert!(fault.starts_with(cause), "{fault}");
        assert_eq!(found.value, Value::whole(-sack.load(|item| found.answer[item] == 1).0));
    }
}

#[test]
fn a_loss_is_accepted_as_often_as_metropolis_says_and_a_hint_counts_by_its_weight() {
    let mut turn = Turn::new(Stream::seed_from_u64(3), Goal::Min);
    turn.set_climate(10., 0.5);
    for (change, hint) in [(-1., 0.), (0., 0.), (5., 0.), (20., 0.), (40., -20.), (0., 80.)] {
        let tries = (0..200_000).filter(|_| {
            turn.begin();
            turn.would_accept(change, hint)
        });
        let (share, expected) = (tries.count() as f64 / 2e5, (-(change + hint / 2f64) / 10.).exp());
        assert!((share / expected.min(1.) - 1.).abs() < 0.1, "{change}: {share}");
    }
}

#[test]
fn the_guess_accepts_a_fiftieth_of_the_losses() {
    let temperature = first_guess([vec![100.; 10], Vec::new()].iter());
    assert!((0.01..0.04).contains(&(-100. / temperature).exp()), "{temperature}");
}

#[test]
fn the_ladder_climbs_to_the_best_temperature_from_either_side() {
    for (guess, threads) in [(1., 1), (1., 2), (81. * 27., 1), (81. * 27., 4), (81., 1)] {
        let mut ladder = Ladder::new(guess);
        while let rungs @ [_, ..] = &ladder.next(threads)[..] {
            for &rung in rungs {
                ladder.record(rung, 2. - (ladder.temperature(rung) / 81.).ln().abs());
            }
        }
        assert!((ladder.choice() - 81.).abs() < 1e-9, "from {guess}: {}", ladder.choice());
    }
}

/// Each run's share of the budget and first temperature, where `gain` tells what a run gains.
fn runs(threads: usize, work_for_a_byte: f64, gain: fn(f64) -> f64) -> Vec<(f64, f64)> {
    let budget = 1_000_000_000;
    let mut schedule = Schedule::new(budget, 100., 1., work_for_a_byte);
    let (mut left, mut runs) = (budget, Vec::new());
    while left > 0 {
        let run = schedule.next(threads, left);
        schedule.learn(&Vec::from_iter(run.temperatures.iter().copied().map(gain)));
        runs.push((run.length as f64 / budget as f64, run.temperatures[0]));
        left = left.saturating_sub(run.length);
    }
    runs
}

#[test]
fn a_large_input_gets_one_long_run_that_does_not_melt_it_and_a_small_one_restarts() {
    let melting = |temperature: f64| if temperature < 5. { temperature } else { -temperature };
    for threads in [1, 2, 5] {
        let (share, temperature) = *runs(threads, 1e9, melting).last().unwrap();
        assert!(share > 0.7 && (1.5..5.).contains(&temperature), "{share} at {temperature}");
        assert!(runs(threads, 1., melting).len() > 50);
    }
}

#[test]
fn time_goes_to_the_move_that_gains_whatever_a_try_costs_and_none_starves() {
    let mut mix = Mix::new(3);
    for _ in 0..200_000 {
        let (kind, tries) = mix.next();
        // The first only takes back its own losses.
        let (gain, net_gain, cost) = [(9., 0., 20), (1., 1., 5000), (0., 0., 300)][kind];
        let tries = u64::from(tries);
        mix.record(kind, Tally { tries, accepted: 1, gain, net_gain, work: tries * cost });
    }
    let work = [0, 1, 2].map(|kind| mix.total(kind).work as f64);
    let shares = work.map(|own| (100. * own / work.iter().sum::<f64>()).round());
    assert_eq!(shares, [17., 67., 17.]);
}
