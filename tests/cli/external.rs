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

/// Each leaves a process outside the solver's group, with its id in `child`.
const ESCAPES: [&str; 3] = [
    "timeout 100 sh -c 'echo $$ > id; mv id child; exec sleep 100' &",
    "setsid sh -c 'trap \"\" TERM; sleep 100 & echo $! > id; mv id child; wait' &",
    "(env -i setsid sh -c 'sleep 100 & echo $! > id; mv id child' &);",
];

#[test]
#[cfg(target_os = "linux")]
fn a_descendant_outside_the_group_ends_with_its_attempt() {
    for escape in ESCAPES {
        let solver = format!("{escape} until [ -e child ]; do sleep 0.01; done; echo 5");
        let work = Work::external(&solver, "", ECHO, "");
        assert_eq!(work.case("run job.toml --steps 1 --threads 1")["objective"], 5);
        assert!(!is_alive(&work, "child"), "{escape}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_signal_that_can_be_caught_leaves_a_descendant() {
    use std::os::unix::process::CommandExt;
    for (escape, signal) in ESCAPES.into_iter().zip([libc::SIGQUIT, libc::SIGTERM, libc::SIGUSR1]) {
        let work = Work::external(&format!("{escape} sleep 100"), "", ECHO, "");
        let mut command = work.command("run job.toml --threads 1");
        // SAFETY: the call is safe between fork and exec. A shell's `&` leaves SIGQUIT ignored.
        unsafe { command.pre_exec(move || Ok(_ = libc::signal(signal, libc::SIG_DFL))) };
        let mut run = command.spawn().unwrap();
        work.wait_for("child");
        // SAFETY: the call touches no memory, and the child has not been reaped.
        unsafe { libc::kill(run.id() as i32, signal) };
        assert!(!run.wait().unwrap().success());
        assert!(!is_alive(&work, "child"), "{escape}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn one_attempts_end_spares_the_orphans_of_another() {
    let slow = "(setsid sh -c 'touch begun; until [ -e ended ]; do sleep 0.01; done; sleep 0.2; \
                touch done' &); until [ -e done ]; do sleep 0.01; done; echo 9";
    let quick = "until [ -e begun ]; do sleep 0.01; done; touch ended; echo 1";
    let solver = format!("if mkdir first 2>/dev/null; then {slow}; else {quick}; fi");
    let work = Work::external(&solver, "", ECHO, "attempt = '30s'");
    assert_eq!(work.case("run job.toml --steps 1 --threads 2")["objective"], 9);
}

#[test]
fn an_answer_that_an_interruption_leaves_unchecked_is_checked_by_the_next_run() {
    let checker = format!("if mkdir checking 2>/dev/null; then sleep 100; fi; {ECHO}");
    for command in ["run", "try"] {
        let work = Work::external("[ -e checking ] || echo 8", "", &checker, "checker_time = '1m'");
        let run = work.spawn(&format!("{command} job.toml --threads 1"));
        work.wait_for("checking");
        run.signal(libc::SIGTERM);
        run.end().exits(130);
        assert_eq!(work.case("run job.toml --time 0")["objective"], 8, "{command}");
    }
}

#[test]
fn a_script_that_cannot_run_is_told_why() {
    for (command, script, mode, cause) in [
        ("'./solve'", "#!/bin/sh\r\necho 5\r\n", "+x", "solve has Windows line ends"),
        ("'./solve'", "#!/usr/bin/env sh\r\necho 5\r\n", "+x", "solve has Windows line ends"),
        ("'sh', 'solve'", "if true; then\r\necho 5\r\nfi\r\n", "-x", "solve has Windows line ends"),
        ("'./solve'", "#!/no/such/python\n", "+x", "\"#!/no/such/python\" is missing"),
        ("'./solve'", "#!/bin/sh\necho 5\n", "-x", "chmod +x solve"),
        ("'solve'", "#!/bin/sh\necho 5\n", "+x", "write ./solve"),
    ] {
        let work = Work::external(script, "", ECHO, "");
        work.write("job.toml", work.read("job.toml").replace("'sh', 'solve'", command));
        work.shell(&format!("chmod {mode} solve")).ok();
        let ran = work.run("run job.toml").exits(1).says(cause);
        assert!(!ran.errors.contains("ansmith-scratch-"), "{}", ran.errors);
    }
    let work = Work::external("", "", "if true; then\r\necho Score = 5\r\nfi\r\n", "");
    work.write("out/a.out", "5")
        .run("status job.toml")
        .exits(1)
        .says("check has Windows line ends");
}
