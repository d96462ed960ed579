//! What is handed over of a plan: tables, dissolved shapes, a numbered map and a page to print.

mod comparison;
mod description;
mod html;
mod page;
mod provenance;
mod readable;
mod report;
mod shapes;
mod table;
mod wording;

use std::path::PathBuf;

pub(crate) use description::Description;
pub(crate) use provenance::{Hash, Provenance};
pub(crate) use report::figures;
use table::DistinctNames;

use crate::Fault;
use crate::map::draw::{Atlas, Drawing};
use crate::map::{Instance, Plan, PlanMeasures, Verdict};
use crate::task::Measures;

/// A map with the rules for its plans.
pub(crate) trait Rules: Sync {
    fn map(&self) -> &Instance;

    /// Judges any plan, however invalid.
    fn review(&self, plan: &Plan, measures: &PlanMeasures) -> Review;
}

/// What the rules make of a plan.
pub(crate) struct Review {
    pub rules: Vec<Verdict>,
    /// As in the JSON.
    pub measures: Measures,
    /// Whether any rule says how equal the populations must be.
    pub has_tolerance: bool,
}

/// A file to write, named from the export's folder.
pub(crate) struct File {
    pub name: PathBuf,
    pub contents: Vec<u8>,
}

const ASSIGNMENT: &str = "assignment.csv";
const TABLE: &str = "districts.csv";
const SPLITS: &str = "splits.csv";
const GEOJSON: &str = "districts.geojson";
const SHAPEFILE: &str = "districts.zip";
const MAP: &str = "map.svg";
const PAGE: &str = "plan.html";
const COMPARISON: &str = "plans.html";

/// What plans with these names are called, so that each can have a folder of its name.
pub(crate) fn distinct_names(names: impl Iterator<Item = String>) -> Vec<String> {
    const LONGEST: usize = 60;
    let mut taken = DistinctNames::after(&[COMPARISON]);
    let is_odd = |letter: char| !letter.is_alphanumeric() && !" -_.+".contains(letter);
    let plain = |name: String| Some(name.replace(is_odd, "_").trim_matches(['.', ' ']).to_string());
    let names =
        names.map(|name| plain(name).filter(|name| !name.is_empty()).unwrap_or("plan".into()));
    names.map(|name| taken.take(&name, LONGEST)).collect()
}

/// Every file that an export of plans with these `names` could have.
pub(crate) fn file_names(names: &[String]) -> Vec<PathBuf> {
    let own = [PAGE, MAP, ASSIGNMENT, TABLE, SPLITS, GEOJSON, SHAPEFILE];
    let all = names.iter().flat_map(|name| own.map(|file| folder(name, names).join(file)));
    (names.len() > 1).then(|| COMPARISON.into()).into_iter().chain(all).collect()
}

/// Where the files of the plan with this `name` go.
fn folder(name: &str, names: &[String]) -> PathBuf {
    if names.len() > 1 { name.into() } else { PathBuf::new() }
}

/// Some plans of one map.
pub(crate) struct Export<'a> {
    pub atlas: Option<&'a Atlas<'a>>,
    pub plans: &'a [Description<'a>],
    /// From [`distinct_names`].
    pub names: &'a [String],
    pub title: Option<&'a str>,
    pub provenance: &'a Provenance,
}

impl Export<'_> {
    pub fn files(&self) -> Result<Vec<File>, Fault> {
        let map = self.plans[0].map;
        let old = map.old_as_plan();
        let old = self.atlas.zip(old.as_ref()).map(|(atlas, old)| old_drawing(map, atlas, old));
        let mut drawings = Vec::new();
        for (atlas, plan) in self.plans.iter().filter_map(|plan| Some((self.atlas?, plan))) {
            drawings.push(page::drawing(plan, atlas, old.as_ref().or(drawings.first())));
        }
        let entries = self.plans.iter().zip(self.names).enumerate();
        let entries = Vec::from_iter(entries.map(|(at, (plan, name))| comparison::Entry {
            name,
            plan,
            drawing: drawings.get(at),
        }));
        let mut files = Vec::new();
        for entry in &entries {
            let folder = folder(entry.name, self.names);
            let own = self.files_of(entry, old.as_ref())?.into_iter();
            files.extend(own.map(|(name, contents)| File { name: folder.join(name), contents }));
        }
        if entries.len() > 1 {
            let title = self.title.unwrap_or("Districting plans compared");
            let contents = comparison::page(title, &entries, self.provenance);
            files.push(File { name: COMPARISON.into(), contents });
        }
        Ok(files)
    }

    fn files_of(
        &self,
        &comparison::Entry { name, plan, drawing }: &comparison::Entry,
        old: Option<&Drawing>,
    ) -> Result<Vec<(&'static str, Vec<u8>)>, Fault> {
        let title = match self.title {
            Some(title) if self.plans.len() == 1 => title.into(),
            title => format!("{}: {name}", title.unwrap_or("Districting plan")),
        };
        let (table, assignment) = (plan.table(), plan.map.assignment_table(plan.plan));
        let written = [(ASSIGNMENT.into(), Hash::of(&assignment))];
        let mut files =
            vec![(ASSIGNMENT, assignment), (TABLE, table.csv()), (SPLITS, plan.splits_csv())];
        if let Some(opening) = plan.map.geojson_opening() {
            let zip = shapes::zipped_shapefile(plan.map.wkt(), &table, &plan.dissolved)
                .map_err(|why| Fault::new(format!("{SHAPEFILE} cannot be made: {why}")))?;
            files.extend([
                (GEOJSON, shapes::geojson(&opening, &table, &plan.dissolved)),
                (SHAPEFILE, zip),
            ]);
        }
        let pictures = drawing.map(|drawing| {
            let sheet = drawing.sheet(page::frame(plan));
            files.push((MAP, sheet.svg(&title).into_bytes()));
            page::Pictures::new(&sheet, drawing, old)
        });
        files.push((PAGE, plan.page(&title, pictures, self.provenance, &written)));
        Ok(files)
    }
}

/// The `old` plan, with today's populations.
fn old_drawing<'a>(map: &Instance, atlas: &'a Atlas, old: &'a Plan) -> Drawing<'a> {
    let districts = map.measure(old).districts;
    let titles = old.labels.iter().zip(districts).map(|(label, district)| {
        format!("district {label}: {} today", readable::people(district.population))
    });
    atlas.draw(old, &atlas.dissolve(old), titles.collect(), None)
}
