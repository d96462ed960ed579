//! Which records hold, and what that scores.

use num_bigint::BigUint;

use super::big;
use super::input::{Record, Records};

/// What any valid answer scores.
const LEAST_POINTS: u32 = 2;

/// For each record, whether it holds.
pub(super) fn holding(records: &Records, values: &[BigUint]) -> Vec<bool> {
    let mut holds = vec![false; records.len()];
    each_total(records, values, |index, record, total| holds[index] = total.fits(record));
    holds
}

/// How many records hold.
pub(super) fn count(records: &Records, values: &[BigUint]) -> u64 {
    holding(records, values).into_iter().map(u64::from).sum()
}

/// A line for each record that fails.
pub(super) fn explain(records: &Records, values: &[BigUint]) -> Vec<String> {
    let mut failures = Vec::new();
    each_total(records, values, |index, record, total| {
        let Record { price, left, .. } = record;
        let cause = match total.exact {
            _ if total.fits(record) => return,
            Some(exact) if exact < left => {
                format!("the total is {exact}, less than the {left} left")
            }
            _ if price == 0 => format!("the price is 0 and the total is more than the {left} left"),
            _ => format!("the total leaves {} at price {price}, not {}", total.rest, left % price),
        };
        failures.push((index, format!("record {} fails: {cause}", index + 1)));
    });
    failures.sort_unstable();
    failures.into_iter().map(|(_, line)| line).collect()
}

/// The score of `count` records, when the organisers' answer has `standard`.
pub(super) fn points(thresholds: &[u64], standard: u64, count: u64) -> u32 {
    let behind = standard.saturating_sub(count);
    let earned = (3..=10).zip(thresholds).filter(|&(_, &threshold)| behind <= threshold);
    earned.map(|(points, _)| points).max().unwrap_or(LEAST_POINTS)
}

/// As much of Σ count × value as the rule looks at.
struct Total {
    /// The total itself, unless it is past any number of points left.
    exact: Option<u32>,
    /// The total modulo a positive price.
    rest: u32,
}

impl Total {
    /// Whether total = k × price + left for some k ≥ 0.
    fn fits(&self, Record { price, left, .. }: Record) -> bool {
        match price {
            0 => self.exact == Some(left),
            _ => self.exact.is_none_or(|total| total >= left) && self.rest == left % price,
        }
    }
}

/// Visits the records in order of price, so that a value is divided once for each price.
fn each_total(records: &Records, values: &[BigUint], mut visit: impl FnMut(usize, Record, Total)) {
    let mut order: Vec<usize> = (0..records.len()).collect();
    order.sort_by_key(|&index| records.get(index).price);
    let mut sports: Vec<Sport> =
        values.iter().enumerate().map(|(at, value)| Sport::new(records, at, value)).collect();
    for index in order {
        let record = records.get(index);
        let price = record.price.max(1);
        let (mut capped, mut reduced) = (0u128, 0u128);
        for (sport, count) in record.played() {
            capped += u128::from(u64::from(count) * u64::from(sports[sport].capped));
            reduced += u128::from(u64::from(count) * u64::from(sports[sport].modulo(price)));
        }
        let exact = u32::try_from(capped).ok().filter(|&total| total < u32::MAX);
        visit(index, record, Total { exact, rest: (reduced % u128::from(price)) as u32 });
    }
}

/// One sport's value, ready to be divided by the prices in rising order.
struct Sport<'a> {
    value: &'a BigUint,
    /// The value, or `u32::MAX` if it is larger.
    capped: u32,
    /// The latest price, and the value modulo it.
    latest: (u32, u32),
    /// For a long value, the same for every price to come, from the highest down.
    coming: Vec<(u32, u32)>,
}

impl<'a> Sport<'a> {
    fn new(records: &Records, sport: usize, value: &'a BigUint) -> Self {
        let mut prices = Vec::new();
        if value.bits() > big::SHORT_BITS {
            let played = records.iter().filter(|record| record.counts[sport] > 0);
            prices.extend(played.map(|record| record.price).filter(|&price| price > 1));
            prices.sort_unstable_by(|a, b| b.cmp(a));
            prices.dedup();
        }
        let coming = prices.iter().copied().zip(big::remainders(value, &prices)).collect();
        Self { value, capped: value.try_into().unwrap_or(u32::MAX), latest: (1, 0), coming }
    }

    fn modulo(&mut self, price: u32) -> u32 {
        if self.latest.0 != price {
            self.latest =
                self.coming.pop().unwrap_or_else(|| (price, big::remainder(self.value, price)));
            debug_assert_eq!(self.latest.0, price);
        }
        self.latest.1
    }
}
