//! Between the map and the solver: what it is asked, and what it means when it finds no plan.

use super::solve::{
    self, Columns, Criterion, Edge, Home, NONE, NoPlan, Output, Request, Role, Start,
};
use super::{Districting, Window};
use crate::Fault;
use crate::map::{Instance, NOWHERE, Plan, PlanMeasures};
use crate::search::Search;

/// What the solver's terms are made from, and the columns that they fill.
pub(super) struct Material<'a> {
    pub map: &'a Instance,
    pub columns: Columns,
    /// For each home, its place among the map's labels, in rising order.
    places: &'a [u32],
}

impl<'a> Material<'a> {
    /// The home of the label at `place`, or [`NONE`].
    pub fn home(&self, place: u32) -> u32 {
        self.places.binary_search(&place).map_or(NONE, |home| home as u32)
    }

    /// That of each edge, in the solver's order.
    pub fn lengths(&self) -> impl Iterator<Item = f64> + use<'a> {
        let map = self.map;
        edges(map).map(|(_, slot)| map.lengths.as_ref().map_or(0., |lengths| lengths[slot]))
    }
}

/// The ends of each edge, and its slot.
fn edges(Instance { graph, .. }: &Instance) -> impl Iterator<Item = ([u32; 2], usize)> {
    (0..graph.units()).flat_map(|unit| {
        let each = graph.neighbours(unit).iter().zip(graph.slots(unit));
        each.map(move |(&next, slot)| ([unit as u32, next], slot)).filter(|([a, b], _)| a < b)
    })
}

impl Districting {
    pub(super) fn search(&self, search: &mut Search) -> Result<(), Fault> {
        let (map, first) = (&self.map, &self.criteria.measures[0]);
        let (places, homes) = self.homes();
        let most_people = |place| match places.binary_search(&place) {
            Ok(home) => homes[home].window.hi,
            Err(_) => homes.iter().map(|home| home.window.hi).max().unwrap_or(0),
        };
        if let Some(cause) = self.criteria.contradiction(map, most_people) {
            return Err(Fault::new(format!("no plan can exist: {cause}")));
        }
        let instance = &self.instance();
        let start = search.start().map(|start| map.read_plan(start)).transpose()?;
        let start = start.map(|plan| (map.measure(&plan), plan));
        let stored = start.as_ref().and_then(|(measures, plan)| self.judge(plan, measures).ok());
        let write = |districts: &[u32], homes: &[u32]| {
            let places = match instance.is_labelled() || map.seats.is_some() {
                true => homes.iter().map(|&home| places[home as usize]).collect(),
                false => map.closest_labels(districts),
            };
            map.list(&Vec::from_iter(districts.iter().map(|&district| places[district as usize])))
        };
        if self.criteria.ranks > 1 {
            search.break_ties();
        }
        let value = &|amount| first.value(first.oriented(amount), map.graph.districts);
        let output = Output { value, write: &write, stored: stored.as_deref() };
        let start = start.map(|(measures, plan)| self.start(&plan, &measures, &places));
        solve::solve(instance, start, output, search).map_err(|why| self.explain_failure(&why))
    }

    /// The labels that districts may bear: their places among the map's, and what they ask.
    pub(super) fn homes(&self) -> (Vec<u32>, Vec<Home>) {
        let home = |seats| Home { seats, window: self.window(seats) };
        let places = 0..self.map.labels.len() as u32;
        match &self.map.seats {
            Some(seats) => places
                .zip(seats)
                .filter(|own| *own.1 > 0)
                .map(|(at, &seats)| (at, home(seats)))
                .unzip(),
            None => (places.collect(), vec![home(1); self.map.labels.len()]),
        }
    }

