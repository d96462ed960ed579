//! `export`, and what `grade` shares with it.

use std::io::Read;

use serde_json::{Value as Json, json};

use crate::shape_files::*;
use crate::work::*;

const FLAGS: &str = "--population POP --id GEOID";
const TABLES: [&str; 4] = ["assignment.csv", "districts.csv", "plan.html", "splits.csv"];

/// A folder with `map.geojson`, whose units have votes too.
fn folder() -> Work {
    let mut map = geojson(&UNITS);
    let votes = [(8, 2), (10, 5), (5, 15), (22, 3), (4, 6), (9, 11)];
    for (feature, (blue, red)) in map["features"].as_array_mut().unwrap().iter_mut().zip(votes) {
        (feature["properties"]["BLUE"], feature["properties"]["RED"]) = (blue.into(), red.into());
    }
    let work = Work::new();
    work.write("map.geojson", map.to_string());
    work
}

fn export(work: &Work, more: &str) -> Ran {
    work.run(&format!("export districts map.geojson {more} {FLAGS}"))
}

/// A table with these districts for the six units. A `-` leaves one out.
fn plan(districts: &str) -> String {
    let rows = UNITS.iter().zip(districts.split(' ')).filter(|(_, label)| *label != "-");
    rows.fold("GEOID,district\n".into(), |table, (unit, label)| {
        table + &format!("{},{label}\n", unit.0)
    })
}

/// What a reader sees of a page, with a bar between its elements.
fn words(work: &Work, name: &str) -> String {
    let page = work.read(name);
    let texts =
        page[page.find("<main>").unwrap()..].split('<').filter_map(|tag| tag.split_once('>'));
    Vec::from_iter(texts.map(|(_, text)| text.trim()).filter(|text| !text.is_empty())).join("|")
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in: {text}"));
}

fn member(work: &Work, ending: &str) -> Vec<u8> {
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(work.path("out/districts.zip")).unwrap());
    let mut bytes = Vec::new();
    let name = format!("districts.{ending}");
    zip.as_mut().unwrap().by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_plan_is_handed_over_with_its_tables_shapes_and_page() {
    let work = folder();
    let tallies = "--sum RED --share BLUE/POP --votes BLUE,RED";
    export(&work, &format!("WARD --tolerance 1% --region COUNTY {tallies} -o out")).ok();
    assert_eq!(work.list("out").len(), 7);
    assert_eq!(work.read("out/assignment.csv"), plan("3 3 7 3 7 7"));
    assert_eq!(
        work.read("out/splits.csv"),
        "layer,region,district,population\nCOUNTY,Aÿr,3,60\nCOUNTY,Aÿr,7,15\n"
    );
    // District 3 is a square, which scores π/4 and 2/π.
    let table = "district,population,deviation,pieces,polsby_popper,reock,convex_hull,RED,BLUE/POP\n\
                 3,60,0,1,0.785398163,0.636619772,1,10,0.666666667\n7,60,0,1,";
    assert!(
        work.read("out/districts.csv").starts_with(table),
        "{}",
        work.read("out/districts.csv")
    );
    let shapes = work.json("out/districts.geojson");
    assert_eq!(shapes["crs"], work.json("map.geojson")["crs"]);
    let rings =
        |at: usize| shapes["features"][at]["geometry"]["coordinates"].as_array().unwrap().len();
    assert_eq!([rings(0), rings(1)], [1, 2]);
    has(&String::from_utf8(member(&work, "prj")).unwrap(), &["UTM zone 18N"]);
    has(&work.read("out/map.svg"), &[">3</text>", ">7</text>", " km</text>", "class=\"regions\""]);
    let page = words(&work, "out/plan.html");
    has(
        &page,
        &[
            "2 districts for 120 people",
            "This plan keeps",
            "3|60|0|0.00%|1|0.785|0.637|1.000|",
            "Aÿr|75|3:|60 (80.0%)|7:|15 (20.0%)",
            "3|10|66.7%|7|32|30.0%|Total|42|48.3%",
            "Districts won by BLUE|1 of 2",
            "Efficiency gap|−16.00%",
            env!("CARGO_PKG_VERSION"),
            "ansmith export districts map.geojson WARD|--tolerance 1%",
        ],
    );
    for file in ["map.geojson", "out/assignment.csv"] {
        let hash = work.shell(&format!("sha256sum {file} || shasum -a 256 {file}")).out;
        has(&page, &[&format!("{}|{}", file.trim_start_matches("out/"), &hash[..64])]);
    }

    let graded =
        work.case(&format!("grade districts map.geojson out/assignment.csv {FLAGS} {tallies}"));
    let properties =
        shapes["features"].as_array().unwrap().iter().map(|own| own["properties"].clone());
    assert_eq!(graded["districts"], Json::from_iter(properties));
    let figures = pick(&graded["measures"], "overall_range seats_won efficiency_gap mean_median");
    assert_eq!(figures, json!([0, 1, -0.16, 0]));
    let again = "grade districts out/districts.zip district --population population";
    assert_eq!(work.case(again)["districts"][0]["reock"], graded["districts"][0]["reock"]);
}

