//! The task districts, from the command line and from configs.

use serde_json::json;

use crate::work::*;

const SAMPLE: &str = include_str!("../../inputs/districts/sample.in");
const MAP: &str = "districts map.json --districts 3 --population population";

fn sample() -> Work {
    let work = Work::new();
    work.write("map.json", SAMPLE);
    work
}

/// A square of units of about 1,000 people as a METIS graph, which no short search proves.
fn square(side: usize) -> String {
    let unit = |at: usize| {
        let (row, column) = (at / side, at % side);
        let near = [
            (row > 0, at.wrapping_sub(side)),
            (column > 0, at.wrapping_sub(1)),
            (column + 1 < side, at + 1),
            (row + 1 < side, at + side),
        ];
        let near = near.iter().filter(|near| near.0).map(|near| format!(" {}", near.1 + 1));
        format!("{}{}\n", 500 + at * at * 7919 % 1009, String::from_iter(near))
    };
    format!("{} {} 10\n", side * side, 2 * side * (side - 1))
        + &String::from_iter((0..side * side).map(unit))
}

#[test]
fn each_measure_is_minimised_and_proved_on_the_sample() {
    let work = sample();
    // The optima are those of a search through all 3^12 plans.
    for (measure, key, optimum, cut) in [
        ("cut-edges", "cut_edges", 6, 6),
        ("splits", "splits", 2, 6),
        ("moved", "moved", 0, 8),
        ("perimeter", "perimeter", 16, 6),
    ] {
        let flags = format!("--tolerance 1% --region county --from old --minimize {measure}");
        let case = work.case(&format!("solve {MAP} {flags} -o {measure}.out"));
        assert_eq!(
            [&case["objective"], &case["bound"], &case["measures"][key]],
            [optimum; 3],
            "{case}"
        );
        assert_eq!((&case["optimal"], &case["measures"]["cut_edges"]), (&json!(true), &json!(cut)));
        assert_eq!(case["map"], json!({"units": 12, "edges": 17, "links": 0}));
        let graded = work.case(&format!("grade {MAP} {measure}.out {flags}"));
        assert_eq!(graded["measures"], case["measures"]);
    }
}

#[test]
fn an_invalid_plan_still_gets_its_figures() {
    let work = sample();
    work.write("plan.out", "1 1 1 1\n2 2 2 2\n3 3 3 1\n");
    let grade = format!("grade {MAP} plan.out --tolerance 1% --region county");
    work.run(&format!("{grade} --verbose"))
        .exits(1)
        .prints("district 1 is in two pieces")
        .prints("population 5700")
        .prints("2 pieces")
        .prints("region East is split among districts 1, 2, 3");
    let json: serde_json::Value =
        serde_json::from_str(&work.run(&format!("{grade} --json")).exits(1).out).unwrap();
    assert_eq!((&json["valid"], &json["measures"]["cut_edges"]), (&json!(false), &json!(9)));
    work.write("plan.out", "1 1 1 1\n2 2 2 2\n2 3 3 3\n").run(&grade).exits(1).prints(
        "district 3 has 3000 people, but must have from 4554 to 4646 (the plan would meet a \
         tolerance of 34.8% or 1600people)",
    );
    work.run(&format!("grade {MAP} old --tolerance 1%")).ok().prints("8 cut edges");
}

