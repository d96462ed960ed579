//! Bad inputs name their file, place and cause, and cost no answer.

use serde_json::json;

use crate::work::*;

#[test]
fn each_fault_has_its_file_place_and_cause() {
    let work = Work::new();
    for (task, text, message) in [
        ("sports", "", "the file is empty"),
        ("sports", "1 1\n2 x 1\n", "line 2, column 3: "),
        ("sports", "1 1\n2 2147483648 1\n", "must be from 0 to 2147483647"),
        ("sports", "1 2\n2 3 1\n", "line 2, column 6: the file ends before"),
        ("sports", &format!("{SPORTS}5"), "\"5\" is left over"),
        ("sports", "1000000000 1000000000 1", "must be from 1 to 200000000"),
        ("disparity", " \n", "the file is empty"),
        ("disparity", "1 2 2 3\n1 2\n5 5", "line 1, column 7: the number of districts K is \"3\""),
        ("disparity", "1 3 2 1\n1 2 1\n5 5", "line 2, column 5: province 1 is in two pieces"),
        ("disparity", "1 2 2 1\n1 1\n5 5", "province 2 is missing"),
        ("disparity", "1 2 2 1\n1 3\n5 5", "line 2, column 3: the province at row 1, column 2"),
        ("disparity", "1 2 2 1\n1 2\n5 0", "line 3, column 3: the number of voters of province 2"),
        ("disparity", "1 2 2 1\n1 2\n5 -5", "\"-5\", which is not"),
        ("disparity", "7000 7000 9 2\n1 2", "the file ends before the province at row 1, column 3"),
        ("disparity", &"[".repeat(100_000), "nested over 200 deep"),
        (
            "island",
            "2 2\n0 1\n1 2\n2 4",
            "line 4, column 1: the height 2 at row 2, column 1 is repeated",
        ),
        ("island", "2 2\n0 2\n1 2\n3 4", "line 2, column 3: the level a_1"),
        ("island", "2 2\n0 1\n1 2\n3 5", "must be from 1 to 4"),
        ("island", "2 2\n0 1\n1 2\n3 4 5", "line 4, column 5: \"5\" is left over"),
        ("island", "1 200000000 0 1", "the file ends before the height at row 1, column 2"),
        ("island", "100000 100000", "over the limit"),
        ("island", "1 1 0 \x1b[2J", "which is not"),
    ] {
        let ran = work.write("bad.in", text).run(&format!("solve {task} bad.in -o bad.out"));
        ran.exits(2).says("bad.in: ").says(message);
    }
    work.run("solve island absent.in").exits(2).says("absent.in: cannot be read");
    assert_eq!(work.list(""), ["bad.in"]);
}

#[test]
fn in_a_batch_the_bad_case_fails_alone_and_keeps_its_answer() {
    let work = Work::job("disparity", "");
    work.write("in/a.in", DISPARITY).run("run job.toml").ok();
    let answer = work.read("out/a.out");
    work.write("in/a.in", &DISPARITY[..12]).write("in/b.in", DISPARITY);
    let cases = work.run("run job.toml --json").exits(1).says("a.in: line 2").cases();
    assert_eq!(pick(&cases[0], "valid state"), json!([false, "failed"]));
    assert_eq!(pick(&cases[1], "valid state"), json!([true, "improved"]));
    assert_eq!(work.read("out/a.out"), answer);
}

#[test]
fn an_answer_with_a_huge_number_is_refused_in_few_words() {
    let work = Work::new();
    work.write("huge", "7".repeat(20 << 20));
    for (task, input) in [("sports", SPORTS), ("disparity", DISPARITY), ("island", ISLAND)] {
        let ran = work.write("x.in", input).run(&format!("grade {task} x.in huge")).exits(1);
        assert!(ran.prints("invalid").out.len() < 300);
    }
}
