//! Programs written for earlier releases build and run against this library. This one is both the
//! test and, when it is given a command, the example that `AS_ANSMITH` names.

#[rustfmt::skip]
#[path = "fixtures/release-1/partition.rs"]
mod partition;
#[rustfmt::skip]
#[path = "fixtures/release-2/tour.rs"]
mod tour;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use ansmith::{
    Family, Fault, Goal, Grade, Meter, Numbers, Parameter, Rejection, Search, Stream, Task, Value,
};
use rand::{Rng, SeedableRng};
use serde_json::{Value as Json, json};

fn run_example(name: &str, folder: &Path, words: &str) -> Json {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env("AS_ANSMITH", name).args(words.split(' ')).arg("--json").current_dir(folder);
    let done = command.output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).unwrap()
}

fn the_first_example_solves_grades_and_runs() {
    let folder = tempfile::tempdir().unwrap();
    let config = "task = 'partition'\ninputs = '*.in'\noutputs = 'out'\n[search]\nflips = 2";
    fs::write(folder.path().join("job.toml"), config).unwrap();
    fs::write(folder.path().join("odd.in"), "3 4 2 3").unwrap();
    let run = |words| run_example("partition", folder.path(), words);
    let solved = run("solve partition odd.in -o odd.out --set flips=3");
    for case in [&solved, &run("run job.toml")["cases"][0], &run("status job.toml")["cases"][0]] {
        assert_eq!(json!([case["objective"], case["bound"], case["optimal"]]), json!([1, 1, true]));
    }
    assert_eq!(run("grade partition odd.in odd.out")["objective"], 1);
}

fn the_second_example_has_its_options_points_and_measures() {
    let folder = tempfile::tempdir().unwrap();
    let config = "task = 'tour'\ninputs = '*.in'\noutputs = 'out'\ntolls = 'tolls.txt'\npar = 20";
    for (name, text) in
        [("job.toml", config), ("square.in", "4  0 0  9 9  0 9  9 0"), ("tolls.txt", "1  1 3 4")]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |words| run_example("tour", folder.path(), words);
    let figures = |case: &Json| json!([case["objective"], case["points"], case["measures"]]);
    let solved = run("solve tour square.in -o trip.txt --par 9");
    assert_eq!(figures(&solved), json!([36, 25, {"longest_leg": 9}]));
    assert_eq!(figures(&run("run job.toml")["cases"][0]), json!([40, 50, {"longest_leg": 13}]));
}

/// What the first release made public, and its example does not use.
fn the_other_public_items_are_as_they_were() {
    const _: Parameter = Parameter::real("share", 0.5, 0., 1.);
    const _: Family = Family::new("bytes", "one byte", |stream| vec![stream.random()]);
    let _: fn(&mut Meter, &mut Search) -> (bool, Stream) = |m, s| (m.running(), s.stream());
    let _: rand_xoshiro::Xoshiro256PlusPlus = Stream::seed_from_u64(1);
    let _: Grade = Grade::default().clone();
    assert!(partition::Partition.families().is_empty() && Goal::Max != Goal::Min);

    let half: Value = "0.5".parse().unwrap();
    assert!(half == Value::ratio(1, 2) && half < Value::whole(1));
    assert_eq!([half.to_string(), String::from(half.clone())], ["0.5", "1/2"]);
    assert_eq!(Value::try_from(String::from("1/2")), Ok(half));

    let fault: Box<dyn std::error::Error> = Box::new(Numbers::new(b"1").finish().unwrap_err());
    assert!(fault.to_string().starts_with("line 1, column 1"));
    assert_eq!(Rejection::from(Fault::new("no")), Rejection::Invalid("no".into()));
    assert_eq!(Rejection::Failed("broken".into()).to_string(), "broken");
}

fn main() -> ExitCode {
    if let Some(example) = env::var_os("AS_ANSMITH") {
        return if example == "tour" { tour::main() } else { partition::main() };
    }
    if env::args().any(|argument| argument == "--list") {
        if env::args().all(|argument| argument != "--ignored") {
            println!("released_library: test");
        }
        return ExitCode::SUCCESS;
    }
    the_first_example_solves_grades_and_runs();
    the_second_example_has_its_options_points_and_measures();
    the_other_public_items_are_as_they_were();
    println!("test released_library ... ok");
    ExitCode::SUCCESS
}
