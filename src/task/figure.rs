//! Pictures for the report.

/// A picture with its caption.
pub struct Figure {
    pub(crate) caption: String,
    pub(crate) svg: String,
}

impl Figure {
    /// A picture of this width and height. `marks` are SVG elements, and go into the page as
    /// they are: escape any text in them that comes from a file.
    pub fn new(caption: String, [width, height]: [f64; 2], marks: &str) -> Self {
        let label = html_escape::encode_double_quoted_attribute(&caption);
        let frame = format!("viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{label}\"");
        Self { svg: format!("<svg {frame}>{marks}</svg>"), caption }
    }

    /// A picture that another program has drawn. As an image, it can run no script.
    pub(crate) fn image(caption: String, address: &str) -> Self {
        let label = html_escape::encode_double_quoted_attribute(&caption);
        Self { svg: format!("<img src=\"{address}\" alt=\"{label}\">"), caption }
    }

    /// A picture with its own size, or a table in a `<div>`. The markup goes into the page as it is.
    pub(crate) fn finished(caption: &str, markup: impl ToString) -> Self {
        Self { svg: markup.to_string(), caption: caption.into() }
    }

    /// Whether it is a table. A task that gives any has its measures in one.
    pub(crate) fn is_table(&self) -> bool {
        self.svg.starts_with("<div")
    }

    /// No picture, and why.
    pub(crate) fn missing(caption: String) -> Self {
        Self { svg: String::new(), caption }
    }
}

/// The colour numbered `index`. Any two differ, the first few most, on light and dark ground.
pub(crate) fn colour(index: usize) -> String {
    const FIRST: [&str; 8] =
        ["#5b9bd5", "#f0a04b", "#62b879", "#e06c75", "#a585d0", "#e3cb55", "#56c2c0", "#b08968"];
    let later =
        || format!("hsl({:.2} 45% {}%)", index as f64 * 137.508 % 360., 50 + index % 3 * 10);
    FIRST.get(index).map_or_else(later, |&colour| colour.into())
}
