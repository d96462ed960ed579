//! What was released keeps working, and what a release stored opens whole.

use serde_json::{Value as Json, json};

use crate::work::*;

const CONFIGS: &str = "old/sports.toml old/disparity.toml old/external.toml";

/// A copy of a fixture, as the folder `old`.
fn fixture(name: &str) -> Work {
    let work = Work::new();
    work.copy(&format!("tests/fixtures/{name}"), "old");
    work
}

/// Every key of every case is as in `expected`. An object may have gained keys.
#[track_caller]
fn assert_same(cases: &[Json], expected: &Json) {
    let expected = expected["cases"].as_array().unwrap();
    assert_eq!(cases.len(), expected.len());
    for (case, expected) in cases.iter().zip(expected) {
        for (key, value) in expected.as_object().unwrap() {
            let mut found = case.get(key).cloned();
            if let Some(Json::Object(object)) = &mut found {
                object.retain(|key, _| value.get(key).is_some());
            }
            assert_eq!(found.as_ref(), Some(value), "{key} of {}", case["case"]);
        }
    }
}

#[test]
fn what_the_first_release_stored_opens_whole_and_unchanged() {
    let work = fixture("format-1");
    let mut expected = work.json("old/status.json");
    // The one thing that is not carried over: a bound of that release's sports solver.
    let sports = &mut expected["cases"][0];
    (sports["bound"], sports["optimal"]) = (json!(null), json!(false));
    (sports["state"], sports["points_estimate"]) = (json!("unfinished"), json!(6));
    assert_same(&work.run(&format!("status {CONFIGS} --json")).ok().quiet().cases(), &expected);
    work.run(&format!("report {CONFIGS} -o page.html")).ok();
    let page = work.read("page.html");
    for checkpoint in ["sports/.ansmith/sample", "disparity/.ansmith/coast"] {
        let stored = work.json(&format!("old/outputs/{checkpoint}.json"));
        for step in stored["history"].as_array().unwrap() {
            assert!(page.contains(&format!(": {}</title>", step["method"].as_str().unwrap())));
        }
    }
    work.copy("tests/fixtures/format-1", "same").shell("diff -r old same").ok();
    work.run("tune old/external.toml --time 0").ok().says("resuming an interrupted tuning");
}

#[test]
fn a_run_carries_a_checkpoint_of_format_1_over_with_its_budget_spent() {
    let work = fixture("format-1");
    let names = ["disparity/.ansmith/coast", "disparity/.ansmith/graph", "sports/.ansmith/sample"];
    let read = || names.map(|name| work.json(&format!("old/outputs/{name}.json")));
    let (before, expected) = (read(), work.json("old/status.json"));
    let cases = work.run(&format!("run {CONFIGS} --json")).ok().quiet().cases();
    assert_same(&cases[1..], &json!({"cases": expected["cases"].as_array().unwrap()[1..]}));
    // The sports case had time left, and proves its bound anew.
    assert_eq!(pick(&cases[0], "objective optimal state"), json!([3, true, "unchanged"]));
    for ((old, new), name) in before.iter().zip(read()).zip(names) {
        let keys = match name.starts_with("sports") {
            true => "input bound",
            false => "input bound searches seconds structure",
        };
        assert_eq!((pick(&new, keys), &new["format"]), (pick(old, keys), &json!(3)), "{name}");
        assert!(number(&new["budget"]["seconds"]) >= number(&old["budget"]["seconds"]));
        let steps = |checkpoint: &Json| {
            let history = checkpoint["history"].as_array().unwrap().iter();
            Vec::from_iter(history.map(|step| pick(step, "seconds value method seed date")))
        };
        assert_eq!(steps(&new), steps(old));
    }
}

#[test]
fn what_is_stored_in_format_2_opens_whole() {
    let work = fixture("format-2");
    let json = |words: &str| work.shell(&format!("cd old && \"$0\" {words} --json")).ok().quiet();
    let (configs, mut expected) = ("built-in.toml external.toml", work.json("old/status.json"));
    assert_same(&json(&format!("status {configs}")).cases(), &expected);
    let runs = json("runs external.toml").json()["runs"].as_array().unwrap().clone();
    assert_same(&runs, &json!({"cases": work.json("old/runs.json")["runs"]}));
    // Nothing is built or searched again, and the answer that was left unchecked is the best.
    let ran = json(&format!("run {configs}"));
    assert!(!ran.errors.contains("building"), "{}", ran.errors);
    let last = expected["cases"].as_array_mut().unwrap().pop().unwrap();
    assert_same(&ran.cases()[..3], &expected);
    assert_eq!(pick(&ran.cases()[3], "objective seconds"), json!([1000, last["seconds"]]));
    work.write("old/outputs/external/a.out", "0\n").run("run old/external.toml").says("is back");
}

