//! Whether the challenger really is better than the current settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scale::{MOMENT, Scale, ScoreKind};
use super::state::{Candidate, TrialScore, TuningState};
use crate::config::Case;
use crate::pipeline::workbench::{SIGNIFICANCE, mean, permutation_test, show_p};
use crate::search::{Goal, Settings};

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
    pub(super) fn new(
        cases: &[&Case],
        state: &TuningState,
        scale: &Scale,
        ranking: Vec<Settings>,
    ) -> Self {
        let round = &state.present;
        let sides @ [current, challenger] = [&round.candidates[0], &round.candidates[1]];
        let pairs = round.trials(current).zip(&challenger.scores);
        let changes = pairs.map(|((case, old), new)| change(scale, case, old, new));
        let changes = Vec::from_iter(changes.filter(|&change| change != 0.));
        let wins = changes.iter().filter(|&&change| change > 0.).count();
        let p_value = permutation_test(&changes);

        let mut blocks = vec![Vec::new(); cases.len()];
        round.cases.iter().enumerate().for_each(|(block, &case)| blocks[case].push(block));
        let [old, new] = sides.map(|side| {
            let score = |&block: &usize| scale.score(round.cases[block], &side.scores[block]);
            mean(blocks.iter().filter_map(|own| mean(own.iter().map(score))))
        });
        let is_ahead =
            new >= old && changes.iter().sum::<f64>() > 0. && overall_lead(state, scale) >= 0.;
        let noise = !is_ahead || p_value > SIGNIFICANCE || current.settings == challenger.settings;
        let was_behind = ranking.first() == Some(&current.settings);
        let winner = match round.cases.is_empty() || is_ahead {
            true if !noise || !was_behind => challenger,
            _ => current,
        };

        let confirmed = cases.iter().zip(&blocks).filter(|(_, own)| !own.is_empty());
        let compared = Vec::from_iter(confirmed.map(|(case, own)| CaseComparison {
            case: case.name.clone(),
            trials: own.len(),
            current: TrialSummary::of(current, own),
            challenger: TrialSummary::of(challenger, own),
            winner: TrialSummary::of(winner, own),
        }));
        Self {
            score: scale.kind,
            greater_is_better: scale.kind == ScoreKind::Relative || cases[0].goal() == Goal::Max,
            current: current.settings.clone(),
            challenger: challenger.settings.clone(),
            winner: winner.settings.clone(),
            current_score: old.map(|mean| scale.for_user(mean)),
            challenger_score: new.map(|mean| scale.for_user(mean)),
            wins,
            losses: changes.len() - wins,
            ties: round.cases.len() - changes.len(),
            p_value,
            noise,
            trials: state.trials,
            seconds: state.seconds,
            unconfirmed: cases.len() - compared.len(),
            cases: compared,
            candidates: ranking
                .into_iter()
                .map(|one| CandidateSummary::of(one, state, scale))
                .collect(),
        }
    }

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

/// The challenger's mean lead on each case, summed, in all the blocks that it has shared with the
/// current settings. The search may have met a rare loss that the confirming trials missed.
fn overall_lead(state: &TuningState, scale: &Scale) -> f64 {
    let mut leads = BTreeMap::<usize, Vec<f64>>::new();
    for round in state.all_rounds() {
        let find =
            |side: &Candidate| round.candidates.iter().find(|one| one.settings == side.settings);
        let sides = &state.present.candidates;
        let Some((old, new)) = find(&sides[0]).zip(find(&sides[1])) else { continue };
        for ((case, old), new) in round.trials(old).zip(&new.scores) {
            leads.entry(case).or_default().push(scale.score(case, new) - scale.score(case, old));
        }
    }
    leads.into_values().filter_map(mean).sum()
}

/// By score. Where that is equal, solving beats not solving, and then the clearly sooner wins.
fn change(scale: &Scale, case: usize, old: &TrialScore, new: &TrialScore) -> f64 {
    let is_sooner = |a: &TrialScore, b: &TrialScore| {
        f64::from(a.solved.is_some_and(|a| b.solved.is_none_or(|b| a * 1.2 + MOMENT < b)))
    };
    match scale.score(case, new) - scale.score(case, old) {
        0. => (is_sooner(new, old) - is_sooner(old, new)) * scale.worth_of_speed(case),
        change => change,
    }
}

impl TrialSummary {
    fn of(candidate: &Candidate, blocks: &[usize]) -> Self {
        let trials = || blocks.iter().map(|&block| &candidate.scores[block]);
        let times = || trials().filter_map(|trial| trial.solved);
        Self {
            objective: mean(trials().filter_map(|trial| Some(trial.value.as_ref()?.to_f64()))),
            failed: trials().filter(|trial| trial.has_failed()).count(),
            solved: times().count(),
            solved_seconds: mean(times()),
        }
    }
}

impl CandidateSummary {
    fn of(settings: Settings, state: &TuningState, scale: &Scale) -> Self {
        let trials = Vec::from_iter(state.rounds.iter().flat_map(|round| {
            let own = round.candidates.iter().filter(|one| one.settings == settings);
            own.flat_map(|one| round.trials(one))
        }));
        let score = mean(trials.iter().map(|&(case, trial)| scale.score(case, trial)));
        let failed = trials.iter().filter(|(_, trial)| trial.has_failed()).count();
        Self { trials: trials.len(), failed, score: scale.for_user(score.unwrap_or(0.)), settings }
    }
}
