//! Files that wait beside another, such as `a.out.invalid-1`.

use std::path::{Path, PathBuf};

/// A series ends where this many numbers in a row are free. Listing the folder instead would cost
/// every case as much as all of them.
const LONGEST_GAP: u32 = 8;

/// The files `PATH.KIND-1`, `PATH.KIND-2` and so on.
#[derive(Clone)]
pub(crate) struct Numbered(PathBuf);

impl Numbered {
    pub fn new(path: &Path, kind: &str) -> Self {
        let mut stem = path.as_os_str().to_owned();
        stem.push(format!(".{kind}-"));
        Self(stem.into())
    }

    /// Those that exist, oldest first.
    pub fn files(&self) -> Vec<PathBuf> {
        self.numbers().into_iter().map(|number| self.path(number)).collect()
    }

    /// The name for one more.
    pub fn vacant(&self) -> PathBuf {
        self.path(self.numbers().last().unwrap_or(&0) + 1)
    }

    fn numbers(&self) -> Vec<u32> {
        let exists = |number: &u32| self.path(*number).symlink_metadata().is_ok();
        let after = |last: &u32| (last + 1..=last + LONGEST_GAP).find(exists);
        std::iter::successors(after(&0), after).collect()
    }

    fn path(&self, number: u32) -> PathBuf {
        let mut name = self.0.as_os_str().to_owned();
        name.push(number.to_string());
        name.into()
    }
}

/// The numbers that name something in `folder`, before `ending`, in order.
pub(super) fn numbers_in(folder: &Path, ending: &str) -> Vec<u64> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let number =
        |e: std::fs::DirEntry| e.file_name().to_str()?.strip_suffix(ending)?.parse::<u32>().ok();
    let mut numbers = Vec::from_iter(entries.filter_map(number).map(u64::from));
    numbers.sort_unstable();
    numbers
}
