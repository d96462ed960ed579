//! One config, with a case for each of its inputs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::case_tables::CaseTables;
use super::file::{Keys, Source};
use super::layers::Layers;
use super::ranges::{self, Range};
use super::{Case, Overrides, inputs, seeds, settings, sources};
use crate::task::Task;
use crate::{Fault, text};

const DEFAULT_KEPT_MEGABYTES: u64 = 1000;

/// A checked config.
pub(crate) struct Job {
    pub path: PathBuf,
    /// Never empty.
    pub cases: Vec<Case>,
    pub outputs: PathBuf,
    /// The most room on disk for the files of its recorded runs' attempts.
    pub kept_bytes: u64,
    /// Its folder, as an absolute path; and the files that a task in Rust is built from.
    pub folder: PathBuf,
    pub sources: Vec<PathBuf>,
    pub ranges: Vec<Range>,
    pub warnings: Vec<String>,
}

impl Job {
    pub(super) fn load(
        path: &Path,
        tasks: &[&'static dyn Task],
        overrides: &Overrides,
    ) -> Result<Self, Fault> {
        let source = &Source::read(path)?;
        let top = &source.keys(tasks)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let (none, shared) = (&Keys::default(), &Default::default());
        let layers = |own| Layers { source, path, folder, top, own, tasks, overrides, shared };
        let mut warnings = Vec::new();
        // What a case with no table of its own gets.
        let plain = layers(none).template(&mut warnings)?;

        let mut named = find_inputs(source, folder, top, &mut warnings)?;
        let seeds = source.parsed("seeds", top.seeds.as_ref(), seeds::parse)?.unwrap_or_default();
        named.extend(seeds.iter().map(|seed| (seed.to_string(), seeds::NO_INPUT.into())));
        let misplaced = match plain.solvers().are_programs() {
            true => top.sources.as_ref().zip(Some("`sources` belongs in [solvers.NAME]")),
            false => top.seeds.as_ref().zip(Some("`seeds` needs task = \"external\"")),
        };
        if let Some((value, cause)) = misplaced {
            return Err(source.fault(value.span(), cause));
        }
        for (name, own) in &top.case {
            if !own.case.is_empty() || !own.tune.is_empty() {
                return Err(source.fault(name.span(), "a case cannot hold `case` or `tune`"));
            }
            if own.seeds.is_some() || own.sources.is_some() || own.kept_megabytes.is_some() {
                let cause = "`seeds`, `sources` and `kept_megabytes` are for the whole config";
                return Err(source.fault(name.span(), cause));
            }
            if let Some(input) = &own.inputs {
                let found = find_inputs(source, folder, own, &mut warnings)?;
                let [(_, path)] = &found[..] else {
                    return Err(source.fault(input.span(), "a case's `inputs` must be one file"));
                };
                named.retain(|(other, _)| other != name.get_ref());
                named.push((name.get_ref().clone(), path.clone()));
            }
        }
        if !named.iter().any(|(_, path)| path.exists()) {
            let inputs = top.inputs.as_ref().ok_or(Fault::new("`inputs` is missing"))?;
            let (globs, from) = (inputs.get_ref(), Path::new(".").join(folder));
            let cause = format!("`inputs` matches no file: {globs}, seen from {}", from.display());
            return Err(source.fault(inputs.span(), cause));
        }
        let tables = CaseTables::new(source, top, tasks, &named, &mut warnings);
        for name in top.case.keys().filter(|name| !tables.is_glob(name.get_ref())) {
            if let Some(meant) = misspelling_of(name.get_ref(), &named) {
                let cause = format!("[case.{name}] names no input; did you mean `{meant}`?");
                warnings.push(source.fault(name.span(), cause).to_string());
            }
        }

        // A table is checked even if its input is not here, and a glob with each case that it fits.
        let tabled = top.case.keys().map(|name| name.get_ref()).filter(|it| !tables.is_glob(it));
        let globbed = named.iter().map(|(name, _)| name).filter(|name| tables.has_glob_for(name));
        let keys = tabled.chain(globbed).map(|name| Ok((name, tables.keys(name)?)));
        let keys = keys.collect::<Result<BTreeMap<_, _>, Fault>>()?;
        for (name, own) in &keys {
            let in_case = |fault| Fault::new(format!("[case.{name}]: {fault}"));
            layers(own).template(&mut warnings).map_err(in_case)?;
        }
        let cases = named
            .iter()
            .map(|(name, input)| layers(keys.get(name).unwrap_or(none)).case(name, input));
        let outputs = plain.output.parent().unwrap_or(folder);
        let folder = inputs::identity(&Path::new(".").join(folder));
        let sources = sources::find(source, top.sources.as_ref(), &folder, outputs, &mut warnings)?;
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Self {
            path: path.into(),
            cases: cases.collect::<Result<_, _>>()?,
            outputs: outputs.into(),
            kept_bytes: top
                .kept_megabytes
                .unwrap_or(DEFAULT_KEPT_MEGABYTES)
                .saturating_mul(1_000_000),
            folder,
            sources,
            ranges: ranges::read(source, top, &plain)?,
            warnings: warnings.iter().map(|warning| Fault::at(path, warning).to_string()).collect(),
        })
    }

