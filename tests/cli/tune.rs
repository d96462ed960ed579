//! Tuning, on external tasks whose best setting is known.

use serde_json::json;

use crate::work::*;

const ECHO: &str = "echo Score = $(cat \"$2\")";
const TABLES: &str = "goal = 'min'\nattempt = '5s'\n\n[search] # mine\nn   = 5 # the knob\nm = 1\n\n[tune]\nn = [1, 99]\n";

#[test]
fn a_real_gain_is_found_written_and_its_answer_stored() {
    let work = Work::external(
        "echo $((($1 - 60) * ($1 - 60) + $2 % 3))",
        "'{n}', '{seed}', '{m}'",
        ECHO,
        &TABLES.replace("[1, 99]", "[5, 30, 55, 58, 60, 62, 70, 99]"),
    );
    let before = work.read("job.toml");
    let verdict = work.run("tune job.toml --trials 120 --write --json").ok().json();
    let winner = number(&verdict["winner"]["n"]);
    assert!(verdict["noise"] == false && verdict["losses"] == 0 && winner == 60., "{verdict}");
    assert_eq!(work.read("job.toml"), before.replace("= 5 #", &format!("= {winner} #")));
    let ranked = verdict["candidates"].as_array().unwrap();
    assert_eq!((ranked.len(), &ranked[0]["settings"]["n"]), (8, &json!(60)));
    assert!(number(&verdict["trials"]) <= 120.);
    let figures = &verdict["cases"][0];
    assert!(number(&figures["current"]["objective"]) >= 55. * 55.);
    assert!(number(&figures["winner"]["objective"]) <= 2.);
    let stored = work.case("status job.toml");
    assert_eq!(number(&stored["objective"]), number(&stored["seed"]) % 3.);
}

#[test]
fn a_setting_that_changes_nothing_is_called_noise_and_not_written() {
    let work = Work::external("echo $2", "'{n}', '{seed}', '{m}'", ECHO, TABLES);
    let before = work.read("job.toml");
    work.run("tune job.toml --trials 40 --write")
        .ok()
        .prints("noise")
        .prints("won 0 trials, lost 0");
    assert_eq!(work.read("job.toml"), before);
}

/// Ten cases that hold 0 to 9. The solver prints `formula` of its case `n` and its setting `$1`.
fn ten_cases(goal: &str, choices: &str, formula: &str) -> Work {
    let tables = format!("goal = '{goal}'\n[search]\nk = 'safe'\n[tune]\nk = ['safe', {choices}]");
    let work = Work::external(&format!("read n; {formula}"), "'{k}'", ECHO, &tables);
    std::fs::remove_file(work.path("in/a.in")).unwrap();
    (0..10).for_each(|case| _ = work.write(&format!("in/{case}.in"), format!("{case}\n")));
    work
}

#[test]
fn a_setting_that_mostly_wins_but_is_worse_on_average_is_not_written() {
    for (goal, mostly, seldom) in [
        ("max", 1001, "echo 500"),
        ("max", 1050, "exit 1"),
        ("min", 999, "echo 2000"),
        ("min", 950, "exit 1"),
    ] {
        let risky = format!("if [ $n = 3 ]; then {seldom}; else echo {mostly}; fi");
        let formula = format!("if [ $1 = safe ]; then echo 1000; else {risky}; fi");
        for score in ["relative", "total", "log"] {
            let work = ten_cases(goal, "'risky'", &formula);
            let result = work
                .run(&format!("tune job.toml --trials 80 --score {score} --write --json"))
                .ok()
                .json();
            assert!(number(&result["wins"]) > 4. * number(&result["losses"]), "{result}");
            assert_eq!(pick(&result, "winner written"), json!([{"k": "safe"}, false]));
        }
    }
}

#[test]
fn a_rare_loss_that_only_the_search_has_met_keeps_a_setting_out() {
    let formula = "[ $1 = safe ] && echo 1000 || echo $((n % 10 == 3 ? 500 : 1001))";
    let losses = Vec::from_iter((1..=8).map(|seed| {
        let work = ten_cases("max", "'risky'", formula);
        (10..30).for_each(|case| _ = work.write(&format!("in/{case}.in"), format!("{case}\n")));
        let tune = format!("tune job.toml --trials 60 --threads 1 --seed {seed} --write --json");
        let result = work.run(&tune).ok().json();
        assert_eq!(pick(&result, "winner written"), json!([{"k": "safe"}, false]));
        number(&result["losses"])
    }));
    assert!(losses.contains(&0.), "{losses:?}");
}

#[test]
fn a_true_gain_is_preferred_to_a_setting_that_wins_more_cases() {
    let formula =
        "case $1 in safe) echo 1000;; good) echo 1005;; *) echo $((n == 3 ? 100 : 1010));; esac";
    let work = ten_cases("max", "'risky', 'good'", formula);
    let ran = work.run("tune job.toml --trials 150 --write").ok();
    ran.prints("99.554% against 99.059%").prints("The challenger is better");
    assert!(work.read("job.toml").contains("k = \"good\""));
}

