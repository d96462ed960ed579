//! The integer points that satisfy some equations and congruences, as a reduced lattice.
//!
//! Lengths are measured in a box from 0 to each coordinate's limit, scaled to a unit cube. Integer
//! arithmetic wraps and lengths are rounded, so a point from here is only ever a suggestion.

use crate::Meter;

/// The factor of Lovász's condition.
const DELTA: f64 = 0.98;

/// Each rounding takes some 40 bits from a long offset.
const ROUNDINGS: usize = 4;

type Vector = Vec<i128>;

/// The points `offset` + any whole combination of `basis`.
#[derive(Clone)]
pub struct Lattice {
    pub limits: Vec<f64>,
    offset: Vector,
    basis: Vec<Vector>,
    /// One for each basis vector that is reduced.
    frames: Vec<Frame>,
}

/// A basis vector, scaled to the unit cube.
#[derive(Clone)]
struct Frame {
    whole: Vec<f64>,
    /// Its part at right angles to the earlier vectors, and the square of that part's length.
    across: Vec<f64>,
    square: f64,
}

impl Frame {
    /// Takes from `vector` its part along `across`, and returns how many times `across` that was.
    fn remove(&self, vector: &mut [f64]) -> f64 {
        let along = dot(vector, &self.across) / self.square;
        subtract(vector, along, &self.across);
        along
    }
}

fn add(to: &mut [i128], times: i128, other: &[i128]) {
    to.iter_mut()
        .zip(other)
        .for_each(|(to, other)| *to = to.wrapping_add(other.wrapping_mul(times)));
}

fn subtract(from: &mut [f64], times: f64, other: &[f64]) {
    from.iter_mut().zip(other).for_each(|(from, other)| *from -= times * other);
}

/// Summed in four strands, so that no addition waits for the one before.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((fours, rest), (other_fours, other_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let add = |sums: [f64; 4], (a, b): (&[f64; 4], &[f64; 4])| {
        std::array::from_fn(|at| sums[at] + a[at] * b[at])
    };
    let sums = fours.iter().zip(other_fours).fold([0.0; 4], add);
    sums.into_iter().chain(rest.iter().zip(other_rest).map(|(a, b)| a * b)).sum()
}

/// Faster than a direct conversion, for the usual small numbers.
fn real(number: i128) -> f64 {
    i64::try_from(number).map_or_else(|_| number as f64, |small| small as f64)
}

impl Lattice {
    /// All integer points.
    pub fn new(limits: Vec<f64>) -> Self {
        let size = limits.len();
        let basis =
            (0..size).map(|at| (0..size).map(|other| i128::from(at == other)).collect()).collect();
        Self { limits, offset: vec![0; size], basis, frames: Vec::new() }
    }

    /// Whether only one point is left.
    pub fn single(&self) -> bool {
        self.basis.is_empty()
    }

    /// Keeps the points where Σ count × coordinate is `left` modulo `price`, or exactly if that is
    /// 0. False if none of those can be in the box.
    pub fn restrict(
        &mut self,
        terms: &[(usize, u32)],
        price: u32,
        left: i128,
        meter: &mut Meter,
    ) -> bool {
        let reduce = |number: i128| number.checked_rem_euclid(price.into()).unwrap_or(number);
        let total = |vector: &Vector| {
            let products = terms.iter().map(|&(at, count)| vector[at].wrapping_mul(count.into()));
            reduce(products.fold(0, i128::wrapping_add))
        };
        let short = reduce(left.wrapping_sub(total(&self.offset)));
        let mut vectors: Vec<(i128, Vector)> =
            self.basis.drain(..).map(|vector| (total(&vector), vector)).collect();
        vectors.push((price.into(), vec![0; self.offset.len()]));
        // Brun's algorithm: take the second largest total from the largest, until one is left.
        // Every vector then carries a like share of the growth.
        let (common, carrier) = loop {
            vectors.sort_by_key(|(total, _)| total.unsigned_abs());
            let Some(mut largest) = vectors.pop() else { return false };
            let Some(second) = vectors.last().filter(|second| second.0 != 0) else { break largest };
            let times = largest.0.wrapping_div(second.0);
            add(&mut largest.1, times.wrapping_neg(), &second.1);
            vectors.push((largest.0.wrapping_rem(second.0), largest.1));
            meter.spend(40 + 6 * self.offset.len() as u64);
        };
        if short.checked_rem(common).unwrap_or(short) != 0 {
            return false;
        }
        add(&mut self.offset, short.checked_div(common).unwrap_or(0), &carrier);
        let kept =
            vectors.into_iter().map(|(_, vector)| vector).chain((common == 0).then_some(carrier));
        self.basis = kept.filter(|vector| vector.iter().any(|&entry| entry != 0)).collect();
        self.reduce(meter) && self.centre(meter)
    }

