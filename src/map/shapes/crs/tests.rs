use serde_json::json;

use super::*;

const NEAR: [Point; 2] = [[0., 40.], [3., 43.]];
const FAR: [Point; 2] = [[1e6; 2], [2e6; 2]];

/// The unit to four decimals, the name that is written, and whether there is a warning.
fn settled(stated: StatedCrs, bounds: [Point; 2]) -> (String, String, bool) {
    let (crs, warning) = Crs::settled(stated, bounds);
    let unit = match crs.unit {
        Unit::Degrees(size) => format!("{size}°"),
        Unit::Metres(size) => format!("{}m", (size * 1e4).round() / 1e4),
    };
    let name = crs.name.unwrap_or_default();
    (unit, name.trim_start_matches("urn:ogc:def:crs:").into(), warning.is_some())
}

#[test]
fn a_code_has_its_unit_and_its_name_however_it_is_spelt() {
    let url = "http://www.opengis.net/def/crs";
    for (name, unit, written) in [
        ("urn:ogc:def:crs:EPSG::2263", "0.3048m", "EPSG::2263"),
        ("urn:x-ogc:def:crs:EPSG:6.6:32618", "1m", "EPSG::32618"),
        ("urn:ogc:def:crs,crs:EPSG::2263,crs:EPSG::5703", "0.3048m", "EPSG::2263"),
        ("urn:ogc:def:crs,crs:EPSG::26918,crs:EPSG::6360", "1m", "EPSG::26918"),
        ("urn:ogc:def:crs,crs:EPSG::4269,crs:EPSG::6360", "1°", "EPSG::4269"),
        ("epsg:2263+5703", "0.3048m", "EPSG::2263"),
        ("+init=epsg:2154", "1m", "EPSG::2154"),
        (&format!("{url}/EPSG/0/2263"), "0.3048m", "EPSG::2263"),
        (
            &format!("{url}-compound?1={url}/EPSG/0/2263&2={url}/EPSG/0/5703"),
            "0.3048m",
            "EPSG::2263",
        ),
        ("EPSG:8767", "0.3048m", "EPSG::8767"),
        ("EPSG:5498", "1°", "EPSG::5498"),
        ("EPSG:4807", "0.9°", "EPSG::4807"),
        ("EPSG:30200", "0.2012m", "EPSG::30200"),
        ("urn:ogc:def:crs:ESRI::102003", "1m", "ESRI::102003"),
        ("EPSG:102718", "0.3048m", "ESRI::102718"),
        ("urn:ogc:def:crs:OGC:1.3:CRS83", "1°", "EPSG::4269"),
        ("urn:ogc:def:crs:OGC:1.3:CRS84", "1°", ""),
        ("EPSG:4979", "1°", ""),
    ] {
        let expected = (unit.into(), written.into(), false);
        assert_eq!(settled(StatedCrs::named(name), NEAR), expected, "{name}");
    }
    for crs in [
        json!({"type": "EPSG", "properties": {"code": 2263}}),
        json!({"type": "OGC", "properties": {"urn": "urn:ogc:def:crs:EPSG::2263"}}),
        json!({"type": "link", "properties": {"href": "http://spatialreference.org/ref/epsg/2263/proj4/"}}),
    ] {
        assert_eq!(settled(StatedCrs::in_geojson(&crs), FAR).1, "EPSG::2263", "{crs}");
    }
}

