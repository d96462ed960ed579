//! What the attributes say of each unit: its people, its centre and its size.

use super::{MapFile, population};
use crate::Fault;
use crate::map::attributes::Column;
use crate::map::instance::{Layout, are_degrees};
use crate::map::names::Names;
use crate::map::options::MapOptions;
use crate::map::{counted, json};
use crate::task::Input;

/// Pairs of attributes that hold east and north, in lower case and without a census year.
const COORDINATES: [[&str; 2]; 5] = [
    ["intptlon", "intptlat"],
    ["c_x", "c_y"],
    ["lon", "lat"],
    ["longitude", "latitude"],
    ["x", "y"],
];

pub(super) struct Units {
    pub population: Vec<u64>,
    pub centres: Option<Vec<[f32; 2]>>,
    /// Each unit's area, and the length of its outline that it shares with no other.
    pub sizes: Option<Vec<[f64; 2]>>,
}

pub(super) fn read(
    file: &MapFile,
    names: &Names,
    input: &Input,
    options: &MapOptions,
) -> Result<Units, Fault> {
    let (attributes, first) = (&file.attributes, file.attributes.object(0));
    let key = |plain: &str| {
        let is = |key: &&str| key.trim_end_matches(char::is_numeric).eq_ignore_ascii_case(plain);
        let unplaced = matches!(file.layout, Layout::Unknown);
        first.entries().map(|(key, _)| key).find(is).filter(|_| unplaced)
    };
    let (east, north) = COORDINATES.iter().find_map(|[e, n]| key(e).zip(key(n))).unzip();
    let attribute = options.population.as_ref().map(|name| attributes.spelling(name));
    let attribute = attribute.as_deref();
    let [area, outer] = ["area", "boundary_perim"]
        .map(|name| (file.lengths.is_some() && file.layout.shapes().is_none()).then_some(name));
    let [people, east, north, area, outer] =
        attributes.columns([attribute, east, north, area, outer]);

    let population = match (attribute.zip(people), &file.population) {
        (Some((attribute, people)), _) => counts(file, names, input, attribute, &people)?,
        (None, Some(own))
            if options.table.is_none()
                || attribute.is_none_or(|name| name.parse::<u64>().is_ok()) =>
        {
            own.clone()
        }
        (None, _) => {
            let unreadable = attribute.and_then(|name| attributes.unreadable(name));
            return Err(unreadable.unwrap_or_else(|| population::which(attributes, options)));
        }
    };
    let centres = east.zip(north).and_then(|(east, north)| centres(&east, &north));
    let sizes = area.zip(outer).and_then(|(area, outer)| sizes(&area, &outer, centres.as_deref()));
    Ok(Units { population, centres, sizes })
}

fn counts(
    file: &MapFile,
    names: &Names,
    input: &Input,
    attribute: &str,
    column: &Column,
) -> Result<Vec<u64>, Fault> {
    let (rounds, mut rounded) = (file.layout.shapes().is_some(), 0);
    let counts = column.iter().enumerate().map(|(unit, &value)| {
        let (people, was_fraction) = population::read(value, rounds).map_err(|cause| {
            let cause =
                format!("the population `{attribute}` of unit {} is {cause}", names.quoted(unit));
            let in_table = file.attributes.fault_in_table(attribute, unit, &cause);
            in_table.unwrap_or_else(|| file.fault(input.text, unit, value, cause))
        })?;
        rounded += usize::from(was_fraction);
        Ok(people)
    });
    let counts = counts.collect::<Result<Vec<u64>, Fault>>()?;
    if rounded > 0 {
        input.warn(format!(
            "`{attribute}` is fractional in {}, and is rounded to whole people: {} in all",
            counted(rounded, "unit"),
            counts.iter().map(|&people| u128::from(people)).sum::<u128>()
        ));
    }
    Ok(counts)
}

fn centres(east: &Column, north: &Column) -> Option<Vec<[f32; 2]>> {
    let along = |value: Option<_>| Some(json::number(value?)? as f32).filter(|at| at.is_finite());
    east.iter().zip(north).map(|(&east, &north)| Some([along(east)?, along(north)?])).collect()
}

/// The sizes that GerryChain saves, unless they are in degrees, which distort every shape.
fn sizes(area: &Column, outer: &Column, centres: Option<&[[f32; 2]]>) -> Option<Vec<[f64; 2]>> {
    let size = |(area, outer): (&Option<_>, &Option<_>)| {
        Some([json::number((*area)?)?, outer.and_then(json::number).unwrap_or(0.)])
    };
    let sizes: Vec<[f64; 2]> = area.iter().zip(outer).map(size).collect::<Option<_>>()?;
    let in_degrees = centres.filter(|centres| are_degrees(centres)).is_some_and(|centres| {
        let away = |[x, y]: &[f32; 2]| (x - centres[0][0]).hypot(y - centres[0][1]);
        let reach = f64::from(centres.iter().map(away).fold(0., f32::max));
        sizes.iter().map(|[area, _]| area).sum::<f64>() < 50. * reach * reach
    });
    (!in_degrees).then_some(sizes)
}
