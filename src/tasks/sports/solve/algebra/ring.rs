//! Arithmetic modulo a number below 2^31.

use super::Lanes;

/// A non-zero count of one unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub column: u32,
    pub count: u32,
}

/// The integers modulo this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ring(pub u32);

impl Ring {
    #[inline]
    pub fn reduce(self, number: u64) -> u32 {
        (number % u64::from(self.0)) as u32
    }

    #[inline]
    pub fn add(self, a: u32, b: u32) -> u32 {
        (a + b).min((a + b).wrapping_sub(self.0))
    }

    #[inline]
    pub fn sub(self, a: u32, b: u32) -> u32 {
        self.add(a, self.0 - b)
    }

    #[inline]
    pub fn mul(self, a: u32, b: u32) -> u32 {
        self.reduce(u64::from(a) * u64::from(b))
    }

    /// The inverse of a number that shares no factor with the modulus.
    pub fn inverse(self, unit: u32) -> u32 {
        let (mut a, mut b, mut x, mut y) = (self.0, unit, 0i64, 1i64);
        while b > 1 {
            (a, b, x, y) = (b, a % b, y, x - i64::from(a / b) * y);
        }
        (if y < 0 { y + i64::from(self.0) } else { y }) as u32
    }

    /// The inverse of each unit, for the price of one and three multiplications each.
    pub fn inverses(self, units: &[u32]) -> Vec<u32> {
        let (mut product, mut inverses) = (1, Vec::with_capacity(units.len()));
        for &unit in units {
            inverses.push(product);
            product = self.mul(product, unit);
        }
        let mut rest = self.inverse(product);
        for (inverse, &unit) in inverses.iter_mut().zip(units).rev() {
            (*inverse, rest) = (self.mul(*inverse, rest), self.mul(rest, unit));
        }
        inverses
    }

    /// Σ a × b, with no division for each product.
    #[inline]
    pub fn sum(self, pairs: impl Iterator<Item = (u32, u32)>) -> u32 {
        let (low, high) = pairs.fold((0u64, 0u64), |(low, high), (a, b)| {
            let product = u64::from(a) * u64::from(b);
            (low + (product & 0xFFFF_FFFF), high + (product >> 32))
        });
        let high = if high >> 31 == 0 { high } else { self.reduce(high).into() };
        self.reduce((high << 32) + low)
    }

    /// Σ count × value over the terms.
    #[inline]
    pub fn total(self, terms: &[Term], values: &[u32]) -> u32 {
        self.sum(terms.iter().map(|term| (term.count, values[term.column as usize])))
    }
}

/// Montgomery's reduction for an odd modulus: division by 2^32 stands in for a remainder.
#[derive(Clone, Copy)]
pub struct Montgomery {
    pub modulus: u32,
    /// −1 / modulus, modulo 2^32.
    factor: u32,
}

impl Montgomery {
    pub fn new(Ring(modulus): Ring) -> Self {
        let newton = |x: u32, _| x.wrapping_mul(2u32.wrapping_sub(modulus.wrapping_mul(x)));
        Self { modulus, factor: (0..4).fold(modulus, newton).wrapping_neg() }
    }

    /// 1 / modulus, modulo 2^32.
    #[inline(always)]
    pub fn inverse_of_modulus(self) -> u32 {
        self.factor.wrapping_neg()
    }

    /// Each pair plus the multiple of the modulus that clears its low half. The high half is then
    /// the pair / 2^32, and below twice the modulus if the pair was below modulus × 2^32.
    #[inline(always)]
    pub fn clear<L: Lanes>(self, pairs: L) -> L {
        pairs.add_pairs(pairs.mul_even(L::splat(self.factor)).mul_even(L::splat(self.modulus)))
    }

    /// a × b / 2^32 in the even lanes, below twice the modulus; so may one of a and b be.
    #[inline(always)]
    pub fn mul_even<L: Lanes>(self, a: L, b: L) -> L {
        self.clear(a.mul_even(b)).down()
    }

    /// a × b / 2^32 in every lane.
    #[inline(always)]
    pub fn mul_lanes<L: Lanes>(self, a: L, b: L) -> L {
        let odd = self.clear(a.down().mul_even(b.down()));
        self.mul_even(a, b).blend(odd).trim(L::splat(self.modulus))
    }

    /// a × b / 2^32.
    #[inline(always)]
    pub fn mul(self, a: u32, b: u32) -> u32 {
        let product = u64::from(a) * u64::from(b);
        let multiple =
            u64::from((product as u32).wrapping_mul(self.factor)) * u64::from(self.modulus);
        let rest = ((product + multiple) >> 32) as u32;
        rest.min(rest.wrapping_sub(self.modulus))
    }
}
