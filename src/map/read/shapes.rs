//! From shapes in any format to a graph, with links to its islands.

use super::{MOST_UNITS, MapFile};
use crate::Fault;
use crate::map::attributes::Attributes;
use crate::map::instance::{Layout, ShapeLayout};
use crate::map::names::Names;
use crate::map::shapes::{Crs, Shapes, StatedCrs, Topology, bounds};
use crate::map::{DualGraph, counted, some_of};
use crate::task::Input;

/// What a reader finds in a file of shapes.
#[derive(Default)]
pub(super) struct ShapeFile {
    pub shapes: Shapes,
    pub attributes: Attributes,
    pub crs: StatedCrs,
    /// The features that are points or lines, such as those that labels are drawn at.
    pub passed_over: usize,
}

impl ShapeFile {
    pub fn into_map(self, input: &Input) -> Result<MapFile, Fault> {
        let Self { mut shapes, attributes, crs, passed_over } = self;
        if shapes.points().is_empty() || shapes.units() > MOST_UNITS {
            return Err(Fault::new(format!("the file must hold 1 to {MOST_UNITS} polygons")));
        }
        if passed_over > 0 {
            let features = counted(passed_over, "feature");
            input.warn(format!("points and lines are no units, and are left out: {features}"));
        }
        let warning;
        (shapes.crs, warning) = Crs::settled(crs, bounds(shapes.points()));
        warning.into_iter().for_each(|warning| input.warn(warning));
        let mut topology = Topology::new(&shapes)?;
        let (borders, lengths) = std::mem::take(&mut topology.borders).into_iter().unzip();
        let layout =
            Layout::Shapes(ShapeLayout { shapes, topology, features: Default::default() }.into());
        Ok(MapFile { borders, lengths: Some(lengths), attributes, layout, ..MapFile::default() })
    }
}

/// Warns of what makes the graph differ from what one sees.
pub(super) fn warn_of_oddities(layout: &ShapeLayout, names: &Names, input: &Input) {
    let (shapes, overlaps) = (&layout.shapes, &layout.topology.overlaps);
    if !overlaps.is_empty() {
        let pair = |&(a, b): &(u32, u32)| {
            format!("{} with {}", names.quoted(a as usize), names.quoted(b as usize))
        };
        let (count, pairs) =
            (counted(overlaps.len(), "pair"), some_of(overlaps.iter().map(pair), overlaps.len()));
        input.warn(format!("units overlap, and count as neighbours, in {count}: {pairs}"));
    }
    let parted =
        Vec::from_iter((0..shapes.units()).filter(|&unit| shapes.polygons(unit).count() > 1));
    if !parted.is_empty() {
        input.warn(format!(
            "a unit in several parts counts as one, so a connected district may look broken; the map has {}: {}",
            parted.len(),
            some_of(parted.iter().map(|&unit| names.quoted(unit)), parted.len())
        ));
    }
}

/// The links that leave the map in one piece, given these `edges`. They are listed in a warning.
pub(super) fn island_links(
    layout: &ShapeLayout,
    edges: &[(u32, u32)],
    population: &[u64],
    names: &Names,
    input: &Input,
) -> Result<Vec<(u32, u32)>, Fault> {
    /// More are counted, and drawn in the report.
    const LISTED: usize = 100;
    let piece_of = DualGraph::new(1, vec![0; population.len()], edges).pieces(|_, _| true).0;
    let units = Vec::from_iter(0..population.len());
    let found = layout.topology.island_links(&layout.shapes, &units, &piece_of)?;
    if !found.is_empty() {
        let lines = found.iter().take(LISTED).map(|&(a, b, gap)| {
            format!(
                "\n  {},{} ({gap:.3} km)",
                names.of(a as usize).escape_debug(),
                names.of(b as usize).escape_debug()
            )
        });
        let more = (found.len() > LISTED).then(|| format!("\n  and {} more", found.len() - LISTED));
        input.warn(format!(
            "each island is joined to its nearest unit, with {}; --link chooses another, and --islands apart adds none:{}",
            counted(found.len(), "link"),
            String::from_iter(lines.chain(more))
        ));
    }
    let mut links = Vec::from_iter(found.into_iter().map(|(a, b, _)| (a, b)));

    // A row with no shape has no nearest unit. If nobody lives in it, any will do.
    let has_shape = |unit: &usize| !layout.shapes.rings(*unit).is_empty();
    let mut linked = vec![false; population.len()];
    edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|unit| linked[unit as usize] = true);
    let bare = Vec::from_iter((0..linked.len()).filter(|unit| !has_shape(unit) && !linked[*unit]));
    if let Some(&unit) = bare.iter().find(|&&unit| population[unit] > 0) {
        let (unit, people) = (names.quoted(unit), population[unit]);
        return Err(Fault::new(format!(
            "unit {unit} has a population of {people} but no shape; give it a neighbour with --link"
        )));
    }
    if let Some(host) = (0..linked.len()).find(has_shape).filter(|_| !bare.is_empty()) {
        let units = some_of(bare.iter().map(|&unit| names.quoted(unit)), bare.len());
        input.warn(format!(
            "units with no shape and no people are linked to unit {}: {units}",
            names.quoted(host)
        ));
        links.extend(bare.into_iter().map(|unit| (unit as u32, host as u32)));
    }
    Ok(links)
}
