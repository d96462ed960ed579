//! The `[external]` and `[solvers.NAME]` tables.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use toml::Spanned;

use super::file::{ExternalKeys, Keys, Loose, SolverKeys, Source, Ties};
use super::{inputs, seeds, settings, sources, time};
use crate::Fault;
use crate::search::{Goal, Settings, Value};
use crate::store::{SolverRecords, StateFile};
use crate::tasks::external::{
    self, CaseArguments, Checker, CheckerState, External, Program, Protocol, Referee, SOLE_SOLVER,
    Scoring, Solver, Visualizer,
};

/// A solver's command, build and globs of sources, and its variables.
type ProgramKey = ([Vec<String>; 3], BTreeMap<String, String>);

/// What the cases of one config share, so that each file is read and copied once.
#[derive(Default)]
pub(super) struct Shared {
    folder: OnceLock<PathBuf>,
    programs: RefCell<HashMap<ProgramKey, Arc<Program>>>,
    checkers: RefCell<HashMap<Vec<String>, Arc<CheckerState>>>,
}

/// The tables that one case of an external task is made from: its `own` over the config's.
pub(super) struct ExternalTables<'a> {
    pub source: &'a Source,
    pub folder: &'a Path,
    pub top: &'a Keys,
    pub own: &'a Keys,
    pub shared: &'a Shared,
}

impl<'a> ExternalTables<'a> {
    /// The task of the case with this name and input or, with none, of any case.
    pub fn task(
        &self,
        case: Option<(&str, &Path)>,
        warnings: &mut Vec<String>,
    ) -> Result<External, Fault> {
        let sole = self.key(|k| &k.solver);
        let only_own = self.own.solvers.keys().filter(|name| !self.top.solvers.contains_key(*name));
        let mut names = Vec::from_iter(self.top.solvers.keys().chain(only_own));
        names.sort_by_key(|name| name.span().start);
        if names.is_empty() && sole.is_none() {
            return Err(Fault::new(
                "`solver` is missing from [external], and there is no [solvers.NAME]",
            ));
        }
        let (referee, mut solvers) = (Arc::new(self.referee(case)?), Vec::new());
        let attempt = self.limit("attempt", self.key(|k| &k.attempt))?;
        if let Some(command) = sole {
            let program = self.program(SOLE_SOLVER, self.command("solver", command)?, warnings)?;
            let (name, referee) = (SOLE_SOLVER.into(), referee.clone());
            solvers.push(Solver { name, program, attempt, once: false, referee });
        }
        for name in names {
            if name.get_ref() == SOLE_SOLVER && sole.is_some() {
                let cause = "`solver` in [external] is already a solver of this name";
                return Err(self.source.fault(name.span(), cause));
            }
            let solver = self.solver(name, attempt, &referee, warnings)?;
            let only = self.solver_key(name.get_ref(), |k| &k.only);
            let only = only.map(|only| self.source.strings("only", only)).transpose()?;
            let is_meant = |(globs, (case, _)): (Vec<String>, _)| {
                globs.iter().any(|glob| inputs::name_matches(glob, case))
            };
            solvers.extend(only.zip(case).is_none_or(is_meant).then_some(solver));
        }
        let visualizer = self.key(|k| &k.visualizer);
        let visualizer = visualizer.map(|words| self.command("visualizer", words)).transpose()?;
        let (picture, limit) = (self.key(|k| &k.picture).cloned(), referee.checker.limit);
        if picture.is_some() && visualizer.is_none() {
            return Err(Fault::new("`picture` in [external] needs a `visualizer` that writes it"));
        }
        let visualizer = visualizer.map(|command| Visualizer { command, picture, limit });
        Ok(External { referee, solvers, visualizer })
    }

