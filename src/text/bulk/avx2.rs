//! Eight numbers at a time. A mask of the digits finds where each number ends; the eight bytes
//! before each end are collected, and then cleared up to the last whitespace and summed in lanes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::portable::{self, Classes};

/// Blocks whose words are collected before they are summed.
const BATCH: usize = 16;

/// A block ends at most 32 numbers, and words are collected a few too many at a time.
const ROOM: usize = 32 * BATCH + 48;

/// A block with the 16 bytes before it.
type Window = [u8; 16 + 64];

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn count(text: &[u8]) -> Option<usize> {
    portable::count(text, |block| {
        fetch_ahead(block);
        let halves: [__m256i; 2] = cast(*block);
        // Each whitespace byte is found at the place of its own low four bits.
        let table: __m256i = cast([*b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0"; 2]);
        let digit = |half| {
            let shifted = _mm256_add_epi8(half, _mm256_set1_epi8((0x7F - b'9') as i8));
            _mm256_cmpgt_epi8(shifted, _mm256_set1_epi8(0x7F - 10))
        };
        let space = |half| _mm256_cmpeq_epi8(_mm256_shuffle_epi8(table, half), half);
        let digits = mask([digit(halves[0]), digit(halves[1])]);
        Classes { digits, spaces: mask([space(halves[0]), space(halves[1])]) }
    })
}

/// False if a number is 4,200,000,000 or more, or has 16 digits or more.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn convert(text: &[u8], numbers: &mut [u32]) -> bool {
    convert_as::<false>(text, numbers) || convert_as::<true>(text, numbers)
}

/// Unless `LONG`, it gives up at the first number with eight digits.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn convert_as<const LONG: bool>(text: &[u8], mut numbers: &mut [u32]) -> bool {
    let (mut lows, mut highs) = ([0u64; ROOM], [0u64; ROOM]);
    let (blocks, mut carry, mut spare) = (text.len() / 64 + 1, 0, [0; 80]);
    for batch in (0..blocks).step_by(BATCH) {
        let mut count = 0;
        for block in batch..blocks.min(batch + BATCH) {
            let window = window(text, 64 * block, &mut spare);
            fetch_ahead(window);
            let [first, second]: [__m256i; 2] = bytemuck::pod_read_unaligned(&window[16..]);
            let below = _mm256_set1_epi8(b'0' as i8 - 1);
            let digits = mask([_mm256_cmpgt_epi8(first, below), _mm256_cmpgt_epi8(second, below)]);
            let mut ends = !digits & (digits << 1 | carry);
            let (mut at, total) = (count, count + ends.count_ones() as usize);
            (carry, count) = (digits >> 63, total);
            // A fixed number of words at a time, so that the branch is predicted.
            loop {
                let (lows, highs) = (&mut lows[at..at + 10], &mut highs[at..at + 10]);
                for place in 0..if LONG { 7 } else { 9 } {
                    let end = ends.trailing_zeros() as usize;
                    lows[place] = bytemuck::pod_read_unaligned(&window[end + 8..end + 16]);
                    if LONG {
                        highs[place] = bytemuck::pod_read_unaligned(&window[end..end + 8]);
                    }
                    (ends, at) = (ends & ends.wrapping_sub(1), at + 1);
                }
                if ends == 0 {
                    break;
                }
            }
        }
        lows[count..count + 8].fill(0);
        let Some(places) = numbers.split_off_mut(..count) else { return false };
        if !sum::<LONG>(&lows, &highs, places) {
            return false;
        }
    }
    true
}

/// Past either end of the text there are spaces.
#[inline(always)]
fn window<'a>(text: &'a [u8], at: usize, spare: &'a mut Window) -> &'a Window {
    text.get(at.wrapping_sub(16)..).and_then(<[u8]>::first_chunk).unwrap_or_else(|| {
        let known = &text[at.saturating_sub(16)..text.len().min(at + 64)];
        spare.fill(b' ');
        spare[16 - at.min(16)..][..known.len()].copy_from_slice(known);
        spare
    })
}

#[inline]
#[target_feature(enable = "avx2")]
fn sum<const LONG: bool>(lows: &[u64], highs: &[u64], numbers: &mut [u32]) -> bool {
    let mut too_large = _mm256_setzero_si256();
    let mut eight = |low: &[u64; 8], high: &[u64; 8]| -> [u32; 8] {
        let (mut sums, mut full) = eight_digits(cast(*low));
        if LONG {
            let (high, too_long) = eight_digits(cast(*high));
            let high = _mm256_and_si256(high, full);
            sums = _mm256_add_epi32(sums, _mm256_mullo_epi32(high, _mm256_set1_epi32(100_000_000)));
            let over = _mm256_cmpgt_epi32(high, _mm256_set1_epi32(41));
            full = _mm256_or_si256(_mm256_and_si256(full, too_long), over);
        }
        too_large = _mm256_or_si256(too_large, full);
        cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(sums))
    };
    let (lows, highs) = (lows.as_chunks().0, highs.as_chunks().0);
    let (whole, rest) = numbers.as_chunks_mut();
    for ((places, low), high) in whole.iter_mut().zip(lows).zip(highs) {
        *places = eight(low, high);
    }
    rest.copy_from_slice(&eight(&lows[whole.len()], &highs[whole.len()])[..rest.len()]);
    _mm256_testz_si256(too_large, too_large) == 1
}

/// The value of the digits that end each of eight words, and which words are all digits. The
/// results are in the order 0 1 4 5 2 3 6 7.
#[inline]
#[target_feature(enable = "avx2")]
fn eight_digits(words: [__m256i; 2]) -> (__m256i, __m256i) {
    let reversed: __m256i = cast([[7u8, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]; 2]);
    let zero = _mm256_set1_epi8(b'0' as i8);
    let half = |words| {
        let bytes = _mm256_shuffle_epi8(words, reversed);
        let spaces = _mm256_cmpgt_epi8(zero, bytes);
        // Taking 1 away sets every byte below the first space, and no digit's byte above it.
        let kept = _mm256_add_epi64(spaces, _mm256_set1_epi8(-1));
        let digits = _mm256_and_si256(_mm256_subs_epu8(bytes, zero), kept);
        let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
        (_mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1)), spaces)
    };
    let ((a, a_spaces), (b, b_spaces)) = (half(words[0]), half(words[1]));
    let sums = _mm256_madd_epi16(_mm256_packus_epi32(a, b), _mm256_set1_epi32(10_000 << 16 | 1));
    // Packing with saturation never turns a space's mark into zero.
    (sums, _mm256_cmpeq_epi32(_mm256_packs_epi32(a_spaces, b_spaces), _mm256_setzero_si256()))
}

#[inline]
#[target_feature(enable = "avx2")]
fn mask([low, high]: [__m256i; 2]) -> u64 {
    u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
}

/// The processor's own look-ahead stops at every page.
#[inline]
#[target_feature(enable = "avx2")]
fn fetch_ahead(text: &[u8]) {
    _mm_prefetch::<_MM_HINT_T0>(text.as_ptr().wrapping_add(2048).cast());
}
