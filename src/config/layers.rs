//! Makes a case: its own table laid over the config's keys, and the command line over both.

use std::path::Path;

use super::case::Case;
use super::external::{ExternalTables, Shared};
use super::file::{Keys, Loose, Source};
use super::solvers::{Compiled, Solvers};
use super::{Overrides, inputs, settings, time};
use crate::Fault;
use crate::search::Settings;
use crate::task::{Options, Task, TaskOption, options};
use crate::tasks::{BUILT_IN, external};

/// Where a case's keys come from.
pub(super) struct Layers<'a> {
    pub source: &'a Source,
    pub path: &'a Path,
    pub folder: &'a Path,
    pub top: &'a Keys,
    pub own: &'a Keys,
    pub tasks: &'a [&'static dyn Task],
    pub overrides: &'a Overrides,
    pub shared: &'a Shared,
}

impl<'a> Layers<'a> {
    /// Checks the keys, and gives what they make of any input. A placeholder may stay unfilled,
    /// since each case's own table could fill it.
    pub fn template(&self, warnings: &mut Vec<String>) -> Result<Case, Fault> {
        self.build("case", Path::new(""), warnings)
    }

    pub fn case(&self, name: &str, input: &Path) -> Result<Case, Fault> {
        let case = self.build(name, input, &mut Vec::new())?;
        self.external().check_filled(case.solvers().programs(), &case.settings)?;
        Ok(case)
    }

    fn build(&self, name: &str, input: &Path, warnings: &mut Vec<String>) -> Result<Case, Fault> {
        let is_template = input.as_os_str().is_empty();
        let solvers = self.solvers((!is_template).then_some((name, input)), warnings)?;
        let (source, overrides) = (self.source, self.overrides);
        let options = self.options(solvers.task())?;
        let file = format!("{name}.{}", options.ending());
        let outputs = self.key(|k| &k.outputs).ok_or(Fault::new("`outputs` is missing"))?;
        let configured = inputs::join(self.folder, outputs).join(&file);
        let elsewhere = overrides.outputs.as_ref().map(|folder| folder.join(&file));
        let time = source.parsed("time", self.key(|k| &k.time), time::parse)?;
        let target = source.exact("target", self.key(|k| &k.target))?;
        let mut case = Case {
            name: name.into(),
            config: self.path.into(),
            input: input.into(),
            home: elsewhere.is_some().then(|| configured.clone()),
            output: elsewhere.unwrap_or(configured),
            time: overrides.time.or(time).unwrap_or(time::DEFAULT),
            seed: overrides.seed.or(self.key(|k| &k.seed).copied()).unwrap_or(1),
            target: overrides.target.clone().or(target),
            practice: self.practice(name)?,
            pack_name: self.pack_name(name)?.unwrap_or(file),
            options,
            settings: Settings::new(),
            parameters: solvers.parameters(),
            pinned: self.own.search.keys().map(|key| key.get_ref().clone()).collect(),
            features: self.features()?,
            solvers,
        };
        case.task().check(&case.options)?;
        case.settings = self.settings(&case, warnings)?;
        Ok(case)
    }

    pub fn key<T>(&self, key: impl Fn(&'a Keys) -> &'a Option<T>) -> Option<&'a T> {
        key(self.own).as_ref().or(key(self.top).as_ref())
    }