#[test]
fn an_impossible_request_is_explained_with_what_would_work() {
    let work = sample();
    let solve = "solve districts map.json --population population -o plan.out";
    for (flags, status, words) in [
        ("--districts 3", 2, "there is no tolerance"),
        ("--districts 3 --tolerance 0.005", 2, "As a fraction, it is 0.5%"),
        ("--districts 3 --tolerance 1% --minimize cuts", 2, "`cut-edges`, `splits`"),
        ("--districts 3 --tolerance 1% --minimize splits", 2, "splits needs --region"),
        ("--districts 3 --tolerance 1% --minimize moved", 2, "moved needs --from"),
        ("--districts 3 --tolerance 1% --region conty", 2, "county"),
        ("--districts 13 --tolerance 1%", 2, "12 units"),
        ("--districts 10 --tolerance 5%", 1, "no plan can exist: unit 8 alone has 1600 people"),
        ("--districts 7 --tolerance 0people", 1, "13800 people do not go evenly"),
        ("--districts 4 --tolerance 1person", 1, "has no 4 connected districts of 3449 to 3451"),
    ] {
        let ran = work.run(&format!("{solve} {flags} --steps 3")).exits(status).says(words);
        assert!(!work.path("plan.out").exists());
        if status == 1 {
            let advised = ran.errors.trim_end().rsplit(' ').next().unwrap();
            let districts = flags.split(" --tolerance").next().unwrap();
            work.run(&format!(
                "solve districts map.json --population population {districts} --tolerance {advised}"
            ))
            .ok();
        }
    }
}

#[test]
fn a_plan_within_one_person_repeats_under_steps_and_a_loose_start_is_repaired() {
    let work = Work::new();
    let solve = "solve districts map.graph --districts 4 --threads 2";
    work.write("map.graph", square(24));
    let runs = ["a", "b"]
        .map(|name| work.case(&format!("{solve} --tolerance 1person --steps 8 -o {name}.out")));
    assert_eq!(work.read("a.out"), work.read("b.out"));
    // Four squares have 48 cut edges.
    assert!(runs[0]["objective"].as_u64().unwrap() < 66, "{}", runs[0]);
    let stripes = String::from_iter((0..576).map(|at| format!("{}\n", 1 + at / 144)));
    work.write("stripes.out", &stripes);
    work.run(&format!("{solve} --tolerance 1person --steps 0 --start stripes.out -o c.out"))
        .ok()
        .says("the search repairs it");
    let kept =
        work.read("c.out").lines().zip(stripes.lines()).filter(|(new, old)| new == old).count();
    assert!(kept > 500, "{kept}");
}

#[test]
fn the_old_plans_labels_are_kept_also_with_another_number_of_districts() {
    let work = sample();
    let old = String::from_iter(
        (0..12).map(|at| format!("{at},{}\n", ["north", "mid", "south"][at / 4])),
    );
    work.write("old.csv", format!("id,district\n{old}"));
    for (districts, moved, labels) in [(2, 4600, 2), (3, 0, 3), (4, 3500, 3)] {
        let flags =
            format!("--districts {districts} --tolerance 20% --from old.csv --minimize moved");
        let case = work.case(&format!(
            "solve districts map.json --population population {flags} -o {districts}.csv"
        ));
        assert_eq!((&case["objective"], &case["optimal"]), (&json!(moved), &json!(true)));
        let plan = work.read(&format!("{districts}.csv"));
        assert_eq!(
            ["north", "mid", "south"].iter().filter(|label| plan.contains(*label)).count(),
            labels
        );
    }
}

#[test]
fn a_config_resumes_merges_by_the_tie_break_tunes_packs_and_reports() {
    let keys = "districts = 3\npopulation = 'population'\nregion = 'county'\nminimize = 'splits'";
    let work = Work::job("districts", &format!("{keys}\ntolerance = '60%'"));
    work.write("in/map.in", SAMPLE);
    // Each has one split: the first with 6 cut edges, the second with 5.
    work.write("out/map.out", "1\n2\n3\n3\n1\n2\n3\n3\n1\n2\n3\n3\n");
    work.write("other/map.out", "1\n1\n3\n3\n2\n2\n3\n3\n2\n2\n3\n3\n");
    let cut = |command| work.case(command)["measures"]["cut_edges"].as_u64().unwrap();
    assert_eq!((cut("status job.toml"), cut("merge job.toml other")), (6, 5));
    assert_eq!(work.case("run job.toml")["optimal"], true);
    work.run("pack job.toml -o plans.zip").ok();
    work.run("report job.toml -o page.html").ok();
    assert!(
        work.read("page.html").contains("Cut edges</th><td>5</td>")
            && work.read("page.html").contains("district 1: ")
    );

    work.configure("districts", "districts = 5\ntolerance = '1%'\n[tune]\nsweeps = [10.0, 100.0]");
    work.write("in/map.in", square(30));
    let first = work.case("run job.toml --steps 2")["objective"].as_u64().unwrap();
    let resumed = work.case("run job.toml --steps 8");
    assert!(resumed["before"] == first && resumed["objective"].as_u64().unwrap() <= first);
    work.run("tune job.toml --time 1s").ok();
}

