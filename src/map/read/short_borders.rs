//! `--least-border`: a border that is too short is a corner, with no length and no neighbour.

use super::MapFile;
use crate::Fault;
use crate::map::instance::ShapeLayout;
use crate::map::names::Names;
use crate::map::{counted, some_of};
use crate::sets::DisjointSets;
use crate::task::Input;

/// Two units, and the km that they share.
type Border = ((u32, u32), f64);

/// Takes out the borders that are shorter than `least` km, and gives them, the longest first.
pub(super) fn remove(file: &mut MapFile, least: f64) -> Result<Vec<Border>, Fault> {
    let Some(lengths) = file.layout.shapes().and(file.lengths.take()) else {
        return Err(Fault::new("`least-border` needs a map of shapes, and this is a graph"));
    };
    // A border of just that length stays, however its sum was rounded.
    let borders = file.borders.iter().copied().zip(lengths);
    let (mut short, long): (Vec<Border>, _) = borders.partition(|own| own.1 < least * (1. - 1e-9));
    let (borders, lengths) = long.into_iter().unzip();
    (file.borders, file.lengths) = (borders, Some(lengths));
    short.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(short)
}

/// What only `short` borders held to the map is an island now. Each is linked across its longest.
pub(super) fn links(
    short: &[Border],
    edges: &[(u32, u32)],
    names: &Names,
    input: &Input,
) -> Vec<(u32, u32)> {
    if short.is_empty() {
        return Vec::new();
    }
    let mut pieces = DisjointSets::new(names.count());
    let mut joins = |&(a, b): &(u32, u32)| {
        let ends = [a, b].map(|unit| pieces.find(unit as usize));
        (ends[0] != ends[1]).then(|| pieces.join(ends)).is_some()
    };
    edges.iter().for_each(|edge| _ = joins(edge));
    let links = Vec::from_iter(short.iter().map(|border| border.0).filter(joins));
    if !links.is_empty() {
        let pair = |&(a, b): &(u32, u32)| {
            format!("{} with {}", names.quoted(a as usize), names.quoted(b as usize))
        };
        input.warn(format!(
            "what has only borders under --least-border is joined across its longest, with {}: {}",
            counted(links.len(), "link"),
            some_of(links.iter().map(pair), links.len())
        ));
    }
    links
}

/// Each unit's area, and its perimeter without the `short` borders.
pub(super) fn sizes(layout: &ShapeLayout, short: &[Border]) -> Vec<[f64; 2]> {
    let mut sizes = layout.topology.sizes.clone();
    for &((a, b), length) in short {
        [a, b].into_iter().for_each(|unit| sizes[unit as usize][1] -= length);
    }
    sizes
}
