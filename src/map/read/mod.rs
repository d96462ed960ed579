//! From a file in any format, and what the options add to it, to an [`Instance`].

mod dbase;
mod foreign;
mod format;
mod geojson;
mod geopackage;
mod grid;
mod join;
mod layers;
mod metis;
mod networkx;
mod pieces;
mod population;
mod shapefile;
mod shapes;
mod short_borders;
mod units;
mod wkb;
mod zipped;

use serde_json::value::RawValue;
use shapes::ShapeFile;

use super::attributes::Attributes;
use super::instance::Layout;
use super::names::Names;
use super::options::{Form, MapOptions};
use super::{DualGraph, Instance, MOST_PEOPLE, Tallies, json, some_of};
use crate::task::Input;
use crate::text::quote;
use crate::{Fault, text};

/// The most units in a map, and the most cells in a grid.
const MOST_UNITS: usize = 50_000_000;

/// What a reader finds in a file.
#[derive(Default)]
struct MapFile {
    /// Only a grid says how many districts there are.
    districts: Option<usize>,
    /// In a format that has no attributes.
    population: Option<Vec<u64>>,
    borders: Vec<(u32, u32)>,
    /// Of each border; NaN where it is not given.
    lengths: Option<Vec<f64>>,
    /// The format's own ids.
    names: Option<Names>,
    attributes: Attributes,
    /// Where each unit's attributes start in the text, if they stand there as they are kept.
    offsets: Vec<usize>,
    layout: Layout,
}

impl MapFile {
    /// A map whose units have nothing but a number and a population.
    fn numbered(population: Vec<u64>, borders: Vec<(u32, u32)>) -> Self {
        let names = Some(Names::numbered(population.len()));
        Self { population: Some(population), borders, names, ..Self::default() }
    }

    /// A fault in a unit's attributes, or in that `value` among them, placed in `text` if it can be.
    fn fault(&self, text: &[u8], unit: usize, value: Option<&RawValue>, cause: String) -> Fault {
        let Some(offset) = self.offsets.get(unit) else { return Fault::new(cause) };
        let row = self.attributes.row(unit).as_ptr().addr();
        text::fault_at(text, offset + value.map_or(0, |own| own.get().as_ptr().addr() - row), cause)
    }

    /// The ids that `attribute` holds.
    fn names_from(&self, attribute: &str, text: &[u8]) -> Result<Names, Fault> {
        let attributes = &self.attributes;
        attributes.unreadable(attribute).map_or(Ok(()), Err)?;
        let column = attributes.column(attribute).unwrap_or_else(|_| vec![None]);
        let mut names = Names::listed(attribute, column.len());
        for (unit, value) in column.into_iter().enumerate() {
            let Some(id) = value.and_then(json::id) else {
                let hint = if unit == 0 { attributes.hint(attribute) } else { String::new() };
                let cause = format!("unit number {} has no `{attribute}`{hint}", unit + 1);
                return Err(self.fault(text, unit, None, cause));
            };
            if !names.add(&id) {
                let (first, id) = (names.find(&id).unwrap_or(0) + 1, quote(id.as_bytes()));
                let cause = format!(
                    "two units have the {attribute} {id}: numbers {first} and {}",
                    unit + 1
                );
                return Err(self.fault(text, unit, None, cause));
            }
        }
        Ok(names)
    }

    /// What the units are called: as `--id` says, or else as the format does.
    fn take_names(&mut self, id: Option<&str>, text: &[u8]) -> Result<Names, Fault> {
        match (id, self.names.take()) {
            (None | Some("id"), Some(own)) => Ok(own),
            (Some(id), _) if self.population.is_some() => Err(Fault::new(format!(
                "there is no attribute `{id}`: this format has none, and a unit's id is its number"
            ))),
            (Some(id), _) if id != "id" || self.attributes.has(id) => {
                self.names_from(&self.attributes.spelling(id), text)
            }
            // Shapes need no ids, and the attribute `id` may repeat until it is asked for.
            _ => Ok(self.names_from("id", text).unwrap_or_else(|_| {
                let mut names = Names::numbered(self.attributes.units());
                if self
                    .attributes
                    .object(0)
                    .entries()
                    .any(|(key, _)| key.eq_ignore_ascii_case("id"))
                {
                    names.attribute = "row".into();
                }
                names
            })),
        }
    }
}

impl Instance {
    /// Reads a map with all that its options name, and checks that it can be divided.
    pub fn read(input: &Input) -> Result<Self, Fault> {
        Self::read_with(input, &MapOptions::of(input.options)?)
    }

