//! Row operations, the solver's hot loops. None divides inside its loop.

use super::{Kernel, Lanes, Montgomery, Ring, WIDEST, run};

/// `row += factor × other`, for any modulus, by Shoup's multiplication.
pub fn add_multiple(ring: Ring, row: &mut [u32], factor: u32, other: &[u32]) {
    let quotient = ((u64::from(factor) << 32) / u64::from(ring.0)) as u32;
    run(AddMultiple { ring, row, factor, quotient, other });
}

/// `row *= factor`.
pub fn scale(ring: Ring, row: &mut [u32], factor: u32) {
    if factor != 1 {
        let copy = row.to_vec();
        add_multiple(ring, row, ring.sub(factor, 1), &copy);
    }
}

struct AddMultiple<'a> {
    ring: Ring,
    row: &'a mut [u32],
    factor: u32,
    /// factor × 2^32 / modulus.
    quotient: u32,
    other: &'a [u32],
}

impl Kernel for AddMultiple<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { ring, row, factor, quotient, other } = self;
        let (modulus, factors, quotients) =
            (L::splat(ring.0), L::splat(factor), L::splat(quotient));
        let (tail, whole) = row.split_at_mut(row.len() % L::COUNT);
        for (to, from) in
            whole.chunks_exact_mut(L::COUNT).zip(other[tail.len()..].chunks_exact(L::COUNT))
        {
            let from = L::load(from);
            let times = from.mul_even(quotients).down().blend(from.down().mul_even(quotients));
            let product = from.mul_low(factors).sub(times.mul_low(modulus)).trim(modulus);
            L::load(to).add(product).trim(modulus).store(to);
        }
        for (to, &from) in tail.iter_mut().zip(other) {
            let times = ((u64::from(from) * u64::from(quotient)) >> 32) as u32;
            let product = from.wrapping_mul(factor).wrapping_sub(times.wrapping_mul(ring.0));
            *to = ring.add(*to, ring.add(product, 0));
        }
    }
}

/// `row = (a × row + b × other) / 2^32`, for rows of whole vectors: elimination with no inverse.
#[inline(always)]
pub fn cross<L: Lanes>(field: Montgomery, a: u32, row: &mut [u32], b: u32, other: &[u32]) {
    let (modulus, a, b) = (L::splat(field.modulus), L::splat(a), L::splat(b));
    for (to, from) in row.chunks_exact_mut(L::COUNT).zip(other.chunks_exact(L::COUNT)) {
        let (x, y) = (L::load(to), L::load(from));
        let even = field.clear(x.mul_even(a).add_pairs(y.mul_even(b)));
        let odd = field.clear(x.down().mul_even(a).add_pairs(y.down().mul_even(b)));
        even.down().blend(odd).trim(modulus).store(to);
    }
}

/// Fills `others` with the product of all the other numbers, which is each number's inverse up to
/// a common factor. The length is a multiple of `WIDEST`. A 0 would wipe out every product, so it
/// counts as 1, and spoils only its own place.
#[inline(always)]
pub fn cofactors<L: Lanes>(field: Montgomery, numbers: &[u32], others: &mut [u32]) {
    // Each lane of a strip has a chain of products of its own, and the chains meet in between.
    let mut products = [1; WIDEST];
    for at in (0..numbers.len()).step_by(L::COUNT) {
        let product = L::load(&products[at % WIDEST..]);
        product.store(&mut others[at..]);
        field
            .mul_lanes(product, L::load(&numbers[at..]).max(L::splat(1)))
            .store(&mut products[at % WIDEST..]);
    }
    let (mut rests, mut before, mut after) = ([1; WIDEST], 1, 1);
    for (up, down) in (0..WIDEST).zip((0..WIDEST).rev()) {
        rests[up] = field.mul(rests[up], before);
        rests[down] = field.mul(rests[down], after);
        (before, after) = (field.mul(before, products[up]), field.mul(after, products[down]));
    }
    for at in (0..numbers.len()).step_by(L::COUNT).rev() {
        let rest = L::load(&rests[at % WIDEST..]);
        field.mul_lanes(rest, L::load(&others[at..])).store(&mut others[at..]);
        field
            .mul_lanes(rest, L::load(&numbers[at..]).max(L::splat(1)))
            .store(&mut rests[at % WIDEST..]);
    }
}

/// `row = row × other / 2^32`, place by place, for rows of whole vectors.
#[inline(always)]
pub fn multiply<L: Lanes>(field: Montgomery, row: &mut [u32], other: &[u32]) {
    for (to, from) in row.chunks_exact_mut(L::COUNT).zip(other.chunks_exact(L::COUNT)) {
        field.mul_lanes(L::load(to), L::load(from)).store(to);
    }
}

#[cfg(test)]
pub mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::on_every_path;
    use super::*;
    use crate::Stream;

    /// Half of the numbers are the largest residue, where an overflow would show.
    pub fn numbers(stream: &mut Stream, ring: Ring, count: usize) -> Vec<u32> {
        (0..count).map(|_| stream.random_range(0..2 * ring.0).min(ring.0 - 1)).collect()
    }

    #[test]
    fn every_path_adds_multiples_exactly() {
        let stream = &mut Stream::seed_from_u64(1);
        for ring in [2, 3, 1 << 30, 3u32.pow(19), 65_537, i32::MAX as u32].map(Ring) {
            for length in 0..70 {
                let [row, other, factor] =
                    [length, length, 1].map(|count| numbers(stream, ring, count));
                let sum = on_every_path(|| {
                    let mut sum = row.clone();
                    add_multiple(ring, &mut sum, factor[0], &other);
                    sum
                });
                let plain =
                    row.iter().zip(&other).map(|(&a, &b)| ring.add(a, ring.mul(factor[0], b)));
                assert_eq!(sum, plain.collect::<Vec<_>>());
            }
        }
    }
}
