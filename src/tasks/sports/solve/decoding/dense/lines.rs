//! Finds three columns of a tableau that lie on one line.
//!
//! Seen from one of them, the centre, the other two have equal slopes. Slopes are compared with no
//! division: each rise is multiplied by every other point's run, from prefix and suffix products.

use rand::Rng;

use super::super::super::algebra::{Kernel, Lanes, Montgomery, Ring, run};
use super::super::code::Attempt;
use super::tableau::Tableau;

/// Centres that are handled at once, each in a pair of lanes.
const CENTRES: usize = 16;
const SLOTS: usize = 4096;
/// How many times rarer than the triples of columns a chance line should be.
const RARITY: f64 = 30.0;

/// A number for each centre, in the even places.
type Batch = [u32; 2 * CENTRES];

pub struct Lines {
    /// Coordinates of a point. A small prime needs more, to keep chance lines rare.
    dimensions: usize,
    /// The column of each point.
    columns: Vec<usize>,
    /// Each coordinate of every point in turn.
    coordinates: Vec<Vec<u32>>,
    scales: Vec<u32>,
    runs: Vec<Batch>,
    /// Prefix products, and then slopes.
    slopes: Vec<Batch>,
    /// The latest slope with each hash. It is never cleared: each centre adds its own salt.
    seen: Box<[u32; SLOTS]>,
    salt: u32,
}

impl Lines {
    /// None if a tableau of this size is too small to search.
    pub fn new(field: Ring, columns: usize, rows: usize) -> Option<Self> {
        let triples = (columns as f64).powi(3) / 6.0;
        let rises = (RARITY * triples).log(f64::from(field.0)).ceil().max(1.0) as usize;
        let dimensions = (1 + rises).min(rows.checked_sub(1)?);
        (dimensions >= 2 && columns > 0).then(|| Self {
            dimensions,
            columns: Vec::new(),
            coordinates: vec![Vec::new(); dimensions],
            scales: Vec::new(),
            runs: vec![[0; 2 * CENTRES]; columns],
            slopes: vec![[0; 2 * CENTRES]; columns],
            seen: Box::new([0; SLOTS]),
            salt: 0,
        })
    }

    /// The rows that a tableau must have.
    pub fn relations(&self) -> usize {
        self.dimensions + 1
    }

    /// Up to three columns such that the other checks of the tableau seem to hold together.
    pub fn find(&mut self, tableau: &Tableau, attempt: &mut Attempt) -> Option<[usize; 3]> {
        let (first, start) = (tableau.row(0), attempt.stream.random_range(0..tableau.basis.len()));
        self.columns.clear();
        self.columns.extend((start..first.len()).chain(0..start));
        if first.contains(&0) {
            let empty =
                |&column: &usize| (0..self.relations()).all(|row| tableau.row(row)[column] == 0);
            if let Some(column) = self.columns.iter().copied().find(empty) {
                return Some([column; 3]);
            }
            self.columns.retain(|&column| first[column] != 0);
        }
        self.project(tableau);
        // Two lines in three have a point among the first third, and the rest cost more to find.
        let points = self.columns.len();
        attempt.meter.spend((50 + points * (4 + 2 * self.dimensions)) as u64);
        (0..points.div_ceil(4)).step_by(CENTRES).find_map(|first| {
            attempt.meter.spend(((points - first) * (14 + 5 * self.dimensions)) as u64);
            let found = run(Slopes { lines: self, field: tableau.field, first })?;
            Some(found.map(|point| self.columns[point]))
        })
    }

    /// Divides each column by its first entry, up to a factor that is common to all.
    fn project(&mut self, tableau: &Tableau) {
        let (field, first) = (tableau.field, tableau.row(0));
        let (mut before, mut after) = (1, 1);
        self.scales.clear();
        self.scales.resize(self.columns.len(), 1);
        for (up, down) in (0..self.columns.len()).zip((0..self.columns.len()).rev()) {
            self.scales[up] = field.mul(self.scales[up], before);
            self.scales[down] = field.mul(self.scales[down], after);
            before = field.mul(before, first[self.columns[up]]);
            after = field.mul(after, first[self.columns[down]]);
        }
        for (at, coordinate) in self.coordinates.iter_mut().enumerate() {
            let (row, points) = (tableau.row(at + 1), self.columns.iter().zip(&self.scales));
            coordinate.clear();
            coordinate.extend(points.map(|(&column, &scale)| field.mul(row[column], scale)));
        }
    }
}

