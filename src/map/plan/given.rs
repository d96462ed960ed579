//! What an option gives beside the map, as a file or an attribute: an old plan, another plan, or
//! labels for some of the units.

use std::path::PathBuf;

use super::{Assignment, Plan, from_column, table, water};
use crate::map::{Instance, NOWHERE, counted, doubtful_labels, some_of};
use crate::task::Input;
use crate::{Fault, text};

enum Source {
    File(PathBuf),
    Attribute(String),
}

impl Instance {
    /// Takes the old plan with this name, if there is one, and the labels that follow from it.
    pub(in crate::map) fn label_by_old_plan(
        &mut self,
        name: Option<&str>,
        input: &Input,
    ) -> Result<(), Fault> {
        let old = name.map(|name| self.other_plan(name, "the old plan", input)).transpose()?;
        if old.as_ref().is_some_and(|plan| plan.water > 0 || plan.is_spaced) {
            self.proof_version = 1;
        }
        let (old, labels) = old.map(|plan| (plan.districts, plan.labels)).unzip();
        (self.keeps_labels, self.old) = (old.is_some(), old);
        self.set_labels(labels.unwrap_or_default());
        Ok(())
    }

    /// A plan in any form, which may have any labels, and may leave units [`NOWHERE`]. Messages
    /// call it `what`.
    pub fn other_plan(&self, name: &str, what: &str, input: &Input) -> Result<Plan, Fault> {
        let plan = match self.source(name, what, input)? {
            Source::Attribute(name) => self.in_attribute(&name)?,
            Source::File(path) => self
                .read_partial_plan(&input.read_file(&path)?)
                .map_err(|why| Fault::at(&path, why))?,
        };
        if plan.labels.is_empty() {
            return Err(Fault::new(format!("{what} `{name}` gives no unit a district")));
        }
        let left_out = || (0..self.graph.units()).filter(|&unit| plan.districts[unit] == NOWHERE);
        if let count @ 1.. = left_out().count() {
            input.warn(format!(
                "{what} leaves out {}, whose people count as moved: {}",
                counted(count, "unit"),
                some_of(left_out().map(|unit| self.names.quoted(unit)), count)
            ));
        }
        doubtful_labels::warn(&plan.labels, &format!("{what} `{name}`"), input);
        let plan = self.without_water(plan);
        if let Some(label) = plan.labels.iter().find(|label| water::is_mark(label)) {
            input.warn(format!("{label} has people in {what}, so it is a district, and not water"));
        }
        Ok(plan)
    }

    /// The labels in an attribute, or in a table of ids and labels. A unit with none is
    /// [`NOWHERE`]. Messages call them `what`.
    pub fn unit_labels(&self, name: &str, what: &str, input: &Input) -> Result<Plan, Fault> {
        let labels = match self.source(name, what, input)? {
            Source::Attribute(name) => self.in_attribute(&name)?,
            Source::File(path) => {
                let assignment = Assignment::new(&self.names, true);
                table::read(&text::decode(&input.read_file(&path)?), assignment)
                    .map_err(|why| Fault::at(&path, why))?
            }
        };
        if labels.labels.is_empty() {
            input.warn(format!("{what} `{name}` gives no unit a label"));
        }
        doubtful_labels::warn(&labels.labels, &format!("{what} `{name}`"), input);
        Ok(labels)
    }

    pub(super) fn in_attribute(&self, name: &str) -> Result<Plan, Fault> {
        from_column(&self.attributes.column(name)?, Assignment::new(&self.names, true))
    }

    fn source(&self, name: &str, what: &str, input: &Input) -> Result<Source, Fault> {
        let (path, attributes) = (input.options.folder.join(name), &self.attributes);
        let fault = |cause: String| Err(Fault::new(format!("{what} `{name}` is {cause}")));
        if path.exists() && !path.is_dir() {
            return match attributes.has(name) {
                true => {
                    fault(format!("ambiguous: both a file and an attribute; the file is ./{name}"))
                }
                false => Ok(Source::File(path)),
            };
        }
        let attribute = attributes.spelling(name);
        if attributes.has(&attribute) {
            return Ok(Source::Attribute(attribute));
        }
        let hint = if name.contains(['.', '/']) { String::new() } else { attributes.hint(name) };
        fault(format!("neither a file nor an attribute{hint}"))
    }
}
