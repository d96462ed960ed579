//! Plans, regions and tables as other programs write them.

use serde_json::{Value as Json, json};

use crate::shape_files::*;
use crate::work::*;

const FLAGS: &str = "--districts 2 --population POP --id GEOID";

/// A folder with `map.geojson`, in which each unit has been through `change`.
fn folder(change: impl Fn(usize, &mut Json)) -> Work {
    let (work, mut map) = (Work::new(), geojson(&UNITS));
    for (unit, feature) in map["features"].as_array_mut().unwrap().iter_mut().enumerate() {
        change(unit, &mut feature["properties"]);
    }
    work.write("map.geojson", map.to_string());
    work
}

fn grade(work: &Work, plan: &str, more: &str) -> Ran {
    work.run(&format!("grade disparity map.geojson {plan} {FLAGS} {more}"))
}

fn measure(work: &Work, more: &str, name: &str) -> Json {
    grade(work, "WARD", &format!("{more} --json")).ok().json()["measures"][name].take()
}

#[test]
fn each_region_flag_is_a_layer_and_a_blank_is_in_no_region() {
    let work = folder(|unit, own| own["CITY"] = json!(["", "Troy", "Troy", " ", "Troy", ""][unit]));
    for (layers, splits) in [
        ("--region city", 1),
        ("--region CITY --region COUNTY", 2),
        ("--region CITY --region CITY", 1),
        ("--region COUNTY+CITY", 1),
        ("--region WARD+CITY", 0),
    ] {
        assert_eq!(measure(&work, layers, "splits"), splits, "{layers}");
    }
    let ran = grade(&work, "WARD", "--region COUNTY+CITY --region COUNTY -v");
    ran.says("blank in 3 units").prints("COUNTY+CITY Aÿr+Troy is split").prints("COUNTY Aÿr is");
    grade(&work, "WARD", "--region COUNTY+TOWN").exits(2).says("no unit has the attribute `TOWN`");
}

#[test]
fn one_region_in_a_list_is_the_same_case_as_one_alone() {
    let work = folder(|_, _| ());
    let run = |region: &str| {
        let keys = "task = 'disparity'\ninputs = 'map.geojson'\noutputs = 'out'\ndistricts = 2";
        work.write("job.toml", format!("{keys}\npopulation = 'POP'\nregion = {region}"));
        work.run("run job.toml").ok().out.contains("up to date")
    };
    assert_eq!(["'COUNTY'", "['COUNTY']", "['COUNTY', 'WARD']"].map(run), [false, true, false]);
}

#[test]
fn a_short_border_is_a_corner() {
    let work = Work::new();
    let mut units = UNITS;
    // The island now hangs on 10 m of one unit, and 20 m of another.
    units[5].4 = [3., 0.99, 4., 1.02];
    work.write("map.geojson", geojson(&units).to_string());
    for (least, edges, links) in [("5m", 8, 0), ("20m", 7, 0), ("100ft", 6, 1), ("0.5 km", 6, 1)] {
        let mut command = work.command(&format!("grade disparity map.geojson WARD {FLAGS} --json"));
        let ran = Ran::from(command.args(["--least-border", least]).output().unwrap()).ok();
        assert_eq!(pick(&ran.json()["map"], "edges links"), json!([edges, links]), "{least}");
    }
    grade(&work, "WARD", "--least-border 50m").ok().says("1 link: \"05\" with \"06\"");
    grade(&work, "WARD", "--least-border 50m --islands apart").exits(1).prints("two pieces");
    grade(&work, "WARD", "--least-border 20").exits(2).says("not a length in m, km, ft or mi");
    let graph = work.write("g", DISPARITY).run("solve disparity g --least-border 1m");
    graph.exits(2).says("needs a map of shapes");
}