#[test]
fn grade_judges_only_the_rules_that_it_is_given() {
    let work = folder();
    work.write("uneven.csv", plan("a b b b c b")).write("list", "1\n2\n2\n2\n3\n2\n");
    work.write("broken.csv", plan("1 2 1 2 2 1"));
    let grade =
        |more: &str| work.run(&format!("grade districts map.geojson {more} {FLAGS} --json"));
    for name in ["uneven.csv", "list"] {
        let case = grade(name).ok().json();
        assert_eq!(pick(&case["measures"], "deviation overall_range"), json!([1.375, 2.125]));
        assert_eq!(pick(&case["districts"][1], "population deviation pieces"), json!([95, 55, 1]));
    }
    work.write("short", "1\n2\n3\n");
    grade("short").exits(1).prints("a line for each of the 6 units");
    grade("uneven.csv --districts 3").ok();
    grade("uneven.csv --districts 2").exits(1).prints("has 3 districts, but must have 2");
    grade("uneven.csv --tolerance 50%").exits(1).prints("from 20 to 60");
    let broken = grade("broken.csv").exits(1).prints("district 1 is in two pieces").json();
    assert_eq!(broken["districts"][0]["pieces"], 2);
    work.run(&format!("grade districts map.geojson WARD {FLAGS} --sum RED --votes BLUE,RED"))
        .ok()
        .prints("district 7: RED 32")
        .prints("seats won 1");
    grade("WARD --share BLUE").exits(2).says("write it as GROUP/BASE");
    grade("WARD --votes BLUE,REED").exits(2).says("did you mean `RED`");
    grade("WARD --sum COUNTY").exits(2).says("--sum: `COUNTY` of unit");
    work.run(&format!("solve districts map.geojson {FLAGS} --districts 2"))
        .exits(2)
        .says("no tolerance");
}

#[test]
fn an_invalid_plan_is_described_with_what_it_breaks_at_the_top() {
    let work = folder();
    work.write("public.csv", plan("1 2 1 2 - 3"));
    export(&work, "public.csv --districts 2 --tolerance 1% --from WARD -o out")
        .exits(1)
        .says("district 1 is in two pieces");
    let page = words(&work, "out/plan.html");
    let top = page.split_once("ideal population").unwrap().0;
    has(
        top,
        &["not valid", "No district has the 15 people of 1 unit: 05", "must have 2", "two pieces"],
    );
    has(&page, &["Dark grey land is in no district", "Total|105"]);
    has(&work.read("out/assignment.csv"), &["\n05,\n"]);
}

#[test]
fn changes_are_told_by_label_and_with_the_labels_matched() {
    let work = folder();
    work.write("new.csv", plan("7 3 3 7 3 3"));
    export(&work, "new.csv --from WARD -o out").ok();
    let parts = [
        "moves 100 people (83.3%)",
        "would move 20 people (16.7%)",
        "3|80|7:|60 (75.0%)|3:|20 (25.0%)",
    ];
    has(&words(&work, "out/plan.html"), &parts);
    assert_eq!(work.read("out/plan.html").matches("class=\"shaded\"").count(), 1);
}

#[test]
fn several_plans_get_a_folder_each_and_are_compared() {
    let work = folder();
    work.write("a/ward.csv", plan("2 1 1 2 1 1")).write("b/ward.csv", plan("1 2 1 2 2 1"));
    export(&work, "WARD a/ward.csv b/ward.csv -o out").exits(1);
    assert_eq!(work.list("out"), ["WARD", "plans.html", "ward_2", "ward_3"]);
    assert_eq!(work.read("out/ward_2/assignment.csv"), work.read("a/ward.csv"));
    let parts = ["ward_3|is not valid", "Cut edges|2|3|4|", "WARD|–|20 (16.7%)|25 (20.8%)|"];
    has(&words(&work, "out/plans.html"), &parts);
    assert_eq!(work.read("out/plans.html").matches("class=\"shapes\"").count(), 3);
}

