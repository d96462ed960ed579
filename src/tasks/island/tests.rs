//! The solver and the grader against the plain recursive definition.

use std::ops::Range;

use rand::{Rng, SeedableRng};

use super::*;
use crate::search::Stream;
use crate::text::push_row;

fn define(
    grid: &Grid,
    rows: Range<usize>,
    columns: Range<usize>,
    level: usize,
    boss: u32,
    out: &mut [u32],
) {
    let cells = rows.clone().flat_map(|row| columns.clone().map(move |c| row * grid.columns + c));
    let height = |cell: &usize| grid.heights[*cell];
    let highest = grid.wants_highest.get(level) == Some(&true);
    let Some(cell) = (if highest { cells.max_by_key(height) } else { cells.min_by_key(height) })
    else {
        return;
    };
    out[cell] = boss;
    let (row, column) = (cell / grid.columns, cell % grid.columns);
    for rows in [rows.start..row, row + 1..rows.end] {
        for columns in [columns.start..column, column + 1..columns.end] {
            define(grid, rows.clone(), columns, level + 1, height(&cell), out);
        }
    }
}

fn text(values: &[u32], columns: usize) -> Vec<u8> {
    let mut text = Vec::new();
    values.chunks(columns).for_each(|row| push_row(&mut text, row.iter().copied()));
    text
}

fn check_shape(stream: &mut Stream, rows: usize, columns: usize) {
    for family in [generate::shuffled, generate::diagonal, generate::ascending, generate::hills] {
        let grid = &input::read(&family(stream, rows, columns)).unwrap();
        let mut values = vec![0; rows * columns];
        define(grid, 0..rows, 0..columns, 0, 0, &mut values);
        let expected = text(&values, columns);
        for vectors in Vectors::all() {
            let mut found = Vec::new();
            answer::write(grid, solve::leaders(grid, vectors), &mut found).unwrap();
            assert!(found == expected, "{rows} × {columns} with {vectors:?}");
        }
        assert!(grid.grade(&expected).unwrap().warning.is_none());
        let wrong = stream.random_range(0..values.len());
        values[wrong] += 1;
        values[rows * columns - 1] += 1;
        let reason = grid.grade(&text(&values, columns)).unwrap_err().to_string();
        assert!(reason.contains(&format!("at {} is", input::place(wrong, columns))), "{reason}");
    }
}

#[test]
fn every_small_shape_matches_the_definition() {
    let stream = &mut Stream::seed_from_u64(1);
    (1..=12).for_each(|rows| (1..=12).for_each(|columns| check_shape(stream, rows, columns)));
}

#[test]
fn shapes_that_cross_blocks_storeys_and_bands_match_the_definition() {
    let stream = &mut Stream::seed_from_u64(2);
    let blocks = [(15, 17), (31, 200), (32, 129), (64, 65), (97, 80), (257, 33)];
    let bands = [(2, 131_071), (2, 131_072), (2, 131_073), (70_000, 2), (1, 140_000), (140_000, 1)];
    for (rows, columns) in blocks.into_iter().chain(bands) {
        check_shape(stream, rows, columns);
    }
}

#[test]
fn a_grid_with_two_storeys_satisfies_the_grader() {
    let stream = &mut Stream::seed_from_u64(3);
    for family in [generate::shuffled, generate::diagonal] {
        let (grid, mut found) = (&input::read(&family(stream, 1100, 1061)).unwrap(), Vec::new());
        answer::write(grid, solve::leaders(grid, Vectors::best()), &mut found).unwrap();
        assert_eq!(grid.grade(&found).map(|grade| grade.warning), Ok(None));
    }
}

#[test]
fn a_fault_far_into_a_large_input_has_its_place() {
    let sorted = generate::ascending(&mut Stream::seed_from_u64(4), 300, 300);
    let sorted = String::from_utf8(sorted).unwrap();
    for (new, cause) in [
        ("7", "the height 7 at row 201, column 1 is repeated: it is also at row 1, column 7"),
        ("0", "the height at row 201, column 1 is \"0\", but must be from 1 to 90000"),
        ("90001", "the height at row 201, column 1 is \"90001\", but must be from 1 to 90000"),
        (
            "6x",
            "the height at row 201, column 1 is \"6x\", which is not a non-negative whole number",
        ),
    ] {
        let fault = input::read(sorted.replace("\n60001 ", &format!("\n{new} ")).as_bytes()).err();
        assert_eq!(fault.unwrap().to_string(), format!("line 203, column 1: {cause}"));
    }
    let fault = input::read(sorted.replace("\n60001 ", "\n").as_bytes()).err().unwrap().to_string();
    assert!(
        fault.starts_with("line 302, ") && fault.ends_with("the height at row 300, column 300")
    );
}

#[test]
fn repeats_are_found_even_where_their_sums_of_powers_cancel() {
    // The two sides of each have the same sum, and those of the last the same squares and cubes.
    let swaps: [(&[u32], &[u32]); 3] =
        [(&[1, 4], &[2, 3]), (&[1, 5, 6], &[2, 3, 7]), (&[1, 5, 8, 12], &[2, 3, 10, 11])];
    for ((lost, repeated), shift) in swaps.into_iter().cycle().zip(0..300) {
        let mut heights = Vec::from_iter(1..=400);
        for (old, new) in lost.iter().zip(repeated) {
            heights[(old + shift - 1) as usize] = new + shift;
        }
        let words = Vec::from_iter(heights.iter().map(u32::to_string));
        let fault = input::read(format!("1 400 0 {}", words.join(" ")).as_bytes()).err().unwrap();
        assert!(fault.to_string().contains("is repeated"), "{fault}");
    }
}
