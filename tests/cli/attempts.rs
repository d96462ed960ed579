//! What a `try` keeps of each attempt, and the commands that open it.

use serde_json::{Value as Json, json};

use crate::work::*;
use crate::workbench::{numbered, runs, try_with};

fn show(work: &Work, words: &str) -> Json {
    work.run(&format!("show {words} --json")).ok().json()
}

fn kept(work: &Work, shown: &Json, key: &str) -> String {
    work.read(shown[key].as_str().unwrap())
}

#[test]
fn each_attempt_keeps_its_answer_log_message_and_status() {
    let work = numbered(2, "features = ['N']");
    work.write(
        "check",
        "read n < \"$2\"; echo '[DATA] kind = odd' >&2; seq -f 'line %g' 200 >&2; echo $n",
    );
    work.write("solve", "read n; echo 9; echo '[DATA] heat = 1.5' >&2; exit $((3 * n - 3))");
    let seed = work.run("try --label first --json").ok().cases()[1]["seed"].to_string();
    try_with(&work, "5", "second");
    let shown = show(&work, "job.toml 2 first");
    assert_eq!(pick(&shown, "score status failure"), json!([9, 3, "crashed"]));
    assert_eq!(shown["command"], json!(["sh", "solve", seed]));
    assert_eq!(shown["data"], json!({"N": 2, "heat": 1.5, "kind": "odd"}));
    assert_eq!(
        [kept(&work, &shown, "answer"), kept(&work, &shown, "log")],
        ["9\n", "[DATA] heat = 1.5\n"]
    );
    assert_eq!(shown["message"].as_str().unwrap().lines().count(), 202);

    let latest = show(&work, "in/2.in");
    assert_eq!((kept(&work, &latest, "answer"), &latest["log"]), ("5\n".into(), &Json::Null));
    work.run("show 2 1")
        .ok()
        .prints("but its answer counts")
        .prints("line 200")
        .prints("heat = 1.5");
    work.run("show 2 --solver main 1").ok();
    work.run("show job.toml 2 1 1").exits(2).says("too many");
    work.run("show 3").exits(2).says("unknown case `3`");
    work.run("try --only 1").ok();
    assert_eq!(show(&work, "2")["run"], 2);
    work.run("show 2 3").exits(2).says("no attempt at `2`");
}

#[test]
fn runs_of_both_formats_open_whole() {
    let work = Work::new();
    work.copy("tests/fixtures/runs-2", "two").copy("tests/fixtures/format-2", "one");
    let shown = show(&work, "two/job.toml a first");
    let expected = json!([15, 4, "15", ["GAIN=5", "sh", "solve"], {"N": 3, "steps": 2}]);
    assert_eq!(pick(&shown, "score status message command data"), expected);
    assert_eq!(
        [kept(&work, &shown, "answer"), kept(&work, &shown, "log")],
        ["15\n", "[DATA] steps = 2\n"]
    );
    assert_eq!(work.run("replay two/job.toml a first").ok().out, "8\n");
    work.run("compare two/job.toml").ok().quiet().prints("Changed: solve, gain 5 → 1.");
    work.run("checkout two/job.toml first old").ok();
    assert!(work.read("old/solve").ends_with("exit 4\n"));

    // Format 1 kept scores and seeds alone.
    let recorded = &work.json("one/outputs/external/.ansmith/runs/external/1.json")["cases"][0];
    let shown = show(&work, "one/external.toml a 1");
    assert_eq!(pick(&shown, "seed answer status"), json!([recorded["seed"], null, null]));
    assert_eq!(shown["score"].to_string(), recorded["score"].as_str().unwrap());
    work.run("checkout one/external.toml 1 older").exits(2).says("kept no sources");
    work.run("replay one/external.toml a 1").ok();
    work.run("try one/external.toml").ok().quiet();
    let compared = work.run("compare one/external.toml 1 3 --json").ok().quiet().json();
    assert_eq!(
        (compared["cases"].as_array().unwrap().len(), &compared["left_out"]),
        (2, &json!(0))
    );
}

#[test]
fn an_answer_that_an_interruption_left_is_not_overlooked_and_an_edit_is_undone() {
    let work = numbered(2, "");
    work.write("out/.ansmith/1.unchecked-1", "50\n");
    assert_eq!(try_with(&work, "7", "first")["cases"][0]["best"], 50);
    work.write("out/2.out", "1\n").run("pack -o a.zip").ok().says("is back");
    try_with(&work, "9", "second");
    assert_eq!(kept(&work, &show(&work, "2 first"), "answer"), "7\n");
}

