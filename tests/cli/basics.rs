//! The samples, and each command at its simplest.

use serde_json::json;

use crate::work::*;

#[test]
fn the_sports_sample_is_solved_with_proof() {
    let work = Work::new();
    let case = work.write("s.in", SPORTS).case("solve sports s.in -o s.out");
    let keys = "task case valid reason objective bound optimal points points_estimate";
    assert_eq!(pick(&case, keys), json!(["sports", "s", true, null, 3, 3, true, null, 10]));
    let graded = work.write("theirs", "7\n11\n").case("grade sports s.in theirs --reference 4");
    assert_eq!(pick(&graded, "objective points points_estimate"), json!([3, 6, null]));
    let unreferenced = work.case("grade sports s.in theirs");
    assert_eq!(pick(&unreferenced, "points points_estimate"), json!([null, 6]));
    work.run("grade sports s.in theirs --verbose").ok().prints("record 4 fails");
}

#[test]
fn the_disparity_sample_is_graded_and_solved() {
    let work = Work::new();
    work.write("d.in", DISPARITY).write("theirs", "1\n2\n1\n3\n");
    let graded = work.case("grade disparity d.in theirs --x 1.5 --y 3");
    assert_eq!(pick(&graded, "objective points optimal"), json!([2, 8, false]));
    assert_eq!(work.case("grade disparity d.in theirs")["points"], json!(null));
    let solved = work.case("solve disparity d.in -o ours");
    assert_eq!(pick(&solved, "objective optimal"), json!([10. / 7., true]));
}

#[test]
fn an_invalid_answer_has_its_reason_and_no_points() {
    let work = Work::new();
    work.write("d.in", DISPARITY);
    for (answer, reason) in [
        ("1 2 3 2", "district 2 is in two pieces: provinces 2 and 4 do not touch"),
        ("1 1 1 3", "district 2 is empty"),
        (
            "0 1 0 2",
            "line 1, column 1: the district of province 1 is \"0\", but must be from 1 to 3",
        ),
        ("1 2 1", "the file ends before the district of province 4"),
        ("1 2 1 3 3", "\"3\" is left over"),
        ("1,1\n2,2\n3,1\n4,3", "is not a non-negative whole number"),
    ] {
        let ran =
            work.write("a", answer).run("grade disparity d.in a --x 1.5 --y 3 --json").exits(1);
        assert_eq!(pick(&ran.json(), "valid objective points"), json!([false, null, 0]));
        assert!(ran.json()["reason"].as_str().unwrap().contains(reason), "{}", ran.out);
    }
}

#[test]
fn both_island_samples_are_answered_from_a_file_or_a_pipe() {
    let work = Work::new();
    work.write("one.in", ISLAND).copy("inputs/island/sample2.in", "two.in");
    assert_eq!(work.shell("cat one.in | \"$0\" solve island -").ok().out, ISLAND_ANSWER);
    let mut expected = vec![vec!["0"; 8]; 12];
    let bosses = [(0, 3, "2"), (0, 6, "96"), (1, 4, "4"), (5, 0, "2"), (5, 7, "1"), (7, 2, "4")];
    for (row, column, boss) in
        bosses.into_iter().chain([(9, 1, "96"), (11, 2, "96"), (11, 7, "96")])
    {
        expected[row][column] = boss;
    }
    let case = work.case("solve island two.in -o two.out");
    assert_eq!(
        work.read("two.out"),
        String::from_iter(expected.iter().map(|row| row.join(" ") + "\n"))
    );
    assert_eq!(pick(&case, "valid objective optimal"), json!([true, null, true]));
    work.run("grade island two.in two.out").ok().prints("correct");
    work.write("bad", "0 0 0 0 8 0 0 0 2")
        .run("grade island one.in bad")
        .exits(1)
        .prints("row 2, column 2 is 8");
}

#[test]
fn a_closed_output_pipe_ends_quietly() {
    let work = Work::new();
    let heights = String::from_iter((1..=400_000).map(|height| format!("{height}\n")));
    work.write("big.in", format!("400000 1 0\n{heights}"));
    let ran = work.shell("(\"$0\" solve island - < big.in; echo $? > status) | head -c 2");
    assert_eq!((&*ran.out, &*ran.errors, &*work.read("status")), ("0\n", "", "0\n"));
}

#[test]
fn the_answer_goes_to_standard_output_or_through_a_link() {
    let work = Work::new();
    let answer = work.write("d.in", DISPARITY).run("solve disparity d.in").ok().out;
    assert_eq!(answer.lines().count(), 4);
    assert_eq!(work.run("solve disparity d.in -o /dev/stdout").ok().out, answer);
    work.write("real", "").shell("ln -s real link && \"$0\" solve disparity d.in -o link").ok();
    assert!(work.path("link").is_symlink() && work.read("real") == answer);
}

