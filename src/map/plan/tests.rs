use std::path::Path;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use serde_json::json;

use super::*;
use crate::map::NOWHERE;
use crate::map::options::MapOptions;
use crate::search::Stream;
use crate::task::{Input, Options};

/// Text that could be taken for a header, a number, a separator, a formula or another format.
const AWKWARD: &str = "district~DISTRICT~old_district~District ~id~ID~geoid~cd~0~1~2~01~3.0~-1~1 2~\
    2,1~a;b~a|b~a\tb~a\nb~\"~\"a\"~'~'=1~=1~{\"a\"}~{~FeatureCollection features~\u{feff}id~é~É~ 1~ZZ~\
    a.b~district.b~PK\u{3}\u{4}~a\\b~Ward 1, N";

/// A row of squares with these properties, and the options that read it.
fn read(properties: &[serde_json::Value], options: &MapOptions) -> Instance {
    let features = Vec::from_iter(properties.iter().zip(0..).map(|(properties, x)| {
        let ring = [[x, 0], [x + 1, 0], [x + 1, 1], [x, 1]];
        json!({"properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    }));
    let text = json!({"features": features}).to_string().into_bytes();
    Instance::read_with(&Input::new(&text, &text, Path::new("map"), &Options::default()), options)
        .unwrap()
}

fn options(districts: usize) -> MapOptions {
    let plain = MapOptions::of(&Options::default()).unwrap();
    MapOptions { districts: Some(districts), population: Some("people".into()), ..plain }
}

#[test]
fn each_form_that_is_written_reads_back_whatever_the_map_calls_things() {
    let words = Vec::from_iter(AWKWARD.split('~'));
    for seed in 0..1500 {
        let rng = &mut Stream::seed_from_u64(seed);
        let units = rng.random_range(1..7);
        let [keys, ids, old] = [(); 3].map(|()| Vec::from_iter(words.choose_multiple(rng, 6)));
        let properties = Vec::from_iter((0..units).map(|unit| {
            let [other, old] = [ids[5 - unit], old[rng.random_range(0..=unit)]];
            json!({"people": 1, *keys[0]: ids[unit], *keys[1]: other, *keys[2]: 1, "before": old})
        }));
        let count = rng.random_range(1..=units);
        let mut options = options(count);
        options.id = rng.random_bool(0.8).then(|| keys[0].to_string());
        options.from = rng.random_bool(0.7).then(|| "before".into());
        options.form = *[Form::List, Form::Table, Form::GeoJson].choose(rng).unwrap();
        let map = read(&properties, &options);

        let mut places = Vec::from_iter(0..map.labels.len() as u32);
        places.shuffle(rng);
        let districts = Vec::from_iter((0..units).map(|unit| places[unit % count]));
        let meant = Vec::from_iter(districts.iter().map(|&place| &map.labels[place as usize]));
        let offered = map.list(&districts);
        let plan = map.read_plan(&offered).unwrap_or_else(|why| panic!("{seed}: {why}"));
        let grade = map.grade(Value::whole(0), &plan, &map.measure(&plan), &offered);
        let stored = grade.plain.unwrap_or(offered);
        for plan in [Ok(plan), map.read_plan(&stored), map.read_partial_plan(&stored)] {
            let plan = plan.unwrap_or_else(|why| panic!("{seed}: {why}"));
            let found = plan.districts.iter().map(|&place| &plan.labels[place as usize]);
            assert_eq!(Vec::from_iter(found), meant, "seed {seed}");
        }
    }
}

#[test]
fn a_table_that_a_release_headed_district_twice_reads_back() {
    let units = ["b", "a"].map(|id| json!({"people": 1, "district": id}));
    let map = read(&units, &MapOptions { id: Some("district".into()), ..options(2) });
    for table in ["district,district\nb,2\na,1\n", "district;district\r\na;1\r\nb;2\r\n"] {
        assert_eq!(map.read_plan(table.as_bytes()).unwrap().districts, [1, 0]);
    }
}

#[test]
fn labels_and_numbers_may_be_blank() {
    let units = [json!("7"), json!(null), json!(2.5), json!(" ")];
    let units = Vec::from_iter(
        units
            .iter()
            .zip(["a", "b", "c", "d"])
            .map(|(own, id)| json!({"people": 1, "id": id, "Home": own})),
    );
    let (mut map, folder) = (read(&units, &options(3)), tempfile::tempdir().unwrap());
    let mut options = Options::default();
    options.folder = folder.path().into();
    let input = &Input::new(b"", b"", Path::new("map"), &options);
    assert_eq!(map.numbers("home", input).unwrap(), [7., 0., 2.5, 0.]);
    assert!(map.numbers("id", input).is_err_and(|why| why.to_string().contains("unit \"a\"")));
    for table in ["", "c,2.5\na,7", "id;member\nb;\nc;2.5\na;7\n", "name,ID,label\nx,a,7\ny,c,2.5"]
    {
        std::fs::write(folder.path().join("homes.csv"), table).unwrap();
        let name = if table.is_empty() { "HOME" } else { "homes.csv" };
        let found = map.unit_labels(name, "the homes", input).unwrap();
        assert_eq!(found.districts, [1, NOWHERE, 0, NOWHERE], "{table}");
        assert_eq!(found.labels, ["2.5", "7"]);
    }
    assert_eq!(map.name_districts(&["2".into(), "East".into()]), [0, 1]);
    assert_eq!(map.labels, ["2", "East", "1"]);
    let matching = map.matching(&[0, 0, 1, 2], &[1, 1, 0, NOWHERE]);
    assert_eq!((matching.partners, matching.moved), (vec![1, 0, NOWHERE], 1));
}
