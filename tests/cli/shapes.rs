//! Shapes in, shapes out.

use serde_json::{Value as Json, json};

use crate::shape_files::*;
use crate::work::*;

const FLAGS: &str = "--districts 2 --population POP --id GEOID";

/// A folder with the map as `map.geojson` and as `map.shp`.
fn folder() -> Work {
    let work = Work::new();
    work.write("map.geojson", geojson(&UNITS).to_string());
    work.write("map.shp", shp(&UNITS, 5))
        .write("map.dbf", dbf(&UNITS, 0x57))
        .write("map.prj", FEET);
    work
}

fn grade(work: &Work, map: &str, more: &str) -> Ran {
    work.run(&format!("grade disparity {map} WARD {FLAGS} {more}"))
}

fn close(found: &Json, right: f64) {
    assert!((number(found) - right).abs() < 1e-4, "{found} is not {right}");
}

#[test]
fn every_format_gives_the_same_map_and_measures() {
    let work = folder();
    let (table, junk) = (dbf(&UNITS, 0), &b"\0\x05\x16\x07"[..]);
    work.write("Z.SHP", shp(&UNITS, 15))
        .write("z.Dbf", &table)
        .write("Z.PRJ", FEET)
        .write("Z.cpg", "88591\r\n");
    let files = [
        ("__MACOSX/a/._m.shp", junk),
        ("a/m.shp", &shp(&UNITS, 25)),
        ("a/M.DBF", &table),
        ("a/m.prj", FEET.as_bytes()),
        ("a/m.cpg", b"ANSI 1252"),
        ("a/roads.shp", &shp(&UNITS, 3)),
    ];
    let package = geopackage(&[("wells", "POINT"), ("wards", "POLYGON")]);
    work.write("map.zip", zip(&files)).write("map.gpkg", &package);
    work.write("package.zip", zip(&[("map.gpkg", &package)]));
    work.write("json.zip", zip(&[("map.json", work.read("map.geojson").as_bytes())]));
    for map in ["map.geojson", "map.shp", "Z.SHP", "map.zip", "map.gpkg", "package.zip", "json.zip"]
    {
        let ran = grade(&work, map, "--region COUNTY --from WARD --json --verbose").ok();
        let case =
            ran.says("06,03 (1.000 km)").prints("region Aÿr is split among districts 3, 7").json();
        assert_eq!(case["map"], json!({"units": 6, "edges": 6, "links": 1}), "{map}");
        let measures = &case["measures"];
        assert_eq!(
            pick(measures, "cut_edges splits moved deviation ratio"),
            json!([2, 1, 0, 0, 1])
        );
        close(&measures["perimeter"], 2.);
        close(
            &measures["polsby_popper"],
            2. * std::f64::consts::PI * (4. / 64. + 2.7 / 9.4f64.powi(2)),
        );
    }
}

#[test]
fn a_plan_is_written_as_geojson_and_reads_back() {
    let work = folder();
    for flags in [FLAGS, "--districts 2 --population POP"] {
        work.run(&format!("solve disparity map.shp -o plan.geojson {flags}")).ok();
        let mut plan = work.json("plan.geojson");
        assert_eq!(plan["crs"]["properties"]["name"], FEET);
        let first = &plan["features"][0];
        assert_eq!(pick(&first["properties"], "GEOID POP COUNTY"), json!(["01", 10., "Aÿr"]));
        assert!(first["properties"]["district"].is_u64());
        close(&first["geometry"]["coordinates"][0][1][0], 501_000. / 0.3048);
        for (map, answer) in [("map.shp", "plan.geojson"), ("plan.geojson", "district")] {
            let case = work.case(&format!("grade disparity {map} {answer} {flags}"));
            assert_eq!((&case["objective"], &case["map"]["edges"]), (&json!(1), &json!(6)));
        }
        work.run(&format!("solve disparity map.shp --start plan.geojson {flags}")).ok();
        plan["features"].as_array_mut().unwrap().reverse();
        let ran = work
            .write("other.geojson", plan.to_string())
            .run(&format!("grade disparity map.shp other.geojson {flags}"));
        if flags == FLAGS {
            ran.ok()
        } else {
            ran.exits(1).prints("name the units with --id")
        };
    }
    work.run(&format!("solve disparity plan.geojson -o again.json {FLAGS}")).ok();
    assert!(work.json("again.json")["features"][0]["properties"]["old_district"].is_u64());
    work.run(&format!("solve disparity map.shp -o plan.shp {FLAGS}"))
        .exits(2)
        .says("cannot be a .shp");
    work.write("g", DISPARITY).run("solve disparity g -o g.geojson").exits(2).says("has no shapes");
}