#[test]
fn a_fault_in_a_table_names_its_line_and_its_cause() {
    let work = folder(|_, _| ());
    let rows = b"01;1\n02;2\n\n03;3\n04;4\n05;5\n06;6\n";
    let run = |header: &[u8], rows: &[u8], more: &str| {
        let flags = format!("--districts 2 --id GEOID --table t.csv {more}");
        work.write("t.csv", [header, rows].concat());
        work.run(&format!("grade disparity map.geojson WARD {flags}"))
    };
    run(b"Key;N\n", rows, "--population N --table-id key").ok().prints("D = 2\n");
    run(b"Key;N\n", rows, "--population N").exits(2).says("--table-id");
    for (cell, cause) in
        [("1,200", "has a separator"), ("1 200", "has a separator"), ("?", "is not")]
    {
        let rows = String::from_utf8_lossy(rows).replace(";3", &format!(";{cell}"));
        let message = format!(
            "t.csv: line 5: the population `N` of unit \"03\" is \"{cell}\", which {cause}"
        );
        run(b"GEOID;N\n", rows.as_bytes(), "--population N").exits(2).says(&message);
    }
    let grouped = String::from_utf8_lossy(rows).replace(";3", ";1.200");
    run(b"GEOID;N\n", grouped.as_bytes(), "--population POP --region N").ok();
    let summed = run(b"GEOID;N\n", grouped.as_bytes(), "--population POP --sum n");
    summed.exits(2).says("t.csv: `N` has \"1.200\", which may be a fraction");
    for (header, more) in [
        (&b"GEOID;Bev\xf6lkerung\n"[..], "--population Bevölkerung"),
        (b"GEOID;L\xe4nder\n", "--population POP --region Länder"),
        (b"Schl\xfcssel;N\n", "--population N --table-id Schlüssel"),
        (b"G\0E\0O\0I\0D\0;\0N\0\n", "--population N"),
    ] {
        run(header, rows, more).exits(2).says("t.csv: ").says("this is not UTF-8");
    }
    work.write("plan.csv", b"01,S\xfcd\n02,S\xfcd\n03,S\xf6d\n04,S\xfcd\n05,S\xf6d\n06,S\xf6d\n");
    grade(&work, "plan.csv", "").exits(1).prints("this is not UTF-8");
}

#[test]
fn an_old_plan_that_is_a_table_is_never_taken_for_a_list() {
    let work = folder(|_, _| ());
    for (table, moved) in [
        ("01 3\n02 3\n03 7\n04 3\n05 7\n06 7\n", 0),
        ("id  ward\n01  3\n02   3\n03  7\n04  3\n05  3\n", 15 + 20),
        ("01.0,3.0\n02.0,3.0\n03.0,7.0\n", 30 + 15 + 20),
        ("01 3\n02 3\n03 7\n", 30 + 15 + 20),
        ("Ward 3\nWard 3\nWard 7\nWard 3\nWard 7\n7\n", 100),
    ] {
        assert_eq!(measure(work.write("old", table), "--from old", "moved"), moved, "{table}");
    }
    for (table, message) in [
        ("01,3\n02,3\n03,7\n04,3\n05,7\n05,7\n", "line 6, column 1: unit \"05\" is repeated"),
        ("01\t3\n01\t3\n03\t7\n04\t3\n05\t7\n05\t7\n", "unit \"01\" is repeated"),
        ("GEOID\n01\n02\n03\n04\n05\n", "neither a table of ids and districts, nor a list"),
        ("1 3\n2 3\n3 7\n4 3\n5 7\n6 7\n", "leading zeros lost"),
        ("01 A\n02 A\n03 B\n04 A\n05 B\n06 B 2\n", "line 6, column 1: this row has 3 cells"),
    ] {
        grade(work.write("old", table), "WARD", "--from old").exits(2).says(message);
    }
}

