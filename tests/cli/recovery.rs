//! The best answer outlasts edits, fickle checkers and careless flags.

use std::fs;

use serde_json::json;

use crate::work::*;

const BEST: &str = "1\n1\n2\n3\n";
const POOR: &str = "1\n2\n1\n3\n";

/// A job whose solver answers 1, and whose stored answer is 9. The checker rejects that one as
/// often as there are lines in `refusals`.
fn fickle(refusals: usize, refusal: &str) -> Work {
    let checker = format!(
        "n=$(cat \"$2\")
        if [ $n = 9 ] && [ -s refusals ]; then sed -i 1d refusals; {refusal}; fi
        echo Score = $n"
    );
    let work = Work::external("echo 1", "", &checker, "");
    work.write("out/a.out", "9\n").run("run job.toml --steps 1 --threads 1").ok();
    work.write("refusals", "no\n".repeat(refusals));
    work
}

#[test]
fn one_verdict_demotes_no_stored_answer() {
    for refusal in ["exit 1", "exit 101", "echo Score = 0; exit"] {
        let work = fickle(1, refusal);
        work.run("run job.toml --steps 1 --seed 2").ok().quiet();
        assert_eq!((work.read("out/a.out"), work.list("out").len()), ("9\n".into(), 2));
    }
}

#[test]
fn an_answer_that_was_set_aside_comes_back_when_it_passes() {
    for command in ["run job.toml --steps 1 --seed 2", "pack job.toml -o a.zip"] {
        let work = fickle(100, "exit 1");
        work.run("run job.toml --steps 1 --seed 2").ok().says("set aside as out/a.out.invalid-1");
        assert_eq!(work.read("out/a.out"), "1\n");
        work.write("refusals", "").run(command).ok().says("a.out.invalid-1 passes now");
        assert_eq!((work.read("out/a.out"), work.list("out").len()), ("9\n".into(), 2));
    }
}

const LAX: &str = "echo Score = $(cat \"$2\")";

/// Checkers that find out that an answer over 500 is illegal.
const STRICT: [&str; 2] = [
    "[ $(cat \"$2\") -le 500 ] && echo Score = $(cat \"$2\")",
    "n=$(cat \"$2\"); echo Score = $((n > 500 ? 0 : n))",
];

/// Gives the solver a version for each answer, in turn.
fn with_versions(command: &str, answers: impl IntoIterator<Item = u32>) -> Work {
    let work = Work::external("", "", LAX, "");
    for answer in answers {
        work.write("solve", format!("echo {answer}")).run(command).ok().quiet();
    }
    work
}

#[test]
fn the_best_answer_that_passes_a_mended_checker_comes_back() {
    let commands = ["run job.toml --steps 1", "pack job.toml -o a.zip", "merge job.toml in"];
    for (command, strict) in commands.into_iter().flat_map(|one| STRICT.map(|other| (one, other))) {
        let work = with_versions("run job.toml --steps 1", [50, 100, 998, 999]);
        work.write("check", strict).run(command).says("earlier answer that passes is back (100)");
        let case = work.run("status job.toml --json").ok().quiet().cases().remove(0);
        assert_eq!(pick(&case, "objective solver"), json!([100, "solver"]), "{command}");
        // And so it is the other way, if the first checker was right after all.
        work.write("check", LAX).run("pack job.toml -o a.zip").ok();
        assert_eq!(work.read("out/a.out"), "999\n");
    }
}

#[test]
fn a_versions_best_comes_back_although_it_was_never_stored() {
    for command in ["run job.toml --steps 1", "try job.toml"] {
        let work = with_versions(command, [100, 999, 400, 300]);
        work.write("check", STRICT[0]).run("status job.toml").exits(1).says("brings back");
        work.run("pack job.toml -o a.zip").ok();
        assert_eq!(work.read("out/a.out"), "400\n");
    }
}