#[test]
fn islands_are_joined_unless_told_otherwise() {
    let work = folder();
    let case = grade(&work, "map.shp", "--link 05,06 --link 01,02 --json").ok().quiet().json();
    assert_eq!(case["map"], json!({"units": 6, "edges": 6, "links": 1}));
    let apart = grade(&work, "map.shp", "--islands apart --json").exits(1);
    let case =
        apart.says("each gets districts of its own").prints("district 7 is in two pieces").json();
    assert_eq!(pick(&case["measures"], "cut_edges ratio"), json!([2, 1]));
}

#[test]
fn oddities_are_read_with_a_warning() {
    let work = Work::new();
    let mut units = UNITS;
    (units[0].1, units[1].1, units[5].4[0]) = (10.4, 19.5, 2.5);
    let mut map = geojson(&units);
    let far = json!([[[0, 0, 1], [1, 0, 1], [1, 1, 1]]]);
    let parts = json!([map["features"][0]["geometry"]["coordinates"], far]);
    map["features"][0]["geometry"] = json!({"type": "MultiPolygon", "coordinates": parts});
    let empty = json!({"properties": {"GEOID": "07", "POP": 0, "WARD": "03"}, "geometry": null});
    map["features"].as_array_mut().unwrap().push(empty);
    let ran = grade(work.write("map", map.to_string()), "map", "").ok().prints("D = 1\n");
    let ran = ran.says("fractional in 2 units").says("in 1 pair: \"03\" with \"06\"");
    ran.says("may look broken; the map has 1: \"01\"").says("no shape and no people");
    map["features"][6]["properties"]["POP"] = json!(4);
    grade(work.write("map", map.to_string()), "map", "")
        .exits(2)
        .says("\"07\" has a population of 4 but no shape");
}

#[test]
fn text_is_decoded_as_stated_and_matters_only_where_it_is_used() {
    let work = folder();
    work.write("map.dbf", dbf(&UNITS, 0));
    grade(&work, "map.shp", "").ok();
    grade(&work, "map.shp", "--region COUNTY")
        .exits(2)
        .says("`COUNTY` is not UTF-8")
        .says("--encoding");
    grade(&work, "map.shp", "--region COUNTY --encoding latin1 -v").ok().prints("Aÿr");
    grade(work.write("map.cpg", "1251"), "map.shp", "--region COUNTY -v").ok().prints("Aяr");
    grade(&work, "map.shp", "--encoding klingon").exits(2).says("not a known encoding");
    let ran = work
        .write("map.cpg", "UTF-8")
        .run(&format!("solve disparity map.shp -o a.geojson {FLAGS}"));
    ran.ok().says("written without `COUNTY`").says("--encoding");
}

#[test]
fn ids_may_repeat_until_they_are_needed_and_populations_are_suggested() {
    let work = folder();
    let mut units = UNITS;
    units[4].0 = "02";
    work.write("map.dbf", dbf(&units, 3));
    work.run("grade disparity map.shp WARD --districts 2 --population POP").ok();
    grade(&work, "map.shp", "").exits(2).says("two units have the GEOID \"02\": numbers 2 and 5");
    work.run("solve disparity map.shp --districts 2")
        .exits(2)
        .says("Likely ones:\n  POP: total 120");
}

