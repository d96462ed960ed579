//! What a plan costs: exactly, and as large neighbourhood search sees it.

use super::instance::{Criterion, Instance, Role};
use super::limits::{self, LimitPrices};
use super::plan::District;

/// Less is better, and the fields count in their order. A valid plan has 0 in the first three.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    /// The amount of all rules.
    pub broken: i64,
    /// The people by which districts miss their windows.
    pub excess: i64,
    /// How far limits are missed, in a blend of their amounts.
    pub missed: i64,
    /// The amount of each criterion.
    pub totals: Vec<i64>,
}

impl Score {
    pub fn faults(&self) -> [i64; 3] {
        [self.broken, self.excess, self.missed]
    }

    pub fn is_valid(&self) -> bool {
        self.faults() == [0; 3]
    }
}

/// What some districts have of one criterion.
#[derive(Clone, Copy, Default)]
struct Tally {
    combined: i64,
    /// For a term of the worst district: how many are that bad, and the sum of what each has
    /// beyond the limit.
    ties: i64,
    beyond: f64,
}

impl Tally {
    fn add(&mut self, part: i64, criterion: &Criterion, is_of_worst: bool) {
        if !is_of_worst {
            self.combined += part;
            return;
        }
        if self.ties == 0 || part > self.combined {
            (self.combined, self.ties) = (part, 0);
        }
        self.ties += i64::from(part == self.combined);
        self.beyond += criterion.most().map_or(0., |most| part.saturating_sub(most).max(0) as f64);
    }
}

/// Scores the plans that have the districts of `rest`, and any others on the remaining ground.
pub struct Scorer<'a> {
    instance: &'a Instance,
    rest: Vec<&'a District>,
    pub excess_of_rest: i64,
    tallies: Vec<Tally>,
    prices: Option<&'a LimitPrices>,
}

impl<'a> Scorer<'a> {
    pub fn new(instance: &'a Instance, rest: Vec<&'a District>) -> Self {
        let mut tallies = vec![Tally::default(); instance.criteria.len()];
        add(instance, &mut tallies, &rest);
        let excess_of_rest = rest.iter().map(|district| district.excess).sum();
        Self { instance, rest, excess_of_rest, tallies, prices: None }
    }

    /// Lets its scores see a step ahead: room under a limit is worth its price, and fewer
    /// districts that tie for the worst are better.
    pub fn looking_ahead(self, prices: Option<&'a LimitPrices>) -> Self {
        Self { prices, ..self }
    }

    pub fn score<'d>(&self, own: impl IntoIterator<Item = &'d District>) -> Score {
        let (instance, own) = (self.instance, Vec::from_iter(own));
        let mut tallies = self.tallies.clone();
        add(instance, &mut tallies, &own);
        let excess = self.excess_of_rest + own.iter().map(|district| district.excess).sum::<i64>();
        let (mut score, mut reward) = (Score { excess, ..Score::default() }, 0.);
        for (at, (Criterion { term, role }, tally)) in
            instance.criteria.iter().zip(tallies).enumerate()
        {
            let districts = &mut self.rest.iter().copied().chain(own.iter().copied());
            let mut total = term.total(tally.combined, &instance.graph, districts);
            match *role {
                Role::Ranked if self.prices.is_some() => total += tally.ties,
                Role::Ranked => {}
                Role::Rule => score.broken += total,
                Role::Limit(most) => {
                    let room = most.saturating_sub(total) as f64;
                    let missed = limits::gravity(instance, at, tally.beyond.max(-room));
                    score.missed = score.missed.saturating_add(missed);
                    reward += self.prices.map_or(0., |prices| prices.reward(instance, at, room));
                }
            }
            score.totals.push(total);
        }
        let smooth = instance.smooth_rank;
        score.totals[smooth] -= (reward * f64::from(instance.usual[smooth])).round() as i64;
        score
    }
}

fn add(instance: &Instance, tallies: &mut [Tally], districts: &[&District]) {
    for (at, (criterion, tally)) in instance.criteria.iter().zip(tallies).enumerate() {
        let is_of_worst = criterion.term.is_of_worst();
        districts.iter().for_each(|district| tally.add(district.parts[at], criterion, is_of_worst));
    }
}
