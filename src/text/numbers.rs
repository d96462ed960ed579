//! A cursor over whitespace-separated integers.

use std::fmt::Display;
use std::ops::{DerefMut, Range, RangeInclusive};
use std::str::FromStr;

use super::bulk::Pieces;
use super::{fault_at, is_space, quote};
use crate::Fault;

/// Fewer numbers than this are read one by one.
const LEAST_BULK: usize = if cfg!(fuzzing) { 4 } else { 1 << 15 };

/// Reads whitespace-separated whole numbers. Every fault names line, column and cause.
#[derive(Clone)]
pub struct Numbers<'a> {
    text: &'a [u8],
    /// Where the last token began.
    last: usize,
    at: usize,
    /// What ends where the text does: the file, or one of its lines.
    extent: &'static str,
}

impl<'a> Numbers<'a> {
    /// A cursor at the start of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, last: 0, at: 0, extent: "file" }
    }

    /// A cursor over one line of `text`.
    pub(crate) fn line(text: &'a [u8], line: Range<usize>) -> Self {
        Self { text: &text[..line.end], last: line.start, at: line.start, extent: "line" }
    }

    /// Whether only whitespace is left.
    pub(crate) fn is_empty(&self) -> bool {
        self.text[self.at..].iter().all(|&byte| is_space(byte))
    }

    /// The next number, which must be in `range`. `what` names it in a fault.
    pub fn next(&mut self, what: impl Display, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let digits = self.digits(&what)?;
        let number = digits.iter().try_fold(0u64, |number, digit| {
            number.checked_mul(10)?.checked_add(u64::from(digit - b'0'))
        });
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (found, least, most) = (quote(digits), range.start(), range.end());
            self.fault(format!("{what} is {found}, but must be from {least} to {most}"))
        })
    }

    /// The next number as an index: from 0 to `count − 1`.
    pub fn index(&mut self, what: impl Display, count: usize) -> Result<usize, Fault> {
        match (count as u64).checked_sub(1) {
            Some(last) => Ok(self.next(what, 0..=last)? as usize),
            None => self
                .digits(&what)
                .and_then(|_| Err(self.fault(format!("{what} is given, but there can be none")))),
        }
    }

    /// The next word as any type that can be parsed, such as `i64`, `f64` or `String`.
    pub fn parse<T: FromStr<Err: Display>>(&mut self, what: impl Display) -> Result<T, Fault> {
        let word = self.word(&what)?;
        let parsed = String::from_utf8_lossy(word).parse();
        parsed.map_err(|why| self.fault(format!("{what} is {}: {why}", quote(word))))
    }

    /// Fails if anything but whitespace is left.
    pub fn finish(mut self) -> Result<(), Fault> {
        match self.token() {
            [] => Ok(()),
            token => Err(self.fault(format!("{} is left over after the last value", quote(token)))),
        }
    }

    /// The digits of the next number, however many.
    pub(crate) fn digits(&mut self, what: impl Display) -> Result<&'a [u8], Fault> {
        match self.word(&what)? {
            word if word.iter().all(u8::is_ascii_digit) => Ok(word),
            word => Err(self.fault(format!(
                "{what} is {}, which is not a non-negative whole number",
                quote(word)
            ))),
        }
    }

    /// The next token, which must be there.
    fn word(&mut self, what: impl Display) -> Result<&'a [u8], Fault> {
        match self.token() {
            [] if self.text.iter().all(|&byte| is_space(byte)) => {
                Err(Fault::new(format!("the file is empty; expected {what}")))
            }
            [] => Err(self.fault(format!("the {} ends before {what}", self.extent))),
            token => Ok(token),
        }
    }

    /// The next `count` numbers, each in `range`; `what` names one by its index.
    ///
    /// Memory follows the size of the text, whatever `count` promises.
    pub(crate) fn many(
        &mut self,
        count: usize,
        range: RangeInclusive<u32>,
        what: impl Fn(usize) -> String,
    ) -> Result<Vec<u32>, Fault> {
        self.gather(count, range, what, |count| vec![0; count], &|_| ())
    }

    /// As [`many`](Self::many), into the array that `allocate` makes. `inspect` sees all the
    /// numbers, in batches, from any thread.
    pub(crate) fn gather<A: DerefMut<Target = [u32]>>(
        &mut self,
        count: usize,
        range: RangeInclusive<u32>,
        what: impl Fn(usize) -> String,
        allocate: impl FnOnce(usize) -> A,
        inspect: &(dyn Fn(&[u32]) + Sync),
    ) -> Result<A, Fault> {
        let wide = u64::from(*range.start())..=u64::from(*range.end());
        let plainly = |cursor: &mut Self, indices: Range<usize>| -> Result<Vec<u32>, Fault> {
            indices.map(|index| Ok(cursor.next(Lazy(index, &what), wide.clone())? as u32)).collect()
        };
        let pieces =
            Pieces::count(if count < LEAST_BULK { &[] } else { &self.text[self.at..] }, count);
        // The rest is read first, so that a file that is cut short costs no memory.
        let (bulk, bytes) = pieces.size();
        let mut end = Self { at: self.at + bytes, ..self.clone() };
        let rest = plainly(&mut end, bulk..count)?;
        let mut numbers = allocate(count);
        let (sound, bytes) = pieces.convert(&mut numbers, &range, inspect);
        self.at += bytes;
        // This finds the place of a number that is out of range.
        plainly(self, sound..bulk)?;
        inspect(&rest);
        numbers[bulk..].copy_from_slice(&rest);
        *self = end;
        Ok(numbers)
    }

    /// A fault at the number that was read last.
    pub fn fault(&self, cause: impl Display) -> Fault {
        fault_at(self.text, self.last, cause)
    }

    /// A fault at the number `index` places ahead; 0 is the next one.
    pub(crate) fn fault_ahead(mut self, index: usize, cause: impl Display) -> Fault {
        let (skipped, bytes) = Pieces::count(&self.text[self.at..], index).size();
        self.at += bytes;
        (skipped..=index).for_each(|_| _ = self.token());
        self.fault(cause)
    }

    /// Empty at the end of the text, whose place is then just after the last token.
    fn token(&mut self) -> &'a [u8] {
        let Some(gap) = self.text[self.at..].iter().position(|&byte| !is_space(byte)) else {
            self.last = self.text.trim_ascii_end().len();
            return &[];
        };
        self.last = self.at + gap;
        let rest = &self.text[self.last..];
        let length = rest.iter().position(|&byte| is_space(byte)).unwrap_or(rest.len());
        self.at = self.last + length;
        &rest[..length]
    }
}

/// A name that is only put into words for a fault.
struct Lazy<'a, F>(usize, &'a F);

impl<F: Fn(usize) -> String> Display for Lazy<'_, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.1(self.0))
    }
}