#[test]
fn a_block_equivalency_file_is_read_also_in_a_zip() {
    let work = folder(|_, _| ());
    let file = |heading: &str, state: &str| {
        let rows =
            UNITS.map(|unit| format!("{state}{},99,001,000100,1000,0{}\r\n", unit.0, unit.3));
        format!("GEOID,STATEFP,COUNTYFP,TRACTCE,BLOCKCE,{heading}\r\n{}", rows.concat())
    };
    for heading in ["CDFP", "CD119FP", "SLDUST", "SLDLST"] {
        grade(work.write("cd.txt", file(heading, "")), "cd.txt", "").ok().prints("D = 1\n");
    }
    let [own, other] = ["", "9"].map(|state| file("CDFP", state));
    work.write("cd.zip", zip(&[("98.txt", other.as_bytes()), ("99.txt", own.as_bytes())]));
    grade(&work, "cd.zip", "").ok().prints("D = 1\n");
    assert_eq!(measure(&work, "--from cd.zip", "moved"), 0);
    let second = own.replacen(",03\r", ",07\r", 1);
    work.write("cd.zip", zip(&[("a.txt", own.as_bytes()), ("b.txt", second.as_bytes())]));
    grade(&work, "cd.zip", "").exits(1).prints("several plans");
    work.write("cd.zip", zip(&[("a.txt", other.as_bytes())]));
    grade(&work, "cd.zip", "").exits(1).prints("a.txt: line 2, column 1: unit \"901\" is unknown");
}

#[test]
fn water_is_in_no_district() {
    // Only the water of unit 02 joins 01 to 03, though 04 borders it too.
    let work = folder(|unit, own| {
        own["WARD"] = json!(["2", "ZZ", "2", "1", "1", "ZZ"][unit]);
        own["POP"] = json!([10, 0, 10, 10, 10, 0][unit]);
    });
    grade(&work, "WARD", "").ok().prints("D = 1\n").says("2 units as water");
    let solve = "solve disparity map.geojson --from WARD --population POP --districts 3";
    let plan = work.run(solve).ok().out;
    assert!(plan.contains('3') && !plan.contains('Z'), "{plan}");

    let work =
        folder(|unit, own| own["WARD"] = json!(if UNITS[unit].3 < 5. { "AA" } else { "ZZ" }));
    grade(&work, "WARD", "--from WARD").ok().prints("D = 1\n").says("ZZ has people");
}

#[test]
fn an_attribute_may_be_inside_another() {
    let work = folder(|unit, own| own["datasets"] = json!({"T_20": {"Total": 1 + unit}}));
    let ran = work.run("solve disparity map.geojson --districts 2");
    ran.exits(2).says("  datasets.T_20.Total: total 21");
    let flags = "--districts 2 --population datasets.t_20.total";
    work.run(&format!("grade disparity map.geojson WARD {flags}")).ok().prints("D = 2\n");
}

#[test]
fn no_two_written_attributes_differ_by_letter_case_alone() {
    let work = folder(|unit, own| {
        (own["DISTRICT"], own["Old_District"], own["geoid"]) = (json!(8), json!(9), json!("x"));
        own[if unit == 0 { "Name" } else { "NAME" }] = json!("y");
    });
    work.write(
        "t.csv",
        format!("GEOID,County\n{}", UNITS.map(|own| format!("{},z\n", own.0)).concat()),
    );
    work.run(&format!("solve disparity map.geojson --table t.csv -o plan.geojson {FLAGS}")).ok();
    let written = &work.json("plan.geojson")["features"][1]["properties"];
    assert_eq!(
        pick(written, "GEOID geoid_2 Old_District old_old_DISTRICT NAME_2 COUNTY County_2"),
        json!(["02", "x", 9, 8, "y", "Aÿr", "z"])
    );
    assert_eq!(written.as_object().unwrap().len(), 7 + ["POP", "WARD", "district"].len());
}

#[test]
fn a_plan_is_not_written_under_the_ending_of_another_format() {
    let work = folder(|_, _| ());
    for ending in ["pdf", "HTML", "jpg", "zip"] {
        let ran = work.run(&format!("solve disparity map.geojson -o plan.{ending} {FLAGS}"));
        ran.exits(2).says("a plan cannot be a .");
    }
}

