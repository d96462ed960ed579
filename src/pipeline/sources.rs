//! Answers from elsewhere: in folders, in zips or on their own, each matched to a case by its name.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::zipped::Zip;
use crate::config::Case;
use crate::store::{AnswerFile, Spares, Stored};
use crate::task::Problem;
use crate::{Fault, text};

/// One path of `merge`. It is only read, and nothing is unpacked to disk.
pub(crate) struct Source {
    path: PathBuf,
    zip: Option<Zip>,
    /// The folders that were listed, if the path is one.
    folders: Vec<PathBuf>,
    files: Vec<Candidate>,
    /// The places in `files` by name in lower case, both with and without its ending.
    by_name: HashMap<String, Vec<usize>>,
}

/// A file that may hold an answer.
#[derive(Clone)]
pub(super) struct Candidate {
    /// For a member of a zip, this only names it to the user.
    pub path: PathBuf,
    name: String,
    /// Its number in the zip.
    pub member: Option<usize>,
}

impl Candidate {
    fn on_disk(path: PathBuf) -> Self {
        Self { name: file_name(&path), path, member: None }
    }
}

impl Source {
    pub fn open(path: &Path, cases: &[&Case]) -> Result<Self, Fault> {
        Self::list(path, cases).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::at(path, "there is no such folder or file"),
            _ => Fault::at(path, format!("cannot be read: {error}")),
        })
    }

    fn list(path: &Path, cases: &[&Case]) -> io::Result<Self> {
        let (facts, mut files, mut folders, mut zip) = (fs::metadata(path)?, vec![], vec![], None);
        if facts.is_dir() {
            // It is an output folder, or holds one with the same name as a case's own.
            let homes = cases.iter().filter_map(|case| case.output.parent()?.file_name());
            let nested = HashSet::<_>::from_iter(homes).into_iter().map(|home| path.join(home));
            folders.extend([path.into()].into_iter().chain(nested.filter(|it| it.is_dir())));
            for folder in &folders {
                let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
                files.extend(paths.filter(|path| path.is_file()).map(Candidate::on_disk));
            }
        } else if facts.is_file() && path.extension().is_some_and(|e| e.eq_ignore_ascii_case("zip"))
        {
            let archive = Zip::open(path)?;
            files.extend(archive.members.iter().enumerate().filter_map(|(number, member)| {
                let inner = &member.name;
                let name = inner.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())?.into();
                let path = format!("{}/{inner}", path.display()).into();
                Some(Candidate { path, name, member: Some(number) })
            }));
            zip = Some(archive);
        } else {
            files.push(Candidate::on_disk(path.into()));
        }
        files.sort_by_cached_key(|file| text::natural(&file.path.to_string_lossy()));
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (place, file) in files.iter().enumerate() {
            let name = file.name.to_lowercase();
            let stem = name.rsplit_once('.').map(|(stem, _)| stem.into());
            stem.into_iter()
                .chain([name])
                .for_each(|key| by_name.entry(key).or_default().push(place));
        }
        Ok(Self { path: path.into(), zip, folders, files, by_name })
    }

    /// The places of the files that have the name of the case's answer, in its folder or in the
    /// submission. Failing that, those that differ from it in letter case or in their ending.
    fn places(&self, case: &Case) -> Vec<usize> {
        let own = [file_name(&case.output), case.pack_name.clone()];
        let keys = own.iter().chain([&case.name]).map(|name| name.to_lowercase());
        let mut near =
            Vec::from_iter(keys.filter_map(|key| self.by_name.get(&key)).flatten().copied());
        near.sort_unstable();
        near.dedup();
        let is_exact = |&place: &usize| own.contains(&self.files[place].name);
        if near.iter().any(is_exact) {
            near.retain(is_exact);
        }
        // An ending such as `.invalid-1` after the whole name marks a file that was set aside.
        near.retain(|&place| !is_set_aside(&self.files[place].name));
        near
    }

    /// The files that may answer `case`, with those that an interrupted run left unchecked.
    pub(super) fn candidates(&self, case: &Case) -> Vec<Candidate> {
        let named = self.places(case).into_iter().map(|place| self.files[place].clone());
        let spares = self.folders.iter().map(|folder| Spares::new(folder, &case.name));
        let unchecked = spares.flat_map(|spares| spares.unchecked.files()).map(Candidate::on_disk);
        named.chain(unchecked).collect()
    }

    /// A warning that names the files which match none of `cases`, if there are any.
    pub fn strays(&self, cases: &[&Case]) -> Option<String> {
        const SHOWN: usize = 10;
        let matched = HashSet::<_>::from_iter(cases.iter().flat_map(|case| self.places(case)));
        let strays =
            self.files.iter().enumerate().filter(|(place, Candidate { name, path, .. })| {
                let is_litter = name.starts_with('.') || is_set_aside(name);
                !matched.contains(place) && (!is_litter || *path == self.path)
            });
        let strays = Vec::from_iter(strays.map(|(_, file)| file.path.display().to_string()));
        let more = match strays.len() {
            0 => return None,
            1..=SHOWN => String::new(),
            all => format!(" and {} more", all - SHOWN),
        };
        let (shown, example) =
            (strays[..strays.len().min(SHOWN)].join(", "), &cases.first()?.pack_name);
        Some(format!("{shown}{more} matched no case; an answer is named like {example}"))
    }

    /// Grades one of this source's files.
    pub(super) fn read(
        &self,
        file: &Candidate,
        problem: &dyn Problem,
        case: &Case,
    ) -> Result<Stored, Fault> {
        let (Some(zip), Some(number)) = (&self.zip, file.member) else {
            return AnswerFile::new(&file.path, problem, case.goal()).read();
        };
        match zip.unpack(number) {
            Ok(bytes) => Stored::new(problem, bytes).map_err(|why| Fault::at(&file.path, why)),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                Ok(Stored::Invalid(error.to_string()))
            }
            Err(error) => Err(Fault::at(&file.path, format!("cannot be read: {error}"))),
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn is_set_aside(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.ends_with(".invalid-") || stem.ends_with(".edited-")
}
