//! Looks at every cell of a rectangle. This wins on small and thin ones, which are nearly all.

use crate::os::cpu::Vectors;

/// The rows from `top` and the columns from `left`, up to but not including the other two.
#[derive(Clone, Copy, Default)]
pub(super) struct Rectangle {
    pub top: u32,
    pub bottom: u32,
    pub left: u32,
    pub right: u32,
}

impl Rectangle {
    pub fn of(rows: usize, columns: usize) -> Self {
        Self { top: 0, bottom: rows as u32, left: 0, right: columns as u32 }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        (self.top >= self.bottom) | (self.left >= self.right)
    }

    pub fn height(self) -> usize {
        (self.bottom - self.top) as usize
    }

    pub fn width(self) -> usize {
        (self.right - self.left) as usize
    }

    pub fn cells(self) -> usize {
        self.height() * self.width()
    }
}

/// A grid seen so that the wanted cell has the least key: a key is a value XOR `flip`.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub values: &'a [u32],
    pub columns: usize,
    pub flip: u32,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub vectors: Vectors,
}

/// A cell and its key.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub key: u32,
    pub row: u32,
    pub column: u32,
}

impl Keys<'_> {
    /// The least key in `area`, which is not empty.
    #[inline(always)]
    pub fn least(&self, area: Rectangle) -> Found {
        #[cfg(target_arch = "x86_64")]
        if self.vectors.has_avx2() {
            // SAFETY: `vectors` shows that the processor has the features.
            return unsafe { super::avx2::least(self, area) };
        }
        let (mut key, mut row) = (u32::MAX, area.top);
        for next in area.top..area.bottom {
            let least = self.row(next, area).iter().fold(u32::MAX, |k, v| k.min(v ^ self.flip));
            (key, row) = if least < key { (least, next) } else { (key, row) };
        }
        let at = self.row(row, area).iter().position(|value| value ^ self.flip == key);
        Found { key, row, column: area.left + at.unwrap_or(0) as u32 }
    }

    /// The values of one row that lie in `area`'s columns.
    #[inline(always)]
    pub fn row(&self, row: u32, area: Rectangle) -> &[u32] {
        &self.values[row as usize * self.columns + area.left as usize..][..area.width()]
    }
}
