//! Adds a combination of many rows to another, with one modular reduction for all the products.

use super::rows::scale;
use super::{Kernel, Lanes, Montgomery, Ring, WIDEST, run};

/// The number of rows in a panel.
pub const PANEL: usize = 32;

/// `WIDEST` columns of every row of a panel.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Strip([[u32; WIDEST]; PANEL]);

/// Rows times 2^64, which two reductions take out again.
pub struct Panel {
    field: Montgomery,
    strips: Vec<Strip>,
}

impl Panel {
    /// At most `PANEL` rows of `width` numbers, a multiple of `WIDEST`, for an odd modulus.
    pub fn new<'a>(ring: Ring, width: usize, rows: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut strips = vec![Strip([[0; WIDEST]; PANEL]); width / WIDEST];
        for (place, row) in rows.enumerate() {
            let mut row = row.to_vec();
            scale(ring, &mut row, ring.mul(ring.reduce(1 << 32), ring.reduce(1 << 32)));
            strips
                .iter_mut()
                .zip(row.as_chunks().0)
                .for_each(|(strip, piece)| strip.0[place] = *piece);
        }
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
        let (field, zero, modulus) =
            (self.panel.field, L::splat(0), L::splat(self.panel.field.modulus));
        let mut factors = [zero; PANEL];
        for (lanes, &factor) in factors.iter_mut().zip(self.factors) {
            *lanes = L::splat(factor);
        }
        for (piece, strip) in
            self.row.as_chunks_mut::<WIDEST>().0.iter_mut().zip(&self.panel.strips)
        {
            for lane in (0..WIDEST).step_by(L::COUNT) {
                // For the even lanes and the odd: the sum modulo 2^64, and that of the high halves.
                let mut sums = [(zero, zero); 2];
                // Four products fit in a pair.
                for (rows, factors) in
                    strip.0.as_chunks::<4>().0.iter().zip(factors.as_chunks::<4>().0)
                {
                    let (mut even, mut odd) = (zero, zero);
                    for (row, &factor) in rows.iter().zip(factors) {
                        let entries = L::load(&row[lane..]);
                        even = even.add_pairs(entries.mul_even(factor));
                        odd = odd.add_pairs(entries.down().mul_even(factor));
                    }
                    for ((wrapped, high), part) in sums.iter_mut().zip([even, odd]) {
                        (*wrapped, *high) = (wrapped.add_pairs(part), high.add_pairs(part.down()));
                    }
                }
                for (sum, high) in &mut sums {
                    *sum =
                        field.clear(high.add_pairs(field.clear(sum.sub_pairs(high.up())).down()));
                }
                let sum = sums[0].0.down().blend(sums[1].0).trim(modulus);
                L::load(&piece[lane..]).add(sum).trim(modulus).store(&mut piece[lane..]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::on_every_path;
    use super::super::rows::tests::numbers;
    use super::*;
    use crate::Stream;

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