#[test]
fn past_the_limit_the_oldest_runs_lose_their_files_and_keep_their_scores() {
    let work = numbered(1, "");
    work.write("job.toml", format!("kept_megabytes = 1\n{}", work.read("job.toml")));
    work.write("solve", "echo 7; head -c 400000 /dev/zero");
    (0..3).for_each(|_| _ = work.run("try").ok());
    assert_eq!(work.list("out/.ansmith/attempts/job"), ["2", "3"]);
    let oldest = work.run("show 1 1 --json").ok().says("kept_megabytes").json();
    assert_eq!(pick(&oldest, "score status answer"), json!([7, 0, null]));
    // The latest try stays, however large.
    work.write("solve", "echo 7; head -c 2000000 /dev/zero").run("try").ok();
    assert_eq!(work.list("out/.ansmith/attempts/job"), ["4"]);
    work.run("checkout 1 old").ok();
}

#[test]
fn a_replay_gives_todays_solver_the_old_seed_parameters_and_start_and_records_nothing() {
    let command = "command = ['sh', 'solve', '{seed}', '{best}']\nenv = { HEAT = '{heat}' }";
    let work = crate::solvers::contest(&format!("[solvers.main]\n{command}\n[search]\nheat = 1"));
    work.write("out/a.out", "3\n").write("solve", "echo $HEAT");
    let tried = work.case("try --set heat=40 --seed 5");
    assert_eq!((&tried["objective"], &work.case("try")["objective"]), (&json!(40), &json!(1)));
    work.write("solve", "echo $((HEAT + 1)); echo $1; cat \"$2\"; echo note >&2");
    work.shell("cp -R out before").ok();
    let replayed = work.run("replay a 1").ok().says("note").says("score 41").says("had 40");
    assert_eq!(replayed.out, format!("41\n{}\n3\n", tried["seed"]));
    let debugged = work.write("debug", "echo under; \"$@\"; exit 7").run("replay a 1 -- sh debug");
    assert_eq!(debugged.exits(7).out, format!("under\n{}", replayed.out));
    work.write("solve", "echo 5; kill -SEGV $$").run("replay a").exits(1).says("SIGSEGV");
    work.shell("diff -r out before").ok();
}

#[test]
fn a_replay_has_no_limit_and_stays_in_the_terminals_process_group() {
    let work = numbered(1, "attempt = '20ms'");
    work.write("solve", "sleep 0.2; cut -d ' ' -f 5 /proc/$$/stat").run("try").exits(1);
    // SAFETY: the call touches no memory.
    let group = unsafe { libc::getpgrp() };
    let replayed = work.run("replay 1");
    assert!(!cfg!(target_os = "linux") || replayed.ok().out == format!("{group}\n"));
}

#[test]
fn checkout_brings_back_each_version_and_replaces_nothing_that_would_be_lost() {
    let work = Work::new();
    let config = "task = 'external'\ninputs = '../in/*'\noutputs = '../out'
        [external]\nchecker = ['sh', '-c', 'cat \"$2\"', '-']
        [solvers.main]\ncommand = ['../bin/run']\nsources = ['../lib', 'n.txt']";
    work.write("configs/job.toml", config).write("in/a", "").write("configs/n.txt", "0");
    work.write("bin/run", "#!/bin/sh\ncat ../lib/deep/value").shell("chmod +x bin/run").ok();
    for value in ["1", "2", "2"] {
        work.write("lib/deep/value", value).run("try").ok();
    }
    assert_eq!(work.list("out/.ansmith/sources").len(), 4);
    work.run("checkout configs/job.toml 1 old").ok().prints("old/lib/deep/value");
    assert_eq!(work.list("old"), ["bin", "configs", "lib"]);
    assert_eq!(work.shell("cd old/configs && ../bin/run").ok().out, "1");
    work.run("checkout latest").ok();
    assert_eq!(work.read("latest/lib/deep/value"), "2");
    work.run("checkout 1").exits(2).says("DIR is missing");

    work.write("configs/n.txt", "never tried").run("checkout 1 .").exits(1).says("n.txt");
    assert_eq!(work.read("lib/deep/value"), "2");
    work.run("try").ok();
    work.run("checkout 1 .").ok();
    assert_eq!([work.read("lib/deep/value"), work.read("configs/n.txt")], ["1", "0"]);
}

