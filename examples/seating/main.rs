//! Seating: put guests at tables of equal size, so that those who like each other sit together.
//!
//! The input is `tables seats pairs`, and then for each pair `guest guest liking`. Guests count
//! from 0, every seat is taken, and a liking may be negative. The answer is each guest's table. It
//! scores the likings of the pairs that share a table.
//!
//! To make a task of your own, change the four parts in order: read, grade, start, moves.

use ansmith::rand::Rng;
use ansmith::*;

pub struct Seating;

/// One input.
struct Party {
    tables: usize,
    seats: usize,
    /// For each guest, the others that they have a liking for, and how much.
    likings: Vec<Vec<(usize, i32)>>,
}

impl Task for Seating {
    fn name(&self) -> &'static str {
        "seating"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn families(&self) -> &'static [Family] {
        const { &[Family::new("banquet", "300 guests at 30 tables", practice_banquet)] }
    }

    // 1. Read. `Numbers` names the line and the column of whatever is wrong.
    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let tables = numbers.next("the tables", 1..=500)? as usize;
        let seats = numbers.next("the seats at a table", 1..=100)? as usize;
        let mut likings = vec![Vec::new(); tables * seats];
        for _ in 0..numbers.next("the pairs", 0..=1_000_000)? {
            let a = numbers.index("a guest", likings.len())?;
            let b = numbers.index("a guest", likings.len())?;
            let liking: i8 = numbers.parse("a liking")?;
            if a == b {
                return Err(numbers.fault("a pair must be two different guests"));
            }
            likings[a].push((b, liking.into()));
            likings[b].push((a, liking.into()));
        }
        numbers.finish()?;
        Ok(Box::new(Party { tables, seats, likings }))
    }
}

fn practice_banquet(random: &mut Stream) -> Vec<u8> {
    let mut text = "30 10 1200\n".to_string();
    for _ in 0..1200 {
        let guest = random.random_range(0..300);
        let other = (guest + random.random_range(1..300)) % 300;
        text += &format!("{guest} {other} {}\n", random.random_range(-5..=20));
    }
    text.into()
}

impl Party {
    /// Each guest's table, from an answer file.
    fn read_answer(&self, answer: &[u8]) -> Result<Vec<usize>, Fault> {
        let (mut numbers, mut taken) = (Numbers::new(answer), vec![0; self.tables]);
        let mut table_of = Vec::new();
        for _ in &self.likings {
            let table = numbers.index("a table", self.tables)?;
            taken[table] += 1;
            if taken[table] > self.seats {
                return Err(numbers.fault(format!("table {table} has no seat left")));
            }
            table_of.push(table);
        }
        numbers.finish().map(|()| table_of)
    }

    fn score(&self, table_of: &[usize]) -> i64 {
        let mut twice = 0;
        for (guest, likings) in self.likings.iter().enumerate() {
            let near = likings.iter().filter(|&&(other, _)| table_of[other] == table_of[guest]);
            twice += near.map(|&(_, liking)| i64::from(liking)).sum::<i64>();
        }
        twice / 2
    }
}

impl Problem for Party {
    // 2. Grade the bytes of an answer, whoever wrote them.
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        Ok(Grade::new(Value::whole(self.score(&self.read_answer(answer)?))))
    }

    // 3. Start from the stored answer if there is one, and otherwise from any.
    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let table_of = match search.start() {
            Some(answer) => self.read_answer(answer)?,
            None => (0..self.likings.len()).map(|guest| guest / self.seats).collect(),
        };
        anneal(search, Plan::new(self, table_of))
    }
}

/// The state of the search. It is cloned, so it only borrows the input.
#[derive(Clone)]
struct Plan<'a> {
    party: &'a Party,
    table_of: Vec<usize>,
    /// By guest and then table: the guest's liking for all who sit there.
    appeal: Vec<i32>,
}

impl<'a> Plan<'a> {
    fn new(party: &'a Party, table_of: Vec<usize>) -> Self {
        let mut plan = Self { party, appeal: vec![0; table_of.len() * party.tables], table_of };
        (0..plan.table_of.len()).for_each(|guest| plan.count(guest, 1));
        plan
    }

    /// Adds a guest to the appeal of their table, or with a `sign` of −1 takes them out of it.
    fn count(&mut self, guest: usize, sign: i32) {
        for &(other, liking) in &self.party.likings[guest] {
            self.appeal[other * self.party.tables + self.table_of[guest]] += sign * liking;
        }
    }

    // 4. A move: pick a change at random, work out what it does to the score, and ask.
    fn swap(&mut self, turn: &mut Turn) {
        let (a, b) = (turn.below(self.table_of.len()), turn.below(self.table_of.len()));
        let (table_a, table_b) = (self.table_of[a], self.table_of[b]);
        if table_a == table_b {
            return;
        }
        let appeal = |guest: usize, table: usize| self.appeal[guest * self.party.tables + table];
        // The two pass each other, so neither meets the other at their new table.
        let mutual = self.party.likings[a].iter().filter(|&&(other, _)| other == b);
        let change = appeal(a, table_b) - appeal(a, table_a) + appeal(b, table_a)
            - appeal(b, table_b)
            - 2 * mutual.map(|&(_, liking)| liking).sum::<i32>();
        if turn.accept(change.into()) {
            for (guest, table) in [(a, table_b), (b, table_a)] {
                self.count(guest, -1);
                self.table_of[guest] = table;
                self.count(guest, 1);
            }
        }
    }
}

impl Model for Plan<'_> {
    fn moves(&self) -> Vec<Move<Self>> {
        vec![Move::new("swap", Self::swap)]
    }

    fn score(&self) -> f64 {
        self.party.score(&self.table_of) as f64
    }

    fn answer(&self) -> Vec<u8> {
        String::from_iter(self.table_of.iter().map(|table| format!("{table}\n"))).into()
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Seating])
}