/// The first release's keys for one case, each with the type of its value when that is not null.
const CASE_KEYS: &str = "task:string case:string valid:bool reason:string objective:number \
    bound:number optimal:bool points:number points_estimate:number seconds:number state:string \
    before:number practice:bool structure:string warning:string error:string source:string";

#[track_caller]
fn assert_keys(object: &Json, keys: &str) {
    for (key, kind) in keys.split(' ').filter_map(|word| word.split_once(':')) {
        let found = match object.get(key).expect(key) {
            Json::Null => kind,
            Json::Bool(_) => "bool",
            Json::Number(_) => "number",
            Json::String(_) => "string",
            Json::Array(_) => "array",
            Json::Object(_) => "object",
        };
        assert_eq!(found, kind, "{key}");
    }
}

#[test]
fn every_command_flag_and_json_key_of_the_first_release_works() {
    let work = Work::samples();
    // Its own configs, with every search parameter that it had.
    work.copy("tests/fixtures/release-1/configs", ".");
    work.copy("tests/fixtures/format-1/inputs/disparity/graph.json", "graph.json");
    let search = "--seed 2 --threads 2 --steps 2 --target 1 --time 1m";
    let graph = "--districts 2 --population TOTPOP --id GEOID --link 01001,-7 --x 1.5 --y 3";
    let (sports, config) = ("sports inputs/sports/sample.in", "configs/disparity.toml");
    for (words, expected) in [
        (format!("run {config} --only sample --fresh --outputs away --set breadth=9 {search}"), 20),
        (format!("merge {config} away"), 20),
        (format!("run {config} --more 1s"), 20),
        (format!("status {config} --only sample"), 20),
        (format!("solve disparity graph.json -o a.csv --set shapes=9 {search} {graph}"), 20),
        (format!("solve disparity graph.json --output b.csv --start a.csv {graph}"), 20),
        (format!("grade disparity graph.json b.csv {graph}"), 20),
        (format!("solve {sports} -o s.out --reference 3"), 10),
        (format!("grade {sports} s.out --reference 4"), 6),
    ] {
        let case = work.case(&words);
        assert_keys(&case, CASE_KEYS);
        assert_eq!(pick(&case, "valid points"), json!([true, expected]), "{words}");
    }
    for verbose in ["-v", "--verbose"] {
        assert_keys(&work.case(&format!("grade {sports} s.out {verbose}")), "details:array");
    }
    work.run("run --check").ok().quiet();
    assert!(work.run("run --json").ok().quiet().cases().iter().all(|case| case["valid"] == true));
    work.write(
        "job.toml",
        "task = 'island'\ninputs = 'inputs/island/*'\noutputs = 'outputs/island'",
    );
    for (words, file) in [
        ("gen disparity tiny --seed 3 -o", "a.in"),
        ("gen sports coprime --output", "b.in"),
        ("pack job.toml -o", "a.zip"),
        ("pack job.toml --output", "b.zip"),
        ("report -o", "a.html"),
        ("report configs/sports.toml --only sample --output", "b.html"),
    ] {
        work.run(&format!("{words} {file}")).ok();
        assert!(work.path(file).metadata().unwrap().len() > 0);
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        work.run(&format!("completions {shell}")).ok().prints("ansmith");
    }
    for (task, families) in [
        ("sports", "one-price coprime square outliers binary mixed sparse blocks conflicts exact"),
        ("disparity", "tiny path coast county towns rivers nation wards hamlets"),
        ("island", "hills random diagonal ascending wide column vast"),
    ] {
        let listed = work.run(&format!("gen {task}")).exits(2).errors;
        families
            .split(' ')
            .for_each(|name| assert!(listed.contains(&format!("  {name} ")), "{name}"));
    }
}

