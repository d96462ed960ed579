//! A contest's visualiser, which draws an answer for the report.

use std::path::PathBuf;
use std::sync::RwLock;
use std::time::Duration;
use std::{fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::arguments::{self, CaseArguments, OUTPUT};
use super::process::Process;
use super::svg;
use crate::os::{Scratch, signals};
use crate::task::Figure;

/// A larger picture would swamp the page.
const MOST_BYTES: usize = 8 << 20;

/// Held alone while a picture is written under a fixed name. A checker shares it, since it is
/// often the same program, and writes the same file.
pub(super) static FOLDER: RwLock<()> = RwLock::new(());

#[derive(Clone)]
pub(crate) struct Visualizer {
    pub command: Vec<String>,
    /// The file that it writes, if that has a fixed name.
    pub picture: Option<PathBuf>,
    pub limit: Duration,
}

impl Visualizer {
    pub(super) fn draw(&self, case: &CaseArguments, answer: &[u8]) -> Figure {
        match self.run(case, answer).and_then(|picture| address(&picture)) {
            Ok(address) => Figure::image("The visualiser's picture.".into(), &address),
            Err(error) => Figure::missing(format!("The visualiser drew nothing: {error}")),
        }
    }

    fn run(&self, case: &CaseArguments, answer: &[u8]) -> io::Result<Vec<u8>> {
        let scratch = Scratch::new()?;
        let [ours, output] = ["answer", "picture.svg"].map(|name| scratch.path().join(name));
        fs::write(&ours, answer)?;
        let mut command = arguments::command(&self.command, &case.folder, &|name| match name {
            "answer" => Some(ours.clone().into()),
            OUTPUT => Some(output.clone().into()),
            _ => case.value(name),
        });
        if !arguments::names(&self.command).any(|name| name == "answer") {
            command.args([&case.input, &ours]);
        }
        let fixed = self.picture.as_ref().map(|name| case.folder.join(name));
        let _alone = fixed.as_ref().map(|_| FOLDER.write());
        let file = fixed.or(arguments::has_output(&self.command).then_some(output));
        let written = || fs::metadata(file.as_ref()?).ok()?.modified().ok();
        let before = written();
        if before.is_some() {
            // File times move in ticks of some milliseconds.
            std::thread::sleep(Duration::from_millis(11));
        }
        let process = Process { command, stdin: None, limit: self.limit, only_logs: false };
        let finished = process.run(&signals::interrupted)?;
        match &file {
            _ if finished.code() != Some(0) => {
                Err(io::Error::other(format!("it {}", finished.full_account())))
            }
            Some(file) if written() == before => {
                Err(io::Error::other(format!("it did not write {}", file.display())))
            }
            Some(file) => fs::read(file),
            None => Ok(finished.output),
        }
    }
}

/// The picture as a `data:` address. An image from one runs no script and loads nothing.
fn address(picture: &[u8]) -> io::Result<String> {
    let (kind, bytes) = match picture {
        _ if picture.len() > MOST_BYTES => {
            return Err(io::Error::other("its picture is larger than the limit of 8 MiB"));
        }
        [0x89, b'P', b'N', b'G', ..] => ("png", picture.to_vec()),
        [0xFF, 0xD8, 0xFF, ..] => ("jpeg", picture.to_vec()),
        [b'G', b'I', b'F', b'8', ..] => ("gif", picture.to_vec()),
        _ => match svg::first_in(&String::from_utf8_lossy(picture)) {
            Some(svg) => ("svg+xml", svg.into_bytes()),
            None => {
                let cause = "it gave no SVG, PNG, JPEG or GIF; if it writes a file of its own, \
                             name that with `picture` in [external]";
                return Err(io::Error::other(cause));
            }
        },
    };
    Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}
