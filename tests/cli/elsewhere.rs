//! Answers from elsewhere: graded by a config, and merged from files and zips.

use std::io::Write;

use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::work::*;

/// Three cases whose answers are their own scores. Less than 0 is invalid.
fn contest(keys: &str) -> Work {
    let checker = "n=$(cat \"$2\"); [ $n -ge 0 ] || { echo negative; exit 1; }; echo Score = $n";
    let work = Work::external("echo 5", "", checker, "");
    std::fs::remove_file(work.path("in/a.in")).unwrap();
    work.write("job.toml", format!("{keys}\n{}", work.read("job.toml")));
    for case in ["input_000", "input_001", "input_002"] {
        work.write(&format!("in/{case}.in"), "");
    }
    work
}

fn zip(work: &Work, name: &str, members: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(std::fs::File::create(work.path(name)).unwrap());
    for (name, text) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn column(ran: &Ran, key: &str) -> serde_json::Value {
    ran.cases().iter().map(|case| case[key].clone()).collect()
}

#[test]
fn grade_takes_a_config_and_a_case_and_stores_nothing() {
    let work = contest("");
    let case = work.write("mine", "12").case("grade job.toml input_001 mine");
    assert_eq!(
        pick(&case, "task case valid objective"),
        json!(["external", "input_001", true, 12])
    );
    work.run("grade job.toml in/input_001.in mine").ok().prints("objective 12");
    work.shell("echo 7 | \"$0\" grade job.toml input_000 -").ok().prints("objective 7");
    work.write("mine", "-3").run("grade job.toml input_001 mine").exits(1).prints("negative");
    work.run("grade job.toml inptu_002 mine").exits(2).says("`input_002`");
    work.run("grade job.toml input_001 gone").exits(2).says("gone: cannot be read");
    work.run("grade job.toml input_001 mine --districts 2").exits(2).says("in the config");
    assert!(!work.path("out").exists());
}

#[test]
fn grade_with_a_config_uses_the_cases_own_options() {
    let work = Work::job("disparity", "[case.a]\nx = 1.5\ny = 3");
    work.write("in/a.in", DISPARITY).write("plan", "1\n2\n1\n3\n");
    work.write("plan.csv", "id,district\n1,1\n2,2\n3,1\n4,3\n");
    let plain = work.case("grade disparity in/a.in plan --x 1.5 --y 3");
    assert!(plain["points"].is_number());
    for file in ["plan", "plan.csv"] {
        let case = work.case(&format!("grade job.toml a {file}"));
        assert_eq!(pick(&case, "objective points"), pick(&plain, "objective points"));
    }
}

#[test]
fn merge_takes_single_files_under_any_of_a_cases_names_and_names_the_rest() {
    let work = contest("pack_name = 'output_{number}.txt'");
    work.write("x/input_000.out", "7").write("x/output_001.txt", "8").write("x/INPUT_002.txt", "9");
    work.write("x/notes.md", "10").write("x/input_000.out.edited-1", "99");
    let files = "x/input_000.out x/output_001.txt x/INPUT_002.txt x/notes.md";
    for paths in [files, "x"] {
        _ = std::fs::remove_dir_all(work.path("out"));
        let ran = work.run(&format!("merge job.toml {paths} --json")).ok();
        assert_eq!(
            (column(&ran, "objective"), &ran.json()["total"]),
            (json!([7, 8, 9]), &json!(24))
        );
        assert_eq!(ran.cases()[1]["source"], "x/output_001.txt");
        ran.says("warning: x/notes.md matched no case");
    }
}

#[test]
fn merge_takes_a_submission_back() {
    let work = contest("pack_name = 'output_{number}.txt'");
    work.run("run job.toml --steps 1 --threads 1").ok();
    work.run("pack job.toml -o sent.zip").ok();
    let sent = zip::ZipArchive::new(std::fs::File::open(work.path("sent.zip")).unwrap()).unwrap();
    assert!(sent.file_names().eq(["output_000.txt", "output_001.txt", "output_002.txt"]));
    std::fs::remove_dir_all(work.path("out")).unwrap();
    let ran =
        work.write("out/input_001.out", "6").run("merge job.toml sent.zip --json").ok().quiet();
    assert_eq!(column(&ran, "objective"), json!([5, 6, 5]));
    assert_eq!(ran.cases()[0]["source"], "sent.zip/output_000.txt");
}

#[test]
fn a_zips_paths_reach_nothing_outside_and_a_broken_zip_is_named() {
    let work = contest("");
    let absolute = work.path("absolute").display().to_string();
    let members = [
        ("team/best/input_000.out", "7"),
        ("team\\old\\input_000.out", "8"),
        ("__MACOSX/._input_000.out", "junk"),
        ("../input_001.out", "9"),
        ("input_002.out", "-1"),
        ("../escaped", "1"),
        (&absolute, "1"),
    ];
    work.write("sub/keep", "");
    zip(&work, "sub/team.ZIP", &members);
    let before = [work.list(""), work.list("sub")];
    let ran = work.run("merge job.toml sub/team.ZIP --json").ok();
    assert_eq!(column(&ran, "objective"), json!([8, 9, null]));
    let ran = ran.says("input_002.out is invalid").says("../escaped").says("matched no case");
    assert!(!ran.errors.contains("MACOSX"));
    std::fs::remove_dir_all(work.path("out")).unwrap();
    assert_eq!([work.list(""), work.list("sub")], before);
    work.write("bad.zip", "PK")
        .run("merge job.toml bad.zip")
        .exits(2)
        .says("bad.zip: cannot be read");
}

/// Changes every `old` in a file into `new`, which is as long.
fn patch(work: &Work, name: &str, old: &[u8], new: &[u8]) {
    let mut bytes = std::fs::read(work.path(name)).unwrap();
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, old)) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    work.write(name, bytes);
}

