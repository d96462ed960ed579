//! What is odd about a plan, though it breaks no rule.

use super::{Instance, NOWHERE, Plan, some_of};
use crate::sets::DisjointSets;

/// A border of fewer km than this is narrower than most streets.
const SHORT_BORDER: f64 = 0.02;

impl Instance {
    /// Warnings about any answer that can be read.
    pub fn remarks(&self, answer: &[u8]) -> Vec<String> {
        let Ok(plan) = &self.read_plan(answer) else { return Vec::new() };
        [self.hanging_districts(plan), self.mismatched_labels(plan)].into_iter().flatten().collect()
    }

    /// Names the districts in which only a short border joins some people to the others.
    fn hanging_districts(&self, plan: &Plan) -> Option<String> {
        let (graph, of) = (&self.graph, &plan.districts);
        let lengths = self.layout.shapes().and(self.lengths.as_ref())?;
        // On a map of tiny units, no border is short for its size alone.
        let short = SHORT_BORDER.min(lengths.iter().sum::<f64>() / lengths.len() as f64 / 10.);
        let (mut parts, mut weak) = (DisjointSets::new(of.len()), Vec::new());
        for unit in 0..of.len() {
            for (slot, next) in graph.slots(unit).zip(graph.neighbours(unit)) {
                let next = *next as usize;
                if unit > next || of[unit] != of[next] {
                    continue;
                }
                match lengths[slot] < short && !self.is_link(unit as u32, next as u32) {
                    true => weak.push((lengths[slot], [unit, next])),
                    false => parts.join([unit, next]),
                }
            }
        }
        let mut has_people = vec![false; of.len()];
        (0..of.len()).for_each(|unit| has_people[parts.find(unit)] |= graph.population[unit] > 0);
        // From the longest down, so that a district's last is the border that it hangs on.
        weak.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut hinges = vec![None; plan.labels.len()];
        for (length, units) in weak {
            let [one, other] = units.map(|unit| parts.find(unit));
            if one != other && has_people[one] && has_people[other] {
                hinges[of[units[0]] as usize] = Some((length, units));
            }
            parts.join(units);
            has_people[parts.find(one)] = has_people[one] || has_people[other];
        }
        let hanging =
            Vec::from_iter(hinges.iter().zip(&plan.labels).filter_map(|(hinge, label)| {
                let (length, [a, b]) = hinge
                    .map(|(km, units)| (km * 1000., units.map(|unit| self.names.quoted(unit))))?;
                Some(format!(
                    "district {label} hangs on a border of {length:.1} m (units {a} and {b})"
                ))
            }));
        let count = hanging.len();
        (count > 0).then(|| {
            let hanging = some_of(hanging, count);
            format!("{hanging}; --least-border 20m counts such a border as a corner")
        })
    }

    /// Says so if fewer people would count as moved, were the districts labelled otherwise.
    fn mismatched_labels(&self, plan: &Plan) -> Option<String> {
        let (moved, matching) =
            (self.moved(plan)?, self.matching(&plan.districts, self.old.as_ref()?));
        let places = self.places(&plan.labels);
        let renamed = Vec::from_iter((0..places.len()).filter_map(|district| {
            let partner = matching.partners.get(district).copied().filter(|&own| own != NOWHERE)?;
            let (new, old) = (&plan.labels[district], &self.labels[partner as usize]);
            (partner != places[district]).then(|| format!("{new} is the old {old}"))
        }));
        let (people, count) = (self.graph.population.iter().sum::<u64>() as f64, renamed.len());
        let share = |moved: u64| format!("{moved} ({:.1}%)", 100. * moved as f64 / people);
        (matching.moved < moved).then(|| {
            format!(
                "`moved` compares labels, and is {}; with the labels matched it would be {}: {}",
                share(moved),
                share(matching.moved),
                some_of(renamed, count)
            )
        })
    }
}
