//! Sets of small numbers, for maps and solvers alike.

mod bit_set;
mod disjoint;

pub(crate) use bit_set::BitSet;
pub(crate) use disjoint::DisjointSets;

/// The places of the bits that are set, in rising order.
#[inline]
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| lowest_bit(set));
        set &= set.wrapping_sub(1);
        at
    })
}

/// The place of the lowest bit of a set that is not empty.
#[inline]
pub(crate) fn lowest_bit(set: u64) -> usize {
    // The remainder spares a table of 64 its bounds check.
    set.trailing_zeros() as usize % 64
}

/// The connected piece of each of so many `nodes`, and each piece's first node.
pub(crate) fn pieces<I: Iterator<Item = usize>>(
    nodes: usize,
    neighbours: impl Fn(usize) -> I,
    joined: impl Fn(usize, usize) -> bool,
) -> (Vec<u32>, Vec<usize>) {
    let (mut piece, mut firsts, mut pending) = (vec![u32::MAX; nodes], vec![], vec![]);
    for first in 0..nodes {
        if piece[first] != u32::MAX {
            continue;
        }
        piece[first] = firsts.len() as u32;
        firsts.push(first);
        pending.push(first);
        while let Some(node) = pending.pop() {
            for next in neighbours(node) {
                if piece[next] == u32::MAX && joined(node, next) {
                    piece[next] = piece[first];
                    pending.push(next);
                }
            }
        }
    }
    (piece, firsts)
}
