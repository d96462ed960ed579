//! A value that depends on up to two unknowns.

use crate::tasks::sports::solve::algebra::{Montgomery, Ring};

/// The places in a form: it stands for `VALUE` + the `SLOPES` × the unknowns.
pub const VALUE: usize = 0;
pub const SLOPES: [usize; 2] = [1, 2];
/// What the value would be if every check had other, random points left. Two ways to one result
/// that use the checks alike agree on the decoy too, and so confirm nothing.
pub const DECOY: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Form(pub [u32; 4]);

impl Form {
    /// The form with no unknown in it.
    pub fn constant(value: u32, decoy: u32) -> Self {
        Self([value, 0, 0, decoy])
    }

    /// The value when the unknowns are these.
    pub fn at(self, field: Ring, unknowns: [u32; 2]) -> u32 {
        field.add(
            self.0[VALUE],
            field.sum(SLOPES.map(|slope| self.0[slope]).into_iter().zip(unknowns)),
        )
    }

    #[inline(always)]
    pub fn minus(mut self, field: Ring, other: Self) -> Self {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = field.sub(*own, other);
        }
        self
    }

    /// The form × `factor` / 2^32.
    #[inline(always)]
    pub fn times(mut self, field: Montgomery, factor: u32) -> Self {
        for own in &mut self.0 {
            *own = field.mul(*own, factor);
        }
        self
    }
}
