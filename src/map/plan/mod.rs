//! Plans: reading them in any form without judging them, and writing them.

mod geojson;
mod given;
mod labels;
mod list;
mod matching;
mod table;
#[cfg(test)]
mod tests;
mod water;
mod zipped;

use labels::Assignment;
pub(super) use labels::label;
pub(crate) use matching::heaviest_matching;

use super::attributes::Column;
use super::options::Form;
use super::rows::not_utf8;
use super::{Instance, NOWHERE, PlanMeasures, counted, json};
use crate::search::Value;
use crate::task::Grade;
use crate::text::quote;
use crate::{Fault, text};

/// Before an attribute's name, it makes an answer that stands for that attribute's values. Such
/// an answer is never stored, since its grade has the plan written out.
const ATTRIBUTE: &[u8] = b"\0attribute ";

/// A plan as it was read. It may break any rule.
pub(crate) struct Plan {
    /// The district of each unit: a place in `labels`. Only an answer must give each unit one.
    pub districts: Vec<u32>,
    /// What the plan calls its districts, in order. They need not be K.
    pub labels: Vec<String>,
    form: Form,
    /// How many units it marked as water in no district.
    water: usize,
    /// Whether it is a table with only spaces between its cells.
    is_spaced: bool,
}

impl Plan {
    fn new(districts: Vec<u32>, labels: Vec<String>, form: Form) -> Self {
        Self { districts, labels, form, water: 0, is_spaced: false }
    }

    /// Says that the plan should have `wanted` districts.
    pub(super) fn miscounted(&self, wanted: usize) -> Fault {
        let mut sizes = Vec::from_iter(self.labels.iter().map(|label| (0, label)));
        let assigned = self.districts.iter().filter(|&&district| district != NOWHERE);
        assigned.for_each(|&district| sizes[district as usize].0 += 1);
        sizes.sort_by_key(|&(units, _)| units);
        let rarest = Vec::from_iter(sizes.iter().take(5).map(|(_, label)| quote(label.as_bytes())));
        Fault::new(format!(
            "the {} has {}, but must have {wanted}; those with fewest units are {}",
            self.form.name(),
            counted(sizes.len(), "district"),
            rarest.join(", ")
        ))
    }
}

impl Instance {
    /// Reads an answer in any form. It gives every unit a district.
    pub fn read_plan(&self, answer: &[u8]) -> Result<Plan, Fault> {
        let plan = match answer.strip_prefix(ATTRIBUTE) {
            Some(name) => from_column(
                &self.attributes.column(&String::from_utf8_lossy(name))?,
                Assignment::new(&self.names, false),
            ),
            None => zipped::plan_in(answer, |file| self.read_answer_file(file)),
        };
        self.with_water_shared(plan?)
    }

    /// Reads a plan that is only to be described. It may have any labels, and leave units out.
    pub fn read_any_plan(&self, answer: &[u8]) -> Result<Plan, Fault> {
        self.read_plan(answer).or_else(|_| {
            let plan = match answer.strip_prefix(ATTRIBUTE) {
                Some(name) => self.in_attribute(&String::from_utf8_lossy(name))?,
                None => self.read_partial_plan(answer)?,
            };
            let plan = Some(self.without_water(plan)).filter(|plan| !plan.labels.is_empty());
            plan.ok_or_else(|| Fault::new("the plan gives no unit a district"))
        })
    }

    /// The old plan, if there is one.
    pub fn old_as_plan(&self) -> Option<Plan> {
        let districts = self.old.clone()?;
        let last = districts.iter().filter(|&&own| own != NOWHERE).max()?;
        let labels = self.labels[..=*last as usize].to_vec();
        Some(Plan::new(districts, labels, Form::Attribute))
    }

    /// A table of each unit's id and district.
    pub fn assignment_table(&self, plan: &Plan) -> Vec<u8> {
        table::write(&plan.districts, &plan.labels, &self.names)
    }

