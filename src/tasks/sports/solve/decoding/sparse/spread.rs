//! Spreads values from the columns that are sure, and keeps those that two paths agree on.

use super::core::Core;
use super::net::{Link, Net};
use crate::Meter;

const NONE: u32 = u32::MAX;
/// The chance with which a wrong core may pass, and cost a full spread.
const FALSE_ALARM: f64 = 1e-3;

/// A value that a column has if the checks that led to it are right.
#[derive(Clone, Copy)]
struct Fact {
    column: u32,
    value: u32,
    /// The check that gave it, and the fact that was being followed. `NONE` if it is sure.
    check: u32,
    parent: u32,
    /// The column's previous fact.
    previous: u32,
}

/// What one pass knows of a column.
#[derive(Clone, Copy)]
struct Known {
    /// Its first fact that was followed, which stands in for it in the checks of other facts.
    first: u32,
    latest: u32,
    facts: u32,
}

const UNKNOWN: Known = Known { first: NONE, latest: NONE, facts: 0 };

pub struct Spread<'n> {
    net: &'n Net<'n>,
    /// The sure facts, and then those derived from them, breadth first.
    facts: Vec<Fact>,
    sure: usize,
    known: Vec<Known>,
    /// The value of each column's first fact.
    values: Vec<u32>,
    /// Pairs of facts that agree: the earlier one's number, and the later one.
    meetings: Vec<(u32, Fact)>,
    comparisons: u64,
    /// The most facts for one column; more would agree by chance.
    crowd: u32,
}

impl<'n> Spread<'n> {
    pub fn new(net: &'n Net) -> Self {
        let (known, values) = (vec![UNKNOWN; net.links.len()], vec![0; net.links.len()]);
        let crowd = (net.code.field.0.isqrt() / 12).clamp(3, 64);
        Self {
            net,
            facts: Vec::new(),
            sure: 0,
            known,
            values,
            meetings: Vec::new(),
            comparisons: 0,
            crowd,
        }
    }

    /// Whether up to `reach` facts from the core agree more often than chance would have it.
    pub fn confirms(&mut self, core: &Core, reach: usize, meter: &mut Meter) -> bool {
        self.restart(core.columns.iter().copied().zip(core.values.iter().copied()));
        self.pass(reach, meter);
        let expected = self.comparisons as f64 / f64::from(self.net.code.field.0);
        (1..=self.meetings.len()).fold(1.0, |chance, count| chance * expected / count as f64)
            < FALSE_ALARM
    }

    /// Values for all columns, spread from the core that was just confirmed.
    pub fn complete(&mut self, meter: &mut Meter) -> Vec<u32> {
        let (columns, mut reach) = (self.known.len(), 0);
        // Near facts are the likeliest to be right, so a pass goes further only when it must.
        while reach < 32 * columns && !meter.halted() {
            reach = if self.meetings.is_empty() {
                2 * reach + columns
            } else {
                self.facts.len().min(columns)
            };
            let sure = self.confirmed();
            self.restart(sure);
            self.pass(self.sure + reach, meter);
        }
        let mut values = self.values.clone();
        self.net.vote(&mut values, meter);
        values
    }

    fn restart(&mut self, sure: impl IntoIterator<Item = (u32, u32)>) {
        self.facts.drain(..).for_each(|fact| self.known[fact.column as usize] = UNKNOWN);
        for (column, value) in sure {
            if self.known[column as usize].facts == 0 {
                self.note(Fact { column, value, check: NONE, parent: NONE, previous: NONE });
            }
        }
        (self.sure, self.comparisons) = (self.facts.len(), 0);
        self.meetings.clear();
    }

    /// The columns and values of the sure facts, and of all that led to a meeting.
    fn confirmed(&self) -> Vec<(u32, u32)> {
        let mut taken: Vec<bool> = (0..self.facts.len()).map(|fact| fact < self.sure).collect();
        let mut sure: Vec<Fact> = self.facts[..self.sure].to_vec();
        sure.extend(
            self.meetings
                .iter()
                .flat_map(|&(earlier, later)| [self.facts[earlier as usize], later]),
        );
        let mut next = self.sure;
        while let Some(&fact) = sure.get(next) {
            let followed = self.facts[fact.parent as usize].column;
            for term in self.net.terms(fact.check).iter().filter(|term| term.column != fact.column)
            {
                let source = if term.column == followed {
                    fact.parent
                } else {
                    self.known[term.column as usize].first
                };
                if !std::mem::replace(&mut taken[source as usize], true) {
                    sure.push(self.facts[source as usize]);
                }
            }
            next += 1;
        }
        sure.iter().map(|fact| (fact.column, fact.value)).collect()
    }

    /// Follows the facts in order until there are `reach` of them.
    fn pass(&mut self, reach: usize, meter: &mut Meter) {
        let mut next = 0;
        while next < self.facts.len()
            && (next < self.sure || self.facts.len() < reach)
            && !meter.halted()
        {
            let (fact, before) = (self.facts[next], self.facts.len());
            let column = fact.column as usize;
            if self.known[column].first == NONE {
                (self.known[column].first, self.values[column]) = (next as u32, fact.value);
            }
            let usual = std::mem::replace(&mut self.values[column], fact.value);
            for link in self.net.links[column].iter().filter(|link| link.check != fact.check) {
                self.follow(link.check, fact.column, next as u32);
            }
            self.values[column] = usual;
            meter.spend(
                (6 * self.net.links[column].len() + 25 * (self.facts.len() - before)) as u64,
            );
            next += 1;
        }
    }

    /// Derives what a check says of each of its columns that is not sure, if the others have values.
    #[inline]
    fn follow(&mut self, check: u32, from: u32, parent: u32) {
        let terms = self.net.terms(check);
        let blank = |column: u32| self.known[column as usize].first == NONE;
        let blanks = terms.iter().filter(|term| blank(term.column)).count();
        if blanks > 1 {
            return;
        }
        for (term, &inverse) in terms.iter().zip(&self.net.inverses[check as usize]) {
            let (column, known) = (term.column, self.known[term.column as usize]);
            let open =
                if blanks == 1 { known.first == NONE } else { known.first as usize >= self.sure };
            if open
                && column != from
                && (known.latest == NONE || known.latest as usize >= self.sure)
            {
                let value = self.net.derive(Link { check, inverse }, column, &self.values);
                self.note(Fact { column, value, check, parent, previous: known.latest });
            }
        }
    }

    /// Adds a fact, or a meeting if another check has already given it.
    #[inline]
    fn note(&mut self, fact: Fact) {
        let mut at = fact.previous;
        while let Some(other) = self.facts.get(at as usize) {
            self.comparisons += 1;
            if other.value == fact.value {
                if other.check != fact.check {
                    self.meetings.push((at, fact));
                }
                return;
            }
            at = other.previous;
        }
        let known = &mut self.known[fact.column as usize];
        if known.facts < self.crowd {
            *known = Known { latest: self.facts.len() as u32, facts: known.facts + 1, ..*known };
            self.facts.push(fact);
        }
    }
}
