//! Measured quantities as whole numbers, so that plans compare exactly.

use num_rational::BigRational;

use crate::search::Value;

/// A step is a power of ten.
#[derive(Clone, Copy)]
pub struct Scale {
    places: i32,
}

impl Scale {
    /// The finest in which `total` has at most so many `digits`, and at most `places` decimals.
    pub fn new(total: f64, digits: f64, places: f64) -> Self {
        Self { places: (digits - total.log10()).floor().clamp(-300., places) as i32 }
    }

    pub fn steps_in_one(self) -> f64 {
        10f64.powi(self.places)
    }

    pub fn steps(self, quantity: f64) -> i64 {
        (quantity * self.steps_in_one()).round() as i64
    }

    pub fn step(self) -> Value {
        Value(BigRational::from_integer(10.into()).pow(-self.places))
    }
}
