//! The grid of heights and the wish of each level.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::Fault;
use crate::os::cpu::Vectors;
use crate::os::pages::Pages;
use crate::text::Numbers;

const MOST_CELLS: u64 = 250_000_000;

/// A checked input: the heights are 1 to rows × columns, each once.
pub(super) struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// Whether a leader of each level stands on the highest cell, or on the lowest.
    pub wants_highest: Vec<bool>,
    /// Row by row.
    pub heights: Pages<u32>,
}

pub(super) fn read(text: &[u8]) -> Result<Grid, Fault> {
    let mut numbers = Numbers::new(text);
    let rows = numbers.next("the number of rows n", 1..=MOST_CELLS)?;
    let columns = numbers.next("the number of columns m", 1..=MOST_CELLS)?;
    if rows * columns > MOST_CELLS {
        let cause = format!("{rows} × {columns} cells are over the limit of {MOST_CELLS}");
        return Err(numbers.fault(cause));
    }
    let (rows, columns, cells) = (rows as usize, columns as usize, (rows * columns) as usize);
    let levels = numbers.many(rows.min(columns), 0..=1, |level| format!("the level a_{level}"))?;
    let (start, checksum) = (numbers.clone(), Checksum::default());
    let what = |cell| format!("the height at {}", place(cell, columns));
    let note = |heights: &[u32]| checksum.add(heights);
    let heights = numbers.gather(cells, 1..=cells as u32, what, Pages::zeroed, &note)?;
    numbers.finish()?;
    if !checksum.holds() {
        let (earlier, cell) = first_repeat(&heights);
        let (height, a, b) = (heights[cell], place(cell, columns), place(earlier, columns));
        let cause = format!("the height {height} at {a} is repeated: it is also at {b}");
        return Err(start.fault_ahead(cell, cause));
    }
    Ok(Grid { rows, columns, wants_highest: levels.iter().map(|&a| a == 1).collect(), heights })
}

/// A cell as messages name it.
pub(super) fn place(cell: usize, columns: usize) -> String {
    format!("row {}, column {}", cell / columns + 1, cell % columns + 1)
}

/// Whether some heights are 1 to their number, each once. A set of them would take a visit to a
/// random place in memory for each.
///
/// The heights are scrambled and summed, and so are the numbers that they should be. One wrong
/// height always shows, since no two scramble alike. Several would have to cancel in 64 bits.
#[derive(Default)]
struct Checksum {
    heights: AtomicU32,
    differences: [AtomicU32; 2],
}

impl Checksum {
    fn add(&self, heights: &[u32]) {
        let first = 1 + self.heights.fetch_add(heights.len() as u32, Relaxed);
        let sums = Vectors::best().run(
            #[inline(always)]
            || {
                let (mut a, mut b) = (0u32, 0u32);
                for (at, &height) in heights.iter().enumerate() {
                    let ([c, d], [e, f]) = (scramble(height), scramble(first + at as u32));
                    (a, b) = (a.wrapping_add(c).wrapping_sub(e), b.wrapping_add(d).wrapping_sub(f));
                }
                [a, b]
            },
        );
        self.differences.iter().zip(sums).for_each(|(all, sum)| _ = all.fetch_add(sum, Relaxed));
    }

    fn holds(self) -> bool {
        self.differences.map(AtomicU32::into_inner) == [0; 2]
    }
}

/// Two one-to-one hashes.
#[inline(always)]
fn scramble(number: u32) -> [u32; 2] {
    let mix = |number: u32, odd: u32| {
        let product = number.wrapping_mul(odd);
        product ^ product >> 15
    };
    let first = mix(mix(number, 0x9E37_79B1), 0x85EB_CA77);
    [first, mix(first, 0xC2B2_AE3D)]
}

/// The first cell whose height an earlier one has, after that earlier one.
fn first_repeat(heights: &[u32]) -> (usize, usize) {
    let mut seen = vec![false; heights.len() + 1];
    let repeats = |&height: &u32| std::mem::replace(&mut seen[height as usize], true);
    let cell = heights.iter().position(repeats).unwrap_or(0);
    (heights.iter().position(|&height| height == heights[cell]).unwrap_or(0), cell)
}
