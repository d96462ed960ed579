//! JSON as Python writes it, read lazily so that unused attributes cost no memory.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::{Fault, text};

const DEEPEST: usize = 200;

/// The text as standard JSON. `NaN` and `Infinity` become empty lists of the same length, so that
/// every position stays true.
pub(super) fn standard(text: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (mut mended, mut depth, mut at) = (Cow::Borrowed(text), 0usize, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => at = string_end(text, at + 1),
            b'[' | b'{' if depth == DEEPEST => {
                return Err(text::fault_at(text, at, format!("JSON nested over {DEEPEST} deep")));
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'N' | b'I' | b'-' => {
                let words: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];
                if let Some(word) = words.into_iter().find(|word| text[at..].starts_with(word)) {
                    let place = &mut mended.to_mut()[at..at + word.len()];
                    place.fill(b' ');
                    (place[0], place[word.len() - 1]) = (b'[', b']');
                    at += word.len() - 1;
                }
            }
            _ => {}
        }
        at += 1;
    }
    let fault = |error: std::str::Utf8Error| {
        text::fault_at(text, error.valid_up_to(), "this is not UTF-8; save the file as UTF-8")
    };
    match mended {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).map(Cow::Borrowed).map_err(fault),
        Cow::Owned(bytes) => {
            String::from_utf8(bytes).map(Cow::Owned).map_err(|error| fault(error.utf8_error()))
        }
    }
}

/// The closing quote of the string whose contents start at `at`, or the end of the text.
fn string_end(text: &[u8], mut at: usize) -> usize {
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if text[at + found] == b'"' {
            return at + found;
        }
        at += found + 2;
    }
    text.len()
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's keys, each with its value still as text.
pub(super) struct Object<'a>(Vec<(Key<'a>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.entries().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(key, value)| (&*key.0, *value))
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'a> Visitor<'a> for Entries {
            type Value = Object<'a>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Object<'a>, M::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Object)
            }
        }
        from.deserialize_map(Entries)
    }
}

/// A value as the text of an id: a string's contents, a number without `.0`, or a list without
/// spaces. None for null and NaN.
pub(super) fn id(value: &RawValue) -> Option<Cow<'_, str>> {
    let text = value.get();
    match text.as_bytes().first()? {
        b'"' => serde_json::from_str(text).ok().map(|Key(contents)| contents),
        b'n' | b'{' => None,
        b'[' => {
            let list: Vec<serde_json::Value> = serde_json::from_str(text).ok()?;
            (!list.is_empty()).then(|| serde_json::Value::Array(list).to_string().into())
        }
        _ => Some(text.strip_suffix(".0").unwrap_or(text).into()),
    }
}

/// A number, whether it is written bare or as a string.
pub(super) fn number(value: &RawValue) -> Option<f64> {
    value.get().trim_matches('"').trim().parse().ok().filter(|number: &f64| number.is_finite())
}