/// The sample, with a table of labels for each rule. Its units are numbered row by row, in three
/// rows of four.
fn ruled() -> Work {
    let work = sample();
    work.write("homes.csv", "id,label\n0,member\n1,member\n");
    work.write("school.csv", "id,label\n3,school\n7,school\n");
    work.write("north.csv", "id,district\n0,north\n");
    work.write("both.csv", "id,district\n0,north\n11,south\n");
    work
}

#[test]
fn rules_combine_and_grade_names_each_that_is_broken() {
    let work = ruled();
    let rules = "--tolerance 30% --region county --apart homes.csv --together school.csv \
                 --lock north.csv --lock both.csv --require splits<=2";
    assert_eq!(work.case(&format!("solve {MAP} {rules} -o plan.out"))["optimal"], true);
    let plan = work.read("plan.out");
    let plan = Vec::from_iter(plan.lines());
    assert_eq!([plan[0], plan[11], plan[3]], ["north", "south", plan[7]]);
    assert_ne!(plan[0], plan[1]);
    work.run(&format!("grade {MAP} old {rules} --verbose"))
        .exits(1)
        .prints("unit 0 is in district 1 and not north")
        .prints("\"school\" is in 2 districts")
        .prints("unit 1 is with unit 0 in district 1")
        .prints("splits<=2 is missed by 2: the plan has 4 splits")
        .prints("holds: Each district is within 30%");
}

#[test]
fn each_district_is_held_to_the_ideal_of_its_seats() {
    let (work, map) = (sample(), "districts map.json --population population --tolerance 0people");
    work.write("plan.out", "1 1 1 1\n1 1 1 1\n2 2 2 2\n");
    let graded = work.case(&format!("grade {map} plan.out --seats 2,1"));
    assert_eq!(graded["measures"]["deviation"], 0);
    work.run(&format!("grade {map} plan.out --seats 1,2")).exits(1).prints("from 9200 to 9200");
    work.run(&format!("solve {map} --seats 1,2 -o new.out")).ok();
    work.run(&format!("grade {map} new.out --seats 1,2 -v"))
        .ok()
        .prints("district 1: population 4600");
}

#[test]
fn a_request_that_cannot_be_read_or_met_is_named_at_once() {
    let work = ruled();
    for (flags, status, words) in [
        ("--optimize split", 2, "did you mean `splits`?"),
        ("--optimize moved --minimize splits", 2, "not both"),
        ("--optimize polsby-popper", 2, "needs shapes"),
        ("--optimize majority:old", 2, "majority:black/adults"),
        ("--optimize majority:old/population@0.5", 2, "such as 45%"),
        ("--optimize unlike", 2, "needs --unlike"),
        ("--unlike missing.csv", 2, "missing.csv"),
        ("--require cut-edges", 2, "it needs the quotes"),
        ("--require cut-edges>=3", 2, "takes <="),
        ("--require cut-edges<=3%", 2, "takes no percentage"),
        ("--seats 2,2", 2, "lists 2 districts"),
        ("--seats 2,0,1", 2, "from 1 to"),
        ("--lock id", 2, "names 12 districts"),
        ("--together homes.csv --apart homes.csv", 1, "--apart homes.csv keeps them apart"),
        ("--together county --lock north.csv --lock old", 2, "names 4 districts"),
        ("--together county --lock old", 1, "locked to districts 1 and 2"),
        ("--apart county", 1, "6 units the label \"East\", and there are 3 districts"),
        ("--together county", 1, "which may have 5980"),
        ("--require cut-edges<=4", 1, "cut-edges<=4 is missed by 2"),
    ] {
        let solve = format!("solve {MAP} --tolerance 30% -o plan.out --steps 3 {flags}");
        work.run(&solve).exits(status).says(words);
        assert!(!work.path("plan.out").exists());
    }
}