#[test]
fn runs_says_what_differs_and_a_literal_argument_or_variable_makes_a_new_version() {
    let work = numbered(1, "");
    let edit =
        |old, new| work.write("job.toml", work.read("job.toml").replace(old, new)).run("try").ok();
    work.write("solve", "echo $2");
    edit("'{seed}']", "'{seed}', '150']");
    edit("150", "200");
    edit("'200']", "'200']\nenv = { MODE = 'fast' }");
    work.write("solve", "echo $2 # edited").run("try").ok();
    work.run("try --seed 2").ok();
    let differences = json!([
        [[]],
        [["the arguments `150` → `200`"]],
        [["MODE unset → fast"]],
        [["solve"]],
        [["the seeds"]]
    ]);
    assert_eq!(runs(&work, "differences"), differences);
    let mut versions = runs(&work, "version").as_array().unwrap().clone();
    versions.dedup();
    assert_eq!(versions.len(), 4);
    work.run("runs").ok().prints("changed: the arguments `150` → `200`");
    work.run("compare 1 4").ok().prints("Changed: solve, the arguments");
}

#[test]
fn a_variable_is_a_parameter_like_any_other_and_a_new_one_gives_time_again() {
    let tables = "[solvers.main]\ncommand = ['sh', '-c', 'echo $A$B; test -n \"$PATH\"']
        env = { A = '{a}', B = 1 }\nonce = true\n[search]\na = 2";
    let work = crate::solvers::contest(tables);
    assert_eq!(work.run("run --json").ok().quiet().cases()[0]["objective"], 21);
    work.write("job.toml", work.read("job.toml").replace("B = 1", "B = 5"));
    assert_eq!(work.case("run")["objective"], 25);
    work.write("job.toml", work.read("job.toml").replace("{a}", "{b}"));
    work.run("run").exits(2).says("unknown placeholder `b`");
}

#[test]
fn compare_groups_by_a_feature_and_names_the_one_that_explains_the_change() {
    let work = numbered(60, "");
    let solver = |loss: &str| {
        format!("read n; echo \"[DATA] odd = $((n % 2))\" >&2; echo $((100 + {loss}))")
    };
    work.write("solve", solver("0")).run("try").ok();
    work.write("solve", solver("(n > 48 ? -20 : 1)")).run("try").ok();
    assert_eq!(work.run("compare --json").ok().json()["explanation"], Json::Null);
    // Runs that are older than the config's features have them too.
    work.write(
        "job.toml",
        work.read("job.toml").replace("[external]", "[external]\nfeatures = ['N']"),
    );
    let compared =
        work.run("compare").ok().prints("depends on N").prints("49 to 60").prints("50 more");
    assert!(compared.out.lines().count() < 30, "{}", compared.out);
    assert!(work.run("compare --all").ok().out.lines().count() > 60);
    let groups = |name| {
        let json = work.run(&format!("compare 1 2 --by {name} --json")).ok().json();
        let keys = "least most cases wins losses";
        Json::from_iter(json["groups"].as_array().unwrap().iter().map(|group| pick(group, keys)))
    };
    assert_eq!(groups("odd"), json!([[0, 0, 30, 24, 6], [1, 1, 30, 24, 6]]));
    assert_eq!(
        (&groups("N")[0], &groups("N")[4]),
        (&json!([1, 12, 12, 12, 0]), &json!([49, 60, 12, 0, 12]))
    );
    work.run("compare --by n").exits(2).says("did you mean `N`");
}

#[test]
fn a_crash_after_a_valid_answer_is_told_everywhere_and_fails_a_strict_judge() {
    for ending in ["kill -SEGV $$", "exit 3"] {
        let work = numbered(1, "");
        work.write("solve", format!("echo 5; echo oops >&2; {ending}"));
        work.run("try").ok().prints("new best, crashed").prints("1 crashed, but").says("oops");
        work.run("runs").ok().prints("1 crashed");
        work.run("run --steps 1 --threads 1")
            .ok()
            .says("crashed, but its answer counts")
            .prints("1 crashed");
    }
    let work = numbered(3, "strict = true\nattempt = '1s'");
    work.write(
        "solve",
        "read n; echo 5; case $n in 1) kill -SEGV $$;; 2) exit 3;; 3) sleep 100;; esac",
    );
    let cases = work.run("try --json --threads 3").exits(1).cases();
    let ends = Json::from_iter(cases.iter().map(|case| pick(case, "valid failure")));
    assert_eq!(ends, json!([[false, "crashed"], [false, "crashed"], [false, "timed-out"]]));
    assert_eq!(pick(&show(&work, "1"), "status score"), json!([139, null]));
    assert_eq!(kept(&work, &show(&work, "1"), "answer"), "5\n");
    work.run("run --only 1 --steps 1").exits(1);
    assert_eq!(work.list("out"), [".ansmith"]);
}

