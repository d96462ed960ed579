//! `ansmith init`

use std::path::PathBuf;

use super::{Status, Stop, print};

macro_rules! shipped {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../../", $path))),)*] };
}

/// Each file of a new working folder, with its text.
const FILES: &[(&str, &str)] = shipped![
    "configs/disparity.toml",
    "configs/island.toml",
    "configs/sports.toml",
    "inputs/disparity/sample.in",
    "inputs/island/sample1.in",
    "inputs/island/sample2.in",
    "inputs/sports/sample.in",
];

/// Make a working folder with commented configs and the samples; overwrite nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ansmith init demo && cd demo && ansmith run")]
pub(super) struct Init {
    /// The folder, which may exist already
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> Result<Status, Stop> {
        for (name, text) in FILES {
            let path = self.folder.join(name);
            if path.symlink_metadata().is_ok() {
                print::message(&format!("{} exists already, and is left as it is", path.display()));
            } else {
                print::to(Some(&path), text.as_bytes())?;
            }
        }
        let folder = self.folder.display();
        print::message(&format!(
            "{folder} is ready: put inputs into inputs/TASK/, and `ansmith run` there"
        ));
        Ok(Status::Done)
    }
}