    /// Refuses a placeholder that nothing fills.
    pub fn check_filled(&self, solvers: &[Solver], settings: &Settings) -> Result<(), Fault> {
        for solver in solvers {
            let Some(name) = solver.unfilled(settings) else { continue };
            let known = external::FILLED.into_iter().chain([external::OUTPUT]);
            let known = known.chain(settings.keys().map(String::as_str));
            let command = self.solver_key(&solver.name, |k| &k.command);
            let place = command.or(self.key(|k| &k.solver)).map(Spanned::span);
            let cause = settings::unknown("placeholder", name, known);
            return Err(self.source.fault(place.unwrap_or_default(), cause));
        }
        Ok(())
    }

    fn referee(&self, case: Option<(&str, &Path)>) -> Result<Referee, Fault> {
        let (name, input) = case.unwrap_or(("", "/".as_ref()));
        let is_seed = self.top.seeds.is_some() && input == Path::new(seeds::NO_INPUT);
        let case = CaseArguments {
            folder: self.absolute_folder().into(),
            input: std::path::absolute(input).map_err(|error| Fault::at(input, error))?,
            case: if is_seed { name.as_ref() } else { input.file_stem().unwrap_or_default() }
                .into(),
            is_seed,
        };
        Ok(Referee {
            case,
            checker: self.checker()?,
            strict: self.key(|k| &k.strict) == Some(&true),
            replaces_ties: self.key(|k| &k.ties) == Some(&Ties::Replace),
        })
    }

    fn checker(&self) -> Result<Checker, Fault> {
        let protocol = self.key(|k| &k.protocol).copied().unwrap_or(Protocol::Score);
        let (command, protocol) = match (self.key(|k| &k.checker), self.key(|k| &k.tester)) {
            (Some(checker), None) => (self.command("checker", checker)?, protocol),
            (None, Some(tester)) if protocol == Protocol::Score => {
                (self.command("tester", tester)?, Protocol::Tester)
            }
            (_, Some(tester)) => {
                let cause = "a `tester` prints the score itself, so there can be no `checker` \
                             and no other `protocol`";
                return Err(self.source.fault(tester.span(), cause));
            }
            (None, None) => {
                return Err(Fault::new(
                    "`checker` is missing from [external], and there is no `tester`",
                ));
            }
        };
        let (pattern, invalid) = (self.key(|k| &k.score_pattern), self.key(|k| &k.invalid_scores));
        let unused = match protocol {
            Protocol::Score | Protocol::Tester => None,
            Protocol::Cms => invalid.and_then(|scores| scores.first()),
            _ => pattern.or(invalid.and_then(|scores| scores.first())),
        };
        if let Some(value) = unused {
            let cause = "`score_pattern` and `invalid_scores` are for protocol = \"score\", and \
                         the first also for \"cms\"";
            return Err(self.source.fault(value.span(), cause));
        }
        let exact = |score| self.source.exact("invalid_scores", Some(score)).transpose();
        let invalid = invalid.map(|scores| scores.iter().filter_map(exact).collect());
        let scoring = Scoring {
            pattern: self.source.parsed("score_pattern", pattern, Scoring::pattern)?,
            invalid: Option::<Result<Vec<Value>, _>>::transpose(invalid)?,
        };
        let limit = self.limit("checker_time", self.key(|k| &k.checker_time))?;
        let shared = self.shared.checkers.borrow_mut().entry(command.clone()).or_default().clone();
        Ok(Checker {
            command,
            shared,
            protocol,
            flags: self.key(|k| &k.checker_flags).cloned().unwrap_or_default(),
            jury: self.key(|k| &k.jury).cloned(),
            limit: limit.unwrap_or(time::DEFAULT),
            goal: self.key(|k| &k.goal).copied().unwrap_or(Goal::Max),
            scoring,
        })
    }

