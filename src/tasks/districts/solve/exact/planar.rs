//! A planar map whose edges all count as one. Its short cuts are cycles through its faces.

use super::super::graph::Graph;
use super::area::{Area, Found};
use super::cycles::Dual;
use super::embedding::{Faces, faces};
use crate::search::Meter;
use crate::tasks::districts::Window;

const MOST_NODES: usize = 3000;

/// The longest cycle that is looked for. Its table grows with it.
const LONGEST: i64 = 200;

pub struct PlanarMap<'a> {
    graph: &'a Graph,
    faces: Faces,
    /// The faces, largest first, each with a length that no useful cycle through it and later
    /// faces alone falls short of.
    girths: Vec<(u32, u32)>,
}

impl<'a> PlanarMap<'a> {
    pub fn new(graph: &'a Graph) -> Option<Self> {
        let faces = (graph.len() <= MOST_NODES).then(|| faces(graph))??;
        let mut sizes = Vec::from_iter((0..faces.count as u32).map(|face| (face, 0)));
        faces.sides.iter().flatten().for_each(|&face| sizes[face as usize].1 += 1);
        sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let girths = sizes.into_iter().map(|(face, _)| (face, 0)).collect();
        Some(Self { graph, faces, girths })
    }

    /// Finds the faces of the `whole` map at which no cycle begins that has up to `longest` steps,
    /// and the `least` people of a district on both sides. Most are such, and lists skip them.
    pub fn measure_girths(
        &mut self,
        whole: &Area,
        least: i64,
        longest: i64,
        (meter, limit): (&mut Meter, u64),
    ) {
        let mut dual = Dual::new(self.graph, &self.faces, self.girths[0].0, whole, meter);
        let longest = longest.min(LONGEST) as u32;
        let enough = [Window { lo: least, hi: self.graph.people() - least }];
        for (face, girth) in &mut self.girths {
            dual.spend(*face);
            if *girth <= longest && meter.spent() < limit {
                dual.start_at(*face, longest, meter);
                while *girth <= longest
                    && dual.cycles(*girth, &enough, (meter, limit), &mut |_, _, _, _| false)
                {
                    *girth += 1;
                }
            }
        }
    }

    /// Calls `found` for each cycle in `area` of up to `longest` steps that encloses a number of
    /// people in one of `targets`. Returns whether it came to the end before `meter` passed `limit`.
    pub fn list(
        &self,
        area: &Area,
        longest: i64,
        targets: &[Window],
        (meter, limit): (&mut Meter, u64),
        found: Found,
    ) -> bool {
        if longest > LONGEST {
            return false;
        }
        let mut dual = Dual::new(self.graph, &self.faces, self.girths[0].0, area, meter);
        let merged = Vec::from_iter(dual.merged.iter().map(|&face| (face, 0)));
        merged.iter().chain(&self.girths).all(|&(face, girth)| {
            if !dual.spend(face) || i64::from(girth) > longest {
                return true;
            }
            dual.start_at(face, longest as u32, meter);
            dual.cycles(longest as u32, targets, (meter, limit), found)
        })
    }
}
