//! A tuning: its verdict, each candidate's score against each parameter, and the list of them.

use indexmap::IndexSet;

use super::html::{escape, figure, paragraphs, table};
use super::room::{Room, left_out};
use crate::pipeline::tune::{CandidateSummary, TuningResult};
use crate::pipeline::workbench::show_settings;
use crate::search::number;
use crate::task::Figure;

const LEFT: f64 = 80.;
const RIGHT: f64 = 320.;
const TOP: f64 = 12.;
const BOTTOM: f64 = 162.;

/// The axis of scores covers this share of the candidates, so that a few bad ones do not flatten
/// the rest. Those lie in a row this far below it.
const COVERED: f64 = 0.85;
const BELOW: f64 = 12.;

/// The line of the trend has so many points, each the mean of at least so many candidates.
const TREND: (usize, usize) = (7, 3);

/// More choices than this would overprint their names.
const MOST_NAMED: usize = 6;

pub(super) fn sections(tunings: &[(Option<&str>, TuningResult)], room: &mut Room) -> String {
    let sections = room.keep(tunings.iter().map(|(case, result)| Some(section(*case, result))));
    let note = left_out(sections.iter().filter(|one| one.is_none()).count(), "the tuning is");
    String::from_iter(sections.into_iter().flatten()) + &note
}

fn section(case: Option<&str>, result: &TuningResult) -> String {
    let plots = result.current.keys().filter_map(|name| plot(result, name));
    let (heading, rows) = result.candidate_table(usize::MAX);
    format!(
        "<h3>{title}</h3><div class=\"verdict\">{verdict}</div><div class=\"figures plots\">{plots}</div>\
         <p class=\"note\">Each dot is a candidate, larger with more trials and red if any failed. \
         The green ring is the winner, and the square the settings that were current. The line \
         joins the means of neighbours, and dots below the grid are off the scale. {order}</p><div class=\"short\">{table}</div>\n",
        title = escape(&format!(
            "Last tuning{}, with the winner {}",
            case.map(|case| format!(" of {case}")).unwrap_or_default(),
            show_settings(&result.winner)
        )),
        verdict = paragraphs(&result.verdict()),
        plots = String::from_iter(plots.map(|plot| figure(&plot))),
        order = escape(TuningResult::ORDER),
        table = table(heading, rows),
    )
}

/// Better is up.
fn plot(result: &TuningResult, name: &str) -> Option<Figure> {
    let values = result.candidates.iter().map(|one| one.settings.get(name));
    let Axis { shares, labels, is_by_ratios } = Axis::new(&values.collect::<Option<Vec<_>>>()?);
    let mut scores = Vec::from_iter(result.candidates.iter().map(|one| one.score));
    scores.sort_by(|a, b| if result.greater_is_better { b.total_cmp(a) } else { a.total_cmp(b) });
    let (best, worst) = (*scores.first()?, *scores.last()?);
    let covered = scores[(scores.len() as f64 * COVERED) as usize];
    let least = if covered == best { worst } else { covered };
    let x = |share: f64| LEFT + (RIGHT - LEFT) * share;
    let y = |score: f64| match (best - score) / (best - least) {
        _ if best == least => TOP,
        share if share > 1. + 1e-9 => BOTTOM + BELOW,
        share => TOP + (BOTTOM - TOP) * share,
    };

    let mut marks = String::new();
    for score in [best, best.midpoint(least), least] {
        let (y, label) = (y(score), result.score.show(score));
        marks += &format!(
            "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>\
             <text x=\"72\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{label}</text>"
        );
    }
    for (share, label) in labels {
        let (x, label) = (x(share), escape(&label));
        marks += &format!("<text x=\"{x:.1}\" y=\"194\" text-anchor=\"middle\">{label}</text>");
    }
    let trend = trend(&result.candidates, &shares).into_iter();
    let trend =
        Vec::from_iter(trend.map(|(share, score)| format!("{:.1},{:.1}", x(share), y(score))));
    marks += &format!("<polyline class=\"line\" points=\"{}\"/>", trend.join(" "));
    let most_trials = result.candidates.iter().map(|one| one.trials).max()? as f64;
    // The best come last, and so lie on top.
    for (one, share) in result.candidates.iter().zip(shares).rev() {
        let CandidateSummary { settings, trials, failed, score } = one;
        let (x, y) = (x(share), y(*score));
        let radius = 2. + 2. * (*trials as f64 / most_trials).sqrt();
        let class = if *failed > 0 { "candidate failed" } else { "candidate" };
        let (all, score) = (show_settings(settings), result.score.show(*score));
        marks += &format!(
            "<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\">\
             <title>{}: {score} in {trials} trials</title></circle>",
            escape(&all)
        );
        if *settings == result.current {
            marks +=
                &format!("<path class=\"current\" d=\"M{:.1} {:.1}h12v12h-12z\"/>", x - 6., y - 6.);
        }
        if *settings == result.winner {
            marks += &format!("<circle class=\"winner\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"7\"/>");
        }
    }
    let scale = if is_by_ratios { ", on a logarithmic scale" } else { "" };
    let caption = format!("The {} against {name}{scale}.", result.score.name());
    Some(Figure::new(caption, [340., 200.], &marks))
}