    fn solver(
        &self,
        name: &Spanned<String>,
        attempt: Option<Duration>,
        referee: &Arc<Referee>,
        warnings: &mut Vec<String>,
    ) -> Result<Solver, Fault> {
        let (span, name) = (name.span(), name.get_ref());
        let missing = || self.source.fault(span, format!("[solvers.{name}] needs a `command`"));
        let command = self.solver_key(name, |k| &k.command).ok_or_else(missing)?;
        Ok(Solver {
            name: name.clone(),
            program: self.program(name, self.command("command", command)?, warnings)?,
            attempt: self.limit("attempt", self.solver_key(name, |k| &k.attempt))?.or(attempt),
            once: self.solver_key(name, |k| &k.once) == Some(&true),
            referee: referee.clone(),
        })
    }

    fn program(
        &self,
        name: &str,
        command: Vec<String>,
        warnings: &mut Vec<String>,
    ) -> Result<Arc<Program>, Fault> {
        let build = self.solver_key(name, |k| &k.build).map(|words| self.command("build", words));
        let (build, env) = (build.transpose()?, self.variables(name)?);
        let written = self.solver_key(name, |k| &k.sources);
        let globs = written.map(|globs| self.source.strings("sources", globs)).transpose()?;
        let words = [command.clone(), build.clone().unwrap_or_default(), globs.unwrap_or_default()];
        let key = (words, env.clone());
        if let Some(program) = self.shared.programs.borrow().get(&key) {
            return Ok(program.clone());
        }
        let outputs = self.top.outputs.as_ref().or(self.own.outputs.as_ref());
        let outputs = inputs::join(self.folder, outputs.map_or(Path::new(""), |path| path));
        let folder = self.absolute_folder();
        let sources = sources::find(self.source, written, folder, &outputs, warnings)?;
        let records = StateFile::<SolverRecords>::open(&outputs, SolverRecords::FILE, &drop).state;
        let (folder, written, state) = (folder.into(), records.written, Default::default());
        let program = Program { folder, command, env, build, sources, outputs, written, state };
        Ok(self.shared.programs.borrow_mut().entry(key).or_insert(Arc::new(program)).clone())
    }

    /// The `env` of the solver called `name`.
    fn variables(&self, name: &str) -> Result<BTreeMap<String, String>, Fault> {
        let tables = [self.top, self.own].into_iter().filter_map(|keys| keys.solvers.get(name));
        let variables = tables.flat_map(|table| &table.env).map(|(variable, value)| {
            let (text, value) = (variable.get_ref(), value.get_ref());
            let cause = if text.is_empty() || text.contains(['=', '\0']) {
                "is no name for a variable"
            } else if value.is_array() || value.is_table() {
                "must be one text or number, such as \"{temperature}\""
            } else {
                return Ok((text.clone(), external::argument(value)));
            };
            Err(self.source.fault(variable.span(), format!("`env`: {text:?} {cause}")))
        });
        variables.collect()
    }

    fn key<T>(&self, key: impl Fn(&'a ExternalKeys) -> &'a Option<T>) -> Option<&'a T> {
        key(&self.own.external).as_ref().or(key(&self.top.external).as_ref())
    }

    fn solver_key<T>(
        &self,
        name: &str,
        key: impl Fn(&'a SolverKeys) -> &'a Option<T>,
    ) -> Option<&'a T> {
        [self.own, self.top].into_iter().find_map(|keys| key(keys.solvers.get(name)?).as_ref())
    }

    fn absolute_folder(&self) -> &Path {
        self.shared.folder.get_or_init(|| inputs::identity(&Path::new(".").join(self.folder)))
    }

    fn command(&self, key: &str, value: &Loose) -> Result<Vec<String>, Fault> {
        if value.get_ref().as_array().is_none_or(Vec::is_empty) {
            let cause = "must be a list of arguments, such as [\"./program\", \"--flag\"]";
            return Err(self.source.fault(value.span(), format!("`{key}` {cause}")));
        }
        self.source.strings(key, value)
    }

    fn limit(&self, key: &str, value: Option<&Loose>) -> Result<Option<Duration>, Fault> {
        self.source.parsed(key, value, |text| match time::parse(text)? {
            Duration::ZERO => Err("the limit must be more than 0".into()),
            limit => Ok(limit),
        })
    }
}
