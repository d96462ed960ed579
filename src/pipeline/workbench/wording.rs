//! A comparison in words, as both `compare` and the report give it.

use super::features::show_figure;
use super::{Comparison, Explanation, Group};
use crate::store::RecordedRun;

/// A label that is a number could be taken for another run's.
pub(crate) fn pair_names(runs: [&RecordedRun; 2]) -> [String; 2] {
    runs.map(|run| match run.label.as_ref().filter(|label| label.parse::<u64>().is_err()) {
        label if runs[0].solver != runs[1].solver => {
            format!("{}:{}", label.unwrap_or(&run.number.to_string()), run.solver)
        }
        Some(label) if runs[0].label != runs[1].label => label.clone(),
        _ => format!("run {}", run.number),
    })
}

/// A change of the relative score.
pub(crate) fn show_change(change: f64) -> String {
    format!("{:+.3}%", 100. * change)
}

pub(crate) fn show_p(p_value: f64) -> String {
    if p_value < 0.001 { "p < 0.001".into() } else { format!("p = {p_value:.3}") }
}

impl Comparison<'_> {
    /// A few lines, of which the last says whether the difference could be noise.
    pub fn verdict(&self, [a, b]: &[String; 2], differences: &[String]) -> String {
        let Comparison { wins, losses, left_out, other_checker, change, p_value, noise, cases } =
            self;
        let meaning = match (noise, *change > 0.) {
            _ if wins + losses == 0 => "The two have the same score on every case.".into(),
            (true, _) if wins + losses < 6 => {
                format!(
                    "The difference could be noise (p = {p_value:.3}): it takes six cases that differ to tell."
                )
            }
            (true, _) => format!("The difference could be noise (p = {p_value:.3})."),
            (false, better) => {
                let word = if better { "better" } else { "worse" };
                format!("{b} is {word}, by more than noise ({}).", show_p(*p_value))
            }
        };
        let left_out = match left_out {
            0 => String::new(),
            count => {
                format!(" Left out: {count} that only one run has, or whose input has changed.")
            }
        };
        let ties = cases.len() - wins - losses;
        let mut lines = vec![format!(
            "Against {a}, {b} wins {wins} cases, loses {losses} and ties {ties}; those that moved most \
         are listed first.{left_out}"
        )];
        lines.extend(
            (!differences.is_empty()).then(|| format!("Changed: {}.", differences.join(", "))),
        );
        lines.extend((*other_checker > 0).then(|| {
            format!(
                "The checker changed between the two, which may itself move {other_checker} cases."
            )
        }));
        lines.push(meaning);
        lines.join("\n")
    }
}

impl Group {
    /// The heading of a table of groups by `feature`.
    pub fn heading(feature: &str) -> Vec<String> {
        [feature, "cases", "wins", "losses", "relative"].map(String::from).to_vec()
    }

    pub fn row(&self) -> Vec<String> {
        let Self { least, most, cases, wins, losses, change } = self;
        let values = match least {
            serde_json::Value::Null => "none".into(),
            _ if least == most => show_figure(least),
            _ => format!("{least} to {most}"),
        };
        vec![values, cases.to_string(), wins.to_string(), losses.to_string(), show_change(*change)]
    }
}

impl Explanation {
    pub fn claim(&self) -> String {
        format!(
            "The change depends on {}, by more than chance ({})",
            self.feature,
            show_p(self.p_value)
        )
    }
}
