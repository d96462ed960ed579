//! Any bytes as maps, plans and rules: read, graded, exported and solved.

use std::path::Path;
use std::time::Instant;

use serde_json::{Value as Json, json};

use super::{files, grade, read_case, task};
use crate::export::{Description, Export, Provenance};
use crate::map::draw::Atlas;
use crate::search::{Goal, Search, SearchConfig, Settings, SharedState};
use crate::task::{Input, Options, Problem};
use crate::text;

/// The options that name a file. With a `/`, they could name any on the machine.
const FILE_OPTIONS: [&str; 6] = ["table", "from", "unlike", "lock", "together", "apart"];

/// Reads `bytes` as a map without shapes, and grades what follows the first `|`.
pub(super) fn read_graph(bytes: &[u8]) -> bool {
    let (two, links) = (("districts", "2"), [("links", "009,A1"), ("links", "A1,B1")]);
    let choices: [&[_]; 4] = [
        &[],
        &[two],
        &[two, ("population", "population"), ("id", "id"), links[0], links[1]],
        &[two, ("population", "TOTPOP"), ("id", "GEOID"), ("format", "csv")],
    ];
    let mut accepted = false;
    for options in choices {
        read_case(task("districts"), &[options, &[("tolerance", "90%")]].concat(), bytes);
        accepted |= read_case(task("disparity"), options, bytes);
    }
    accepted
}

/// Reads `bytes` as a map of shapes, a table, a `.dbf`, a `.prj` and a `.shx`. Grades and exports
/// the attribute `plan`.
pub(super) fn read_shapes(folder: &Path, bytes: &[u8]) -> bool {
    let [map, table, dbf, prj, shx] = files(bytes);
    write(folder, &[("map.csv", table), ("map.dbf", dbf), ("map.prj", prj), ("map.shx", shx)]);
    let mut pairs = vec![("districts", "2"), ("population", "pop"), ("format", "geojson")];
    pairs.extend([("region", "plan"), ("from", "plan"), ("tolerance", "90%")]);
    pairs.extend((!table.is_empty()).then_some(("table", "map.csv")));
    let options = Options::of(task("districts"), &pairs);
    let Some(problem) = read_map(folder, map, options) else { return false };
    let plan = problem.named_answer("plan").unwrap_or_default();
    export(&*problem, &plan);
    grade(&*problem, &plan)
}

/// Reads `bytes` as the `crs` of a GeoJSON map, or as the name in it. Whether that is understood.
pub(super) fn read_coordinate_system(folder: &Path, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let stated =
        serde_json::from_str(&text).ok().filter(|crs: &Json| crs["properties"].is_object());
    let square = |x: i32| {
        let ring = [[x, 0], [x + 1, 0], [x + 1, 1], [x, 1], [x, 0]];
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        json!({"type": "Feature", "properties": {"pop": 1}, "geometry": geometry})
    };
    let (crs, features) = (stated.unwrap_or(text.into()), [square(0), square(1)]);
    let map = json!({"type": "FeatureCollection", "crs": crs, "features": features}).to_string();
    let pairs = [("districts", "2"), ("population", "pop"), ("tolerance", "1%")];
    let (path, options) = (folder.join("map.geojson"), Options::of(task("districts"), &pairs));
    let input = Input::new(map.as_bytes(), map.as_bytes(), &path, &options);
    let Ok(problem) = task("districts").read(&input) else { return false };
    export(&*problem, b"1\n2\n");
    input.notes().warnings.is_empty()
}

/// Reads `bytes` as the options of districts, each `key value` on a line; a map; a plan; and two
/// files that the options may name, `a.csv` and `b.csv`. Grades and exports the plan, and then
/// searches on from it. Whether the search has a plan.
pub(super) fn read_and_solve(folder: &Path, bytes: &[u8]) -> bool {
    let [options, map, plan, a, b] = files(bytes);
    let Some(options) = options_in(&String::from_utf8_lossy(options)) else { return false };
    write(folder, &[("a.csv", a), ("b.csv", b)]);
    let goal = task("districts").goal_under(&options);
    let Some(problem) = read_map(folder, map, options) else { return false };
    let is_valid = grade(&*problem, plan);
    export(&*problem, plan);
    solve(&*problem, goal, problem.can_repair(plan).then_some(plan)) || is_valid
}

fn options_in(text: &str) -> Option<Options> {
    let mut options = Options::default();
    for option in task("districts").options() {
        let pairs = text.lines().filter_map(|line| line.split_once(' '));
        let given = pairs.filter(|&(key, _)| key == option.key);
        let words = Vec::from_iter(given.map(|(_, word)| word.to_string()));
        if FILE_OPTIONS.contains(&option.key) && words.iter().any(|word| word.contains('/')) {
            return None;
        }
        options.set(option, words).ok()?;
    }
    Some(options)
}

/// Leaves out the files that are empty.
fn write(folder: &Path, files: &[(&str, &[u8])]) {
    for (name, file) in files {
        let path = folder.join(name);
        _ = if file.is_empty() { std::fs::remove_file(path) } else { std::fs::write(path, file) };
    }
}

fn read_map(folder: &Path, map: &[u8], mut options: Options) -> Option<Box<dyn Problem>> {
    options.folder = folder.into();
    let (text, path) = (&text::decode(map), folder.join("map.shp"));
    task("districts").read(&Input::new(map, text, &path, &options)).ok()
}

/// Makes every file of an export in memory, if `answer` is a plan at all.
fn export(problem: &dyn Problem, answer: &[u8]) {
    let rules = problem.private().rules().expect("districts has rules");
    drop(rules.map().remarks(answer));
    let Ok(plan) = rules.map().read_any_plan(answer) else { return };
    let atlas = Atlas::of(rules.map());
    let (atlas, provenance) = (atlas.as_ref(), &Provenance::default());
    let plans = &[Description::new(rules, atlas, &plan)];
    drop(Export { atlas, plans, names: &["plan".into()], title: None, provenance }.files());
}

/// Whether one step of search offers a plan. The grader must agree with the offer, and the offer
/// with the bound.
fn solve(problem: &dyn Problem, goal: Goal, start: Option<&[u8]>) -> bool {
    let shared = SharedState::new(goal, Instant::now());
    let config = SearchConfig {
        settings: &Settings::new(),
        start,
        target: None,
        seed: 1,
        epoch: 0,
        steps: Some(1),
        shares_time: false,
        cores: &|| 1,
    };
    let ended = problem.solve(&mut Search::new(config, &shared));
    let mut posts = shared.posts();
    assert_eq!(posts.refuted, None, "a plan beats the bound");
    let Some(offer) = posts.offer.take() else { return false };
    assert!(ended.is_ok(), "a search that has a plan does not fail");
    assert_eq!(problem.grade(&offer.answer).map(|grade| grade.value), Ok(offer.value));
    true
}
