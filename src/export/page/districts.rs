//! The tables on a plan's page that have a row for each district or region.

use crate::export::Description;
use crate::export::html::{Html, element, glossary, join, row, table, text};
use crate::export::readable::{self, count, counted, number, places_for, share, signed};
use crate::export::wording::{CONVEX_HULL, POLSBY_POPPER, REOCK};

/// So many columns of sums and shares fit across a page.
const MOST_TALLIES: usize = 6;

/// A heading, and a cell for each district. A last one may be for the whole map.
pub(in crate::export) struct Column {
    heading: String,
    cells: Vec<String>,
    meaning: String,
}

impl Column {
    fn new(heading: &str, cells: impl Iterator<Item = String>, meaning: &str) -> Self {
        Self { heading: heading.into(), cells: cells.collect(), meaning: meaning.into() }
    }
}

/// The table of each district's population and deviation.
pub(in crate::export) fn populations(plan: &Description) -> Html {
    plan.by_district(&plan.population_columns())
}

impl Description<'_> {
    fn by_district(&self, columns: &[Column]) -> Html {
        let has_total = columns.iter().any(|column| column.cells.len() > self.plan.labels.len());
        let labels =
            self.plan.labels.iter().map(String::as_str).chain(has_total.then_some("Total"));
        let rows = labels.enumerate().map(|(at, label)| {
            row(label, columns.iter().map(|column| column.cells.get(at).map_or("", String::as_str)))
        });
        let headings =
            ["District"].into_iter().chain(columns.iter().map(|column| &*column.heading));
        let width = if columns.len() < 4 { " narrow" } else { "" };
        table(&format!("numbers{width}{}", if has_total { " total" } else { "" }), headings, rows)
    }

    fn population_columns(&self) -> Vec<Column> {
        let (each, districts) = (|| self.districts(), &self.measures.districts);
        let places = places_for(districts.iter().map(|own| own.ideal));
        let percent_places = readable::percent_places(self.measure("deviation").unwrap_or(0.));
        let people = each().map(|at| self.population(at));
        let total = people.clone().sum();
        let mut columns = vec![Column::new("Population", people.chain([total]).map(count), "")];
        let mut ideal = format!("the ideal of {}", number(self.measures.ideal, places));
        if self.map.seats.is_some() {
            let seats = districts.iter().map(|own| own.seats);
            let seats = seats.clone().chain([seats.sum()]);
            let ideals = districts.iter().map(|own| number(own.ideal, places));
            columns.insert(0, Column::new("Seats", seats.map(count), ""));
            columns.push(Column::new(
                "Ideal",
                ideals,
                "The district's share of all people, by its seats.",
            ));
            ideal = "its ideal".into();
        }
        let meaning = format!("How many people the district has above (+) or below (−) {ideal}.");
        let relative =
            each().map(|at| signed(100. * self.relative_deviation(at), percent_places) + "%");
        columns.extend([
            Column::new("Deviation", each().map(|at| signed(self.deviation(at), places)), &meaning),
            Column::new("Deviation, %", relative, "The same, as a percentage of the ideal."),
        ]);
        columns
    }

    pub(super) fn district_table(&self) -> Html {
        let mut columns = self.population_columns();
        let pieces = self.measures.districts.iter().map(|own| own.pieces.len().to_string());
        let meaning = "The separate parts that the district is in; a contiguous district has one.";
        columns.push(Column::new("Pieces", pieces, meaning));
        let scores: [(_, _, &dyn Fn(usize) -> Option<f64>); 3] = [
            ("Polsby–Popper", POLSBY_POPPER, &|at| self.measures.districts[at].polsby_popper),
            ("Reock", REOCK, &|at| Some(self.compactness[at]?.reock)),
            ("Convex hull", CONVEX_HULL, &|at| Some(self.compactness[at]?.convex_hull)),
        ];
        for (heading, meaning, score) in scores {
            if self.districts().any(|at| score(at).is_some()) {
                let cells =
                    self.districts().map(|at| score(at).map_or("–".into(), |own| number(own, 3)));
                columns.push(Column::new(heading, cells, &format!("This score {meaning}")));
            }
        }
        let terms = columns.iter().filter(|column| !column.meaning.is_empty());
        join([
            self.by_district(&columns),
            glossary(terms.map(|own| (&*own.heading, &*own.meaning))),
        ])
    }

    pub(super) fn tally_tables(&self) -> Html {
        let sums = self.tallies.sums.iter().map(|sum| sum_column(&sum.name, &sum.numbers));
        let shares = self.tallies.shares.iter().map(|[group, base]| {
            share_column(&format!("{} / {}", group.name, base.name), &group.numbers, &base.numbers)
        });
        let columns = Vec::from_iter(sums.chain(shares));
        let meaning = "Each column adds up an attribute of the map over the district; one with two \
                       names gives the first as a percentage of the second.";
        let meaning = columns.first().map(|_| element("p", meaning));
        meaning
            .into_iter()
            .chain(columns.chunks(MOST_TALLIES).map(|some| self.by_district(some)))
            .collect()
    }

    pub(super) fn vote_table(&self) -> Html {
        let Some([first, second]) = &self.tallies.votes else { return Html::default() };
        let contests = || first.numbers.iter().zip(&second.numbers);
        let both = Vec::from_iter(contests().map(|(first, second)| first + second));
        let leaders = contests().map(|(own, other)| match own.total_cmp(other) {
            std::cmp::Ordering::Greater => first.name.clone(),
            std::cmp::Ordering::Less => second.name.clone(),
            std::cmp::Ordering::Equal => "neither".into(),
        });
        let columns = [
            sum_column(&first.name, &first.numbers),
            sum_column(&second.name, &second.numbers),
            share_column(&format!("Share of {}", first.name), &first.numbers, &both),
            Column::new("Ahead", leaders, ""),
        ];
        let meaning = "These votes, added up in the plan's districts, are no forecast. A share is of \
                       these two sides' votes alone.";
        join([element("p", meaning), self.by_district(&columns)])
    }

    pub(super) fn split_tables(&self) -> Html {
        let layers = self.map.layers.iter().zip(&self.split_regions);
        Html::from_iter(layers.map(|(layer, split)| {
            let heading = element("h3", &format!("By {}", layer.layer));
            let all = counted(layer.names.len(), "region");
            if split.is_empty() {
                return join([heading, element("p", &format!("No region is split, of {all}."))]);
            }
            let rows = split.iter().map(|region| {
                let people = region.pieces.iter().map(|&(_, people)| people).sum();
                let pieces = region.pieces.iter().map(|&(at, own)| (&*self.plan.labels[at], own));
                join([row(region.name, [count(people)]), parts(pieces, people).inside("td")])
            });
            let pieces = split.iter().map(|region| region.pieces.len()).sum();
            let summary = format!(
                "{} of {all} {} split, into {}.",
                count(split.len() as u64),
                if split.len() == 1 { "is" } else { "are" },
                counted(pieces, "piece"),
            );
            let headings = ["Region", "Population", "Its districts, and its people in each"];
            join([heading, element("p", &summary), table("pieces", headings, rows)])
        }))
    }
}

/// Some districts, each with its people and their share of the `whole`.
pub(super) fn parts<'a>(parts: impl Iterator<Item = (&'a str, u64)>, whole: u64) -> Html {
    Html::from_iter(parts.map(|(label, people)| {
        let amount = format!(" {} ({}) ", count(people), share(people as f64, whole as f64));
        join([element("b", &format!("{label}:")), text(&amount)]).inside("span class=\"piece\"")
    }))
}

/// The numbers, and then their sum.
fn with_total(numbers: &[f64]) -> impl Iterator<Item = f64> {
    numbers.iter().copied().chain([numbers.iter().sum()])
}

fn sum_column(heading: &str, numbers: &[f64]) -> Column {
    let places = places_for(numbers.iter().copied());
    Column::new(heading, with_total(numbers).map(|own| number(own, places)), "")
}

fn share_column(heading: &str, parts: &[f64], wholes: &[f64]) -> Column {
    let shares = with_total(parts).zip(with_total(wholes)).map(|(part, whole)| share(part, whole));
    Column::new(heading, shares, "")
}
