//! A plan's figures for the report: its numbered map, the old plan's, and its deviations.

use super::html::{picture, row, table};
use super::page::{drawing, populations};
use super::readable::{counted, signed};
use super::{Description, Rules};
use crate::map::draw::{Atlas, Frame, Sheet, escape};
use crate::task::Figure;

/// The room that a case's card has.
const CARD: Frame = Frame { size: [528., 418.], inset_size: [528., 418.], most_insets: 4 };

/// With more districts than this, a bar stands for several, and there is no table of them.
const MOST_BARS: usize = 150;

/// The figures of any answer that can be read.
pub(crate) fn figures(rules: &dyn Rules, answer: &[u8]) -> Vec<Figure> {
    let map = rules.map();
    let Ok(plan) = map.read_plan(answer) else { return Vec::new() };
    let atlas = Atlas::of(map);
    let described = Description::new(rules, atlas.as_ref(), &plan);
    let mut figures = Vec::new();
    if let Some(atlas) = &atlas {
        let old = map.old_as_plan();
        let old = old.as_ref().map(|old| super::old_drawing(map, atlas, old));
        let name = format!("{}.", counted(plan.labels.len(), "district"));
        figures.extend(maps(drawing(&described, atlas, old.as_ref()).sheet(CARD), &name));
        let old = old.map(|old| old.sheet(Frame { most_insets: 0, ..CARD }));
        figures.extend(old.into_iter().flat_map(|sheet| maps(sheet, "The old plan.")));
    }
    let rows = described.statements().into_iter().map(|own| row(&own.title, [own.value]));
    figures
        .push(Figure::finished("The plan in figures.", table("plan", ["figure", "value"], rows)));
    if plan.labels.len() <= MOST_BARS {
        figures.push(Figure::finished("The districts.", populations(&described)));
    }
    figures.push(deviations(&described));
    figures
}

fn maps(Sheet { panels, key }: Sheet, name: &str) -> Vec<Figure> {
    let caption = [&[name.into()], &key[..]].concat().join(" ");
    let captions = [caption].into_iter().chain(('A'..).map(|letter| format!("Inset {letter}.")));
    panels
        .iter()
        .zip(captions)
        .map(|(own, caption)| Figure::finished(&caption, picture(own, &caption)))
        .collect()
}

fn deviations(plan: &Description) -> Figure {
    let count = plan.districts().len();
    let mut order = Vec::from_iter(plan.districts());
    order.sort_by(|&a, &b| plan.deviation(a).total_cmp(&plan.deviation(b)));
    let (least, most) = (plan.deviation(order[0]), plan.deviation(order[count - 1]));
    let y = |deviation: f64| 92. - 80. * deviation / most.max(-least).max(1.);
    let bars = count.min(MOST_BARS);
    let pitch = 258. / bars as f64;
    let mut marks = String::from_iter((0..bars).map(|bar| {
        let district = order[bar * (count - 1) / (bars - 1).max(1)];
        let (x, end, width) = (72. + pitch * bar as f64, y(plan.deviation(district)), pitch * 0.85);
        let (top, height) = (end.min(y(0.)), (end - y(0.)).abs().max(1.));
        format!(
            "<rect class=\"bar\" x=\"{x:.2}\" y=\"{top:.1}\" width=\"{width:.2}\" \
             height=\"{height:.1}\"><title>{}</title></rect>",
            escape(&plan.title(district))
        )
    }));
    let places = usize::from(most.max(-least) < 100. && most.fract() != 0.);
    for deviation in
        [least, 0., most].into_iter().filter(|&d| d == 0. || (y(d) - y(0.)).abs() > 11.)
    {
        let (y, text) = (y(deviation), signed(deviation, places));
        marks += &format!("<text x=\"68\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{text}</text>");
    }
    let some = if bars < count { format!(" {} of them are shown.", bars) } else { String::new() };
    Figure::new(
        format!("Deviations from the ideal, in people, least first.{some}"),
        [340., 184.],
        &marks,
    )
}
