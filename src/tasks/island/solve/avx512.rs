//! The scan of a rectangle, 16 cells at a time. Masked loads leave no ragged ends to loop over.

use std::arch::x86_64::*;

use super::scan::{Found, Keys, Rectangle};

#[inline]
#[target_feature(enable = "avx512f,bmi1,bmi2")]
pub(super) fn least(keys: &Keys, area: Rectangle) -> Found {
    let (width, columns) = (area.width(), keys.columns);
    let first = area.top as usize * columns + area.left as usize;
    let values = &keys.values[first..first + (area.height() - 1) * columns + width];
    let flip = _mm512_set1_epi32(keys.flip as i32);
    let (mut best, mut places) = (_mm512_set1_epi32(-1), _mm512_setzero_si512());
    let mut look = |at: usize, lanes: u16| {
        // SAFETY: the lanes that are loaded lie in a row of `area`, and so within `values`.
        let loaded = unsafe { _mm512_maskz_loadu_epi32(lanes, values.as_ptr().add(at).cast()) };
        let found = _mm512_xor_si512(loaded, flip);
        let better = _mm512_mask_cmplt_epu32_mask(lanes, found, best);
        best = _mm512_mask_min_epu32(best, lanes, best, found);
        places = _mm512_mask_set1_epi32(places, better, at as i32);
    };
    let whole = (width - 1) / 16 * 16;
    let rest = _bzhi_u32(0xFFFF, (width - whole) as u32) as u16;
    let mut row = 0;
    while row < values.len() {
        let mut at = row;
        while at < row + whole {
            look(at, 0xFFFF);
            at += 16;
        }
        look(at, rest);
        row += columns;
    }
    let key = _mm512_reduce_min_epu32(best);
    let lane = _mm512_cmpeq_epu32_mask(best, _mm512_set1_epi32(key as i32));
    let at = _mm512_cvtsi512_si32(_mm512_maskz_compress_epi32(lane, places)) as u32
        + lane.trailing_zeros();
    Found { key, row: area.top + at / columns as u32, column: area.left + at % columns as u32 }
}
