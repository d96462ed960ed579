//! Plans as GeoJSON: each unit's shape and attributes, with the property `district`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::value::RawValue;

use super::{Assignment, Plan};
use crate::Fault;
use crate::map::Instance;
use crate::map::instance::ShapeLayout;
use crate::map::json::{self, Object, Source};
use crate::map::options::Form;
use crate::map::shapes::features::{Feature, feature_closing};
use crate::map::shapes::{Shapes, bounds};

pub(super) fn write(
    plan: &[u32],
    labels: &[String],
    instance: &Instance,
    layout: &ShapeLayout,
) -> Vec<u8> {
    // Other programs want one type for a whole column.
    let numeric =
        labels.iter().all(|label| label.parse::<i32>().is_ok_and(|own| own.to_string() == *label));
    let labels = Vec::from_iter(
        labels.iter().map(|own| if numeric { own.clone() } else { json::string(own) }),
    );
    let features = layout.features.get_or_init(|| features(instance, &layout.shapes));
    let mut text = layout.shapes.opening();
    text.reserve(features.iter().map(|feature| feature.len() + 10).sum());
    for (unit, (feature, &district)) in features.iter().zip(plan).enumerate() {
        text.extend([&**feature, &labels[district as usize], feature_closing(unit, plan.len())]);
    }
    text.into_bytes()
}

/// Each unit's feature, up to the value of `district`.
fn features(instance: &Instance, shapes: &Shapes) -> Vec<String> {
    let renamed = renamed(instance);
    Vec::from_iter((0..shapes.units()).map(|unit| {
        let (mut text, object) = (shapes.feature_opening(unit), instance.attributes.object(unit));
        let mut written = HashSet::new();
        for (key, value) in object.entries().filter(|(key, _)| written.insert(*key)) {
            let key = json::string(renamed.get(key).map_or(key, String::as_str));
            text.extend([&*key, ":", if json::was_nan(value) { "null" } else { value.get() }, ","]);
        }
        text + "\"district\":"
    }))
}

/// The new names of the attributes that GDAL, to which letter case is nothing, would take for
/// another. `district` gets `old_` before it, and any other a number after it.
fn renamed(instance: &Instance) -> HashMap<String, String> {
    let (attributes, mut names) = (&instance.attributes, IndexSet::new());
    for object in (0..attributes.units()).map(|unit| attributes.object(unit)) {
        for (key, _) in object.entries() {
            if !names.contains(key) {
                names.insert(key.to_string());
            }
        }
    }
    // The id, or the object that it is in, has the first choice.
    let id = &instance.names.attribute;
    names.sort_by_cached_key(|name| (name != id, !id.starts_with(&format!("{name}."))));
    let mut taken = HashSet::from(["district".to_string()]);
    let clashing = Vec::from_iter(names.iter().filter(|name| !taken.insert(name.to_lowercase())));
    let rename = |name: &String| {
        let mut choices = (1..).map(|count| match name.eq_ignore_ascii_case("district") {
            true => "old_".repeat(count) + name,
            false => format!("{name}_{}", count + 1),
        });
        (name.clone(), choices.find(|new| taken.insert(new.to_lowercase())).unwrap_or_default())
    };
    clashing.into_iter().map(rename).collect()
}

/// What [`write`] calls the attribute of the ids.
fn written_id(instance: &Instance) -> String {
    let id = &instance.names.attribute;
    let (outer, inner) = id.split_at(id.find('.').unwrap_or(id.len()));
    let new = outer.eq_ignore_ascii_case("district").then(|| renamed(instance).remove(outer));
    let is_key = instance.attributes.object(0).get(id).is_some() && !inner.is_empty();
    new.flatten().filter(|_| !is_key).map_or(id.clone(), |new| new + inner)
}

/// Features are matched by id or, if the map or the plan has no ids, by their order.
pub(super) fn read(
    text: &[u8],
    instance: &Instance,
    mut assignment: Assignment,
) -> Result<Plan, Fault> {
    let (source, names) = (Source(&json::standard(text)?), &instance.names);
    let features = source.document()?.features;
    let features =
        features.ok_or_else(|| Fault::new("the JSON has no `features`, so it is not GeoJSON"))?;
    let written_id = written_id(instance);
    let has_areas = Feature::any_is_area(source, &features);
    let features = json::each(&features, |_, whole, units| {
        let feature = Feature::read(source, whole)?;
        units.extend((!(has_areas && feature.is_point_or_line())).then_some((whole, feature)));
        Ok(())
    })?;
    let rows = json::each(&Vec::from_iter(&features), |number, &(whole, ref feature), rows| {
        let properties = feature.properties();
        let object: Object = serde_json::from_str(&properties).unwrap_or_default();
        let id = object.find(&written_id).or_else(|| object.find(&names.attribute));
        let unit = match id.and_then(json::id).filter(|_| !names.is_numbered()) {
            Some(id) => {
                names.find(&id).ok_or_else(|| source.fault(whole, names.stranger(id.as_bytes())))?
            }
            None if is_unit(instance, number, source, whole, feature)? => number,
            None if names.is_numbered() => {
                let cause = format!(
                    "feature {} is not the map's unit of that number; name the units with --id",
                    number + 1
                );
                return Err(source.fault(whole, cause));
            }
            None => {
                return Err(source
                    .fault(whole, format!("feature {} has no `{}`", number + 1, names.attribute)));
            }
        };
        let any_case = || object.entries().find(|(key, _)| key.eq_ignore_ascii_case("district"));
        let district = object.get("district").or_else(|| Some(any_case()?.1));
        rows.push((unit, district.map(|value| json::id(value).unwrap_or_default().into_owned())));
        Ok(())
    })?;
    if rows.iter().all(|(_, district)| district.is_none()) {
        return Err(Fault::new("no feature has the property `district`"));
    }
    for ((unit, district), (whole, _)) in rows.into_iter().zip(features) {
        assignment
            .set(unit, &district.unwrap_or_default())
            .map_err(|cause| source.fault(whole, cause))?;
    }
    assignment.finish(Form::GeoJson)
}

/// Whether a feature has the shape of `unit`, as far as their bounds show.
fn is_unit<'a>(
    instance: &Instance,
    unit: usize,
    source: Source<'a>,
    whole: &RawValue,
    feature: &Feature<'a>,
) -> Result<bool, Fault> {
    let Some(layout) = instance.layout.shapes().filter(|_| unit < instance.graph.units()) else {
        return Ok(false);
    };
    if layout.features.get().is_some_and(|own| whole.get().starts_with(&own[unit])) {
        return Ok(true);
    }
    let own = bounds(layout.shapes.outline(unit));
    let theirs = bounds(feature.polygons(source)?.iter().flatten().flatten());
    let slack = ((own[1][0] - own[0][0]).max(own[1][1] - own[0][1]) / 20.).max(0.);
    Ok(own.as_flattened().iter().zip(theirs.as_flattened()).all(|(a, b)| (a - b).abs() <= slack))
}