    /// The same, where a task has more to say than the input's options do.
    pub fn read_with(input: &Input, options: &MapOptions) -> Result<Self, Fault> {
        let mut file = format::read(input, options)?;
        let names = file.take_names(options.id.as_deref(), input.text)?;
        if let Some(path) = &options.table {
            if names.is_numbered() && file.layout.shapes().is_some() {
                return Err(Fault::new(
                    "--table needs --id: the attribute that the table is joined on",
                ));
            }
            file.attributes = join::join(&file.attributes, &names, path, input, options)?;
            file.offsets.clear();
        }
        let units = units::read(&file, &names, input, options)?;
        let stated_count = file.districts.or(options.districts);
        let is_open = stated_count.is_none() && input.options.only_describes;
        let asked = if is_open { Some(1) } else { options.districts };
        let districts = districts(file.districts, asked, &units.population)?;
        let links = options.links.iter().map(|link| names.link(link));
        let links = links.collect::<Result<Vec<_>, _>>()?;

        let form = form(&file, input, options)?;
        let short = options.least_border.map(|least| short_borders::remove(&mut file, least));
        let short = short.transpose()?.unwrap_or_default();

        let MapFile { mut borders, lengths, attributes, layout, .. } = file;
        let mut links = added(links, &borders);
        borders.extend(&links);
        let mut guessed_links = Vec::new();
        if let Some(layout) = layout.shapes() {
            shapes::warn_of_oddities(layout, &names, input);
            if options.joins_islands {
                let across_corners = short_borders::links(&short, &borders, &names, input);
                borders.extend(&across_corners);
                let across_water =
                    shapes::island_links(layout, &borders, &units.population, &names, input)?;
                borders.extend(&across_water);
                guessed_links = added(across_water, &[]);
                links = added([&links[..], &across_corners, &guessed_links].concat(), &[]);
            }
        }
        let graph = DualGraph::new(districts, units.population, &borders);
        let lengths = lengths.and_then(|lengths| by_slot(&graph, &borders, lengths));
        drop(borders);
        let layout = units.centres.map_or(layout, Layout::Points);
        let sizes = units.sizes.zip(lengths.as_ref()).map(|(mut sizes, lengths)| {
            for (unit, [_, around]) in sizes.iter_mut().enumerate() {
                *around += lengths[graph.slots(unit)].iter().sum::<f64>();
            }
            sizes
        });
        let sizes = layout.shapes().map(|own| short_borders::sizes(own, &short)).or(sizes);
        let mut instance = Self {
            reads_table: options.reads_table || !matches!(layout, Layout::Grid { .. }),
            form,
            proof_version: layout.shapes().is_some_and(|own| own.topology.wraps).into(),
            layers: Vec::new(),
            old: None,
            seats: None,
            labels: Vec::new(),
            given_labels: 0,
            keeps_labels: false,
            tallies: Tallies::default(),
            stated_count,
            graph,
            names,
            links,
            guessed_links,
            lengths,
            sizes,
            layout,
            attributes,
        };
        instance.layers = instance.layers_by(&options.regions, input)?;
        instance.label_by_old_plan(options.from.as_deref(), input)?;
        instance.join_islands_as_planned(input)?;
        instance.warn_of_old_islands(input)?;
        instance.tallies = Tallies::read(&instance, input)?;
        if !is_open {
            pieces::check(&instance)?.into_iter().for_each(|warning| input.warn(warning));
        }
        Ok(instance)
    }
}

/// How plans are stored, if the map allows it.
fn form(file: &MapFile, input: &Input, options: &MapOptions) -> Result<Form, Fault> {
    let has_shapes = file.layout.shapes().is_some();
    let form = if has_shapes && options.answer_is_json { Form::GeoJson } else { options.form };
    if form == Form::GeoJson && !has_shapes {
        return Err(Fault::new(
            "this map has no shapes, so its plan cannot be GeoJSON; use a .csv",
        ));
    }
    if let (Form::GeoJson, all @ [(first, why), ..]) = (form, &file.attributes.unreadable[..]) {
        let names =
            some_of(all.iter().map(|(name, _)| format!("`{}`", name.escape_debug())), all.len());
        input.warn(format!("GeoJSON is written without {names}: `{}` {why}", first.escape_debug()));
    }
    Ok(form)
}

/// K, as the file states it or the options ask, if the population allows it.
fn districts(own: Option<usize>, asked: Option<usize>, population: &[u64]) -> Result<usize, Fault> {
    if let Some((own, asked)) = own.zip(asked).filter(|(own, asked)| own != asked) {
        return Err(Fault::new(format!(
            "this contest grid has K = {own}, not {asked}; `districts` is for other maps"
        )));
    }
    let districts = own.or(asked).ok_or_else(|| {
        Fault::new("the map needs a number of districts: --districts K, or `districts` in a config")
    })?;
    if population.iter().map(|&people| u128::from(people)).sum::<u128>() > MOST_PEOPLE.into() {
        return Err(Fault::new("the total population is over the limit of 10^15"));
    }
    let peopled = population.iter().filter(|&&people| people > 0).count();
    if districts > peopled {
        let which = if peopled < population.len() { " with people" } else { "" };
        return Err(Fault::new(format!(
            "{districts} districts are more than the map's {peopled} units{which}"
        )));
    }
    Ok(districts)
}

/// The links that are no borders, each once with its lesser unit first, in order.
fn added(links: Vec<(u32, u32)>, borders: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let ordered = |&(a, b): &(u32, u32)| (a.min(b), a.max(b));
    let mut links = std::collections::BTreeSet::from_iter(links.iter().map(ordered));
    borders.iter().for_each(|border| _ = links.remove(&ordered(border)));
    links.into_iter().filter(|(a, b)| a != b).collect()
}

/// The length at each of the graph's slots, if every border has one. Links follow the borders.
fn by_slot(graph: &DualGraph, edges: &[(u32, u32)], lengths: Vec<f64>) -> Option<Vec<f64>> {
    let mut slots = vec![f64::NAN; 2 * graph.edges()];
    for (&(a, b), length) in edges.iter().zip(lengths.into_iter().chain(std::iter::repeat(0.))) {
        for slot in [graph.slot(a, b), graph.slot(b, a)].into_iter().flatten() {
            slots[slot] = slots[slot].max(length);
        }
    }
    slots.iter().all(|length| !length.is_nan()).then_some(slots)
}
