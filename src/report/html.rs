//! The pieces that every part of the page is made of.

use std::fmt::Write;

pub(super) use html_escape::encode_text as escape;

use crate::task::Figure;

pub(super) fn figure(Figure { caption, svg }: &Figure) -> String {
    format!("<figure>{svg}<figcaption>{}</figcaption></figure>", escape(caption))
}

/// Cells of plain text.
pub(super) fn cells(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().fold(String::new(), |mut html, text| {
        _ = write!(html, "<{tag}>{}</{tag}>", escape(text.as_ref()));
        html
    })
}

/// A table of plain text, whose first column names its rows.
pub(super) fn table(
    heading: impl IntoIterator<Item = impl AsRef<str>>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let row = |row: Vec<String>| {
        format!("<tr>{}{}</tr>\n", cells("th", row.first()), cells("td", row.iter().skip(1)))
    };
    format!(
        "<div class=\"scroll tall\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n",
        cells("th", heading),
        String::from_iter(rows.into_iter().map(row)),
    )
}

/// A paragraph for each line of plain text.
pub(super) fn paragraphs(text: &str) -> String {
    cells("p", text.lines())
}
