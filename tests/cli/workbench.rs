//! The loop of a contest: `try`, `runs`, `compare` and the report.

use serde_json::{Value as Json, json};

use crate::solvers::contest;
use crate::work::*;

/// Cases `1` to `count`, each holding its number, and a solver that is the script `solve`.
pub fn numbered(count: usize, more: &str) -> Work {
    let work = contest(&format!("{more}\n[solvers.main]\ncommand = ['sh', 'solve', '{{seed}}']"));
    std::fs::remove_file(work.path("in/a.in")).unwrap();
    (1..=count).for_each(|case| _ = work.write(&format!("in/{case}.in"), format!("{case}\n")));
    work
}

/// Tries a solver that scores `formula` on case `n`.
pub fn try_with(work: &Work, formula: &str, label: &str) -> Json {
    work.write("solve", format!("read n; echo $(({formula}))"));
    work.run(&format!("try job.toml --label {label} --json")).ok().json()
}

pub fn runs(work: &Work, keys: &str) -> Json {
    let runs = work.run("runs job.toml --json").ok().json();
    runs["runs"].as_array().unwrap().iter().map(|run| pick(run, keys)).collect()
}

#[test]
fn a_try_stands_beside_the_last_and_the_best_and_keeps_what_is_better() {
    let work = numbered(2, "");
    assert_eq!(pick(&try_with(&work, "20", "flat"), "total relative"), json!([40, 1.0]));
    let tried = try_with(&work, "n * 30 - 20", "steep");
    assert_eq!(pick(&tried, "total relative"), json!([50, 0.75]));
    let keys = "case objective last best relative improved";
    assert_eq!(pick(&tried["cases"][0], keys), json!(["1", 10, 20, 20, 0.5, false]));
    assert_eq!(pick(&tried["cases"][1], keys), json!(["2", 40, 20, 40, 1.0, true]));
    assert_eq!([work.read("out/1.out"), work.read("out/2.out")], ["20\n", "40\n"]);
    let table = work.write("solve", "echo 15").run("try job.toml").ok().out;
    let row = |at: usize| Vec::from_iter(table.lines().nth(at).unwrap().split_whitespace().take(6));
    assert_eq!(row(1), ["1", "15", "10", "+5", "20", "75.000%"]);
    assert_eq!(row(3), ["total", "30", "50", "-20", "60", "56.250%"]);
    assert!(table.contains("1 better, 1 worse, 0 equal"), "{table}");
}

#[test]
fn every_try_has_the_same_seeds_and_each_case_its_own() {
    let work = numbered(3, "");
    let scores = |words: &str| {
        let cases = work.run(&format!("try job.toml {words} --json")).ok().cases();
        assert!(cases.iter().all(|case| case["objective"] == case["seed"]));
        Vec::from_iter(cases.iter().map(|case| case["seed"].as_u64().unwrap()))
    };
    work.write("solve", "echo $1");
    let first = scores("");
    work.run("run job.toml --steps 1").ok();
    work.write("solve", "echo $1 # edited").write("in/0.in", "");
    assert_eq!((&scores("--threads 1")[1..], &scores("--only 3")[..]), (&first[..], &first[2..]));
    assert!(first[0] != first[1] && scores("--seed 2")[1] != first[0]);
}

#[test]
fn failures_and_time_outs_are_counted_and_named() {
    let work = numbered(6, "attempt = '2s'");
    let solver = "read n; case $n in 1|2) echo oops >&2; exit 3;; 3) sleep 100;; 4) echo junk;;
        5) echo 5; sleep 100;; *) echo 6;; esac";
    let ran = work.write("solve", solver).run("try job.toml --threads 6").exits(1).says("oops");
    let ran = ran.prints("2 crashed: 1, 2").prints("1 timed out: 3").prints("1 invalid: 4");
    ran.prints("1 timed out, but its answer counts: 5").prints("logs/1.last.log");
    assert_eq!(runs(&work, "total failed timed_out relative"), json!([[11, 4, 2, 1. / 3.]]));
    assert_eq!(work.read("out/.ansmith/logs/2.last.log"), "oops\n");
}

#[test]
fn a_hundred_cases_print_about_a_hundred_lines() {
    let work = numbered(100, "");
    for (command, solver) in [("try", "echo 1"), ("run --steps 1", "echo 2"), ("status", "")] {
        let ran = work.write("solve", solver).run(&format!("{command} job.toml")).ok();
        let lines = ran.out.lines().count() + ran.errors.lines().count();
        assert!((100..130).contains(&lines), "{command}: {lines}");
    }
}

