//! Between the map and the solver: what it is asked, and what it means when it finds no plan.

use super::solve::{self, Border, Instance, NONE, NoPlan, Output, Start};
use super::{Districting, Measure, Window, tolerance};
use crate::Fault;
use crate::map::{NOWHERE, Plan, PlanMeasures};
use crate::search::Search;

impl Districting {
    pub fn search(&self, search: &mut Search) -> Result<(), Fault> {
        let map = &self.map;
        let start = search.start().map(|start| map.read_plan(start)).transpose()?;
        let start = start.map(|plan| (map.measure(&plan), plan));
        let stored = start.as_ref().and_then(|(measures, plan)| {
            Some((self.judge(plan, measures).ok()?, measures.cut_edges))
        });
        let write = |districts: &[u32], homes: &[u32]| {
            let places = match self.measure {
                Measure::Moved => homes,
                _ => &map.closest_labels(districts),
            };
            map.list(&Vec::from_iter(districts.iter().map(|&district| places[district as usize])))
        };
        if self.measure != Measure::CutEdges {
            search.break_ties();
        }
        let output = Output { value: &|amount| self.value(amount), write: &write, stored };
        let start = start.map(|(measures, plan)| self.start(&plan, &measures));
        solve::solve(&self.instance(), start, output, search)
            .map_err(|why| self.explain_failure(&why))
    }

    fn instance(&self) -> Instance {
        let (map, graph) = (&self.map, &self.map.graph);
        let groups = match self.measure {
            Measure::Splits => map.layers.first().map(|regions| &regions.of),
            Measure::Moved => map.old.as_ref(),
            Measure::CutEdges | Measure::Perimeter => None,
        };
        let group = |unit: usize| groups.map(|of| of[unit]).filter(|&group| group != NOWHERE);
        let units =
            (0..graph.units()).map(|unit| (graph.population[unit], group(unit).unwrap_or(NONE)));
        let mut borders = Vec::with_capacity(graph.edges());
        for unit in 0..graph.units() {
            let later = graph
                .slots(unit)
                .zip(graph.neighbours(unit))
                .filter(|(_, next)| unit < **next as usize);
            borders.extend(later.map(|(slot, &next)| Border {
                ends: [unit as u32, next],
                counts: !map.is_link(unit as u32, next),
                length: map.lengths.as_ref().map_or(0, |lengths| self.scale.steps(lengths[slot])),
            }));
        }
        Instance::new(units, borders, graph.districts, self.window, self.measure)
    }

    /// Of a plan with too many districts, the most populous stay.
    fn start(&self, plan: &Plan, measures: &PlanMeasures) -> Start {
        let count = self.map.graph.districts;
        let mut kept = Vec::from_iter(0..plan.labels.len());
        kept.sort_by_key(|&district| std::cmp::Reverse(measures.districts[district].population));
        kept.truncate(count);
        kept.sort_unstable();
        let number =
            |&district: &u32| kept.binary_search(&(district as usize)).map_or(NONE, |at| at as u32);
        let districts = Vec::from_iter(plan.districts.iter().map(number));
        let homes = self
            .map
            .closest_labels(&Vec::from_iter(districts.iter().map(|&d| d.min(count as u32 - 1))));
        Start { districts, homes }
    }

    fn explain_failure(&self, why: &NoPlan) -> Fault {
        let (graph, Window { lo, hi }) = (&self.map.graph, self.window);
        let (total, count) = (self.total, graph.districts);
        let largest = (0..graph.units()).max_by_key(|&unit| graph.population[unit]).unwrap_or(0);
        let cause = if !self.window.times(count).holds(total as i64) {
            format!(
                "no plan can exist: {total} people do not go evenly enough into {count} districts"
            )
        } else if graph.population[largest] as i64 > hi {
            format!(
                "no plan can exist: {} alone has {} people, and a district may have {hi}; use \
                 smaller units, or fewer districts",
                self.map.unit(largest),
                graph.population[largest]
            )
        } else if why.is_proved {
            let advice = match graph.pieces(|_, _| true).1.len() {
                1 => String::new(),
                pieces => format!("; it is in {pieces} pieces, which --link can join"),
            };
            format!(
                "no plan can exist: the map has no {count} connected districts of {lo} to {hi} people{advice}"
            )
        } else {
            format!(
                "no plan with districts of {lo} to {hi} people was found, though more time may find one"
            )
        };
        let advice = why.evenest.map(|span| {
            format!(
                ". The most even plan found meets a tolerance of {}",
                tolerance::needed(span, total, count)
            )
        });
        Fault::new(cause + &advice.unwrap_or_default())
    }
}
