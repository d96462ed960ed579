//! Real graphs in, and tables of districts out.

use serde_json::json;

use crate::work::*;

const ADJACENCY: &str = include_str!("../fixtures/adjacency.json");
const ISLANDS: &str = include_str!("../fixtures/islands.json");
const BY_GEOID: &str = "--districts 2 --population TOTPOP --id GEOID";

#[test]
fn a_graph_gives_a_table_that_is_harmless_and_reads_back() {
    let work = Work::new();
    let case = work
        .write("g.json", ADJACENCY)
        .case(&format!("solve disparity g.json -o plan.csv {BY_GEOID}"));
    assert_eq!(pick(&case, "objective optimal"), json!([1.02, true]));
    let table = work.read("plan.csv");
    let ids = Vec::from_iter(table.lines().map(|row| row.rsplit_once(',').unwrap().0));
    assert_eq!(ids, ["GEOID", "01001", "01003", "'=1+2", "\"a, \"\"b\"\"\"", "-7"]);
    let ran =
        work.run(&format!("grade disparity g.json plan.csv --verbose {BY_GEOID}")).ok().quiet();
    ran.prints("D = 1.02").prints("population 50, deviation -0.50 (-0.9901%)");
    let list = work.run(&format!("solve disparity g.json --start plan.csv {BY_GEOID}")).ok().out;
    assert_eq!(list.lines().filter(|line| ["1", "2"].contains(line)).count(), 5);
}

#[test]
fn a_config_can_ask_for_tables_and_links() {
    let more = "format = 'csv'\ndistricts = 2\npopulation = 'population'\nlinks = ['009,A1', ['B1', '007']]";
    let work = Work::job("disparity", more);
    assert_eq!(
        number(&work.write("in/a.in", ISLANDS).case("run job.toml")["objective"]),
        39. / 23.
    );
    assert!(work.read("out/a.csv").starts_with("id,district\n007,"));
    work.run("run job.toml").ok().quiet().prints("up to date");
}

#[test]
fn tables_from_other_tools_are_understood() {
    let work = Work::new();
    work.write("g.json", ISLANDS.replace("links", "edges"));
    let grade =
        "grade disparity g.json plan.csv --districts 3 --population population --link 009,A1";
    for table in [
        "007,1\n008,1\n009,2\nA1,2\nB1,3\n",
        "B1;East\n009;North\n007;South\nA1;North\n008;South\n",
        "unit\tseat\n007\t0\n008\t0\n009\t7\nA1\t7\nB1\t9\n",
        ",0\n007,1\n008,1\n009,2\nA1,2\nB1,3\n",
        "007,,1\n008,,1\n009,,2\nA1,,2\nB1,,3\n",
        "district,id\n1,007\n1,008\n2,009\n2,A1\n3,B1\n",
        "My plan\n\n,name,ID,District\n0,a,007,1\n1,b,008,1\n2,c,009,2\n3,d,A1,2\n4,e,B1,3\n,,,\n",
        "\"node\",\"plan\"\n\"007\", 1\n\"008\", 1\n\"009\", 2\n\"A1\", 2\n\"B1\", 3\n",
        "0\n0\n1\n1\n2\n",
    ] {
        assert_eq!(work.write("plan.csv", table).case(grade)["objective"], 19.5, "{table}");
    }
    for (table, reason) in [
        ("007,1\n008,1\n009,2\nB1,3\n", "unit \"A1\" is missing"),
        ("007,1\n008,1\n\n007,2\n", "line 4, column 1: unit \"007\" is repeated"),
        ("id,district\n007,1\nC9,1\n", "line 3, column 1: unit \"C9\" is unknown"),
        ("7,1\n8,1\n", "it may be \"007\" with its leading zeros lost"),
        ("007,1\n008,\n009,2\n", "unit \"008\" has no district"),
        ("007,1\n008,1\n009,1\nA1,1\nB1,3\n", "has 2 districts, but must have 3"),
        ("007,N\n008,S\n009,N\nA1,N\nB1,E\n", "district N is in two pieces: units 007 and 009"),
        ("007,5,1\n008,6,1\n", "has 3 columns"),
        ("0\n0\n1\n1\n3\n", "not both"),
    ] {
        work.write("plan.csv", table).run(grade).exits(1).prints(reason);
    }
}

#[test]
fn a_district_with_no_people_is_invalid() {
    let work = Work::new();
    work.write("g.json", ADJACENCY).write("plan", "1 1 2 3 3");
    let ran = work.run("grade disparity g.json plan --districts 3 --population TOTPOP");
    ran.exits(1).prints("district 2 has no voters");
}