#[test]
fn every_config_key_of_the_first_release_works() {
    let work = fixture("format-1");
    let config = "task = 'external'
        inputs = ['inputs/external/*', 'inputs/sports/*']
        outputs = 'new'
        time = '1m'
        seed = 4
        target = 3
        practice = ['gr*']
        pack_name = 'x_{case}.txt'
        [external]
        solver = ['sh', '-c', 'echo $1', '-', '{n}', '{input}', '{case}', '{seed}', '{seconds}', '{best}']
        checker = ['sh', '-c', 'echo points $(($(cat \"$2\") + $4)) >&2; test -s \"$3\" && exit 7', '-']
        protocol = 'testlib'
        goal = 'min'
        attempt = '20s'
        jury = 'inputs/external/{case}.txt'
        checker_flags = ['1']
        checker_time = '20s'
        [search]
        n = 2
        [tune]
        n = [1, 9]
        [case.sample]
        task = 'sports'
        reference = 3
        search = { reuse = 0.5 }
        [case.graph]
        task = 'disparity'
        inputs = 'inputs/disparity/graph.json'
        target = '1/1'
        districts = 2
        population = 'TOTPOP'
        id = 'GEOID'
        links = [['01001', '-7']]
        format = 'csv'
        x = 1.5
        y = 3";
    let cases =
        work.write("old/all.toml", config).run("run old/all.toml --json").ok().quiet().cases();
    let ends =
        Vec::from_iter(cases.iter().map(|case| pick(case, "case objective points practice")));
    let expected = [
        json!(["plain", 3, null, false]),
        json!(["sample", 3, 10, false]),
        json!(["graph", 1.02, 20, true]),
    ];
    assert_eq!(ends, expected);
    assert!(work.read("old/new/graph.csv").starts_with("GEOID,"));
    work.run("pack old/all.toml -o a.zip").ok();
    let zip = zip::ZipArchive::new(std::fs::File::open(work.path("a.zip")).unwrap()).unwrap();
    assert!(zip.file_names().eq(["x_plain.txt", "x_sample.txt"]));

    let tune = "tune old/all.toml --time 1s --only plain --seed 2 --threads 2 --write --json";
    let keys = "current:object winner:object wins:number losses:number ties:number \
        p_value:number noise:bool trials:number seconds:number cases:array written:bool";
    assert_keys(&work.run(tune).ok().json(), keys);
}

/// The keys for one case that the second release added.
const MORE_CASE_KEYS: &str = "measures:object accepted:bool solver:string version:string \
    seed:number best_log:string last_log:string";

#[test]
fn the_second_releases_configs_and_map_flags_work() {
    let work = Work::samples();
    work.copy("tests/fixtures/release-2/configs", ".").copy("tests/fixtures/release-2/inputs", ".");
    let cases = work.run("run --json").ok().quiet().cases();
    assert!(cases.len() == 5 && cases.iter().all(|case| case["optimal"] == true));
    assert_eq!(pick(&cases[1], "task objective"), json!(["districts", 6]));

    work.run("gen districts townships -o map.json").ok();
    let rows = String::from_iter((1..=100).map(|unit| format!("P{unit:05},10\n")));
    work.write("people.csv", format!("id,voters\n{rows}"));
    let flags = "--districts 4 --population voters --id id --table people.csv --region county \
        --from old --islands join --encoding utf-8 --tolerance 20%";
    for measure in ["cut-edges", "splits", "moved", "perimeter"] {
        let flags = format!("{flags} --minimize {measure}");
        let solved = work
            .case(&format!("solve districts map.json -o a.geojson --start old --steps 2 {flags}"));
        assert_keys(&solved, &format!("{CASE_KEYS} {MORE_CASE_KEYS}"));
        assert_keys(&solved["map"], "units:number edges:number links:number");
        let graded = work.case(&format!("grade districts map.json a.geojson {flags}"));
        assert_eq!(graded["objective"], solved["measures"][measure.replace('-', "_")]);
    }
}

#[test]
fn the_second_releases_examples_work_with_every_command_that_it_added() {
    let work = fixture("release-2");
    let knapsack = work.case("run old/knapsack/knapsack.toml --steps 1 --threads 1");
    assert_eq!(pick(&knapsack, "valid solver"), json!([true, "solver"]));

    let config = "old/contest/configs/contest.toml";
    for (label, noise) in [("calm", 0.1), ("wild", 2.)] {
        let flags =
            format!("--label {label} --set noise={noise} --solver main --seed 2 --threads 2");
        work.run(&format!("try {config} {flags} --only 000?")).ok().quiet();
    }
    let runs = work.run(&format!("runs {config} --json")).ok().json();
    assert_eq!(runs["runs"].as_array().map(Vec::len), Some(2));
    work.run(&format!("compare {config} calm wild")).ok().prints("wild");
    let stored = work.case(&format!("status {config}"));
    assert_keys(&stored, MORE_CASE_KEYS);
    let graded = work.case(&format!("grade {config} 0000 old/contest/outputs/0000.out"));
    assert!(graded["valid"] == true && graded["objective"] == stored["objective"]);
    work.run(&format!("pack {config} -o all.zip")).ok();
    work.run(&format!("merge {config} all.zip")).ok().quiet();
    work.run(&format!("report {config} -o page.html")).ok();
    assert!(work.read("page.html").contains("data:image/svg+xml"));
    work.run(&format!("tune {config} --per-case --solver main --only 0000 --time 1s")).ok();
}
