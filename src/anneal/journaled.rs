//! An array that can take back its latest changes.

use std::ops::{Deref, Index, IndexMut};
use std::slice::SliceIndex;

/// An array with an undo journal, for a move that learns its change in score by making it.
///
/// It reads like a slice, and notes the old value whenever an item is written. End each move with
/// [`commit`](Self::commit) or [`undo`](Self::undo).
///
/// ```
/// let mut loads = ansmith::Journaled::from(vec![5, 5]);
/// loads[0] += 2;
/// loads.commit();
/// loads[0] -= 4;
/// loads[1] += 4;
/// loads.undo();
/// assert_eq!(*loads, [7, 5]);
/// ```
#[derive(Clone, Debug)]
pub struct Journaled<T> {
    items: Vec<T>,
    /// Each write's index and the value before it, oldest first.
    journal: Vec<(usize, T)>,
}

impl<T: Copy> Journaled<T> {
    /// Keeps every write so far.
    #[inline]
    pub fn commit(&mut self) {
        self.journal.clear();
    }

    /// Commits after a yes, and undoes after a no.
    #[inline]
    pub fn commit_if(&mut self, is_accepted: bool) {
        if is_accepted { self.commit() } else { self.undo() }
    }

    /// Takes back every write since the last `commit` or `undo`.
    #[inline]
    pub fn undo(&mut self) {
        for (index, old) in self.journal.drain(..).rev() {
            self.items[index] = old;
        }
    }
}

impl<T> From<Vec<T>> for Journaled<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, journal: Vec::new() }
    }
}

impl<T> Deref for Journaled<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Journaled<T> {
    type Output = I::Output;

    #[inline]
    fn index(&self, index: I) -> &I::Output {
        &self.items[index]
    }
}

impl<T: Copy> IndexMut<usize> for Journaled<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.journal.push((index, self.items[index]));
        &mut self.items[index]
    }
}
