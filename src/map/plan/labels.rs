//! What districts are called.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::{Form, Plan};
use crate::map::names::Names;
use crate::map::regions::sort_names;
use crate::map::{Instance, NOWHERE};
use crate::{Fault, text};

/// A label as it is kept: on one line, trimmed, and `3` for `3.0`.
pub(in crate::map) fn label(text: &str) -> Cow<'_, str> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
    match text.split_once('.') {
        Some((whole, zeros)) if is_number(whole) && zeros.bytes().all(|digit| digit == b'0') => {
            whole.into()
        }
        _ if text.contains(char::is_control) => text.replace(char::is_control, " ").into(),
        _ => text.into(),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What two labels of one district have in common: `03` is `3`.
fn key(label: &str) -> &str {
    if is_number(label) { label.trim_start_matches('0') } else { label }
}

/// A plan that is being read, unit by unit.
pub(super) struct Assignment<'a> {
    pub names: &'a Names,
    /// Whether a unit may be left in no district, [`NOWHERE`].
    pub partial: bool,
    districts: Vec<u32>,
    labels: Vec<String>,
    places: HashMap<String, u32>,
}

impl<'a> Assignment<'a> {
    pub fn new(names: &'a Names, partial: bool) -> Self {
        let districts = vec![NOWHERE; names.count()];
        Self { names, partial, districts, labels: Vec::new(), places: HashMap::new() }
    }

    pub fn set(&mut self, unit: usize, written: &str) -> Result<(), String> {
        let label = label(written);
        let fault = |cause| Err(format!("unit {} {cause}", self.names.quoted(unit)));
        if label.is_empty() {
            return if self.partial { Ok(()) } else { fault("has no district") };
        }
        if self.districts[unit] != NOWHERE {
            return fault("is repeated");
        }
        self.districts[unit] = self.places.get(key(&label)).copied().unwrap_or_else(|| {
            self.places.insert(key(&label).into(), self.labels.len() as u32);
            self.labels.push(label.into_owned());
            self.labels.len() as u32 - 1
        });
        Ok(())
    }

    /// The plan, with its districts in the order of their labels, so that 1 to K keep their numbers.
    pub fn finish(self, form: Form) -> Result<Plan, Fault> {
        let Self { names, partial, mut districts, labels, .. } = self;
        let mut missing = (0..districts.len()).filter(|&unit| districts[unit] == NOWHERE);
        if let Some(unit) = missing.next().filter(|_| !partial) {
            let others = Some(missing.count()).filter(|&others| others > 0);
            let others = others.map(|others| format!(", as are {others} more")).unwrap_or_default();
            let (unit, form) = (names.quoted(unit), form.name());
            return Err(Fault::new(format!("unit {unit} is missing from the {form}{others}")));
        }
        let labels = sort_names(labels, &mut districts, |label| text::natural(key(label)));
        Ok(Plan::new(districts, labels, form))
    }
}

impl Instance {
    /// The place of each of these labels in [`labels`](Self::labels), or [`NOWHERE`].
    pub fn places(&self, labels: &[String]) -> Vec<u32> {
        let own: HashMap<&str, u32> = self.labels.iter().map(|label| key(label)).zip(0..).collect();
        labels.iter().map(|label| own.get(key(label)).copied().unwrap_or(NOWHERE)).collect()
    }

    /// Makes districts bear these labels, beside the old plan's, and gives the place of each. The
    /// old plan's keep their places.
    pub fn name_districts(&mut self, labels: &[String]) -> Vec<u32> {
        self.labels.truncate(self.given_labels);
        let new = labels.iter().zip(self.places(labels)).filter(|(_, place)| *place == NOWHERE);
        let given = Vec::from_iter(self.labels.iter().chain(new.map(|(label, _)| label)).cloned());
        self.set_labels(given);
        self.keeps_labels = true;
        self.places(labels)
    }

    /// Takes the `given` labels, and then unused numbers from 1 until there are at least K.
    pub(super) fn set_labels(&mut self, mut given: Vec<String>) {
        self.given_labels = given.len();
        let taken: HashSet<String> = given.iter().map(|label| key(label).into()).collect();
        let unused = (1usize..).map(|number| number.to_string()).filter(|new| !taken.contains(new));
        given.extend(unused.take(self.graph.districts.saturating_sub(given.len())));
        self.labels = given;
    }
}
