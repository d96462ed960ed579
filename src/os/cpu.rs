//! Vector instructions, chosen at run time.

/// Whether to use AVX2, with BMI1, BMI2, LZCNT and POPCNT. Only this module can say yes, which is
/// what makes it sound to run the code that it selects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors {
    avx2: bool,
}

impl Vectors {
    /// The widest that this processor has.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        let avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        #[cfg(not(target_arch = "x86_64"))]
        let avx2 = false;
        Self { avx2 }
    }

    /// The portable path and the best one.
    #[cfg(test)]
    pub fn all() -> [Self; 2] {
        [Self { avx2: false }, Self::best()]
    }

    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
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
