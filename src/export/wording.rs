//! A plan's figures in plain words.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::Description;
use super::readable::{self, number, percent, signed};
use crate::map::Verdict;

/// A figure of a whole plan.
pub(super) struct Statement {
    pub title: String,
    pub value: String,
    /// One sentence.
    pub meaning: String,
}

pub(super) const POLSBY_POPPER: &str = "compares a district's area with that of a circle with the \
                                        same length of border, from near 0 up to 1 for a circle.";
pub(super) const REOCK: &str = "is the part of the smallest circle around a district that the \
                                district fills, from near 0 up to 1.";
pub(super) const CONVEX_HULL: &str = "is the part that a district fills of the shape that a rubber \
                                      band around it would make, from near 0 up to 1.";

/// The figures by their names in the JSON, in the order of a page. Any other comes last.
const ORDER: &str = "overall_range deviation ratio splits moved unlike majority polsby_popper \
                     least_polsby_popper reock convex_hull cut_edges perimeter seats_won \
                     efficiency_gap mean_median";

impl Description<'_> {
    /// Every figure of the whole plan.
    pub(super) fn statements(&self) -> Vec<Statement> {
        let mut measures =
            Vec::from_iter(self.review.measures.iter().map(|(n, v)| (&**n, v.to_f64())));
        let scores = Vec::from_iter(self.compactness.iter().flatten());
        if let count @ 1.. = scores.len() {
            let sums = [
                ("reock", scores.iter().map(|own| own.reock).sum::<f64>()),
                ("convex_hull", scores.iter().map(|own| own.convex_hull).sum()),
            ];
            measures.extend(sums.map(|(name, sum)| (name, sum / count as f64)));
        }
        measures.sort_by_key(|(name, _)| {
            ORDER.split(' ').take_while(|&own| name.split(':').next() != Some(own)).count()
        });
        // With one layer, its splits are all the splits.
        let has_layers = measures.iter().filter(|(name, _)| name.starts_with("splits:")).count();
        measures.retain(|&(name, _)| name != "splits" || has_layers != 1);
        measures.into_iter().map(|(name, value)| self.statement(name, value)).collect()
    }

    fn statement(&self, name: &str, value: f64) -> Statement {
        let say = |title: &str, value: String, meaning: &str| Statement {
            title: title.into(),
            value,
            meaning: meaning.into(),
        };
        let (whole, score) = (number(value, 0), number(value, 3));
        let of_people = format!("{whole} ({})", readable::share(value, self.total() as f64));
        let of_districts = format!("{whole} of {}", readable::count(self.plan.labels.len() as u64));
        let [first, second] = match &self.tallies.votes {
            Some(parties) => parties.each_ref().map(|party| &*party.name),
            None => [""; 2],
        };
        let sides = format!("above 0 favours {first}, and below 0 favours {second}.");
        match name.split_once(':').unwrap_or((name, "")) {
            ("overall_range", _) => say(
                "Overall range",
                percent(value),
                "The largest deviation above the ideal population plus the largest below it.",
            ),
            ("deviation", _) => say(
                "Largest deviation",
                percent(value),
                "How far the least equal district is from its ideal population.",
            ),
            ("ratio", _) => say(
                "Largest to smallest",
                number(value, readable::percent_places(value - 1.) + 2),
                "The population of the largest district divided by that of the smallest.",
            ),
            ("cut_edges", _) => say(
                "Cut edges",
                whole,
                "Pairs of neighbouring units that are in different districts; fewer means simpler borders.",
            ),
            ("perimeter", _) if self.map.has_shapes() => say(
                "Borders between districts",
                format!("{} km", number(value, 1)),
                "The length of all the lines that part one district from another.",
            ),
            ("perimeter", _) => say(
                "Borders between districts",
                number(value, if value < 1000. { 2 } else { 0 }),
                "The length of all the lines that part one district from another, in the map's own unit.",
            ),
            ("splits", "") if self.map.layers.len() > 1 => {
                say("Splits in all", whole, "The splits of every kind of region together.")
            }
            ("splits", layer) => say(
                &if layer.is_empty() { "Splits".into() } else { format!("Splits by {layer}") },
                whole,
                "A region that lies in two districts counts as one split, in three as two, and so on.",
            ),
            ("moved", _) => say(
                "People moved",
                of_people,
                "People whose district has another number or name than in the old plan.",
            ),
            ("unlike", _) => say(
                "Unlike the other plans",
                of_people,
                "People whose district differs from the most similar of the plans that it should be unlike.",
            ),
            ("polsby_popper", _) => {
                say("Polsby–Popper, average", score, &format!("This score {POLSBY_POPPER}"))
            }
            ("least_polsby_popper", _) => {
                say("Polsby–Popper, lowest", score, "The score of the least compact district.")
            }
            ("reock", _) => say("Reock, average", score, &format!("This score {REOCK}")),
            ("convex_hull", _) => {
                say("Convex hull, average", score, &format!("This score {CONVEX_HULL}"))
            }
            ("majority", share) => {
                let (pair, limit) = share.rsplit_once('@').unwrap_or((share, "half"));
                let (group, base) = pair.split_once('/').unwrap_or((pair, "its base"));
                let meaning = format!("Districts in which {group} is more than {limit} of {base}.");
                say(&format!("Districts over {limit} {pair}"), of_districts, &meaning)
            }
            ("seats_won", _) => say(
                &format!("Districts won by {first}"),
                of_districts,
                &format!("Districts in which {first} has more votes than {second}."),
            ),
            ("efficiency_gap", _) => say(
                "Efficiency gap",
                signed(100. * value, 2) + "%",
                &format!(
                    "The difference in the two sides' wasted votes (all of a loser's, and a winner's \
                     past half) as a share of all their votes; {sides}"
                ),
            ),
            ("mean_median", _) => say(
                "Mean–median difference",
                signed(100. * value, 2) + "%",
                &format!(
                    "The share of {first} in the middle district less its average share in all \
                     districts; {sides}"
                ),
            ),
            _ => say(&name.replace('_', " "), score, ""),
        }
    }

    /// What a rule asks, in a sentence.
    pub(super) fn demand(&self, rule: &Verdict) -> String {
        let Some((name, side, limit)) = &rule.limit else { return rule.asks.clone() };
        let Statement { title, value, .. } = self.statement(name, *limit);
        format!("{title}: at {side} {value}.")
    }

    /// How the plan breaks a rule, in a sentence.
    pub(super) fn breach(&self, rule: &Verdict) -> Option<String> {
        let breach = rule.breach.as_ref()?;
        let of_limit = rule.limit.as_ref().and_then(|(name, side, limit)| {
            let [own, limit] =
                [self.measure(name)?, *limit].map(|value| self.statement(name, value));
            // A near miss needs all its digits.
            (own.value != limit.value).then(|| {
                format!("{}: {}, but must be at {side} {}.", own.title, own.value, limit.value)
            })
        });
        of_limit.or_else(|| Some(sentence(breach)))
    }

    /// A district's people and deviation, in a few words.
    pub(super) fn title(&self, district: usize) -> String {
        let (label, off) = (&self.plan.labels[district], self.relative_deviation(district));
        let (people, places) = (self.population(district), readable::percent_places(off));
        format!("district {label}: {} ({}%)", readable::people(people), signed(100. * off, places))
    }
}

/// A grader's remark as a sentence, with its numbers of people grouped. Other digits may be ids.
fn sentence(remark: &str) -> String {
    static PEOPLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(\d+) ?people|\bfrom (\d+) to (\d+)").expect("the pattern is sound")
    });
    let remark = PEOPLE.replace_all(remark, |found: &Captures| {
        let grouped = |at: usize| number(found[at].parse().unwrap_or_default(), 0);
        match found.get(1) {
            Some(_) => format!("{} people", grouped(1)),
            None => format!("from {} to {}", grouped(2), grouped(3)),
        }
    });
    let mut letters = remark.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