#[test]
fn a_config_maximises_and_a_later_measure_replaces_the_stored_plan() {
    let keys = "districts = 3\npopulation = 'population'\ntolerance = '60%'\nunlike = 'old'\n\
                region = ['county']\nrequire = ['cut-edges<=7']\n";
    let ranking = "optimize = ['majority:x/y', 'unlike']";
    let work = Work::job("districts", &format!("{keys}{ranking}"));
    work.write("in/map.in", SAMPLE);
    // Each has two majorities. The second differs more from the old rows.
    work.write("out/map.out", "1\n1\n1\n1\n2\n2\n3\n3\n2\n2\n3\n3\n");
    work.write("other/map.out", "1\n1\n2\n3\n1\n1\n2\n3\n1\n1\n2\n3\n");
    let figures = |command| {
        let case = work.case(command);
        [&case["objective"], &case["measures"]["unlike"]].map(|figure| figure.as_u64().unwrap())
    };
    let [before, merged, solved] =
        ["status job.toml", "merge job.toml other", "run job.toml"].map(figures);
    assert!(before < merged && merged <= solved, "{before:?} {merged:?} {solved:?}");
    assert_eq!(work.case("status job.toml")["optimal"], true);
    // Another rule is another question, and the proof is forgotten.
    work.configure("districts", &format!("{}{ranking}", keys.replace("<=7", "<=8")));
    assert_eq!(work.case("status job.toml")["optimal"], false);
}

#[test]
fn naming_the_default_measure_keeps_a_cases_progress() {
    let keys = "districts = 3\npopulation = 'population'\ntolerance = '1%'\n";
    let work = Work::job("districts", keys);
    work.write("in/map.in", SAMPLE).run("run job.toml").ok();
    for default in ["minimize = 'cut-edges'", "optimize = ['cut-edges']"] {
        work.configure("districts", &format!("{keys}{default}"));
        assert_eq!(work.case("status job.toml")["optimal"], true);
    }
}

#[test]
fn the_help_of_a_task_shows_only_its_own_options() {
    let work = Work::new();
    let help = |task: &str| work.run(&format!("solve {task} --help")).ok().out;
    assert!(help("sports").contains("--reference") && !help("sports").contains("--districts"));
    assert!(
        help("districts").contains("--tolerance") && !help("districts").contains("--reference")
    );
    assert!(!help("disparity").contains("--tolerance"));
}

#[test]
fn labels_that_look_alike_or_mark_a_missing_value_are_named() {
    let work = sample();
    let grade = |flags: &str, [first, second]: [&str; 2]| {
        work.write("a.csv", format!("id,home\n0,{first}\n11,{second}\n"));
        work.run(&format!("grade {MAP} old {flags}")).ok()
    };
    for labels in [
        ["Ann", "ANN"],
        ["Ann", "Ann."],
        ["Old Town", "Old\u{a0}Town"],
        ["José", "Jose\u{301}"],
        ["1", "１"],
    ] {
        grade("--together a.csv", labels).says("--together `a.csv`, labels that look alike");
    }
    grade("--unlike a.csv", ["a", "A"]).says("labels that look alike count as different");
    grade("--apart a.csv", ["Ann", "NA"]).says("\"NA\" is a label like any other");
    for labels in [["Ann", "Anna"], ["1.1", "11"], ["A-", "A+"]] {
        grade("--together a.csv", labels).quiet();
    }
    work.write("map.json", SAMPLE.replacen("West", "west", 1));
    grade("--region county", ["", ""]).says("in `county`, labels that look alike");
}