    fn scaled(&self, vector: &[i128]) -> Vec<f64> {
        vector.iter().zip(&self.limits).map(|(&entry, limit)| real(entry) / limit).collect()
    }

    /// Babai's rounding: takes whole multiples of the reduced basis vectors from `vector`, to bring
    /// it near `target`. Returns how far it has moved, in those multiples.
    fn round(&self, vector: &mut [i128], target: impl Fn(usize) -> f64, meter: &mut Meter) -> f64 {
        let (mut rest, mut moved) = (self.scaled(vector), 0.0);
        rest.iter_mut().enumerate().for_each(|(at, rest)| *rest -= target(at));
        for (step, frame) in self.basis.iter().zip(&self.frames).rev() {
            let times = dot(&rest, &frame.across) / frame.square;
            if times.abs() > 0.501 {
                let times = times.round();
                add(vector, -times as i128, step);
                subtract(&mut rest, times, &frame.whole);
                moved += times.abs();
                meter.spend(20 + 2 * vector.len() as u64);
            }
        }
        meter.spend((50 + (self.frames.len() + 12) * (16 + vector.len()) / 3) as u64);
        moved
    }

    /// The reduction of Lenstra, Lenstra and Lovász. False if rounding keeps it from ending.
    fn reduce(&mut self, meter: &mut Meter) -> bool {
        self.frames.clear();
        for _ in 0..200 * (self.basis.len() + 1).pow(2) {
            let at = self.frames.len();
            if at == self.basis.len() || meter.halted() {
                return at == self.basis.len();
            }
            let mut vector = std::mem::take(&mut self.basis[at]);
            let moved = self.round(&mut vector, |_| 0.0, meter);
            let whole = self.scaled(&vector);
            self.basis[at] = vector;
            // Large multiples were rounded coarsely, and need another pass.
            if moved > 1e4 {
                continue;
            }
            let mut across = whole.clone();
            let along = self.frames.iter().fold(0.0, |_, frame| frame.remove(&mut across));
            meter.spend(((at + 6) * (16 + across.len())) as u64);
            let square = dot(&across, &across);
            if self.frames.pop_if(|last| square < (DELTA - along * along) * last.square).is_some() {
                self.basis.swap(at, at - 1);
            } else {
                self.frames.push(Frame { whole, across, square });
            }
        }
        false
    }

    /// Moves the offset near the middle of the box, and drops the basis vectors that would step
    /// right over it. False if every point is too far away.
    fn centre(&mut self, meter: &mut Meter) -> bool {
        let mut offset = std::mem::take(&mut self.offset);
        for _ in 0..ROUNDINGS {
            if self.round(&mut offset, |_| 0.5, meter) == 0.0 {
                break;
            }
        }
        self.offset = offset;
        let diagonal = self.limits.len() as f64;
        while self.frames.pop_if(|last| last.square > diagonal).is_some() {
            self.basis.pop();
        }
        let mut rest: Vec<f64> =
            self.scaled(&self.offset).iter().map(|entry| entry - 0.5).collect();
        self.frames.iter().for_each(|frame| _ = frame.remove(&mut rest));
        dot(&rest, &rest) <= diagonal / 4.0 + 1e-6
    }

    /// A point near `target`.
    pub fn nearest(&self, target: &[f64], meter: &mut Meter) -> Vec<i128> {
        let mut point = self.offset.clone();
        self.round(&mut point, |at| target[at] / self.limits[at], meter);
        point
    }
}
