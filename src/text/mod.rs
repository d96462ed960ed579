//! Reading and writing integers, with positions for errors.

mod bulk;
mod numbers;

use std::borrow::Cow;

pub use numbers::Numbers;

use crate::Fault;

/// Space, tab, and the line ends of every system.
pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The text as UTF-8 without a byte-order mark. A file with no mark stays as it is, since it may
/// not be text at all.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// A fault at byte `offset` of `text`, named by line and column.
pub(crate) fn fault_at(text: &[u8], offset: usize, cause: impl std::fmt::Display) -> Fault {
    let before = &text[..offset];
    let line = 1 + memchr::memchr_iter(b'\n', before).count();
    let column = offset + 1 - memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
    Fault::new(format!("line {line}, column {column}: {cause}"))
}

/// A piece of a user's file, quoted, shortened and safe to print.
pub(crate) fn quote(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if token.len() > SHOWN { "…" } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&token[..token.len().min(SHOWN)]))
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let likeness = |other: &str| strsim::jaro_winkler(&word.to_lowercase(), &other.to_lowercase());
    candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// A key that sorts `case2` before `case10`.
pub(crate) fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}

/// One number a line.
pub(crate) fn lines<N: itoa::Integer>(numbers: impl IntoIterator<Item = N>) -> Vec<u8> {
    let mut text = Vec::new();
    numbers.into_iter().for_each(|number| push_row(&mut text, [number]));
    text
}

/// Appends the numbers as one line, with single spaces between them.
pub(crate) fn push_row<N: itoa::Integer>(text: &mut Vec<u8>, numbers: impl IntoIterator<Item = N>) {
    let (mut digits, start) = (itoa::Buffer::new(), text.len());
    for number in numbers {
        if text.len() > start {
            text.push(b' ');
        }
        text.extend_from_slice(digits.format(number).as_bytes());
    }
    text.push(b'\n');
}