#[test]
fn each_of_a_zips_members_with_one_name_is_graded() {
    for answers in [["40", "30", "-1"], ["30", "40", "20"], ["-1", "30", "40"]] {
        let (work, names) = (contest(""), ["input_000.out", "input_00A.out", "input_00B.out"]);
        zip(&work, "a.zip", &Vec::from_iter(names.into_iter().zip(answers)));
        names[1..]
            .iter()
            .for_each(|name| patch(&work, "a.zip", name.as_bytes(), names[0].as_bytes()));
        assert_eq!(work.case("merge job.toml a.zip")["objective"], 40);
    }
}

#[test]
fn a_member_that_lies_about_its_size_is_damaged_and_takes_no_memory() {
    let (work, padded) = (contest(""), format!("7{}", " ".repeat(0x1233)));
    for lie in [0xF000_0000_u32, 1] {
        zip(&work, "a.zip", &[("input_000.out", &padded), ("input_001.out", "8")]);
        patch(&work, "a.zip", &0x1234_u32.to_le_bytes(), &lie.to_le_bytes());
        let ran = work.shell("ulimit -v 2000000; exec \"$0\" merge job.toml a.zip --json").exits(1);
        assert_eq!(column(&ran, "objective"), json!([null, 8, null]));
        ran.says("a.zip/input_000.out: cannot be read: the zip is damaged");
    }
}

#[test]
fn merge_checks_what_an_interrupted_run_left_in_another_folder() {
    let work = contest("");
    work.write("away/input_000.out", "3").write("away/.ansmith/input_000.unchecked-1", "4");
    assert_eq!(work.case("merge job.toml away")["objective"], 4);
}

#[test]
fn a_number_in_a_pack_name_needs_digits_in_the_cases_name() {
    let work = contest("pack_name = 'o{number}'");
    work.write("in/b2_x07y.in", "").run("run job.toml --only b* --steps 1 --threads 1").ok();
    work.run("pack job.toml -o a.zip").exits(1);
    let zip = zip::ZipArchive::new(std::fs::File::open(work.path("a.zip")).unwrap()).unwrap();
    assert!(zip.file_names().eq(["o07"]));
    work.write("in/plain.in", "").run("run job.toml --only plain --steps 1 --threads 1").ok();
    work.run("pack job.toml -o a.zip").exits(2).says("plain has no digits");
}

#[test]
fn each_config_has_its_own_total() {
    let work = contest("");
    work.write("other.toml", work.read("job.toml").replace("'out'", "'out2'"));
    work.write("out/input_000.out", "1").write("out/input_001.out", "20");
    work.write("out2/input_000.out", "300").write("out/input_002.out", "-4");
    let total = |words: &str| work.run(&format!("{words} --json")).json()["total"].clone();
    assert_eq!([total("status job.toml"), total("status other.toml")], [21, 300]);
    assert_eq!(total("status job.toml other.toml"), json!(null));
    let table = work.run("status job.toml other.toml").out;
    let totals = table.lines().filter(|line| line.contains(" total "));
    let totals = Vec::from_iter(totals.map(|l| Vec::from_iter(l.split_whitespace().take(4))));
    assert_eq!(totals, [["job.toml", "total", "21", "21"], ["other.toml", "total", "300", "300"]]);
    work.run("report job.toml other.toml -o page.html");
    assert_eq!(work.read("page.html").matches("<th>total</th>").count(), 2);
    assert_eq!(total("run job.toml --steps 1 --threads 1"), 30);
}

#[test]
fn an_accepted_answer_is_not_added_to_points() {
    let checker = "[ -s \"$1\" ] && { echo ok >&2; exit; }; echo points 70 >&2; exit 7";
    let work = Work::external("echo 5", "", checker, "protocol = 'testlib'");
    work.write("in/b.in", "").run("run job.toml --steps 1").ok().prints("70 and 1 accepted");
    assert_eq!(work.run("status job.toml --json").json()["total"], json!(null));
}

#[test]
fn a_case_table_may_be_a_glob_and_an_exact_name_wins() {
    let tables = "x = 1\ny = 9
        [case.'b*']\nx = 3\ny = 4\npractice = true
        [case.'big*']\nx = 0.5\ny = 0.75
        [case.big2]\nx = 2\ny = 3";
    let work = Work::job("disparity", tables);
    for case in ["a", "b", "big1", "big2"] {
        work.write(&format!("in/{case}.in"), DISPARITY);
    }
    let points = |x, y| {
        work.case(&format!("grade disparity in/a.in out/a.out --x {x} --y {y}"))["points"].clone()
    };
    let ran = work.run("run job.toml --json").ok().quiet();
    let expected = [points(1., 9.), points(3., 4.), points(0.5, 0.75), points(2., 3.)];
    assert!(expected[0] != expected[1] && expected[1] != expected[2] && expected[2] != expected[3]);
    assert_eq!(column(&ran, "points"), json!(expected));
    // A key that the closer table leaves out comes from the wider one.
    assert_eq!(column(&ran, "practice"), json!([false, true, true, true]));
    work.configure("disparity", "[case.'z*']\ntime = 1")
        .run("status job.toml")
        .says("matches no case");
    work.configure("disparity", "[case.'b[']\ntime = 1")
        .run("status job.toml")
        .says("line 4")
        .says("not a glob");
}