    /// The case that has this name, or this file for its input.
    pub fn case(&self, name: &Path) -> Result<&Case, String> {
        let by_name = self.cases.iter().find(|case| name.as_os_str() == &*case.name);
        let is_input = |case: &&Case| {
            case.input.file_name() == Some(name.as_os_str())
                || inputs::identity(&case.input) == inputs::identity(name)
        };
        by_name.or_else(|| self.cases.iter().find(is_input)).ok_or_else(|| {
            let names = self.cases.iter().map(|case| case.name.as_str());
            settings::unknown("case", &name.to_string_lossy(), names)
        })
    }

    /// Drops the cases whose names match none of `globs`, if there are any.
    pub fn keep_only(&mut self, globs: &[String]) {
        let wanted = |case: &Case| globs.iter().any(|glob| inputs::name_matches(glob, &case.name));
        self.cases.retain(|case| globs.is_empty() || wanted(case));
    }
}

/// Each input once, with the name of its case.
fn find_inputs(
    source: &Source,
    folder: &Path,
    keys: &Keys,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, PathBuf)>, Fault> {
    let Some(globs) = &keys.inputs else { return Ok(Vec::new()) };
    let (mut named, mut seen) = (Vec::new(), HashSet::new());
    let mut identities = inputs::Identities::default();
    for glob in source.strings("inputs", globs)? {
        let found = inputs::find(folder, &glob).map_err(|why| source.fault(globs.span(), why))?;
        if found.is_empty() {
            warnings
                .push(source.fault(globs.span(), format!("{glob:?} matches no file")).to_string());
        }
        for path in found {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if seen.insert((name.clone(), identities.of(&path))) {
                named.push((name, path));
            }
        }
    }
    Ok(named)
}

/// The case that `name` nearly names. One that differs only in its number is another case, whose
/// input may simply not be here.
fn misspelling_of<'a>(name: &str, inputs: &'a [(String, PathBuf)]) -> Option<&'a str> {
    let cases = || inputs.iter().map(|(case, _)| case.as_str());
    if cases().any(|case| case == name) {
        return None;
    }
    let letters = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
    let number = |word: &str| word.replace(|c: char| !c.is_ascii_digit(), "").parse::<u128>().ok();
    let slips = if name.chars().count() < 6 { 1 } else { 2 };
    let close = |case: &&str| {
        let sibling = letters(case) == letters(name) && number(case) != number(name);
        let distance = strsim::damerau_levenshtein(&case.to_lowercase(), &name.to_lowercase());
        !sibling && (distance <= slips || Path::new(name).file_stem() == Some(case.as_ref()))
    };
    text::nearest(name, cases().filter(close))
}
