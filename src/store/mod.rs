//! Best answers, checkpoints and recorded runs on disk. Nothing else writes them.

mod answer;
mod atomic_file;
mod checkpoint;
mod earlier;
mod logs;
mod numbered;
mod runs;
mod solver_records;
mod spares;
mod state;

pub(crate) use answer::{AnswerFile, Graded, Stored};
pub(crate) use atomic_file::AtomicFile;
pub(crate) use checkpoint::{BestAnswer, Budget, Checkpoint, Improvement, Proofs};
pub(crate) use earlier::{EarlierAnswer, EarlierAnswers};
pub(crate) use logs::Logs;
pub(crate) use numbered::Numbered;
pub(crate) use runs::{InputId, RecordedCase, RecordedRun, RunFiles, Score};
pub(crate) use solver_records::SolverRecords;
pub(crate) use spares::Spares;
pub(crate) use state::{State, StateFile};

/// A short name for `parts`, the same in every version and on every machine.
pub(crate) fn fingerprint(parts: &[&[u8]]) -> String {
    let hashes = parts.iter().flat_map(|part| xxhash_rust::xxh3::xxh3_128(part).to_le_bytes());
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&Vec::from_iter(hashes)))
}
