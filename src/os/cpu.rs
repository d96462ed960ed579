//! Vector instructions, chosen at run time.

use std::sync::LazyLock;

/// Whether to use AVX2, with BMI1, BMI2, LZCNT and POPCNT, and AVX-512 F and BW beside them. Only
/// this module can say yes, which is what makes it sound to run the code that it selects.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) struct Vectors {
    avx2: bool,
    avx512: bool,
}

impl Vectors {
    /// The widest that this processor has.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Vectors> = LazyLock::new(Vectors::detect);
        *BEST
    }

    #[cfg(target_arch = "x86_64")]
    fn detect() -> Self {
        use std::arch::is_x86_feature_detected as has;
        let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
        Self { avx2, avx512: avx2 && has!("avx512f") && has!("avx512bw") }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn detect() -> Self {
        Self::default()
    }

    /// The portable path and the best one.
    #[cfg(test)]
    pub fn all() -> [Self; 2] {
        [Self::default(), Self::best()]
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_avx512(self) -> bool {
        self.avx512
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_avx2(self) -> bool {
        self.avx2
    }

    /// Runs plain code that the compiler may vectorise. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the processor has these features.
            return unsafe { avx2(work) };
        }
        work()
    }
}
