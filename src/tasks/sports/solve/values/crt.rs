//! The Chinese remainder theorem, by a product tree.

use num_bigint::BigUint;

use super::super::algebra::Ring;
use crate::Meter;
use crate::tasks::sports::big;

/// The least number from `least` on with each residue modulo its modulus. The moduli are coprime.
/// None if the search halts.
pub fn solve(residues: &[(u32, u32)], least: u32, meter: &mut Meter) -> Option<BigUint> {
    if least == 0 && residues.iter().all(|&(residue, _)| residue == 0) {
        return Some(BigUint::ZERO);
    }
    let tree = Tree::new(residues, meter)?;
    let value = tree.sum(residues, 1u32.into(), meter)? % &tree.product;
    let short = least.saturating_sub((&value).try_into().unwrap_or(u32::MAX));
    Some(value + &tree.product * short.div_ceil((&tree.product).try_into().unwrap_or(u32::MAX)))
}

/// The product of some moduli, and the trees of their two halves.
struct Tree {
    product: BigUint,
    halves: Option<Box<[Tree; 2]>>,
}

impl Tree {
    fn new(residues: &[(u32, u32)], meter: &mut Meter) -> Option<Self> {
        if residues.len() <= 1 {
            return Some(Self {
                product: residues.first().map_or(1, |only| only.1).into(),
                halves: None,
            });
        }
        let (low, high) = residues.split_at(residues.len() / 2);
        let halves = [Self::new(low, meter)?, Self::new(high, meter)?];
        count(residues.len(), meter)?;
        Some(Self {
            product: &halves[0].product * &halves[1].product,
            halves: Some(Box::new(halves)),
        })
    }

    /// A number that has the residues when it is multiplied by `others`, the product of all the
    /// moduli outside this tree.
    fn sum(&self, residues: &[(u32, u32)], others: BigUint, meter: &mut Meter) -> Option<BigUint> {
        let Some([low, high]) = self.halves.as_deref() else {
            let &(residue, modulus) = residues.first().unwrap_or(&(0, 1));
            let ring = Ring(modulus);
            return Some(ring.mul(residue, ring.inverse(big::remainder(&others, modulus))).into());
        };
        let mut half = |own: &Self, other: &Self, residues: &[(u32, u32)]| {
            count(3 * residues.len(), meter)?;
            let others = (&others % &own.product) * &other.product % &own.product;
            Some(own.sum(residues, others, meter)? * &other.product)
        };
        let (first, second) = residues.split_at(residues.len() / 2);
        Some(half(low, high, first)? + half(high, low, second)?)
    }
}

/// Counts a multiplication whose result has so many words. None if the search has halted.
fn count(words: usize, meter: &mut Meter) -> Option<()> {
    meter.spend((100 + 2 * words * words.isqrt()) as u64);
    (!meter.halted()).then_some(())
}
