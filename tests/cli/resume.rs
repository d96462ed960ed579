//! Budgets, fresh streams and repeatable searches.

use serde_json::json;

use crate::work::*;

fn searches(work: &Work) -> f64 {
    number(&work.json("out/.ansmith/map.json")["searches"])
}

#[test]
fn a_run_is_up_to_date_until_it_gets_more_time() {
    let work = Work::endless();
    let mut last = work.case("run job.toml");
    for same in ["", "--time 100ms", "--seed 1"] {
        let again = work.case(&format!("run job.toml {same}"));
        assert_eq!(pick(&again, "state seconds"), json!(["up-to-date", last["seconds"]]));
    }
    for (count, more) in (2..).zip(["--more 100ms", "--seed 2", "--seed 2 --fresh", ""]) {
        let next = work.case(&format!("run job.toml {more}"));
        assert_eq!(
            (searches(&work), &next["before"]),
            (f64::from(count), &last["objective"]),
            "{more}"
        );
        assert!(number(&next["seconds"]) > number(&last["seconds"]));
        assert!(number(&next["objective"]) <= number(&last["objective"]));
        last = next;
    }
    assert_eq!(
        work.configure("disparity", "time = '1h'").case("status job.toml")["state"],
        "unfinished"
    );
}

#[test]
fn a_changed_parameter_starts_the_budget_again() {
    let work = Work::external("echo $1", "'{n}'", "echo Score = $(cat \"$2\")", "[search]\nn = 5");
    for (set, state, objective) in
        [("5", "improved", 5), ("5", "up-to-date", 5), ("3", "unchanged", 5), ("8", "improved", 8)]
    {
        let case = work.case(&format!("run job.toml --steps 1 --set n={set}"));
        assert_eq!(pick(&case, "state objective"), json!([state, objective]));
    }
}

#[test]
fn a_proof_or_a_target_ends_the_case_and_a_deleted_answer_is_made_again() {
    let work = Work::job("sports", "time = '1h'");
    assert_eq!(work.write("in/a.in", SPORTS).case("run job.toml")["optimal"], true);
    assert_eq!(
        pick(&work.case("run job.toml --more 1h"), "state optimal"),
        json!(["up-to-date", true])
    );
    std::fs::remove_file(work.path("out/a.out")).unwrap();
    assert_eq!(work.case("status job.toml")["state"], "missing");
    assert_eq!(pick(&work.case("run job.toml"), "state objective"), json!(["improved", 3]));

    let work = Work::endless();
    work.configure("disparity", "time = '1h'\ntarget = 50").run("run job.toml").ok();
    assert_eq!(work.case("run job.toml")["state"], "up-to-date");
}

#[test]
fn resumed_runs_and_other_seeds_share_no_seed_of_an_attempt() {
    let work = Work::external("echo $1 >> seeds", "'{seed}'", "echo Score = 1", "attempt = '10s'");
    for flags in ["--steps 3000", "--steps 6000", "--steps 3000 --seed 2"] {
        work.run(&format!("run job.toml --threads 2 {flags}")).ok();
    }
    let seeds = work.read("seeds");
    assert_eq!(
        (seeds.lines().count(), std::collections::HashSet::<_>::from_iter(seeds.lines()).len()),
        (18, 18)
    );
}

#[test]
fn steps_repeat_exactly_on_a_loaded_machine() {
    let work = Work::endless();
    work.run("gen sports binary -o binary.in").ok();
    for (task, input) in [("disparity", "in/map.in"), ("sports", "binary.in")] {
        let solve = |seed: u32| {
            work.spawn(&format!("solve {task} {input} --steps 15 --threads 3 --seed {seed}"))
        };
        let [a, b, c, other] = [1, 1, 1, 2].map(solve).map(|run| run.end().ok().out);
        assert!(a == b && a == c && (a != other || task == "sports"), "{task}");
    }
    work.run("run job.toml --steps 15 --threads 3").ok();
    assert_eq!(
        work.read("out/map.out"),
        work.run("solve disparity in/map.in --steps 15 --threads 3").out
    );
}

#[test]
fn the_history_tells_of_each_improvement() {
    let work = Work::endless();
    let case = work.case("run job.toml --steps 30 --seed 7");
    let history = work.json("out/.ansmith/map.json")["history"].as_array().unwrap().clone();
    assert!(
        history.len() > 1 && history.iter().all(|step| step["seed"] == 7 && step["method"] != "")
    );
    assert!(history.is_sorted_by_key(|step| number(&step["seconds"])));
    let (top, bottom) = history.last().unwrap()["value"].as_str().unwrap().split_once('/').unwrap();
    assert_eq!(
        top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap(),
        number(&case["objective"])
    );
}

#[test]
fn cores_that_a_finished_case_frees_go_to_the_one_that_is_left() {
    // Case b succeeds only once two of its attempts have run at the same time.
    let solver = "[ $1 = a ] || { touch started.$2; until [ $(ls started.* | wc -l) -ge 2 ]; do sleep 0.05; done; }";
    let work = Work::external(solver, "'{case}', '{seed}'", "echo ok >&2", "protocol = 'testlib'");
    let cases = work.write("in/b.in", "").run("run job.toml --threads 2 --json").ok().cases();
    assert!(cases.iter().all(|case| case["valid"] == true));
    assert!(work.list("").iter().filter(|name| name.starts_with("started")).count() >= 2);
}