#[test]
fn relative_scores_follow_the_stored_best_for_either_goal() {
    for (goal, first, second) in [("max", "n", "2 * n"), ("min", "2 * n", "n")] {
        let work = numbered(2, &format!("goal = '{goal}'"));
        try_with(&work, &format!("4 * {first}"), "first");
        assert_eq!(runs(&work, "label solver relative"), json!([["first", "main", 1.0]]));
        try_with(&work, &format!("4 * {second}"), "second");
        assert_eq!(runs(&work, "label relative"), json!([["first", 0.5], ["second", 1.0]]));
        work.write("out/1.out", if goal == "max" { "16" } else { "2" });
        assert_eq!(runs(&work, "relative"), json!([[0.375], [0.75]]));
        assert_eq!(try_with(&work, &format!("4 * {second}"), "third")["relative"], 0.75);
        work.write("in/1.in", "another input");
        assert_eq!(runs(&work, "relative outdated"), json!([[0.5, 1], [1.0, 1], [1.0, 1]]));
    }
}

#[test]
fn a_new_checker_is_asked_about_the_stored_answers() {
    let work = numbered(1, "");
    try_with(&work, "10", "old");
    work.write("check", "echo $((20 - $(cat \"$2\") * 2 + 1))");
    assert_eq!(pick(&try_with(&work, "9", "new")["cases"][0], "best improved"), json!([3, true]));
}

#[test]
fn compare_counts_wins_and_tells_a_gain_from_noise() {
    let work = numbered(10, "goal = 'min'");
    try_with(&work, "100", "base");
    try_with(&work, "n == 10 ? 100 : 100 - n", "better");
    try_with(&work, "n % 2 ? 100 - n : 100 + n", "mixed");
    let compare = |words: &str| work.run(&format!("compare job.toml {words} --json")).ok().json();
    let keys = "wins losses ties noise";
    assert_eq!(pick(&compare("base better"), keys), json!([9, 0, 1, false]));
    assert_eq!(pick(&compare("2 1"), keys), json!([0, 9, 1, false]));
    assert_eq!(pick(&compare("base mixed"), keys), json!([5, 5, 0, true]));
    assert_eq!(compare(""), compare("better mixed"));
    assert_eq!(pick(&compare("base better")["cases"][0], "case a b"), json!(["9", 100, 91]));
    work.run("compare job.toml base better").ok().prints("better is better, by more than noise");
    work.run("compare job.toml base mixed").ok().prints("could be noise");
    work.run("compare job.toml base beter").exits(2).says("did you mean `better`");
}

#[test]
fn each_solver_has_its_own_run_and_each_config_its_own_runs() {
    let work = numbered(2, "[solvers.half]\ncommand = ['echo', '9']\nonly = '1'");
    assert_eq!(try_with(&work, "5", "both")["total"], 14);
    work.run("try job.toml --solver main").ok();
    let all = json!([["both", "half", 9], ["both", "main", 10], ["3", "main", 10]]);
    assert_eq!(runs(&work, "label solver total"), all);
    let compared = work.run("compare job.toml both:main both:half --json").ok().json();
    assert_eq!(pick(&compared, "wins losses left_out"), json!([1, 0, 1]));
    work.run("compare job.toml both 3").ok().prints("the same score on every case");
    work.run("compare job.toml both both").exits(2).says("LABEL:SOLVER");
    work.run("try job.toml --solver mian").exits(2).says("did you mean `main`");
    work.write("other.toml", work.read("job.toml")).run("runs other.toml").ok().says("no run");
}

#[test]
fn a_recorded_run_of_format_1_opens_and_a_newer_or_damaged_one_is_left_alone() {
    let work = numbered(1, "");
    try_with(&work, "8", "now");
    let input = &work.json("out/.ansmith/runs/job/1.json")["cases"][0]["input"];
    let old = json!({
        "format": 1, "label": "old", "solver": "main", "version": "0badcafe",
        "settings": {"noise": 0.5}, "date": "2026-01-01T00:00:00Z",
        "cases": [{"case": "1", "input": input, "seed": 7, "score": "9/2", "failure": "timed-out",
            "seconds": 2.0}],
    });
    work.write("out/.ansmith/runs/job/2.json", old.to_string());
    work.write("out/.ansmith/runs/job/3.json", "{\"format\": 3}")
        .write("out/.ansmith/runs/job/4.json", "{");
    work.run("try job.toml").ok().says("format version 3").says("damaged");
    let expected = json!([["now", 8, 1.0], ["old", 4.5, 0.5625], ["5", 8, 1.0]]);
    assert_eq!(runs(&work, "label total relative"), expected);
    assert_eq!(work.read("out/.ansmith/runs/job/3.json"), "{\"format\": 3}");
}

#[test]
fn a_built_in_task_can_be_tried() {
    let work = Work::job("sports", "");
    let case = work.write("in/a.in", SPORTS).case("try job.toml");
    assert_eq!(pick(&case, "solver improved"), json!(["sports", true]));
    assert_eq!(
        pick(&work.case("status job.toml"), "objective optimal"),
        json!([case["objective"], true])
    );
}

