//! Reads long runs of numbers in parallel, 64 bytes at a time.
//!
//! One pass counts the numbers in each piece of the text, so that a second can convert each piece
//! straight into its place. This module reports no faults: it stops before the first piece with
//! anything odd in it, and the plain reader goes on from there.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::RangeInclusive;

use super::is_space;
use crate::os::cpu::Vectors;
use crate::os::threads;

/// Bytes in a piece. Its numbers are still in the cache when they are checked.
const PIECE: usize = if cfg!(fuzzing) { 70 } else { 64 << 10 };

/// The leading pieces of a text that hold only digits and whitespace.
pub(super) struct Pieces<'a> {
    /// Each with its count of numbers.
    pieces: Vec<(&'a [u8], usize)>,
    vectors: Vectors,
}

impl<'a> Pieces<'a> {
    /// As many pieces as hold at most `most` numbers in all.
    pub fn count(text: &'a [u8], most: usize) -> Self {
        Self::count_with(text, most, PIECE, Vectors::best())
    }

    fn count_with(text: &'a [u8], most: usize, size: usize, vectors: Vectors) -> Self {
        // A piece starts at whitespace, so that no number is cut.
        let start = |at: usize| match text.get(at..) {
            Some(rest) if at > 0 => {
                let gap = rest.iter().take(256).position(|&byte| is_space(byte));
                gap.or((rest.len() < 256).then_some(rest.len())).map(|gap| at + gap)
            }
            _ => Some(at.min(text.len())),
        };
        let counted = threads::map((0..text.len()).step_by(size).collect(), |at| {
            let piece = &text[start(at)?..start(at + size)?];
            Some((piece, count(piece, vectors)?))
        });
        let mut room = most;
        let fitting = counted.into_iter().map_while(|piece| {
            room = room.checked_sub(piece?.1)?;
            piece
        });
        Self { pieces: fitting.collect(), vectors }
    }

    /// The numbers and the bytes in all pieces.
    pub fn size(&self) -> (usize, usize) {
        size(&self.pieces)
    }

    /// Fills the start of `numbers`, and shows each piece's numbers to `inspect`. Returns the
    /// numbers and the bytes before the first piece with one out of `range`.
    pub fn convert(
        &self,
        mut numbers: &mut [u32],
        range: &RangeInclusive<u32>,
        inspect: &(dyn Fn(&[u32]) + Sync),
    ) -> (usize, usize) {
        let places =
            self.pieces.iter().map_while(|&(text, n)| Some((text, numbers.split_off_mut(..n)?)));
        let sound = threads::map(places.collect(), |(text, place)| {
            let sound = convert(text, place, self.vectors) && within(place, range, self.vectors);
            if sound {
                inspect(place);
            }
            sound
        });
        size(&self.pieces[..sound.iter().take_while(|&&sound| sound).count()])
    }
}

fn size(pieces: &[(&[u8], usize)]) -> (usize, usize) {
    pieces.iter().fold((0, 0), |(numbers, bytes), (text, n)| (numbers + n, bytes + text.len()))
}

/// None if a byte is neither a digit nor whitespace.
fn count(text: &[u8], vectors: Vectors) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if vectors.has_avx2() {
        // SAFETY: `vectors` shows that the processor has the features.
        return unsafe { avx2::count(text) };
    }
    vectors.run(|| portable::count(text, portable::classify))
}

/// `numbers` has a place for each number that `count` found. False if one is too large.
fn convert(text: &[u8], numbers: &mut [u32], vectors: Vectors) -> bool {
    // SAFETY: `vectors` shows that the processor has the features.
    #[cfg(target_arch = "x86_64")]
    if vectors.has_avx2() && unsafe { avx2::convert(text, numbers) } {
        return true;
    }
    vectors.run(|| portable::convert(text, numbers))
}

fn within(numbers: &[u32], range: &RangeInclusive<u32>, vectors: Vectors) -> bool {
    let (least, most) = (*range.start(), *range.end());
    vectors.run(
        #[inline(always)]
        || {
            numbers.iter().fold(0, |far, number| number.wrapping_sub(least).max(far))
                <= most - least
        },
    )
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, seq::IndexedRandom};

    use super::*;
    use crate::search::Stream;

    /// Numbers of every length, with every kind of gap, so that they straddle every boundary.
    fn sample(stream: &mut Stream) -> String {
        let (longest, padded) = (stream.random_range(1..=10), stream.random_bool(0.2));
        let mut text = " ".repeat(stream.random_range(0..3));
        for _ in 0..stream.random_range(0..300) {
            let limit = 10u64.pow(stream.random_range(1..=longest)).min(1 << 32);
            let number =
                [0, limit - 1, stream.random_range(0..limit)][stream.random_range(0..9).min(2)];
            let width = if padded { stream.random_range(0..80) } else { 0 };
            let gap = [" ", " ", " ", " ", "\n", "\r\n", "\t", "\x0b\x0c  ", &" ".repeat(70)]
                .choose(stream)
                .map(|gap| gap.to_string());
            text += &format!("{number:0width$}{}", gap.unwrap());
        }
        if stream.random() { text.trim_end().into() } else { text }
    }

    fn read(text: &[u8], most: usize, size: usize, vectors: Vectors) -> (Vec<u32>, usize) {
        let pieces = Pieces::count_with(text, most, size, vectors);
        let mut numbers = vec![7; pieces.size().0];
        let (count, bytes) = pieces.convert(&mut numbers, &(0..=u32::MAX), &|_| ());
        numbers.truncate(count);
        (numbers, bytes)
    }

    fn standard(text: &[u8]) -> Vec<u32> {
        str::from_utf8(text).unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
    }

    #[test]
    fn every_path_agrees_with_the_standard_library() {
        let stream = &mut Stream::seed_from_u64(1);
        for _ in 0..1500 {
            let (text, size) = (sample(stream), stream.random_range(1..700));
            for vectors in Vectors::all() {
                let whole = (standard(text.as_bytes()), text.len());
                assert_eq!(
                    read(text.as_bytes(), 300, size, vectors),
                    whole,
                    "{vectors:?} {text:?}"
                );
                let (some, bytes) = read(text.as_bytes(), 20, size, vectors);
                assert!(some.len() <= 20 && whole.0.starts_with(&some));
                assert_eq!(some, standard(&text.as_bytes()[..bytes]));
            }
        }
    }

    #[test]
    fn every_path_stops_before_a_stray_byte_or_a_number_too_large() {
        let stream = &mut Stream::seed_from_u64(2);
        let strays = (0..=255).filter(|&byte: &u8| !byte.is_ascii_digit() && !is_space(byte));
        let large = [
            "4294967296",
            "9999999999",
            "42949672960",
            "10000000000000000",
            "18446744073709551617",
        ];
        let large = large.map(|number| format!(" {number} ").into_bytes());
        for odd in strays.map(|byte| vec![byte]).chain(large.into_iter().cycle().take(200)) {
            let (before, after) = (sample(stream), sample(stream));
            let text = [before.as_bytes(), &odd, after.as_bytes()].concat();
            for vectors in Vectors::all() {
                let (numbers, bytes) = read(&text, 1000, 200, vectors);
                assert!(bytes <= before.len(), "{vectors:?} {odd:?}");
                assert_eq!(numbers, standard(&text[..bytes]));
            }
        }
    }
}
