//! The conventions of the checkers that contests ship.

use serde_json::{Value as Json, json};

use crate::work::*;

/// What `status` makes of a stored answer: its objective, or the state if it has none.
fn verdict(protocol: &str, checker: &str) -> Json {
    let more = format!("protocol = '{protocol}'\njury = '{{case}}.ans'\nchecker_time = '3s'");
    let work = Work::external("", "", checker, &more);
    let ran =
        work.write("a.ans", "jury\n").write("out/a.out", "ours\n").run("status job.toml --json");
    let case = ran.cases().remove(0);
    ran.exits(i32::from(case["valid"] == false));
    case[if case["valid"] == true { "objective" } else { "state" }].clone()
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    for (protocol, files, order, accept) in [
        ("score", "\"$@\"", "the input ours jury", "echo Score = 1"),
        ("testlib", "\"$@\"", "the input ours jury", "exit 0"),
        ("cms", "\"$@\"", "the input jury ours", "echo 1.0"),
        ("kattis", "\"$1\" \"$2\" -", "the input jury ours", "echo 1 > \"$3\"score.txt; exit 42"),
    ] {
        let checker = format!("[ \"$(cat {files} | xargs)\" = '{order}' ] || exit 3; {accept}");
        assert_eq!(verdict(protocol, &checker), 1, "{protocol}");
    }
}

#[test]
fn each_verdict_is_a_number_an_invalid_answer_or_a_failure() {
    let (invalid, failed) = (|| json!("invalid"), || json!("failed"));
    for (protocol, checker, expected) in [
        ("score", "echo 'Score = 12'", json!(12)),
        ("score", "echo turn 5; printf 'Score = -2.5\\r\\n' >&2", json!(-2.5)),
        ("score", "echo 'Score = 9007199254740993'", json!(9_007_199_254_740_993u64)),
        ("score", "echo 'Score = 0'", json!(0)),
        ("score", "echo 'Out of range'; echo 'Score = 0'", invalid()),
        ("score", "echo 'Score = 5'; exit 1", invalid()),
        ("score", "echo fine", failed()),
        ("score", "echo 'Score = nan'", failed()),
        ("score", "echo 'Score = 5'; kill -9 $$", failed()),
        ("score", "no-such-program", failed()),
        ("score", "echo 'Score = 5'; sleep 100", failed()),
        ("testlib", "echo 'ok 3 numbers' >&2", json!(1)),
        ("testlib", "echo 'points 37.5 well done' >&2; exit 7", json!(37.5)),
        ("testlib", "echo 'partially correct (3) close' >&2; exit 3", json!(3)),
        ("testlib", "echo 'partially correct (0) far' >&2", json!(0)),
        ("testlib", "echo 'wrong answer no' >&2; exit 1", invalid()),
        ("testlib", "echo 'wrong output format no' >&2; exit 2", invalid()),
        ("testlib", "echo 'FAIL jury is worse' >&2; exit 3", failed()),
        ("testlib", "exit 7", failed()),
        ("cms", "echo 0.25; echo translate:partial >&2", json!(0.25)),
        ("cms", "echo 0.0; echo translate:wrong >&2", invalid()),
        ("cms", "echo 1.5", failed()),
        ("cms", "echo 1.0; exit 1", failed()),
        ("kattis", "exit 42", json!(1)),
        ("kattis", "echo 1e3 > \"$3/score.txt\"; exit 42", json!(1000)),
        ("kattis", "echo no > \"$3/judgemessage.txt\"; exit 43", invalid()),
        ("kattis", "echo many > \"$3/score.txt\"; exit 42", failed()),
        ("kattis", "exit 0", failed()),
    ] {
        assert_eq!(verdict(protocol, checker), expected, "{protocol}: {checker}");
    }
}

#[test]
fn the_jurys_answer_is_empty_unless_it_is_configured_and_then_it_must_exist() {
    let checker = "[ -f \"$3\" ] && [ ! -s \"$3\" ] && [ $4 = strict ]";
    let work = Work::external("", "", checker, "protocol = 'testlib'\nchecker_flags = ['strict']");
    assert_eq!(work.case("run job.toml")["valid"], true);
    Work::external("", "", "", "jury = 'j/{case}.ans'")
        .run("run job.toml")
        .exits(1)
        .says("j/a.ans is missing");
}

#[test]
fn a_broken_checker_is_an_error_and_costs_no_answer() {
    for broken in ["kill -9 $$", "exit 1"] {
        let work = Work::external("echo new", "", broken, "");
        work.write("out/a.out", "precious").run("run job.toml").exits(1).says("the checker");
        assert_eq!(work.read("out/a.out"), "precious");
    }
}

#[test]
fn a_full_answer_beats_any_points() {
    let checker = "grep -q full \"$2\" || { echo points 90 >&2; exit 7; }";
    let work = Work::external("echo full", "", checker, "protocol = 'testlib'");
    work.write("out/a.out", "partial").run("run job.toml").ok();
    assert_eq!(
        (work.read("out/a.out"), &work.case("run job.toml")["state"]),
        ("full\n".into(), &json!("up-to-date"))
    );
}
