//! The best value against search time.

use html_escape::encode_text as escape;

use crate::config::time;
use crate::pipeline::Outcome;
use crate::search::Value;
use crate::store::Improvement;
use crate::task::Figure;

const LEFT: f64 = 80.;
const RIGHT: f64 = 330.;
const TOP: f64 = 12.;
const BOTTOM: f64 = 172.;

/// What made an improvement: the method and, for an external task, the solver and its version.
pub(super) fn maker(step: &Improvement) -> String {
    match step.solver.as_ref().zip(step.version.as_ref()) {
        Some((solver, version)) if step.method == "solver" => format!("{solver} {version}"),
        Some((solver, version)) => format!("{solver} {version}, in {}", step.method),
        None => step.method.clone(),
    }
}

/// Gains come early and shrink fast, so time is on a logarithmic scale, and so is the distance
/// from the bound or, without one, from the best value. A case that has had no search time, as after
/// a `try`, has no chart.
pub(super) fn progress(outcome: &Outcome, history: &[Improvement]) -> Option<Figure> {
    let (first, last) = (history.first().filter(|_| outcome.seconds > 0.)?, history.last()?);
    let end = outcome.seconds.max(last.seconds).max(0.002);
    let start = first.seconds.clamp(0.001, end / 2.);
    let x = |seconds: f64| LEFT + (RIGHT - LEFT) * (seconds.max(start) / start).log(end / start);

    let aim = outcome.bound.as_ref().unwrap_or(&last.value);
    let distance = |value: &Value| Value(&value.0 - &aim.0).to_f64().abs();
    let distances = history.iter().map(|step| distance(&step.value));
    let unit = distances.filter(|&distance| distance > 0.).reduce(f64::min).unwrap_or(1.);
    let stretch = |value: &Value| (distance(value) / unit).ln_1p();
    let (near, far) = if first.value < *aim { (TOP, BOTTOM) } else { (BOTTOM, TOP) };
    let y = |value: &Value| match stretch(value) / stretch(&first.value) {
        share if share.is_finite() => near + (far - near) * share,
        _ => (TOP + BOTTOM) / 2.,
    };

    let mut marks = String::new();
    let mut labelled: Vec<f64> = Vec::new();
    for value in
        [&last.value, aim, &first.value].into_iter().chain(history.iter().map(|s| &s.value))
    {
        let (y, room) = (y(value), if labelled.len() < 2 { 12. } else { 36. });
        if labelled.iter().all(|other| (other - y).abs() >= room) {
            labelled.push(y);
            let label = Some(value.to_string()).filter(|label| label.len() <= 11);
            let label = label.unwrap_or_else(|| format!("{:.5e}", value.to_f64()));
            marks += &format!(
                "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>\
                 <text x=\"75\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{label}</text>"
            );
        }
    }
    for (seconds, anchor) in [(start, "start"), ((start * end).sqrt(), "middle"), (end, "end")] {
        let label =
            if seconds < 0.1 { format!("{:.1} ms", seconds * 1e3) } else { time::show(seconds) };
        marks += &format!(
            "<text x=\"{:.1}\" y=\"192\" text-anchor=\"{anchor}\">{label}</text>",
            x(seconds)
        );
    }
    if outcome.bound.is_some() {
        marks += &format!("<path class=\"bound\" d=\"M{LEFT} {:.1}H{RIGHT}\"/>", y(aim));
    }
    let steps = history.iter().map(|step| format!("H{:.1}V{:.1}", x(step.seconds), y(&step.value)));
    let (steps, from) = (String::from_iter(steps), (x(first.seconds), y(&first.value)));
    marks += &format!("<path class=\"line\" d=\"M{:.1} {:.1}{steps}H{RIGHT}\"/>", from.0, from.1);
    marks.extend(history.iter().map(|step @ Improvement { seconds, value, .. }| {
        let (x, y, time, method) = (x(*seconds), y(value), time::show(*seconds), maker(step));
        let method = escape(&method);
        format!(
            "<circle class=\"dot\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.2\">\
             <title>{value} after {time}: {method}</title></circle>"
        )
    }));
    let bound = if outcome.bound.is_some() { " The dashed line is the bound." } else { "" };
    let caption = format!("Best value against search time, on logarithmic scales.{bound}");
    Some(Figure::new(caption, [340., 198.], &marks))
}