#[test]
fn an_island_joins_its_own_district_in_a_plan_that_is_graded_or_started_from() {
    // The island is nearest to 03, and its district has 05.
    let work = folder(|unit, own| own["WARD"] = json!([1, 1, 1, 2, 2, 2][unit]));
    let case =
        grade(&work, "WARD", "--json").ok().says("own districts instead, with 1 link: 06,05");
    assert_eq!(case.json()["map"], json!({"units": 6, "edges": 6, "links": 1}));
    grade(work.write("plan", "1 1 1 2 2 2"), "plan", "--link 03,06").exits(1).prints("two pieces");
    let solve = format!("solve districts map.geojson {FLAGS} --tolerance 9% --minimize moved");
    assert_eq!(work.case(&format!("{solve} --from plan --start plan -o a"))["objective"], 0);
    work.run(&format!("{solve} --from plan")).ok().says("would let them stay: --link 06,05");
    // No island mends a district that is in two pieces on the mainland.
    grade(work.write("plan", "1 2 2 2 1 1"), "plan", "")
        .exits(1)
        .prints("district 1 is in 3 pieces");
}

#[test]
fn regions_of_one_name_that_lie_far_apart_are_pointed_out() {
    let towns = ["Troy", "A", "Troy", "B", "B", "B", "B", "B", "A"];
    let units = Vec::from_iter((0..9).map(|at| {
        let (west, ward) = (at as f64, if at < 5 { 1. } else { 2. });
        (
            ["1", "2", "3", "4", "5", "6", "7", "8", "9"][at],
            1.,
            towns[at],
            ward,
            [west, 0., west + 1., 1.],
        )
    }));
    let work = Work::new();
    work.write("map.geojson", geojson(&units).to_string().replace("COUNTY", "TOWN"));
    let ran = grade(&work, "WARD", "--region TOWN").ok();
    ran.says("1 region in pieces far apart: \"A\".").says("--region COUNTY+TOWN");
    grade(&work, "WARD", "--region WARD+TOWN").ok().quiet();
}

#[test]
fn a_short_hinge_and_labels_that_are_only_numbered_otherwise_are_pointed_out() {
    let (work, mut units) = (Work::new(), UNITS);
    units[5].4 = [3., 1.9954, 4., 3.];
    work.write("map.geojson", geojson(&units).to_string()).write("old", "7 7 3 7 3 7");
    let ran = grade(&work, "WARD", "--from old").ok();
    ran.says("district 7 hangs on a border of 4.6 m (units \"05\" and \"06\"); --least-border")
        .says("is 100 (83.3%); with the labels matched it would be 20 (16.7%): 3 is the old 7");
    let keys = "task = 'disparity'\ninputs = 'map.geojson'\noutputs = 'out'\ndistricts = 2";
    let run = |more| {
        work.write("job.toml", format!("{keys}\npopulation = 'POP'\n{more}")).run("run job.toml")
    };
    work.run(&format!("solve disparity map.geojson --start WARD {FLAGS}")).ok().says("hangs on");
    run("").ok().says("hangs on a border of 4.6 m");
    for key in ["least-border = '5m'", "least_border = '6m'"] {
        assert!(!run(key).ok().says("across its longest").errors.contains("hangs"));
    }
    units[5].1 = 0.;
    grade(work.write("map.geojson", geojson(&units).to_string()), "WARD", "--from WARD")
        .ok()
        .quiet();
}

#[test]
fn what_was_proved_of_a_misread_old_plan_is_proved_again() {
    let work = folder(|_, _| ());
    let keys = "task = 'districts'\ninputs = 'map.geojson'\noutputs = 'out'\ndistricts = 2";
    work.write("job.toml", format!("{keys}\npopulation = 'POP'\ntolerance = '0%'\nfrom = 'old'"));
    let versions = ["1,1\n2,1\n3,2\n", "1 1\n2 1\n3 2\n"].map(|table| {
        work.write("old", table).run("run job.toml").ok();
        work.json("out/.ansmith/map.json")["proofs"]["version"].as_u64().unwrap_or(0)
    });
    assert_eq!(versions, [0, 1]);
}
