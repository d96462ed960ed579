//! Two runs: the verdict, and the cases that moved most with both runs' pictures side by side.

use std::path::PathBuf;

use super::html::{escape, figure, paragraphs, table};
use super::room::{Room, left_out};
use crate::config::Case;
use crate::pipeline::workbench::{
    self, Comparison, Explanation, Group, Pair, StoredBests, show_change, show_result,
};
use crate::pipeline::{Listener, status};
use crate::store::{RecordedCase, RecordedRun, RunFiles};
use crate::task::Figure;

/// So many of the cases that moved most are listed and drawn.
const MOST_CASES: usize = 8;

pub(crate) struct Compared<'a> {
    runs: [&'a RecordedRun; 2],
    comparison: Comparison<'a>,
    explanation: Option<Explanation>,
    /// For each case that is shown, both runs' pictures.
    pictures: Vec<[Vec<Figure>; 2]>,
}

impl<'a> Compared<'a> {
    /// None if the runs share no case.
    pub fn new(
        runs: [&'a RecordedRun; 2],
        cases: &[Case],
        bests: &StoredBests,
        files: &RunFiles,
        listener: &dyn Listener,
    ) -> Option<Self> {
        let comparison = workbench::compare(runs[0], runs[1], bests);
        let sides = moved(&comparison).flat_map(|pair| [(runs[0], pair.a), (runs[1], pair.b)]);
        let answers = Vec::from_iter(sides.map(|(run, side)| answer(cases, files, run, side)));
        let kept = Vec::from_iter(answers.iter().flatten().cloned());
        let mut drawn = status::draw(&kept, listener).into_iter();
        let mut each = answers.iter().map(|answer| match answer {
            Ok(_) => drawn.next().unwrap_or_default(),
            Err(why) => Vec::from_iter(why.map(|why| Figure::missing(why.into()))),
        });
        let pictures = std::iter::from_fn(|| Some([each.next()?, each.next()?])).collect();
        let explanation = comparison.explanation();
        (!comparison.cases.is_empty()).then_some(Self { runs, comparison, explanation, pictures })
    }

    pub(super) fn section(&self, room: &mut Room) -> String {
        let names @ [a, b] = &workbench::pair_names(self.runs);
        let differences = workbench::differences(self.runs[0], self.runs[1]);
        let shown = || moved(&self.comparison).zip(&self.pictures);
        let rows = shown().map(|(Pair { a, b, change, .. }, _)| {
            vec![a.case.clone(), show_result(a), show_result(b), show_change(*change)]
        });
        let all = format!("all {}", self.comparison.cases.len());
        let all = vec![all, String::new(), String::new(), show_change(self.comparison.change)];
        let listed = table(["case", a, b, "relative"], rows.chain([all]));
        let explained = self.explanation.as_ref().map(|explanation| {
            let heading = Group::heading(&explanation.feature);
            let groups = table(heading, explanation.groups.iter().map(Group::row));
            format!("<div>{groups}{}</div>", paragraphs(&(explanation.claim() + ".")))
        });
        let pairs = shown().map(|(pair, pictures)| Some(side_by_side(names, pair, pictures)));
        let pairs = room.keep(pairs);
        format!(
            "<h3>{title}</h3><div class=\"verdict\">{verdict}</div>\
             <div class=\"beside numbers\"><div>{listed}</div>{explained}</div>\n{cards}{note}",
            title = escape(&format!("{b} against {a}")),
            verdict = paragraphs(&self.comparison.verdict(names, &differences)),
            explained = explained.unwrap_or_default(),
            cards = String::from_iter(pairs.iter().flatten().map(String::as_str)),
            note = left_out(pairs.iter().filter(|pair| pair.is_none()).count(), "the pictures are"),
        )
    }
}

/// The cases that moved most. If all of those gained, the one that lost most follows them.
fn moved<'c, 'a>(comparison: &'c Comparison<'a>) -> impl Iterator<Item = &'c Pair<'a>> {
    let cases = &comparison.cases;
    let worst = cases.iter().position(|pair| pair.change < 0.).filter(|&at| at >= MOST_CASES);
    let most = cases.iter().take(MOST_CASES).filter(|pair| pair.change != 0.);
    most.chain(worst.map(|at| &cases[at]))
}

/// The file to draw or, if that needs saying, why there is none. A visualiser may show what is
/// wrong with an invalid answer; a task in Rust draws only valid ones.
fn answer<'c>(
    cases: &'c [Case],
    files: &RunFiles,
    run: &RecordedRun,
    attempt: &RecordedCase,
) -> Result<(&'c Case, PathBuf), Option<&'static str>> {
    let case = cases.iter().find(|case| case.name == attempt.case);
    let is_valid = attempt.score.is_some();
    let case = case.filter(|case| is_valid || case.solvers().are_programs()).ok_or(None)?;
    let file = files.answer(run, attempt).ok_or(is_valid.then_some("Its answer is not kept."))?;
    Ok((case, file))
}

/// Nothing, if there is no more to show than the table has.
fn side_by_side(names: &[String; 2], pair: &Pair, pictures: &[Vec<Figure>; 2]) -> String {
    let attempts = [pair.a, pair.b];
    let troubles = attempts.map(|attempt| {
        let message = &attempt.attempt.as_ref()?.message;
        (attempt.score.is_none() && !message.is_empty()).then_some(message)
    });
    if pictures.iter().all(Vec::is_empty) && troubles.iter().all(Option::is_none) {
        return String::new();
    }
    let side = |at: usize| {
        let trouble = troubles[at].map(|text| format!("<p class=\"bad\">{}</p>", escape(text)));
        format!(
            "<div><h4>{}</h4>{}{}</div>",
            escape(&format!("{}: {}", names[at], show_result(attempts[at]))),
            trouble.unwrap_or_default(),
            String::from_iter(pictures[at].iter().map(figure)),
        )
    };
    format!(
        "<article class=\"pair\"><h3>{} <span class=\"{}\">{}</span></h3>\
         <div class=\"sides\">{}{}</div></article>\n",
        escape(&pair.a.case),
        if pair.change < 0. { "bad" } else { "note" },
        show_change(pair.change),
        side(0),
        side(1),
    )
}