#[test]
fn a_best_that_was_replaced_by_hand_or_by_a_merge_comes_back() {
    let work = with_versions("run job.toml --steps 1", [100]);
    work.write("out/a.out", "600").write("away/a.out", "700").run("merge job.toml away").ok();
    // With no index, as after a power cut.
    work.write("out/.ansmith/earlier/a/index.json", "").write("check", STRICT[0]);
    work.run("pack job.toml -o a.zip").ok();
    assert_eq!(work.read("out/a.out"), "100\n");
}

#[test]
fn earlier_bests_of_format_1_come_back_with_their_solver() {
    let work = Work::new();
    work.copy("tests/fixtures/earlier-1", "old").write("old/check", STRICT[0]);
    work.run("pack old/job.toml -o a.zip").ok();
    assert_eq!(pick(&work.case("status old/job.toml"), "objective solver"), json!([100, "solver"]));
}

#[test]
fn earlier_bests_do_not_undo_a_deletion() {
    let work = with_versions("run job.toml --steps 1", [998, 999]);
    fs::remove_file(work.path("out/a.out")).unwrap();
    work.write("solve", "echo 1");
    for _ in 0..2 {
        assert_eq!(work.case("run job.toml --steps 1")["objective"], 1);
    }
}

#[test]
fn solve_sets_aside_a_file_that_it_cannot_grade() {
    for (task, input, answer) in
        [("disparity", DISPARITY, None), ("island", ISLAND, Some(ISLAND_ANSWER))]
    {
        let (work, solve) = (Work::new(), format!("solve {task} a.in --steps 1 -o"));
        work.write("a.in", input).write("plan", "my notes").write("empty", "");
        work.run(&format!("{solve} plan")).ok().says("set aside as plan.invalid-1");
        assert_eq!(work.read("plan.invalid-1"), "my notes");
        assert!(answer.is_none_or(|answer| answer == work.read("plan")));
        work.run(&format!("grade {task} a.in plan")).ok();
        work.run(&format!("{solve} plan")).ok().quiet();
        work.run(&format!("{solve} empty")).ok().quiet();
        assert_eq!(work.list(""), ["a.in", "empty", "plan", "plan.invalid-1"]);
    }
}

#[test]
fn a_checker_that_rejects_everything_costs_no_history() {
    let work = fickle(0, "true");
    let history = work.json("out/.ansmith/a.json")["history"].clone();
    work.write("check", "exit 1").run("run job.toml --steps 1").exits(1);
    assert_eq!(work.json("out/.ansmith/a.json")["history"], history);
    assert_eq!(history[0]["value"], "9");
}

#[test]
fn an_answer_edited_into_a_worse_one_comes_back_and_the_edit_is_kept() {
    let work = Work::job("disparity", "");
    work.write("in/a.in", DISPARITY).write("out/a.out", BEST).run("run job.toml").ok();
    let progress = work.read("out/.ansmith/a.json");
    let commands = ["run job.toml", "pack job.toml -o a.zip", "merge job.toml in"];
    for (number, command) in (1..).zip(commands) {
        work.write("out/a.out", POOR).run("status job.toml").ok().says("changed into a worse");
        assert_eq!(work.read("out/a.out"), POOR);
        let kept = format!("out/a.out.edited-{number}");
        work.run(command)
            .ok()
            .says(&format!("the better one is back, and the edit is kept as {kept}"));
        assert_eq!([work.read("out/a.out"), work.read(&kept)], [BEST, POOR]);
    }
    let mut zip = zip::ZipArchive::new(fs::File::open(work.path("a.zip")).unwrap()).unwrap();
    assert_eq!(std::io::read_to_string(zip.by_name("a.out").unwrap()).unwrap(), BEST);
    work.write("out/a.out", "oops").run("run job.toml").ok().says("set aside");
    assert_eq!([work.read("out/a.out"), work.read("out/.ansmith/a.json")], [BEST, &progress]);
    // An edit that is as good stays.
    work.write("out/a.out", "2\n2\n1\n3\n").run("run job.toml").ok().quiet();
    assert_eq!(work.read("out/a.out"), "2\n2\n1\n3\n");
}