/// Looks for a line from each of the centres that begin at `first` through two later points.
struct Slopes<'a> {
    lines: &'a mut Lines,
    field: Montgomery,
    first: usize,
}

impl Kernel for Slopes<'_> {
    type Output = Option<[usize; 3]>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Self { lines, field, first } = self;
        let (modulus, one, vectors) =
            (L::splat(field.modulus), L::splat(1), 2 * CENTRES / L::COUNT);
        let count = lines.columns.len() - first;
        let (runs, slopes) = (&mut lines.runs[..count], &mut lines.slopes[..count]);
        let centres = |coordinate: &[u32]| -> Batch {
            std::array::from_fn(|lane| coordinate.get(first + lane / 2).copied().unwrap_or(0))
        };

        let (across, mut products) = (centres(&lines.coordinates[0]), [one; CENTRES]);
        for ((runs, prefixes), &x) in
            runs.iter_mut().zip(&mut *slopes).zip(&lines.coordinates[0][first..])
        {
            for (at, product) in products[..vectors].iter_mut().enumerate() {
                let lane = at * L::COUNT;
                // A run of 0 would wipe out every slope; with 1 only this point is lost.
                let run = L::splat(x).sub_mod(L::load(&across[lane..]), modulus).max(one);
                run.store(&mut runs[lane..]);
                product.store(&mut prefixes[lane..]);
                *product = field.mul_even(*product, run);
            }
        }

        let (upward, mut products) = (centres(&lines.coordinates[1]), [one; CENTRES]);
        for ((runs, slopes), &y) in
            runs.iter_mut().zip(&mut *slopes).zip(&lines.coordinates[1][first..]).rev()
        {
            for (at, product) in products[..vectors].iter_mut().enumerate() {
                let lane = at * L::COUNT;
                let others = field.mul_even(L::load(&slopes[lane..]), *product);
                *product = field.mul_even(*product, L::load(&runs[lane..])).trim(modulus);
                let rise = L::splat(y).sub_mod(L::load(&upward[lane..]), modulus);
                field.mul_even(others, rise).trim(modulus).store(&mut slopes[lane..]);
                others.store(&mut runs[lane..]);
            }
        }

        for coordinate in &lines.coordinates[2..] {
            let upward = centres(coordinate);
            for ((others, slopes), &y) in runs.iter().zip(&mut *slopes).zip(&coordinate[first..]) {
                for lane in (0..2 * CENTRES).step_by(L::COUNT) {
                    let rise = L::splat(y).sub_mod(L::load(&upward[lane..]), modulus);
                    let slope = field.mul_even(L::load(&others[lane..]), rise).trim(modulus);
                    L::load(&slopes[lane..])
                        .mul_even(modulus)
                        .add(slope)
                        .store(&mut slopes[lane..]);
                }
            }
        }

        for centre in 0..CENTRES.min(count) {
            lines.salt = lines.salt.wrapping_add(0x9E37_79B9);
            if let Some((a, b)) =
                repeat(&slopes[centre + 1..], 2 * centre, &mut lines.seen, lines.salt)
            {
                return Some([0, a + 1, b + 1].map(|point| first + centre + point));
            }
        }
        None
    }
}

/// Two batches that have the same number in this lane. A few such pairs are missed.
#[inline(always)]
fn repeat(
    batches: &[Batch],
    lane: usize,
    seen: &mut [u32; SLOTS],
    salt: u32,
) -> Option<(usize, usize)> {
    for (at, batch) in batches.iter().enumerate() {
        let key = batch[lane].wrapping_add(salt);
        if std::mem::replace(&mut seen[key as usize % SLOTS], key) == key
            && let Some(earlier) = batches[..at].iter().position(|other| other[lane] == batch[lane])
        {
            return Some((earlier, at));
        }
    }
    None
}
