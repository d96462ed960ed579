//! Which records hold under finished values, where the search's residues cannot tell: with
//! equations, and with records that were given up for room.

use num_bigint::BigUint;

use crate::tasks::sports::big;
use crate::tasks::sports::input::Records;

/// For each record, whether it holds. Each value is divided once by each price that it meets.
pub fn holding(records: &Records, values: &[BigUint]) -> Vec<bool> {
    let mut prices = vec![Vec::new(); values.len()];
    for record in records.iter() {
        for (sport, _) in record.played() {
            if prices[sport].last() != Some(&record.price.max(1)) {
                prices[sport].push(record.price.max(1));
            }
        }
    }
    let divide = |(value, mut prices): (&BigUint, Vec<u32>)| {
        prices.sort_unstable();
        prices.dedup();
        (u32::try_from(value).unwrap_or(u32::MAX), big::remainders(value, &prices), prices)
    };
    let sports = Vec::from_iter(values.iter().zip(prices).map(divide));
    let holds = records.iter().map(|record| {
        let (price, left) = (record.price.max(1), u128::from(record.left));
        // A value counts as at most 2^32 - 1 in `least`, which is past any points left.
        let (mut least, mut rest) = (0, 0);
        for (sport, count) in record.played() {
            let (capped, rests, prices) = &sports[sport];
            least += u128::from(count) * u128::from(*capped);
            rest += u128::from(count) * u128::from(rests[prices.partition_point(|&p| p < price)]);
        }
        match u128::from(record.price) {
            0 => least == left,
            price => least >= left && rest % price == left % price,
        }
    });
    holds.collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::Stream;
    use crate::tasks::sports::grade;

    #[test]
    fn the_grader_agrees_on_short_and_long_values() {
        let (stream, mut held) = (&mut Stream::seed_from_u64(1), 0);
        for _ in 0..200 {
            let mut records = Records::new(3);
            for _ in 0..30 {
                let [a, b, c, price, left] = [3, 2, 2, 8, 10].map(|n| stream.random_range(0..n));
                records.push([a, b, c], price, left);
            }
            let values = [(); 3].map(|()| {
                let shift = [0, 0, 32, 3000][stream.random_range(0..4)];
                BigUint::from(stream.random_range(0..4u32)) << shift
            });
            let holds = holding(&records, &values);
            assert_eq!(holds, grade::holding(&records, &values));
            held += holds.into_iter().filter(|&holds| holds).count();
        }
        assert!(held > 500);
    }
}
