//! Keeps the manual's config reference and the shipped configs true.

use std::collections::BTreeMap;
use std::path::Path;

use super::file::{Keys, Source};
use super::{Overrides, load};
use crate::search::number;
use crate::tasks::BUILT_IN;

fn project_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// The key and the default in each row of the table under a heading. Of several keys in one row,
/// the first has the default.
fn documented(page: &str, heading: &str) -> BTreeMap<String, String> {
    let page = project_file(&format!("docs/{page}.md"));
    let lines = page.lines().skip_while(|line| line.trim_start_matches(['#', ' ']) != heading);
    let rows = lines.skip(1).take_while(|line| !line.starts_with('#'));
    let cells = rows.filter(|row| row.starts_with("| `")).flat_map(|row| {
        let mut cells = row.split('|').map(|cell| cell.trim_matches([' ', '`']));
        let (keys, default) = (cells.nth(1).unwrap(), cells.next().unwrap());
        let defaults = [default].into_iter().chain(std::iter::repeat(""));
        keys.split("`, `").map(String::from).zip(defaults.map(String::from))
    });
    cells.collect()
}

#[test]
fn the_reference_lists_exactly_the_keys_that_are_accepted() {
    for (heading, table) in
        [("Keys", ""), ("External keys", "[external]\n"), ("Solver keys", "[solvers.a]\n")]
    {
        let refusal = toml::from_str::<Keys>(&format!("{table}unheard = 1")).err().unwrap();
        let mut keys = Vec::from_iter(refusal.message().split('`').skip(3).step_by(2));
        let declared = BUILT_IN.iter().flat_map(|task| task.options()).map(|option| option.key);
        keys.extend(declared.filter(|_| table.is_empty()));
        keys.sort_unstable();
        keys.dedup();
        assert_eq!(Vec::from_iter(documented("configs", heading).into_keys()), keys);
    }
}

#[test]
fn spelling_out_the_documented_defaults_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("job.toml");
    let defaults = |heading| {
        let rows = documented("configs", heading)
            .into_iter()
            .filter(|(_, value)| value.parse::<toml::Value>().is_ok());
        String::from_iter(rows.map(|(key, value)| format!("{key} = {value}\n")))
    };
    let facts = |keys: &str, external: &str| {
        let required = "task = 'external'\ninputs = '*.toml'\noutputs = 'out'";
        let commands = "[external]\nsolver = ['a']\nchecker = ['b']";
        std::fs::write(&path, format!("{required}\n{keys}{commands}\n{external}")).unwrap();
        let case = load(std::slice::from_ref(&path), BUILT_IN, &Overrides::default())
            .unwrap()
            .remove(0)
            .cases
            .remove(0);
        let limit = case.solvers().programs()[0].referee.checker.limit;
        (case.rules(), case.method(), case.time, case.practice, case.output, case.pack_name, limit)
    };
    let (keys, external) = (defaults("Keys"), defaults("External keys"));
    assert!(keys.contains("time = ") && external.contains("goal = "));
    assert_eq!(facts(&keys, &external), facts("", ""));
}

#[test]
fn the_reference_and_the_shipped_configs_give_every_parameter_its_default() {
    for task in BUILT_IN {
        let declared = task.parameters().iter().map(|p| (p.name.to_owned(), p.default));
        let declared = BTreeMap::from_iter(declared);
        let manual = documented(task.name(), "Parameters");
        assert_eq!(
            BTreeMap::from_iter(manual.into_iter().map(|(k, v)| (k, v.parse().unwrap()))),
            declared
        );
        // The values in a working copy's configs may have been tuned.
        let text = project_file(&format!("configs/{}.toml", task.name()));
        let shipped = Source { text, had_crlf: false }.keys(BUILT_IN).unwrap();
        let listed = shipped.search.iter().filter(|(_, value)| number(value).is_some());
        assert!(listed.map(|(key, _)| key.get_ref()).eq(declared.keys()), "{}", task.name());
    }
}