/// The mean place and score of each group of neighbours, in which every trial counts alike.
fn trend(candidates: &[CandidateSummary], shares: &[f64]) -> Vec<(f64, f64)> {
    let mut sorted = Vec::from_iter(shares.iter().zip(candidates));
    sorted.sort_by(|a, b| a.0.total_cmp(b.0));
    let groups = TREND.0.min(sorted.len() / TREND.1);
    let means = (0..groups).map(|at| {
        let group = &sorted[at * sorted.len() / groups..(at + 1) * sorted.len() / groups];
        let trials = group.iter().map(|(_, one)| one.trials as f64).sum::<f64>();
        group.iter().fold((0., 0.), |(place, score), &(share, one)| {
            let weight = one.trials as f64 / trials;
            (place + weight * share, score + weight * one.score)
        })
    });
    means.collect()
}

/// Where a parameter's values lie, as shares of the plot's width.
struct Axis {
    shares: Vec<f64>,
    labels: Vec<(f64, String)>,
    is_by_ratios: bool,
}

impl Axis {
    fn new(values: &[&toml::Value]) -> Self {
        match values.iter().map(|value| number(value)).collect::<Option<Vec<_>>>() {
            Some(numbers) => Self::of_numbers(&numbers),
            None => Self::of_choices(values),
        }
    }

    fn of_numbers(numbers: &[f64]) -> Self {
        let least = numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let most = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // By ratios if the values are spread more evenly so.
        let below = |middle: f64| numbers.iter().filter(|&&number| number < middle).count();
        let is_by_ratios =
            least > 0. && most > 10. * least && below((least * most).sqrt()) * 5 >= numbers.len();
        let share = |number: f64| match is_by_ratios {
            _ if least == most => 0.5,
            true => (number / least).log(most / least),
            false => (number - least) / (most - least),
        };
        let middle = if is_by_ratios { (least * most).sqrt() } else { least.midpoint(most) };
        let middle = format!("{middle:.1e}").parse().unwrap_or(middle);
        let labels = [least, middle, most].map(|number| (share(number), number.to_string()));
        let is_clear =
            |(at, (share, _)): &(usize, (f64, String))| *at != 1 || (0.25..0.75).contains(share);
        let labels =
            labels.into_iter().enumerate().filter(is_clear).map(|(_, label)| label).collect();
        Self { shares: numbers.iter().map(|&number| share(number)).collect(), labels, is_by_ratios }
    }

    fn of_choices(values: &[&toml::Value]) -> Self {
        let name = |value: &&toml::Value| value.as_str().map_or(value.to_string(), String::from);
        let mut names = IndexSet::<_>::from_iter(values.iter().map(name));
        names.sort();
        let share = |place: usize| (place as f64 + 0.5) / names.len() as f64;
        let shares = values.iter().filter_map(|value| names.get_index_of(&name(value))).map(share);
        let named = names.iter().enumerate().step_by(names.len().div_ceil(MOST_NAMED));
        let letters = 40 / names.len().min(MOST_NAMED);
        let labels =
            named.map(|(place, name)| (share(place), name.chars().take(letters).collect()));
        Self { shares: shares.collect(), labels: labels.collect(), is_by_ratios: false }
    }
}
