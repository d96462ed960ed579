//! The people whose district differs from the nearest of some other plans, negated.
//!
//! A whole plan is counted exactly, by matching its districts one to one. The tracker lets each
//! district take the label that it shares most people with, even if another does too. So it never
//! sees more of a difference than there is.

use std::collections::BTreeMap;

use super::moved::mean_people;
use super::{Members, Move, Nature, Part, Term, Tracker};
use crate::map::heaviest_matching;
use crate::tasks::districts::solve::columns::{Columns, Joining};
use crate::tasks::districts::solve::graph::{Graph, NONE};
use crate::tasks::districts::solve::plan::District;

pub struct Unlike {
    /// A column of marks for each plan.
    plans: Vec<usize>,
}

impl Unlike {
    pub fn new(columns: &mut Columns, plans: &[Vec<u32>]) -> Self {
        Self {
            plans: plans.iter().map(|own| columns.add_marks(own.clone(), Joining::Alike)).collect(),
        }
    }
}

impl Term for Unlike {
    fn nature(&self) -> Nature {
        Nature::People
    }

    /// The most that it can add. The total takes off those who stay.
    fn count(&self, district: &Members) -> i64 {
        -district.people
    }

    fn usual(&self, graph: &Graph, _: usize) -> f32 {
        mean_people(graph)
    }

    fn tracker<'g>(&self, part: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        let plans = self.plans.iter().map(|&column| Overlaps::new(part, column)).collect();
        Some(Box::new(UnlikeTracker { graph: part.graph, people: part.graph.people(), plans }))
    }

    fn total(&self, sum: i64, graph: &Graph, all: &mut dyn Iterator<Item = &District>) -> i64 {
        let districts = Vec::from_iter(all);
        let staying = |&column: &usize| {
            let marks = &graph.columns.marks[column];
            let shared = Vec::from_iter(districts.iter().map(|district| {
                let mut shared = BTreeMap::new();
                let mark = |node: &u32| marks.of[*node as usize];
                for run in district.members.chunk_by(|a, b| mark(a) == mark(b)) {
                    let people = run.iter().map(|&node| graph.node(node).people as u64);
                    *shared.entry(mark(&run[0]) as usize).or_default() += people.sum::<u64>();
                }
                shared.remove(&(NONE as usize));
                shared
            }));
            let holders = heaviest_matching(&shared, marks.count()).into_iter().enumerate();
            holders.filter_map(|(label, holder)| Some(shared[holder?][&label])).sum::<u64>()
        };
        sum + self.plans.iter().map(staying).max().unwrap_or(0) as i64
    }
}

/// The people that each district shares with each label of one plan.
struct Overlaps<'g> {
    marks: &'g [u32],
    rows: Vec<Vec<i64>>,
    /// The largest of each row, and the sum of those.
    largest: Vec<i64>,
    staying: i64,
}

impl<'g> Overlaps<'g> {
    fn new(Part { graph, labels, districts }: Part<'g, '_>, column: usize) -> Self {
        let marks = &graph.columns.marks[column];
        let mut rows = vec![vec![0; marks.count()]; districts];
        for ((node, &mark), &label) in graph.nodes.iter().zip(&marks.of).zip(labels) {
            if mark != NONE {
                rows[label as usize][mark as usize] += node.people;
            }
        }
        let largest = Vec::from_iter(rows.iter().map(|row| row.iter().copied().max().unwrap_or(0)));
        Self { marks: &marks.of, staying: largest.iter().sum(), rows, largest }
    }

    /// The largest of the giver's row and of the taker's after a move of so many `people`. Unless
    /// it `is_exact`, the giver's may be too small.
    fn after(&self, Move { node, from, to }: Move, people: i64, is_exact: bool) -> [i64; 2] {
        let (mark, from, to) = (self.marks[node as usize] as usize, from as usize, to as usize);
        let (mut giver, taker) = (self.largest[from], self.largest[to]);
        let Some(&shared) = self.rows[from].get(mark) else { return [giver, taker] };
        if shared == giver {
            giver -= people;
            if is_exact {
                let others = self.rows[from].iter().enumerate().filter(|own| own.0 != mark);
                giver = others.map(|own| *own.1).fold(giver, i64::max);
            }
        }
        [giver, taker.max(self.rows[to][mark] + people)]
    }

    fn staying_after(&self, step: Move, people: i64, is_exact: bool) -> i64 {
        let [giver, taker] = self.after(step, people, is_exact);
        self.staying + giver + taker
            - self.largest[step.from as usize]
            - self.largest[step.to as usize]
    }
}

struct UnlikeTracker<'g> {
    graph: &'g Graph,
    people: i64,
    plans: Vec<Overlaps<'g>>,
}

impl UnlikeTracker<'_> {
    fn growth(&self, step: Move, is_exact: bool) -> f32 {
        let people = self.graph.node(step.node).people;
        let after = self.plans.iter().map(|plan| plan.staying_after(step, people, is_exact));
        (after.max().unwrap_or(0) - self.people - self.amount()) as f32
    }
}

impl Tracker for UnlikeTracker<'_> {
    fn least_change(&self, step: Move) -> f32 {
        self.growth(step, false)
    }

    fn change(&self, step: Move, _: &[u32]) -> f32 {
        self.growth(step, true)
    }

    fn apply(&mut self, step: Move, _: &[u32]) {
        let (from, to) = (step.from as usize, step.to as usize);
        let people = self.graph.node(step.node).people;
        for plan in self.plans.iter_mut().filter(|plan| plan.marks[step.node as usize] != NONE) {
            let mark = plan.marks[step.node as usize] as usize;
            plan.staying = plan.staying_after(step, people, true);
            [plan.largest[from], plan.largest[to]] = plan.after(step, people, true);
            plan.rows[from][mark] -= people;
            plan.rows[to][mark] += people;
        }
    }

    fn amount(&self) -> i64 {
        self.plans.iter().map(|plan| plan.staying).max().unwrap_or(0) - self.people
    }

    fn work(&self) -> u64 {
        8 * self.plans.len() as u64
    }
}