#[test]
fn the_report_shows_the_runs_and_the_visualisers_picture_as_an_image() {
    let svg = "<svg><script>alert(1)</script></svg>";
    for (keys, script) in [
        ("visualizer = ['sh', 'draw']", format!("grep -q '[48]' \"$2\" && echo 'Score = 8 {svg}'")),
        ("visualizer = ['sh', 'draw', '{answer}', '{output}']", format!("echo '{svg}' > \"$2\"")),
        (
            "visualizer = ['sh', 'draw']\npicture = 'vis.html'",
            format!("echo '<body>{svg}' > vis.html"),
        ),
    ] {
        let work = numbered(2, keys);
        try_with(&work, "4", "<i>first");
        try_with(&work, "8", "second");
        work.write("draw", script).run("report job.toml -o page.html").ok();
        let page = work.read("page.html");
        assert_eq!(page.matches("<img src=\"data:image/svg+xml;base64,PHN2ZyB4bWxucz0").count(), 6);
        assert!(!page.contains("<script") && !page.contains("<i>"), "{keys}");
        for part in
            ["&lt;i&gt;first: main", "<polyline", "title=\"50.000%\">4<", "total</th><td>16<"]
        {
            assert!(page.contains(part), "{part}");
        }
        work.write("draw", "echo '<b>broken' >&2; exit 1").run("report job.toml -o page.html").ok();
        assert!(work.read("page.html").contains("&lt;b&gt;broken"));
    }
}

#[test]
fn the_report_of_a_try_opens_on_the_cases_that_moved_most_and_stays_small() {
    let work = numbered(24, "visualizer = ['sh', 'draw']");
    work.write(
        "draw",
        "echo \"<svg><desc>$(cat \"$2\")\"; head -c 400000 /dev/zero | tr '\\0' a; echo '</svg>'",
    );
    try_with(&work, "1", "poor");
    try_with(&work, "100", "old");
    try_with(&work, "n == 7 ? 10 : 100 + n", "new");
    work.run("report job.toml -o page.html").ok();
    let page = work.read("page.html");
    let place = |text: &str| page.find(text).unwrap_or_else(|| panic!("{text} is missing"));
    let parts = [
        "<h2>Runs of job",
        "new against old",
        "pair\"><h3>7 ",
        "old: 100",
        "new: 10<",
        "pair\"><h3>24 ",
        "Where to search",
    ];
    assert!(parts.map(place).is_sorted());
    assert_eq!((page.matches("class=\"pair\"").count(), page.matches("<img").count()), (8, 18));
    assert!(page.len() < 10_000_000 && page.contains("left out for 22 of"));
    assert!(!page.contains("against search time") && !page.contains("<ol>"));

    work.run("report job.toml -o page.html --all --compare poor old").ok();
    let page = work.read("page.html");
    assert!(page.contains("old against poor") && !page.contains("left out"));
    assert_eq!(page.matches("<img").count(), 16 + 24);
    work.run("report job.toml -o page.html --compare poor nwe").exits(2).says("`new`");
}

#[test]
fn a_report_of_some_cases_has_each_runs_figures_for_those_alone() {
    let work = Work::external("cat", "", "echo Score = $(cat \"$2\")", "");
    work.write("in/a.in", "70").write("in/b.in", "5000").write("in/c.in", "none");
    work.run("try job.toml").exits(1);
    work.run("report job.toml --only a -o page.html").ok();
    let page = work.read("page.html");
    assert!(page.contains("<td>1</td><td>0</td><td>0</td>"), "{page}");
    assert!(page.contains("<td>70</td><td>100.000%</td>") && !page.contains("5070"));
}

#[test]
fn the_report_recommends_no_more_time_for_full_marks() {
    let work = Work::external("", "", "cat \"$3\"", "protocol = 'cms'");
    work.write("out/a.out", "1.0").write("in/b.in", "").write("out/b.out", "0.5");
    work.write(
        "maps.toml",
        "task = 'disparity'\ninputs = 'map.in'\noutputs = 'out'\nx = 900\ny = 901",
    );
    work.run("gen disparity wards -o map.in").ok();
    assert_eq!(pick(&work.case("run maps.toml --steps 1"), "points optimal"), json!([20, false]));
    work.run("report job.toml maps.toml -o page.html").ok();
    let page = work.read("page.html");
    assert!(page.contains("Still open: 1 of 3") && page.contains("external/b</a>"));
}

#[test]
fn the_manuals_walk_works() {
    let work = Work::new();
    work.run("init . --external").ok();
    let manual = include_str!("../../docs/workbench.md");
    let walk = manual
        .split("```sh\n")
        .skip(1)
        .flat_map(|block| block.split("```").next().unwrap().lines());
    let mut printed = String::new();
    for line in walk.skip(1) {
        let line = line.strip_prefix("ansmith").map_or(line.into(), |rest| format!("\"$0\"{rest}"));
        printed += &work.shell(&line).ok().quiet().out;
    }
    assert!(printed.contains("untangled is better, by more than noise"), "{printed}");
    assert!(work.path("submission.zip").exists());
    assert_eq!(work.read("report.html").matches("<img").count(), 8 + 2 * 8);
}
