//! What else a task can declare: options, a second file, a measure, points and a picture. The task
//! is a short round trip through towns.
//!
//! The input is a count and each town's two coordinates; the answer lists the towns from 1.
//!
//!     echo 4 0 0 9 9 0 9 9 0 | cargo run --example tour -- solve tour - --par 36 --time 1s

use ansmith::*;

const TOLLS: TaskOption =
    TaskOption::text("tolls", "FILE", "Roads that cost more: a count, then two towns and a toll");
const PAR: TaskOption =
    TaskOption::whole("par", "KM", "The length that earns 100 points").cosmetic();

pub struct Tour;

impl Task for Tour {
    fn name(&self) -> &'static str {
        "tour"
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn options(&self) -> &'static [TaskOption] {
        &[TOLLS, PAR]
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let count = numbers.next("the count", 1..=1000)?;
        let mut coordinate = || numbers.next("a coordinate", 0..=1000);
        let places = (0..count).map(|_| Ok([coordinate()?, coordinate()?]));
        let places = places.collect::<Result<Vec<_>, Fault>>()?;
        numbers.finish()?;
        let apart = |a: &[u64; 2], b: &[u64; 2]| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]);
        let row = |a| Vec::from_iter(places.iter().map(|b| apart(a, b)));
        let mut costs = Vec::from_iter(places.iter().map(row));
        if let Some(path) = input.options().path(&TOLLS) {
            add_tolls(&mut costs, &input.read_file(&path)?)
                .map_err(|why| Fault::new(format!("{}: {why}", path.display())))?;
        }
        Ok(Box::new(Towns { places, costs, par: input.options().get(&PAR)? }))
    }
}

fn add_tolls(costs: &mut [Vec<u64>], text: &[u8]) -> Result<(), Fault> {
    let (mut numbers, towns) = (Numbers::new(text), costs.len() as u64);
    for _ in 0..numbers.next("the count", 0..=1_000_000)? {
        let a = numbers.next("a town", 1..=towns)? as usize - 1;
        let b = numbers.next("a town", 1..=towns)? as usize - 1;
        costs[a][b] += numbers.next("a toll", 0..=1000)?;
        costs[b][a] = costs[a][b];
    }
    numbers.finish()
}

struct Towns {
    places: Vec<[u64; 2]>,
    costs: Vec<Vec<u64>>,
    par: Option<f64>,
}

impl Towns {
    fn order(&self, answer: &[u8]) -> Result<Vec<usize>, Fault> {
        let (mut numbers, mut order) = (Numbers::new(answer), Vec::new());
        while order.len() < self.places.len() {
            let town = numbers.next("a town", 1..=self.places.len() as u64)?;
            if order.contains(&(town as usize - 1)) {
                return Err(Fault::new(format!("town {town} is visited twice")));
            }
            order.push(town as usize - 1);
        }
        numbers.finish().map(|()| order)
    }

    fn legs(&self, order: &[usize]) -> impl Iterator<Item = u64> {
        order.iter().zip(order.iter().cycle().skip(1)).map(|(&a, &b)| self.costs[a][b])
    }
}

#[derive(Clone)]
struct Trip<'a> {
    towns: &'a Towns,
    order: Vec<usize>,
}

impl Trip<'_> {
    /// Turns round a stretch of the trip.
    fn two_opt(&mut self, turn: &mut Turn) {
        let (towns, costs) = (self.order.len(), &self.towns.costs);
        let (first, last) = (1 + turn.below(towns), turn.below(towns));
        if first < last {
            let [a, b, c, d] =
                [first - 1, first, last, (last + 1) % towns].map(|at| self.order[at]);
            let (new, old) = (costs[a][c] + costs[b][d], costs[a][b] + costs[c][d]);
            if turn.accept(new as f64 - old as f64) {
                self.order[first..=last].reverse();
            }
        }
    }
}

impl Model for Trip<'_> {
    fn moves(&self) -> Vec<Move<Self>> {
        vec![Move::new("2-opt", Self::two_opt)]
    }

    fn score(&self) -> f64 {
        self.towns.legs(&self.order).sum::<u64>() as f64
    }

    fn answer(&self) -> Vec<u8> {
        String::from_iter(self.order.iter().map(|town| format!("{}\n", town + 1))).into()
    }
}

impl Problem for Towns {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let order = self.order(answer)?;
        let longest = Value::whole(self.legs(&order).max().unwrap_or(0));
        let length = Value::whole(self.legs(&order).sum::<u64>());
        Ok(Grade::new(length).with_measure("longest_leg", longest))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let start = search.start().map(|start| self.order(start)).transpose()?;
        let order = start.unwrap_or((0..self.places.len()).collect());
        anneal(search, Trip { towns: self, order })
    }

    fn format_value(&self, length: &Value) -> String {
        format!("{length} km")
    }

    fn points(&self, length: Option<&Value>, _bound: Option<&Value>) -> Points {
        let Some(par) = self.par else { return Points::Unknown };
        Points::Exact(length.map_or(0, |length| (100. * par / length.to_f64()).min(100.) as u32))
    }

    fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        let corners = self.order(answer).unwrap_or_default().into_iter().map(|t| self.places[t]);
        let corners = String::from_iter(corners.map(|[x, y]| format!("{x},{y} ")));
        let trip = format!("<polygon points=\"{corners}\" fill=\"none\" stroke=\"#5b9bd5\"/>");
        let side = self.places.iter().flatten().max().map_or(1., |&most| most as f64 + 1.);
        vec![Figure::new("The round trip".into(), [side; 2], &trip)]
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Tour])
}
