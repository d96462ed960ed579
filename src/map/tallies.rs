//! What is added up for each district beside its people: sums, shares, and two parties' votes.

use super::Instance;
use crate::Fault;
use crate::search::Value;
use crate::task::options::Kind;
use crate::task::{Input, Measures, TaskOption};

pub(crate) const SUM: TaskOption =
    TaskOption::text("sum", "ATTRIBUTE", "Add up an attribute for each district (repeatable)")
        .kind(Kind::Several)
        .cosmetic();

pub(crate) const SHARE: TaskOption = TaskOption::text(
    "share",
    "GROUP/BASE",
    "Give one attribute as a share of another for each district (repeatable)",
)
.kind(Kind::Several)
.cosmetic();

pub(crate) const VOTES: TaskOption =
    TaskOption::text("votes", "FIRST,SECOND", "The attributes with two parties' votes").cosmetic();

/// An attribute, with a number for each unit or for each district.
pub(crate) struct Tally {
    pub name: String,
    pub numbers: Vec<f64>,
}

#[derive(Default)]
pub(crate) struct Tallies {
    pub sums: Vec<Tally>,
    /// Each is a group and its base.
    pub shares: Vec<[Tally; 2]>,
    pub votes: Option<[Tally; 2]>,
}

impl Tallies {
    /// The attributes that the options name, for each unit.
    pub(super) fn read(map: &Instance, input: &Input) -> Result<Self, Fault> {
        let tally = |option: &TaskOption, name: &str| {
            let numbers = map.numbers(name.trim(), input);
            let numbers = numbers.map_err(|why| Fault::new(format!("--{}: {why}", option.key)))?;
            Ok(Tally { name: name.trim().into(), numbers })
        };
        // A name may hold the separator too, so each cut is tried.
        let pair = |option: &TaskOption, separator: char, word: &str| {
            let (key, form) = (option.key, option.value_name);
            let mut found = Err(Fault::new(format!("--{key} {word:?}: write it as {form}")));
            for (at, _) in word.match_indices(separator) {
                found = found.or_else(|_| {
                    Ok::<_, Fault>([tally(option, &word[..at])?, tally(option, &word[at + 1..])?])
                });
            }
            found
        };
        let words = |option| input.options.list(option).iter();
        let votes = words(&VOTES).next().map(|word| pair(&VOTES, ',', word)).transpose()?;
        if let Some(party) = votes.iter().flatten().find(|own| own.numbers.iter().any(|&n| n < 0.))
        {
            return Err(Fault::new(format!("--votes: `{}` is negative in some unit", party.name)));
        }
        Ok(Self {
            sums: words(&SUM).map(|name| tally(&SUM, name)).collect::<Result<_, _>>()?,
            shares: words(&SHARE).map(|word| pair(&SHARE, '/', word)).collect::<Result<_, _>>()?,
            votes,
        })
    }

    /// How many sums and shares there are.
    pub fn columns(&self) -> usize {
        self.sums.len() + self.shares.len()
    }

    /// The same for each of `count` districts, given the district of each unit.
    pub fn by_district(&self, districts: &[u32], count: usize) -> Self {
        let total = |tally: &Tally| tally.by_district(districts, count);
        Self {
            sums: self.sums.iter().map(total).collect(),
            shares: self.shares.iter().map(|pair| pair.each_ref().map(total)).collect(),
            votes: self.votes.as_ref().map(|pair| pair.each_ref().map(total)),
        }
    }

    /// `seats_won`, `efficiency_gap` and `mean_median` of a plan, if there are votes.
    pub fn vote_figures(&self, districts: &[u32], count: usize) -> Measures {
        let Some(parties) = &self.votes else { return Measures::new() };
        let [first, second] =
            parties.each_ref().map(|own| own.by_district(districts, count).numbers);
        let contests = first.into_iter().zip(second).filter(|(first, second)| first + second > 0.);
        vote_figures(&Vec::from_iter(contests))
    }
}

impl Tally {
    fn by_district(&self, districts: &[u32], count: usize) -> Self {
        let mut numbers = vec![0.; count];
        for (&district, number) in districts.iter().zip(&self.numbers) {
            if let Some(total) = numbers.get_mut(district as usize) {
                *total += number;
            }
        }
        Self { name: self.name.clone(), numbers }
    }
}

/// The figures of these votes in each district that has any. In a tie, both parties waste alike.
fn vote_figures(contests: &[(f64, f64)]) -> Measures {
    let won = contests.iter().filter(|(first, second)| first > second).count();
    let mut figures = vec![("seats_won".into(), Value::whole(won as u64))];
    let wasted = |own: f64, other: f64| if own > other { (own - other) / 2. } else { own };
    let gap: f64 = contests.iter().map(|&(a, b)| wasted(b, a) - wasted(a, b)).sum();
    let all: f64 = contests.iter().map(|(first, second)| first + second).sum();
    let mut shares =
        Vec::from_iter(contests.iter().map(|(first, second)| first / (first + second)));
    shares.sort_by(f64::total_cmp);
    if let count @ 1.. = shares.len() {
        let median = shares[(count - 1) / 2].midpoint(shares[count / 2]);
        let mean = shares.iter().sum::<f64>() / count as f64;
        figures.push(("efficiency_gap".into(), Value::real(gap / all)));
        figures.push(("mean_median".into(), Value::real(median - mean)));
    }
    figures
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_votes_are_wasted_and_a_tie_is_won_by_nobody() {
        let figures =
            |contests| Vec::from_iter(vote_figures(contests).iter().map(|f| f.1.to_f64()));
        // The first party wastes 30 + 45 + 40 + 50, and the second 20 + 5 + 10 + 50.
        let found = figures(&[(80., 20.), (45., 55.), (40., 60.), (50., 50.)]);
        for (found, right) in found.iter().zip([1., -80. / 400., 0.475 - 0.5375]) {
            assert!((found - right).abs() < 1e-12, "{found} is not {right}");
        }
        assert_eq!((found.len(), figures(&[])), (3, vec![0.]));
    }
}
