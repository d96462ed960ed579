//! The fewest cut edges or the shortest perimeter, by branch and bound over whole districts.
//!
//! Each cut edge borders two districts, so in a plan of K districts and C cut edges, the district
//! with the shortest border has at most 2C / K. Either the rest of the map is connected without it,
//! and it is among the short cuts that can be listed; or a part beyond it, with two districts or
//! more, has a border of at most C / K, and that part is. Each such cut is tried, and its sides are
//! divided in the same way. The work about doubles with each edge of that shortest border, so this
//! proves county maps, and planar tract maps of two or three districts.
//! A narrow window makes it faster.

use std::collections::HashMap;

use super::super::graph::Graph;
use super::area::Area;
use super::planar::PlanarMap;
use super::sides::Sides;
use crate::search::Meter;
use crate::tasks::districts::Window;

/// The most nodes of a map whose cuts are not listed as cycles.
const MOST_NODES: usize = 300;

/// The most bytes of areas that are kept in one list.
const MOST_BYTES: usize = 1 << 27;

/// The search ran out of work or of memory, and has proved nothing.
#[derive(Debug)]
pub struct GaveUp;

/// Districts, and the edges between them.
#[derive(Clone, Debug)]
pub struct Division {
    pub cut: i64,
    pub districts: Vec<Vec<u32>>,
}

impl Division {
    /// The district of each node, where the districts cover a whole graph.
    pub fn labels(&self) -> Vec<u32> {
        let mut labels = vec![0; self.districts.iter().map(Vec::len).sum()];
        for (label, nodes) in (0..).zip(&self.districts) {
            nodes.iter().for_each(|&node| labels[node as usize] = label);
        }
        labels
    }
}

/// A cut of an area: one side, the districts that it is for, and the edges that are cut.
pub struct Cut {
    side: Area,
    pub districts: usize,
    length: i64,
}

/// A connected map, with a way to list its short cuts.
pub struct ShortCuts<'a> {
    graph: &'a Graph,
    /// What each edge adds to the measure when it is cut.
    sizes: Vec<i64>,
    window: Window,
    planar: Option<PlanarMap<'a>>,
    whole: Area,
}

/// What one thread has learnt, and may spend.
#[derive(Default)]
pub struct Prover {
    /// Areas that cannot be divided into so many districts within a budget, above a floor.
    failures: HashMap<(Area, usize), (i64, i64)>,
    /// Where on its meter it gives up.
    pub limit: u64,
}

impl<'a> ShortCuts<'a> {
    /// None if the map is too large or in pieces, or a district may be empty.
    pub fn new(graph: &'a Graph, sizes: &[i64], window: Window) -> Option<Self> {
        let planar = sizes.iter().all(|&size| size == 1).then(|| PlanarMap::new(graph)).flatten();
        let whole = Area::of(graph, graph.all());
        let can_list = planar.is_some() || graph.len() <= MOST_NODES && whole.is_connected(graph);
        (can_list && window.lo > 0).then(|| Self {
            graph,
            sizes: sizes.into(),
            window,
            planar,
            whole,
        })
    }

    /// The cuts of the whole map of which every plan within `budget` has one.
    pub fn first_cuts(
        &mut self,
        districts: usize,
        budget: i64,
        (meter, limit): (&mut Meter, u64),
    ) -> Result<Vec<Cut>, GaveUp> {
        if let Some(planar) = &mut self.planar {
            let longest = 2 * budget / districts as i64;
            planar.measure_girths(&self.whole, self.window.lo, longest, (meter, limit));
        }
        self.cuts(&self.whole, districts, budget, (meter, limit))
    }

    /// The best plan within `budget` that has `cut`, where no district's border is shorter than
    /// that of a single district which `cut` takes off.
    pub fn complete(
        &self,
        cut: &Cut,
        districts: usize,
        budget: i64,
        (prover, meter): (&mut Prover, &mut Meter),
    ) -> Result<Option<Division>, GaveUp> {
        let floor = if cut.districts == 1 { cut.length } else { 0 };
        self.beyond(&self.whole, cut, districts, [budget, floor], (prover, meter))
    }

