//! Turns an `<svg>` element of a page into a document of its own.
//!
//! In a page it follows HTML's lax rules: no namespaces, names in any case, `&nbsp;`, attributes
//! without quotes, elements left open. An image must be well-formed XML, or a browser shows nothing.
//! So the element is read by HTML's rules, once through, and written again.

use std::collections::HashMap;
use std::sync::LazyLock;

use html_escape::{encode_double_quoted_attribute_to_string, encode_text, encode_text_to_string};
use html5gum::{StartTag, Token, Tokenizer};
use regex_lite::{Captures, Regex};

const ROOT_NAMESPACES: &str =
    r#" xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;

/// The names of SVG's elements and attributes that are not all in lower case.
const MIXED_CASE: &str = "animateMotion animateTransform attributeName attributeType \
    baseFrequency baseProfile calcMode clipPath clipPathUnits diffuseConstant edgeMode feBlend \
    feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting \
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR \
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight \
    feSpecularLighting feSpotLight feTile feTurbulence filterUnits foreignObject \
    gradientTransform gradientUnits kernelMatrix kernelUnitLength keyPoints keySplines keyTimes \
    lengthAdjust limitingConeAngle linearGradient markerHeight markerUnits markerWidth \
    maskContentUnits maskUnits numOctaves pathLength patternContentUnits patternTransform \
    patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha preserveAspectRatio primitiveUnits \
    radialGradient refX refY repeatCount repeatDur requiredExtensions requiredFeatures \
    specularConstant specularExponent spreadMethod startOffset stdDeviation stitchTiles \
    surfaceScale systemLanguage tableValues targetX targetY textLength textPath viewBox \
    xChannelSelector yChannelSelector zoomAndPan";

/// HTML's elements that have no end tag. They can stand in a `<foreignObject>`.
const VOID: [&str; 7] = ["br", "col", "hr", "img", "input", "meta", "wbr"];

/// The first whole `<svg>` element of a page or of a program's output.
pub(super) fn first_in(text: &str) -> Option<String> {
    let text = without_cdata(&text[start(text)?..]);
    let mut writer = Writer::default();
    for Ok(token) in Tokenizer::new(&*text) {
        match token {
            Token::StartTag(tag) => writer.start(&tag),
            Token::EndTag(tag) => writer.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => {
                encode_text_to_string(String::from_utf8_lossy(&text), &mut writer.xml);
            }
            _ => continue,
        }
        if writer.open.is_empty() {
            writer.xml.retain(is_allowed_in_xml);
            return Some(writer.xml);
        }
    }
    None
}

/// Where the first `<svg>` outside comments and scripts begins or, with none, the first of all.
fn start(text: &str) -> Option<usize> {
    const TAG: &str = r"<svg[\s/>]";
    let search = |pattern: &str| {
        let pattern = Regex::new(&format!("(?is){pattern}")).ok()?;
        pattern.captures_iter(text).find_map(|found| Some(found.get(1)?.start()))
    };
    search(&format!(r"<!--.*?(?:-->|$)|<script[\s>].*?(?:</script|$)|({TAG})"))
        .or_else(|| search(&format!("({TAG})")))
}

/// The tokenizer takes a CDATA section for a comment, so it gets the same as plain text.
fn without_cdata(text: &str) -> std::borrow::Cow<'_, str> {
    match text.contains("<![CDATA[").then(|| Regex::new(r"(?s)<!\[CDATA\[(.*?)(?:\]\]>|$)")) {
        Some(Ok(section)) => {
            section.replace_all(text, |found: &Captures| encode_text(&found[1]).into_owned())
        }
        _ => text.into(),
    }
}

fn is_allowed_in_xml(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

#[derive(Default)]
struct Writer {
    xml: String,
    /// The names of the open elements in lower case, each with whether it holds HTML.
    open: Vec<(String, bool)>,
    /// How many of each name are open, so that a stray end tag costs no search.
    counts: HashMap<String, usize>,
}

impl Writer {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let is_html = name != "svg" && self.open.last().is_some_and(|&(_, holds_html)| holds_html);
        self.xml.extend(["<", element_name(&name)]);
        self.xml += match &*name {
            "svg" if self.open.is_empty() => ROOT_NAMESPACES,
            "svg" => r#" xmlns="http://www.w3.org/2000/svg""#,
            _ if is_html => r#" xmlns="http://www.w3.org/1999/xhtml""#,
            _ => "",
        };
        for (key, value) in &tag.attributes {
            let key = String::from_utf8_lossy(key);
            let local = key.strip_prefix("xlink:").or(key.strip_prefix("xml:")).unwrap_or(&key);
            if is_plain_name(local) && key != "xmlns" {
                self.xml.extend([" ", svg_case(&key), "=\""]);
                let value = String::from_utf8_lossy(value);
                encode_double_quoted_attribute_to_string(value, &mut self.xml);
                self.xml += "\"";
            }
        }
        if tag.self_closing || VOID.contains(&&*name) {
            self.xml += "/>";
        } else {
            self.xml += ">";
            *self.counts.entry(name.clone()).or_default() += 1;
            let holds_html = is_html || name == "foreignobject";
            self.open.push((name, holds_html));
        }
    }

    /// Closes the innermost element called `name`, and all that were left open inside it.
    fn end(&mut self, name: &str) {
        if self.counts.get(name).is_none_or(|&count| count == 0) {
            return;
        }
        while let Some((last, _)) = self.open.pop() {
            self.xml.extend(["</", element_name(&last), ">"]);
            self.counts.entry(last.clone()).and_modify(|count| *count -= 1);
            if last == name {
                break;
            }
        }
    }
}

