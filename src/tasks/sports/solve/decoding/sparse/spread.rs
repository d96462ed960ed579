//! Spreads values from the columns that are sure, and keeps those that two paths agree on.

use super::crossings::Crossings;
use super::form::{DECOY, Form, VALUE};
use super::net::Net;
use crate::Meter;
use crate::tasks::sports::solve::algebra::{Kernel, Lanes, run};

const NONE: u32 = u32::MAX;

/// A form that a column has if the checks that led to it are right.
#[derive(Clone, Copy)]
struct Fact {
    form: Form,
    column: u32,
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
    /// How many more facts it may have. A column that is sure has no room.
    room: u32,
}

pub struct Spread<'n> {
    net: &'n Net,
    /// The sure facts, and then those derived from them, breadth first.
    facts: Vec<Fact>,
    sure: usize,
    known: Vec<Known>,
    unknown: Known,
    /// The form of each column's first fact.
    forms: Vec<Form>,
    /// For each check, how many of its columns have no first fact.
    blanks: Vec<u32>,
    /// The checks of the present fact that have at most one blank.
    ready: Vec<u32>,
    /// Pairs of facts that agree: the earlier one's number, and the later one.
    meetings: Vec<(u32, Fact)>,
    crossings: Crossings,
}

impl<'n> Spread<'n> {
    pub fn new(net: &'n Net) -> Self {
        // More facts for one column than this would agree by chance.
        let unknown =
            Known { first: NONE, latest: NONE, room: (net.field.0.isqrt() / 12).clamp(3, 32) };
        Self {
            net,
            facts: Vec::new(),
            sure: 0,
            known: vec![unknown; net.checks.len()],
            unknown,
            forms: vec![Form::default(); net.checks.len()],
            blanks: (0..net.lefts.len() as u32)
                .map(|check| net.entries(check).len() as u32)
                .collect(),
            ready: vec![0; net.lefts.len()],
            meetings: Vec::new(),
            crossings: Crossings::new(net.field),
        }
    }

    /// Whether up to `reach` facts from the core agree on values of its unknowns. If so, the core
    /// at those values is what is sure.
    pub fn confirms(
        &mut self,
        mut core: Vec<(u32, Form)>,
        reach: usize,
        meter: &mut Meter,
    ) -> bool {
        self.pass(&core, reach, meter);
        let Some(unknowns) = self.crossings.agreed(meter) else { return false };
        core.iter_mut()
            .for_each(|(_, form)| *form = Form::constant(form.at(self.net.field, unknowns), 0));
        self.pass(&core, reach, meter);
        true
    }

    /// Values for all columns, spread from the core that was just confirmed.
    pub fn complete(&mut self, meter: &mut Meter) -> Vec<u32> {
        let (columns, mut reach) = (self.known.len(), 0);
        // Near facts are the likeliest to be right, so a pass goes further only when it must.
        while reach < 16 * columns && !meter.halted() {
            reach = if self.meetings.is_empty() {
                2 * reach + columns
            } else {
                self.facts.len().min(columns)
            };
            let sure = self.confirmed();
            self.pass(&sure, sure.len() + reach, meter);
        }
        self.net.vote(&mut self.forms, meter);
        self.forms.iter().map(|form| form.0[VALUE]).collect()
    }

    /// The columns and values of the sure facts, and of all that led to a meeting.
    fn confirmed(&self) -> Vec<(u32, Form)> {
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
            for column in self.net.columns(fact.check).filter(|&column| column != fact.column) {
                let source = if column == followed {
                    fact.parent
                } else {
                    self.known[column as usize].first
                };
                if !std::mem::replace(&mut taken[source as usize], true) {
                    sure.push(self.facts[source as usize]);
                }
            }
            next += 1;
        }
        sure.iter().map(|fact| (fact.column, Form::constant(fact.form.0[VALUE], 0))).collect()
    }

    /// Starts from these sure facts, and follows the facts in order until there are `reach`.
    fn pass(&mut self, sure: &[(u32, Form)], reach: usize, meter: &mut Meter) {
        for Fact { column, .. } in self.facts.drain(..) {
            if std::mem::replace(&mut self.known[column as usize], self.unknown).first != NONE {
                self.net.checks[column as usize]
                    .iter()
                    .for_each(|&check| self.blanks[check as usize] += 1);
            }
        }
        for &(column, form) in sure {
            if std::mem::take(&mut self.known[column as usize].room) > 0 {
                self.facts.push(Fact { form, column, check: NONE, parent: NONE, previous: NONE });
            }
        }
        self.sure = self.facts.len();
        self.meetings.clear();
        self.crossings.gaps.clear();
        run(Pass { spread: self, reach, meter });
    }

    /// Derives what the checks of a fact's column say of their other columns.
    #[inline(always)]
    fn follow(&mut self, parent: u32) {
        let (net, fact) = (self.net, self.facts[parent as usize]);
        let (from, mut ready) = (fact.column as usize, 0);
        let first = self.known[from].first == NONE;
        if first {
            (self.known[from].first, self.forms[from]) = (parent, fact.form);
        }
        for &check in &net.checks[from] {
            self.blanks[check as usize] -= u32::from(first);
            self.ready[ready] = check;
            ready += usize::from((self.blanks[check as usize] <= 1) & (check != fact.check));
        }
        let usual = std::mem::replace(&mut self.forms[from], fact.form);
        for at in 0..ready {
            let (check, mut blank) = (self.ready[at], NONE);
            for entry in net.entries(check) {
                blank = if self.known[entry.column as usize].first == NONE {
                    entry.column
                } else {
                    blank
                };
            }
            // A pair leads on even to a column that has a first fact, which is as likely wrong.
            if let [a, b] = net.entries(check) {
                blank = a.column ^ b.column ^ fact.column;
            }
            if let Some(&Known { latest, room: 1.., .. }) = self.known.get(blank as usize) {
                let form = net.derive(check, blank, &self.forms);
                self.note(Fact { form, column: blank, check, parent, previous: latest });
            }
        }
        self.forms[from] = usual;
    }

    /// Adds a fact, or a meeting if another path has already given it.
    #[inline(always)]
    fn note(&mut self, fact: Fact) {
        let mut at = fact.previous;
        while let Some(other) = self.facts.get(at as usize) {
            let gap = fact.form.minus(self.net.field, other.form);
            if gap == Form::default() {
                return;
            }
            self.crossings.gaps.push(gap);
            if gap == Form::constant(0, gap.0[DECOY]) {
                return self.meetings.push((at, fact));
            }
            at = other.previous;
        }
        let known = &mut self.known[fact.column as usize];
        *known = Known { latest: self.facts.len() as u32, room: known.room - 1, ..*known };
        self.facts.push(fact);
    }
}

struct Pass<'a, 'n, 'm> {
    spread: &'a mut Spread<'n>,
    reach: usize,
    meter: &'a mut Meter<'m>,
}

impl Kernel for Pass<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (Self { spread, reach, meter }, mut next) = (self, 0);
        while next < spread.facts.len()
            && (next < spread.sure || spread.facts.len() < reach)
            && !meter.halted()
        {
            let (checks, before) =
                (spread.net.checks[spread.facts[next].column as usize].len(), spread.facts.len());
            spread.follow(next as u32);
            meter.spend((30 + 3 * checks + 35 * (spread.facts.len() - before)) as u64);
            next += 1;
        }
    }
}
