//! Solvers that are programs, well behaved or not.

use serde_json::json;

use crate::work::*;

/// The answer is its own score, if it is a number.
const ECHO: &str = "grep -qx '[0-9][0-9]*' \"$2\" && echo Score = $(cat \"$2\")";

/// Whether the process whose id is in this file still runs.
fn is_alive(work: &Work, name: &str) -> bool {
    let id = work.read(name);
    match std::fs::read_to_string(format!("/proc/{}/stat", id.trim())) {
        Ok(facts) => !facts.contains(") Z "),
        Err(_) => work.shell(&format!("kill -0 {id}")).status == Some(0),
    }
}

#[test]
fn the_example_runs_and_packs() {
    let work = Work::new();
    work.copy("examples/knapsack", "k");
    let cases =
        work.run("run k/knapsack.toml --steps 2000 --threads 2 --json").ok().quiet().cases();
    assert_eq!(pick(&cases[1], "case objective optimal"), json!(["small", 43, false]));
    work.run("pack k/knapsack.toml -o k.zip").ok();
    work.write("k/outputs/small.out", "1\n2\n")
        .run("status k/knapsack.toml")
        .exits(1)
        .says("1 too heavy");
}

#[test]
fn the_best_of_many_attempts_is_kept_for_either_goal() {
    for goal in ["max", "min"] {
        let work =
            Work::external("echo $1 | tee -a seen", "'{seed}'", ECHO, &format!("goal = '{goal}'"));
        let case = work.case("run job.toml --steps 5000 --threads 2");
        let mut seen =
            Vec::from_iter(work.read("seen").lines().map(|seed| seed.parse::<u64>().unwrap()));
        seen.sort();
        assert_eq!(
            (seen.len(), &case["objective"]),
            (10, &json!(seen[if goal == "min" { 0 } else { 9 }]))
        );
    }
}

#[test]
fn every_placeholder_is_one_argument_and_never_shell_text() {
    let solver =
        "cmp \"$1\" - && printf '%s\\n' \"$2\" \"$3\" \"$4\" $# \"$(cat \"$5\")\" > seen; echo 9";
    let arguments = "'{input}', '{seconds}', '--word={word}', '{case}', '{best}'";
    let work = Work::external(
        solver,
        arguments,
        ECHO,
        "attempt = '20s'\n[search]\nword = '$(touch x) {seed}'",
    );
    std::fs::rename(work.path("in/a.in"), work.path("in/a b;`touch y`.in")).unwrap();
    work.write("out/a b;`touch y`.out", "7\n").run("run job.toml --steps 1 --threads 1").ok();
    assert_eq!(work.read("seen"), "20\n--word=$(touch x) {seed}\na b;`touch y`\n5\n7\n");
    assert!(!work.path("x").exists() && !work.path("y").exists());
    Work::external("", "'{sede}'", ECHO, "")
        .run("run job.toml")
        .exits(2)
        .says("did you mean `seed`");
}

#[test]
fn a_crash_a_hang_a_flood_or_nonsense_costs_one_attempt() {
    for trouble in
        ["echo oops >&2; kill -SEGV $$", "sleep 100", "yes", "yes >&2", "echo nonsense; exit"]
    {
        let solver = format!("if mkdir once 2>/dev/null; then {trouble}; fi; echo 5");
        let work = Work::external(&solver, "", ECHO, "attempt = '2s'");
        let ran =
            work.run("run job.toml --target 5 --threads 1 --json").ok().says("an attempt failed");
        assert_eq!(ran.cases()[0]["objective"], 5, "{trouble}");
    }
}

#[test]
fn a_case_that_never_succeeds_is_given_up_with_the_end_of_its_errors() {
    let work = Work::external("seq 5000 >&2; printf 'the \\033[2Jcause' >&2; exit 3", "", ECHO, "");
    let ran = work
        .run("run job.toml --time 1h")
        .exits(1)
        .says("exit status: 3")
        .says("5000")
        .says("cause");
    assert!(ran.errors.len() < 2000);
    work.write("job.toml", work.read("job.toml").replace("'sh', 'solve'", "'./absent'"));
    work.run("run job.toml --time 1h").exits(1).says("absent cannot be started");
}

#[test]
fn an_answer_printed_before_the_limit_counts_and_no_child_outlives_the_run() {
    let solver = "trap '' TERM; sleep 100 & echo $! > child; echo 5; wait";
    let work = Work::external(solver, "", ECHO, "");
    assert_eq!(work.case("run job.toml --time 2s --threads 1")["objective"], 5);
    wait_until(|| !is_alive(&work, "child"));
}

#[test]
fn an_interruption_ends_every_child() {
    for signals in [1, 2] {
        let solver = "trap '' TERM; sleep 100 & echo $! > id; mv id child; wait";
        let work = Work::external(solver, "", ECHO, "");
        let run = work.spawn("run job.toml --threads 1");
        work.wait_for("child");
        [libc::SIGINT, libc::SIGTERM][..signals].iter().for_each(|&signal| _ = run.signal(signal));
        run.end().exits(130);
        wait_until(|| !is_alive(&work, "child"));
    }
}