    fn external(&self) -> ExternalTables<'a> {
        let Self { source, folder, top, own, shared, .. } = *self;
        ExternalTables { source, folder, top, own, shared }
    }

    fn features(&self) -> Result<Vec<String>, Fault> {
        let names = self.key(|k| &k.external.features).or(self.key(|k| &k.features));
        names.map_or(Ok(Vec::new()), |names| self.source.strings("features", names))
    }

    fn solvers(
        &self,
        case: Option<(&str, &Path)>,
        warnings: &mut Vec<String>,
    ) -> Result<Box<dyn Solvers>, Fault> {
        let name = self.key(|k| &k.task).ok_or(Fault::new("`task` is missing"))?;
        if name.get_ref() == external::NAME {
            return Ok(Box::new(self.external().task(case, warnings)?));
        }
        let names = self.tasks.iter().map(|task| task.name()).chain([external::NAME]);
        let unknown = || settings::unknown("task", name.get_ref(), names);
        let found = self.tasks.iter().find(|task| task.name() == name.get_ref());
        let task = found.ok_or_else(|| self.source.fault(name.span(), unknown()))?;
        let sole = self.key(|k| &k.external.solver).map(|solver| (solver.span(), "[external]"));
        let named = self.own.solvers.keys().chain(self.top.solvers.keys()).next();
        match sole.or(named.map(|name| (name.span(), "[solvers]"))) {
            Some((place, table)) if self.own.task.is_none() => {
                Err(self.source.fault(place, format!("{table} needs task = \"external\"")))
            }
            _ => {
                // A user's tasks come first, and may have the name of one of ours.
                let own = &self.tasks[..self.tasks.len().saturating_sub(BUILT_IN.len())];
                let is_built_in = own.iter().all(|own| own.name() != task.name());
                Ok(Box::new(Compiled::new(*task, is_built_in)))
            }
        }
    }

    fn options(&self, task: &dyn Task) -> Result<Options, Fault> {
        let mut options = Options::default();
        options.folder = self.folder.into();
        let inherited = self.top.options.iter().filter(|(k, _)| !self.own.options.contains_key(*k));
        for (&key, value) in inherited.chain(&self.own.options) {
            let fault = |cause| self.source.fault(value.span(), cause);
            let misfit = |why| fault(format!("`{key}`: {why}"));
            match options::declared(key, task, self.tasks) {
                Ok(option) => {
                    let words = self.words(option, value).map_err(misfit)?;
                    options.set(option, words).map_err(misfit)?;
                }
                // Another task's option may be spelt out, as long as it says nothing.
                Err(foreign) => {
                    let mut all = self.tasks.iter().flat_map(|task| task.options());
                    let says_nothing = |option: &TaskOption| {
                        self.words(option, value).is_ok_and(|words| option.is_default(&words))
                    };
                    if !all.any(|option| option.key == key && says_nothing(option)) {
                        return Err(fault(foreign));
                    }
                }
            }
        }
        Ok(options)
    }

    /// An option's value as its flag would have it.
    fn words(&self, option: &TaskOption, value: &Loose) -> Result<Vec<String>, String> {
        // `"A,B"` or `["A", "B"]`.
        let item = |item: &toml::Value| match item.as_array() {
            Some(words) => Vec::from_iter(words.iter().map(external::argument)).join(","),
            None => external::argument(item),
        };
        match (option.kind, value.get_ref()) {
            (options::Kind::List | options::Kind::Several, toml::Value::Array(items)) => {
                Ok(items.iter().map(item).collect())
            }
            (options::Kind::List, _) => Err("this must be a list, between [ and ]".into()),
            (_, toml::Value::Array(_) | toml::Value::Table(_)) => {
                Err("this must be one value".into())
            }
            (options::Kind::Whole, toml::Value::Integer(whole)) => Ok(vec![whole.to_string()]),
            _ => Ok(vec![self.source.word(value)]),
        }
    }

    fn settings(&self, case: &Case, warnings: &mut Vec<String>) -> Result<Settings, Fault> {
        let mut settings = Settings::new();
        let inherited = self.top.search.iter().filter(|_| self.own.task.is_none());
        for (key, value) in inherited.chain(&self.own.search) {
            let fault = |cause| self.source.fault(key.span(), cause);
            case.set(&mut settings, key.get_ref(), value).map_err(fault)?;
            if !case.parameters.contains(key.get_ref()) {
                warnings
                    .push(fault(format!("no argument of the solver holds {{{key}}}")).to_string());
            }
        }
        for (key, value) in
            self.overrides.set.iter().filter(|(key, _)| case.parameters.contains(key))
        {
            case.set(&mut settings, key, value)
                .map_err(|why| Fault::new(format!("--set: {why}")))?;
        }
        Ok(settings)
    }

    /// `true`, `false`, or globs of case names.
    fn practice(&self, name: &str) -> Result<bool, Fault> {
        let Some(practice) = self.key(|k| &k.practice) else { return Ok(false) };
        if let Some(all) = practice.get_ref().as_bool() {
            return Ok(all);
        }
        let globs = self.source.strings("practice", practice)?;
        Ok(globs.iter().any(|glob| inputs::name_matches(glob, name)))
    }

    fn pack_name(&self, name: &str) -> Result<Option<String>, Fault> {
        let Some(pattern) = self.key(|k| &k.pack_name) else { return Ok(None) };
        let fixed = pattern.get_ref().replace("{case}", "case").replace("{number}", "0");
        if fixed.trim_matches('.').is_empty() || fixed.contains(['/', '\\', '{']) {
            let cause = "`pack_name` must be a plain file name, in which only {case} and {number} are filled in";
            return Err(self.source.fault(pattern.span(), cause));
        }
        let number = name.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
        let numbered = pattern.get_ref().replace("{number}", number.unwrap_or("{number}"));
        Ok(Some(numbered.replace("{case}", name)))
    }
}