#[test]
fn a_table_is_joined_by_id() {
    let work = folder();
    let rows = |prefix: &str| String::from_iter((1..=6).map(|id| format!("{prefix}{id},{id},x\n")));
    let grade = |table: &str| {
        work.write("t.csv", table).run("grade disparity map.shp WARD --districts 2 --population P1 --id GEOID --table t.csv --link 05,06")
    };
    grade(&format!("People\n\ngeoid;p1;NAME\n{}", rows("0").replace(',', ";")))
        .ok()
        .quiet()
        .prints("D = 2\n");
    grade(&format!("GEOID,P1,NAME\n{}", rows(""))).ok().says("leading zeros").prints("D = 2\n");
    let census =
        format!("GEO_ID,P1,NAME\nGeography,Total,Name\n{}1400000US99,5,y\n", rows("1400000US0"));
    grade(&census)
        .ok()
        .says("\"1400000US01\" is taken as \"01\"")
        .says("1 row with the id of no unit")
        .prints("D = 2\n");
    for (table, message) in [
        (
            "GEOID,P1\n01,1\n02,1\n03,1\n04,1\nB,1\n",
            "no row for 2 units: \"05\", \"06\"; the table has 1 row with the id of no unit: \"B\"",
        ),
        ("GEOID,P1\n01,1\n1,1\n", "t.csv: line 3, column 1: unit \"01\" is repeated"),
        ("GEOID,P1\n01,1,200\n", "this row has 3 cells"),
        ("GEOID,P1\n1,1.200\n2,7\n3,7\n4,7\n5,7\n6,7\n", "\"1.200\", which may be a fraction"),
        ("tract,P1\n01,1\n", "no column `GEOID`"),
    ] {
        grade(table).exits(2).says(message);
    }
}

#[test]
fn an_old_plan_keeps_its_labels_and_may_be_a_file_or_an_attribute() {
    let work = folder();
    work.write(
        "old.txt",
        "BLOCKID|COUNTYFP|DISTRICT\n01|1|007\n02|1|003\n03|1|007\n04|1|003\n05|1|East\n",
    );
    let case =
        grade(&work, "map.shp", "--from old.txt --json").ok().says("leaves out 1 unit").json();
    assert_eq!(case["measures"]["moved"], 10 + 15 + 20);
    let list =
        work.run(&format!("solve disparity map.shp --from old.txt --start WARD {FLAGS}")).ok().out;
    assert_eq!(list, "3\n3\n7\n3\n7\n7\n");
    let found = work.case(&format!("solve disparity map.shp --from WARD -o a.csv {FLAGS}"));
    assert!(number(&found["measures"]["moved"]) <= 60., "{found}");
    assert!(work.read("a.csv").contains(",7\n") && work.read("a.csv").contains(",3\n"));
    work.write("new", list).run(&format!("grade disparity map.shp new --from WARD {FLAGS}")).ok();
    grade(&work, "map.shp", "--from WORD")
        .exits(2)
        .says("neither a file nor an attribute; did you mean `WARD`?");
    work.write("COUNTY", "1 1 1 2 2 2");
    grade(&work, "map.shp", "--from COUNTY").exits(2).says("ambiguous");
    assert_eq!(grade(&work, "map.shp", "--from ./COUNTY --json").json()["measures"]["moved"], 120);
}

