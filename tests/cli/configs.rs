//! What a config may say, and how its mistakes are reported.

use serde_json::json;

use crate::work::*;

#[test]
fn each_mistake_has_its_place_and_a_way_out() {
    let work = Work::new();
    work.write("in/a.in", SPORTS);
    for (more, message) in [
        ("tiem = 3", "line 4, column 1: unknown key `tiem`; did you mean `time`?"),
        (
            "[case.a]\nrefrence = 3",
            "line 5, column 1: unknown key `refrence`; did you mean `reference`?",
        ),
        (
            "[search]\ntemprature = 1",
            "line 5, column 1: unknown search parameter `temprature`; did you mean",
        ),
        ("[search]\ntemperature = -1", "`temperature` is -1, but must be a number from"),
        ("[case.absent.search]\nx = 1", "unknown search parameter `x`"),
        ("[tune]\ntemperature = [1, 0.5]", "[least, most]"),
        ("time = 'long'", "line 4, column 8: `time`: \"long\" is not a time"),
        ("time = 20s", "line 4, column 8"),
        ("seed = -1", "line 4, column 8"),
        ("x = 1\ny = 2", "`x` belongs to disparity"),
        ("pack_name = 'a/{case}'", "plain file name"),
    ] {
        work.configure("sports", more)
            .run("run job.toml")
            .exits(2)
            .says("job.toml: ")
            .says(message);
    }
    work.configure("sport", "").run("run job.toml").exits(2).says("did you mean `sports`");
    work.write("job.toml", "task = 'sports'")
        .run("run job.toml")
        .exits(2)
        .says("`outputs` is missing");
    work.run("run absent.toml").exits(2).says("absent.toml: cannot be read");
    assert!(!work.path("out").exists());
}

#[test]
fn inputs_must_exist_and_have_outputs_of_their_own() {
    let work = Work::job("sports", "");
    work.run("run job.toml").exits(2).says("`inputs` matches no file");
    work.write("in/a.in", SPORTS).write("more/a.txt", SPORTS).write("out/b.out", SPORTS);
    let with = |inputs: &str| {
        work.write("job.toml", format!("task='sports'\noutputs='out'\ninputs={inputs}"))
    };
    with("['in/*', 'more/*']")
        .run("run job.toml")
        .exits(2)
        .says("would share the output out/a.out");
    with("'out/*'").run("run job.toml").exits(2).says("would replace the input");
    assert_eq!(
        with("['in/*', './in/../in/a.in', '**/*.in']")
            .run("run job.toml --json")
            .ok()
            .cases()
            .len(),
        1
    );
    with("['in/*', 'gone.in']").run("run job.toml").exits(1).says("gone.in: cannot be read");
}

#[test]
fn paths_are_relative_to_the_config_wherever_it_is_run() {
    let work = Work::new();
    work.write("old [inputs]/случай 1.in", ISLAND).write("old [inputs]/._junk.in", "junk");
    work.write("jobs/job.toml", "task='island'\ninputs='../old [inputs]/*.in'\noutputs='../out'");
    let from_root = work.command("run").arg(work.path("jobs/job.toml")).current_dir("/").output();
    Ran::from(from_root.unwrap()).ok();
    assert_eq!(work.read("out/случай 1.out"), ISLAND_ANSWER);
    work.shell("cd jobs && \"$0\" status job.toml").ok().prints("up to date");
}

#[test]
fn a_case_table_overrides_the_config_and_a_misspelt_one_is_noticed() {
    let more =
        "x = 1\ny = 2\n[case.sample2]\nx = 1.5\noutputs = 'own'\npractice = true\n[case.sample7]\n";
    let work = Work::job("disparity", more);
    work.write("in/sample10.in", DISPARITY).write("in/sample2.in", DISPARITY);
    let cases = work.run("run job.toml --json").ok().quiet().cases();
    assert_eq!(pick(&cases[0], "case points practice"), json!(["sample2", 20, true]));
    assert_eq!(pick(&cases[1], "case points practice"), json!(["sample10", 6, false]));
    assert!(work.path("own/sample2.out").exists());
    for name in ["smaple2", "Sample2", "sample02", "'sample2.in'"] {
        let ran = work.configure("disparity", &format!("[case.{name}]")).run("status job.toml");
        ran.ok().says("warning").says("did you mean `sample2`");
    }
}

#[test]
fn only_chooses_cases_and_set_reaches_the_task_that_has_the_key() {
    let work = Work::samples();
    assert_eq!(work.run("run --only sample? --json").ok().cases().len(), 2);
    work.run("run --only nothing").exits(2).says("matches no case");
    work.run("run --set temprature=1").exits(2).says("did you mean `temperature`");
    work.run("run --set temperature=warm").exits(2).says("must be a number");
    work.run("run --set temperature=1 --check").ok();
    assert_eq!(work.list("outputs"), ["island"]);
    work.run("run --set temperature=1").ok();
}
