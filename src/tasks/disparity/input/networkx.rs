//! NetworkX's JSON, in its adjacency form (as GerryChain saves it) and its node-link form.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::json::{self, Object};
use super::{MOST_UNITS, Names, Shape, Survey};
use crate::Fault;
use crate::tasks::Options;
use crate::tasks::disparity::map::MOST_VOTERS;
use crate::text::{self, quote};

/// Pairs of attributes that hold east and north, in lower case and without a census year.
const COORDINATES: [[&str; 2]; 7] = [
    ["intptlon", "intptlat"],
    ["c_x", "c_y"],
    ["lon", "lat"],
    ["lng", "lat"],
    ["longitude", "latitude"],
    ["centroid_x", "centroid_y"],
    ["x", "y"],
];

#[derive(serde::Deserialize)]
#[serde(
    expecting = "a NetworkX graph: an object with `nodes`, and `adjacency`, `links` or `edges`"
)]
struct Graph<'a> {
    #[serde(borrow)]
    nodes: Option<Vec<&'a RawValue>>,
    adjacency: Option<Vec<&'a RawValue>>,
    links: Option<Vec<&'a RawValue>>,
    edges: Option<Vec<&'a RawValue>>,
    features: Option<&'a RawValue>,
}

/// The text, for placing faults, and its nodes.
struct Reader<'a> {
    text: &'a str,
    nodes: Vec<&'a RawValue>,
}