#[test]
fn each_plan_has_its_islands_joined_to_their_own_districts() {
    let work = folder();
    // The island is nearest to 03, but this plan has it with 05.
    work.write("p.csv", plan("1 1 1 2 2 2"));
    export(&work, "WARD p.csv -o out").ok();
    has(&work.read("out/p/districts.csv"), &["\n2,65,5,1,"]);
    has(&words(&work, "out/p/plan.html"), &["Dashed lines"]);
}

#[test]
fn nothing_is_replaced_unasked_and_a_failure_leaves_nothing() {
    let work = folder();
    work.write("out/notes.txt", "mine");
    export(&work, "WARD -o out").ok();
    let bytes = || {
        work.list("out").into_iter().map(|name| std::fs::read(work.path("out").join(name)).unwrap())
    };
    let first = Vec::from_iter(bytes());
    export(&work, "COUNTY -o out").exits(2).says("--force");
    export(&work, "out/assignment.csv -o out --force").exits(2).says("is read by this command");
    export(&work, "WARD -o out/notes.txt").exits(2).says("must be a folder");
    export(&work, "WARD missing.csv -o new").exits(2).says("missing.csv");
    // The page is written last, and alone is larger than this limit.
    let cramped =
        format!("trap '' XFSZ; ulimit -f 8; \"$0\" export districts map.geojson COUNTY {FLAGS}");
    for to in ["new/deep", "out --force"] {
        work.shell(&format!("{cramped} -o {to}")).exits(1).says("cannot be written");
    }
    assert!(bytes().eq(first) && !work.path("new").exists());

    // The shapes of the earlier plan do not stay beside the tables of a graph.
    work.copy("tests/fixtures/path.graph", "path.graph");
    work.run("solve disparity path.graph --districts 2 -o path.out").ok();
    work.run("export disparity path.graph path.out -o out --force").ok();
    assert_eq!(work.list("out"), [&TABLES[..2], &["notes.txt"], &TABLES[2..]].concat());
    assert!(work.read("out/districts.csv").starts_with("district,population,deviation,pieces\n"));
    assert!(!work.read("out/plan.html").contains("<svg"));
}

#[test]
fn a_case_of_a_config_exports_its_answer_and_a_grid_has_a_map() {
    let work = Work::job("disparity", "");
    work.write("in/a.in", DISPARITY)
        .run("export job.toml a -o page")
        .exits(1)
        .says("no answer yet");
    work.run("run job.toml").ok();
    work.run("export job.toml a -o page --districts 2").exits(2).says("in the config");
    work.run("export job.toml a -o page --title Provinces").ok();
    assert_eq!(work.list("page"), [&TABLES[..2], &["map.svg"], &TABLES[2..]].concat());
    has(
        &words(&work, "page/plan.html"),
        &["Provinces|", "ansmith run job.toml|--only a", "|job.toml|"],
    );
    work.write("s.in", SPORTS).run("export sports s.in s.in -o none").exits(2).says("not sports");
}

#[test]
fn users_text_stays_text_and_columns_stay_distinct() {
    let work = folder();
    let map =
        work.read("map.geojson").replace("BLUE", "DISTRICT").replace("RED", "=population_2020");
    work.write("map.geojson", map.replace("Aÿr", "@<i>\\u0001"));
    let long = "é".repeat(200);
    work.write("p.csv", plan(&format!("=<b>& =<b>& x{long} =<b>& x{long} x{long}")));
    let sums = "--sum DISTRICT --sum =population_2020 --share =population_2020/POP";
    export(&work, &format!("p.csv --region COUNTY {sums} --title <u>\u{7} -o out")).ok();
    for name in ["out/plan.html", "out/map.svg"] {
        let text = work.read(name);
        assert!(!["<b>&", "<i>", "<u>", "\u{7}"].iter().any(|raw| text.contains(raw)), "{name}");
        has(&text, &["=&lt;b&gt;&amp;", "&lt;u&gt;"]);
    }
    has(&work.read("out/districts.csv"), &[",DISTRICT_2,'=population_2020,", "\n'=<b>&,60,"]);
    has(&work.read("out/splits.csv"), &["COUNTY,'@<i>,'=<b>&,60"]);
    let table = String::from_utf8_lossy(&member(&work, "dbf")).into_owned();
    has(&table, &["district\0\0\0C", "DISTRICT_2\0N", "n_populati\0N", "n_popula_2\0N", " =<b>& "]);
    has(&table, &[&format!(" x{} ", &long[..252])]);
}
