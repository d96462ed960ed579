//! Digits modulo a small prime, sliced into bit planes so that a word adds 64 at once.

/// Words in each plane of a block.
pub const WORDS: usize = 8;
/// Digits in a block.
pub const DIGITS: usize = 64 * WORDS;

/// Digits modulo `P`, in `B` planes from the lowest bit up.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block<const P: u32, const B: usize>(pub [[u64; WORDS]; B]);

impl<const P: u32, const B: usize> Block<P, B> {
    pub const ZERO: Self = Self([[0; WORDS]; B]);

    #[inline(always)]
    pub fn get(&self, at: usize) -> u32 {
        (0..B).map(|plane| (self.0[plane][at / 64 % WORDS] >> (at % 64) & 1) << plane).sum::<u64>()
            as u32
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, digit: u32) {
        for plane in 0..B {
            let word = &mut self.0[plane][at / 64 % WORDS];
            *word = *word & !(1 << (at % 64)) | u64::from(digit >> plane & 1) << (at % 64);
        }
    }

    /// The same word of every plane.
    #[inline(always)]
    pub fn word(&self, word: usize) -> [u64; B] {
        let mut planes = [0; B];
        for (to, plane) in planes.iter_mut().zip(&self.0) {
            *to = plane[word];
        }
        planes
    }

    #[inline(always)]
    pub fn plus(mut self, other: &Self) -> Self {
        for word in 0..WORDS {
            let sum = add::<P, B>(self.word(word), other.word(word));
            for (plane, sum) in self.0.iter_mut().zip(sum) {
                plane[word] = sum;
            }
        }
        self
    }

    /// The number of places where the digits differ.
    #[inline(always)]
    pub fn distance(&self, other: &Self) -> u32 {
        let mut count = 0;
        for word in 0..WORDS {
            count += distance(self.word(word), other.word(word));
        }
        count
    }
}

/// The number of places where two words of digits differ.
#[inline(always)]
pub fn distance<const B: usize>(a: [u64; B], b: [u64; B]) -> u32 {
    (0..B).fold(0, |differ, plane| differ | a[plane] ^ b[plane]).count_ones()
}

#[inline(always)]
fn add<const P: u32, const B: usize>(a: [u64; B], b: [u64; B]) -> [u64; B] {
    let mut sum = [0; B];
    if P == 2 {
        sum[0] = a[0] ^ b[0];
    } else if P == 3 {
        let mixed = (a[0] | b[B - 1]) ^ (a[B - 1] | b[0]);
        (sum[0], sum[B - 1]) = ((a[B - 1] | b[B - 1]) ^ mixed, (a[0] | b[0]) ^ mixed);
    } else {
        // The plain sum and the sum less P, by two ripple adders; a carry out selects the second.
        let (mut less, mut carry, mut over) = ([0; B], 0, 0);
        for plane in 0..B {
            let bit = if ((1 << B) - P) >> plane & 1 == 1 { !0 } else { 0 };
            sum[plane] = a[plane] ^ b[plane] ^ carry;
            carry = a[plane] & b[plane] | carry & (a[plane] ^ b[plane]);
            less[plane] = sum[plane] ^ bit ^ over;
            over = sum[plane] & bit | over & (sum[plane] ^ bit);
        }
        for plane in 0..B {
            sum[plane] ^= (sum[plane] ^ less[plane]) & (carry | over);
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adds<const P: u32, const B: usize>() {
        let (mut a, mut b) = (Block::<P, B>::ZERO, Block::ZERO);
        for at in 0..DIGITS {
            a.set(at, at as u32 % P);
            b.set(at, at as u32 / P % P);
        }
        let sum = a.plus(&b);
        assert!((0..DIGITS).all(|at| sum.get(at) == (a.get(at) + b.get(at)) % P));
        assert_eq!(
            a.distance(&b) as usize,
            (0..DIGITS).filter(|&at| a.get(at) != b.get(at)).count()
        );
    }

    #[test]
    fn every_pair_of_digits_adds_up() {
        adds::<2, 1>();
        adds::<3, 2>();
        adds::<5, 3>();
        adds::<7, 3>();
    }
}