/// An element of another namespace, such as an editor's notes, draws nothing in a page either.
fn element_name(name: &str) -> &str {
    if is_plain_name(name) { svg_case(name) } else { "metadata" }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn svg_case(name: &str) -> &str {
    static NAMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        MIXED_CASE.split(' ').map(|name| (name.to_ascii_lowercase(), name)).collect()
    });
    NAMES.get(name).copied().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const INNER: &str = r#"<svg xmlns="http://www.w3.org/2000/svg""#;

    /// What follows the root's namespaces.
    fn rest(page: &str) -> Option<String> {
        first_in(page)
            .map(|svg| svg.strip_prefix(&format!("<svg{ROOT_NAMESPACES}")).unwrap().into())
    }

    #[test]
    fn the_first_whole_svg_is_cut_out() {
        for (page, expected) in [
            (
                "<html><svg id='a'><svg></svg></svg><svg></svg>",
                &*format!(" id=\"a\">{INNER}></svg></svg>"),
            ),
            ("<svg><svg/></svg>", &format!(">{INNER}/></svg>")),
            ("if a<b\n<svg/>", "/>"),
            (
                "<!-- <svg id=a></svg> --><script>'<svg>'</script><svgs><SVG id=b></SVG >",
                " id=\"b\"></svg>",
            ),
            ("<script>page = '<svg></svg>'</script>", "></svg>"),
            ("<svg id='</svg>'><!-- </svg> -- <svg> --></svg>", " id=\"&lt;/svg&gt;\"></svg>"),
        ] {
            assert_eq!(rest(page).as_deref(), Some(expected), "{page}");
        }
        assert_eq!(rest("Score = 5\n<svg><svg></svg>"), None);
    }

    #[test]
    fn what_a_page_allows_becomes_xml() {
        let html = r#"xmlns="http://www.w3.org/1999/xhtml""#;
        for (inside, expected) in [
            ("<use xlink:href=#a />", "<use xlink:href=\"#a\"/>"),
            (
                "<text>a&nbsp;b & c < d&times;\u{1}&#2;</text>",
                "<text>a\u{A0}b &amp; c &lt; d×</text>",
            ),
            (
                "<g hidden X=1 x=2 @click=f ink:label='a\"'><rect></g></i>",
                "<g hidden=\"\" x=\"1\"><rect></rect></g>",
            ),
            (
                "<clippath VIEWBOX='0 0 1 1'></clipPath>",
                "<clipPath viewBox=\"0 0 1 1\"></clipPath>",
            ),
            ("<style><![CDATA[g > a{}&]]></style>", "<style>g &gt; a{}&amp;</style>"),
            ("<rdf:RDF xmlns:rdf='r'>a</rdf:RDF><?x y?>", "<metadata>a</metadata>"),
            (
                "<foreignObject><p>a<br>b</foreignObject>",
                &format!("<foreignObject><p {html}>a<br {html}/>b</p></foreignObject>"),
            ),
        ] {
            let page = format!("<svg xmlns='http://www.w3.org/2000/svg'>{inside}</svg>");
            assert_eq!(rest(&page), Some(format!(">{expected}</svg>")), "{inside}");
        }
    }

    /// Work that grew with the square of these would not end.
    #[test]
    fn many_inner_deep_and_stray_elements_are_read_once_each() {
        let count = 100_000;
        let page = ["<svg></svg>", "<g>", "</b>"].map(|part| part.repeat(count)).concat();
        let svg = first_in(&format!("<svg>{page}</svg>")).unwrap();
        assert_eq!(
            [svg.matches("</svg>").count(), svg.matches("</g>").count()],
            [count + 1, count]
        );
    }
}
