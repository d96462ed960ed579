//! Zips that hold a plan.

use super::Plan;
use crate::Fault;
use crate::map::archive::{Archive, is_zip, within};
use crate::text::quote;

/// The plan that `read` finds in a file or, if that is a zip, in its files. The Census Bureau's
/// have a file for each state, and only the map's own reads.
pub(super) fn plan_in(
    bytes: &[u8],
    read: impl Fn(&[u8]) -> Result<Plan, Fault>,
) -> Result<Plan, Fault> {
    if !is_zip(bytes) {
        return read(bytes);
    }
    let mut archive = Archive::open(bytes)?;
    let (mut found, mut faults) = (None::<(String, Plan)>, Vec::new());
    for entry in archive.with_ending(&["txt", "csv", "tsv", "out", "geojson", "json"]) {
        let name = archive.names[entry].clone();
        match (read(&archive.unpack(entry)?), &found) {
            (Err(why), _) => faults.push(within(&name, why).to_string()),
            (Ok(plan), Some((first, other))) if plan.districts != other.districts => {
                let [first, name] = [first, &name].map(|name| quote(name.as_bytes()));
                return Err(Fault::new(format!(
                    "the zip holds several plans, such as {first} and {name}; unzip it, and name one"
                )));
            }
            (Ok(plan), _) => found = Some((name, plan)),
        }
    }
    found.map(|(_, plan)| plan).ok_or_else(|| match &faults[..] {
        [] => Fault::new("the zip holds no plan: no .txt, .csv or .geojson"),
        [only] => Fault::new(only),
        [first, ..] => Fault::new(format!("no file of the zip is a plan of this map; {first}")),
    })
}