    /// What we write is known by its exact form. Only another program's has to be recognised.
    fn read_answer_file(&self, bytes: &[u8]) -> Result<Plan, Fault> {
        let assignment = || Assignment::new(&self.names, false);
        let own_table = || self.reads_table.then(|| table::as_written(bytes, assignment()))?;
        let has_any_labels = self.keeps_labels || self.stated_count.is_none();
        let own_list = || has_any_labels.then(|| list::as_written(bytes, self, assignment()))?;
        if let Some(plan) = own_table().or_else(own_list) {
            return Ok(plan);
        }
        let text = &text::decode(bytes);
        if is_json(text) {
            return geojson::read(text, self, assignment());
        }
        if let Some(plan) = has_any_labels.then(|| list::labels(text, self, assignment())).flatten()
        {
            return Ok(plan);
        }
        let numbers = match self.stated_count {
            Some(_) => list::numbers(text, self),
            None => Err(self.in_no_form(text)),
        };
        numbers.or_else(|fault| match self.reads_table && list::is_table(text, self) {
            true => table::read(text, assignment()),
            false => Err(fault),
        })
    }

    /// Reads a plan's file that may have any labels, and may leave units out.
    fn read_partial_plan(&self, bytes: &[u8]) -> Result<Plan, Fault> {
        let assignment = || Assignment::new(&self.names, true);
        zipped::plan_in(bytes, |bytes| {
            let own_list = || list::as_written(bytes, self, assignment());
            if let Some(plan) = table::as_written(bytes, assignment()).or_else(own_list) {
                return Ok(plan);
            }
            let text = &text::decode(bytes);
            if is_json(text) {
                return geojson::read(text, self, assignment());
            }
            match list::labels(text, self, assignment()) {
                Some(plan) => Ok(plan),
                None if list::is_table(text, self) => table::read(text, assignment()),
                None => Err(self.in_no_form(text)),
            }
        })
    }

    fn in_no_form(&self, text: &[u8]) -> Fault {
        not_utf8(text).unwrap_or(Fault::new(format!(
            "this is neither a table of ids and districts, nor a list with a line for each of the \
             {} units",
            self.graph.units()
        )))
    }

    /// An answer that stands for the plan in the attribute `name`, if there is such an attribute.
    pub fn named_plan(&self, name: &str) -> Option<Vec<u8>> {
        self.attributes.has(name).then(|| [ATTRIBUTE, name.as_bytes()].concat())
    }

    /// An answer in which each unit has this place in [`labels`](Self::labels).
    pub fn list(&self, districts: &[u32]) -> Vec<u8> {
        list::write(districts, &self.labels)
    }

    /// The grade of a valid `answer`, with its measures and the form in which it is stored.
    /// Districts keep their labels where those matter, and are numbered from 1 if not.
    pub fn grade(
        &self,
        value: Value,
        plan: &Plan,
        measures: &PlanMeasures,
        answer: &[u8],
    ) -> Grade {
        let renumbers = !self.keeps_labels && self.stated_count.is_some();
        let labels = if renumbers { &self.labels } else { &plan.labels };
        let grade = Grade { measures: measures.named(), ..Grade::new(value) };
        let plain = match (self.form, self.layout.shapes()) {
            (Form::Table, _) => table::write(&plan.districts, labels, &self.names),
            (Form::GeoJson, Some(layout)) => geojson::write(&plan.districts, labels, self, layout),
            _ => list::write(&plan.districts, labels),
        };
        let warning = match (plan.form, self.form) {
            _ if plan.water > 0 => Some(format!(
                "the plan marks {} as water in no district; each is counted with a district near it",
                counted(plan.water, "unit")
            )),
            (Form::List, Form::List) if plan.labels[0] == "0" && renumbers => {
                Some("the answer counts districts from 0, not from 1".into())
            }
            (Form::List, Form::List) => return grade.with_plain(plain, answer),
            (Form::Table, Form::List) => {
                Some("the answer is a table, but its file is not named *.csv".into())
            }
            // No judge reads any other form, so none is too untidy to keep.
            (is, wanted) if is == wanted || is == Form::Attribute => None,
            (is, wanted) => Some(format!("the answer is a {}, not a {}", is.name(), wanted.name())),
        };
        Grade { plain: Some(plain), warning, ..grade }
    }
}

/// Whether the text is meant as GeoJSON. A label or an id may start with a brace, too.
fn is_json(text: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(&text[..text.len().min(1024)], word.as_bytes());
    let inside = text.trim_ascii_start().strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
    inside.is_some_and(|inside| inside.starts_with(b"\""))
        || has("FeatureCollection").and(has("features")).is_some()
}

fn from_column(column: &Column, mut assignment: Assignment) -> Result<Plan, Fault> {
    for (unit, value) in column.iter().enumerate() {
        assignment.set(unit, &value.and_then(json::id).unwrap_or_default()).map_err(Fault::new)?;
    }
    assignment.finish(Form::Attribute)
}
