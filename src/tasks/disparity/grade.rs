//! The rules: K connected districts, none without voters.

use num_traits::ToPrimitive;

use crate::Fault;
use crate::map::{Instance, Plan, PlanMeasures, Verdict};
use crate::search::Value;

/// D, the largest district over the smallest, if the plan obeys the rules.
pub(super) fn disparity(
    instance: &Instance,
    plan: &Plan,
    measures: &PlanMeasures,
) -> Result<Value, Fault> {
    match verdicts(instance, plan, measures).into_iter().find_map(|rule| rule.breach) {
        Some(breach) => Err(Fault::new(breach)),
        None => Ok(measures.ratio().expect("every district has voters")),
    }
}

pub(super) fn verdicts(instance: &Instance, plan: &Plan, measures: &PlanMeasures) -> Vec<Verdict> {
    let deserted = measures.districts.iter().position(|district| district.population == 0);
    let breach = deserted.map(|at| format!("district {} has no voters", plan.labels[at]));
    let mut verdicts = instance.verdicts(plan, measures);
    verdicts.push(Verdict::new("Each district has voters.", breach));
    verdicts
}

/// ⌊20 · ((Y − D) / (Y − X))²⌋, held between 0 and 20.
pub(super) fn points(d: &Value, x: &Value, y: &Value) -> u32 {
    let share = (&y.0 - &d.clamp(x, y).0) / (&y.0 - &x.0);
    (&share * &share * Value::whole(20).0).floor().to_u32().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_exact_at_every_threshold() {
        let score = |d: &str, x: &str, y: &str| {
            points(&d.parse().unwrap(), &x.parse().unwrap(), &y.parse().unwrap())
        };
        assert_eq!(score("2", "1.5", "3"), 8);
        assert_eq!(score("1.02", "1.02", "2"), 20);
        assert_eq!(score("1.0200001", "1.02", "2"), 19);
        assert_eq!(score("1", "1.02", "2"), 20);
        // Half way is worth exactly 5, which floating point misses.
        assert_eq!(score("2.08", "1.66", "2.5"), 5);
        assert_eq!(score("2.0800001", "1.66", "2.5"), 4);
        assert_eq!(score("2.5", "1.66", "2.5"), 0);
        assert_eq!(score("9", "1.66", "2.5"), 0);
    }
}