    pub(super) fn instance(&self) -> solve::Instance {
        let (map, all, (places, homes)) = (&self.map, &self.criteria, self.homes());
        let mut material = Material { map, columns: Columns::default(), places: &places };
        let ranked = all.ranked().iter().map(|own| own.measure.term(&mut material));
        let mut criteria =
            Vec::from_iter(ranked.map(|term| Criterion { term, role: Role::Ranked }));
        for limit in &all.limits {
            let named = &all.measures[limit.measure];
            let (terms, role) = (
                named.measure.terms_for_limit(&mut material),
                Role::Limit(named.oriented(limit.count)),
            );
            criteria.extend(terms.into_iter().map(|term| Criterion { term, role }));
        }
        criteria.extend(
            all.rules().map(|rule| Criterion { term: rule.term(&mut material), role: Role::Rule }),
        );
        let mut borders = Vec::with_capacity(map.graph.edges());
        borders.extend(
            edges(map).map(|(ends @ [a, b], _)| Edge { ends, weight: (!map.is_link(a, b)).into() }),
        );
        solve::Instance::new(Request {
            people: map.graph.population.clone(),
            edges: borders,
            columns: material.columns,
            districts: map.graph.districts,
            homes,
            criteria,
            cut_rank: all.cut_rank(),
        })
    }

    /// Of a plan with too many districts, the most populous stay.
    fn start(&self, plan: &Plan, measures: &PlanMeasures, places: &[u32]) -> Start {
        let (map, count) = (&self.map, self.map.graph.districts);
        let mut kept = Vec::from_iter(0..plan.labels.len());
        kept.sort_by_key(|&district| std::cmp::Reverse(measures.districts[district].population));
        kept.truncate(count);
        kept.sort_unstable();
        let number =
            |&district: &u32| kept.binary_search(&(district as usize)).map_or(NONE, |at| at as u32);
        let districts = Vec::from_iter(plan.districts.iter().map(number));
        if map.seats.is_none() && !self.criteria.has_locks() {
            let all_placed = Vec::from_iter(districts.iter().map(|&d| d.min(count as u32 - 1)));
            return Start { homes: map.closest_labels(&all_placed), districts };
        }
        // Rules speak of labels, so each district keeps its own if that is a home.
        let own = map.places_of(plan);
        let home =
            |at: usize| places.binary_search(kept.get(at).map_or(&NOWHERE, |&d| &own[d])).ok();
        let homes = Vec::from_iter((0..count).map(home));
        let mut free = (0..places.len()).filter(|&home| !homes.contains(&Some(home)));
        let homes = homes.iter().filter_map(|home| home.or_else(|| free.next()));
        Start { districts, homes: homes.map(|home| home as u32).collect() }
    }

    fn explain_failure(&self, why: &NoPlan) -> Fault {
        let (graph, total, count) = (&self.map.graph, self.people, self.map.graph.districts);
        let windows =
            Vec::from_iter(self.homes().1.into_iter().take(count).map(|home| home.window));
        let Window { lo, hi } = windows.iter().copied().fold(windows[0], Window::or);
        let largest = (0..graph.units()).max_by_key(|&unit| graph.population[unit]).unwrap_or(0);
        let has_rules = self.criteria.rules().next().is_some() || !self.criteria.limits.is_empty();
        let sized = match self.map.seats {
            Some(_) => "with the people for their seats".into(),
            None => format!("of {lo} to {hi} people"),
        };
        let sized = sized + if has_rules { " that obey the rules" } else { "" };
        let cause = if windows.iter().any(|own| own.is_empty())
            || !Window::sum(windows).holds(total as i64)
        {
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
            format!("no plan can exist: the map has no {count} connected districts {sized}{advice}")
        } else {
            format!("no plan with districts {sized} was found, though more time may find one")
        };
        let nearest = why.nearest.as_ref().and_then(|answer| self.map.read_plan(answer).ok());
        let advice = nearest.and_then(|plan| {
            let measures = &self.map.measure(&plan);
            Some(match has_rules {
                true => {
                    format!(". In the nearest plan found, {}", self.judge(&plan, measures).err()?)
                }
                false => format!(
                    ". The most even plan found meets a tolerance of {}",
                    self.needed_tolerance(measures)
                ),
            })
        });
        Fault::new(cause + &advice.unwrap_or_default())
    }
}
