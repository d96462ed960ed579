//! Named figures of an attempt: the first numbers of its input, and the `[DATA]` lines of its logs.

use std::fs::File;
use std::io::Read;

use serde_json::Value as Json;

use crate::config::Case;
use crate::store::Data;
use crate::tasks::external::DATA;
use crate::text;

/// How far into an input the features are looked for.
const HEAD_BYTES: u64 = 1 << 16;

/// Limits on what a log can add to a recorded run.
const MOST_NAMES: usize = 100;
const LONGEST_LINE: usize = 200;

/// The first numbers of the case's input, under the names in its `features`. `_` skips one.
pub(super) fn of_input(case: &Case) -> Data {
    let mut head = Vec::new();
    if !case.features.is_empty() && case.input.is_file() {
        // An input that cannot be read has no features, and fails its case anyway.
        _ = File::open(&case.input).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    }
    first_numbers(&String::from_utf8_lossy(&text::decode(&head)), &case.features)
}

fn first_numbers(text: &str, names: &[String]) -> Data {
    let numbers =
        text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter_map(number);
    names.iter().cloned().zip(numbers).filter(|(name, _)| name != "_").collect()
}

/// Adds each line `[DATA] name = value` of `log`. Of two with one name, the later counts.
pub(crate) fn add_from_log(data: &mut Data, log: &str) {
    let lines = log.lines().filter(|line| line.len() <= LONGEST_LINE);
    for (name, value) in lines.filter_map(|line| line.trim().strip_prefix(DATA)?.split_once('=')) {
        let (name, value) = (name.trim(), value.trim());
        if !name.is_empty() && (data.len() < MOST_NAMES || data.contains_key(name)) {
            data.insert(name.into(), number(value).unwrap_or(value.into()));
        }
    }
}

fn number(word: &str) -> Option<Json> {
    let whole = word.parse::<i64>().map(Json::from).or(word.parse::<u64>().map(Json::from));
    whole.ok().or_else(|| serde_json::Number::from_f64(word.parse().ok()?).map(Json::Number))
}

/// A figure as tables show it: a word has no quotes.
pub(crate) fn show_figure(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_are_numbers_and_the_later_line_counts() {
        let names = ["N", "_", "eps", "missing"].map(String::from);
        let mut data = first_numbers("TOWNS inf\r\n20,7\t0.25\n", &names);
        add_from_log(
            &mut data,
            "[DATA] a = 1\r\n [DATA] a=-2e3\n[DATA] kind = nan\n[DATA] b\nc = 1",
        );
        assert_eq!(json!(data), json!({"N": 20, "eps": 0.25, "a": -2000.0, "kind": "nan"}));
    }
}
