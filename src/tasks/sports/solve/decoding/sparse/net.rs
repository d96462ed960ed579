//! A sparse code as a graph of columns and checks.

use rand::Rng;

use super::super::code::Code;
use super::form::{Form, VALUE};
use crate::tasks::sports::solve::algebra::{Montgomery, Ring};
use crate::{Meter, Stream};

/// A column's place in a check. The count and its inverse are both times 2^32.
#[derive(Clone, Copy)]
pub struct Entry {
    pub column: u32,
    pub count: u32,
    inverse: u32,
}

pub struct Net {
    pub field: Ring,
    pub montgomery: Montgomery,
    /// The checks of each column.
    pub checks: Vec<Vec<u32>>,
    /// Each check's points left.
    pub lefts: Vec<Form>,
    entries: Vec<Entry>,
    /// Where each check's entries begin, and where the last one's end.
    starts: Vec<u32>,
}

impl Net {
    pub fn new(code: &Code, stream: &mut Stream, meter: &mut Meter) -> Self {
        let (field, terms) = (code.field, code.checks.iter().flat_map(|check| &check.terms));
        let raise = |number: u32| field.reduce(u64::from(number) << 32);
        let inverses = field.inverses(&terms.clone().map(|term| term.count).collect::<Vec<_>>());
        let entries = terms.zip(inverses).map(|(term, inverse)| Entry {
            column: term.column,
            count: raise(term.count),
            inverse: raise(inverse),
        });
        let (mut checks, mut starts) = (vec![Vec::new(); code.columns], vec![0]);
        for (check, members) in (0..).zip(&code.checks) {
            members.terms.iter().for_each(|term| checks[term.column as usize].push(check));
            starts.push(starts[check as usize] + members.terms.len() as u32);
        }
        let lefts = code
            .checks
            .iter()
            .map(|check| Form::constant(check.left, stream.random_range(0..field.0)));
        meter.spend(50 * code.terms as u64);
        Self {
            field,
            montgomery: Montgomery::new(field),
            checks,
            lefts: lefts.collect(),
            entries: entries.collect(),
            starts,
        }
    }

    #[inline(always)]
    pub fn entries(&self, check: u32) -> &[Entry] {
        &self.entries
            [self.starts[check as usize] as usize..self.starts[check as usize + 1] as usize]
    }

    pub fn columns(&self, check: u32) -> impl Iterator<Item = u32> {
        self.entries(check).iter().map(|entry| entry.column)
    }

    /// The form of `column` with which the check holds, given `forms` for its other columns.
    #[inline(always)]
    pub fn derive(&self, check: u32, column: u32, forms: &[Form]) -> Form {
        let (mut rest, mut inverse) = (self.lefts[check as usize], 0);
        for entry in self.entries(check) {
            let own = entry.column == column;
            inverse = if own { entry.inverse } else { inverse };
            let count = if own { 0 } else { entry.count };
            rest =
                rest.minus(self.field, forms[entry.column as usize].times(self.montgomery, count));
        }
        rest.times(self.montgomery, inverse)
    }

    /// Gives each column in turn the value that most of its checks ask for, until none changes.
    pub fn vote(&self, forms: &mut [Form], meter: &mut Meter) {
        let (mut changed, mut votes) = (true, Vec::new());
        while std::mem::take(&mut changed) && !meter.halted() {
            for (column, checks) in self.checks.iter().enumerate() {
                votes.clear();
                votes.extend(
                    checks.iter().map(|&check| self.derive(check, column as u32, forms).0[VALUE]),
                );
                votes.sort_unstable();
                let present = votes.iter().filter(|&&vote| vote == forms[column].0[VALUE]).count();
                let most = votes.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
                if let Some(most) = most.filter(|most| most.len() > present) {
                    (forms[column], changed) = (Form::constant(most[0], 0), true);
                }
            }
            meter.spend(50 * self.entries.len() as u64);
        }
    }
}