#[test]
fn a_definition_has_the_unit_of_its_first_axis_and_is_its_own_name() {
    let globe = r#"GEOGCS["b (x)",DATUM["D"],UNIT["Degree",0.01745]]"#;
    let feet =
        format!(r#"PROJCS["a [ft]",{globe},UNIT["Foot_US",0.3048006,AUTHORITY["EPSG","9003"]]]"#);
    let axes = r#"PROJCRS["a",CONVERSION["b",LENGTHUNIT["metre",1]],CS[Cartesian,3],
        AXIS["(E)",east,ORDER[1],LENGTHUNIT["foot",0.3048]],AXIS["h",up,LENGTHUNIT["metre",1]]]"#;
    for (text, unit) in [
        (globe, "1°"),
        (r#"GEOGCS["Paris",DATUM["D"],UNIT["grad",0.01570796326794897]]"#, "0.9°"),
        (&feet, "0.3048m"),
        (&feet.replace('[', " (").replace(']', ")").to_lowercase(), "0.3048m"),
        (&format!(r#"{feet},VERTCS["c",UNIT["Meter",1.0]]"#), "0.3048m"),
        (&format!(r#"COMPD_CS["d",{globe},VERT_CS["c",UNIT["foot",0.3048]]]"#), "1°"),
        (axes, "0.3048m"),
        (&format!(r#"BOUNDCRS[SOURCECRS[{axes}],TARGETCRS[{globe}]]"#), "0.3048m"),
        (r#"LOCAL_CS["Site",UNIT["km",1000]]"#, "1000m"),
        ("+proj=utm +zone=18 +units=us-ft", "0.3048m"),
        (r#"{"components": [{"coordinate_system": {"axis": [{"unit": "metre"}]}}]}"#, "1m"),
    ] {
        assert_eq!(settled(StatedCrs::in_prj(text), NEAR), (unit.into(), text.into(), false));
    }
    assert_eq!(settled(StatedCrs::in_prj(WGS_84), NEAR), ("1°".into(), String::new(), false));
}

#[test]
fn lengths_in_an_unknown_system_are_never_written_as_degrees() {
    let plane = Crs::plane(1.).name.unwrap();
    for (stated, bounds, unit, name) in [
        (StatedCrs::default(), FAR, "1m", &*plane),
        (StatedCrs::default(), NEAR, "1°", ""),
        (StatedCrs::named("Atlantis"), FAR, "1m", &plane),
        (StatedCrs::in_geojson(&json!(null)), FAR, "1m", &plane),
        (StatedCrs::named("urn:ogc:def:crs:IGNF::LAMB93"), FAR, "1m", "IGNF::LAMB93"),
        (StatedCrs::in_geopackage("NONE", -1, "undefined"), NEAR, "1m", &plane),
        (StatedCrs::in_geopackage("NONE", 0, "undefined"), NEAR, "1°", ""),
        (StatedCrs::in_geopackage("GDAL", 99999, r#"LOCAL_CS["",UNIT["",0]]"#), FAR, "1m", &plane),
    ] {
        assert_eq!(settled(stated, bounds), (unit.into(), name.into(), true));
    }
    let arcinfo = StatedCrs::in_prj("Projection  STATEPLANE\r\nFipszone  3104\r\nUnits  FEET\r\n");
    let (unit, name, _) = settled(arcinfo, FAR);
    assert_eq!(unit, "0.3048m");
    assert_eq!(settled(StatedCrs::named(&name), NEAR), (unit, name, false));
}

#[test]
fn degrees_are_measured_on_the_ellipsoid() {
    let crs = Crs::default();
    let close = |found: f64, right: f64| assert!((found / right - 1.).abs() < 1e-5, "{found}");
    close(crs.length([[0., 0.], [1., 0.]]), 111.3195);
    close(crs.length([[0., 60.], [1., 60.]]), 55.8000);
    close(crs.length([[7., 44.5], [7., 45.5]]), 111.1318);
    let world = [[-180., -90.], [180., -90.], [180., 90.], [-180., 90.], [-180., -90.]];
    close(crs.area(&world), 510_065_622.);
    let grads = Crs { unit: Unit::Degrees(0.9), ..crs };
    close(grads.length([[0., 60. / 0.9], [1. / 0.9, 60. / 0.9]]), 55.8000);
    close(grads.area(&world.map(|point| point.map(|at| at / 0.9))), 510_065_622.);
}
