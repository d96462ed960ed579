//! Decoding for primes of middle size that allows three wrong records in the basis.
//!
//! Three relations make each basis record a point in a plane, and three wrong records then lie on
//! one line, as in `collinear`. Modulo a small prime, many triples do so by chance. `collinear`
//! rules those out with further relations, all of which must be right. Here all other records
//! vote on each line instead, so only three must be right.
//!
//! It wins with few sports and many wrong records, where a right relation is scarce. A plane costs
//! n² / 2 look-ups in a table of logarithms, and a vote for each of about n³ / 6p chance lines.
//! The vote is that of Lee and Brickell's method.

use rand::seq::SliceRandom;

use super::super::code::{Attempt, Code};
use super::tableau::Tableau;
use crate::tasks::sports::solve::algebra::{Kernel, Lanes, Ring, WIDEST, run};

/// Three products of residues must add up within 32 bits.
const PRIME_LIMIT: u32 = 1 << 15;
/// With more sports, relations are mostly right, and `collinear` has the cheaper swaps.
const MOST_COLUMNS: usize = 48;
/// The most records that vote.
const VOTERS: usize = 96;
/// Planes that are tried on one basis.
const PLANES: usize = 8;
/// Between two bases, one record in so many is exchanged.
const EXCHANGE_ONE_IN: usize = 6;

pub fn suits(code: &Code) -> bool {
    code.field.0 < PRIME_LIMIT
        && (4..=MOST_COLUMNS).contains(&code.columns)
        && code.checks.len() > code.columns + 4
}

pub fn triples(attempt: &mut Attempt) {
    let began = attempt.meter.spent();
    let Some(mut tableau) = Tableau::root(attempt, VOTERS) else { return };
    let (points, voters) = (tableau.basis.len(), tableau.relations.len());
    if points < 3 || voters < 3 {
        return;
    }
    let mut plane = Plane::new(attempt.code.field, points);
    attempt.meter.spend(20 * u64::from(attempt.code.field.0));
    attempt.repay(attempt.meter.spent() - began);
    let (mut rows, mut ballot) = (Vec::from_iter(0..voters), Ballot::new(&tableau, attempt));
    while attempt.running() {
        ballot.fill(&tableau);
        attempt.meter.spend((points * voters / 2) as u64);
        for _ in 0..PLANES {
            let chosen = rows.partial_shuffle(attempt.stream, 3).0;
            let chosen = [0, 1, 2].map(|at| tableau.row(chosen[at]));
            let lines = plane.lines(chosen);
            attempt
                .meter
                .spend((100 + points * points / 2 + lines.len() * (8 + voters / 8)) as u64);
            run(Votes { ballot: &mut ballot, tableau: &tableau, chosen, lines, attempt });
        }
        tableau.shuffle(points.div_ceil(EXCHANGE_ONE_IN), attempt);
    }
}

/// Finds the triples of points on one line, without dividing.
struct Plane {
    prime: u32,
    /// The powers of a primitive root, twice over.
    powers: Vec<u16>,
    /// The logarithms of the residues, twice over. That of 0 is given as 0, so a few lines are
    /// missed and a few false ones are put to the vote.
    logarithms: Vec<u16>,
    points: Vec<[u32; 2]>,
    /// For each logarithm of a slope, the latest centre and point that had it.
    latest: Vec<[u8; 2]>,
    lines: Vec<[u8; 4]>,
}

impl Plane {
    fn new(field: Ring, points: usize) -> Self {
        let order = field.0 as usize - 1;
        let cycle = |root: u32| {
            let next = |&power: &u32| Some(field.mul(power, root)).filter(|&power| power != 1);
            Vec::from_iter(std::iter::successors(Some(1), next).map(|power| power as u16))
        };
        let powers =
            (2..field.0).map(cycle).find(|powers| powers.len() == order).unwrap_or_default();
        let mut logarithms = vec![0; order + 1];
        (0..).zip(&powers).for_each(|(exponent, &power)| logarithms[usize::from(power)] = exponent);
        Self {
            prime: field.0,
            powers: powers.repeat(2),
            logarithms: logarithms.repeat(2),
            points: vec![[0; 2]; points],
            latest: vec![[u8::MAX; 2]; order],
            lines: vec![[0; 4]; points * points / 2],
        }
    }

    /// The lines among the columns of three rows: three columns each, and a byte of padding.
    fn lines(&mut self, [scales, xs, ys]: [&[u32]; 3]) -> &[[u8; 4]] {
        let Self { prime, powers, logarithms, points, latest, lines } = self;
        let (prime, order) = (*prime, *prime - 1);
        let (logarithms, latest, lines) = (&logarithms[..], &mut latest[..], &mut lines[..]);
        let log = |number: u32| u32::from(logarithms[number as usize]);
        for (column, point) in points.iter_mut().enumerate() {
            *point = [xs[column], ys[column]].map(|entry| match entry {
                0 => 0,
                _ => powers[(log(entry) + order - log(scales[column])) as usize].into(),
            });
        }
        let mut count = 0;
        for (centre, &[centre_x, centre_y]) in points.iter().enumerate() {
            let (shift_x, shift_y) = (prime - centre_x, prime - centre_y);
            for (point, &[x, y]) in points[..centre].iter().enumerate() {
                let slope = log(y + shift_y).wrapping_sub(log(x + shift_x));
                let slot = &mut latest[slope.min(slope.wrapping_add(order)) as usize];
                let [seen_from, other] = std::mem::replace(slot, [centre as u8, point as u8]);
                // Whether there is a line cannot be predicted, so one is written and then perhaps
                // not counted. What an earlier plane left in a slot at worst costs a vote.
                lines[count] = [centre as u8, point as u8, other, 0];
                count += usize::from(seen_from == centre as u8);
            }
        }
        &lines[..count]
    }
}

