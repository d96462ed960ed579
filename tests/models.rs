//! The example models on the library's search, as a user runs them. This program is both the test
//! and, when it is given a command, the `ansmith` under test. In a debug build the search recounts
//! after every kind of move, so each run here also checks the models' changes.

#![allow(dead_code)]

#[path = "../examples/books.rs"]
mod books;
#[path = "../examples/nowruz.rs"]
mod nowruz;
#[path = "../examples/rides.rs"]
mod rides;
#[path = "../examples/seating/main.rs"]
mod seating;
#[path = "../examples/videos.rs"]
mod videos;

use std::process::{Command, ExitCode};
use std::{env, fs};

use ansmith::rand::{Rng, SeedableRng};
use ansmith::*;
use serde_json::{Value as Json, json};

/// A model that counts up to 5. Its input is a word that says how it goes wrong.
#[derive(Clone)]
struct Counter {
    fault: String,
    count: u8,
}

impl Task for Counter {
    fn name(&self) -> &'static str {
        "counter"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        Ok(Box::new(Self { fault: Numbers::new(input.text()).parse("a word")?, count: 0 }))
    }
}

impl Problem for Counter {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let count = Numbers::new(answer).next("the count", 0..=5)?;
        Ok(Grade::new(Value::whole(if self.fault == "grader" { 2 * count } else { count })))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        anneal(search, self.clone())
    }
}

impl Model for Counter {
    fn moves(&self) -> Vec<Move<Self>> {
        let up = Move::new("up", |counter: &mut Self, turn| {
            if counter.count < 5 && turn.accept(if counter.fault == "change" { 3. } else { 1. }) {
                counter.count += 1;
            }
        });
        vec![Move::new("rest", |_, _| ()), up]
    }

    fn score(&self) -> f64 {
        self.count.into()
    }

    fn answer(&self) -> Vec<u8> {
        format!("{}\n", self.count).into()
    }
}

struct Work(tempfile::TempDir);

