//! Random small changes to the fuzzer's seeds, which need no fuzzer.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::*;
use crate::search::Stream;

const SPLINTERS: [&str; 24] = [
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "0",
    "1",
    "2",
    "-1",
    "1.5",
    "4294967296",
    "99999999999999999999",
    "\"",
    "\\",
    "[",
    "]",
    "{",
    "}",
    ",",
    "%",
    "NaN",
    "null",
    "=",
    "\u{feff}",
];

fn mutate(seed: &[u8], stream: &mut Stream) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..stream.random_range(1..=3) {
        let at = stream.random_range(0..=bytes.len());
        let end = bytes.len().min(at + stream.random_range(0..4));
        let new = match stream.random_range(0..10) {
            0 => vec![stream.random()],
            1 => Vec::new(),
            2 => bytes[at..bytes.len().min(at + 30)].to_vec(),
            3 => {
                bytes.truncate(end);
                Vec::new()
            }
            _ => SPLINTERS.choose(stream).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(at..end, new);
    }
    bytes
}

/// Each seed is sound, and its mutants are met with both verdicts.
fn survive(group: &str, mutants: usize) {
    let scratch = tempfile::tempdir().unwrap();
    let accepts = |bytes: &[u8]| read(group, scratch.path(), bytes);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(group);
    for seed in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let (bytes, stream) = (std::fs::read(&seed).unwrap(), &mut Stream::seed_from_u64(1));
        assert!(accepts(&bytes), "{seed:?}");
        let accepted = (0..mutants).filter(|_| accepts(&mutate(&bytes, stream))).count();
        assert!(0 < accepted && accepted < mutants, "{seed:?}: {accepted}");
    }
}

#[test]
fn mutated_sports_and_island_files_never_panic() {
    survive("sports", 4000);
    survive("island", 4000);
}

#[test]
fn mutated_maps_and_plans_never_panic() {
    survive("maps", 2000);
    survive("json", 2000);
}

#[test]
fn mutated_shapes_never_panic() {
    survive("shapes", 1500);
}

#[test]
fn mutated_rules_are_solved_or_refused() {
    survive("districts", 150);
}

#[test]
fn mutated_coordinate_systems_never_panic() {
    survive("crs", 200);
}

#[test]
fn mutated_output_of_programs_never_panics() {
    survive("programs", 300);
}

#[test]
fn mutated_configs_never_panic() {
    survive("configs", 1500);
}
