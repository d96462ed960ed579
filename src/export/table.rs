//! The table of districts, and the other tables, for programs to read.

use std::collections::HashSet;

use serde_json::{Map, Value as Json};

use super::Description;
use crate::map::{Tally, harmless};

/// The heading of the column of labels.
pub(super) const DISTRICT: &str = "district";

/// The figures of each district.
pub(crate) struct Table<'a> {
    pub(super) labels: &'a [String],
    /// Whether every label is a plain number. Other programs want one type for a whole column.
    pub(super) has_numeric_labels: bool,
    /// No two headings are alike, in any letter case.
    pub(super) columns: Vec<Column>,
}

pub(super) struct Column {
    pub heading: String,
    pub cells: Vec<Option<f64>>,
}

impl Description<'_> {
    /// A score that the map does not allow has no column.
    pub fn table(&self) -> Table<'_> {
        let each =
            |figure: &dyn Fn(usize) -> Option<f64>| Vec::from_iter(self.districts().map(figure));
        let district = |at: usize| &self.measures.districts[at];
        let own = [
            ("population", each(&|at| Some(district(at).population as f64))),
            ("deviation", each(&|at| Some(self.deviation(at)))),
            ("pieces", each(&|at| Some(district(at).pieces.len() as f64))),
            ("polsby_popper", each(&|at| district(at).polsby_popper)),
            ("reock", each(&|at| Some(self.compactness[at]?.reock))),
            ("convex_hull", each(&|at| Some(self.compactness[at]?.convex_hull))),
        ];
        let own = own.into_iter().filter(|(_, cells)| cells.iter().any(Option::is_some));
        let sums = self.tallies.sums.iter();
        let sums =
            sums.map(|Tally { name, numbers }| (name.clone(), each(&|at| Some(numbers[at]))));
        let shares = self.tallies.shares.iter().map(|[group, base]| {
            let cells = each(&|at| Some(group.numbers[at] / base.numbers[at]));
            (format!("{}/{}", group.name, base.name), cells)
        });
        let mut names = DistinctNames::after(&[DISTRICT]);
        let all = own.map(|(name, cells)| (name.into(), cells)).chain(sums).chain(shares);
        let columns = all.map(|(name, cells)| Column {
            heading: names.take(&name, usize::MAX),
            cells: cells.into_iter().map(|cell| cell.and_then(tidy)).collect(),
        });
        let labels = &self.plan.labels;
        let is_plain =
            |label: &String| label.parse::<i32>().is_ok_and(|own| own.to_string() == *label);
        Table {
            labels,
            has_numeric_labels: labels.iter().all(is_plain),
            columns: columns.collect(),
        }
    }

    /// `splits.csv`
    pub(super) fn splits_csv(&self) -> Vec<u8> {
        let mut rows = vec![["layer", "region", DISTRICT, "population"].map(String::from).to_vec()];
        for (layer, regions) in self.map.layers.iter().zip(&self.split_regions) {
            for region in regions {
                rows.extend(region.pieces.iter().map(|&(district, people)| {
                    let texts = [&*layer.layer, region.name, &self.plan.labels[district]];
                    Vec::from_iter(texts.map(as_text).into_iter().chain([people.to_string()]))
                }));
            }
        }
        csv(rows)
    }
}

impl Table<'_> {
    /// `districts.csv`
    pub(super) fn csv(&self) -> Vec<u8> {
        let headings = self.columns.iter().map(|column| as_text(&column.heading));
        let rows = self.labels.iter().enumerate().map(|(at, label)| {
            let cell =
                |column: &Column| column.cells[at].map(|n| n.to_string()).unwrap_or_default();
            [as_text(label)].into_iter().chain(self.columns.iter().map(cell)).collect()
        });
        csv([[DISTRICT.into()].into_iter().chain(headings).collect()].into_iter().chain(rows))
    }

    /// The headings and values of a district.
    pub(super) fn row(&self, district: usize) -> impl Iterator<Item = (&str, Json)> {
        let label = &self.labels[district];
        let number = label.parse::<i32>().ok().filter(|_| self.has_numeric_labels);
        let cells = self.columns.iter().map(move |column| {
            let value = match column.cells[district] {
                Some(number) if column.is_whole() => Json::from(number as i64),
                cell => Json::from(cell),
            };
            (&*column.heading, value)
        });
        [(DISTRICT, number.map_or_else(|| Json::from(&**label), Json::from))]
            .into_iter()
            .chain(cells)
    }

    /// A line of text for each district, with the last `count` columns.
    pub fn lines(&self, count: usize) -> Vec<String> {
        let line = |(district, label)| {
            let cells = self.row(district).skip(1 + self.columns.len() - count);
            let cells = Vec::from_iter(cells.map(|(heading, value)| format!("{heading} {value}")));
            format!("district {label}: {}", cells.join(", "))
        };
        self.labels.iter().enumerate().map(line).collect()
    }

    /// An object for each district.
    pub fn json(&self) -> Json {
        let object = |at| Map::from_iter(self.row(at).map(|(key, value)| (key.into(), value)));
        (0..self.labels.len()).map(object).collect()
    }
}

impl Column {
    pub fn is_whole(&self) -> bool {
        self.cells.iter().flatten().all(|number| number.fract() == 0. && number.abs() < 1e17)
    }
}

/// A finite number, without the dust that arithmetic leaves past nine places.
fn tidy(number: f64) -> Option<f64> {
    let rounded: f64 = format!("{number:.9}").parse().ok()?;
    rounded.is_finite().then_some(rounded + 0.)
}

/// A cell that no spreadsheet will run.
fn as_text(cell: &str) -> String {
    harmless(cell).into_owned()
}

fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    rows.into_iter().for_each(|row| _ = table.write_record(row));
    table.into_inner().unwrap_or_default()
}

/// Gives out names that differ by more than letter case, as GDAL and some file systems need.
pub(crate) struct DistinctNames(HashSet<String>);

impl DistinctNames {
    pub fn after(taken: &[&str]) -> Self {
        Self(taken.iter().map(|name| name.to_lowercase()).collect())
    }

    /// The `wanted` name in so many letters at `most`. One that is taken ends in `_2`, or `_3`.
    pub fn take(&mut self, wanted: &str, most: usize) -> String {
        let endings = [String::new()].into_iter().chain((2..).map(|number| format!("_{number}")));
        let mut names = endings
            .map(|ending| String::from_iter(wanted.chars().take(most - ending.len())) + &ending);
        names.find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }
}