#[test]
fn every_file_of_a_map_counts_toward_its_checkpoint() {
    let work = folder();
    let config = "task = 'disparity'\ninputs = 'map.shp'\noutputs = 'out'\ndistricts = 2\nid = 'GEOID'\n\
                  population = 'POP'\ntable = 't.csv'\nfrom = 'old'\nformat = 'geojson'";
    let table = "GEOID,N\n01,1\n02,1\n03,1\n04,1\n05,1\n06,1\n";
    work.write("job.toml", config).write("t.csv", table).write("old", "1 1 1 2 2 2");
    work.run("run job.toml").ok();
    assert_eq!(work.json("out/map.geojson")["features"][0]["properties"]["N"], 1);
    for (file, contents) in [
        ("map.dbf", dbf(&UNITS, 3)),
        ("map.prj", FEET.replace("Plane", "Plain").into()),
        ("t.csv", table.replace(",1", ",2").into()),
        ("old", "1 1 2 2 2 2".into()),
    ] {
        work.run("run job.toml").ok().prints("up to date");
        assert!(
            !work.write(file, contents).run("run job.toml").ok().out.contains("up to date"),
            "{file}"
        );
    }
}

#[test]
fn the_report_draws_shapes_regions_links_and_the_old_plan() {
    let more = "districts = 2\npopulation = 'POP'\nregion = 'COUNTY'\nfrom = 'COUNTY'";
    let work = Work::job("disparity", more);
    work.write("in/a.in", geojson(&UNITS).to_string().replace("Bute", "<b>"));
    work.run("run job.toml").ok();
    work.run("report job.toml -o page.html").ok();
    let page = work.read("page.html");
    for mark in ["class=\"shapes\"", "class=\"regions\"", "class=\"borders\"", "class=\"links\""] {
        assert_eq!(page.matches(mark).count(), 2, "{mark}");
    }
    assert!(page.contains("district &lt;b&gt;: 45 ") && !page.contains("<b>"));
}

