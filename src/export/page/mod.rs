//! `plan.html`: one plan, for those who vote on it.

mod changes;
mod districts;
mod maps;

pub(super) use districts::populations;
pub(super) use maps::{HALF, Pictures, drawing, frame};

use super::html::{self, Html, element, join, row, section, table, text};
use super::readable::{self, counted, number};
use super::{Description, Hash, Provenance};

/// What a page says of itself.
pub(super) const LIMITS: &str = "ansmith counts what it is told to count. Whether a plan is lawful \
                                 is not for it to say.";

impl Description<'_> {
    /// The page, with the plan's `pictures` if it has any, and the hashes of the `written` files.
    pub(super) fn page(
        &self,
        title: &str,
        pictures: Option<Pictures>,
        provenance: &Provenance,
        written: &[(String, Hash)],
    ) -> Vec<u8> {
        let (map, before_and_after) =
            pictures.map(|own| (own.map, own.before_and_after)).unwrap_or_default();
        let body = join([
            element("h1", title),
            element("p class=\"lead\"", &self.lead()),
            self.verdict(),
            self.tiles(),
            map,
            section("The rules", self.rules()),
            section("The plan in figures", self.figures()),
            section("The districts", self.district_table()),
            section("Sums and shares", self.tally_tables()),
            section("Votes", self.vote_table()),
            section("Split regions", self.split_tables()),
            section("Changes from the old plan", self.changes(before_and_after)),
            provenance.section("How to make this plan again", written),
        ]);
        html::page(title, body)
    }

    fn lead(&self) -> String {
        let (districts, units) = (self.plan.labels.len(), self.map.graph.units());
        let people = readable::people(self.total());
        format!(
            "{} for {people}, drawn from {}",
            counted(districts, "district"),
            counted(units, "unit")
        )
    }

    /// Whether the rules hold, and how the others are broken.
    fn verdict(&self) -> Html {
        let (all, broken) = (self.review.rules.len(), self.breaches().count());
        let rules = format!("{} that it was checked against", counted(all, "rule"));
        if broken == 0 {
            return self.approval(&match all {
                1 => "Each district is in one piece.".into(),
                _ => format!("This plan keeps each of the {rules}."),
            });
        }
        let which = if all == 1 { String::new() } else { format!("{broken} of ") };
        let verdict =
            element("b", &format!("This plan is not valid: it breaks {which}the {rules}."));
        let breaches = self.breach_list();
        join([verdict.inside("p"), breaches]).inside("div class=\"verdict broken\"")
    }

    /// A `sentence` that says that no rule is broken. It is green only if populations were judged.
    pub(super) fn approval(&self, sentence: &str) -> Html {
        let (class, caveat) = match self.review.has_tolerance {
            true => ("verdict kept", ""),
            false => ("verdict", " No tolerance was set for the districts' populations."),
        };
        join([element("b", sentence), text(caveat)])
            .inside("p")
            .inside(&format!("div class=\"{class}\""))
    }

    pub(super) fn breach_list(&self) -> Html {
        let breaches = self.review.rules.iter().filter_map(|rule| self.breach(rule));
        Html::from_iter(breaches.map(|breach| element("li", &breach))).inside("ul")
    }

    /// The few figures that are asked for first.
    fn tiles(&self) -> Html {
        let each = if self.map.seats.is_some() { " for each seat" } else { "" };
        let mut tiles = vec![(number(self.measures.ideal, 0), format!("ideal population{each}"))];
        let range = self.measure("overall_range");
        tiles.extend(range.map(|range| (readable::percent(range), "overall range".into())));
        for (layer, split) in self.map.layers.iter().zip(&self.split_regions).take(2) {
            let [split, all] =
                [split.len(), layer.names.len()].map(|count| number(count as f64, 0));
            tiles.push((format!("{split} of {all}"), format!("regions split, by {}", layer.layer)));
        }
        let score = self.measure("polsby_popper");
        tiles.extend(score.map(|score| (number(score, 3), "average Polsby–Popper".into())));
        let moved = self.measure("moved").map(|moved| readable::share(moved, self.total() as f64));
        tiles.extend(moved.map(|moved| (moved, "of people moved".into())));
        let tiles =
            tiles.iter().map(|(value, name)| join([element("b", value), text(name)]).inside("div"));
        Html::from_iter(tiles.take(5)).inside("div class=\"tiles\"")
    }

    fn rules(&self) -> Html {
        let rows = self.review.rules.iter().map(|rule| {
            let (verdict, breach) = match self.breach(rule) {
                None => (element("td class=\"good\"", "✓ Holds"), Html::default()),
                Some(breach) => (
                    element("td class=\"bad\"", "✗ Broken"),
                    element("div class=\"note\"", &breach),
                ),
            };
            join([verdict, join([text(&self.demand(rule)), breach]).inside("td")])
        });
        join([table("rules", ["Result", "Rule"], rows), element("p class=\"note\"", LIMITS)])
    }

    fn figures(&self) -> Html {
        let rows =
            self.statements().into_iter().map(|own| row(&own.title, [own.value, own.meaning]));
        let units = "A unit is one of the areas that the plan is drawn from, such as a census block \
                     or a precinct.";
        join([
            table("figures", ["Figure", "Value", "What it means"], rows),
            element("p class=\"note\"", units),
        ])
    }
}
