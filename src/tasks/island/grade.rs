//! The rules, followed row by row. The solver's blocks and scans play no part.
//!
//! A rectangle's extreme is the best of its rows' extremes, each from a tree over the heights as
//! one long line. A leader takes away a cell of every row that it looks at, so the work is at most
//! cells × log(cells).

use std::ops::Range;

use super::Grid;
use super::input::place;
use crate::Fault;
use crate::text::{self, Numbers};

/// A leader, and the rectangle that it was given.
pub(super) struct Post {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    pub level: usize,
    pub cell: usize,
    /// The height at which the boss stands, or 0 for the first leader.
    pub boss: u32,
}

/// Checks an answer, and returns its plain form.
pub(super) fn check(grid: &Grid, answer: &[u8]) -> Result<Vec<u8>, Fault> {
    let text = &text::decode(answer);
    let mut numbers = Numbers::new(text);
    let (start, cells) = (numbers.clone(), grid.heights.len());
    let what = |cell| format!("the value at {}", place(cell, grid.columns));
    let values = numbers.many(cells, 0..=u32::MAX, what)?;
    numbers.finish()?;
    let mut expected = vec![0; cells];
    visit_posts(grid, |post| expected[post.cell] = post.boss);
    if let Some(cell) = (0..cells).find(|&cell| values[cell] != expected[cell]) {
        let cause = format!("{} is {}, but must be {}", what(cell), values[cell], expected[cell]);
        return Err(start.fault_ahead(cell, cause));
    }
    drop(expected);
    let mut plain = Vec::with_capacity(text.len());
    values.chunks(grid.columns).for_each(|row| text::push_row(&mut plain, row.iter().copied()));
    Ok(plain)
}

/// Visits every leader, each before those whose boss it is.
pub(super) fn visit_posts(grid: &Grid, mut visit: impl FnMut(Post)) {
    let (lowest, highest) =
        (Line::new(&grid.heights, u32::min), Line::new(&grid.heights, u32::max));
    let mut pending = vec![(0..grid.rows, 0..grid.columns, 0, 0)];
    while let Some((rows, columns, level, boss)) = pending.pop() {
        if rows.is_empty() || columns.is_empty() {
            continue;
        }
        let span =
            |row: usize| row * grid.columns + columns.start..row * grid.columns + columns.end;
        let best = match grid.wants_highest[level] {
            true => rows.clone().map(|row| (highest.extreme(span(row)), row)).max(),
            false => rows.clone().map(|row| (lowest.extreme(span(row)), row)).min(),
        };
        let (height, row) = best.unwrap_or_default();
        let cell = span(row).find(|&cell| grid.heights[cell] == height).unwrap_or_default();
        let column = cell % grid.columns;
        for rows in [rows.start..row, row + 1..rows.end] {
            for columns in [columns.start..column, column + 1..columns.end] {
                pending.push((rows.clone(), columns, level + 1, height));
            }
        }
        visit(Post { rows, columns, level, cell, boss });
    }
}

/// The extremes of every 8 values, of every 8 of those, and so on.
struct Line<'a, F> {
    heights: &'a [u32],
    tiers: Vec<Vec<u32>>,
    pick: F,
}

impl<'a, F: Fn(u32, u32) -> u32 + Copy> Line<'a, F> {
    const FAN: usize = 8;

    fn new(heights: &'a [u32], pick: F) -> Self {
        let shrink = |values: &[u32]| {
            let groups = values.chunks_exact(Self::FAN);
            Vec::from_iter(groups.map(|group| group.iter().copied().fold(group[0], pick)))
        };
        let next = |tier: &Vec<u32>| (!tier.is_empty()).then(|| shrink(tier));
        Self { heights, tiers: std::iter::successors(Some(shrink(heights)), next).collect(), pick }
    }

    fn extreme(&self, Range { mut start, mut end }: Range<usize>) -> u32 {
        let (mut values, mut best) = (self.heights, self.heights[start]);
        for tier in &self.tiers {
            let (from, to) = (start.div_ceil(Self::FAN), end / Self::FAN);
            if from >= to {
                break;
            }
            let ragged = values[start..from * Self::FAN].iter().chain(&values[to * Self::FAN..end]);
            best = ragged.copied().fold(best, self.pick);
            (values, start, end) = (tier, from, to);
        }
        values[start..end].iter().copied().fold(best, self.pick)
    }
}