#[test]
fn a_deleted_answer_is_made_again_and_not_brought_back() {
    let work = fickle(0, "true");
    fs::remove_file(work.path("out/a.out")).unwrap();
    assert_eq!(work.case("run job.toml --steps 1")["objective"], 1);
    work.run("status job.toml").ok().quiet();
}

#[test]
fn answers_left_unchecked_are_checked_by_the_next_run() {
    let work = fickle(0, "true");
    for (number, answer) in (1..).zip(["3", "12", "10"]) {
        work.write(&format!("out/.ansmith/a.unchecked-{number}"), answer);
    }
    let case = work.case("run job.toml --steps 1");
    assert_eq!(pick(&case, "before objective state"), json!([9, 12, "improved"]));
    assert_eq!(work.list("out/.ansmith"), ["a.best", "a.json", "earlier"]);
}

#[test]
fn report_and_pack_write_over_nothing_that_a_job_needs() {
    let work = Work::external("echo 1", "", "echo Score = 1", "jury = 'jury/{case}.ans'");
    work.write("in/b.in", "").write("jury/a.ans", "").write("jury/b.ans", "");
    work.run("run job.toml --steps 1").ok();
    std::os::unix::fs::symlink("in/a.in", work.path("link")).unwrap();
    let needed =
        "job.toml in/b.in out/../in/a.in link out/b.out out/.ansmith/b.json solve jury/b.ans";
    for file in needed.split(' ') {
        let before = work.read(file);
        for command in ["report job.toml --only a", "pack job.toml"] {
            work.run(&format!("{command} -o {file}")).exits(2).says(&format!("-o {file} is "));
        }
        assert_eq!(work.read(file), before);
    }
    for _ in 0..2 {
        work.run("report job.toml -o out/page.html").ok();
    }
}

#[test]
fn an_input_that_changes_during_a_run_fails_its_case() {
    // Case b's solver edits its own input, or that of a case that is done.
    for edited in ["a", "b"] {
        let solver = format!("[ $1 = a ] || echo new > in/{edited}.in; echo old");
        let checker = "echo Score = 1";
        let work = Work::external(&solver, "'{case}'", checker, "");
        work.write("in/a.in", "old\n").write("in/b.in", "old\n");
        let ran = work.run("run job.toml --steps 1 --threads 1 --json").exits(1);
        let cases = ran.says(&format!("in/{edited}.in: changed during the run")).cases();
        assert!(cases.iter().all(|case| (case["state"] == "failed") == (case["case"] == edited)));
    }
    let work = Work::external("touch in/a.in; echo 1", "", "echo Score = 1", "");
    work.run("run job.toml --steps 1").ok().quiet();

    let work = Work::endless();
    let run = work.spawn("solve disparity in/map.in -o plan --time 1h");
    work.wait_for("plan");
    work.write("in/map.in", DISPARITY);
    run.signal(libc::SIGTERM);
    let ran = run.end().exits(130);
    // A program that is ended by force says nothing.
    assert!(ran.errors.contains("changed during the run") || !ran.errors.contains("D = "));
}

#[test]
fn pipes_and_huge_files_are_not_read() {
    let work = Work::job("disparity", "");
    work.write("in/a.in", DISPARITY);
    let pipes = "in/pipe.in out/.ansmith/a.json out/.ansmith/a.best";
    work.shell(&format!("mkdir -p out/.ansmith && mkfifo {pipes}")).ok();
    fs::File::create(work.path("out/a.out")).unwrap().set_len(5 << 30).unwrap();
    let ran = work.shell("ulimit -v 1000000; exec \"$0\" status job.toml --json").exits(1);
    let cases = ran.says("larger than the limit of 4 GiB").cases();
    assert_eq!((cases.len(), &cases[0]["state"]), (1, &json!("invalid")));
}
