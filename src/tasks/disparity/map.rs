//! Provinces, their voters and their neighbours.

/// A map to divide into districts. Provinces count from 0.
///
/// The readers only pass on a map that has a valid plan: it has at most `districts` pieces,
/// each piece has voters, at least `districts` provinces have voters, and the voters number at
/// most [`MOST_VOTERS`] in all. Single provinces may have none.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub districts: usize,
    pub voters: Vec<u64>,
    starts: Vec<u32>,
    near: Vec<u32>,
}

/// The most voters on one map. Every sum is exact as an `f64`.
pub(crate) const MOST_VOTERS: u64 = 1_000_000_000_000_000;

impl Map {
    /// Borders may be listed in either direction, repeatedly, or from a province to itself.
    pub fn new(districts: usize, voters: Vec<u64>, borders: &[(u32, u32)]) -> Self {
        let real = || borders.iter().filter(|(a, b)| a != b).flat_map(|&(a, b)| [(a, b), (b, a)]);
        let mut ends = vec![0u32; voters.len() + 1];
        real().for_each(|(a, _)| ends[a as usize + 1] += 1);
        (0..voters.len()).for_each(|province| ends[province + 1] += ends[province]);
        let mut near = vec![0; ends[voters.len()] as usize];
        for (a, b) in real() {
            near[ends[a as usize] as usize] = b;
            ends[a as usize] += 1;
        }
        let (mut starts, mut from, mut kept) = (vec![0], 0, 0);
        for end in ends[..voters.len()].iter().map(|&end| end as usize) {
            near[from..end].sort_unstable();
            for at in from..end {
                if at == from || near[at] != near[kept - 1] {
                    near[kept] = near[at];
                    kept += 1;
                }
            }
            starts.push(kept as u32);
            from = end;
        }
        near.truncate(kept);
        near.shrink_to_fit();
        Self { districts, voters, starts, near }
    }

    pub fn provinces(&self) -> usize {
        self.voters.len()
    }

    /// In rising order, each once.
    #[inline]
    pub fn neighbours(&self, province: usize) -> &[u32] {
        &self.near[self.starts[province] as usize..self.starts[province + 1] as usize]
    }
}
