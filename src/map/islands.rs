//! Islands in a plan that somebody else drew. Which unit an island is linked to is only our guess,
//! so the plan is not held to it.

use std::path::Path;

use super::shapes::Link;
use super::{DualGraph, Instance, NOWHERE, counted, some_of};
use crate::Fault;
use crate::os::Contents;
use crate::sets::DisjointSets;
use crate::task::Input;

impl Instance {
    /// Suits the islands' links to the plan that is graded or started from, if it can be read.
    pub(super) fn join_islands_as_planned(&mut self, input: &Input) -> Result<(), Fault> {
        let options = input.options;
        let graded = options.answer.as_deref().filter(|_| !options.writes_answer);
        let name = options.start.as_deref().or(graded).filter(|_| !self.guessed_links.is_empty());
        // A pipe can be read only once.
        let answer = name.and_then(|name: &Path| match name.is_file() {
            true => Contents::copy(name).ok(),
            false => self.named_plan(name.to_str()?),
        });
        let plan = answer.and_then(|answer| self.read_any_plan(&answer).ok());
        plan.map_or(Ok(()), |plan| self.join_islands_by(&plan.districts, input))
    }

    /// Links each island that is apart from its own district to that district's nearest unit, in
    /// place of the link that was guessed.
    pub fn join_islands_by(&mut self, districts: &[u32], input: &Input) -> Result<(), Fault> {
        let own = self.links_within(districts)?;
        if own.is_empty() {
            return Ok(());
        }
        input.warn(format!(
            "the plan's islands are joined to their own districts instead, with {}: {}",
            counted(own.len(), "link"),
            some_of(own.iter().map(|link| self.describe_link(link)), own.len())
        ));
        let land_of = self.lands();
        let mut joined = DisjointSets::new(land_of.len());
        let mut joins = |&(a, b): &(u32, u32)| {
            let ends = [a, b].map(|unit| joined.find(land_of[unit as usize] as usize));
            (ends[0] != ends[1]).then(|| joined.join(ends)).is_some()
        };
        let (mut links, mut unused): (Vec<_>, Vec<_>) = (self.guessed_links.iter().copied())
            .partition(|&(a, b)| districts[a as usize] == districts[b as usize]);
        links.extend(own.iter().map(|&(a, b, _)| (a.min(b), a.max(b))));
        links.iter().for_each(|link| _ = joins(link));
        unused.retain(joins);
        self.replace_guessed_links([links, unused].concat());
        Ok(())
    }

    /// The links that [`join_islands_by`](Self::join_islands_by) would add, for a map that serves
    /// several plans. Each district that has one is whole.
    pub fn own_island_links(&self, districts: &[u32]) -> impl Iterator<Item = (u32, u32)> + use<> {
        self.links_within(districts).unwrap_or_default().into_iter().map(|(a, b, _)| (a, b))
    }

    /// The old plan is not graded, and changes no link. This says what would let its islands stay.
    pub(super) fn warn_of_old_islands(&self, input: &Input) -> Result<(), Fault> {
        let links = self.old.as_ref().map_or(Ok(Vec::new()), |old| self.links_within(old))?;
        if !links.is_empty() {
            let flags = links.iter().map(|link| format!("--link {}", self.describe_link(link)));
            input.warn(format!(
                "the old plan has islands in other districts than their nearest units'; these \
                 links would let them stay: {}",
                some_of(flags, links.len())
            ));
        }
        Ok(())
    }

    /// As `--link` takes it, and with its length.
    fn describe_link(&self, &(a, b, gap): &Link) -> String {
        let [a, b] = [a, b].map(|unit| self.names.of(unit as usize));
        format!("{},{} ({gap:.3} km)", a.escape_debug(), b.escape_debug())
    }

    fn is_guessed(&self, a: usize, b: usize) -> bool {
        self.guessed_links.binary_search(&(a.min(b) as u32, a.max(b) as u32)).is_ok()
    }

    /// The island or the mainland of each unit.
    fn lands(&self) -> Vec<u32> {
        self.graph.pieces(|a, b| !self.is_guessed(a, b)).0
    }

    /// The shortest links that make districts whole. One that is in two pieces on the same land
    /// gets none, since it is broken whatever its islands are linked to.
    fn links_within(&self, districts: &[u32]) -> Result<Vec<Link>, Fault> {
        let Some(layout) = self.layout.shapes().filter(|_| !self.guessed_links.is_empty()) else {
            return Ok(Vec::new());
        };
        let together = |a: usize, b: usize| districts[a] == districts[b];
        let (land_of, (piece_of, _)) = (self.lands(), self.graph.pieces(together));
        let (part_of, _) = self.graph.pieces(|a, b| together(a, b) && !self.is_guessed(a, b));
        let mut units = Vec::from_iter((0..districts.len()).filter(|&at| districts[at] != NOWHERE));
        units.sort_by_key(|&unit| (districts[unit], land_of[unit]));
        let mut links = Vec::new();
        for units in units.chunk_by(|&a, &b| together(a, b)) {
            let is_broken = |pair: &[usize]| {
                land_of[pair[0]] == land_of[pair[1]] && part_of[pair[0]] != part_of[pair[1]]
            };
            if units.windows(2).any(is_broken) {
                continue;
            }
            let (shaped, bare): (Vec<usize>, Vec<usize>) =
                units.iter().partition(|&&unit| !layout.shapes.rings(unit).is_empty());
            links.extend(layout.topology.island_links(&layout.shapes, &shaped, &piece_of)?);
            // A row with no shape is as near to one unit as to any.
            if let Some(&host) = shaped.first() {
                let is_alone = |&unit: &usize| {
                    self.graph.neighbours(unit).iter().all(|&next| !together(unit, next as usize))
                };
                links.extend(
                    bare.into_iter().filter(is_alone).map(|unit| (unit as u32, host as u32, 0.)),
                );
            }
        }
        Ok(links)
    }

    fn replace_guessed_links(&mut self, mut links: Vec<(u32, u32)>) {
        links.sort_unstable();
        let (old, mut edges) = (&self.graph, links.clone());
        for unit in 0..old.units() {
            let kept =
                old.neighbours(unit).iter().filter(|&&next| !self.is_guessed(unit, next as usize));
            edges.extend(kept.map(|&next| (unit as u32, next)));
        }
        let graph = DualGraph::new(old.districts, old.population.clone(), &edges);
        if let Some(lengths) = &mut self.lengths {
            let slots = (0..graph.units()).flat_map(|unit| {
                graph.neighbours(unit).iter().map(move |&next| old.slot(unit as u32, next))
            });
            *lengths = slots.map(|slot| slot.map_or(0., |slot| lengths[slot])).collect();
        }
        self.links.retain(|link| self.guessed_links.binary_search(link).is_err());
        self.links.extend(&links);
        self.links.sort_unstable();
        (self.graph, self.guessed_links) = (graph, links);
    }
}
