//! The maps on a plan's page.

use crate::export::Description;
use crate::export::html::{Html, element, join, picture, section, text};
use crate::map::draw::{Atlas, Drawing, Frame, Sheet};

/// The map shares the first page with the title, and a large inset its page with small ones.
const PAGE: Frame = Frame { size: [680., 655.], inset_size: [680., 620.], most_insets: 24 };

/// Two go side by side.
pub(in crate::export) const HALF: Frame = Frame { size: [332., 380.], most_insets: 0, ..PAGE };

/// The room for a plan's map, under the list of the rules that it breaks.
pub(in crate::export) fn frame(plan: &Description) -> Frame {
    let [width, height] = PAGE.size;
    Frame { size: [width, height - 42. * plan.breaches().take(4).count() as f64], ..PAGE }
}

pub(in crate::export) struct Pictures {
    pub(super) map: Html,
    /// Empty if there is no old plan.
    pub(super) before_and_after: Html,
}

/// The plan's drawing, with colours `like` those of another.
pub(in crate::export) fn drawing<'a>(
    plan: &'a Description,
    atlas: &'a Atlas,
    like: Option<&Drawing>,
) -> Drawing<'a> {
    let titles = plan.districts().map(|district| plan.title(district));
    atlas.draw(plan.plan, &plan.dissolved, titles.collect(), like)
}

impl Pictures {
    /// The plan's `sheet`, and its `drawing` beside that of the `old` plan.
    pub fn new(sheet: &Sheet, drawing: &Drawing, old: Option<&Drawing>) -> Self {
        let insets = sheet.panels[1..].iter().zip('A'..);
        let insets =
            insets.map(|(inset, letter)| picture(inset, &format!("Inset {letter}")).inside("div"));
        let insets = Some(Html::from_iter(insets)).filter(|insets| !insets.is_empty());
        let whole = picture(&sheet.panels[0], "Map of the districts");
        let map = join([
            join([whole, element("figcaption", &sheet.key.join(" "))]).inside("figure"),
            section(
                "Closer views",
                insets.map(|own| own.inside("div class=\"pictures\"")).unwrap_or_default(),
            ),
        ]);
        let beside = |sheet: Sheet, name: &str, remark: &str| {
            let caption = join([element("b", name), text(remark)]).inside("figcaption");
            join([picture(&sheet.panels[0], name), caption]).inside("figure")
        };
        let before_and_after = old.map(|old| {
            let shading = "The dark areas change district.";
            let changes = drawing.with_changes_from(old).sheet(HALF);
            join([
                beside(old.sheet(HALF), "The old plan", ""),
                beside(changes, "This plan", shading),
            ])
            .inside("div class=\"pictures together\"")
        });
        Self { map, before_and_after: before_and_after.unwrap_or_default() }
    }
}