#[test]
fn the_population_is_never_guessed() {
    let work = Work::new();
    work.write("g.json", ADJACENCY);
    for flags in ["", "--population POP"] {
        let ran = work.run(&format!("solve disparity g.json --districts 2 {flags}")).exits(2);
        ran.says("TOTPOP: total 101").says("P0010001: total 10").says("--population");
    }
}

#[test]
fn a_fault_in_a_json_graph_names_its_unit() {
    let work = Work::new();
    for (old, new, message) in [
        (
            "20.0",
            "-3",
            "line 4, column 41: the population `TOTPOP` of unit \"01003\" is \"-3\", which is negative",
        ),
        ("20.0", "20.5", "unit \"01003\" is \"20.5\", which is fractional"),
        ("20.0", "NaN", "unit \"01003\" is missing"),
        ("20.0", "\"1,200\"", "which has a separator"),
        ("\"TOTPOP\": 20.0,", "", "unit \"01003\" is missing"),
        ("01003", "01001", "two units have the GEOID \"01001\""),
        ("GEOID", "GEOID20", "has no `GEOID`; did you mean `GEOID20`?"),
        ("[{\"id\": 3}]", "[{\"id\": 9}]", "an edge leads to \"9\""),
        (",\n  []]}", "]}", "has 4 lists for 5 nodes"),
        ("[]]}", "", "the file ends inside its JSON"),
    ] {
        let ran = work
            .write("g.json", ADJACENCY.replace(old, new))
            .run(&format!("solve disparity g.json {BY_GEOID}"));
        ran.exits(2).says("g.json: ").says(message);
    }
}

#[test]
fn every_metis_header_is_read() {
    let work = Work::new();
    work.write("plan", "0\n1\n1\n");
    for (graph, flags, objective) in [
        ("3 2\n2\n1 3\n2\n", "", 2),
        ("3 2 0\n2\n1 3\n2\n", "", 2),
        ("3 2 1\n2 7\n1 7 3 8\n2 8\n", "", 2),
        ("3 2 10\n1 2\n2 1 3\n3 2\n", "", 5),
        ("3 2 011 1\n1 2 7\n2 1 7 3 8\n3 2 8\n", "", 5),
        ("3 2 100\n9 2\n9 1 3\n9 2\n", "", 2),
        ("3 2 101\n9 2 7\n9 1 7 3 8\n9 2 8\n", "", 2),
        ("3 2 110\n9 1 2\n9 2 1 3\n9 3 2\n", "", 5),
        ("3 2 111 2\n9 1 2 2 7\n9 2 4 1 7 3 8\n9 3 4 2 8\n", "--population 2", 4),
        ("3 1\n\n3\n2\n", "", 2),
    ] {
        let case =
            work.write("g", graph).case(&format!("grade disparity g plan --districts 2 {flags}"));
        assert_eq!(case["objective"], objective, "{graph}");
    }
    for (graph, flags, message) in [
        ("3 2 10\n1 2\n2 1 3\n3 2\n", "", "--districts K"),
        (
            "3 2 10\n1 2\n2 1 3\n3 2\n",
            "--districts 4",
            "4 districts are more than the map's 3 units",
        ),
        ("2 1 10 2\n1 1 2\n1 1 1\n", "--districts 2", "several weights"),
        ("3 2 10\n1 2\n2 1 3\n", "--districts 2", "the file ends after 2 of the header's 3 units"),
        ("3 2 10\n1 2\n2 1 3\n3\n", "--districts 2", "line 3, column 1: unit 2 lists unit 3"),
        ("3 5 10\n1 2\n2 1 3\n3 2\n", "--districts 2", "promises 5 edges"),
        ("3 2 10\n1 2\n2 1 4\n3 2\n", "--districts 2", "line 3, column 5: a neighbour is \"4\""),
        ("40000000 0\n\n", "--districts 2", "the file ends after 0"),
        (DISPARITY, "--districts 2", "has K = 3"),
    ] {
        work.write("g", graph).run(&format!("solve disparity g {flags}")).exits(2).says(message);
    }
}

#[test]
fn pieces_get_districts_of_their_own_or_are_named() {
    let work = Work::new();
    let solve = "solve disparity g.json --population population -o plan --districts";
    assert_eq!(work.write("g.json", ISLANDS).case(&format!("{solve} 4"))["objective"], 10.5);
    let refused = work.run(&format!("{solve} 2")).exits(2).says("3 pieces").says("--link 007,B1");
    refused.says("the piece with unit A1: 1 unit, population 19");
    work.run(&format!("{solve} 2 --link 007,B2")).exits(2).says("no unit has the id \"B2\"");
    assert_eq!(number(&work.case(&format!("{solve} 2 --link 007,B1"))["objective"]), 43. / 19.);
    work.write("g.json", ISLANDS.replace(": 2}", ": 0}"))
        .run(&format!("{solve} 3"))
        .exits(2)
        .says("no people");
}
