//! Cases that are seeds, from which a tester makes the inputs.

use std::collections::BTreeSet;

/// The input of such a case.
pub(super) const NO_INPUT: &str = "/dev/null";

const MOST_SEEDS: u64 = 100_000;

/// Reads `1-100` or `1-10, 42`, with both ends of each range.
pub(super) fn parse(text: &str) -> Result<BTreeSet<u64>, String> {
    let mut seeds = BTreeSet::new();
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let ends = first.trim().parse::<u64>().ok().zip(last.trim().parse::<u64>().ok());
        let (first, last) = ends.filter(|(first, last)| first <= last).ok_or_else(|| {
            format!("{text} must be written in quotes as \"1-100\" or \"1-10, 42\"")
        })?;
        if (last - first).saturating_add(seeds.len() as u64) >= MOST_SEEDS {
            return Err(format!("there can be at most {MOST_SEEDS}"));
        }
        seeds.extend(first..=last);
    }
    Ok(seeds)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn ranges_hold_both_ends_and_doubtful_forms_are_refused() {
        assert_eq!(Vec::from_iter(parse("7, 1 - 3,2").unwrap()), [1, 2, 3, 7]);
        for text in ["", "3-1", "1..5", "[1, 100]", "-1", "0-18446744073709551615"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
