//! Files as editors and other systems save them.

use serde_json::json;

use crate::work::*;

/// The same text, saved in every way that keeps its lines.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let ends = ["\r\n", "\r\r\n", "\n\n", " \t\n", "\r"].map(|end| text.replace('\n', end));
    let others =
        [text.replace(' ', "\t"), text.trim_end().into(), format!("\n\n{text}\n"), windows.clone()];
    let wide = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|unit| windows.encode_utf16().flat_map(unit).collect());
    ends.into_iter().chain(others).map(String::into_bytes).chain(wide).collect()
}

#[test]
fn inputs_and_answers_give_the_same_result_in_every_form() {
    let work = Work::new();
    for (task, input, answer, objective) in [
        ("sports", SPORTS, "7\n11\n", json!(3)),
        ("disparity", DISPARITY, "1\n2\n1\n3\n", json!(2)),
        ("island", ISLAND, ISLAND_ANSWER, json!(null)),
    ] {
        let saved = |text: &str| forms(text).into_iter().chain([text.replace('\n', " ").into()]);
        for (saved_input, saved_answer) in saved(input).zip(saved(answer)) {
            work.write("x.in", saved_input).write("x.out", &saved_answer);
            let ran = work.run(&format!("grade {task} x.in x.out --json")).ok();
            assert_eq!(ran.json()["objective"], objective);
            assert_eq!(ran.errors.contains("strict judge"), saved_answer != answer.as_bytes());
        }
    }
}

#[test]
fn graphs_and_tables_give_the_same_result_in_every_form() {
    let work = Work::new();
    for (graph, flags, table, objective) in [
        (include_str!("../fixtures/path.graph"), "2", "id,part\n1,a\n2,b\n3,b\n4,b\n", 3.4),
        ("4 1\n\n4\n\n2\n", "3", "1;x\n2;y\n3;z\n4;y\n", 2.),
        (
            include_str!("../fixtures/islands.json"),
            "3 --population population",
            "007,1\n008,1\n009,1\nA1,2\nB1,3\n",
            20.5,
        ),
    ] {
        for (graph, table) in forms(graph).into_iter().zip(forms(table)) {
            let case = work
                .write("g", graph)
                .write("t.csv", table)
                .case(&format!("grade disparity g t.csv --districts {flags}"));
            assert_eq!(number(&case["objective"]), objective);
        }
    }
}

#[test]
fn configs_give_the_same_result_in_every_form() {
    let work = Work::job("disparity", "# comment\n[case.a]\nx = 1\ny = 2\n");
    work.write("in/a.in", DISPARITY);
    for config in forms(&work.read("job.toml")) {
        assert_eq!(work.write("job.toml", config).case("run job.toml")["points"], 6);
    }
}

#[test]
fn what_is_stored_is_always_plain() {
    let work = Work::job("island", "");
    work.write("in/a.in", ISLAND);
    for answer in forms(ISLAND_ANSWER) {
        work.write("out/a.out", &answer).run("status job.toml").ok().says("strict judge");
        assert_eq!(std::fs::read(work.path("out/a.out")).unwrap(), answer);
        work.run("run job.toml").ok().says("rewritten plainly");
        assert_eq!(work.read("out/a.out"), ISLAND_ANSWER);
    }
}
