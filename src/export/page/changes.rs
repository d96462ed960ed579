//! What a plan changes from the old one.

use std::cmp::Reverse;

use super::districts::parts;
use crate::export::Description;
use crate::export::description::people_by_pair;
use crate::export::html::{Html, element, join, row, table};
use crate::export::readable::{count, people, share};

impl Description<'_> {
    /// How many people move, the `maps` before and after, and where each district's people were.
    pub(super) fn changes(&self, maps: Html) -> Html {
        let (Some(old), Some(moved)) = (&self.map.old, self.measures.moved) else {
            return Html::default();
        };
        if moved == 0 {
            return element("p", "The plan moves nobody to another district.");
        }
        let amount = |moved: u64| {
            format!("{} ({})", people(moved), share(moved as f64, self.total() as f64))
        };
        let mut summary = format!("The plan moves {} to another district.", amount(moved));
        let matched = self.map.matching(&self.plan.districts, old).moved;
        if matched < moved {
            summary += &format!(
                " Some of that is only new numbering: with each district numbered as the old one \
                 that it is most like, it would move {}.",
                amount(matched)
            );
        }
        let origins = people_by_pair(self.map, &self.plan.districts, self.plan.labels.len(), old);
        let rows = origins.into_iter().enumerate().map(|(district, mut origins)| {
            origins.retain(|&(_, people)| people > 0);
            origins.sort_by_key(|&(_, people)| Reverse(people));
            let all = self.population(district);
            let rest = all - origins.iter().map(|&(_, people)| people).sum::<u64>();
            let origins = origins.iter().map(|&(old, people)| (&*self.map.labels[old], people));
            let origins = origins.chain((rest > 0).then_some(("None", rest)));
            join([row(&self.plan.labels[district], [count(all)]), parts(origins, all).inside("td")])
        });
        let headings = ["District", "Population", "The old districts that its people come from"];
        join([element("p", &summary), maps, table("pieces", headings, rows)])
    }
}
