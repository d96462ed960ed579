//! The Census Bureau's `ZZ` and `ZZZ`, which mark water that is in no district.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::Plan;
use crate::Fault;
use crate::map::{Instance, NOWHERE};
use crate::sets::DisjointSets;

pub(super) fn is_mark(label: &str) -> bool {
    label.len() > 1 && label.bytes().all(|letter| letter.eq_ignore_ascii_case(&b'Z'))
}

impl Instance {
    /// The plan with its water [`NOWHERE`]. A mark under which people live is a district's label.
    pub(super) fn without_water(&self, mut plan: Plan) -> Plan {
        for place in (0..plan.labels.len() as u32).rev() {
            let mut units = plan.districts.iter().zip(&self.graph.population);
            if is_mark(&plan.labels[place as usize])
                && units.all(|(&district, &people)| district != place || people == 0)
            {
                plan.labels.remove(place as usize);
                for district in
                    plan.districts.iter_mut().filter(|own| (place..NOWHERE).contains(own))
                {
                    plan.water += usize::from(*district == place);
                    *district = if *district == place { NOWHERE } else { *district - 1 };
                }
            }
        }
        plan
    }

    /// The plan with its water shared out. Water joins the pieces of a district where it can. The
    /// rest goes to the nearest district, and by choice to one that splits no further region.
    pub(super) fn with_water_shared(&self, plan: Plan) -> Result<Plan, Fault> {
        let mut plan = self.without_water(plan);
        if plan.water == 0 {
            return Ok(plan);
        }
        self.bridge_water(&mut plan.districts);
        self.spread(&mut plan.districts, |land, water| {
            let mut layers = self.layers.iter().map(|layer| &layer.of);
            layers.all(|of| of[water] == NOWHERE || of[water] == of[land])
        });
        self.spread(&mut plan.districts, |_, _| true);
        match plan.districts.iter().position(|&district| district == NOWHERE) {
            None => Ok(plan),
            Some(unit) => {
                Err(Fault::new(format!("{} is water, and no district borders it", self.unit(unit))))
            }
        }
    }

    /// Gives each district short ways over water between its pieces. All its pieces reach out at
    /// once, and where two meet, the water on the way back to each becomes the district's.
    fn bridge_water(&self, districts: &mut [u32]) {
        let (piece_of, firsts) = self.graph.pieces(|a, b| districts[a] == districts[b]);
        let mut shores = BTreeMap::<u32, VecDeque<usize>>::new();
        for unit in (0..districts.len()).filter(|&unit| districts[unit] != NOWHERE) {
            if self.graph.neighbours(unit).iter().any(|&next| districts[next as usize] == NOWHERE) {
                shores.entry(districts[unit]).or_default().push_back(unit);
            }
        }
        shores.retain(|_, shore| shore.iter().any(|&unit| piece_of[unit] != piece_of[shore[0]]));
        let mut joined = DisjointSets::new(firsts.len());
        for (district, mut pending) in shores {
            // Each unit that is reached, with the piece that reached it and the unit before it.
            let mut reached: HashMap<usize, (usize, usize)> =
                pending.iter().map(|&unit| (unit, (piece_of[unit] as usize, unit))).collect();
            while let Some(unit) = pending.pop_front() {
                let piece = reached[&unit].0;
                for next in self.graph.neighbours(unit).iter().map(|&next| next as usize) {
                    match reached.get(&next).map(|way| [piece, way.0].map(|own| joined.find(own))) {
                        None if districts[next] == NOWHERE => {
                            reached.insert(next, (piece, unit));
                            pending.push_back(next);
                        }
                        Some([one, other]) if one != other => {
                            joined.join([one, other]);
                            for mut on_the_way in [unit, next] {
                                while districts[on_the_way] == NOWHERE {
                                    districts[on_the_way] = district;
                                    on_the_way = reached[&on_the_way].1;
                                }
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    /// Gives water the district of the nearest unit from which it `may` be reached.
    fn spread(&self, districts: &mut [u32], may: impl Fn(usize, usize) -> bool) {
        let placed = (0..districts.len()).filter(|&unit| districts[unit] != NOWHERE);
        let mut pending = VecDeque::from_iter(placed);
        while let Some(unit) = pending.pop_front() {
            for next in self.graph.neighbours(unit).iter().map(|&next| next as usize) {
                if districts[next] == NOWHERE && may(unit, next) {
                    districts[next] = districts[unit];
                    pending.push_back(next);
                }
            }
        }
    }
}
