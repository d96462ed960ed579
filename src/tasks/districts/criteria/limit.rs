//! `--require`: a limit on a measure.

use num_traits::ToPrimitive;

use super::Graded;
use super::measure::{Named, Spelt};
use crate::Fault;
use crate::map::Verdict;
use crate::search::{Goal, Value};
use crate::task::options::Kind;
use crate::task::{Options, TaskOption};

pub const REQUIRE: TaskOption = TaskOption::text(
    "require",
    "LIMIT",
    "A limit on a measure, as 'splits<=12' or 'unlike>=20%' (repeatable)",
)
.kind(Kind::Several);

/// A limit as it is typed.
pub struct Written {
    text: String,
    pub measure: Spelt,
    number: Value,
    is_percent: bool,
}

pub fn written(options: &Options) -> Result<Vec<Written>, Fault> {
    let each = options.list(&REQUIRE).iter().map(|word| parse(word));
    each.collect::<Result<_, _>>().map_err(|why| Fault::new(format!("`require`: {why}")))
}

fn parse(word: &str) -> Result<Written, String> {
    let text = word.trim().replace('≤', "<=").replace('≥', ">=");
    let side =
        |sign, goal| text.rsplit_once(sign).map(|(name, number)| (name, number.trim(), goal));
    let Some((name, number, goal)) = side("<=", Goal::Min).or(side(">=", Goal::Max)) else {
        return Err(format!(
            "{word:?} is not a limit such as 'splits<=12'; in a shell, it needs the quotes"
        ));
    };
    let measure: Spelt = name.parse()?;
    if measure.spelling.goal != goal {
        let [better, sign] = if goal == Goal::Min { ["more", ">="] } else { ["less", "<="] };
        return Err(format!(
            "{word:?}: {better} of {} is better, so its limit takes {sign}",
            measure.name
        ));
    }
    let percent = number.strip_suffix('%');
    let number =
        percent.unwrap_or(number).trim().parse().map_err(|why| format!("{word:?}: {why}"))?;
    Ok(Written { measure, number, is_percent: percent.is_some(), text })
}

pub struct Limit {
    text: String,
    /// The measure's place among the criteria's.
    pub measure: usize,
    value: Value,
    /// The worst count that a plan of K districts may have.
    pub count: i64,
}

impl Limit {
    pub fn new(
        written: Written,
        place: usize,
        named: &Named,
        districts: usize,
    ) -> Result<Self, Fault> {
        let Written { text, number, is_percent, .. } = written;
        let value = match named.measure.whole() {
            _ if !is_percent => number,
            Some(whole) => Value(whole.0 * number.0 / Value::whole(100).0),
            None => {
                return Err(Fault::new(format!(
                    "`require`: in {text:?}, {} takes no percentage",
                    named.name
                )));
            }
        };
        let steps = &value.0 / named.measure.step(districts).0;
        let steps = if named.spelling.goal == Goal::Min { steps.floor() } else { steps.ceil() };
        let count =
            steps.to_integer().clamp((-1).into(), (1i64 << 62).into()).to_i64().unwrap_or(0);
        Ok(Self { text, measure: place, value, count })
    }

    pub fn verdict(&self, named: &Named, plan: &Graded) -> Verdict {
        let side = if named.spelling.goal == Goal::Min { "most" } else { "least" };
        Verdict {
            asks: format!("The measure {} is at {side} {}.", named.name, self.value),
            breach: self.breach(named, plan),
            limit: Some((named.key(), side, self.value.to_f64())),
        }
    }

    fn breach(&self, named: &Named, plan: &Graded) -> Option<String> {
        let own = named.of(plan);
        let miss = Value(num_traits::Signed::abs(&(&own.0 - &self.value.0)));
        let is_missed = named.spelling.goal.prefers(&self.value, &own);
        is_missed.then(|| {
            format!("{} is missed by {miss}: the plan has {}", self.text, named.describe(&own))
        })
    }
}
