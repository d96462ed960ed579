//! One view of a plan as SVG: districts, lines, numbers, the frames of insets and a scale bar.

use std::f64::consts::PI;
use std::fmt::Write;

use super::label::{SMALLEST, Spot};
use super::lines::{STEPS, path};
use super::view::{Bounds, View, common, contains, sides, spanning};
use super::{Drawing, escape};
use crate::map::shapes::Point;

pub(super) const INK: &str = "#1c2128";
pub(super) const FONT: &str = "font-family=\"Helvetica,Arial,'Liberation Sans',sans-serif\"";

/// The strip under the map, with the inset's name and the scale bar.
const FOOT: f64 = 30.;

/// How the borders of each layer of regions look: in a word, and as attributes.
pub(super) const REGION_LINES: [(&str, &str); 3] = [
    ("Grey", r##"stroke="#30363d" stroke-opacity=".5" stroke-width="6""##),
    ("White", r##"stroke="#fff" stroke-width="11""##),
    ("Red", r##"stroke="#a40e26" stroke-opacity=".6" stroke-width="6""##),
];

const KM_IN_A_MILE: f64 = 1.609_344;

/// A picture that stands alone.
pub(crate) struct Panel {
    /// In pixels.
    pub size: [f64; 2],
    pub marks: String,
    /// The districts whose numbers it has.
    pub(super) numbered: Vec<usize>,
}

impl Drawing<'_> {
    /// What `view` shows, with a frame for each of the `insets`.
    pub(super) fn panel(
        &self,
        view: &View,
        letter: Option<char>,
        insets: &[(char, View)],
    ) -> Panel {
        let [width, height] = view.size;
        let (numbers, mut taken, numbered) = self.numbers(view);
        let frames = insets.iter().map(|(letter, inset)| frame(*letter, inset, view, &mut taken));
        let (frames, tags): (String, String) = frames.unzip();
        let mut marks = format!(
            "<g {FONT} fill=\"{INK}\"><rect width=\"{width}\" height=\"{}\" fill=\"#fff\"/>\
             <svg width=\"{width}\" height=\"{height}\">{}{frames}{tags}{numbers}</svg>",
            height + FOOT,
            self.shapes(view),
        );
        if let Some(letter) = letter {
            _ = write!(
                marks,
                "<path d=\"M.5 .5H{}V{}H.5z\" fill=\"none\" stroke=\"{INK}\"/>\
                 <text y=\"{}\" font-size=\"13\" font-weight=\"bold\">Inset {letter}</text>",
                width - 0.5,
                height - 0.5,
                height + 17.
            );
        }
        if self.atlas.map.has_shapes() {
            marks += &scale_bar(view, if letter.is_some() { 64. } else { 8. });
        }
        Panel { size: [width, height + FOOT], marks: marks + "</g>", numbered }
    }

    fn shapes(&self, view: &View) -> String {
        // The borders of many districts, or in a small picture, would hide them.
        let border =
            if view.size[0] * view.size[1] > 3000. * self.areas.len() as f64 { 1.1 } else { 0.8 };
        let mut marks = format!(
            "<g class=\"shapes\" transform=\"scale({})\" fill=\"none\" fill-rule=\"evenodd\" \
             stroke=\"{INK}\" stroke-width=\"{:.0}\" stroke-linejoin=\"round\">",
            1. / STEPS,
            border * STEPS
        );
        // Under shading, the colours recede.
        let pale = if self.shaded.is_empty() { "" } else { " fill-opacity=\".45\"" };
        let mut borders = String::new();
        for area in self.areas.iter().filter(|area| common(area.bounds, view.bounds()).is_some()) {
            let outline = path(&area.rings, view);
            _ = write!(
                marks,
                "<path class=\"area\" fill=\"{}\"{pale} stroke=\"none\" d=\"{outline}\">\
                 <title>{}</title></path>",
                area.colour.code(),
                escape(&area.title)
            );
            borders += &outline;
        }
        let mut overlay = |class: &str, path: String, look: &str| {
            if !path.is_empty() {
                _ = write!(
                    marks,
                    "<path class=\"{class}\" {look} pointer-events=\"none\" d=\"{path}\"/>"
                );
            }
        };
        overlay("unassigned", path(&self.unassigned, view), "fill=\"#59636e\" stroke=\"none\"");
        overlay(
            "shaded",
            path(&self.shaded, view),
            "fill=\"#7a1f4d\" fill-opacity=\".8\" stroke=\"none\"",
        );
        for ((_, rings), (_, look)) in self.atlas.regions.iter().zip(REGION_LINES).rev() {
            overlay("regions", path(rings, view), look);
        }
        overlay("borders", borders, "");
        overlay("links", path(&self.links, view), "stroke-dasharray=\"30 20\"");
        marks + "</g>"
    }

    /// The numbers that fit, the boxes that they take, and their districts.
    fn numbers(&self, view: &View) -> (String, Vec<Bounds>, Vec<usize>) {
        let largest = if self.areas.len() <= 30 && view.size[0] > 400. { 18. } else { 13. };
        let (mut texts, mut boxes, mut numbered) = (String::new(), Vec::new(), Vec::new());
        for (district, area) in self.areas.iter().enumerate() {
            let label = &area.label;
            let fits = |spot: &Spot| spot.room * view.zoom >= SMALLEST;
            let spot = label.spot.filter(fits).and_then(|_| label.spot_in(view.bounds()));
            let Some(spot) = spot.filter(fits) else { continue };
            let size = (0.8 * spot.room * view.zoom).clamp(SMALLEST, largest).floor();
            let [x, y] = view.pixel(label.centred(spot, size / view.zoom, view.bounds()));
            _ = write!(
                texts,
                "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{size}\">{}</text>",
                y + 0.35 * size,
                escape(&label.text)
            );
            boxes.push(spanning([x, y], label.reach.map(|reach| reach * size)));
            numbered.push(district);
        }
        let group = format!(
            "<g class=\"numbers\" font-weight=\"bold\" text-anchor=\"middle\" stroke=\"#fff\" \
             stroke-opacity=\".85\" stroke-width=\"2.4\" stroke-linejoin=\"round\" \
             paint-order=\"stroke\" pointer-events=\"none\">{texts}</g>"
        );
        (group, boxes, numbered)
    }
}

/// The frame of an `inset` in `view`, and its letter, put where that hides least of what is `taken`.
fn frame(letter: char, inset: &View, view: &View, taken: &mut Vec<Bounds>) -> (String, String) {
    const TAG: f64 = 7.5;
    let ([x, y], gain) = (view.pixel(inset.centre), inset.zoom / view.zoom);
    let reach = inset.size.map(|side| (side / 2. / gain).max(3.));
    let [[left, top], [right, bottom]] = spanning([x, y], reach);
    // Along the frame, outside it first, then at its corners, and then a little way off.
    let parts = [0., 1., 0.25, 0.75, 0.5];
    let has_room = reach[0].min(reach[1]) > 4. * TAG;
    let places = [TAG].into_iter().chain(has_room.then_some(-TAG)).flat_map(|out| {
        parts.into_iter().flat_map(move |part| {
            let between = |from: f64, to: f64| from + TAG + part * (to - from - 2. * TAG);
            let (x, y) = (between(left, right), between(top, bottom));
            [[x, top - out], [x, bottom + out], [left - out, y], [right + out, y]]
        })
    });
    let corners = [left - TAG, right + TAG].map(|x| [[x, top - TAG], [x, bottom + TAG]]);
    let further = (0..48).map(|turn| {
        let (out, (sine, cosine)) =
            (TAG * f64::from(2 + turn / 24), (f64::from(turn) * PI / 12.).sin_cos());
        let stretch = 1. / sine.abs().max(cosine.abs());
        [x + (reach[0] + out) * cosine * stretch, y + (reach[1] + out) * sine * stretch]
    });
    let places = places.chain(corners.into_iter().flatten()).chain(further);
    let hidden = |&centre: &Point| {
        let overlap = |other| {
            common(spanning(centre, [TAG; 2]), other)
                .map_or(0., |both| sides(both)[0] * sides(both)[1])
        };
        taken.iter().copied().map(overlap).sum::<f64>()
    };
    let places =
        places.filter(|&centre| contains([[0.; 2], view.size], spanning(centre, [TAG; 2])));
    let [tag_x, tag_y] = places.min_by(|a, b| hidden(a).total_cmp(&hidden(b))).unwrap_or([x, y]);
    taken.push(spanning([tag_x, tag_y], [TAG; 2]));
    let outline = format!("M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z");
    let lines = format!(
        "<g fill=\"none\" pointer-events=\"none\">\
         <path d=\"{outline}\" stroke=\"#fff\" stroke-width=\"3\"/>\
         <path d=\"{outline}\" stroke=\"{INK}\" stroke-width=\"1.4\"/></g>"
    );
    let tag = format!(
        "<g class=\"inset\"><rect x=\"{:.1}\" y=\"{:.1}\" width=\"{side}\" height=\"{side}\"/>\
         <text x=\"{tag_x:.1}\" y=\"{:.1}\" fill=\"#fff\" font-size=\"11\" font-weight=\"bold\" \
         text-anchor=\"middle\">{letter}</text></g>",
        tag_x - TAG,
        tag_y - TAG,
        tag_y + 4.,
        side = 2. * TAG,
    );
    (lines, tag)
}

/// A round number of km above a line, and of miles below it, from `left` on.
fn scale_bar(view: &View, left: f64) -> String {
    let (most_km, y) = ((view.size[0] * 0.4).min(150.) / view.zoom, view.size[1] + 15.5);
    let units = [
        ([("km", 1.), ("m", 0.001)], -1.),
        ([("mi", KM_IN_A_MILE), ("ft", KM_IN_A_MILE / 5280.)], 1.),
    ];
    let bars = units.map(|([large, small], way)| {
        let (unit, km) = if most_km >= large.1 { large } else { small };
        let amount = round_below(most_km / km);
        let length = amount * km * view.zoom;
        format!(
            "<path d=\"M{left} {}V{y}h{length:.1}v{}\" fill=\"none\" stroke=\"{INK}\"/>\
             <text x=\"{:.1}\" y=\"{}\" font-size=\"10\">{} {unit}</text>",
            y + 6. * way,
            6. * way,
            left + length + 3.,
            y + 3.5 + 7. * way,
            amount as f32,
        )
    });
    format!("<g class=\"scale\">{}</g>", bars.concat())
}

/// The largest of 1, 2 or 5 times a power of ten that is at most `limit`.
fn round_below(limit: f64) -> f64 {
    let power = 10f64.powf(limit.log10().floor());
    [5., 2.].into_iter().map(|digit| digit * power).find(|&round| round <= limit).unwrap_or(power)
}
