//! `ansmith pack`

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::flags::Threads;
use super::progress::Progress;
use super::recorded::config_or_only;
use super::{Status, Stop, Tasks, cases, print};
use crate::Fault;
use crate::config::Overrides;
use crate::pipeline::status::best_answers;

/// Grade every answer again and write the zip to hand in
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith pack configs/sports.toml -o sports.zip")]
pub(super) struct Pack {
    /// The job config [default: the only one]
    config: Option<PathBuf>,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
}

impl Pack {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        let config = &config_or_only(self.config.clone())?;
        let configs = std::slice::from_ref(config);
        tasks.check_output(configs, &self.output)?;
        let jobs = tasks.jobs(configs, &Overrides::default(), &[])?;
        let nothing = |cause| Stop::Failed(Fault::at(config, format!("nothing to pack: {cause}")));
        let mut cases = cases(&jobs);
        cases.retain(|case| !case.practice);
        if cases.is_empty() {
            return Err(nothing("every case is marked `practice`"));
        }
        let mut names = HashMap::new();
        for case in &cases {
            if case.pack_name.contains("{number}") {
                let cause = format!("{} has no digits for `pack_name`'s {{number}}", case.name);
                return Err(Stop::Refused(Fault::at(config, cause)));
            }
            if let Some(other) = names.insert(&case.pack_name, &case.name) {
                let cause =
                    format!("{other} and {} would both be packed as {}", case.name, case.pack_name);
                return Err(Stop::Refused(Fault::at(config, cause)));
            }
        }
        Threads::default().start();
        let surveyed = best_answers(&cases, &Progress::new()).map_err(Stop::Failed)?;
        let mut files = Vec::new();
        for (case, (outcome, answer)) in cases.iter().zip(&surveyed) {
            match answer {
                Some(answer) => files.push((&*case.pack_name, answer.answer())),
                None => {
                    let reason = outcome.reason.as_deref().unwrap_or_default();
                    print::message(&format!(
                        "error: {} is missing from the zip: {reason}",
                        case.label()
                    ));
                }
            }
        }
        if files.is_empty() {
            return Err(nothing("no case has a valid answer"));
        }
        let zip = zip(&files).map_err(|error| Stop::Failed(Fault::at(&self.output, error)))?;
        print::to(Some(&self.output), &zip)?;
        let (packed, all) = (files.len(), cases.len());
        print::message(&format!("{}: {packed} of {all} answers", self.output.display()));
        Ok(if packed == all { Status::Done } else { Status::Bad })
    }
}

/// Dates and modes are fixed, so that the same answers give the same bytes.
fn zip(files: &[(&str, &[u8])]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, answer) in files {
        zip.start_file(name, options.unix_permissions(0o644))?;
        zip.write_all(answer)?;
    }
    Ok(zip.finish()?.into_inner())
}
