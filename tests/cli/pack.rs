//! The submission.

use std::fs;
use std::io::read_to_string;

use crate::work::*;

/// The name and text of each file.
fn unzip(work: &Work) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(fs::File::open(work.path("s.zip")).unwrap()).unwrap();
    let files = (0..zip.len()).map(|at| {
        let file = zip.by_index(at).unwrap();
        (file.name().into(), read_to_string(file).unwrap())
    });
    files.collect()
}

#[test]
fn the_zip_has_plain_answers_under_the_judges_names_and_repeats() {
    let work = Work::job(
        "sports",
        "[case.sample]\npractice = true\n[case.sports2]\npack_name = 'output_{case}.txt'",
    );
    for case in ["sample", "sports1", "sports2"] {
        work.write(&format!("in/{case}.in"), SPORTS)
            .write(&format!("out/{case}.out"), "7\r\n11\r\n");
    }
    work.run("pack job.toml -o s.zip").ok();
    assert_eq!(
        unzip(&work),
        ["sports1.out", "output_sports2.txt"].map(|name| (name.into(), "7\n11\n".into()))
    );
    let first = fs::read(work.path("s.zip")).unwrap();
    work.write("out/sports1.out", "7\n11\n").run("pack job.toml -o s.zip").ok();
    assert_eq!(fs::read(work.path("s.zip")).unwrap(), first);
    assert_eq!(first[10..14], [0, 0, 0x21, 0], "the date is 1980-01-01");
}

#[test]
fn missing_and_invalid_answers_are_named_and_left_out() {
    let work = Work::job("sports", "");
    work.write("in/a.in", SPORTS).write("in/b.in", SPORTS).write("in/c.in", SPORTS);
    work.run("pack job.toml -o s.zip").exits(1).says("no case has a valid answer");
    work.configure("sports", "practice = true")
        .run("pack job.toml -o s.zip")
        .exits(1)
        .says("`practice`");
    work.configure("sports", "pack_name = 'x'")
        .run("pack job.toml -o s.zip")
        .exits(2)
        .says("both be packed");
    assert!(!work.path("s.zip").exists());
    work.configure("sports", "").write("out/a.out", "7\n11\n").write("out/b.out", "7");
    work.run("pack job.toml -o s.zip")
        .exits(1)
        .says("sports/b is missing")
        .says("sports/c is missing");
    assert_eq!(unzip(&work), [("a.out".into(), "7\n11\n".into())]);
}
