//! What `num-bigint` lacks for values of up to a million digits.

use num_bigint::BigUint;
use rayon::prelude::*;

/// Up to this many bits, dividing a value by each modulus in turn is as fast as a tree.
pub(super) const SHORT_BITS: u64 = 2048;

/// Below this many bits in all, work is not worth sharing among threads.
const SHARED_BITS: u64 = 1 << 16;

/// One level of a tree: `count` numbers of about `bits` bits each, made in parallel if that pays.
pub(super) fn level(
    count: usize,
    bits: u64,
    each: impl Fn(usize) -> BigUint + Sync + Send,
) -> Vec<BigUint> {
    (0..count)
        .into_par_iter()
        .with_min_len(SHARED_BITS.div_ceil(bits.max(32)) as usize)
        .map(each)
        .collect()
}

/// The product of each pair of neighbours.
pub(super) fn products(below: &[BigUint]) -> Vec<BigUint> {
    let product = |at: usize| {
        below.get(2 * at + 1).map_or_else(|| below[2 * at].clone(), |other| other * &below[2 * at])
    };
    level(below.len().div_ceil(2), 2 * below[0].bits(), product)
}

/// The value of a run of decimal digits, in less than quadratic time.
pub(super) fn from_decimal(digits: &[u8]) -> BigUint {
    const PIECE: usize = 1000;
    let piece = |digits| BigUint::parse_bytes(digits, 10).unwrap_or_default();
    if digits.len() <= PIECE {
        return piece(digits);
    }
    let mut pieces: Vec<BigUint> = digits.rchunks(PIECE).map(piece).collect();
    let mut base = BigUint::from(10u32).pow(PIECE as u32);
    while pieces.len() > 2 {
        let join = |at: usize| {
            pieces.get(2 * at + 1).map_or(BigUint::ZERO, |high| high * &base) + &pieces[2 * at]
        };
        pieces = level(pieces.len().div_ceil(2), 2 * base.bits(), join);
        base = &base * &base;
    }
    &pieces[1] * base + &pieces[0]
}

/// `value` modulo a positive `modulus`.
pub(super) fn remainder(value: &BigUint, modulus: u32) -> u32 {
    let step = |rest: u64, digit: u32| (rest << 32 | u64::from(digit)) % u64::from(modulus);
    value.iter_u32_digits().rev().fold(0, step) as u32
}

/// `value` modulo each of the positive `moduli`, by a remainder tree.
pub(super) fn remainders(value: &BigUint, moduli: &[u32]) -> Vec<u32> {
    const LEAF: usize = 32;
    if value.bits() <= SHORT_BITS || moduli.len() < 4 {
        return moduli.iter().map(|&modulus| remainder(value, modulus)).collect();
    }
    let leaves = moduli.chunks(LEAF).map(|leaf| leaf.iter().copied().product());
    let mut levels: Vec<Vec<BigUint>> = vec![leaves.collect()];
    while let Some(top) =
        levels.last().filter(|top| top.len() > 2 && 4 * top[0].bits() < value.bits())
    {
        levels.push(products(top));
    }
    let mut rests: Vec<BigUint> = Vec::new();
    for products in levels.iter().rev() {
        let below = |at: usize| rests.get(at / 2).unwrap_or(value) % &products[at];
        rests = level(products.len(), rests.first().unwrap_or(value).bits(), below);
    }
    moduli.iter().enumerate().map(|(at, &modulus)| remainder(&rests[at / LEAF], modulus)).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::Stream;

    #[test]
    fn long_values_agree_with_the_library() {
        let mut stream = Stream::seed_from_u64(1);
        for length in [1, 999, 1000, 1001, 2000, 2001, 5003, 12_345] {
            let digits: Vec<u8> = (0..length).map(|_| stream.random_range(b'0'..=b'9')).collect();
            let value = from_decimal(&digits);
            assert_eq!(Some(&value), BigUint::parse_bytes(&digits, 10).as_ref());
            let moduli: Vec<u32> =
                (0..length % 700).map(|_| stream.random_range(1..1 << 31)).collect();
            for (rest, modulus) in remainders(&value, &moduli).into_iter().zip(moduli) {
                assert_eq!(BigUint::from(rest), &value % modulus);
            }
        }
    }
}
