//! What tables, links and messages call each unit.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::Fault;
use crate::text::quote;

/// The id of each unit.
pub(crate) struct Names {
    /// The attribute that the ids come from.
    pub attribute: String,
    count: usize,
    /// Both are empty where units are numbered from 1.
    ids: Vec<Box<str>>,
    units: HashMap<Box<str>, u32>,
}

impl Names {
    pub(super) fn numbered(count: usize) -> Self {
        Self { attribute: "id".into(), count, ids: Vec::new(), units: HashMap::new() }
    }

    /// Fails with the first unit whose id an earlier one has.
    pub(super) fn listed(attribute: &str, ids: Vec<Box<str>>) -> Result<Self, usize> {
        let mut units = HashMap::with_capacity(ids.len());
        match ids.iter().zip(0..).position(|(id, unit)| units.insert(id.clone(), unit).is_some()) {
            Some(repeated) => Err(repeated),
            None => Ok(Self { attribute: attribute.into(), count: ids.len(), ids, units }),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn of(&self, unit: usize) -> Cow<'_, str> {
        self.ids.get(unit).map_or_else(|| (unit + 1).to_string().into(), |id| (&**id).into())
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        if self.ids.is_empty() {
            return id.parse::<usize>().ok()?.checked_sub(1).filter(|&unit| unit < self.count);
        }
        self.units.get(id).map(|&unit| unit as usize)
    }

    /// The two units of `A,B`. An id may itself hold commas.
    pub(super) fn link(&self, link: &str) -> Result<(u32, u32), Fault> {
        let find = |id: &str| self.find(id).or(self.find(id.trim())).map(|unit| unit as u32);
        let mut cuts = link.match_indices(',').map(|(at, _)| (&link[..at], &link[at + 1..]));
        cuts.find_map(|(a, b)| find(a).zip(find(b))).ok_or_else(|| {
            let cause = match link.split_once(',') {
                None => "write it as two ids with a comma between them".into(),
                Some((a, b)) => format!(
                    "no unit has the {} {}; the first has {}",
                    self.attribute,
                    quote(if find(a).is_none() { a } else { b }.as_bytes()),
                    quote(self.of(0).as_bytes())
                ),
            };
            Fault::new(format!("link {}: {cause}", quote(link.as_bytes())))
        })
    }
}