#[test]
fn a_layer_is_chosen_by_name() {
    let work = folder();
    work.write(
        "map.gpkg",
        geopackage(&[("a", "POLYGON"), ("b", "GEOMETRY"), ("c", "MULTILINESTRING")]),
    );
    let (shapes, table) = (shp(&UNITS, 5), dbf(&UNITS, 3));
    work.write(
        "map.zip",
        zip(&[
            ("x/a.shp", &shapes),
            ("x/b.shp", &shapes),
            ("x/b.dbf", &table),
            ("c.shp", &shp(&UNITS, 3)),
        ]),
    );
    for map in ["map.gpkg", "map.zip"] {
        grade(&work, map, "")
            .exits(2)
            .says("several layers; choose one with --layer")
            .says(" (lines)");
        grade(&work, map, "--layer B").ok();
        grade(&work, map, "--layer c").exits(2).says("holds lines");
        grade(&work, map, "--layer d").exits(2).says("no layer `d`");
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    let work = folder();
    let points = geojson(&UNITS).to_string().replace("Polygon", "Point");
    for (contents, message) in [
        (
            &br#"{"type": "Topology", "objects": {}, "arcs": []}"#[..],
            "this is TopoJSON, which is not read; convert",
        ),
        (b"<?xml version=\"1.0\"?>\n<kml xmlns=\"x\"></kml>", "this is KML"),
        (&zip(&[("doc.kml", b"")]), "this is KMZ"),
        (&zip(&[("xl/workbook.xml", b"")]), "Excel workbook"),
        (&zip(&[("notes.txt", b"")]), "only \"notes.txt\""),
        (points.as_bytes(), "holds points, but units must be polygons"),
        (&shp(&UNITS, 1), "holds points"),
        (&dbf(&UNITS, 0), "name the .shp beside it"),
        (&shp(&UNITS, 5), "the .dbf, which holds the shapefile's attributes, is missing"),
        (b"\x7fELF\0\0\0", "a binary file"),
    ] {
        grade(work.write("other", contents), "other", "").exits(2).says(message);
    }
}

#[test]
fn a_file_that_is_cut_off_or_lies_is_refused() {
    let (shapes, table) = (shp(&UNITS, 5), dbf(&UNITS, 3));
    let patched =
        |file: &[u8], at: usize, new: &[u8]| [&file[..at], new, &file[at + new.len()..]].concat();
    let whole = zip(&[("map.shp", &shapes), ("map.dbf", &table)]);
    let size = whole.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    let package = geopackage(&[("a", "POLYGON")]);
    for (file, contents, message) in [
        ("map.shp", shapes[..500].into(), "the .shp is cut off"),
        ("map.shp", patched(&shapes, 104, &[0x7f]), "the .shp has 1 shape, but the .dbf has 6"),
        ("map.shp", patched(&shapes, 151, &[0x7f]), "counts more rings or points than it holds"),
        ("map.shp", patched(&shapes, 156, &f64::NAN.to_le_bytes()), "no place on Earth"),
        ("map.dbf", table[..300].into(), "it holds 3 rows, but its header counts 6"),
        ("map.dbf", dbf(&UNITS[1..], 3), "the .shp has 6 shapes, but the .dbf has 5 rows"),
        ("map.dbf", patched(&table, 48, &[200]), "its fields do not fit"),
        ("map.shp", whole[..whole.len() / 2].into(), "the zip is damaged or cut off"),
        ("map.shp", patched(&whole, size, &[0, 0, 0, 0x7f]), "past the limit"),
        ("map.shp", patched(&whole, size, &[100, 0]), "the zip is damaged"),
        ("map.shp", package[..package.len() - 4096].into(), "damaged or cut off"),
    ] {
        grade(folder().write(file, contents), "map.shp", "").exits(2).says(message);
    }
}

#[test]
fn a_metis_unit_needs_its_line_and_a_comment_may_end_one() {
    let work = Work::new();
    let solve = |graph| work.write("g", graph).run("solve disparity g --districts 2");
    solve("4 2\n2\n1 3\n2\n").exits(2).says("ends after 3 of the header's 4 units");
    solve("4 2\n% one\n2\n\n1 3\n2\n").exits(2).says("ends after 3");
    solve("4 2\n2\n1 3\n2\n\n").ok().says("the map is in 2 pieces").says("--link 1,4");
    solve("3 2 % a path\n2 % 3\n1 3%\n2\n").ok().quiet();
}

#[test]
fn broken_json_is_called_so_where_it_breaks() {
    let work = Work::new();
    let nodes = String::from_iter((0..300).map(|id| format!("{{\"id\": {id}, \"POP\": 1}},\n")));
    let graph = format!("{{\"nodes\": [\n{nodes}{{\"id\": 300, \"POP\": 1}}], \"links\": []}}");
    for (broken, message) in [
        (graph.replacen("\"id\": 1,", "\"id: 1,", 1), "line 3, column 11: the JSON is broken"),
        (graph.replace("1},", "1,"), "line 3, column 1: the JSON is broken"),
        (
            graph.replacen("\"POP\": 1", "\"POP: 1", 1),
            "line 2: the JSON is broken: a string lacks a quote",
        ),
        (graph.replacen('[', "", 1), "line 3, column 1: the JSON is broken"),
        (graph[1..].into(), "line 1, column 8: the JSON is broken"),
        (graph.replace('"', "'"), "line 1, column 2: the JSON is broken"),
        (format!("[{graph}]"), "the JSON is a list"),
    ] {
        work.write("g", broken)
            .run("solve disparity g --districts 2 --population POP")
            .exits(2)
            .says(message);
    }
}

/// The facts of a map, its measures, and its regions' names.
fn reading(work: &Work, map: &str) -> Json {
    let case = grade(work, map, "--region COUNTY --json --verbose").ok().json();
    pick(&case, "map measures details")
}

#[test]
fn a_shapefile_is_held_only_to_what_says_where_its_points_are() {
    let right = reading(&folder(), "map.shp");
    let (plain, tall) = (shp(&UNITS, 5), shp(&UNITS, 15));
    let stating = |file: &[u8], at: usize, words: u32| {
        [&file[..at], &words.to_be_bytes(), &file[at + 4..]].concat()
    };
    let index = |more: u32| {
        let entries = (0..6).flat_map(|at| [50 + 68 * at, 64 + more]).flat_map(u32::to_be_bytes);
        [stating(&plain[..100], 24, 74), entries.collect()].concat()
    };
    // Records that are longer than their type needs, and shorter.
    let retyped = |mut file: Vec<u8>, kind: u8| {
        let size = (file.len() - 100) / 6;
        (0..6).for_each(|at| file[108 + size * at] = kind);
        file
    };
    for (shapes, index) in [
        (stating(&plain, 24, 50), None),
        (stating(&plain, 24, 9999), None),
        ([&plain[..], &[0x1a; 40]].concat(), None),
        (retyped(tall, 5), None),
        (retyped(plain.clone(), 15), None),
        (stating(&plain, 104, 3), Some(index(0))),
        (stating(&plain, 24, 0), Some(index(4))),
        (plain.clone(), Some(stating(&index(0), 24, 50))),
        (plain.clone(), Some(stating(&index(0), 24, 500))),
    ] {
        let work = folder();
        work.write("map.shp", shapes);
        index.map(|index| work.write("map.shx", index));
        assert_eq!(reading(&work, "map.shp"), right);
    }
}

/// The table with one more field before the others, whose descriptor has this width and decimals.
fn with_field(name: &str, size: [u8; 2], cells: [&[u8]; 6]) -> Vec<u8> {
    let plain = dbf(&UNITS, 0x57);
    let mut table = plain[..32].to_vec();
    table[8] += 32;
    table[10..12].copy_from_slice(&(41 + cells[0].len() as u16).to_le_bytes());
    table.extend([format!("{name:\0<11}C\0\0\0\0").as_bytes(), &size, &[0; 14]].concat());
    table.extend(&plain[32..161]);
    for (row, cell) in plain[161..].chunks(41).zip(cells) {
        table.extend([b" ", cell, &row[1..]].concat());
    }
    table
}

#[test]
fn odd_fields_are_read_as_gdal_reads_them() {
    let work = folder();
    let right = reading(&work, "map.shp");
    let mut overcounted = dbf(&UNITS, 0x57);
    overcounted[4] += 1;
    for table in [
        overcounted,
        with_field("EMPTY", [0, 0], [b""; 6]),
        with_field("WIDE", [44, 1], [&[b'x'; 300]; 6]),
        with_field("NARROW", [2, 1], [b"ab"; 6]),
    ] {
        assert_eq!(reading(work.write("map.dbf", table), "map.shp"), right);
    }
    assert_eq!(reading(work.write("map.cpg", "System"), "map.shp"), right);
    let names = |cpg: &str, cells| {
        let mut table = with_field("NAME", [4, 0], cells);
        table[29] = 0;
        grade(work.write("map.dbf", table).write("map.cpg", cpg), "map.shp", "--region NAME -v")
    };
    names("CP852", [b"\x9d\xa2d\xab"; 6]).ok().prints("region Łódź is");
    names("UTF-8", [b"Caf\xc3"; 6]).ok().prints("region Caf is");
    names("932", [b"a\x93\x8c\x8b"; 6]).ok().prints("region a東 is");
    names("", [b"\xe6\x9d\xb1\xe4"; 6]).ok().prints("region 東 is");
    names("UTF-8", [b"O\xe9  "; 6]).exits(2).says("`NAME` cannot be decoded");
    names("", [b"Caf\xe9"; 6]).exits(2).says("`NAME` is not UTF-8");
    work.write("map.dbf", with_field("WARD", [1, 0], [b"1"; 6]));
    work.run(&format!("grade disparity map.shp WARD_2 {FLAGS}")).ok();
}

#[test]
fn points_and_lines_among_polygons_are_left_out() {
    let work = folder();
    let mut map = geojson(&UNITS);
    let features = map["features"].as_array_mut().unwrap();
    features
        .iter_mut()
        .for_each(|own| own["properties"]["district"] = own["properties"]["WARD"].clone());
    for (at, kind) in [(0, "Point"), (4, "MultiLineString")] {
        let geometry = json!({"type": kind, "coordinates": []});
        features
            .insert(at, json!({"properties": features[at]["properties"], "geometry": geometry}));
    }
    work.write("marked.geojson", map.to_string());
    assert_eq!(reading(&work, "marked.geojson"), reading(&work, "map.geojson"));
    let ran = work.run(&format!("grade disparity marked.geojson marked.geojson {FLAGS}"));
    ran.ok().says("left out: 2 features");
}

#[test]
fn a_geopackage_may_hold_straight_shapes_in_the_types_for_curves() {
    let work = folder();
    let run = |change: &dyn Fn(&rusqlite::Connection)| {
        work.write("map.gpkg", geopackage(&[("a", "MULTISURFACE")]));
        change(&rusqlite::Connection::open(work.path("map.gpkg")).unwrap());
        &work
    };
    // Each ring gets these headers, and a count of one after each that is a list.
    let wrapped = |kinds: &'static [u32]| {
        run(&|database| {
            for unit in 1..=6 {
                let select = "SELECT geom FROM a WHERE fid = ?";
                let old: Vec<u8> = database.query_row(select, [unit], |row| row.get(0)).unwrap();
                let headers = kinds.iter().map(|kind| [&[0], &kind.to_be_bytes()[..]].concat());
                let headers = Vec::from_iter(headers).join(&1u32.to_be_bytes()[..]);
                let new = [&old[..40], &headers, &old[49..]].concat();
                database.execute("UPDATE a SET geom = ? WHERE fid = ?", (new, unit)).unwrap();
            }
        })
    };
    let right = reading(run(&|_| ()), "map.gpkg");
    for kinds in [&[1012, 1010, 1002][..], &[1010, 1009, 1002], &[12, 10, 0x8000_0002]] {
        assert_eq!(reading(wrapped(kinds), "map.gpkg"), right);
    }
    grade(wrapped(&[1012, 1010, 1008]), "map.gpkg", "").exits(2).says("it has curves");
    let point = format!("INSERT INTO a (geom) VALUES (x'47500001000000000101000000{:032}')", 0);
    assert_eq!(reading(run(&|own| own.execute_batch(&point).unwrap()), "map.gpkg"), right);
}

