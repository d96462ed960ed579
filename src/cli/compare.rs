//! `ansmith compare`

use serde_json::json;

use super::recorded::{Recorded, split_config, warn};
use super::try_solvers::difference;
use super::{Status, Stop, Tasks, print, runs, summary};
use crate::config::settings::unknown;
use crate::pipeline::workbench::{
    self, Comparison, Explanation, Group, StoredBests, json_score, percent, show_change,
    show_result,
};
use crate::store::{RecordedRun, Score};

/// Of more cases that differ, only so many are listed.
const MOST_LISTED: usize = 10;

/// Compare two recorded runs case by case, and say whether the difference could be noise
#[derive(clap::Args)]
#[command(override_usage = "ansmith compare [OPTIONS] [CONFIG] [A] [B]")]
#[command(after_help = "Examples:
  ansmith compare contest.toml baseline cooler-start --by N
  ansmith compare contest.toml baseline:greedy baseline:anneal")]
pub(super) struct Compare {
    /// The job config [default: the only one]. It may be left out before A
    config: Option<String>,
    /// A run's label or number, or LABEL:SOLVER [default: the same solver's run before B]
    #[arg(value_name = "A")]
    a: Option<String>,
    /// The run that wins where it is better than A [default: the latest]
    #[arg(value_name = "B")]
    b: Option<String>,
    /// Only this solver's runs
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Group the cases by a feature of their inputs, or a [DATA] name of their logs
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// List every case that differs, and not just those that moved most
    #[arg(long)]
    all: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let words = Vec::from_iter([self.config, self.a, self.b].into_iter().flatten());
        let (config, [a, b]) = split_config(&words)?;
        let recorded = Recorded::read(tasks, config, self.solver.as_deref())?;
        let pair = match a {
            Some(a) => workbench::named_pair(&recorded.runs, a, b, &warn),
            None => workbench::latest_pair(&recorded.runs)
                .ok_or("there are no two runs to compare yet; `ansmith try` records one".into()),
        };
        let (runs @ [a, b], bests) = (pair.map_err(Stop::usage)?, &recorded.bests()?);
        let comparison = &workbench::compare(a, b, bests);
        if comparison.cases.is_empty() {
            return Err(Stop::usage("the two runs share no case whose input is still the same"));
        }
        let by = self.by.as_deref().map(|name| groups(comparison, name)).transpose()?;
        let (explanation, differences) = (comparison.explanation(), workbench::differences(a, b));
        if self.json {
            let mut json = as_json(runs, comparison, bests);
            (json["explanation"], json["differences"]) = (json!(explanation), json!(differences));
            if let Some((_, groups)) = by {
                json["groups"] = json!(groups);
            }
            return print::json(&json).map(|()| Status::Done);
        }
        let names = &workbench::pair_names(runs);
        let listed = if self.all { usize::MAX } else { MOST_LISTED };
        let mut parts = vec![case_table(names, comparison, bests, listed)];
        parts.extend(by.as_ref().map(|(name, groups)| group_table(name, groups)));
        parts.push(comparison.verdict(names, &differences));
        parts.extend(explanation.filter(|_| by.is_none()).as_ref().map(explain));
        print::result(&parts.join("\n\n")).map(|()| Status::Done)
    }
}

fn groups<'a>(comparison: &Comparison, name: &'a str) -> Result<(&'a str, Vec<Group>), Stop> {
    match comparison.features() {
        known if known.contains(name) => Ok((name, comparison.groups(name))),
        known if known.is_empty() => Err(Stop::usage(format!(
            "--by {name}: the cases have no features; name the first numbers of the inputs in the \
             config's `features`, or log lines such as `[DATA] {name} = 5`"
        ))),
        known => Err(Stop::usage(unknown("feature", name, known))),
    }
}

fn as_json(
    runs: [&RecordedRun; 2],
    comparison: &Comparison,
    bests: &StoredBests,
) -> serde_json::Value {
    let Comparison { wins, losses, left_out, other_checker, change, p_value, noise, cases } =
        comparison;
    let pairs = cases.iter().map(|pair| {
        let [a, b] = [pair.a, pair.b].map(|side| json_score(side.score.as_ref()));
        json!({ "case": pair.a.case, "a": a, "b": b, "change": pair.change })
    });
    let [a, b] = runs.map(|run| runs::as_json(run, &bests.summary(run)));
    json!({
        "a": a, "b": b, "wins": wins, "losses": losses, "ties": cases.len() - wins - losses,
        "left_out": left_out, "other_checker": other_checker, "change": change, "p_value": p_value,
        "noise": noise, "cases": Vec::from_iter(pairs),
    })
}

/// The first `listed` cases that differ, and the totals.
fn case_table(
    [a, b]: &[String; 2],
    comparison: &Comparison,
    bests: &StoredBests,
    listed: usize,
) -> String {
    let Comparison { wins, losses, change, cases, .. } = comparison;
    let heading = ["case", a, b, "change", "relative"].map(String::from).to_vec();
    let more = (wins + losses).saturating_sub(listed);
    let more = (more > 0).then(|| vec![format!("{more} more (--all)")]);
    let moved = cases.iter().filter(|pair| pair.change != 0.).take(listed).map(|pair| {
        let by = difference(pair.a.score.as_ref(), pair.b.score.as_ref());
        vec![
            pair.a.case.clone(),
            show_result(pair.a),
            show_result(pair.b),
            by,
            show_change(pair.change),
        ]
    });
    let sides = [0, 1].map(|side| Vec::from_iter(cases.iter().map(|pair| [pair.a, pair.b][side])));
    let totals = sides.each_ref().map(|side| workbench::total(side.iter().flat_map(|c| &c.score)));
    let [old, new] = totals.map(|total| total.map(Score::Number));
    let show = |total: &Option<Score>| total.as_ref().map_or("-".into(), Score::to_string);
    let by = difference(old.as_ref(), new.as_ref());
    let total = vec!["total".into(), show(&old), show(&new), by, show_change(*change)];
    let means =
        sides.map(|side| percent(workbench::mean(side.iter().filter_map(|c| bests.relative(c)))));
    let means = ["relative score".into()].into_iter().chain(means).collect();
    let rows = [heading].into_iter().chain(moved).chain(more).chain([total, means]);
    summary::table(rows.collect(), 1..5)
}

fn group_table(name: &str, groups: &[Group]) -> String {
    let rows = [Group::heading(name)].into_iter().chain(groups.iter().map(Group::row));
    summary::table(rows.collect(), 1..5)
}

fn explain(explanation: &Explanation) -> String {
    format!("{}:\n{}", explanation.claim(), group_table(&explanation.feature, &explanation.groups))
}
