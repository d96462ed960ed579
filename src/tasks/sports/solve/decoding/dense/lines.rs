//! Finds three columns of a tableau that lie on one line.
//!
//! Seen from one of them, the centre, the other two have equal slopes. Nothing is divided: to
//! divide by one of many numbers, up to a factor that is common to all, multiply by all the
//! others, from their prefix and suffix products.

use rand::Rng;

use super::super::code::Attempt;
use super::tableau::Tableau;
use crate::tasks::sports::solve::algebra::{
    Kernel, Lanes, Montgomery, Ring, Twice, WIDEST, cofactors, multiply, run,
};

/// Centres that are handled at once, each in a pair of lanes.
const CENTRES: usize = 16;
const SLOTS: usize = 4096;
/// How many times rarer than the triples of columns a chance line should be.
const RARITY: f64 = 30.0;

/// A number for each centre, in the even places.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Batch([u32; 2 * CENTRES]);

pub struct Lines {
    points: usize,
    /// Each coordinate of every point in turn. A small prime needs more than two coordinates, to
    /// keep chance lines rare.
    coordinates: Vec<Vec<u32>>,
    /// What each column is multiplied by.
    scales: Vec<u32>,
    runs: Vec<Batch>,
    /// Prefix products, and then slopes.
    slopes: Vec<Batch>,
    /// The latest slope with each hash. What earlier centres left in it does no harm.
    seen: Box<[u32; SLOTS]>,
}

impl Lines {
    /// None if a tableau of this size is too small to search.
    pub fn new(field: Ring, points: usize, rows: usize) -> Option<Self> {
        let triples = (points as f64).powi(3) / 6.0;
        let rises = (RARITY * triples).log(f64::from(field.0)).ceil().max(1.0) as usize;
        let dimensions = (1 + rises).min(rows.checked_sub(1)?);
        let (scales, runs) =
            (vec![0; points.next_multiple_of(WIDEST)], vec![Batch([0; 2 * CENTRES]); points]);
        let (coordinates, slopes) = (vec![scales.clone(); dimensions], runs.clone());
        (dimensions >= 2 && points > 0).then(|| Self {
            points,
            coordinates,
            scales,
            runs,
            slopes,
            seen: Box::new([0; SLOTS]),
        })
    }

    /// The rows that a tableau must have.
    pub fn relations(&self) -> usize {
        self.coordinates.len() + 1
    }

    /// Up to three columns such that the other checks of the tableau seem to hold together.
    pub fn find(&mut self, tableau: &Tableau, attempt: &mut Attempt) -> Option<[usize; 3]> {
        let (points, start) = (self.points, attempt.stream.random_range(0..self.points));
        if tableau.row(0)[..points].contains(&0) {
            let empty =
                |&column: &usize| (0..self.relations()).all(|row| tableau.row(row)[column] == 0);
            if let Some(column) = (0..points).find(empty) {
                return Some([column; 3]);
            }
        }
        run(Project { lines: self, tableau });
        self.coordinates.iter_mut().for_each(|coordinate| coordinate[..points].rotate_left(start));
        attempt.meter.spend((200 + points * self.relations()) as u64);
        // Two lines in three have a point among the first third, and the rest cost more to find.
        (0..points.div_ceil(4)).step_by(CENTRES).find_map(|first| {
            attempt.meter.spend(((points - first) * (8 + 5 * self.relations())) as u64);
            let found = run(Slopes { lines: self, field: tableau.field, first })?;
            Some(found.map(|point| (start + point) % points))
        })
    }
}

/// Makes each column a point, by dividing it by its first entry.
struct Project<'a> {
    lines: &'a mut Lines,
    tableau: &'a Tableau,
}

impl Kernel for Project<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { lines, tableau } = self;
        cofactors::<L>(tableau.field, tableau.row(0), &mut lines.scales);
        for (row, coordinate) in (1..).zip(&mut lines.coordinates) {
            coordinate.copy_from_slice(tableau.row(row));
            multiply::<L>(tableau.field, coordinate, &lines.scales);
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
    fn run<L: Lanes>(mut self) -> Self::Output {
        self.fill::<Twice<L>>();
        let Self { lines, first, .. } = self;
        let slopes = &lines.slopes[..lines.points - first];
        (0..CENTRES.min(slopes.len())).find_map(|centre| {
            let (a, b) = repeat(&slopes[centre + 1..], 2 * centre, &mut lines.seen)?;
            Some([0, a + 1, b + 1].map(|point| first + centre + point))
        })
    }
}

impl Slopes<'_> {
    #[inline(always)]
    fn fill<L: Lanes>(&mut self) {
        let (field, lines, first) = (self.field, &mut *self.lines, self.first);
        let (modulus, one, vectors) =
            (L::splat(field.modulus), L::splat(1), 2 * CENTRES / L::COUNT);
        let (runs, slopes) = (&mut lines.runs[..lines.points - first], &mut lines.slopes[..]);
        let mut coordinates = lines.coordinates.iter().map(|coordinate| {
            let centres = Batch(std::array::from_fn(|lane| coordinate[first + lane / 2]));
            (centres, &coordinate[first..])
        });
        let Some((centres, across)) = coordinates.next() else { return };
        let mut products = [one; CENTRES];
        for ((runs, prefixes), &x) in runs.iter_mut().zip(&mut *slopes).zip(across) {
            for (lane, product) in (0..).step_by(L::COUNT).zip(&mut products[..vectors]) {
                let run = L::splat(x).sub_mod(L::load(&centres.0[lane..]), modulus).max(one);
                run.store(&mut runs.0[lane..]);
                product.store(&mut prefixes.0[lane..]);
                *product = field.mul_even(*product, run);
            }
        }
        // Each run gives way to the product of all the others.
        let mut products = [one; CENTRES];
        for (runs, prefixes) in runs.iter_mut().zip(&*slopes).rev() {
            for (lane, product) in (0..).step_by(L::COUNT).zip(&mut products[..vectors]) {
                let run = L::load(&runs.0[lane..]);
                field.mul_even(L::load(&prefixes.0[lane..]), *product).store(&mut runs.0[lane..]);
                *product = field.mul_even(*product, run).trim(modulus);
            }
        }
        for (at, (centres, upward)) in coordinates.enumerate() {
            for ((others, slopes), &y) in runs.iter().zip(&mut *slopes).zip(upward) {
                for lane in (0..2 * CENTRES).step_by(L::COUNT) {
                    let rise = L::splat(y).sub_mod(L::load(&centres.0[lane..]), modulus);
                    let mut slope = field.mul_even(L::load(&others.0[lane..]), rise).trim(modulus);
                    if at > 0 {
                        slope = slope.add(L::load(&slopes.0[lane..]).mul_even(modulus));
                    }
                    slope.store(&mut slopes.0[lane..]);
                }
            }
        }
    }
}

/// Two batches that have the same number in this lane. About one such pair in a hundred is missed.
#[inline(never)]
fn repeat(batches: &[Batch], lane: usize, seen: &mut [u32; SLOTS]) -> Option<(usize, usize)> {
    let key = |batch: &Batch| batch.0[lane % (2 * CENTRES)];
    let mut repeated = false;
    for batch in batches {
        repeated |=
            std::mem::replace(&mut seen[key(batch) as usize % SLOTS], key(batch)) == key(batch);
    }
    let earlier =
        |at: usize| batches[..at].iter().position(|other| key(other) == key(&batches[at]));
    repeated.then(|| (0..batches.len()).find_map(|at| Some((earlier(at)?, at))))?
}
