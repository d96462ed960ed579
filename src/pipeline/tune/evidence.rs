//! The finished rounds, as the observations that the model is fitted to.
//!
//! A few hopeless settings would set the model's scale, and hide the small differences among the
//! good ones. So a candidate's gap to its rounds' best counts in full up to a knee, and by its
//! logarithm beyond. All of a candidate's gaps shrink by one factor, which comes from their mean:
//! shrinking each alone would forgive a setting that seldom fails, but badly.

use super::gaussian_process::Observation;
use super::result::ScoreKind;
use super::scale::Scale;
use super::state::{Candidate, Round, TrialScore};
use crate::config::Range;
use crate::pipeline::workbench::mean;
use crate::search::Settings;

/// The knee, in median gaps.
const KNEE: f64 = 2.;

pub(super) struct Evidence<'a> {
    /// Each setting that has been tried, once.
    pub candidates: Vec<&'a Settings>,
    /// For each, whether all its trials have failed.
    pub only_fails: Vec<bool>,
    pub observations: Vec<Observation>,
}

impl<'a> Evidence<'a> {
    pub fn new(rounds: &'a [Round], scale: &Scale, ranges: &[&Range]) -> Self {
        let is_relative = scale.kind == ScoreKind::Relative;
        let gap = |worth: f64, best: f64| match is_relative {
            true if best > 0. => 1. - worth / best,
            true => 1.,
            false => best - worth,
        };
        // Shares near 0 differ little, although one may be ten times another.
        let stretch = |gap: f64| if is_relative { -(1. - gap).max(0.).ln() } else { gap };

        let (mut candidates, mut observations, mut bests) = (Vec::new(), Vec::new(), Vec::new());
        let mut only_fails = Vec::new();
        for (number, round) in rounds.iter().enumerate() {
            let worth = |candidate: &Candidate| {
                mean(round.trials(candidate).map(|(case, trial)| scale.worth(case, trial)))
            };
            let worths = Vec::from_iter(round.candidates.iter().filter_map(worth));
            bests.push(worths.iter().copied().fold(f64::MIN, f64::max));
            for (Candidate { settings, scores }, worth) in round.candidates.iter().zip(worths) {
                let candidate = candidates.iter().take_while(|&&other| other != settings).count();
                if candidate == candidates.len() {
                    candidates.push(settings);
                    only_fails.push(true);
                }
                only_fails[candidate] &= scores.iter().all(TrialScore::has_failed);
                observations.push(Observation {
                    point: point(settings, ranges),
                    candidate,
                    round: number,
                    trials: round.cases.len() as f64,
                    score: -gap(worth, bests[number]),
                });
            }
        }

        let mut sums = vec![(0., 0.); candidates.len()];
        for one in &observations {
            let (gaps, trials) = &mut sums[one.candidate];
            (*gaps, *trials) = (*gaps - one.score * one.trials, *trials + one.trials);
        }
        let gaps = Vec::from_iter(sums.into_iter().map(|(gaps, trials)| gaps / trials));
        let stretched =
            |(&gap, &fails): (_, &bool)| if fails { f64::INFINITY } else { stretch(gap) };
        let shrunk = shrink(gaps.iter().zip(&only_fails).map(stretched).collect());
        let best = bests.iter().copied().fold(f64::MIN, f64::max);
        for one in &mut observations {
            if gaps[one.candidate] > 0. {
                one.score *= shrunk[one.candidate] / gaps[one.candidate];
            }
            // The model finds out how much of this is the luck of the round's cases and seeds.
            let behind = stretch(gap(bests[one.round], best));
            one.score -= if behind.is_finite() { behind } else { 0. };
        }
        Self { candidates, only_fails, observations }
    }
}

pub(super) fn point(settings: &Settings, ranges: &[&Range]) -> Vec<f64> {
    let share = |range: &&Range| settings.get(&range.name).map_or(0.5, |value| range.share(value));
    ranges.iter().map(share).collect()
}

/// An endless gap becomes the knee. A deeper pit would scare the search away from its rim, where the
/// best setting often lies.
fn shrink(gaps: Vec<f64>) -> Vec<f64> {
    let mut sorted =
        Vec::from_iter(gaps.iter().copied().filter(|&gap| gap > 0. && gap.is_finite()));
    sorted.sort_by(f64::total_cmp);
    let knee = KNEE * sorted.get(sorted.len() / 2).unwrap_or(&1.);
    let bend = |gap: f64| if gap <= knee { gap } else { knee * (1. + (gap / knee).ln()) };
    gaps.into_iter().map(|gap| if gap.is_finite() { bend(gap) } else { knee }).collect()
}
