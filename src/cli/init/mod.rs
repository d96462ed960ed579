//! `ansmith init`

#[cfg(feature = "built-in")]
mod rust_project;

use std::path::{Path, PathBuf};

use super::generate::DEFAULT_SEED;
use super::{Status, Stop, Tasks, print};
use crate::task::Task;
use crate::tasks::external;

/// Make a working folder with commented configs, the samples and a practice map; overwrite nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ansmith init demo && cd demo && ansmith run
  ansmith init contest --external && cd contest && ansmith try
  ansmith init party --rust && cd party && cargo run --release -- run")]
pub(super) struct Init {
    /// The folder, which may exist already
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A small task with a solver and a checker that are programs, to make your own from
    #[arg(long)]
    external: bool,
    /// A Cargo project with a small model on ansmith's search, to make your own from
    #[cfg(feature = "built-in")]
    #[arg(long, conflicts_with = "external")]
    rust: bool,
}

impl Init {
    pub fn run(self, tasks: &Tasks) -> Result<Status, Stop> {
        #[cfg(feature = "built-in")]
        if self.rust {
            let library = self.folder.join(rust_project::LIBRARY);
            if is_free(&library) {
                rust_project::write_library(&library).map_err(Stop::Failed)?;
            }
            return self.write(rust_project::FILES, "`cargo run --release -- run`");
        }
        if self.external {
            return self.write(external::STARTER_FILES, "`ansmith try`");
        }
        tasks.0.iter().try_for_each(|task| self.write_practice_input(*task))?;
        let files = Vec::from_iter(tasks.0.iter().map(|task| task.starter_files())).concat();
        self.write(&files, "put inputs into inputs/TASK/, and `ansmith run`")
    }

    /// The samples end at once, so a task may add an input that needs a search, as `gen` makes it.
    fn write_practice_input(&self, task: &dyn Task) -> Result<(), Stop> {
        let wanted = task.private().starter_family();
        let Some(family) = task.families().iter().find(|family| Some(family.name) == wanted) else {
            return Ok(());
        };
        let path = self.folder.join(format!("inputs/{}/practice-{}.in", task.name(), family.name));
        if is_free(&path) {
            print::to(Some(&path), &family.input(DEFAULT_SEED))?;
            print::message(&format!("{} is a made-up input, for practice", path.display()));
        }
        Ok(())
    }

    /// Writes the files that are missing, and says what to do `next`.
    fn write(&self, files: &[(&str, &str)], next: &str) -> Result<Status, Stop> {
        for (name, text) in files {
            let path = self.folder.join(name);
            if is_free(&path) {
                print::to(Some(&path), text.as_bytes())?;
            }
        }
        print::message(&format!("{} is ready: {next} there", self.folder.display()));
        Ok(Status::Done)
    }
}

/// Whether nothing is at `path`. If something is, the user is told.
fn is_free(path: &Path) -> bool {
    let is_taken = path.symlink_metadata().is_ok();
    if is_taken {
        print::message(&format!("{} exists already, and is left as it is", path.display()));
    }
    !is_taken
}
