//! `ansmith export`

mod folder;

use std::path::{Path, PathBuf};

use self::folder::Folder;
use super::flags::{self, Threads};
use super::progress::Progress;
use super::task_flags::TaskFlags;
use super::{Status, Stop, Tasks, print};
use crate::Fault;
use crate::config::{Case, Overrides, time};
use crate::export::{self, Description, Hash, Provenance, Rules};
use crate::map::draw::Atlas;
use crate::os::{Contents, threads};
use crate::pipeline;
use crate::task::{Options, Problem, Task};

/// The tasks whose flags it takes.
pub(super) const TASKS: [&str; 2] = ["districts", "disparity"];

/// Write what is handed over of a plan: tables, shapes, a map and a page to print
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ansmith export districts iowa.zip plan.csv --population TOTPOP -o handover
  ansmith export districts iowa.zip CD ours.csv --population TOTPOP --tolerance 0.5% -o hearing
  ansmith export configs/districts.toml sample -o handover")]
pub(super) struct Export {
    /// A config (*.toml), or `districts` or `disparity`
    #[arg(value_name = "TASK")]
    source: PathBuf,
    /// The map; with a config, the name of a case
    #[arg(value_name = "MAP")]
    input: PathBuf,
    /// Each plan: a file, or an attribute of the map [default with a config: the case's answer]
    #[arg(value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The heading of the page and the map
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Replace the files of an earlier export
    #[arg(long)]
    force: bool,
}

/// A map, and the plans to describe.
struct Request<'a> {
    task: &'a dyn Task,
    map: &'a Path,
    options: Options,
    plans: &'a [PathBuf],
    config: Option<&'a Path>,
    provenance: Provenance,
}

impl Export {
    pub fn run(self, tasks: &Tasks, given: TaskFlags) -> Result<Status, Stop> {
        if self.output == Path::new("-") {
            return Err(Stop::usage("-o names a folder, so it cannot be standard output"));
        }
        Threads::default().start();
        let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        let command = Vec::from_iter(["ansmith".into()].into_iter().chain(words));
        let mut provenance = Provenance { command, ..Provenance::default() };
        if !flags::is_config(&self.source) {
            let task = tasks.named(&self.source.to_string_lossy())?;
            if self.plans.is_empty() {
                return Err(Stop::usage("name a plan after the map: a file, or an attribute"));
            }
            let options = given.options(task, &tasks.0, [None, None])?;
            let (map, plans) = (&*self.input, &self.plans[..]);
            return self.export(Request { task, map, options, plans, config: None, provenance });
        }
        let jobs = tasks.jobs(std::slice::from_ref(&self.source), &Overrides::default(), &[])?;
        let case =
            jobs[0].case(&self.input).map_err(|why| Stop::Refused(Fault::at(&self.source, why)))?;
        let options = given.over(case, &tasks.0)?;
        let mut plans = &self.plans[..];
        if plans.is_empty() {
            if !case.output.exists() {
                let cause =
                    format!("{} has no answer yet; `ansmith run` searches for one", case.label());
                return Err(Stop::Failed(Fault::at(&self.source, cause)));
            }
            plans = std::slice::from_ref(&case.output);
            provenance.search = Some(search_of(case));
        }
        let (task, config) = (case.task(), Some(&*self.source));
        self.export(Request { task, map: &case.input, options, plans, config, provenance })
    }

    fn export(&self, request: Request) -> Result<Status, Stop> {
        let Request { task, map, mut options, plans, config, mut provenance } = request;
        if [map]
            .into_iter()
            .chain(plans.iter().map(|plan| &**plan))
            .filter(|own| *own == "-")
            .count()
            > 1
        {
            return Err(Stop::usage("only one of the map and the plans can be standard input"));
        }
        let names = export::distinct_names(plans.iter().map(|plan| plan_name(plan)));
        let folder = Folder::check(&self.output, &export::file_names(&names), self.force)?;
        options.only_describes = true;
        let mut inputs = Vec::from_iter(config.into_iter().chain([map]).map(PathBuf::from));
        let problem = &*pipeline::load(task, map, &options, &Progress::new(), |text, notes| {
            inputs.extend(notes.files.iter().map(|(path, _)| path.clone()));
            // A pipe cannot be read again.
            if !map.is_file() {
                provenance.add_file(map, Hash::of(text));
            }
        })
        .map_err(Stop::Refused)?;
        let rules = problem.private().rules().ok_or_else(|| {
            Stop::usage(format!(
                "only districts and disparity have plans to export, not {}",
                task.name()
            ))
        })?;
        folder.spare(&[&inputs[..], plans].concat())?;
        inputs.retain(|path| path.is_file());
        let hash = |path: &PathBuf| Contents::open(path).map(|bytes| Hash::of(&bytes));
        let (hashes, atlas) =
            rayon::join(|| threads::map(inputs.iter().collect(), hash), || Atlas::of(rules.map()));
        for (path, hash) in inputs.iter().zip(hashes) {
            provenance.add_file(path, hash.map_err(|why| Stop::Refused(Fault::at(path, why)))?);
        }
        let read = plans.iter().map(|name| read_plan(problem, rules, name, &mut provenance));
        let read = read.collect::<Result<Vec<_>, _>>()?;

        let (atlas, title) = (atlas.as_ref(), self.title.as_deref());
        let described =
            Vec::from_iter(read.iter().map(|plan| Description::new(rules, atlas, plan)));
        let all = export::Export {
            atlas,
            plans: &described,
            names: &names,
            title,
            provenance: &provenance,
        };
        let files = all.files().map_err(Stop::Failed)?;
        folder.write(&files).map_err(Stop::Failed)?;
        if rules.map().has_shapes() && rules.map().wkt().is_none() {
            print::message(
                "warning: the map's coordinate system is not known in full, so the shapefile has no .prj",
            );
        }
        let paths = files.iter().map(|file| self.output.join(&file.name).display().to_string());
        print::result(&Vec::from_iter(paths).join("\n"))?;
        let mut status = Status::Done;
        for (name, plan) in plans.iter().zip(&described) {
            for breach in plan.breaches() {
                print::message(&format!("invalid: {}", Fault::at(name, breach)));
                status = Status::Bad;
            }
        }
        Ok(status)
    }
}

/// A plan's file without its ending, or its attribute.
fn plan_name(plan: &Path) -> String {
    if plan.is_file() || plan == "-" {
        flags::case_name(plan)
    } else {
        plan.to_string_lossy().into()
    }
}

fn read_plan(
    problem: &dyn Problem,
    rules: &dyn Rules,
    name: &Path,
    provenance: &mut Provenance,
) -> Result<crate::map::Plan, Stop> {
    let answer = flags::answer(problem, name)?;
    if name.exists() || name == "-" {
        provenance.add_file(name, Hash::of(&answer));
    }
    for remark in rules.map().remarks(&answer) {
        print::message(&format!("warning: {}", Fault::at(name, remark)));
    }
    rules.map().read_any_plan(&answer).map_err(|why| Stop::Refused(Fault::at(name, why)))
}

/// The command that searches for a case's answer, and a sentence about it.
fn search_of(case: &Case) -> (Vec<String>, String) {
    let (config, name) = (case.config.to_string_lossy(), glob::Pattern::escape(&case.name));
    let about = format!(
        "The plan is the best that is stored for the case {} of {config}. The command below searches \
         for one, with the seed {}, for {}. A search against the clock may end with another plan, so \
         the record of this one is the file assignment.csv.",
        case.name,
        case.seed,
        time::show(case.time.as_secs_f64()),
    );
    (["ansmith", "run", &config, "--only", &name].map(String::from).to_vec(), about)
}
