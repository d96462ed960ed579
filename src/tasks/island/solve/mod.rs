//! Finds every leader, with a list of rectangles still to be given out in place of recursion.
//! The largest rectangles go first, on one thread; their parts are then shared among all threads.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod pyramid;
mod scan;

use bytemuck::{Pod, Zeroable};
use pyramid::Pyramid;
use scan::Rectangle;

use super::Grid;
use crate::os::cpu::Vectors;
use crate::os::pages::Pages;
use crate::os::threads::{self, PerThread};

/// A rectangle is one thread's work once it is this small a share of the grid.
const SHARES: usize = 64;

/// A leader who has a boss.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Leader {
    pub cell: u32,
    /// The height at which the boss stands.
    pub boss: u32,
}

/// The leaders that one thread has found, in no order.
pub(super) struct Leaders {
    room: Pages<Leader>,
    count: usize,
}

impl Leaders {
    /// No two leaders touch by a side, so at most half of the cells have one.
    fn new(cells: usize) -> Self {
        Self { room: Pages::zeroed(cells + 2), count: 0 }
    }

    /// The leaders, and room for as many again.
    pub fn with_spare_room(&mut self) -> (&[Leader], &mut [Leader]) {
        let (leaders, spare) = self.room.split_at_mut(self.count);
        (leaders, &mut spare[..self.count])
    }
}

/// A rectangle that waits for its leader.
#[derive(Clone, Copy, Default)]
struct Gift {
    area: Rectangle,
    level: u32,
    boss: u32,
}

pub(super) fn leaders(grid: &Grid, vectors: Vectors) -> Vec<Leaders> {
    // A single row or column leaves nothing to give out.
    if grid.wants_highest.len() == 1 {
        return Vec::new();
    }
    let (cells, pyramid) = (grid.heights.len(), &Pyramid::new(grid, vectors));
    let whole = Rectangle { top: 0, bottom: grid.rows as u32, left: 0, right: grid.columns as u32 };
    let (mut large, mut small) = (vec![Gift { area: whole, level: 0, boss: 0 }], Vec::new());
    let lists = PerThread::new();
    let mut first = Vec::new();
    while let Some(gift) = large.pop() {
        let (leader, parts) = lead(grid, pyramid, gift);
        first.extend((gift.level > 0).then_some(leader));
        for part in parts.into_iter().filter(|part| !part.area.is_empty()) {
            if part.area.cells() > cells / SHARES { &mut large } else { &mut small }.push(part);
        }
    }
    let keep = |list: &mut Leaders| {
        list.room[..first.len()].copy_from_slice(&first);
        list.count = first.len();
    };
    lists.with(|| Leaders::new(cells), keep);
    threads::map(small, |gift| {
        lists.with(|| Leaders::new(cells), |list| walk(grid, pyramid, gift, list))
    });
    lists.into_values()
}

/// Adds the leader of `gift`, and all below that one.
fn walk(grid: &Grid, pyramid: &Pyramid, gift: Gift, list: &mut Leaders) {
    let deepest = gift.area.height().min(gift.area.width());
    let (mut pending, mut waiting) = (vec![gift; 3 * deepest + 4], 1);
    let (room, mut count) = (&mut *list.room, list.count);
    while waiting > 0 {
        waiting -= 1;
        let (leader, parts) = lead(grid, pyramid, pending[waiting]);
        room[count] = leader;
        count += 1;
        // Whether a part is empty cannot be predicted, so it is pushed and perhaps not counted.
        for part in parts {
            pending[waiting] = part;
            waiting += usize::from(!part.area.is_empty());
        }
    }
    list.count = count;
}

/// The leader of `gift`, and the four parts that are left. Some may be empty.
#[inline(always)]
fn lead(grid: &Grid, pyramid: &Pyramid, gift: Gift) -> (Leader, [Gift; 4]) {
    let Gift { area: Rectangle { top, bottom, left, right }, level, boss } = gift;
    let (height, row, column) = pyramid.extreme(gift.area, grid.wants_highest[level as usize]);
    let part = |(top, bottom), (left, right)| Gift {
        area: Rectangle { top, bottom, left, right },
        level: level + 1,
        boss: height,
    };
    let (above, below) = ((top, row), (row + 1, bottom));
    let (before, after) = ((left, column), (column + 1, right));
    let parts = [part(below, after), part(below, before), part(above, after), part(above, before)];
    (Leader { cell: row * grid.columns as u32 + column, boss }, parts)
}
