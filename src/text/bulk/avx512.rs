//! Sixteen numbers at a time: the eight bytes before each number's end are permuted into a lane,
//! cleared up to the last whitespace, and summed by multiplying neighbours.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::each_block;
use super::portable::{self, Classes};

#[target_feature(enable = "avx512bw,bmi1,popcnt")]
pub(super) fn count(text: &[u8]) -> Option<usize> {
    portable::count(text, |block| {
        let between = |least: u8, most: u8| {
            let above = _mm512_sub_epi8(cast(*block), _mm512_set1_epi8(least as i8));
            _mm512_cmple_epu8_mask(above, _mm512_set1_epi8((most - least) as i8))
        };
        Classes { digits: between(b'0', b'9'), spaces: between(b'\t', b'\r') | between(b' ', b' ') }
    })
}

/// False if a number is 4,200,000,000 or more, or has 16 digits or more.
#[target_feature(enable = "avx512bw,avx512cd,avx512dq,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
pub(super) fn convert(text: &[u8], numbers: &mut [u32]) -> bool {
    let table =
        |entry: fn(usize) -> usize| cast(std::array::from_fn::<u8, 64, _>(|at| entry(at) as u8));
    // Bytes are numbered through the block before and this one.
    let places: __m512i = table(|at| 64 + at);
    // Lane k takes end k, less 8 to 1. The two halves are dealt so that packing sorts them.
    let deal: [__m512i; 2] =
        [table(|at| at / 16 * 4 + at / 8 % 2), table(|at| at / 16 * 4 + at / 8 % 2 + 2)];
    let back: __m512i = table(|at| 8 - at % 8);
    let (mut before, mut carry, mut filled) = (_mm512_set1_epi8(-1), 0, 0);
    let mut too_large = 0;
    each_block(text, |_, block| {
        // Whitespace is below '0', so it now has its top bit set.
        let values = _mm512_sub_epi8(cast(*block), _mm512_set1_epi8(b'0' as i8));
        let digits = !_mm512_movepi8_mask(values);
        let ends = !digits & (digits << 1 | carry);
        let mut positions = _mm512_maskz_compress_epi8(ends, places);
        let mut left = (ends.count_ones() as usize).min(numbers.len() - filled);
        loop {
            let wanted = _bzhi_u32(0xFFFF, left as u32) as u16;
            let from =
                deal.map(|deal| _mm512_sub_epi8(_mm512_permutexvar_epi8(deal, positions), back));
            let (mut sums, full) = eight_digits(before, values, from);
            if full & wanted != 0 {
                let from = from.map(|from| _mm512_sub_epi8(from, _mm512_set1_epi8(8)));
                let (high, too_long) = eight_digits(before, values, from);
                too_large |= full
                    & wanted
                    & (too_long | _mm512_cmpgt_epu32_mask(high, _mm512_set1_epi32(41)));
                let high = _mm512_mullo_epi32(high, _mm512_set1_epi32(100_000_000));
                sums = _mm512_mask_add_epi32(sums, full, sums, high);
            }
            // SAFETY: only the first `left` lanes are stored, and `numbers` has room for them.
            unsafe {
                _mm512_mask_storeu_epi32(numbers.as_mut_ptr().add(filled).cast(), wanted, sums)
            };
            filled += left.min(16);
            if left <= 16 {
                break;
            }
            (positions, left) = (_mm512_alignr_epi32::<4>(positions, positions), left - 16);
        }
        (before, carry) = (values, digits >> 63);
    });
    too_large == 0
}

/// The value of the digits that end each of 16 runs of 8 bytes, and which runs are all digits.
#[inline]
#[target_feature(enable = "avx512bw,avx512cd,avx512dq,avx512vbmi")]
fn eight_digits(before: __m512i, block: __m512i, from: [__m512i; 2]) -> (__m512i, u16) {
    let half = |from| {
        let bytes = _mm512_permutex2var_epi8(before, from, block);
        let tops = _mm512_and_si512(bytes, _mm512_set1_epi8(-128));
        let cleared = _mm512_srlv_epi64(_mm512_set1_epi8(-1), _mm512_lzcnt_epi64(tops));
        let pairs = _mm512_maddubs_epi16(
            _mm512_andnot_si512(cleared, bytes),
            _mm512_set1_epi16(1 << 8 | 10),
        );
        (_mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100)), tops)
    };
    let ((a, a_tops), (b, b_tops)) = (half(from[0]), half(from[1]));
    let sums = _mm512_madd_epi16(_mm512_packus_epi32(a, b), _mm512_set1_epi32(1 << 16 | 10_000));
    // Packing with saturation keeps every run's tops apart, and never turns one into zero.
    let tops = _mm512_packs_epi32(a_tops, b_tops);
    (sums, _mm512_testn_epi32_mask(tops, tops))
}