#[test]
fn the_kind_of_score_decides_between_small_cases_and_large() {
    // `small` doubles nine cases of 10, and `large` adds a half to the one of 10,000.
    let formula = "case $1$n in small[1-9]) echo 20;; large0) echo 15000;; *0) echo 10000;; *) echo 10;; esac";
    for (score, winner, current, best) in [
        ("relative", "small", 0.5167, 0.9667),
        ("total", "large", 10090., 15090.),
        ("log", "small", 29.9336, 36.1719),
    ] {
        let work = ten_cases("max", "'small', 'large'", formula);
        let result =
            work.run(&format!("tune job.toml --trials 160 --score {score} --json")).ok().json();
        assert_eq!(result["winner"]["k"], winner);
        for (key, expected) in [("current_score", current), ("challenger_score", best)] {
            assert!((number(&result[key]) - expected).abs() < 1e-3, "{key} of {result}");
        }
    }
}

#[test]
fn the_report_plots_and_lists_the_last_tunings_candidates() {
    let work = ten_cases("max", "'<b>'", "[ $1 = safe ] && echo 50 || echo 100");
    work.run("tune job.toml --trials 40").ok();
    work.run("report job.toml -o page.html").ok();
    let page = work.read("page.html");
    assert_eq!(page.matches("<circle class=\"candidate\"").count(), 2);
    assert!(page.contains("<td>\"safe\"</td><td>50.000%</td>") && !page.contains("<b>"));
}

#[test]
fn the_trials_of_a_stored_tuning_of_each_format_still_count() {
    for (fixture, config, trials, candidates, best) in [
        ("format-1", "external", 72, 8, json!({"bonus": 9})),
        ("tuning-2", "job", 60, 9, json!({"n": 7})),
    ] {
        let work = Work::new();
        work.copy(&format!("tests/fixtures/{fixture}"), "old");
        let ran = work.run(&format!("tune old/{config}.toml --trials 0 --json")).ok().quiet();
        let result = ran.says("resuming").json();
        assert_eq!(pick(&result, "trials winner"), json!([trials, best]));
        assert_eq!(result["candidates"].as_array().unwrap().len(), candidates);
    }
}

#[test]
fn an_interrupted_tuning_resumes() {
    let work = Work::external("sleep 0.02; echo $1", "'{n}', '{m}'", ECHO, TABLES);
    let run = work.spawn("tune job.toml --time 1h");
    let trials = || number(&work.json("out/.ansmith/job.tune")["trials"]);
    wait_until(|| work.path("out/.ansmith/job.tune").exists() && trials() > 0.);
    run.signal(libc::SIGINT);
    run.end().exits(130);
    let had = trials();
    let ran = work.run("tune job.toml --time 1s --json").ok().says(&format!("after {had} trials"));
    assert!(number(&ran.json()["trials"]) >= had);
    assert!(!work.run("tune job.toml --time 0").ok().errors.contains("resuming"));
}

#[test]
fn the_shipped_ranges_can_be_tuned() {
    let work = Work::samples();
    work.run("gen disparity wards -o inputs/disparity/map.in").ok();
    work.run("tune configs/disparity.toml --time 2s").ok().quiet().prints("winner");
    work.run("tune configs/sports.toml --time 2s").ok().quiet().prints("noise");
    work.run("tune configs/island.toml --time 2s").exits(2).says("nothing to tune");
}

#[test]
fn each_case_is_tuned_apart_and_written_into_its_own_table() {
    let tables =
        TABLES.replace("[1, 99]", "[5, 20, 40, 60]") + "\n[case.b] # the big one\nsearch.n = 20\n";
    let solver = "read best; echo $((($1 - best) * ($1 - best)))";
    let work = Work::external(solver, "'{n}', '{m}'", ECHO, &tables);
    work.write("in/a.in", "40\n").write("in/b.in", "60\n").write("in/c d.in", "5\n");
    let before = work.read("job.toml");
    let cases = work.run("tune job.toml --per-case --trials 150 --write --json").ok().cases();
    let found = cases.iter().map(|case| (&case["current"]["n"], case["written"] == true));
    assert_eq!(Vec::from_iter(found), [(&5.into(), true), (&20.into(), true), (&5.into(), false)]);
    let expected = before.replace("search.n = 20", "search.n = 60") + "\n[case.a.search]\nn = 40\n";
    assert_eq!(work.read("job.toml"), expected);
    assert_eq!(work.run("try job.toml --json").ok().json()["total"], 0);
}

#[test]
fn of_several_solvers_with_a_parameter_one_must_be_chosen() {
    let other = "[solvers.other]\ncommand = ['sh', '-c', 'echo 7', '{n}']";
    let work = Work::external("echo 3", "'{n}', '{m}'", ECHO, &format!("{TABLES}{other}"));
    work.run("tune job.toml --time 1s").exits(2).says("--solver: solver, other");
    work.run("tune job.toml --trials 20 --solver other").ok();
    assert_eq!(work.case("status job.toml")["solver"], "other");
}
