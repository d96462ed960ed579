//! The parts that the pages are made of. Whatever is a `&str` here is text, and is escaped.

use std::fmt::{self, Display};

use crate::map::draw::{Panel, escape};

/// A table of no more rows is printed on one page.
const MOST_UNBROKEN: usize = 20;

/// Markup, with all text in it escaped.
#[derive(Clone, Default)]
pub(super) struct Html(String);

impl Html {
    /// An element around this. `opening` is its name, with any attributes.
    pub fn inside(self, opening: &str) -> Self {
        let name = opening.split(' ').next().unwrap_or_default();
        Self(format!("<{opening}>{self}</{name}>"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

pub(super) fn text(text: &str) -> Html {
    Html(escape(text))
}

/// An element that holds only text.
pub(super) fn element(opening: &str, contents: &str) -> Html {
    text(contents).inside(opening)
}

pub(super) fn join<const N: usize>(parts: [Html; N]) -> Html {
    parts.into_iter().collect()
}

/// A section, or nothing if it would have nothing under its heading.
pub(super) fn section(heading: &str, body: Html) -> Html {
    if body.is_empty() { body } else { join([element("h2", heading), body]).inside("section") }
}

/// A table of this `class`. Each row is its cells.
pub(super) fn table<'a>(
    class: &str,
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Html>,
) -> Html {
    let headings =
        Html::from_iter(headings.into_iter().map(|own| element("th scope=\"col\"", own)));
    let rows = Vec::from_iter(rows.into_iter().map(|row| Html(row.inside("tr").0 + "\n")));
    let frame = if rows.len() <= MOST_UNBROKEN { "scroll together" } else { "scroll" };
    let rows = Html::from_iter(rows);
    let table = join([headings.inside("tr").inside("thead"), rows.inside("tbody")]);
    table.inside(&format!("table class=\"{class}\"")).inside(&format!("div class=\"{frame}\""))
}

/// The cells of a row that has a heading.
pub(super) fn row(heading: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Html {
    let cells = cells.into_iter().map(|cell| element("td", cell.as_ref()));
    join([element("th scope=\"row\"", heading), cells.collect()])
}

/// What some terms mean, in small type.
pub(super) fn glossary<'a>(terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> Html {
    let entry = |(term, meaning)| join([element("dt", term), element("dd", meaning)]).inside("div");
    Html::from_iter(terms.into_iter().map(entry)).inside("dl")
}

/// A panel of a map, at its own size, and what a screen reader should call it.
pub(super) fn picture(Panel { size: [width, height], marks, .. }: &Panel, name: &str) -> Html {
    Html(format!(
        "<svg width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         aria-label=\"{}\">{marks}</svg>",
        escape(name)
    ))
}

/// A whole page. It can load nothing and run nothing.
pub(super) fn page(title: &str, body: Html) -> Vec<u8> {
    // The title also stands at the foot of each printed page, as a string of CSS.
    let footer = String::from_iter(title.chars().take(80).map(|c| format!("\\{:06x}", c as u32)));
    let (title, style) = (escape(title), include_str!("style.css"));
    format!(include_str!("page.html"), title = title, style = style, footer = footer, body = body)
        .into_bytes()
}
