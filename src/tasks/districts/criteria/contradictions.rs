//! Rules that no plan can obey together, whatever the shapes of its districts.

use std::collections::{BTreeMap, HashMap};

use super::Criteria;
use crate::map::{Instance, NOWHERE};
use crate::sets::DisjointSets;

impl Criteria {
    /// Why no plan can exist, if the rules that name units say so. The district with the label
    /// at a place may have `most_people`; [`NOWHERE`] stands for any district.
    pub fn contradiction(
        &self,
        map: &Instance,
        most_people: impl Fn(u32) -> i64,
    ) -> Option<String> {
        self.rules().next()?;
        let graph = &map.graph;
        let locked = Vec::from_iter(
            self.locks
                .iter()
                .flat_map(|lock| lock.places(map).enumerate())
                .filter(|own| own.1 != NOWHERE),
        );
        let (mut tied, mut firsts) = (DisjointSets::new(graph.units()), HashMap::new());
        for &(unit, place) in &locked {
            tied.join([unit, *firsts.entry(place).or_insert(unit)]);
        }
        for (_, units) in self.together.iter().flat_map(|rule| rule.0.each()) {
            tied.join(units);
        }
        let sets = Vec::from_iter((0..graph.units()).map(|unit| tied.find(unit)));
        let flags = match (self.locks.is_empty(), self.together.is_empty()) {
            (true, _) => "--together",
            (false, true) => "--lock",
            (false, false) => "--lock and --together",
        };
        let both =
            |a, b| format!("by {flags}, {} and {} are in one district", map.unit(a), map.unit(b));

        let mut homes = HashMap::new();
        for &(unit, place) in &locked {
            let (first, home) = *homes.entry(sets[unit]).or_insert((unit, place));
            let [one, other] = [home, place].map(|place| &map.labels[place as usize]);
            if home != place {
                return Some(format!(
                    "{}, but they are locked to districts {one} and {other}",
                    both(first, unit)
                ));
            } else if map.seats.as_ref().is_some_and(|seats| seats[place as usize] == 0) {
                return Some(format!(
                    "--lock names district {one}, to which --seats gives no seats"
                ));
            }
        }
        for rule in &self.apart {
            for (label, units) in rule.0.each() {
                let (source, count, mut seen) = (&rule.0.source, units.len(), HashMap::new());
                if count > graph.districts {
                    let districts = graph.districts;
                    return Some(format!(
                        "{source} gives {count} units the label {label:?}, and there are {districts} districts"
                    ));
                }
                if let Some((a, b)) =
                    units.iter().find_map(|&unit| Some((seen.insert(sets[unit], unit)?, unit)))
                {
                    return Some(format!("{}, but {source} keeps them apart", both(a, b)));
                }
            }
        }
        let (pieces, mut people) = (graph.pieces(|_, _| true).0, BTreeMap::new());
        for (unit, &set) in sets.iter().enumerate().filter(|(unit, set)| unit != *set) {
            if pieces[unit] != pieces[set] {
                return Some(format!("{}, but no path joins them", both(set, unit)));
            }
            *people.entry(set).or_insert(graph.population[set]) += graph.population[unit];
        }
        people.into_iter().find_map(|(set, people)| {
            let most = most_people(homes.get(&set).map_or(NOWHERE, |own| own.1));
            (people as i64 > most).then(|| {
                format!("by {flags}, {} is in a district with {people} people or more, which may have {most}", map.unit(set))
            })
        })
    }
}
