//! What a plan is like, whether it is valid or not. No solver shares this code.

use std::f64::consts::PI;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{Instance, NOWHERE, Plan, counted};
use crate::search::Value;
use crate::task::{Diagnosis, Measures};

/// The figures of a plan. Those that the map does not allow are None.
pub(crate) struct PlanMeasures {
    /// In the order of the plan's labels.
    pub districts: Vec<District>,
    /// The map's seats: K unless districts have several, and the plan's districts if K is open.
    pub seats: u64,
    /// The people on the map over its seats.
    pub ideal: f64,
    /// Pairs of units that share a border and are in different districts.
    pub cut_edges: u64,
    pub splits: Option<u64>,
    pub moved: Option<u64>,
    /// The length of all borders between districts.
    pub perimeter: Option<f64>,
    /// The largest, as a fraction of the ideal.
    pub deviation: Value,
    /// The mean over the districts that have units.
    pub polsby_popper: Option<f64>,
    /// For each layer, each region that is split, with its districts.
    pub split_regions: Vec<Vec<(u32, Vec<u32>)>>,
    /// The figures of `--votes`.
    votes: Measures,
}

#[derive(Clone, Default)]
pub(crate) struct District {
    pub population: u64,
    /// Its seats, and the people that it should have for them.
    pub seats: u64,
    pub ideal: f64,
    pub cut_edges: u64,
    /// The first unit of each of its connected pieces.
    pub pieces: Vec<usize>,
    pub polsby_popper: Option<f64>,
}

impl PlanMeasures {
    /// The largest district over the smallest, if that has people.
    pub fn ratio(&self) -> Option<Value> {
        let people = || self.districts.iter().map(|district| district.population);
        Some(Value::ratio(people().max()?, people().min().filter(|&least| least > 0)?))
    }

    /// The largest deviation above the ideal plus the largest below, as fractions.
    fn overall_range(&self) -> f64 {
        let each = self.districts.iter().map(|own| (own.population as f64 - own.ideal) / own.ideal);
        each.clone().fold(0., f64::max) - each.fold(0., f64::min)
    }

    /// The JSON's `measures`.
    pub fn named(&self) -> Measures {
        let all = [
            ("cut_edges", Some(Value::whole(self.cut_edges))),
            ("splits", self.splits.map(Value::whole)),
            ("moved", self.moved.map(Value::whole)),
            ("perimeter", self.perimeter.map(Value::real)),
            ("deviation", Some(self.deviation.clone())),
            ("ratio", self.ratio()),
            ("polsby_popper", self.polsby_popper.map(Value::real)),
            ("overall_range", Some(Value::real(self.overall_range()))),
        ];
        let known = all.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        known.chain(self.votes.clone()).collect()
    }
}

impl Instance {
    /// The plan may leave units [`NOWHERE`].
    pub fn measure(&self, plan: &Plan) -> PlanMeasures {
        let (graph, of) = (&self.graph, &plan.districts);
        let mut districts = vec![District::default(); plan.labels.len()];
        for first in
            graph.pieces(|a, b| of[a] == of[b]).1.into_iter().filter(|&at| of[at] != NOWHERE)
        {
            districts[of[first] as usize].pieces.push(first);
        }
        let (mut perimeter, mut sizes) = (0., vec![[0., 0.]; districts.len()]);
        for (unit, &own) in of.iter().enumerate().filter(|(_, own)| **own != NOWHERE) {
            let (district, [area, around]) =
                (&mut districts[own as usize], &mut sizes[own as usize]);
            district.population += graph.population[unit];
            if let Some(units) = &self.sizes {
                *area += units[unit][0];
                *around += units[unit][1];
            }
            for (slot, &next) in graph.slots(unit).zip(graph.neighbours(unit)) {
                let length = self.lengths.as_ref().map_or(0., |lengths| lengths[slot]);
                if of[next as usize] == own {
                    *around -= length;
                } else if of[next as usize] != NOWHERE && !self.is_link(unit as u32, next) {
                    district.cut_edges += 1;
                    perimeter += if unit < next as usize { length } else { 0. };
                }
            }
        }
        for (district, [area, around]) in districts.iter_mut().zip(sizes) {
            let score = Some(4. * PI * area / (around * around));
            district.polsby_popper = score.filter(|score| around > 0. && score.is_finite());
        }
        let scores = Vec::from_iter(districts.iter().filter_map(|district| district.polsby_popper));
        let total = graph.population.iter().sum::<u64>();
        let seats = self.stated_count.map_or(districts.len() as u64, |_| self.all_seats());
        let ideal = total as f64 / seats as f64;
        for (district, own) in districts.iter_mut().zip(self.seats_of(plan)) {
            district.seats = own.unwrap_or(1);
            district.ideal = ideal * district.seats as f64;
        }
        let deviations = districts.iter().map(|own| {
            let share = u128::from(total) * u128::from(own.seats);
            let off = (u128::from(own.population) * u128::from(seats)).abs_diff(share);
            BigRational::new_raw(BigInt::from(off), share.into())
        });
        let deviation = Value(deviations.max().unwrap_or_default().reduced());
        let split_regions = Vec::from_iter(self.layers.iter().map(|layer| layer.split_by(of)));
        let splits =
            split_regions.iter().flatten().map(|(_, districts)| districts.len() as u64 - 1).sum();
        PlanMeasures {
            seats,
            ideal,
            cut_edges: districts.iter().map(|district| district.cut_edges).sum::<u64>() / 2,
            splits: (!self.layers.is_empty()).then_some(splits),
            moved: self.moved(plan),
            perimeter: self.lengths.as_ref().map(|_| perimeter),
            deviation,
            polsby_popper: (!scores.is_empty())
                .then(|| scores.iter().sum::<f64>() / scores.len() as f64),
            votes: self.tallies.vote_figures(of, districts.len()),
            districts,
            split_regions,
        }
    }