#[test]
fn no_label_hides_a_run() {
    let work = numbered(1, "");
    for (score, label) in [("10", "a"), ("20", "1"), ("30", "1:main"), ("40", "150")] {
        try_with(&work, score, label);
    }
    let scores = ["1", "1:main", "2", "3:main", "150"]
        .map(|run| show(&work, &format!("1 {run}"))["score"].clone());
    assert_eq!(json!(scores), json!([10, 10, 20, 30, 40]));
    work.run("compare 1 2")
        .ok()
        .says("the run with that label is run 2")
        .prints("Against a, run 2 wins 1");
}

#[test]
fn the_scores_of_an_earlier_checker_are_marked_and_its_inputs_have_not_changed() {
    let work = numbered(2, "");
    let marks = || runs(&work, "earlier_checker outdated");
    try_with(&work, "4", "first");
    assert_eq!(marks(), json!([[0, 0]]));
    work.write("check", "echo 0.5").run("try").ok().prints("an earlier checker judged 2");
    assert_eq!(marks(), json!([[2, 0], [0, 0]]));
    work.write(
        "job.toml",
        work.read("job.toml").replace("[external]", "[external]\nprotocol = 'cms'"),
    );
    assert_eq!(marks(), json!([[2, 0], [2, 0]]));
    let table = work.run("runs").ok().prints("8*").prints("2 judged by an earlier checker").out;
    assert!(!table.contains("inputs"), "{table}");
    work.run("compare").ok().prints("The checker changed between the two");
    work.write("in/1.in", "new");
    assert_eq!(marks(), json!([[1, 1], [1, 1]]));
}

#[test]
fn an_interrupted_try_prints_the_table_so_far_even_while_a_checker_runs_on() {
    for (solver, checker) in [
        ("[ $n = 1 ] || { : > began; sleep 100; }", ""),
        ("", "[ $n = 1 ] || { : > began; sleep 100; }"),
    ] {
        let work = numbered(3, "");
        work.write("solve", format!("read n; {solver}\necho 77"));
        work.write("check", format!("read n < \"$1\"; {checker}\ncat \"$2\""));
        let run = work.spawn("try --threads 1 --time 1m");
        work.wait_for("began");
        run.signal(libc::SIGINT);
        run.end().exits(130).prints("77").prints("1 of 1 valid").says("not recorded");
        assert_eq!((runs(&work, "label"), work.read("out/1.out")), (json!([]), "77\n".into()));
    }
}

#[test]
fn the_config_can_be_left_out_only_where_there_is_one() {
    let work = numbered(1, "");
    work.write("solve", "echo 1").write("Cargo.toml", "[package]").run("try").ok();
    work.write("other.toml", work.read("job.toml"));
    for command in [
        "try",
        "runs",
        "compare 1 2",
        "show 1",
        "replay 1",
        "checkout 1 old",
        "pack -o a.zip",
        "tune --time 1s",
    ] {
        work.run(command).exits(2).says("name one: job.toml, other.toml");
    }
}

#[test]
fn what_a_killed_try_leaves_is_swept_and_nothing_else() {
    let work = crate::solvers::contest("solver = ['sh', 'solve', '{output}']");
    let start = |script: &str| {
        work.write("solve", script)
            .command("try --time 1m")
            .env("TMPDIR", work.path("tmp"))
            .spawn()
            .unwrap()
    };
    let finish = || assert!(start("echo 1 > \"$1\"").wait().unwrap().success());
    work.write("tmp/ansmith-scratch-mine/notes", "");
    let mut killed = start(": > began; exec sleep 100");
    work.wait_for("began");
    let in_use = work.list("tmp");
    finish();
    assert!(in_use.len() == 3 && work.list("tmp") == in_use, "{in_use:?}");
    killed.kill().and(killed.wait()).unwrap();
    finish();
    assert_eq!(work.list("tmp"), ["ansmith-scratch-mine"]);
    assert_eq!(work.list("out/.ansmith/attempts/job"), ["1", "2"]);
}

#[test]
fn a_traceback_behind_a_wrapper_names_the_real_file() {
    let work = crate::solvers::contest("solver = ['env', 'sh', 'my.sh']");
    // Python puts the working folder before a relative path, and leaves it at that.
    work.write("my.sh", "echo \"File $(pwd -P)/$0\" >&2; exit 1");
    // A folder with spaces in its name is reached in another way.
    let plain = tempfile::tempdir().unwrap();
    let plain = plain.path().canonicalize().unwrap().display().to_string();
    let tried = work.shell(&format!("cp -R . '{plain}' && cd '{plain}' && \"$0\" try"));
    tried.exits(1).says(&format!("File {plain}/my.sh\n"));
    work.run("try").exits(1).says("File my.sh\n");
}
