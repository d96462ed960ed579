//! `plans.html`: several plans side by side.

use super::html::{self, Html, element, glossary, join, picture, row, section, table, text};
use super::page::{HALF, LIMITS};
use super::readable::{count, counted, people, share};
use super::{Description, Provenance};
use crate::map::draw::Drawing;

/// A plan among others.
pub(super) struct Entry<'a> {
    /// Also that of its folder.
    pub name: &'a str,
    pub plan: &'a Description<'a>,
    pub drawing: Option<&'a Drawing<'a>>,
}

pub(super) fn page(title: &str, entries: &[Entry], provenance: &Provenance) -> Vec<u8> {
    let everyone = people(entries[0].plan.total());
    let lead =
        format!("{} for {everyone}. Each has a page of its own.", counted(entries.len(), "plan"));
    let body = join([
        element("h1", title),
        element("p class=\"lead\"", &lead),
        breaches(entries),
        section("The maps", maps(entries)),
        section("The plans in figures", figures(entries)),
        section("How much the plans differ", differences(entries)).inside("div class=\"together\""),
        provenance.section("How to make this comparison again", &[]),
    ]);
    html::page(title, body)
}

/// A plan's name, which leads to its page. Nothing in the name of a folder needs escaping.
fn link(entry: &Entry) -> Html {
    element(&format!("a href=\"./{}/plan.html\"", entry.name), entry.name)
}

fn names<'a>(entries: &'a [Entry]) -> impl Iterator<Item = &'a str> {
    ["Plan"].into_iter().chain(entries.iter().map(|entry| entry.name))
}

fn breaches(entries: &[Entry]) -> Html {
    let invalid = entries.iter().filter(|entry| entry.plan.breaches().next().is_some());
    let lists = Html::from_iter(invalid.map(|entry| {
        join([
            join([link(entry), text(" is not valid.")]).inside("b").inside("p"),
            entry.plan.breach_list(),
        ])
    }));
    match lists.is_empty() {
        true => {
            entries[0].plan.approval("Every plan keeps all the rules that it was checked against.")
        }
        false => lists.inside("div class=\"verdict broken\""),
    }
}

fn figures(entries: &[Entry]) -> Html {
    let statements = Vec::from_iter(entries.iter().map(|entry| entry.plan.statements()));
    // A plan may lack a figure that the others have.
    let all = statements.iter().max_by_key(|own| own.len()).map_or(&[][..], Vec::as_slice);
    let verdicts = entries.iter().map(|entry| match entry.plan.breaches().count() {
        0 => element("td class=\"good\"", "✓ All hold"),
        broken => element("td class=\"bad\"", &format!("✗ {broken} broken")),
    });
    let leading = [
        join([element("th scope=\"row\"", "Rules"), verdicts.collect()]),
        row("Districts", entries.iter().map(|entry| count(entry.plan.districts().len() as u64))),
    ];
    let rows = all.iter().map(|figure| {
        let found = statements.iter().map(|own| own.iter().find(|own| own.title == figure.title));
        row(&figure.title, found.map(|own| own.map_or("–", |own| &own.value)))
    });
    join([
        table("numbers", names(entries), leading.into_iter().chain(rows)),
        glossary(all.iter().map(|figure| (&*figure.title, &*figure.meaning))),
        element("p class=\"note\"", LIMITS),
    ])
}

fn maps(entries: &[Entry]) -> Html {
    let figures = Html::from_iter(entries.iter().filter_map(|entry| {
        let map = picture(&entry.drawing?.sheet(HALF).panels[0], entry.name);
        Some(join([link(entry).inside("b").inside("figcaption"), map]).inside("figure"))
    }));
    let remark = "Districts that are alike have the same colour where they can. Each plan's own page \
                  has a larger map, with its key and the numbers that do not fit here.";
    match figures.is_empty() {
        true => figures,
        false => {
            join([figures.inside("div class=\"pictures\""), element("p class=\"note\"", remark)])
        }
    }
}

fn differences(entries: &[Entry]) -> Html {
    let rows = entries.iter().map(|Entry { name, plan, .. }| {
        let cells = entries.iter().map(|other| {
            let differ = plan.map.matching(&plan.plan.districts, &other.plan.plan.districts).moved;
            match other.name == *name {
                true => "–".into(),
                false => {
                    format!("{} ({})", count(differ), share(differ as f64, plan.total() as f64))
                }
            }
        });
        row(name, cells)
    });
    let meaning = "The people who are in another district in one plan than in the other, once the \
                   districts are paired so that the fewest are. How they are numbered does not count.";
    join([element("p", meaning), table("numbers", names(entries), rows)])
}
