//! What a tuning has found, as the JSON, the report and the stored state have it.

use serde::{Deserialize, Serialize};

use crate::pipeline::workbench::{SIGNIFICANCE, percent, show_p};
use crate::search::Settings;

/// What a setting is judged by.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ScoreKind {
    /// The mean of each score's share of its case's best, as in `compare`
    #[default]
    Relative,
    /// The sum of the scores
    Total,
    /// The sum of their natural logarithms
    Log,
}

impl ScoreKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Relative => "relative score",
            Self::Total => "total score",
            Self::Log => "log score",
        }
    }

    pub fn show(self, score: f64) -> String {
        match self {
            Self::Relative => percent(Some(score)),
            _ if score.abs() >= 1e5 => format!("{score:.0}"),
            _ => format!("{score:.3}"),
        }
    }
}

/// The fields are the keys of the JSON.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TuningResult {
    pub score: ScoreKind,
    /// Whether a greater score of that kind is better.
    pub greater_is_better: bool,
    pub current: Settings,
    /// The best of the other candidates, which has met the current settings on fresh seeds.
    pub challenger: Settings,
    /// The one of the two that did better.
    pub winner: Settings,
    /// Their scores in the confirming trials, in which each case counts alike.
    pub current_score: Option<f64>,
    pub challenger_score: Option<f64>,
    /// The confirming trials that the challenger won, lost and tied.
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    /// The chance of a difference as large, either way, if the two were equally good.
    pub p_value: f64,
    /// False only if the challenger is better, by more than noise.
    pub noise: bool,
    pub trials: u64,
    pub seconds: f64,
    pub cases: Vec<CaseComparison>,
    /// How many cases the confirming trials had no time for.
    pub unconfirmed: usize,
    /// From the one that the model thinks best.
    pub candidates: Vec<CandidateSummary>,
}

/// The confirming trials on one case.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CaseComparison {
    pub case: String,
    pub trials: usize,
    pub current: TrialSummary,
    pub challenger: TrialSummary,
    pub winner: TrialSummary,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TrialSummary {
    /// The mean, over the trials with a valid answer.
    pub objective: Option<f64>,
    pub failed: usize,
    /// How many trials ended early, solved, and their mean time.
    pub solved: usize,
    pub solved_seconds: Option<f64>,
}

/// One setting's trials in the search.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CandidateSummary {
    pub settings: Settings,
    pub trials: usize,
    pub failed: usize,
    pub score: f64,
}

impl TuningResult {
    /// What the confirming trials showed, in a few sentences.
    pub fn verdict(&self) -> String {
        let Self { wins, losses, ties, score, .. } = self;
        let Some((old, new)) = self.current_score.zip(self.challenger_score) else {
            return "Nothing was compared, so any difference is noise: every case is solved at \
                    once, or the time is too short."
                .into();
        };
        let is_worse = if self.greater_is_better { new < old } else { new > old };
        let meaning = match self.noise {
            false => "The challenger is better, and is the winner.",
            true if is_worse && self.p_value <= SIGNIFICANCE => {
                "The current settings are better, by more than noise, and stay the winner."
            }
            true if self.p_value <= SIGNIFICANCE => {
                "That lead is noise: over all the trials that the two have shared, the current \
                 settings did better. They stay the winner."
            }
            true if wins + losses + ties < 6 => {
                "Any lead is noise: it takes six trials to tell. Give the tuning more time."
            }
            true if self.winner == self.current => {
                "Any lead is noise; the current settings stay the winner."
            }
            true => "The challenger is the winner, but its lead could be noise.",
        };
        let unconfirmed = match self.unconfirmed {
            0 => String::new(),
            count => {
                format!(" There was no time for {count} of {} cases.", count + self.cases.len())
            }
        };
        format!(
            "On fresh seeds the challenger won {wins} trials, lost {losses} and tied {ties}: its {} \
             is {} against {} ({}).{unconfirmed}\n{meaning}",
            score.name(),
            score.show(new),
            score.show(old),
            show_p(self.p_value),
        )
    }

    /// What the order of the candidates means.
    pub const ORDER: &str = "Candidates are ranked by a model that allows for noise, for the luck \
        of their cases and for their neighbours' scores.";

    /// The heading, and a row for each of the first `listed` candidates and for the current one.
    pub fn candidate_table(&self, listed: usize) -> (Vec<String>, Vec<Vec<String>>) {
        let names = self.current.keys().map(String::as_str);
        let heading =
            ["rank"].into_iter().chain(names).chain([self.score.name(), "trials", "failed", ""]);
        let ranked = (1..).zip(&self.candidates);
        let shown = ranked.filter(|(rank, one)| *rank <= listed || one.settings == self.current);
        let rows = shown.map(|(rank, CandidateSummary { settings, trials, failed, score })| {
            let mut row = vec![rank.to_string()];
            row.extend(settings.values().map(ToString::to_string));
            row.extend([self.score.show(*score), trials.to_string(), failed.to_string()]);
            row.push(self.role(settings).into());
            row
        });
        (heading.map(String::from).collect(), rows.collect())
    }

    /// What a candidate is, if it is more than one of many.
    pub fn role(&self, settings: &Settings) -> &'static str {
        match (*settings == self.current, *settings == self.winner) {
            (true, true) => "current, winner",
            (true, false) => "current",
            (false, true) => "challenger, winner",
            (false, false) if *settings == self.challenger => "challenger",
            (false, false) => "",
        }
    }
}
