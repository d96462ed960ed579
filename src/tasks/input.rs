//! An input file as a task receives it.

use std::path::Path;

use crate::search::Value;

/// What a job says about an input beyond its bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// sports: the records that hold in the organisers' answer.
    pub reference: Option<u64>,
    /// disparity: the D that earns full marks.
    pub x: Option<Value>,
    /// disparity: the D past which there are no marks.
    pub y: Option<Value>,
    pub districts: Option<usize>,
    pub population: Option<String>,
    pub id: Option<String>,
    /// Each is two ids with a comma between them.
    pub links: Vec<String>,
    /// disparity: answers are stored as a table of ids and districts.
    pub table: bool,
}

/// One input file.
pub struct Input<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) path: &'a Path,
    pub(crate) options: &'a Options,
}

impl<'a> Input<'a> {
    /// The file's text as UTF-8 without a byte-order mark, however it was saved.
    pub fn text(&self) -> &'a [u8] {
        self.text
    }
}