#[test]
fn a_zip_may_use_deflate64() {
    let work = folder();
    // With no repeat of 258 bytes or more, Deflate is also Deflate64.
    let mut file = zip(&[("map.geojson", work.read("map.geojson").as_bytes())]);
    let listed = file.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    (file[8], file[listed + 10]) = (9, 9);
    assert_eq!(reading(work.write("map.zip", file), "map.zip"), reading(&work, "map.geojson"));
}

#[test]
fn a_zip_with_different_files_of_one_name_is_refused_where_that_matters() {
    let (work, shapes, table) = (folder(), shp(&UNITS, 5), dbf(&UNITS, 3));
    // No writer of ours repeats a name, so the last member is renamed in place.
    let with_second = |name: &str, contents: &[u8]| {
        let first = [("map.shp", &shapes[..]), ("map.dbf", &table), ("map.txt", b"notes")];
        let mut file = zip(&[&first[..], &[("map.new", contents)]].concat());
        while let Some(at) = file.windows(7).position(|word| word == b"map.new") {
            file[at..at + 7].copy_from_slice(name.as_bytes());
        }
        work.write("map.zip", file)
    };
    let other_table = dbf(&UNITS[1..], 3);
    for (name, contents) in
        [("map.shp", &shp(&UNITS, 15)), ("map.dbf", &other_table), ("MAP.dbf", &other_table)]
    {
        let ran = grade(with_second(name, contents), "map.zip", "").exits(2);
        ran.says(&format!("{}: the zip holds different files of this name", name.to_lowercase()));
    }
    grade(with_second("map.dbf", &table), "map.zip", "").ok();
    grade(with_second("map.txt", b"other notes"), "map.zip", "").ok();
}
