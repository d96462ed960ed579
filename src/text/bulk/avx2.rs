//! The portable reader, with its masks from AVX2.

use std::arch::x86_64::*;

use super::portable::{self, Classes};

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn count(text: &[u8]) -> Option<usize> {
    portable::count(text, |block| classify(block))
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn convert(text: &[u8], numbers: &mut [u32]) -> bool {
    portable::convert(text, numbers, |block| classify(block))
}

#[inline]
#[target_feature(enable = "avx2")]
fn classify(block: &[u8; 64]) -> Classes {
    let halves: [__m256i; 2] = bytemuck::cast(*block);
    let between = |least: u8, most: u8| {
        let mask = |half| {
            let above = _mm256_sub_epi8(half, _mm256_set1_epi8(least as i8));
            let capped = _mm256_min_epu8(above, _mm256_set1_epi8((most - least) as i8));
            u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(above, capped)) as u32)
        };
        mask(halves[0]) | mask(halves[1]) << 32
    };
    Classes { digits: between(b'0', b'9'), spaces: between(b'\t', b'\r') | between(b' ', b' ') }
}
