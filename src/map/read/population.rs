//! The population attribute.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::Fault;
use crate::map::attributes::Attributes;
use crate::map::numbers::no_number;
use crate::map::options::MapOptions;
use crate::map::{MOST_PEOPLE, json};
use crate::text::quote;

/// How many attributes a message lists.
const SHOWN: usize = 12;

/// What the census and its users call the whole population, in lower case and without a year.
const TOTALS: [&str; 8] =
    ["totpop", "tot_pop", "total_pop", "totalpop", "population", "pop", "persons", "total"];
const CENSUS_TOTALS: [&str; 4] = ["p0010001", "p001001", "p1_001n", "b01003_001e"];

/// A population and whether it was rounded, or what is wrong with it. The dust that sums of floats
/// leave is no fraction.
pub(super) fn read(value: Option<&RawValue>, rounds: bool) -> Result<(u64, bool), String> {
    let value = value.ok_or("missing")?;
    let text = value.get();
    let shown = || quote(text.trim_matches('"').as_bytes());
    let is_fraction = |number: f64| (number - number.round()).abs() > 1e-6;
    match json::number(value) {
        None if text.starts_with(['n', '[']) => Err("missing (null, NaN or not finite)".into()),
        None => Err(no_number(value)),
        Some(number) if is_fraction(number) && !rounds => {
            Err(format!("{}, which is fractional; round the populations first", shown()))
        }
        Some(number) if number.round() < 0. => Err(format!("{}, which is negative", shown())),
        Some(number) if number > MOST_PEOPLE as f64 => Err(format!("{}, over 10^15", shown())),
        Some(number) => Ok((number.round() as u64, is_fraction(number))),
    }
}

/// Asks for the attribute, and lists those that it could be, best first, with their totals.
pub(super) fn which(attributes: &Attributes, options: &MapOptions) -> Fault {
    let mut totals = totals(attributes, |key| likelihood(key) > 0);
    if totals.is_empty() {
        totals = self::totals(attributes, |key| key != "id");
    }
    let mut lines = vec![match &options.population {
        Some(asked) => format!("no unit has the attribute `{asked}`."),
        None => "the population attribute is not named.".into(),
    }];
    lines[0] += " Name it with --population, or `population` in a config. Likely ones:";
    let line = |(key, total): &(String, f64)| format!("  {}: total {total}", key.escape_debug());
    lines.extend(totals.iter().take(SHOWN).map(line));
    if totals.is_empty() {
        lines.push("  none: no attribute holds numbers".into());
    }
    lines.extend(attributes.garbled().map(Fault::to_string));
    if attributes.table.is_none() && !totals.iter().any(|(key, _)| likelihood(key) > 0) {
        lines.push("If the populations are in a CSV file, join it with --table and --id.".into());
    }
    if options.districts.is_none() {
        lines.push("The map also needs --districts K.".into());
    }
    Fault::new(lines.join("\n"))
}

/// The likeliest first: by name, then those that look like counts of people, then the largest.
fn totals(attributes: &Attributes, wanted: fn(&str) -> bool) -> Vec<(String, f64)> {
    /// An attribute's total, how many of its values are numbers, and what speaks against it.
    #[derive(Default)]
    struct Tally {
        total: f64,
        count: f64,
        first: Option<f64>,
        varies: bool,
        fractional: bool,
        unfit: bool,
    }
    let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
    for object in (0..attributes.units()).map(|unit| attributes.object(unit)) {
        for (key, value) in object.leaves().into_iter().filter(|(key, _)| wanted(key)) {
            let Some(number) = json::number(value) else { continue };
            let tally = tallies.entry(key.to_string()).or_default();
            (tally.total, tally.count) = (tally.total + number, tally.count + 1.);
            tally.varies |= *tally.first.get_or_insert(number) != number;
            tally.fractional |= number.fract() != 0.;
            tally.unfit |= number < 0. || likelihood(&key) == 0 && value.get().starts_with('"');
        }
    }
    let mut tallies = Vec::from_iter(tallies);
    tallies.sort_by(|a, b| b.1.total.total_cmp(&a.1.total));
    tallies.sort_by_cached_key(|(key, tally)| {
        let is_code = key.to_lowercase().ends_with("id") || key.to_lowercase().ends_with('_');
        let odd = tally.fractional || !tally.varies || is_code || tally.total / tally.count > 1e7;
        (u8::MAX - likelihood(key), tally.unfit, odd && likelihood(key) == 0)
    });
    tallies.into_iter().map(|(key, tally)| (key, tally.total.round())).collect()
}

/// 2 for a usual name of the whole population, 1 for a name that speaks of people, else 0.
fn likelihood(attribute: &str) -> u8 {
    let name = attribute.to_lowercase();
    let last = name.rsplit('.').next().unwrap_or(&name);
    let plain = last.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let of_people = ["pop", "people", "persons", "voters"].iter().any(|part| name.contains(part));
    if TOTALS.contains(&plain) || CENSUS_TOTALS.contains(&last) { 2 } else { of_people.into() }
}
