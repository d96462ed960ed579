//! Numbers from bit masks of the digits, eight digits at a time in an ordinary register.

/// A bit for each of 64 bytes.
pub(super) struct Classes {
    pub digits: u64,
    pub spaces: u64,
}

const ONES: u64 = 0x0101_0101_0101_0101;

pub(super) fn classify(block: &[u8; 64]) -> Classes {
    let mut classes = Classes { digits: 0, spaces: 0 };
    for (at, &word) in block.as_chunks().0.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        // The top bit of each byte says whether it is at least `least`, and ASCII.
        let from = |least: u8| ((word & (ONES * 0x7F)) + ONES * u64::from(0x80 - least)) & !word;
        let between = |least: u8, most: u8| from(least) & !from(most + 1) & (ONES * 0x80);
        let gather = |tops: u64| tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * at);
        classes.digits |= gather(between(b'0', b'9'));
        classes.spaces |= gather(between(b'\t', b'\r') | between(b' ', b' '));
    }
    classes
}

#[inline(always)]
pub(super) fn count(text: &[u8], classify: impl Fn(&[u8; 64]) -> Classes) -> Option<usize> {
    let (mut count, mut carry, mut known) = (0, 0, u64::MAX);
    each_block(
        text,
        #[inline(always)]
        |_, block| {
            let Classes { digits, spaces } = classify(block);
            count += (digits & !(digits << 1 | carry)).count_ones() as usize;
            (carry, known) = (digits >> 63, known & (digits | spaces));
        },
    );
    (known == u64::MAX).then_some(count)
}

pub(super) fn convert(text: &[u8], numbers: &mut [u32]) -> bool {
    let (mut places, mut carry, mut all_bits) = (numbers.iter_mut(), 0, 0);
    each_block(text, |offset, block| {
        let digits = classify(block).digits;
        let mut starts = digits & !(digits << 1 | carry);
        carry = digits >> 63;
        while starts != 0 {
            let number = leading_number(&text[offset + starts.trailing_zeros() as usize..]);
            if let Some(place) = places.next() {
                *place = number as u32;
            }
            (all_bits, starts) = (all_bits | number, starts & (starts - 1));
        }
    });
    all_bits >> 32 == 0
}

/// Calls `visit` with the offset of every 64 bytes, and lastly with the rest and some spaces.
#[inline(always)]
fn each_block(text: &[u8], mut visit: impl FnMut(usize, &[u8; 64])) {
    let (blocks, rest) = text.as_chunks();
    let mut last = [b' '; 64];
    last[..rest.len()].copy_from_slice(rest);
    for at in 0..=blocks.len() {
        visit(at * 64, blocks.get(at).unwrap_or(&last));
    }
}

/// The number that `text` starts with, or something over 32 bits if it is that large.
#[inline(always)]
fn leading_number(text: &[u8]) -> u64 {
    let Some(&word) = text.first_chunk() else { return continued(0, text) };
    let word = u64::from_le_bytes(word);
    // Among digits and whitespace, only digits have this bit.
    let length = (!word & (ONES * 0x10)).trailing_zeros() / 8;
    let digits = word.wrapping_shl(64 - 8 * length) & (ONES * 0x0F);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    let number = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    if length < 8 { number } else { continued(number, &text[8..]) }
}

#[inline(always)]
fn continued(number: u64, text: &[u8]) -> u64 {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(number, |number, digit| (number * 10 + u64::from(digit - b'0')).min(1 << 32))
}