    pub fn all_seats(&self) -> u64 {
        self.seats.as_ref().map_or(self.graph.districts as u64, |seats| seats.iter().sum())
    }

    /// The place among the map's labels that each of a plan's districts takes when it is stored.
    pub fn places_of(&self, plan: &Plan) -> Vec<u32> {
        match self.keeps_labels {
            true => self.places(&plan.labels),
            false => (0..plan.labels.len() as u32).collect(),
        }
    }

    /// The seats of each of a plan's districts, if the map gives it any.
    pub fn seats_of(&self, plan: &Plan) -> impl Iterator<Item = Option<u64>> {
        let seats =
            |place: u32| self.seats.as_ref()?.get(place as usize).copied().filter(|&own| own > 0);
        self.places_of(plan).into_iter().map(seats)
    }

    pub(super) fn moved(&self, plan: &Plan) -> Option<u64> {
        let (old, places) = (self.old.as_ref()?, self.places(&plan.labels));
        let stays = |unit: usize| {
            old[unit] != NOWHERE && Some(&old[unit]) == places.get(plan.districts[unit] as usize)
        };
        Some(
            (0..old.len())
                .filter(|&unit| !stays(unit))
                .map(|unit| self.graph.population[unit])
                .sum(),
        )
    }

    /// The measures of any answer that can be read, with a line for each district and for each
    /// region that is split.
    pub fn diagnose(&self, answer: &[u8]) -> Diagnosis {
        let Ok(plan) = self.read_plan(answer) else { return Diagnosis::default() };
        let measures = self.measure(&plan);
        let of_seat = if self.seats.is_some() { " for each seat" } else { "" };
        let mut lines = vec![format!("ideal population {:.2}{of_seat}", measures.ideal)];
        lines.extend(plan.labels.iter().zip(&measures.districts).map(|(label, district)| {
            let people = district.population;
            let deviation = people as f64 - district.ideal;
            let score = district.polsby_popper.map(|score| format!(", Polsby-Popper {score:.3}"));
            format!(
                "district {label}: population {people}, deviation {deviation:+.2} ({:+.4}%), {}, {}{}",
                100. * deviation / district.ideal,
                counted(district.cut_edges as usize, "cut edge"),
                counted(district.pieces.len(), "piece"),
                score.unwrap_or_default()
            )
        }));
        for (layer, split) in self.layers.iter().zip(&measures.split_regions) {
            let noun = if self.layers.len() > 1 { &layer.layer } else { "region" };
            lines.extend(split.iter().map(|(region, districts)| {
                let labels = Vec::from_iter(districts.iter().map(|&at| &*plan.labels[at as usize]));
                let name = &layer.names[*region as usize];
                format!("{noun} {name} is split among districts {}", labels.join(", "))
            }));
        }
        Diagnosis { measures: measures.named(), lines }
    }
}
