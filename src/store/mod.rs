//! Best answers, checkpoints and recorded runs on disk. Nothing else writes them.

mod answer;
mod atomic_file;
mod checkpoint;
mod earlier;
mod kept_files;
mod listing;
mod logs;
mod numbered;
mod runs;
mod solver_records;
mod sources;
mod spares;
mod state;
mod sync_batch;

pub(crate) use answer::{AnswerFile, Graded, Stored};
pub(crate) use atomic_file::AtomicFile;
pub(crate) use checkpoint::{BestAnswer, Budget, Checkpoint, Improvement, Proofs};
pub(crate) use earlier::{EarlierAnswer, EarlierAnswers};
pub(crate) use kept_files::{Kept, RunFolder};
pub(crate) use listing::Listing;
pub(crate) use logs::Logs;
pub(crate) use numbered::Numbered;
pub(crate) use runs::{
    Data, InputId, RecordedAttempt, RecordedCase, RecordedRun, RunFiles, Score, SolverCode,
};
pub(crate) use solver_records::SolverRecords;
pub(crate) use sources::Sources;
pub(crate) use spares::Spares;
pub(crate) use state::{State, StateFile};
pub(crate) use sync_batch::SyncBatch;

/// A short name for `parts`, the same in every version and on every machine.
pub(crate) fn fingerprint(parts: &[&[u8]]) -> String {
    let hashes = parts.iter().flat_map(|part| xxhash_rust::xxh3::xxh3_128(part).to_le_bytes());
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&Vec::from_iter(hashes)))
}
