//! Tasks added through the library's trait. This program is both the test and, when it is given
//! a command, the `ansmith` under test.

#[allow(dead_code)]
#[path = "../examples/partition.rs"]
mod partition;
#[allow(dead_code)]
#[path = "../examples/tour.rs"]
mod tour;

use std::process::{Command, ExitCode};
use std::{env, fs};

use ansmith::{Fault, Goal, Grade, Input, Problem, Rejection, Search, Task, Value};
use serde_json::{Value as Json, json};

/// A task whose input says where to go wrong.
struct Fragile(String);

impl Task for Fragile {
    fn name(&self) -> &'static str {
        "fragile"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        assert_ne!(input.text(), b"reader", "the reader breaks");
        Ok(Box::new(Fragile(String::from_utf8_lossy(input.text()).into())))
    }
}

impl Problem for Fragile {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        assert_ne!(self.0, "grader", "the grader breaks");
        match answer {
            b"right" => Ok(Grade::new(Value::whole(1))),
            _ => Err(Rejection::Invalid("not right".into())),
        }
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        search.offer(
            Value::whole(1),
            "guess",
            if self.0 == "liar" { "wrong" } else { "right" }.into(),
        );
        search.round(1, &mut [(); 2], |(), _| assert_ne!(self.0, "worker", "a worker breaks"));
        Ok(())
    }
}

/// The exit status and the cases of a run on these inputs.
fn run(task: &str, inputs: &[(&str, &str)]) -> (Option<i32>, Vec<Json>) {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("job.toml");
    fs::write(&config, format!("task = '{task}'\ninputs = '*.in'\noutputs = 'out'")).unwrap();
    for (name, text) in inputs {
        fs::write(folder.path().join(format!("{name}.in")), text).unwrap();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let done = command.env("AS_ANSMITH", "").args(["run", "--json"]).arg(config).output().unwrap();
    let json: Json = serde_json::from_slice(&done.stdout).unwrap();
    (done.status.code(), json["cases"].as_array().unwrap().clone())
}

fn the_example_finds_and_proves_an_even_split() {
    let (status, cases) = run("partition", &[("even", "5 8 7 6 5 4"), ("odd", "3 4 2 3")]);
    assert_eq!(status, Some(0));
    let found = cases.iter().map(|case| json!([case["objective"], case["optimal"]]));
    assert_eq!(Vec::from_iter(found), [json!([0, true]), json!([1, true])]);
}

fn a_panic_or_a_wrong_offer_fails_that_case_alone() {
    let kinds = ["grader", "liar", "reader", "sound", "worker"];
    let (status, cases) = run("fragile", &kinds.map(|kind| (kind, kind)));
    assert_eq!(status, Some(1));
    let errors = ["grader breaks", "not right", "reader breaks", "", "worker breaks"];
    for (case, error) in cases.iter().zip(errors) {
        assert_eq!(case["error"].is_null(), error.is_empty(), "{case}");
        assert!(case["error"].as_str().unwrap_or("").contains(error), "{case}");
    }
    // What was offered before the worker's panic is kept.
    let valid = Vec::from_iter(cases.iter().map(|case| case["valid"] == true));
    assert_eq!(valid, [false, false, false, true, true]);
}

fn a_task_from_outside_has_options_a_second_file_measures_points_and_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let say = |line: &str| {
        let mut command = Command::new(env::current_exe().unwrap());
        let done =
            command.env("AS_ANSMITH", "").current_dir(&folder).args(line.split(' ')).output();
        done.map(|done| [done.stdout, done.stderr].map(|s| String::from_utf8(s).unwrap())).unwrap()
    };
    let json = |line: &str| serde_json::from_str::<Json>(&say(line)[0]).unwrap();
    fs::create_dir(folder.path().join("job")).unwrap();
    write("job/square.in", "4  0 0  9 9  0 9  9 0");
    write("job/tolls.txt", "1  1 3 4");

    let [help, _] = say("solve tour --help");
    assert!(help.contains("--par <KM>") && !help.contains("--districts"), "{help}");
    assert!(say("completions bash")[0].contains("--tolls"));
    assert!(say("solve tour job/square.in --par far")[1].contains("--par: \"far\" is not a whole"));
    assert!(say("solve partition job/square.in --par 3")[1].contains("`par` belongs to tour"));
    let solved = json("solve tour job/square.in --par 18 --steps 1 -o trip.txt --json");
    assert_eq!([&solved["objective"], &solved["points"]], [36, 50]);
    assert_eq!(solved["measures"], json!({"longest_leg": 9}));

    let config =
        "task = 'tour'\ninputs = '*.in'\noutputs = 'out'\ntime = '0.2s'\ntolls = 'tolls.txt'\n";
    let standing = |command: &str| {
        let case = &json(&format!("{command} job/job.toml --json"))["cases"][0];
        json!([case["objective"], case["state"]])
    };
    write("job/job.toml", config);
    assert_eq!(standing("run"), json!([40, "improved"]));
    write("job/job.toml", &format!("{config}par = 40"));
    assert_eq!(standing("status"), json!([40, "up-to-date"]));
    write("job/tolls.txt", "1  1 3 5");
    assert_eq!(standing("status"), json!([41, "unfinished"]));

    say("report job/job.toml -o report.html");
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    for part in ["<td>41 km</td>", "longest leg 14", "<polygon points=\"0,0 ", "The round trip"] {
        assert!(page.contains(part), "{part}");
    }
}

