//! Search parameters, checked against those that a task declares.

use crate::search::{Parameter, Settings, number};
use crate::text;

/// Says that `key` is not one of `known`, and which one was probably meant.
pub(crate) fn unknown<'a>(
    what: &str,
    key: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    match text::nearest(key, known) {
        Some(nearest) => format!("unknown {what} `{key}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{key}`; there are none here"),
    }
}

/// The declaration of the parameter called `key`.
pub(crate) fn declared<'a>(
    parameters: &'a [Parameter],
    key: &str,
) -> Result<&'a Parameter, String> {
    let names = parameters.iter().map(|parameter| parameter.name);
    let found = parameters.iter().find(|parameter| parameter.name == key);
    found.ok_or_else(|| unknown("search parameter", key, names))
}

/// Whether `parameter` can take `value`.
pub(crate) fn check(parameter: &Parameter, value: &toml::Value) -> Result<(), String> {
    let Parameter { name, least, most, whole, .. } = *parameter;
    let fits = |number: f64| (least..=most).contains(&number) && (!whole || number.fract() == 0.);
    if number(value).is_some_and(fits) {
        return Ok(());
    }
    let kind = if whole { "a whole number" } else { "a number" };
    Err(format!("`{name}` is {value}, but must be {kind} from {least} to {most}"))
}

/// Gives a declared parameter a value. One that equals the default is left out, so that
/// spelling it out changes nothing.
pub(crate) fn set(
    settings: &mut Settings,
    parameters: &[Parameter],
    key: &str,
    value: &toml::Value,
) -> Result<(), String> {
    let parameter = declared(parameters, key)?;
    check(parameter, value)?;
    match number(value).filter(|&number| number != parameter.default) {
        Some(number) => settings.insert(key.into(), toml::Value::Float(number)),
        None => settings.remove(key),
    };
    Ok(())
}

/// Reads `KEY=VALUE`. A value that is not TOML is text.
pub(crate) fn assignment(text: &str) -> Result<(String, toml::Value), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    let key = key.trim();
    let value = value.trim().parse().unwrap_or_else(|_| toml::Value::String(value.into()));
    Ok((key.strip_prefix("search.").unwrap_or(key).into(), value))
}