impl Work {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::write(self.0.path().join(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Standard output and standard error.
    fn say(&self, line: &str) -> [String; 2] {
        let mut command = Command::new(env::current_exe().unwrap());
        let done =
            command.env("AS_ANSMITH", "").current_dir(&self.0).args(line.split(' ')).output();
        done.map(|done| [done.stdout, done.stderr].map(|s| String::from_utf8(s).unwrap())).unwrap()
    }

    /// The JSON of a command that has nothing to warn of.
    fn json(&self, line: &str) -> Json {
        let [out, err] = self.say(&format!("{line} --json"));
        assert!(!err.contains("warning") && !err.contains("error"), "{line}: {err}");
        serde_json::from_str(&out).unwrap()
    }

    fn solve(&self, task: &str, flags: &str) -> i64 {
        self.json(&format!("solve {task} in --threads 2 {flags}"))["objective"].as_i64().unwrap()
    }
}

fn each_model_gains_on_its_practice_input_and_goes_on_from_a_stored_answer() {
    let models = "rides city, books tight, videos network, nowruz rocky, seating banquet";
    for model in models.split(", ") {
        let (work, task) = (Work::new(), model.split(' ').next().unwrap());
        work.say(&format!("gen {model} -o in"));
        let start = work.solve(task, "--steps 0 -o start");
        assert!(work.solve(task, "--steps 0 --start start -o same") >= start, "{task}");
        let steps = if task == "books" { "--time 1s" } else { "--steps 8" };
        assert!(work.solve(task, &format!("{steps} --start start -o better")) > start, "{task}");
    }
}

/// Every list of different numbers below `count`.
fn arrangements(count: usize) -> Vec<Vec<usize>> {
    let (mut all, mut done) = (vec![Vec::new()], 0);
    while let Some(list) = all.get(done).cloned() {
        all.extend((0..count).filter(|n| !list.contains(n)).map(|n| [&list[..], &[n]].concat()));
        done += 1;
    }
    all
}

/// A small random input, and the best objective by trying every answer.
type Small = fn(&mut Stream) -> (String, i64);

/// One car on a line.
fn small_rides(random: &mut Stream) -> (String, i64) {
    let rides = [(); 6].map(|()| [20, 20, 30, 60].map(|most| random.random_range(0..most)));
    let lines = rides.map(|[a, b, first, last]: [i64; 4]| format!("0 {a} 0 {b} {first} {last}\n"));
    let score = |order: Vec<usize>| {
        let (mut at, mut time, mut score) = (0, 0, 0);
        for [a, b, first, last] in order.into_iter().map(|ride| rides[ride]) {
            let start = first.max(time + (a - at).abs());
            (at, time) = (b, start + (a - b).abs());
            score += i64::from(time <= last) * ((a - b).abs() + 3 * i64::from(start == first));
        }
        score
    };
    (
        format!("1 20 1 6 3 60\n{}", lines.concat()),
        arrangements(6).into_iter().map(score).max().unwrap(),
    )
}

/// Libraries that send all their books in a day.
fn small_books(random: &mut Stream) -> (String, i64) {
    let worths = [(); 10].map(|()| random.random_range(1..50));
    let libraries = [(); 6].map(|()| (random.random_range(1..5), random.random_range(1..1024)));
    let books = |set: u32| (0..10).filter(move |book| set >> book & 1 == 1);
    let mut text = format!("10 6 6\n{}\n", worths.map(|worth: i64| worth.to_string()).join(" "));
    for (signup, set) in libraries {
        let list = String::from_iter(books(set).map(|book| format!("{book} ")));
        text += &format!("{} {signup} 10\n{list}\n", set.count_ones());
    }
    let totals = arrangements(6).into_iter().map(|order| {
        order.iter().fold((0, 0), |(days, set), &l| (days + libraries[l].0, set | libraries[l].1))
    });
    let worth = |(_, set)| books(set).map(|book| worths[book]).sum();
    (text, totals.filter(|&(days, _)| days < 6).map(worth).max().unwrap())
}

/// One endpoint, with a near cache and a far one.
fn small_videos(random: &mut Stream) -> (String, i64) {
    let videos = [(); 6].map(|()| [9, 20].map(|most| random.random_range(1..most)));
    let sizes = videos.map(|[size, _]: [i64; 2]| size.to_string()).join(" ");
    let requests =
        String::from_iter((0..6).map(|video| format!("{video} 0 {}\n", videos[video][1])));
    let saved = (0..729).filter_map(|choice| {
        let (mut loads, mut saved) = ([0; 3], 0);
        for (video, [size, times]) in videos.into_iter().enumerate() {
            let cache = choice / 3usize.pow(video as u32) % 3;
            loads[cache] += size;
            saved += times * [90, 60, 0][cache];
        }
        (loads[0].max(loads[1]) <= 10).then_some(saved)
    });
    let best = 1000 * saved.max().unwrap() / videos.iter().map(|video| video[1]).sum::<i64>();
    (format!("6 1 6 2 10\n{sizes}\n100 2\n0 10\n1 40\n{requests}"), best)
}

/// Four rows of four cells, with a rock inside.
fn small_nowruz(random: &mut Stream) -> (String, i64) {
    let rock = 1 << random.random_range(0..16);
    let letter = |cell: u32| if 1 << cell == rock { '#' } else { '.' };
    let rows = (0..4).map(|row| String::from_iter((0..4).map(|at| letter(4 * row + at))) + "\n");
    let around = |set: u32| (set << 1 & 0xeeee) | (set >> 1 & 0x7777) | set << 4 | set >> 4;
    let leaves = (1..1u32 << 16).filter(|set| set & rock == 0).filter_map(|set| {
        let cells = (0..16).filter(|cell| set >> cell & 1 == 1);
        let degrees = cells.map(|cell| (around(1 << cell) & set).count_ones());
        let piece = (0..16).fold(set & set.wrapping_neg(), |piece, _| piece | around(piece) & set);
        let is_tree = piece == set && degrees.clone().sum::<u32>() + 2 == 2 * set.count_ones();
        is_tree.then(|| degrees.filter(|&degree| degree == 1).count() as i64)
    });
    (format!("4 4 9\n{}", String::from_iter(rows)), leaves.max().unwrap())
}

fn each_model_finds_what_brute_force_finds() {
    let smalls: [(&str, Small); 4] = [
        ("rides", small_rides),
        ("books", small_books),
        ("videos", small_videos),
        ("nowruz", small_nowruz),
    ];
    for (task, small) in smalls {
        for seed in 0..4 {
            let (input, best) = small(&mut Stream::seed_from_u64(seed));
            assert_eq!(
                Work::new().write("in", &input).solve(task, "--steps 2 -o out"),
                best,
                "{input}"
            );
        }
    }
}

fn each_grader_names_the_rule_that_is_broken() {
    let (rides, books) = ("3 4 1 1 2 10\n0 0 1 3 2 9", "2 1 5\n1 2\n1 1 1\n0");
    let (videos, nowruz) = ("2 1 1 1 5\n3 3\n9 1\n0 1\n0 0 1", "2 3 1\n..#\n...");
    for (task, input, answer, cause) in [
        ("rides", rides, "1 1", "a ride is \"1\""),
        ("books", books, "1\n0 1\n1", "library 0 has no book 1"),
        ("books", books, "1\n0 2\n0 0", "library 0 has no book 0 left"),
        ("videos", videos, "1\n0 0 1", "line 2: the videos do not fit"),
        ("nowruz", nowruz, "..#\n...", "one tree"),
        ("nowruz", nowruz, ".X#\nX..", "one tree"),
        ("nowruz", nowruz, "XXX\n...", "the rocks"),
        ("seating", "2 1 0", "1 1", "table 1 has no seat left"),
    ] {
        let said = Work::new()
            .write("in", input)
            .write("out", answer)
            .say(&format!("grade {task} in out"));
        assert!(said.concat().contains(cause), "{said:?}");
    }
}

fn steps_repeat_and_the_moves_are_shown_and_kept() {
    let work = Work::new();
    work.say("gen seating banquet -o in");
    let [first, again] = ["first", "again"].map(|name| {
        work.solve("seating", &format!("--steps 3 -o {name}"));
        work.read(name)
    });
    assert_eq!(first, again);
    work.write("job.toml", "task = 'seating'\ninputs = 'in'\noutputs = 'out'\n[search]\nheat = 2");
    let [_, shown] = work.say("run --steps 2 --verbose");
    assert!(shown.contains("accepted") && shown.contains("swap  100.0%"), "{shown}");
    let swap = &work.json("status")["cases"][0]["moves"][0];
    assert_eq!([&swap["name"], &swap["share"]], [&json!("swap"), &json!(1.0)]);
    assert!(swap["accepted"].as_u64() < swap["tries"].as_u64() && swap["gain"].as_f64() > Some(0.));
    work.say("report -o page.html");
    assert!(work.read("page.html").contains("<th>swap</th><td>100.0%</td>"));
}

fn a_wrong_change_is_named_and_a_score_that_is_not_the_graders_is_reported() {
    let work = Work::new();
    let [_, said] = work.write("in", "change").say("solve counter in --steps 1 --set check=1");
    assert!(said.contains("error: the move `up`"), "{said}");
    let [_, said] = work.write("in", "grader").say("solve counter in --steps 1");
    assert!(said.contains("the solver claims 5, but the grader finds 10"), "{said}");
}

fn a_checkpoint_of_format_3_opens_with_its_moves() {
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3/job.toml");
    let done = Command::new(env::current_exe().unwrap())
        .env("AS_ANSMITH", "")
        .args(["status", config, "--json"])
        .output();
    let case = &serde_json::from_slice::<Json>(&done.unwrap().stdout).unwrap()["cases"][0];
    let stored: Json =
        serde_json::from_str(include_str!("fixtures/format-3/out/.ansmith/in.json")).unwrap();
    assert_eq!([&case["moves"], &case["seconds"]], [&stored["moves"], &stored["seconds"]]);
    assert_eq!([&case["moves"][0]["name"], &case["objective"]], [&json!("swap"), &json!(9)]);
}

fn main() -> ExitCode {
    if env::var_os("AS_ANSMITH").is_some() {
        static COUNTER: Counter = Counter { fault: String::new(), count: 0 };
        return ansmith::main(&[
            &rides::Rides,
            &books::Books,
            &videos::Videos,
            &nowruz::Nowruz,
            &seating::Seating,
            &COUNTER,
        ]);
    }
    if env::args().any(|argument| argument == "--list") {
        if env::args().all(|argument| argument != "--ignored") {
            println!("models: test");
        }
        return ExitCode::SUCCESS;
    }
    a_checkpoint_of_format_3_opens_with_its_moves();
    each_grader_names_the_rule_that_is_broken();
    a_wrong_change_is_named_and_a_score_that_is_not_the_graders_is_reported();
    steps_repeat_and_the_moves_are_shown_and_kept();
    each_model_finds_what_brute_force_finds();
    each_model_gains_on_its_practice_input_and_goes_on_from_a_stored_answer();
    println!("test models ... ok");
    ExitCode::SUCCESS
}
