//! Attributes that hold numbers, such as votes.

use serde_json::value::RawValue;

use super::{Instance, counted, json};
use crate::Fault;
use crate::task::Input;
use crate::text::quote;

impl Instance {
    /// Each unit's number in this attribute. A blank is 0, with a warning.
    pub fn numbers(&self, attribute: &str, input: &Input) -> Result<Vec<f64>, Fault> {
        let name = &self.attributes.spelling(attribute);
        if let Some(fault) = self.attributes.ambiguity(name) {
            return Err(fault.clone());
        }
        let (mut numbers, mut blanks) = (Vec::new(), 0);
        for (unit, value) in self.attributes.column(name)?.into_iter().enumerate() {
            let Some(value) = value.filter(|value| !is_blank(value)) else {
                blanks += 1;
                numbers.push(0.);
                continue;
            };
            numbers.push(json::number(value).ok_or_else(|| {
                let (id, what) = (self.names.quoted(unit), no_number(value));
                let cause = format!("`{name}` of unit {id} is {what}");
                self.attributes.fault_in_table(name, unit, &cause).unwrap_or(Fault::new(cause))
            })?);
        }
        if blanks > 0 {
            input
                .warn(format!("`{name}` is blank in {}, and counts as 0", counted(blanks, "unit")));
        }
        Ok(numbers)
    }
}

fn is_blank(value: &RawValue) -> bool {
    value.get() == "null" || json::was_nan(value) || value.get().trim_matches(['"', ' ']).is_empty()
}

/// A value that is not a number, and why.
pub(super) fn no_number(value: &RawValue) -> String {
    let text = value.get().trim_matches('"');
    let is_separator = |c: char| c.is_whitespace() || ",.'’_".contains(c);
    let is_grouped = text.contains(|c: char| c.is_ascii_digit())
        && text.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || is_separator(c));
    let why = match is_grouped {
        true => {
            "has a separator; save the numbers with none between their thousands, and with a \
                 point before any decimals"
        }
        false => "is not a number",
    };
    format!("{}, which {why}", quote(text.as_bytes()))
}
