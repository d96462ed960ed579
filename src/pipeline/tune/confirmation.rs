//! Whether the challenger really is better than the current settings.

use std::collections::BTreeMap;

use super::result::{CandidateSummary, CaseComparison, ScoreKind, TrialSummary, TuningResult};
use super::scale::{MOMENT, Scale};
use super::state::{Candidate, TrialScore, TuningState};
use crate::config::Case;
use crate::pipeline::workbench::{SIGNIFICANCE, mean, permutation_test};
use crate::search::{Goal, Settings};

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
