//! The rules and measures, applied to any plan.

use super::criteria::Graded;
use super::{Districting, Window, tolerance};
use crate::Fault;
use crate::export::{Review, Rules};
use crate::map::{Instance, NOWHERE, Plan, PlanMeasures, Verdict};
use crate::search::Value;
use crate::task::Measures;

impl Rules for Districting {
    fn map(&self) -> &Instance {
        &self.map
    }

    fn review(&self, plan: &Plan, measures: &PlanMeasures) -> Review {
        Review {
            has_tolerance: self.criteria.tolerance.is_some(),
            rules: self.verdicts(plan, measures),
            measures: self.named_measures(plan, measures),
        }
    }
}

impl Districting {
    pub(super) fn graded<'a>(&'a self, plan: &'a Plan, measures: &'a PlanMeasures) -> Graded<'a> {
        Graded { map: &self.map, plan, measures }
    }

    /// Every rule: the districts' count and contiguity, their labels, the tolerance, the rules
    /// that name units, and the limits.
    pub(super) fn verdicts(&self, plan: &Plan, measures: &PlanMeasures) -> Vec<Verdict> {
        let (criteria, graded) = (&self.criteria, &self.graded(plan, measures));
        let mut verdicts = self.map.verdicts(plan, measures);
        verdicts.extend(self.seats_verdict(plan));
        verdicts.extend(self.tolerance_verdict(plan, measures));
        if plan.districts.contains(&NOWHERE) {
            if criteria.rules().next().is_some() || !criteria.limits.is_empty() {
                verdicts[0].asks +=
                    " Until then, limits and rules that name units are not checked.";
            }
            return verdicts;
        }
        verdicts
            .extend(criteria.rules().map(|rule| Verdict::new(rule.asks(), rule.breach(graded))));
        verdicts.extend(
            criteria
                .limits
                .iter()
                .map(|limit| limit.verdict(&criteria.measures[limit.measure], graded)),
        );
        verdicts
    }

    /// The counts of the ranked measures, of which less is better, or all rules that are broken.
    pub(super) fn judge(&self, plan: &Plan, measures: &PlanMeasures) -> Result<Vec<i64>, Fault> {
        let breaches =
            Vec::from_iter(self.verdicts(plan, measures).into_iter().filter_map(|own| own.breach));
        if !breaches.is_empty() {
            return Err(Fault::new(breaches.join("; ")));
        }
        let graded = &self.graded(plan, measures);
        Ok(self
            .criteria
            .ranked()
            .iter()
            .map(|own| own.oriented(own.measure.count(graded)))
            .collect())
    }

    /// The JSON's `measures`: the map's own figures, and every other measure that it allows. One
    /// that is asked for has the very value that plans are compared by.
    pub(super) fn named_measures(&self, plan: &Plan, measures: &PlanMeasures) -> Measures {
        let (mut all, graded) = (measures.named(), &self.graded(plan, measures));
        if plan.districts.contains(&NOWHERE) {
            return all;
        }
        for (place, measure) in self.criteria.measures.iter().enumerate() {
            match all.iter_mut().find(|(key, _)| *key == measure.key()) {
                Some((_, value)) if place < self.criteria.asked => *value = measure.of(graded),
                Some(_) => {}
                None => all.push((measure.key(), measure.of(graded))),
            }
        }
        all
    }

    fn seats_verdict(&self, plan: &Plan) -> Option<Verdict> {
        let seats = self.map.seats.as_ref()?;
        let each = self.map.labels.iter().zip(seats).filter(|(_, seats)| **seats > 0);
        let each = Vec::from_iter(each.map(|(label, seats)| format!("{label} has {seats}")));
        let stranger = self.map.seats_of(plan).zip(&plan.labels).find(|(seats, _)| seats.is_none());
        Some(Verdict {
            limit: None,
            asks: format!("Each district has its seats: {}.", each.join(", ")),
            breach: stranger.map(|(_, label)| format!("--seats gives district {label} no seats")),
        })
    }

    fn tolerance_verdict(&self, plan: &Plan, measures: &PlanMeasures) -> Option<Verdict> {
        let tolerance = self.criteria.tolerance.as_ref()?;
        let ideal = |seats| self.ideal(seats, measures.seats);
        let mut misses = Vec::new();
        for same in Vec::from_iter(measures.districts.iter().zip(&plan.labels))
            .chunk_by(|a, b| a.0.seats == b.0.seats)
        {
            let window = tolerance.window(&ideal(same[0].0.seats), self.people);
            let each =
                same.iter().map(|&(district, label)| (district.population as i64, window, label));
            misses.extend(each.filter(|&(people, ..)| !window.holds(people)));
        }
        let worst = misses.iter().max_by_key(|(people, window, _)| window.excess(*people));
        let breach = worst.map(|(people, Window { lo, hi }, label)| {
            let needed = self.needed_tolerance(measures);
            let more = match misses.len() - 1 {
                0 => String::new(),
                1 => ", and 1 more district is outside the tolerance".into(),
                more => format!(", and {more} more districts are outside the tolerance"),
            };
            format!("district {label} has {people} people, but must have from {lo} to {hi} (the plan would meet a tolerance of {needed}){more}")
        });
        Some(Verdict {
            limit: None,
            asks: format!("Each district is within {tolerance} of its ideal population."),
            breach,
        })
    }

    fn ideal(&self, seats: u64, all_seats: u64) -> Value {
        Value(Value::ratio(self.people, all_seats).0 * Value::whole(seats).0)
    }

    /// The populations that a district of so many `seats` may have.
    pub(super) fn window(&self, seats: u64) -> Window {
        let any = Window { lo: 0, hi: self.people as i64 };
        self.criteria
            .tolerance
            .as_ref()
            .map_or(any, |own| own.window(&self.ideal(seats, self.map.all_seats()), self.people))
    }

    pub(super) fn needed_tolerance(&self, measures: &PlanMeasures) -> String {
        tolerance::needed(
            measures
                .districts
                .iter()
                .map(|own| (own.population, self.ideal(own.seats, measures.seats))),
        )
    }
}
