//! Exact objective values, and which way is better.

use std::{fmt, str::FromStr};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

/// An objective or a bound, as an exact fraction.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Value(pub(crate) BigRational);

impl Value {
    /// A whole number.
    pub fn whole(number: impl Into<i128>) -> Self {
        Self(BigRational::from_integer(number.into().into()))
    }

    /// A fraction.
    ///
    /// # Panics
    /// If `denominator` is 0.
    pub fn ratio(numerator: u64, denominator: u64) -> Self {
        Self(BigRational::new(numerator.into(), denominator.into()))
    }

    /// A measured quantity, exactly as the float has it; 0 if it is not finite.
    pub fn real(number: f64) -> Self {
        Self(BigRational::from_float(number).unwrap_or_default())
    }

    /// The nearest floating-point number.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    /// Whether two counts of one objective agree. Floats that were summed in another order may
    /// differ in their last digits; whole numbers may not.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let (own, others) = (self.to_f64(), other.to_f64());
        let are_whole = self.0.is_integer() && other.0.is_integer();
        self == other || !are_whole && (own - others).abs() <= 1e-12 * own.abs()
    }

    /// The value, if it is a whole number that fits.
    pub(crate) fn to_whole(&self) -> Option<i64> {
        self.0.is_integer().then(|| self.0.numer().to_i64())?
    }
}

/// Reads `12`, `-1.25`, `3e-4` or `7/5`, without rounding.
impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let exact = match text.split_once('/') {
            Some((top, bottom)) => decimal(top)
                .zip(decimal(bottom).filter(|bottom| !bottom.is_zero()))
                .map(|(top, bottom)| top / bottom),
            None => decimal(text),
        };
        exact.map(Self).ok_or_else(|| format!("{text:?} is not a number such as 34, 1.005 or 7/5"))
    }
}

/// Sizes are capped so that every value is cheap to compare.
fn decimal(text: &str) -> Option<BigRational> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i32 = exponent.parse().ok().filter(|e| (-400..=400).contains(e))?;
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all = [whole, fraction].concat();
    if all.len() > 2000 || !all.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let scale = BigRational::from_integer(10.into()).pow(exponent - fraction.len() as i32);
    let size = scale * all.parse::<BigInt>().ok()?;
    Some(if digits.starts_with('-') { -size } else { size })
}

/// Whole numbers in full, others to nine decimal places.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_integer() {
            return write!(f, "{}", self.0);
        }
        let rounded = format!("{:.9}", self.to_f64());
        match rounded.trim_end_matches('0') {
            short if short.ends_with('.') => write!(f, "{}", self.to_f64()),
            short => f.write_str(short),
        }
    }
}

impl From<Value> for String {
    fn from(value: Value) -> Self {
        value.0.to_string()
    }
}

impl TryFrom<String> for Value {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Whether a task wants its objective high or low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Higher is better.
    Max,
    /// Lower is better.
    Min,
}

impl Goal {
    /// Whether `new` is strictly better than `old`.
    pub(crate) fn prefers(self, new: &Value, old: &Value) -> bool {
        match self {
            Self::Max => new > old,
            Self::Min => new < old,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_exactly() {
        for (text, top, bottom) in
            [("1.005", 201, 200), ("7/5", 7, 5), ("25e-1", 5, 2), (".5", 1, 2), ("+3.", 3, 1)]
        {
            assert_eq!(text.parse(), Ok(Value::ratio(top, bottom)));
        }
        assert_eq!("-2".parse(), Ok(Value::whole(-2)));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", ".", "nan", "inf", "1/0", "1e999999999", "1,5", "--1", "1_0"] {
            assert!(text.parse::<Value>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_value_next_to_a_whole_number_is_not_shown_as_one() {
        assert_eq!(Value::ratio(3, 2).to_string(), "1.5");
        assert_eq!(Value::ratio(100_000_000_001, 100_000_000_000).to_string(), "1.00000000001");
    }
}
