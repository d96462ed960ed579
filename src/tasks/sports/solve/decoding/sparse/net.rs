//! A sparse code as a graph of columns and checks.

use super::super::super::algebra::{Ring, Term};
use super::super::code::Code;
use crate::Meter;

/// A column's place in a check.
#[derive(Clone, Copy)]
pub struct Link {
    pub check: u32,
    /// The inverse of its count.
    pub inverse: u32,
}

pub struct Net<'c> {
    pub code: &'c Code,
    /// The checks of each column.
    pub links: Vec<Vec<Link>>,
    /// For each check, the inverse of each term's count.
    pub inverses: Vec<Vec<u32>>,
}

impl<'c> Net<'c> {
    pub fn new(code: &'c Code, meter: &mut Meter) -> Self {
        let counts: Vec<u32> =
            code.checks.iter().flat_map(|check| &check.terms).map(|term| term.count).collect();
        let mut all = inverses(code.field, &counts).into_iter();
        let (mut links, mut inverses) = (vec![Vec::new(); code.columns], Vec::new());
        for (check, members) in (0..).zip(&code.checks) {
            let own: Vec<u32> = all.by_ref().take(members.terms.len()).collect();
            for (term, &inverse) in members.terms.iter().zip(&own) {
                links[term.column as usize].push(Link { check, inverse });
            }
            inverses.push(own);
        }
        meter.spend(40 * code.terms as u64);
        Self { code, links, inverses }
    }

    #[inline]
    pub fn terms(&self, check: u32) -> &'c [Term] {
        &self.code.checks[check as usize].terms
    }

    /// The value of `column` with which the check holds, given `values` for its other columns.
    #[inline]
    pub fn derive(&self, link: Link, column: u32, values: &[u32]) -> u32 {
        let (field, check) = (self.code.field, &self.code.checks[link.check as usize]);
        let others = check.terms.iter().filter(|term| term.column != column);
        let total = field.sum(others.map(|term| (term.count, values[term.column as usize])));
        field.mul(field.sub(check.left, total), link.inverse)
    }

    /// Gives each column in turn the value that most of its checks ask for, until none changes.
    pub fn vote(&self, values: &mut [u32], meter: &mut Meter) {
        let (mut changed, mut votes) = (true, Vec::new());
        while std::mem::take(&mut changed) && !meter.halted() {
            for (column, links) in self.links.iter().enumerate() {
                votes.clear();
                votes.extend(links.iter().map(|&link| self.derive(link, column as u32, values)));
                votes.sort_unstable();
                let present = votes.iter().filter(|&&vote| vote == values[column]).count();
                let most = votes.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
                if let Some(most) = most.filter(|most| most.len() > present) {
                    (values[column], changed) = (most[0], true);
                }
            }
            meter.spend(30 * self.code.terms as u64);
        }
    }
}

/// The inverse of each number, for the price of one and three multiplications each.
fn inverses(field: Ring, numbers: &[u32]) -> Vec<u32> {
    let mut product = 1;
    let mut inverses = Vec::with_capacity(numbers.len());
    for &number in numbers {
        inverses.push(product);
        product = field.mul(product, number);
    }
    let mut rest = field.inverse(product);
    for (inverse, &number) in inverses.iter_mut().zip(numbers).rev() {
        (*inverse, rest) = (field.mul(*inverse, rest), field.mul(rest, number));
    }
    inverses
}
