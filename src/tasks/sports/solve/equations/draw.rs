//! One draw: new values for a few bounded sports, from the constraints on them in some order.

use rand::Rng;

use super::lattice::Lattice;
use crate::tasks::sports::input::LARGEST;
use crate::{Meter, Stream};

/// Steps of the search for a point, after each constraint.
const STEPS: usize = 60;

/// A record, or what follows from some, on the bounded sports alone.
pub struct Constraint {
    pub terms: Vec<(usize, u32)>,
    pub price: u32,
    pub left: i128,
}

impl Constraint {
    pub fn holds(&self, point: &[u32]) -> bool {
        let total: i128 =
            self.terms.iter().map(|&(at, count)| i128::from(count) * i128::from(point[at])).sum();
        let spent = total - self.left;
        spent >= 0 && spent.checked_rem(self.price.into()).unwrap_or(spent) == 0
    }

    /// The same constraint on the `sports`, which rise, when the others keep their `pins`.
    pub fn on(&self, sports: &[usize], pins: &[u32]) -> Self {
        let (mut terms, mut left) = (Vec::new(), self.left);
        for &(at, count) in &self.terms {
            match sports.binary_search(&at) {
                Ok(place) => terms.push((place, count)),
                Err(_) => left -= i128::from(count) * i128::from(pins[at]),
            }
        }
        Self { terms, price: self.price, left }
    }

    /// Moves a point to the nearest one whose total reaches the points left.
    fn lift(&self, point: &mut [f64], limits: &[f64]) {
        let sum = |each: &dyn Fn(usize, f64) -> f64| -> f64 {
            self.terms.iter().map(|&(at, count)| each(at, count.into())).sum()
        };
        let short = self.left as f64 - sum(&|at, count| count * point[at]);
        if self.price > 0 && short > 0.0 {
            let step = short / sum(&|at, count| (count * limits[at]).powi(2));
            self.terms
                .iter()
                .for_each(|&(at, count)| point[at] += step * f64::from(count) * limits[at].powi(2));
        }
    }
}

/// A point that satisfies many of the constraints, taken in order. A `careful` draw keeps one
/// only if it finds a point for it. The other kind presses on, since a point is easiest to find
/// when it is the only one.
pub fn draw(
    size: usize,
    constraints: &[Constraint],
    careful: bool,
    stream: &mut Stream,
    meter: &mut Meter,
) -> Option<Vec<u32>> {
    let mut lattice = Lattice::new(vec![LARGEST.into(); size]);
    let (mut kept, mut found): (Vec<&Constraint>, Option<Vec<u32>>) = (Vec::new(), None);
    for constraint in constraints {
        if lattice.single() || meter.halted() {
            break;
        }
        let mut narrower = lattice.clone();
        for &(at, count) in constraint.terms.iter().filter(|_| constraint.price == 0) {
            narrower.limits[at] =
                narrower.limits[at].min((constraint.left / i128::from(count)).max(1) as f64);
        }
        if !narrower.restrict(&constraint.terms, constraint.price, constraint.left, meter) {
            continue;
        }
        kept.push(constraint);
        if !found.as_ref().is_some_and(|point| constraint.holds(point)) {
            match point(&narrower, &kept, stream, meter) {
                Some(point) => found = Some(point),
                None if careful || narrower.single() => {
                    kept.pop();
                    continue;
                }
                None => {}
            }
        }
        lattice = narrower;
    }
    found
}

/// Looks for a lattice point that is not negative and whose totals are large enough, by the
/// Douglas–Rachford iteration between those two sets.
fn point(
    lattice: &Lattice,
    kept: &[&Constraint],
    stream: &mut Stream,
    meter: &mut Meter,
) -> Option<Vec<u32>> {
    let limits = &lattice.limits;
    let spread = 2.0 / limits.len() as f64;
    let mut state: Vec<f64> =
        limits.iter().map(|limit| limit * spread * stream.random::<f64>()).collect();
    for _ in 0..if lattice.single() { 1 } else { STEPS } {
        let mut inside: Vec<f64> = state.iter().map(|entry| entry.max(0.0)).collect();
        kept.iter().for_each(|constraint| constraint.lift(&mut inside, limits));
        meter.spend((200 + 2 * kept.len() * limits.len()) as u64);
        let mirrored: Vec<f64> =
            inside.iter().zip(&state).map(|(inside, state)| 2.0 * inside - state).collect();
        let near = lattice.nearest(&mirrored, meter);
        let point: Option<Vec<u32>> = near.iter().map(|&entry| entry.try_into().ok()).collect();
        if point.as_ref().is_some_and(|point| kept.iter().all(|constraint| constraint.holds(point)))
        {
            return point;
        }
        for ((state, near), inside) in state.iter_mut().zip(near).zip(inside) {
            *state += near as f64 - inside;
        }
    }
    None
}
