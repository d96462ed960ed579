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

/// The number of rows in a panel.
pub const PANEL: usize = 32;

/// Rows laid out so that one pass adds a multiple of each to another row, reducing only once.
pub struct Panel {
    field: Montgomery,
    /// Strips of `WIDEST` columns, each with every row's piece in turn, times 2^64.
    strips: Vec<u32>,
}

impl Panel {
    /// At most `PANEL` rows of `width` numbers, a multiple of `WIDEST`, for an odd modulus.
    pub fn new<'a>(ring: Ring, width: usize, rows: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut strips = vec![0; width * PANEL + 1];
        for (place, row) in rows.enumerate() {
            for (strip, piece) in row.chunks(WIDEST).enumerate() {
                strips[(strip * PANEL + place) * WIDEST..][..WIDEST].copy_from_slice(piece);
            }
        }
        scale(ring, &mut strips, ring.mul(ring.reduce(1 << 32), ring.reduce(1 << 32)));
        Self { field: Montgomery::new(ring), strips }
    }

    /// `row += Σ factor × panel row`.
    pub fn add_to(&self, row: &mut [u32], factors: &[u32; PANEL]) {
        run(AddPanel { panel: self, row, factors });
    }
}

struct AddPanel<'a> {
    panel: &'a Panel,
    row: &'a mut [u32],
    factors: &'a [u32; PANEL],
}

impl Kernel for AddPanel<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (field, zero) = (self.panel.field, L::splat(0));
        let factors = self.factors.map(L::splat);
        for (at, to) in self.row.chunks_exact_mut(L::COUNT).enumerate() {
            let column = at * L::COUNT;
            let start = column / WIDEST * WIDEST * PANEL + column % WIDEST;
            let strip = &self.panel.strips[start..][..(PANEL - 1) * WIDEST + L::COUNT + 1];
            let mut sums = [zero; 2];
            // A load that starts one number later has the odd lanes in the even places.
            for (parity, sum) in sums.iter_mut().enumerate() {
                let (mut wrapped, mut high) = (zero, zero);
                // Four products fit in a pair.
                for four in (0..PANEL).step_by(4) {
                    let mut part = zero;
                    for place in four..four + 4 {
                        let piece = L::load(&strip[place * WIDEST + parity..]);
                        part = part.add_pairs(piece.mul_even(factors[place]));
                    }
                    (wrapped, high) = (wrapped.add_pairs(part), high.add_pairs(part.down()));
                }
                let low = wrapped.sub_pairs(high.up());
                *sum = field.clear(high.add_pairs(field.clear(low).down()));
            }
            let modulus = L::splat(field.modulus);
            L::load(to).add(sums[0].down().blend(sums[1]).trim(modulus)).trim(modulus).store(to);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::on_every_path;
    use super::*;
    use crate::Stream;

    /// Half of the numbers are the largest residue, where an overflow would show.
    fn numbers(stream: &mut Stream, ring: Ring, count: usize) -> Vec<u32> {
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

    #[test]
    fn every_path_adds_panels_exactly() {
        let (stream, width) = (&mut Stream::seed_from_u64(2), 3 * WIDEST);
        for ring in [3, 5, 251, 65_537, i32::MAX as u32].map(Ring) {
            let [row, rows, factors] =
                [width, width * PANEL, PANEL].map(|count| numbers(stream, ring, count));
            let sum = on_every_path(|| {
                let mut sum = row.clone();
                Panel::new(ring, width, rows.chunks(width))
                    .add_to(&mut sum, &factors[..].try_into().unwrap());
                sum
            });
            for column in 0..width {
                let products =
                    rows.chunks(width).zip(&factors).map(|(row, &factor)| (row[column], factor));
                assert_eq!(sum[column], ring.add(row[column], ring.sum(products)));
            }
        }
    }
}
