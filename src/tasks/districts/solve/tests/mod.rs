//! The solver, each of its terms and each of its proofs, against the grader and brute force.

mod clusters;
mod proofs;
mod searches;
mod terms;

use std::path::Path;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use serde_json::{Value as Json, json};

use super::plan::Plan;
use crate::search::{Goal, Search, Stream, Value, trial};
use crate::task::{Input, Options};
use crate::tasks::districts::criteria::Criteria;
use crate::tasks::districts::{Districting, Districts};

const MEASURES: [&str; 10] = [
    "cut-edges",
    "splits",
    "splits:city",
    "moved",
    "perimeter",
    "deviation",
    "polsby-popper",
    "least-polsby-popper",
    "majority:group/population@45%",
    "unlike",
];

/// Something that can be asked of a plan.
#[derive(Clone, Copy, Debug)]
enum Demand {
    Optimize(&'static str),
    Require(&'static str),
    /// The rule of this name, with the attribute of the same name.
    Rule(&'static str),
    Seats,
}

fn demands() -> Vec<Demand> {
    let measures =
        MEASURES.iter().flat_map(|&name| [Demand::Optimize(name), Demand::Require(name)]);
    measures.chain(["lock", "together", "apart"].map(Demand::Rule)).chain([Demand::Seats]).collect()
}

/// A map and its options.
#[derive(Clone, Debug)]
struct Case {
    units: Vec<Json>,
    edges: Vec<([u32; 2], u32)>,
    districts: usize,
    options: Vec<(&'static str, String)>,
}

/// A grid with some diagonals and some gaps, which is planar and connected, with its nodes in a
/// random order.
fn patchwork(rows: u32, columns: u32, gaps: f64, rng: &mut Stream) -> Vec<[u32; 2]> {
    let mut names = Vec::from_iter(0..rows * columns);
    names.shuffle(rng);
    let (mut kept, mut spare) = (Vec::new(), Vec::new());
    for at in 1..rows * columns {
        let mut back = Vec::from_iter((at % columns > 0).then(|| at - 1));
        back.extend(at.checked_sub(columns));
        if back.len() == 2 && rng.random() {
            back.push(at - columns - 1);
        }
        back.shuffle(rng);
        kept.push([at, back[0]]);
        spare.extend(back[1..].iter().map(|&other| [at, other]));
    }
    kept.extend(spare.into_iter().filter(|_| !rng.random_bool(gaps)));
    kept.shuffle(rng);
    kept.into_iter().map(|ends| ends.map(|end| names[end as usize])).collect()
}

impl Case {
    /// Random attributes for every measure and rule, none of which is asked for yet.
    fn new(edges: Vec<[u32; 2]>, districts: usize, tolerance: &str, rng: &mut Stream) -> Self {
        let (count, old) =
            (edges.iter().flatten().max().unwrap() + 1, rng.random_range(1..=districts + 1));
        let mut units = Vec::from_iter((0..count).map(|id| {
            let people = if id as usize > districts.max(4) && rng.random_ratio(1, 4) { 0 } else { rng.random_range(1..40) };
            let mut label = |labels: usize| match rng.random_range(1..=labels) {
                _ if id > 0 && rng.random_ratio(1, 10) => json!(""),
                label => json!(label),
            };
            let (county, old, first, second) = (label(3), label(old), label(districts), label(2));
            json!({
                "id": id, "population": people, "group": rng.random_range(0..=people),
                "county": county, "city": if id == 0 { "a" } else { ["", "", "a", "b"].choose(rng).unwrap() },
                "old": old, "first": first, "second": second, "lock": "", "together": "", "apart": "",
                "area": rng.random_range(1.0..9.0), "boundary_perim": rng.random_range(1..9),
            })
        }));
        for (rule, labels) in [
            ("lock", [1, rng.random_range(1..=districts)]),
            ("together", [1, 1]),
            ("apart", [1, 1]),
        ] {
            for (unit, label) in
                rand::seq::index::sample(rng, units.len(), 2).into_iter().zip(labels)
            {
                units[unit][rule] = json!(label);
            }
        }
        let edges = edges.into_iter().map(|ends| (ends, rng.random_range(1..30))).collect();
        let case = Self { units, edges, districts, options: Vec::new() };
        case.with("tolerance", tolerance)
            .with("districts", districts)
            .with("population", "population")
    }

    /// One of up to 7 units, which may have links, crossings or several pieces.
    fn tiny(rng: &mut Stream) -> Self {
        let (columns, mut districts) =
            ([2, 3, 3].choose(rng).copied().unwrap(), rng.random_range(2..=3));
        let mut edges = patchwork(2, columns, 0.4, rng);
        for _ in 0..rng.random_range(0..3) * 2 {
            let [a, b] = [(); 2].map(|()| rng.random_range(0..2 * columns));
            if a != b && !edges.contains(&[a, b]) && !edges.contains(&[b, a]) {
                edges.push([a, b]);
            }
        }
        if columns == 2 && rng.random_ratio(1, 3) {
            edges.extend([[4, 5], [5, 6]]);
            districts = 3;
        }
        let tolerance = ["2people", "20%", "40%", "70%", "70%", "100%"].choose(rng).unwrap();
        let mut case = Self::new(edges, districts, tolerance, rng);
        if rng.random_ratio(1, 4) {
            let ([a, b], _) = case.edges.remove(0);
            case = case.with("links", format!("{a},{b}"));
        }
        case
    }

    fn with(mut self, key: &'static str, word: impl ToString) -> Self {
        self.options.push((key, word.to_string()));
        self
    }

    fn has(&self, key: &str) -> bool {
        self.options.iter().any(|own| own.0 == key)
    }

    /// Gives the options that any measure needs.
    fn measured(self) -> Self {
        let case = self.with("region", "county").with("region", "city").with("from", "old");
        case.with("unlike", "first").with("unlike", "second")
    }

    /// A limit is what some plan has, so that it is neither idle nor hopeless too often.
    fn asking(self, demand: Demand, rng: &mut Stream) -> Self {
        match demand {
            Demand::Optimize(name) => self.with("optimize", name),
            Demand::Require(name) => {
                let probe = self.clone().with("optimize", name).problem();
                let plan =
                    probe.map.read_plan(partitions(&probe, false).choose(rng).unwrap()).unwrap();
                let measure = probe.criteria.measures.iter().find(|own| own.name == name).unwrap();
                let value = measure.of(&probe.graded(&plan, &probe.map.measure(&plan)));
                let sign = if measure.spelling.goal == Goal::Min { "<=" } else { ">=" };
                self.with("require", format!("{name}{sign}{}", String::from(value)))
            }
            Demand::Rule(name) => self.with(name, name),
            Demand::Seats if self.has("seats") => self,
            Demand::Seats => (0..self.districts)
                .fold(self, |case, _| case.with("seats", rng.random_range(1..=3))),
        }
    }

    fn options(&self) -> Options {
        Options::of(
            &Districts,
            &Vec::from_iter(self.options.iter().map(|(key, word)| (*key, &**word))),
        )
    }

    fn problem(&self) -> Districting {
        let link = |&([a, b], length): &([u32; 2], u32)| json!({"source": a, "target": b, "shared_perim": length});
        let links = Vec::from_iter(self.edges.iter().map(link));
        let text = json!({"nodes": self.units, "links": links}).to_string();
        let (text, options) = (text.as_bytes(), &self.options());
        Districting::read(&Input::new(text, text, Path::new("-"), options)).unwrap()
    }

    /// The answer and the bound, or the message.
    fn solve(&self, start: Option<&[u8]>, steps: u64) -> Result<(Vec<u8>, Option<Value>), String> {
        let (problem, mut ended) = (self.problem(), Ok(()));
        let goal = Criteria::goal(&self.options()).unwrap();
        let outcome = trial::run(goal, 1, steps, start, |search| {
            search.offer(
                Value::whole(if goal == Goal::Min { i128::MAX } else { -1 }),
                "nothing",
                Vec::new(),
            );
            ended = problem.search(search);
        });
        ended.map_err(|fault| fault.to_string())?;
        let first = &problem.criteria.measures[0];
        let amounts =
            amounts(&problem, &outcome.answer).unwrap_or_else(|| panic!("invalid: {self:?}"));
        assert_eq!(outcome.value, first.value(first.oriented(amounts[0]), self.districts));
        Ok((outcome.answer, outcome.bound))
    }
}

/// The ranked amounts of a valid answer, by the grader.
fn amounts(problem: &Districting, answer: &[u8]) -> Option<Vec<i64>> {
    let plan = problem.map.read_plan(answer).unwrap();
    problem.judge(&plan, &problem.map.measure(&plan)).ok()
}

/// A plan of the solver's, as an answer.
fn answer(problem: &Districting, instance: &super::Instance, plan: &Plan) -> Vec<u8> {
    let (places, homes) = (problem.homes().0, plan.homes());
    let districts = instance.units.spread(&plan.labels).into_iter();
    problem.map.list(&Vec::from_iter(districts.map(|own| places[homes[own as usize] as usize])))
}

/// Every way to make K connected districts, as answers. With `all_labels`, each comes under every
/// choice of the map's labels.
fn partitions(Districting { map, .. }: &Districting, all_labels: bool) -> Vec<Vec<u8>> {
    let (graph, count) = (&map.graph, map.graph.districts as u32);
    let mut plans = vec![Vec::<u32>::new()];
    for _ in 0..graph.units() {
        let longer = plans.iter().flat_map(|plan| {
            let begun = plan.iter().max().map_or(0, |last| last + 1);
            (0..count.min(begun + 1)).map(move |next| [plan, &[next][..]].concat())
        });
        plans = longer.collect();
    }
    plans.retain(|plan| {
        plan.contains(&(count - 1))
            && graph.pieces(|a, b| plan[a] == plan[b]).1.len() == graph.districts
    });
    let labels = map.labels.len() as u32;
    let words = (0..labels.pow(count))
        .map(|word| Vec::from_iter((0..count).map(|at| word / labels.pow(at) % labels)));
    let namings = words.filter(|own| (1..own.len()).all(|at| !own[..at].contains(&own[at])));
    let named = namings.take(if all_labels { usize::MAX } else { 1 }).flat_map(|places| {
        plans.iter().map(move |plan| {
            map.list(&Vec::from_iter(plan.iter().map(|&own| places[own as usize])))
        })
    });
    named.collect()
}

fn brute_force(problem @ Districting { map, criteria, .. }: &Districting) -> Option<Vec<i64>> {
    let has_moved = criteria.measures[..criteria.asked].iter().any(|own| own.name == "moved");
    let all = partitions(problem, has_moved || criteria.has_locks() || map.seats.is_some());
    all.iter().filter_map(|answer| amounts(problem, answer)).min()
}

fn metered<R>(steps: u64, work: impl FnOnce(&mut Search) -> R) -> R {
    let mut result = None;
    trial::run(Goal::Min, 1, steps, None, |search| {
        search.offer(Value::whole(1), "nothing", Vec::new());
        result = Some(work(search));
    });
    result.unwrap()
}

/// A tiny map for each pair of demands. Two measures are ranked in either order.
fn tiny_cases(seed: u64) -> Vec<Case> {
    let (rng, all, mut cases) = (&mut Stream::seed_from_u64(seed), demands(), Vec::new());
    for (at, &one) in all.iter().enumerate() {
        for (other_at, &other) in all.iter().enumerate() {
            if at <= other_at || matches!([one, other], [Demand::Optimize(_), Demand::Optimize(_)])
            {
                cases.push(Case::tiny(rng).measured().asking(one, rng).asking(other, rng));
            }
        }
    }
    cases
}