/// The tableau by columns, for counting the rows that agree with a line.
struct Ballot {
    /// The rows, rounded up to whole vectors.
    height: usize,
    entries: Vec<u32>,
    /// The votes that make a line worth solving.
    enough: usize,
}

impl Ballot {
    fn new(tableau: &Tableau, attempt: &Attempt) -> Self {
        let height = tableau.relations.len().next_multiple_of(WIDEST);
        let enough = tableau.votes_to_beat(3, attempt).max(3);
        Self { height, entries: vec![0; height * tableau.basis.len()], enough }
    }

    fn fill(&mut self, tableau: &Tableau) {
        for row in 0..tableau.relations.len() {
            for (column, &entry) in self.entries.chunks_exact_mut(self.height).zip(tableau.row(row))
            {
                column[row] = entry;
            }
        }
    }
}

/// Counts the rows that agree with each line, and solves the lines that have enough.
struct Votes<'r, 'a, 'm> {
    ballot: &'r mut Ballot,
    tableau: &'r Tableau,
    chosen: [&'r [u32]; 3],
    lines: &'r [[u8; 4]],
    attempt: &'r mut Attempt<'a, 'm>,
}

impl Kernel for Votes<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { ballot, tableau, chosen: [first, second, _], lines, attempt } = self;
        let (prime, voters) = (tableau.field.modulus, tableau.relations.len());
        // Times the prime's inverse modulo 2^32, its multiples are just the numbers up to `most`.
        let (inverse, most) = (tableau.field.inverse_of_modulus(), u32::MAX / prime);
        for &[a, b, c, _] in lines {
            let wrong = [a, b, c].map(usize::from);
            // The errors of the three records are in the ratio of the minors of two rows.
            let minor = |left: u8, right: u8| {
                let (left, right) = (usize::from(left), usize::from(right));
                let minor = first[left] * second[right] + (prime - first[right]) * second[left];
                (minor % prime).wrapping_mul(inverse)
            };
            let errors = [minor(b, c), minor(c, a), minor(a, b)];
            if b == c || errors == [0; 3] {
                continue;
            }
            let column = |at: usize| &ballot.entries[wrong[at] * ballot.height..][..ballot.height];
            let columns = [column(0), column(1), column(2)];
            let (mut against, most_lanes) = (L::splat(0), L::splat(most));
            for row in (0..ballot.height).step_by(L::COUNT) {
                let mut sum = L::splat(0);
                for (column, &error) in columns.iter().zip(&errors) {
                    sum = sum.add(L::load(&column[row..]).mul_low(L::splat(error)));
                }
                against = against.add(sum.max(most_lanes).sub(most_lanes).min(L::splat(1)));
            }
            let mut lanes = [0; WIDEST];
            against.store(&mut lanes);
            let votes = voters - lanes.iter().sum::<u32>() as usize;
            if votes >= ballot.enough {
                let agrees = |&row: &usize| {
                    let terms = (0..3).map(|at| columns[at][row].wrapping_mul(errors[at]));
                    terms.fold(0, u32::wrapping_add) <= most
                };
                attempt.solve(tableau.right(&wrong, (0..voters).filter(agrees)));
                ballot.enough = votes + 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::super::code::{Check, Guess};
    use super::*;
    use crate::search::{Goal, Stream, Value, trial};
    use crate::tasks::sports::solve::algebra::Term;

    /// Only the first `right` of 80 checks on 16 columns agree with the values that are returned.
    fn planted(field: Ring, right: usize, stream: &mut Stream) -> (Code, Vec<u32>) {
        let values = Vec::from_iter((0..16).map(|_| stream.random_range(0..field.0)));
        let checks = Vec::from_iter((0..80).map(|record| {
            let term = |column| Term { column, count: stream.random_range(1..field.0) };
            let terms = Vec::from_iter((0..16).map(term));
            let error = if record < right { 0 } else { stream.random_range(1..field.0) };
            Check { left: field.add(field.total(&terms, &values), error), terms, record, trust: 0. }
        }));
        (Code { field, columns: 16, checks, terms: 80 * 16 }, values)
    }

    /// One basis in 60,000 is clean, and the work pays for a tenth as many.
    #[test]
    fn alone_it_finds_planted_values_among_many_wrong_checks() {
        trial::run(Goal::Max, 1, u64::MAX, None, |search| {
            for prime in [53, 191, 32_749] {
                let stream = &mut Stream::seed_from_u64(prime.into());
                let (code, values) = planted(Ring(prime), 44, stream);
                assert!(suits(&code));
                let guess = &mut Guess { values: vec![0; 16], agree: 0 };
                search.alone(u64::MAX, |meter| {
                    let until = meter.spent() + 20_000_000;
                    triples(&mut Attempt { code: &code, guess, stream, meter, until });
                });
                assert_eq!((guess.agree, &guess.values), (44, &values), "modulo {prime}");
            }
            search.offer(Value::whole(0u64), "none", Vec::new());
        });
    }
}
