//! Two vectors as one, so that tests run the kernels at AVX-512's width on any x86 processor.

use super::{Lanes, inlined};

#[derive(Clone, Copy)]
pub struct Twice<L>(L, L);

macro_rules! by_halves {
    ($($name:ident)*) => {
        inlined! {
            $(fn $name(self, other: Self) -> Self =
                Self(self.0.$name(other.0), self.1.$name(other.1));)*
        }
    };
}

impl<L: Lanes> Lanes for Twice<L> {
    const COUNT: usize = 2 * L::COUNT;
    by_halves!(add sub min max mul_low mul_even add_pairs sub_pairs blend);
    inlined! {
        fn load(from: &[u32]) -> Self = Self(L::load(from), L::load(&from[L::COUNT..]));
        fn store(self, to: &mut [u32]) = { self.0.store(to); self.1.store(&mut to[L::COUNT..]) };
        fn splat(number: u32) -> Self = Self(L::splat(number), L::splat(number));
        fn down(self) -> Self = Self(self.0.down(), self.1.down());
        fn up(self) -> Self = Self(self.0.up(), self.1.up());
    }
}