#[test]
fn solve_goes_on_from_a_start_and_stops_at_a_target() {
    let work = Work::endless();
    let first = work.case("solve disparity in/map.in -o first --steps 20");
    let again = work.case("solve disparity in/map.in -o again --start first --steps 0");
    assert!(number(&again["objective"]) <= number(&first["objective"]));
    let soon = work.case("solve disparity in/map.in -o soon --target 50 --time 1h");
    assert!(number(&soon["objective"]) <= 50.);
    work.write("bad", "1")
        .run("solve disparity in/map.in --start bad")
        .exits(2)
        .says("bad: cannot start");
}

#[test]
fn a_new_folder_runs_as_it_is_and_nothing_is_overwritten() {
    let work = Work::new();
    work.write("inputs/island/sample1.in", "1 1 0 1").run("init .").ok().says("left as it is");
    assert_eq!(work.read("inputs/island/sample1.in"), "1 1 0 1");
    assert_eq!(work.read(PRACTICE_MAP), work.run("gen districts precincts").ok().out);
    let ran = work
        .run("run --steps 30 --threads 1")
        .ok()
        .quiet()
        .prints("sports total")
        .prints("practice");
    let heading = Vec::from_iter(ran.out.lines().next().unwrap().split_whitespace());
    assert_eq!(heading, ["case", "before", "after", "bound", "points", "time"]);
    let cases = work.run("status --json").ok().quiet().cases();
    assert!(cases.len() == 6 && cases.iter().all(|case| case["valid"] == true));
    let open = cases.iter().filter(|case| case["state"] == "unfinished");
    assert!(open.map(|case| pick(case, "case practice")).eq([json!(["practice-precincts", true])]));
}

#[test]
fn only_official_names_get_the_official_thresholds() {
    let work = Work::samples();
    for name in ["disparity2", "practice-x"] {
        work.write(&format!("inputs/disparity/{name}.in"), DISPARITY);
    }
    work.write("inputs/sports/sports1.in", SPORTS);
    let cases = work.run("run --json").ok().quiet().cases();
    assert_eq!(pick(&cases[0], "case points practice"), json!(["disparity2", 20, false]));
    assert_eq!(pick(&cases[1], "case points practice"), json!(["practice-x", null, true]));
}

#[test]
fn gen_repeats_for_a_seed_and_lists_its_families() {
    let work = Work::new();
    let made = |seed: u32| work.run(&format!("gen island hills --seed {seed}")).ok().out;
    assert!(made(1) == made(1) && made(1) != made(2));
    work.run("gen island hils").exits(2).says("did you mean `hills`").says("diagonal");
}

#[test]
fn wrong_usage_exits_with_2() {
    let work = Work::new();
    work.write("d.in", DISPARITY);
    for (words, cause) in [
        ("solve disparty d.in", "did you mean `disparity`"),
        ("solve disparity d.in --json", "--output"),
        ("solve disparity d.in --time soon", "is not a time"),
        ("solve disparity d.in --threads 0", "--threads"),
        ("solve disparity d.in --set nothing=1", "unknown search parameter `nothing`"),
        ("solve disparity d.in --reference 3", "belongs to sports"),
        ("solve disparity d.in --x 2 --y 1", "must be less than y"),
        ("solve disparity d.in -o ./d.in", "names the input itself"),
        ("solve external d.in", "needs a config"),
        ("run", "ansmith init"),
    ] {
        work.run(words).exits(2).says(cause);
    }
    assert_eq!(work.read("d.in"), DISPARITY);
}

#[test]
fn a_rust_project_has_the_library_beside_it_and_keeps_what_is_there() {
    let work = Work::new();
    work.run("init party --rust").ok();
    let manifest: toml::Table = work.read("party/vendor/ansmith/Cargo.toml").parse().unwrap();
    assert_eq!(manifest["package"]["version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
    assert!(!manifest.contains_key("test"), "their files are not there");
    assert_eq!(work.read("party/vendor/ansmith/src/lib.rs"), include_str!("../../src/lib.rs"));
    assert!(work.read("party/src/main.rs").contains("impl Model for"));
    work.write("party/src/main.rs", "mine").write("party/vendor/ansmith/src/lib.rs", "patched");
    work.run("init party --rust").ok().says("left as it is");
    assert_eq!(work.read("party/src/main.rs"), "mine");
    assert_eq!(work.read("party/vendor/ansmith/src/lib.rs"), "patched");
}
