//! JSON as Python writes it, read lazily so that unused attributes cost no memory.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::Fault;
use crate::os::threads;
use crate::text::{self, quote};

const DEEPEST: usize = 200;

/// The text as standard JSON. `NaN` and `Infinity` become empty lists of the same length, so that
/// every position stays true.
pub(super) fn standard(text: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (mut mended, mut depth, mut at) = (Cow::Borrowed(text), 0usize, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => at = string_end(text, at + 1),
            b'[' | b'{' if depth == DEEPEST => {
                // After a lost quote or bracket, the count of brackets means nothing.
                let earlier = serde_json::from_slice::<IgnoredAny>(&mended[..at]).err();
                let deep = || text::fault_at(text, at, format!("JSON nested over {DEEPEST} deep"));
                return Err(earlier.filter(|error| !error.is_eof()).map_or_else(deep, fault));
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
    let foreign = |error: std::str::Utf8Error| {
        text::fault_at(text, error.valid_up_to(), "this is not UTF-8; save the file as UTF-8")
    };
    match mended {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).map(Cow::Borrowed).map_err(foreign),
        Cow::Owned(bytes) => {
            String::from_utf8(bytes).map(Cow::Owned).map_err(|error| foreign(error.utf8_error()))
        }
    }
}

/// The members of a JSON file that a graph or a collection of shapes has.
#[derive(serde::Deserialize)]
#[serde(expecting = "an object: a NetworkX graph with `nodes`, or GeoJSON with `features`")]
pub(super) struct Document<'a> {
    #[serde(borrow)]
    pub nodes: Option<Vec<&'a RawValue>>,
    pub adjacency: Option<Vec<&'a RawValue>>,
    pub links: Option<Vec<&'a RawValue>>,
    pub edges: Option<Vec<&'a RawValue>>,
    pub features: Option<Vec<&'a RawValue>>,
    pub crs: Option<&'a RawValue>,
    #[serde(rename = "type")]
    pub kind: Option<&'a RawValue>,
}

/// Standard JSON, of which every value that is read is a part.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    pub fn document(self) -> Result<Document<'a>, Fault> {
        if self.0.trim_start().starts_with('[')
            && serde_json::from_str::<IgnoredAny>(self.0).is_ok()
        {
            return Err(Fault::new("the JSON is a list, not an object with `nodes` or `features`"));
        }
        // A lost bracket first shows as a value of the wrong type, far from the cause.
        serde_json::from_str(self.0).map_err(|error| {
            fault(serde_json::from_str::<IgnoredAny>(self.0).err().unwrap_or(error))
        })
    }

    pub fn offset(self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.0.as_ptr().addr()
    }

    pub fn fault(self, value: &RawValue, cause: impl fmt::Display) -> Fault {
        text::fault_at(self.0.as_bytes(), self.offset(value), cause)
    }

    pub fn parse<T: Deserialize<'a>>(self, value: &'a RawValue, what: &str) -> Result<T, Fault> {
        let fault =
            |_| self.fault(value, format!("{} is not {what}", quote(value.get().as_bytes())));
        serde_json::from_str(value.get()).map_err(fault)
    }
}

fn fault(error: serde_json::Error) -> Fault {
    let (line, column, all) = (error.line(), error.column(), error.to_string());
    let cause = all.rsplit_once(" at line ").map_or(&*all, |(cause, _)| cause);
    let cause = match cause {
        _ if error.is_eof() => "the file ends inside its JSON".into(),
        _ if error.is_data() => cause.into(),
        _ if cause.starts_with("control character") => {
            // The error is placed after the line end that it is about.
            let line = if column == 0 { line - 1 } else { line };
            let cause = "a string lacks a quote, or holds a tab or a line end";
            return Fault::new(format!("line {line}: the JSON is broken: {cause}"));
        }
        "key must be a string" => {
            "the JSON is broken: a key in double quotes should be here, or no comma before".into()
        }
        _ => format!("the JSON is broken: {cause}"),
    };
    Fault::new(format!("line {line}, column {column}: {cause}"))
}

/// Calls `read` on each item and its index, in parallel, and joins what it adds in order.
pub(super) fn each<I: Copy + Sync, T: Send>(
    items: &[I],
    read: impl Fn(usize, I, &mut Vec<T>) -> Result<(), Fault> + Sync,
) -> Result<Vec<T>, Fault> {
    const BATCH: usize = 2048;
    let batches = threads::map(items.chunks(BATCH).enumerate().collect(), |(batch, items)| {
        let mut found = Vec::new();
        let mut numbered = items.iter().zip(batch * BATCH..);
        numbered.try_for_each(|(item, index)| read(index, *item, &mut found)).map(|()| found)
    });
    let mut all = Vec::with_capacity(batches.iter().flatten().map(Vec::len).sum());
    batches.into_iter().try_for_each(|batch| batch.map(|found| all.extend(found)))?;
    Ok(all)
}

/// Whether [`standard`] made this value from `NaN` or an infinity.
pub(super) fn was_nan(value: &RawValue) -> bool {
    let inside = value.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    inside.is_some_and(|inside| !inside.is_empty() && inside.bytes().all(|byte| byte == b' '))
}

/// Text as a JSON string.
pub(super) fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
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
#[derive(Default)]
pub(super) struct Object<'a>(Vec<(Key<'a>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.entries().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The value of a key, or of one inside another object, as `datasets.census.total` is.
    pub fn find(&self, path: &str) -> Option<&'a RawValue> {
        self.get(path).or_else(|| {
            self.entries().find_map(|(key, value)| {
                let rest = path.strip_prefix(key)?.strip_prefix('.')?;
                Self::within(value)?.find(rest)
            })
        })
    }

    /// Every value that is no object, with the path by which [`find`](Self::find) gives it.
    pub fn leaves(&self) -> Vec<(Cow<'_, str>, &'a RawValue)> {
        let mut leaves = Vec::new();
        for (key, value) in self.entries() {
            match Self::within(value) {
                Some(inner) => leaves.extend(
                    inner
                        .leaves()
                        .into_iter()
                        .map(|(path, leaf)| (format!("{key}.{path}").into(), leaf)),
                ),
                None => leaves.push((key.into(), value)),
            }
        }
        leaves
    }

    fn within(value: &'a RawValue) -> Option<Self> {
        value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok())?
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
