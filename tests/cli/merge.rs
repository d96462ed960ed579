//! Pooling the answers of several folders.

use serde_json::json;

use crate::work::*;

#[test]
fn the_best_valid_answer_of_each_case_is_taken_and_its_source_named() {
    let work = Work::job("disparity", "");
    let (best, poor) = ("1\n1\n2\n3\n", "1\n2\n1\n3\n");
    for case in ["a", "b", "c", "d"] {
        work.write(&format!("in/{case}.in"), DISPARITY);
    }
    work.write("out/a.out", poor)
        .write("one/a.out", "1 1 1 1")
        .write("two/a.out", best.replace('\n', "\r\n"));
    work.write("out/b.out", best).write("one/b.out", poor).write("two/b.out", "2\n2\n1\n3\n");
    work.write("three/out/c.out", poor);
    let ran = work.run("merge job.toml one two three gone --json").ok();
    let cases = ran.says("one/a.out is invalid").says("gone: there is no such folder").cases();
    let sources = Vec::from_iter(cases.iter().map(|case| case["source"].clone()));
    assert_eq!(json!(sources), json!(["two/a.out", null, "three/out/c.out", null]));
    assert_eq!(
        ["a", "b", "c"].map(|case| work.read(&format!("out/{case}.out"))),
        [best, best, poor]
    );
    assert_eq!((work.read("one/a.out"), work.list("one").len()), ("1 1 1 1".into(), 2));
    work.write("one/c.out", best).run("merge job.toml one").ok().prints("c: taken from one/c.out");
    work.run("merge job.toml gone").exits(2);
}

#[test]
fn a_round_in_another_folder_starts_from_the_stored_answers_and_brings_its_proofs_back() {
    let work = Work::job("disparity", "");
    work.write("in/a.in", DISPARITY)
        .write("out/a.out", "1\n2\n1\n3\n")
        .run("run job.toml --outputs away")
        .ok();
    assert_eq!(work.json("away/.ansmith/a.json")["history"][0]["method"], "merged from out/a.out");
    assert_eq!(work.case("status job.toml")["objective"], 2);
    assert_eq!(pick(&work.case("merge job.toml away"), "before optimal"), json!([2, true]));
}
