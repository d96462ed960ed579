//! Rules applied to a plan, and the rules that every plan has.

use super::{Instance, NOWHERE, Plan, PlanMeasures, counted, some_of};

/// One rule, and what a plan makes of it.
pub(crate) struct Verdict {
    /// What the rule asks, in one sentence.
    pub asks: String,
    /// How the plan breaks it, and by how much.
    pub breach: Option<String>,
    /// For a limit: its measure's name in the JSON, `most` or `least`, and its value.
    pub limit: Option<(String, &'static str, f64)>,
}

impl Verdict {
    pub fn new(asks: impl Into<String>, breach: Option<String>) -> Self {
        Self { asks: asks.into(), breach, limit: None }
    }
}

impl Instance {
    /// A plan gives every unit a district, has K districts if K is stated, and has each in one
    /// piece. The first goes without saying where it holds.
    pub fn verdicts(&self, plan: &Plan, measures: &PlanMeasures) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        if let breach @ Some(_) = self.unassigned(plan) {
            verdicts.push(Verdict::new(format!("Every {} is in a district.", self.noun()), breach));
        }
        if let Some(count) = self.stated_count {
            let breach = (plan.labels.len() != count).then(|| plan.miscounted(count).to_string());
            let asks = format!("The plan has {}.", counted(count, "district"));
            verdicts.push(Verdict::new(asks, breach));
        }
        let asks = "Each district is contiguous: all in one piece.";
        verdicts.push(Verdict::new(asks, self.broken_districts(plan, measures)));
        verdicts
    }

    fn unassigned(&self, plan: &Plan) -> Option<String> {
        let units = (0..self.graph.units()).filter(|&unit| plan.districts[unit] == NOWHERE);
        let units = Some(Vec::from_iter(units)).filter(|units| !units.is_empty())?;
        Some(format!(
            "no district has the {} people of {}: {}",
            units.iter().map(|&unit| self.graph.population[unit]).sum::<u64>(),
            counted(units.len(), self.noun()),
            some_of(units.iter().map(|&unit| self.names.of(unit).into()), units.len())
        ))
    }

    fn broken_districts(&self, plan: &Plan, measures: &PlanMeasures) -> Option<String> {
        let districts = plan.labels.iter().zip(&measures.districts);
        let broken = Vec::from_iter(districts.filter(|(_, district)| district.pieces.len() != 1));
        let ((label, first), others) = broken.split_first()?;
        let fault = match first.pieces[..] {
            [a, b, ref more @ ..] => {
                let count =
                    if more.is_empty() { "two".into() } else { (more.len() + 2).to_string() };
                let (noun, a, b) = (self.noun(), self.names.of(a), self.names.of(b));
                format!("is in {count} pieces: {noun}s {a} and {b} do not touch")
            }
            _ => "is empty".into(),
        };
        let labels = some_of(others.iter().map(|(label, _)| label.to_string()), others.len());
        Some(match others.len() {
            0 => format!("district {label} {fault}"),
            1 => format!(
                "district {label} {fault}, and district {labels} is not in one piece either"
            ),
            _ => format!(
                "district {label} {fault}, and districts {labels} are not in one piece either"
            ),
        })
    }
}
