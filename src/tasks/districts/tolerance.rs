//! How far a district's population may lie from the ideal.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::Window;
use crate::search::Value;
use crate::task::TaskOption;
use crate::task::options::Kind;

pub(super) const TOLERANCE: TaskOption = TaskOption::text(
    "tolerance",
    "T",
    "How far a district may be from the ideal population: 0.5%, 1person, 200people",
)
.kind(Kind::Checked(|word| word.parse::<Tolerance>().map(drop)));

pub(super) const FORMS: &str = "a percentage such as 0.5%, or people such as 1person or 200people";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tolerance {
    Percent(BigRational),
    People(BigRational),
}

impl FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().trim_start_matches('±').to_lowercase();
        let size = |number: &str| number.trim().parse::<Value>().ok().map(|value| value.0);
        let before =
            |unit| word.strip_suffix(unit).and_then(size).filter(|size| !size.is_negative());
        let people = ["person", "persons", "people"].into_iter().find_map(before);
        let read = before("%").map(Self::Percent).or(people.map(Self::People));
        read.ok_or_else(|| match size(&word).filter(|size| !size.is_negative()) {
            Some(size) if size < BigRational::from_integer(1.into()) => {
                let percent = Value(size * BigInt::from(100));
                format!("{word} needs a unit: write {FORMS}. As a fraction, it is {percent}%")
            }
            Some(_) => format!("{word} needs a unit: write {FORMS}"),
            None => format!("{text:?} is not {FORMS}"),
        })
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(f, "{}%", Value(percent.clone())),
            Self::People(people) if *people == Value::whole(1).0 => f.write_str("1 person"),
            Self::People(people) => write!(f, "{} people", Value(people.clone())),
        }
    }
}

impl Tolerance {
    /// The populations that a district with this `ideal` may have, of `total` people in all.
    pub fn window(&self, Value(ideal): &Value, total: u64) -> Window {
        let reach = match self {
            Self::Percent(percent) => ideal * percent / BigInt::from(100),
            Self::People(people) => people.clone(),
        };
        let within = |end: BigRational| end.to_integer().clamp(0.into(), total.into()).to_i64();
        let [lo, hi] = [(ideal - &reach).ceil(), (ideal + &reach).floor()].map(within);
        Window { lo: lo.unwrap_or(0), hi: hi.unwrap_or(0) }
    }
}

/// The smallest tolerance that takes in districts with these people and ideals, in both forms,
/// rounded up.
pub(super) fn needed(districts: impl Iterator<Item = (u64, Value)>) -> String {
    let [mut reach, mut percent] = [(); 2].map(|()| BigRational::default());
    for (people, Value(ideal)) in districts {
        let own = (Value::whole(people).0 - &ideal).abs();
        percent = percent.max(&own / ideal * BigInt::from(100));
        reach = reach.max(own);
    }
    // Three digits that count.
    let scale = |places: i32| BigRational::from_integer(10.into()).pow(places);
    let places = (0..30).find(|&places| &percent * scale(places) >= scale(2)).unwrap_or(0);
    let percent = Value((percent * scale(places)).ceil() / scale(places)).to_f64();
    let people = reach.ceil().to_integer();
    format!("{percent}% or {people}{}", if people == 1.into() { "person" } else { "people" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(text: &str, total: u64, districts: usize) -> (i64, i64) {
        let window = text
            .parse::<Tolerance>()
            .unwrap()
            .window(&Value::ratio(total, districts as u64), total);
        (window.lo, window.hi)
    }

    #[test]
    fn the_window_is_exact_where_floats_are_not() {
        // In floats, 1000 times 1.005 is less than 1005.
        assert_eq!(window("0.5%", 3000, 3), (995, 1005));
        assert_eq!(window("± 0.5 %", 3001, 3), (996, 1005));
        assert_eq!(window("1person", 3000, 3), (999, 1001));
        assert_eq!(window("1 Person", 3001, 3), (1000, 1001));
        assert_eq!(window("0people", 3001, 3), (1001, 1000));
        assert_eq!(window("1e30%", 10, 2), (0, 10));
    }

    #[test]
    fn a_bare_number_is_refused_with_both_forms() {
        let refusal = |text: &str| text.parse::<Tolerance>().unwrap_err();
        assert!(refusal("0.005").ends_with("As a fraction, it is 0.5%"));
        for text in ["0.005", "200", "-1%", "", "%", "0,5%", "half"] {
            assert!(refusal(text).contains("such as 0.5%, or people such as 1person"), "{text}");
        }
    }

    #[test]
    fn the_tolerance_that_is_advised_takes_the_plan_in() {
        let needed = |lo: i64, hi: i64, total| {
            needed([lo, hi].map(|people| (people as u64, Value::ratio(total, 3))).into_iter())
        };
        for (lo, hi, total) in [(990, 1007, 3001), (1000, 1001, 3001), (1, 2998, 3000)] {
            for form in needed(lo, hi, total).split(" or ") {
                let (least, most) = window(form, total, 3);
                assert!(least <= lo && hi <= most, "{form}");
            }
        }
        assert_eq!(needed(990, 1007, 3001), "1.04% or 11people");
    }
}
