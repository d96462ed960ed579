//! A search of your own, with rounds, a parameter and a proved bound. The task is to split numbers
//! into two heaps with sums as equal as can be.
//!
//! The input is a count and the numbers; the answer is a 0 or a 1 for each.
//!
//!     echo 5 8 7 6 5 4 | cargo run --example partition -- solve partition -

use ansmith::rand::Rng;
use ansmith::{
    Fault, Goal, Grade, Input, Numbers, Parameter, Problem, Rejection, Search, Task, Value,
};

const FLIPS: Parameter = Parameter::whole("flips", 4, 1, 64);

pub struct Partition;

impl Task for Partition {
    fn name(&self) -> &'static str {
        "partition"
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn parameters(&self) -> &'static [Parameter] {
        &[FLIPS]
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let count = numbers.next("the count", 1..=1_000_000)?;
        let sizes = (0..count).map(|_| numbers.next("a number", 0..=1 << 40).map(|n| n as i64));
        let sizes = sizes.collect::<Result<_, _>>()?;
        numbers.finish()?;
        Ok(Box::new(Sizes(sizes)))
    }
}

struct Sizes(Vec<i64>);

impl Sizes {
    /// Each size, negative in heap 0.
    fn signed(&self, answer: &[u8]) -> Result<Vec<i64>, Fault> {
        let mut heaps = Numbers::new(answer);
        let sign = |size: &i64| Ok(if heaps.next("a heap", 0..=1)? == 0 { -size } else { *size });
        let signed = self.0.iter().map(sign).collect::<Result<_, Fault>>()?;
        heaps.finish().map(|()| signed)
    }
}

fn gap(signed: &[i64]) -> i64 {
    signed.iter().sum::<i64>().abs()
}

impl Problem for Sizes {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        Ok(Grade::new(Value::whole(gap(&self.signed(answer)?))))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let flips = search.parameter(&FLIPS) as usize;
        let mut best = search.start().map_or(Ok(self.0.clone()), |start| self.signed(start))?;
        search.prove(Value::whole(gap(&self.0) % 2));
        let mut team = Vec::new();
        loop {
            let answer = best.iter().flat_map(|&size| if size < 0 { *b"0\n" } else { *b"1\n" });
            search.offer(Value::whole(gap(&best)), "flips", answer.collect());
            if !search.running() {
                return Ok(());
            }
            team.resize_with(search.workers(), || (search.stream(), Vec::new()));
            search.round(1, &mut team, |(stream, own), meter| {
                own.clone_from(&best);
                while meter.running() {
                    let mut next = own.clone();
                    for _ in 0..stream.random_range(1..=flips) {
                        next[stream.random_range(0..own.len())] *= -1;
                    }
                    if gap(&next) <= gap(own) {
                        *own = next;
                    }
                    meter.spend(50 + own.len() as u64);
                }
            });
            best =
                team.iter().map(|(_, own)| own).min_by_key(|own| gap(own)).unwrap_or(&best).clone();
        }
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Partition])
}
