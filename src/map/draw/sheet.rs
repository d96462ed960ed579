//! A map with its insets, and all of them as one picture.

use std::fmt::Write;

use super::escape;
use super::panel::{FONT, INK, Panel};

/// The pixels between two panels.
const GAP: f64 = 16.;

const LINE_HEIGHT: f64 = 17.;

/// The room that a map may take, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub size: [f64; 2],
    /// That of the largest insets.
    pub inset_size: [f64; 2],
    /// Each needs a letter.
    pub most_insets: usize,
}

pub(crate) struct Sheet {
    /// The whole map, and then its insets.
    pub panels: Vec<Panel>,
    /// Sentences that say what the marks mean.
    pub key: Vec<String>,
}

impl Sheet {
    /// An SVG file with a `title`, every panel and the key. A large inset goes beside the map.
    pub fn svg(&self, title: &str) -> String {
        let column = self.panels[0].size[0];
        let is_wide = self.panels.get(1).is_some_and(|inset| inset.size[0] == column);
        let width = if is_wide { 2. * column + GAP } else { column };
        let mut marks = format!(
            "<text y=\"16\" font-size=\"18\" font-weight=\"bold\">{}</text>",
            escape(title)
        );
        let (mut x, mut y, mut bottom) = (0., 16. + GAP, 0f64);
        for Panel { size, marks: own, .. } in &self.panels {
            if x + size[0] > width {
                (x, y) = (0., bottom + GAP);
            }
            _ = write!(marks, "\n<g transform=\"translate({x} {y})\">{own}</g>");
            (x, bottom) = (x + size[0] + GAP, bottom.max(y + size[1]));
        }
        for sentence in &self.key {
            bottom += LINE_HEIGHT;
            _ = write!(
                marks,
                "\n<text y=\"{bottom}\" font-size=\"12\">{}</text>",
                escape(sentence)
            );
        }
        let [width, height] = [width, bottom].map(|side| side + 2. * GAP);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\"><title>{}</title>\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             <g {FONT} fill=\"{INK}\" transform=\"translate({GAP} {GAP})\">{marks}</g></svg>\n",
            escape(title)
        )
    }
}
