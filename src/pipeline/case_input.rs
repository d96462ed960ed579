//! One case's input, read, with the hashes by which its stored state knows it.

use std::time::Instant;

use super::{InputWatch, Listener, load};
use crate::Fault;
use crate::config::Case;
use crate::os::{Contents, Stamp};
use crate::store::{self, Checkpoint, InputId, Proofs};
use crate::task::Problem;
use crate::task::options::Bearing;

pub(super) struct CaseInput {
    pub problem: Box<dyn Problem>,
    pub fingerprint: String,
    /// For an external task, the same by the contents of the checker's files, and by other
    /// spellings of their paths.
    pub by_contents: String,
    respelt: Vec<String>,
    /// For an external task, that of the input alone.
    without_checker: Option<String>,
    pub proofs: Proofs,
    pub watch: InputWatch,
    /// When reading began.
    pub began: Instant,
}

impl CaseInput {
    pub fn new(case: &Case, listener: &dyn Listener) -> Result<Self, Fault> {
        let (began, path, stamp) = (Instant::now(), &case.input, Stamp::of(&case.input));
        // A copy, so that the fingerprint is of the very bytes that were parsed.
        let bytes = &Contents::copy(path).map_err(|fault| Fault::at(path, fault))?;
        let (mut fingerprint, mut files, mut respelt) = (String::new(), Vec::new(), Vec::new());
        let mut without_checker = None;
        let problem =
            load::parse(case.task(), path, bytes, &case.options, listener, |text, notes| {
                let others = notes.files.iter().map(|(_, hash)| format!(" {hash:x}"));
                let rules = case.rules() + &String::from_iter(others);
                fingerprint = store::fingerprint(&[text, rules.as_bytes()]);
                let others = case.respelt_rules().into_iter();
                respelt.extend(others.map(|rules| store::fingerprint(&[text, rules.as_bytes()])));
                without_checker =
                    case.solvers().are_programs().then(|| store::fingerprint(&[text]));
                files.clone_from(&notes.files);
            })?;
        let options = Some(case.options.with_bearing(Bearing::Proofs));
        let proofs = Proofs { version: problem.proof_version(), options };
        let watch = InputWatch::new(path, stamp, bytes, files);
        let by_contents = respelt.first().cloned().unwrap_or_default();
        Ok(Self {
            problem,
            fingerprint,
            by_contents,
            respelt,
            without_checker,
            proofs,
            watch,
            began,
        })
    }

    pub fn id(&self) -> InputId {
        let by_contents = self.respelt.first().unwrap_or(&self.fingerprint);
        let hashes = [&self.fingerprint, by_contents].into_iter().chain(&self.without_checker);
        InputId(hashes.map(|hash| hash[..16].into()).collect())
    }

    /// A hash of the input, its rules and the checker's files: all that is known to decide a score.
    pub fn rules_id(&self) -> String {
        self.respelt.first().unwrap_or(&self.fingerprint).clone()
    }

    /// Makes `checkpoint` one of this input. A checker's path may have been respelt.
    pub fn adopt(&self, checkpoint: &mut Checkpoint) {
        let known = [&checkpoint.input, &checkpoint.input_by_contents];
        if known.into_iter().any(|known| self.respelt.contains(known)) {
            checkpoint.input.clone_from(&self.fingerprint);
        }
        checkpoint.adopt(&self.fingerprint, &self.proofs);
        checkpoint.input_by_contents.clone_from(&self.by_contents);
    }
}
