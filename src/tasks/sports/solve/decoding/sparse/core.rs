//! Draws small sets of checks that fix all of their columns, and solves them.

use rand::{Rng, RngCore};

use super::super::super::algebra::{Echelon, Term};
use super::super::code::Attempt;
use super::net::Net;

/// The most columns that a set may grow to.
const LARGEST: usize = 64;

/// As many checks as columns, and their solution.
pub struct Core {
    pub checks: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<u32>,
}

/// A check's columns that are not in the set.
#[derive(Clone, Copy)]
struct Outside {
    count: u32,
    /// Their exclusive or, which is the column itself when there is one.
    columns: u32,
}

/// A set of columns that grows by those that the most checks would fix.
pub struct Cores<'n> {
    net: &'n Net<'n>,
    outside: Vec<Outside>,
    /// For a column outside the set, the checks that have all their other columns in it.
    votes: Vec<u32>,
    columns: Vec<u32>,
    /// The checks that have all their columns in the set.
    checks: Vec<u32>,
    /// Columns that have got their first vote, and those that have got their second.
    voted: [Vec<u32>; 2],
    /// For a column in the set: its checks there, and later its place in the core.
    scratch: Vec<u32>,
}

impl<'n> Cores<'n> {
    pub fn new(net: &'n Net) -> Self {
        let outside = net.code.checks.iter().map(|check| Outside {
            count: check.terms.len() as u32,
            columns: check.terms.iter().fold(0, |all, term| all ^ term.column),
        });
        let ([votes, scratch], (columns, checks, voted)) =
            ([0, 0].map(|zero| vec![zero; net.links.len()]), Default::default());
        Self { net, outside: outside.collect(), votes, columns, checks, voted, scratch }
    }

    /// A random core, if the draw finds one that has a solution. Only one check in 2^`skip` is
    /// used, which makes the cores longer and more varied.
    pub fn draw(&mut self, skip: u32, attempt: &mut Attempt) -> Option<Core> {
        let salt = attempt.stream.next_u32() | 1;
        let used = |check: u32| (check + 1).wrapping_mul(salt).leading_zeros() >= skip;
        let mut column = attempt.stream.random_range(0..self.votes.len() as u32);
        loop {
            self.add(column, used);
            attempt.meter.spend(30 + 5 * self.net.links[column as usize].len() as u64);
            match self.next(attempt) {
                Some(next)
                    if self.checks.len() < self.columns.len() && self.columns.len() < LARGEST =>
                {
                    column = next;
                }
                _ => break,
            }
        }
        let core = (self.checks.len() >= self.columns.len()).then(|| self.peel());
        self.clear();
        self.solve(core?, attempt)
    }

    fn add(&mut self, column: u32, used: impl Fn(u32) -> bool) {
        self.columns.push(column);
        self.votes[column as usize] = u32::MAX;
        for link in &self.net.links[column as usize] {
            let outside = &mut self.outside[link.check as usize];
            *outside = Outside { count: outside.count - 1, columns: outside.columns ^ column };
            match outside.count {
                0 if used(link.check) => self.checks.push(link.check),
                1 if used(link.check) => {
                    let votes = &mut self.votes[outside.columns as usize];
                    self.voted
                        .get_mut(*votes as usize)
                        .into_iter()
                        .for_each(|list| list.push(outside.columns));
                    *votes += 1;
                }
                _ => {}
            }
        }
    }

    /// A column with two votes, or else one, or else a neighbour of the set.
    fn next(&mut self, attempt: &mut Attempt) -> Option<u32> {
        for list in self.voted.iter_mut().rev() {
            while !list.is_empty() {
                let at = attempt.stream.random_range(0..list.len());
                if self.votes[list[at] as usize] != u32::MAX {
                    return Some(list[at]);
                }
                list.swap_remove(at);
            }
        }
        (0..8).find_map(|_| {
            let column = self.columns[attempt.stream.random_range(0..self.columns.len())];
            let links = &self.net.links[column as usize];
            let link = links.get(attempt.stream.random_range(0..links.len().max(1)))?;
            let mut columns = self.net.terms(link.check).iter().map(|term| term.column);
            columns.find(|&column| self.votes[column as usize] != u32::MAX)
        })
    }

    /// The set less the columns that hang by one check, or by none.
    fn peel(&mut self) -> Core {
        let (net, degrees) = (self.net, &mut self.scratch);
        self.columns.iter().for_each(|&column| degrees[column as usize] = 0);
        let mut checks = self.checks.clone();
        checks
            .iter()
            .flat_map(|&check| net.terms(check))
            .for_each(|term| degrees[term.column as usize] += 1);
        // A check hangs only on later ones, or on a column that came in with no check of its own.
        for at in (0..checks.len()).rev() {
            let terms = net.terms(checks[at]);
            if terms.len() > 1 && terms.iter().any(|term| degrees[term.column as usize] == 1) {
                terms.iter().for_each(|term| degrees[term.column as usize] -= 1);
                checks.remove(at);
            }
        }
        let columns = self.columns.iter().copied().filter(|&column| degrees[column as usize] > 0);
        Core { checks, columns: columns.collect(), values: Vec::new() }
    }

    fn clear(&mut self) {
        for column in self.columns.drain(..) {
            self.votes[column as usize] = 0;
            for link in &self.net.links[column as usize] {
                let outside = &mut self.outside[link.check as usize];
                *outside = Outside { count: outside.count + 1, columns: outside.columns ^ column };
            }
        }
        self.voted
            .iter_mut()
            .flat_map(|list| list.drain(..))
            .for_each(|column| self.votes[column as usize] = 0);
        self.checks.clear();
    }

    /// The latest columns come first, so that most checks lead with their own at once.
    fn solve(&mut self, mut core: Core, attempt: &mut Attempt) -> Option<Core> {
        let (code, mut terms) = (self.net.code, Vec::new());
        core.columns.reverse();
        (0..).zip(&core.columns).for_each(|(place, &column)| self.scratch[column as usize] = place);
        let mut echelon = Echelon::new(code.field, core.columns.len());
        let consistent =
            core.checks.iter().map(|&check| &code.checks[check as usize]).all(|check| {
                terms.clear();
                terms.extend(
                    check
                        .terms
                        .iter()
                        .map(|term| Term { column: self.scratch[term.column as usize], ..*term }),
                );
                echelon.insert(&terms, check.left, code.field)
            });
        core.values = vec![0; core.columns.len()];
        echelon.solve(&mut core.values);
        attempt.meter.spend(echelon.take_work());
        consistent.then_some(core)
    }
}