    /// The cuts of `area`, shortest first, of which each division within `budget` has one.
    fn cuts(
        &self,
        area: &Area,
        districts: usize,
        budget: i64,
        (meter, limit): (&mut Meter, u64),
    ) -> Result<Vec<Cut>, GaveUp> {
        let total = area.nodes().map(|node| self.graph.node(node).people).sum();
        let fits = |count: usize| {
            self.window.times(count).and(self.window.times(districts - count).left_of(total))
        };
        // A cycle may enclose either side of its cut. Otherwise the smaller side is the one listed.
        let most = if self.planar.is_some() { districts - 1 } else { districts / 2 };
        let (singles, parts): (Vec<_>, _) =
            (1..=most).partition(|&count| count == 1 || count == districts - 1);
        let mut cuts = Vec::new();
        for (counts, borders) in [(singles, 2 * budget), (parts, budget)] {
            let longest = borders / districts as i64;
            let targets = Vec::from_iter(
                counts.iter().map(|&count| fits(count)).filter(|fit| !fit.is_empty()),
            );
            if targets.is_empty() {
                continue;
            }
            let mut found = |people, length, side: Area, _: &mut Meter| {
                for &count in counts.iter().filter(|&&count| fits(count).holds(people)) {
                    cuts.push(match count > 1 && count == districts - 1 {
                        true => Cut { side: area.without(&side), districts: 1, length },
                        false => Cut { side: side.clone(), districts: count, length },
                    });
                }
                cuts.len() * (64 + self.graph.len() / 8) < MOST_BYTES
            };
            let is_complete = match &self.planar {
                Some(planar) => planar.list(area, longest, &targets, (meter, limit), &mut found),
                None => Sides::new((self.graph, &self.sizes), area, longest, &targets)
                    .list((meter, limit), &mut found),
            };
            if !is_complete {
                return Err(GaveUp);
            }
        }
        cuts.sort_by_key(|cut| cut.length);
        Ok(cuts)
    }

    /// The best division of `area` that has `cut`.
    fn beyond(
        &self,
        area: &Area,
        cut: &Cut,
        districts: usize,
        [budget, floor]: [i64; 2],
        (prover, meter): (&mut Prover, &mut Meter),
    ) -> Result<Option<Division>, GaveUp> {
        let budget = budget - cut.length;
        if budget < 0 {
            return Ok(None);
        }
        let Some(mut near) =
            self.divide(&cut.side, cut.districts, [budget, floor], (prover, meter))?
        else {
            return Ok(None);
        };
        let (rest, limits) = (area.without(&cut.side), [budget - near.cut, floor]);
        let far = self.divide(&rest, districts - cut.districts, limits, (prover, meter))?;
        Ok(far.map(|far| {
            near.districts.extend(far.districts);
            Division { cut: near.cut + cut.length + far.cut, ..near }
        }))
    }

    /// The best division of `area` with at most `budget` cut edges, in which no district's border
    /// is shorter than `floor`. The area's people fit its districts.
    fn divide(
        &self,
        area: &Area,
        districts: usize,
        [mut budget, floor]: [i64; 2],
        (prover, meter): (&mut Prover, &mut Meter),
    ) -> Result<Option<Division>, GaveUp> {
        let halves = area.nodes().flat_map(|node| self.graph.around(node));
        let outward = halves.filter(|half| !area.has(half.to));
        let border: i64 = outward.map(|half| self.sizes[half.edge as usize]).sum();
        meter.spend(100 + 5 * self.graph.len() as u64);
        if districts == 1 {
            return Ok((border >= floor)
                .then(|| Division { cut: 0, districts: vec![area.nodes().collect()] }));
        }
        let key = (area.clone(), districts);
        let has_failed =
            prover.failures.get(&key).is_some_and(|old| budget <= old.0 && floor >= old.1);
        if has_failed || 2 * budget + border < floor * districts as i64 {
            return Ok(None);
        }
        let mut best = None;
        for cut in self.cuts(area, districts, budget, (meter, prover.limit))? {
            if let Some(division) =
                self.beyond(area, &cut, districts, [budget, floor], (prover, meter))?
            {
                budget = division.cut - 1;
                best = Some(division);
            }
        }
        if prover.failures.len() * (96 + self.graph.len() / 8) < MOST_BYTES {
            prover.failures.insert(key, (budget, floor));
        }
        Ok(best)
    }
}