fn a_rebuilt_program_is_a_new_version_whose_attempts_can_be_opened() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let program = folder.path().join("program");
    fs::copy(env::current_exe().unwrap(), &program).unwrap();
    let say = |line: &str| {
        let mut command = Command::new(&program);
        let done =
            command.env("AS_ANSMITH", "").current_dir(&folder).args(line.split(' ')).output();
        String::from_utf8(done.unwrap().stdout).unwrap()
    };
    let json = |line: &str| serde_json::from_str::<Json>(&say(&format!("{line} --json"))).unwrap();
    let state = |command: &str| json(command)["cases"][0]["state"].clone();
    write("a.in", "sound");
    write("model.rs", "first");
    write("job.toml", "task = 'fragile'\ninputs = '*.in'\noutputs = 'out'\nsources = '*.rs'");
    assert_eq!([state("run"), state("run")], ["improved", "up-to-date"]);
    say("try");

    write("model.rs", "second");
    let mut rebuilt = fs::File::options().append(true).open(&program).unwrap();
    std::io::Write::write_all(&mut rebuilt, b"edited").unwrap();
    drop(rebuilt);
    assert_eq!(["status", "run", "run"].map(state), ["unfinished", "unchanged", "up-to-date"]);
    say("try");
    let compared = json("compare");
    assert_ne!(compared["a"]["version"], compared["b"]["version"]);
    assert_eq!(compared["differences"], json!(["model.rs"]));

    let kept = folder.path().join(json("show a 1")["answer"].as_str().unwrap());
    assert_eq!([fs::read_to_string(kept).unwrap(), say("replay a 1")], ["right", "right"]);
    say("checkout 1 old");
    assert_eq!(fs::read_to_string(folder.path().join("old/model.rs")).unwrap(), "first");
}

fn main() -> ExitCode {
    if env::var_os("AS_ANSMITH").is_some() {
        static FRAGILE: Fragile = Fragile(String::new());
        return ansmith::main(&[&partition::Partition, &tour::Tour, &FRAGILE]);
    }
    if env::args().any(|argument| argument == "--list") {
        if env::args().all(|argument| argument != "--ignored") {
            println!("own_task: test");
        }
        return ExitCode::SUCCESS;
    }
    the_example_finds_and_proves_an_even_split();
    a_panic_or_a_wrong_offer_fails_that_case_alone();
    a_task_from_outside_has_options_a_second_file_measures_points_and_a_picture();
    a_rebuilt_program_is_a_new_version_whose_attempts_can_be_opened();
    println!("test own_task ... ok");
    ExitCode::SUCCESS
}
