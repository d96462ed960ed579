//! The lowest and highest value of every 16 × 16 block, and again of every 16 × 16 of those.
//!
//! The blocks inside a large rectangle are searched one storey up. A block on its edge is scanned
//! only if its summary could win. So a rectangle costs at most in proportion to its perimeter,
//! which is what its leader takes away, and the whole task is linear. Building costs one pass.

use super::scan::{Found, Keys, Rectangle};
use crate::os::cpu::Vectors;
use crate::os::threads;
use crate::tasks::island::Grid;

const SIDE: usize = 16;

/// A rectangle is scanned outright if it is thinner than this, or has no more cells than that.
const THIN: usize = 2 * SIDE;
const SMALL: usize = 4096;

pub(super) struct Pyramid<'a> {
    grid: &'a Grid,
    storeys: Vec<Storey>,
    vectors: Vectors,
}

/// The summaries of the blocks of the storey below.
struct Storey {
    columns: usize,
    lows: Vec<u32>,
    highs: Vec<u32>,
}

impl<'a> Pyramid<'a> {
    pub fn new(grid: &'a Grid, vectors: Vectors) -> Self {
        let mut storeys: Vec<Storey> = Vec::new();
        loop {
            let (columns, lows, highs) = match storeys.last() {
                Some(below) => (below.columns, &below.lows[..], &below.highs[..]),
                None => (grid.columns, &*grid.heights, &*grid.heights),
            };
            if columns.min(lows.len() / columns) < THIN {
                return Self { grid, storeys, vectors };
            }
            let bands = lows.chunks(SIDE * columns).zip(highs.chunks(SIDE * columns));
            let bands = threads::map(bands.collect(), |(lows, highs)| {
                vectors.run(
                    #[inline(always)]
                    || (summarise(lows, columns, 0), summarise(highs, columns, u32::MAX)),
                )
            });
            let (lows, highs): (Vec<_>, Vec<_>) = bands.into_iter().unzip();
            storeys.push(Storey {
                columns: columns.div_ceil(SIDE),
                lows: lows.concat(),
                highs: highs.concat(),
            });
        }
    }

    /// The height, row and column of the highest or lowest cell in `area`.
    #[inline(always)]
    pub fn extreme(&self, area: Rectangle, highest: bool) -> (u32, u32, u32) {
        let flip = u32::from(highest).wrapping_neg();
        let Found { key, row, column } = self.least(0, area, flip);
        (key ^ flip, row, column)
    }

    #[inline(always)]
    fn keys(&self, storey: usize, flip: u32) -> Keys<'_> {
        let (values, columns) = match storey.checked_sub(1).map(|above| &self.storeys[above]) {
            Some(storey) if flip == 0 => (&storey.lows[..], storey.columns),
            Some(storey) => (&storey.highs[..], storey.columns),
            None => (&*self.grid.heights, self.grid.columns),
        };
        Keys { values, columns, flip, vectors: self.vectors }
    }

    #[inline(always)]
    fn least(&self, storey: usize, area: Rectangle, flip: u32) -> Found {
        if (area.height().min(area.width()) < THIN) | (area.cells() <= SMALL) {
            return self.keys(storey, flip).least(area);
        }
        self.by_blocks(storey, area, flip)
    }

    /// It recurses once for each storey.
    fn by_blocks(&self, storey: usize, area: Rectangle, flip: u32) -> Found {
        const BLOCK: u32 = SIDE as u32;
        let (cells, blocks) = (self.keys(storey, flip), self.keys(storey + 1, flip));
        let Rectangle { top, bottom, left, right } = area;
        let scan = |row: u32, column: u32| {
            let (rows, columns) = (row * BLOCK, column * BLOCK);
            let (top, bottom) = (top.max(rows), bottom.min(rows + BLOCK));
            cells.least(Rectangle {
                top,
                bottom,
                left: left.max(columns),
                right: right.min(columns + BLOCK),
            })
        };
        let [up, down] = [|at: u32| at.div_ceil(BLOCK), |at: u32| at / BLOCK];
        let inner =
            Rectangle { top: up(top), bottom: down(bottom), left: up(left), right: down(right) };
        let outer =
            Rectangle { top: down(top), bottom: up(bottom), left: down(left), right: up(right) };

        let inside = self.least(storey + 1, inner, flip);
        let (mut bar, mut best) = (inside.key, None);
        let mut challenge = |row: u32, column: u32, summary: u32| {
            if summary ^ flip < bar {
                let found = scan(row, column);
                if found.key < bar {
                    (bar, best) = (found.key, Some(found));
                }
            }
        };
        let edges = [
            Rectangle { bottom: inner.top, ..outer },
            Rectangle { top: inner.bottom, ..outer },
            Rectangle { left: outer.left, right: inner.left, ..inner },
            Rectangle { left: inner.right, right: outer.right, ..inner },
        ];
        for edge in edges.into_iter().filter(|edge| !edge.is_empty()) {
            for row in edge.top..edge.bottom {
                for (&summary, column) in blocks.row(row, edge).iter().zip(edge.left..) {
                    challenge(row, column, summary);
                }
            }
        }
        best.unwrap_or_else(|| scan(inside.row, inside.column))
    }
}

/// The value with the least key in each block of a band of rows.
#[inline(always)]
fn summarise(band: &[u32], columns: usize, flip: u32) -> Vec<u32> {
    let mut least = vec![u32::MAX; columns.next_multiple_of(SIDE)];
    for row in band.chunks(columns) {
        least.iter_mut().zip(row).for_each(|(least, value)| *least = (value ^ flip).min(*least));
    }
    let mut summaries = Vec::with_capacity(least.len() / SIDE);
    for block in least.as_chunks::<SIDE>().0 {
        summaries.push(block.iter().fold(u32::MAX, |least, &key| least.min(key)) ^ flip);
    }
    summaries
}
