//! The `[tune]` table.

use super::file::{Keys, Source};
use super::{Case, settings};
use crate::Fault;
use crate::search::number;

/// The values that tuning may give one search parameter.
pub(crate) struct Range {
    pub name: String,
    /// What the config gives it now, or its default.
    pub current: toml::Value,
    /// Two numbers are the ends of an interval. Any other list is a list of choices.
    values: Vec<toml::Value>,
    whole: bool,
}

impl Range {
    #[cfg(test)]
    pub fn between(name: &str, least: i64, most: i64) -> Self {
        let values = vec![least.into(), most.into()];
        Self { name: name.into(), current: least.into(), values, whole: true }
    }

    /// What `case` gives the parameter, or else the default of the case's task.
    pub fn current_in(&self, case: &Case) -> Option<toml::Value> {
        current(&self.name, case)
    }

    /// The value at `share` of the way through the range, from 0 to 1.
    pub fn at(&self, share: f64) -> toml::Value {
        let Some((least, most)) = self.ends() else {
            let place = (share * self.values.len() as f64) as usize;
            return self.values[place.min(self.values.len() - 1)].clone();
        };
        let value = match self.is_wide() {
            true => least * (most / least).powf(share),
            false => least + (most - least) * share,
        };
        if self.whole {
            return toml::Value::Integer(value.round() as i64);
        }
        // Enough digits to tell a thousand places apart, and few enough to read.
        let digits = (3. + (most.abs().max(least.abs()) / (most - least)).log10()).clamp(3., 16.);
        let short = format!("{value:.*e}", digits as usize - 1).parse().unwrap_or(value);
        toml::Value::Float(short.clamp(least, most))
    }

    /// How far through the range `value` is. One outside it counts as the nearest end.
    pub fn share(&self, value: &toml::Value) -> f64 {
        let share = match (self.ends(), number(value)) {
            (Some((least, most)), Some(value)) if self.is_wide() => {
                (value / least).log(most / least)
            }
            (Some((least, most)), Some(value)) => (value - least) / (most - least),
            _ => {
                let place = self.values.iter().position(|choice| choice == value).unwrap_or(0);
                (place as f64 + 0.5) / self.values.len() as f64
            }
        };
        if share.is_nan() { 0. } else { share.clamp(0., 1.) }
    }

    /// Whether a value between two others is likely to do about as they do.
    pub fn is_ordered(&self) -> bool {
        let numbers = self.values.iter().map(number).collect::<Option<Vec<_>>>();
        numbers.is_some_and(|all| all.is_sorted() || all.iter().rev().is_sorted())
    }

    /// The range as it is written.
    pub fn written(&self) -> String {
        format!("{} = {}", self.name, toml::Value::Array(self.values.clone()))
    }

    fn ends(&self) -> Option<(f64, f64)> {
        let [least, most] = &self.values[..] else { return None };
        number(least).zip(number(most))
    }

    /// Such a range is searched by ratios, not by differences.
    fn is_wide(&self) -> bool {
        self.ends().is_some_and(|(least, most)| least > 0. && most > 10. * least)
    }
}

/// `plain` is a case with no table of its own.
pub(super) fn read(source: &Source, keys: &Keys, plain: &Case) -> Result<Vec<Range>, Fault> {
    let read = |(name, values): (&toml::Spanned<String>, _)| {
        range(name.get_ref(), values, plain).map_err(|cause| source.fault(name.span(), cause))
    };
    keys.tune.iter().map(read).collect()
}

fn range(name: &str, values: &toml::Value, plain: &Case) -> Result<Range, String> {
    if !plain.parameters.iter().any(|known| known == name) {
        let known = plain.parameters.iter().map(String::as_str);
        return Err(settings::unknown("search parameter", name, known));
    }
    let shape = || format!("[tune] needs `{name} = [least, most]`, or a list of choices");
    let values = values.as_array().filter(|values| values.len() > 1).ok_or_else(shape)?.clone();
    values.iter().try_for_each(|value| plain.set(&mut Default::default(), name, value))?;
    let current =
        current(name, plain).ok_or(format!("`{name}` needs a current value in [search]"))?;
    let whole = current.is_integer()
        && (!plain.solvers().are_programs() || values.iter().all(toml::Value::is_integer));
    let range = Range { name: name.into(), current, values, whole };
    match range.ends() {
        Some((least, most)) if least >= most || !(most - least).is_finite() => Err(shape()),
        _ => Ok(range),
    }
}

fn current(name: &str, case: &Case) -> Option<toml::Value> {
    let setting = case.settings.get(name);
    let Ok(parameter) = settings::declared(case.task().parameters(), name) else {
        return setting.cloned();
    };
    let now = setting.and_then(number).unwrap_or(parameter.default);
    Some(if parameter.whole { (now as i64).into() } else { now.into() })
}
