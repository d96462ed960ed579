//! The Chinese remainder theorem, by a product tree.

use num_bigint::BigUint;

use crate::Meter;
use crate::tasks::sports::big::{self, level};
use crate::tasks::sports::solve::algebra::Ring;

/// The least number from `least` on with each residue modulo its modulus. The moduli are coprime.
/// None if the search halts.
pub fn solve(residues: &[(u32, u32)], least: u32, meter: &mut Meter) -> Option<BigUint> {
    if residues.is_empty() || least == 0 && residues.iter().all(|&(residue, _)| residue == 0) {
        return Some(least.into());
    }
    // Counts so many multiplications for each number of a level.
    let mut count = |times: u64, level: &[BigUint]| {
        let words = level[0].bits().div_ceil(64);
        meter.spend(times * level.len() as u64 * (100 + 8 * words * words.isqrt()));
        (!meter.halted()).then_some(())
    };
    let mut tree =
        vec![Vec::from_iter(residues.iter().map(|&(_, modulus)| BigUint::from(modulus)))];
    while let Some(top) = tree.last().filter(|top| top.len() > 1) {
        count(1, top)?;
        tree.push(big::products(top));
    }
    let product = tree.pop()?.pop()?;
    let one = BigUint::from(1u32);

    // Down the tree: the product of all the other moduli, modulo each node's own.
    let mut others = vec![one.clone()];
    for nodes in tree.iter().rev() {
        count(5, nodes)?;
        let own = |at: usize| {
            &others[at / 2] % &nodes[at] * nodes.get(at ^ 1).unwrap_or(&one) % &nodes[at]
        };
        others = level(nodes.len(), nodes[0].bits(), own);
    }
    // And up: a number that has a node's residues once it is multiplied by that product.
    let mut sums = level(residues.len(), 32, |at| {
        let (residue, ring) = (residues[at].0, Ring(residues[at].1));
        ring.mul(residue, ring.inverse(big::remainder(&others[at], ring.0))).into()
    });
    for nodes in &tree {
        count(1, nodes)?;
        let half = |at: usize| {
            sums.get(at).map_or(BigUint::ZERO, |sum| sum * nodes.get(at ^ 1).unwrap_or(&one))
        };
        sums = level(nodes.len().div_ceil(2), 2 * nodes[0].bits(), |at| {
            half(2 * at) + half(2 * at + 1)
        });
    }
    let value = &sums[0] % &product;
    let short = least.saturating_sub((&value).try_into().unwrap_or(u32::MAX));
    Some(value + &product * short.div_ceil((&product).try_into().unwrap_or(u32::MAX)))
}
