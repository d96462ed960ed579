//! Best answers and checkpoints on disk. Nothing else writes either.

mod answer;
mod draft;

pub(crate) use answer::{AnswerFile, Graded, Stored};
pub(crate) use draft::Draft;