pub(super) fn read(text: &[u8], options: &Options) -> Result<Survey, Fault> {
    let text = &*json::standard(text)?;
    let graph: Graph = serde_json::from_str(text).map_err(|error| {
        let (line, column, all) = (error.line(), error.column(), error.to_string());
        let cause = all.rsplit_once(" at line ").map_or(&*all, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file ends inside its JSON" } else { cause };
        Fault::new(format!("line {line}, column {column}: {cause}"))
    })?;
    let nodes = match graph.nodes {
        Some(nodes) if (1..=MOST_UNITS).contains(&nodes.len()) => nodes,
        Some(_) => return Err(Fault::new(format!("`nodes` must list 1 to {MOST_UNITS} units"))),
        None if graph.features.is_some() => {
            return Err(Fault::new(
                "this is GeoJSON, which has shapes but no graph; make one with GerryChain's \
                 Graph.from_file(...).to_json(...)",
            ));
        }
        None => return Err(Fault::new("the JSON has no `nodes`, so it is not a NetworkX graph")),
    };
    let reader = Reader { text, nodes };
    let own = reader.names("id")?;
    let named =
        options.id.as_ref().filter(|&id| id != "id").map(|id| reader.names(id)).transpose()?;
    let (voters, shape) = reader.attributes(options, named.as_ref().unwrap_or(&own))?;
    let borders = match (graph.adjacency, graph.links.or(graph.edges)) {
        (Some(lists), _) => reader.adjacency(&lists, &own)?,
        (None, Some(links)) => reader.links(&links, &own)?,
        _ => return Err(Fault::new("the graph has no `adjacency`, `links` or `edges`")),
    };
    Ok(Survey { districts: None, voters, borders, names: named.unwrap_or(own), shape })
}

impl<'a> Reader<'a> {
    /// A fault at `value`, which is a part of the text.
    fn fault(&self, value: &RawValue, cause: impl std::fmt::Display) -> Fault {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        text::fault_at(self.text.as_bytes(), offset, cause)
    }

    fn object(&self, value: &'a RawValue) -> Result<Object<'a>, Fault> {
        let found = || quote(value.get().as_bytes());
        Object::of(value).ok_or_else(|| self.fault(value, format!("{} is not an object", found())))
    }

    fn names(&self, attribute: &str) -> Result<Names, Fault> {
        let name = |(unit, &node): (usize, &&'a RawValue)| {
            let object = self.object(node)?;
            object.get(attribute).and_then(json::id).map(Box::from).ok_or_else(|| {
                let hint = text::nearest(attribute, object.entries().map(|(key, _)| key))
                    .filter(|&nearest| unit == 0 && nearest != attribute)
                    .map(|nearest| format!("; did you mean `{nearest}`?"));
                let (number, hint) = (unit + 1, hint.unwrap_or_default());
                self.fault(node, format!("node number {number} has no `{attribute}`{hint}"))
            })
        };
        let ids = self.nodes.iter().enumerate().map(name).collect::<Result<_, _>>()?;
        Names::listed(attribute, ids).or_else(|unit| {
            let id = quote(name((unit, &self.nodes[unit]))?.as_bytes());
            Err(self.fault(self.nodes[unit], format!("two units have the {attribute} {id}")))
        })
    }

    /// The populations, and the places if every unit has one.
    fn attributes(&self, options: &Options, names: &Names) -> Result<(Vec<u64>, Shape), Fault> {
        let anywhere = |key: &&str| {
            self.nodes.iter().filter_map(|n| Object::of(n)).any(|n| n.get(key).is_some())
        };
        let Some(population) = options.population.as_deref().filter(anywhere) else {
            return Err(self.which_population(options));
        };
        let first = self.object(self.nodes[0])?;
        let key = |plain: &str| {
            let yearless =
                |key: &str| key.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            first
                .entries()
                .map(|(key, _)| key)
                .find(|key| yearless(key).eq_ignore_ascii_case(plain))
        };
        let axes = COORDINATES.iter().find_map(|[east, north]| key(east).zip(key(north)));
        let (mut voters, mut points) = (Vec::new(), Vec::new());
        for (unit, &node) in self.nodes.iter().enumerate() {
            let object = self.object(node)?;
            let value = object.get(population);
            voters.push(people(value).map_err(|cause| {
                let unit = quote(names.of(unit).as_bytes());
                let cause = format!("the population `{population}` of unit {unit} is {cause}");
                self.fault(value.unwrap_or(node), cause)
            })?);
            let along = |axis| object.get(axis).and_then(json::number).map(|at| at as f32);
            points.extend(axes.and_then(|(east, north)| Some([along(east)?, along(north)?])));
        }
        let placed =
            points.len() == voters.len() && points.as_flattened().iter().all(|at| at.is_finite());
        Ok((voters, if placed { Shape::Points(points) } else { Shape::Unknown }))
    }

    /// Lists the attributes that could be the population, with their totals.
    fn which_population(&self, options: &Options) -> Fault {
        let mut totals: BTreeMap<String, f64> = BTreeMap::new();
        for node in self.nodes.iter().filter_map(|node| Object::of(node)) {
            for (key, value) in node.entries().filter(|(key, _)| *key != "id") {
                match (totals.get_mut(key), people(Some(value))) {
                    (Some(total), Ok(people)) => *total += people as f64,
                    (None, Ok(people)) => _ = totals.insert(key.into(), people as f64),
                    _ => {}
                }
            }
        }
        let mut totals = Vec::from_iter(totals);
        if totals.iter().any(|(key, _)| is_likely(key)) {
            totals.retain(|(key, _)| is_likely(key));
        }
        totals.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut lines = vec![match &options.population {
            Some(asked) => format!("no unit has the attribute `{asked}`."),
            None => "the population attribute is not named.".into(),
        }];
        lines[0] += " Name it with --population, or `population` in a config. Likely ones:";
        lines.extend(totals.iter().take(12).map(|(key, total)| format!("  {key}: total {total}")));
        if totals.is_empty() {
            lines.push("  none: no attribute holds whole numbers".into());
        }
        if options.districts.is_none() {
            lines.push("A graph also needs --districts K.".into());
        }
        Fault::new(lines.join("\n"))
    }

    /// The unit that an edge's `end` names.
    fn end(&self, edge: &'a RawValue, end: Option<&RawValue>, own: &Names) -> Result<u32, Fault> {
        let Some(id) = end.and_then(json::id) else {
            return Err(self.fault(edge, "this edge lacks the id of one of its ends"));
        };
        let unknown =
            || format!("an edge leads to {}, which is no node's id", quote(id.as_bytes()));
        own.find(&id).map(|unit| unit as u32).ok_or_else(|| self.fault(edge, unknown()))
    }

    fn adjacency(&self, lists: &[&'a RawValue], own: &Names) -> Result<Vec<(u32, u32)>, Fault> {
        if lists.len() != own.count() {
            let (lists, nodes) = (lists.len(), own.count());
            return Err(Fault::new(format!("`adjacency` has {lists} lists for {nodes} nodes")));
        }
        let mut borders = Vec::new();
        for (&list, unit) in lists.iter().zip(0..) {
            let edges: Vec<&RawValue> = serde_json::from_str(list.get())
                .map_err(|_| self.fault(list, "this is not a list of neighbours"))?;
            for edge in edges {
                borders.push((unit, self.end(edge, self.object(edge)?.get("id"), own)?));
            }
        }
        Ok(borders)
    }

    fn links(&self, links: &[&'a RawValue], own: &Names) -> Result<Vec<(u32, u32)>, Fault> {
        let border = |&edge: &&'a RawValue| {
            let ends = self.object(edge)?;
            Ok((self.end(edge, ends.get("source"), own)?, self.end(edge, ends.get("target"), own)?))
        };
        links.iter().map(border).collect()
    }
}

/// A population, or what is wrong with it. The dust that sums of floats leave is no fraction.
fn people(value: Option<&RawValue>) -> Result<u64, String> {
    let text = value.ok_or("missing")?.get();
    let shown = || quote(text.trim_matches('"').as_bytes());
    match value.and_then(json::number) {
        None if text.starts_with(['n', '[']) => Err("missing (null, NaN or not finite)".into()),
        None => Err(format!("{}, which is not a number", shown())),
        Some(number) if (number - number.round()).abs() > 1e-6 => {
            Err(format!("{}, which is fractional; round the populations first", shown()))
        }
        Some(number) if number.round() < 0. => Err(format!("{}, which is negative", shown())),
        Some(number) if number > MOST_VOTERS as f64 => Err(format!("{}, over 10^15", shown())),
        Some(number) => Ok(number.round() as u64),
    }
}

fn is_likely(attribute: &str) -> bool {
    let name = attribute.to_lowercase();
    ["pop", "people", "persons", "voters"].iter().any(|part| name.contains(part))
        || ["p0010001", "p001001", "p1_001n", "b01003_001e", "total"].contains(&&*name)
}
