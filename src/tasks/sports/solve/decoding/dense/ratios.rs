//! Lee and Brickell's search for larger primes: allow two wrong records in the basis, and let all
//! the other records vote on the ratio of their errors.
//!
//! One pass over the records tries every ratio at once. It wins when there are few sports and
//! nearly all records are wrong, and when nothing is planted and the prime is small enough for
//! records to hold by chance.

use super::super::code::{Attempt, Code};
use super::tableau::Tableau;
use crate::tasks::sports::solve::algebra::{Kernel, Lanes, WIDEST, cofactors, multiply, run};

/// The most records that vote.
const VOTERS: usize = 8192;
/// Slots in the tally for each voter, unless the prime is smaller.
const SLOTS_EACH: usize = 8;

pub fn suits(code: &Code) -> bool {
    code.field.0 < 1 << 16 || code.checks.len() > 20 * code.columns
}

pub fn ratios(attempt: &mut Attempt) {
    let began = attempt.meter.spent();
    let mut next = Tableau::root(attempt, VOTERS);
    attempt.repay(attempt.meter.spent() - began);
    while let Some(tableau) = next {
        run(Votes { tableau: &tableau, attempt });
        next = if attempt.running() { Tableau::root(attempt, VOTERS) } else { None };
    }
}

struct Votes<'r, 'a, 'm> {
    tableau: &'r Tableau,
    attempt: &'r mut Attempt<'a, 'm>,
}

impl Kernel for Votes<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { tableau, attempt } = self;
        let (code, voters) = (attempt.code, tableau.relations.len());
        let width = voters.next_multiple_of(WIDEST);
        let columns = tableau.columns(width);
        let mut tally =
            vec![0u16; (code.field.0 as usize).min(SLOTS_EACH * voters).next_power_of_two()];
        let (mut inverses, mut ratios, mask) = (vec![0; width], vec![0; width], tally.len() - 1);
        let mut enough = tableau.votes_to_beat(2, attempt);
        for (first, denominators) in columns.iter().enumerate() {
            cofactors::<L>(tableau.field, denominators, &mut inverses);
            for (second, numerators) in columns[..first].iter().enumerate() {
                ratios.copy_from_slice(numerators);
                multiply::<L>(tableau.field, &mut ratios, &inverses);
                tally.fill(0);
                ratios[..voters].iter().for_each(|&ratio| tally[ratio as usize & mask] += 1);
                attempt.meter.spend((30 + voters + tally.len() / 16) as u64);
                if usize::from(tally.iter().copied().max().unwrap_or(0)) < enough {
                    continue;
                }
                let crowded =
                    |row: &usize| usize::from(tally[ratios[*row] as usize & mask]) >= enough;
                let mut rows: Vec<usize> = (0..voters).filter(crowded).collect();
                rows.sort_by_key(|&row| ratios[row]);
                attempt.meter.spend((2 * voters + 20 * rows.len()) as u64);
                let winners =
                    rows.chunk_by(|&a, &b| ratios[a] == ratios[b]).max_by_key(|same| same.len());
                if let Some(winners) = winners.filter(|winners| winners.len() >= enough) {
                    enough = winners.len() + 1;
                    attempt.solve(tableau.right(&[first, second], winners.iter().copied()));
                }
            }
            if !attempt.running() {
                return;
            }
        }
    }
}
