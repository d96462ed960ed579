//! Colours for districts, such that neighbours differ.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use crate::map::NOWHERE;

/// All are light enough for black numbers. Any two, and white, are at least 17 apart in CIELAB,
/// also under Machado, Oliveira and Fernandes's models of the three kinds of colour blindness.
const PALETTE: [&str; 8] =
    ["#f7e187", "#b3ccfc", "#71cc91", "#f1b0c8", "#dd8159", "#7b97e9", "#a3ffc3", "#9496c2"];

/// So many are enough where every district is in one piece. The others are spare.
const USUAL: usize = 6;

/// So many are the lightest, and are used twice as often.
const LIGHT: usize = 4;

/// A place in the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour(usize);

impl Colour {
    pub fn code(self) -> &'static str {
        PALETTE[self.0]
    }
}

/// A colour for each district: the one `wanted` for it, unless a neighbour has that.
pub(super) fn choose(
    wanted: &[Option<Colour>],
    touching: impl Iterator<Item = [u32; 2]>,
) -> Vec<Colour> {
    let mut neighbours = vec![BTreeSet::new(); wanted.len()];
    for [a, b] in touching.filter(|&[a, b]| a != b && a.max(b) != NOWHERE) {
        neighbours[a as usize].insert(b as usize);
        neighbours[b as usize].insert(a as usize);
    }
    let (mut colours, mut uses) = (vec![None; wanted.len()], [0; PALETTE.len()]);
    for district in smallest_last(&neighbours) {
        let rank = |&colour: &Colour| {
            let rivals = neighbours[district].iter().filter(|&&next| colours[next] == Some(colour));
            let is_other = wanted[district] != Some(colour);
            // Of two that are free, one that no later neighbour wants.
            let is_asked = neighbours[district].iter().any(|&next| wanted[next] == Some(colour));
            (rivals.count(), is_other, colour.0 >= USUAL, is_asked, uses[colour.0])
        };
        let best = (0..PALETTE.len()).map(Colour).min_by_key(rank).unwrap_or(Colour(0));
        colours[district] = Some(best);
        uses[best.0] += if best.0 < LIGHT { 1 } else { 2 };
    }
    colours.into_iter().flatten().collect()
}

/// Matula and Beck's order, in which no district of a planar map follows more than five of its
/// neighbours.
fn smallest_last(neighbours: &[BTreeSet<usize>]) -> Vec<usize> {
    let mut left = Vec::from_iter(neighbours.iter().map(|own| Some(own.len())));
    let mut queue: BinaryHeap<_> =
        neighbours.iter().map(|own| Reverse(own.len())).zip(0..).collect();
    let mut order = Vec::new();
    while let Some((_, district)) = queue.pop() {
        if Option::take(&mut left[district]).is_some() {
            order.push(district);
            for &next in &neighbours[district] {
                left[next] = left[next].map(|count| count - 1);
                queue.extend(left[next].map(|count| (Reverse(count), next)));
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::search::Stream;

    #[test]
    fn six_colours_part_all_neighbours_of_a_planar_map_and_wishes_that_fit_are_met() {
        let rng = &mut Stream::seed_from_u64(1);
        for _ in 0..50 {
            // Each district is put into a triangle of earlier ones.
            let mut names = Vec::from_iter(0..80);
            names.shuffle(rng);
            let (mut faces, mut pairs) = (vec![[0, 1, 2]], vec![[0, 1], [1, 2], [0, 2]]);
            for new in 3..names.len() {
                let [a, b, c] = faces.swap_remove(rng.random_range(0..faces.len()));
                faces.extend([[a, b, new], [a, c, new], [b, c, new]]);
                pairs.extend([[a, new], [b, new], [c, new]]);
            }
            let touching = || pairs.iter().map(|pair| pair.map(|at| names[at]));
            let colours = choose(&[None; 80], touching());
            assert!(touching().all(|[a, b]| colours[a as usize] != colours[b as usize]));
            assert!(colours.iter().all(|colour| colour.0 < USUAL));
            let turned = Vec::from_iter(colours.iter().map(|own| Colour((own.0 + 1) % USUAL)));
            let wishes = Vec::from_iter(turned.iter().copied().map(Some));
            assert_eq!(choose(&wishes, touching()), turned);
        }
    }
}
