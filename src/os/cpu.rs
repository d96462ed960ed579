//! Vector instructions, chosen at run time.

/// A set of instructions that this processor has. Only this module can make one, which is what
/// makes it sound to run the code that it selects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Portable,
    /// AVX2, with BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// Those, and AVX-512 F, BW, CD, DQ, VL, VBMI and VBMI2.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// The widest that there are.
    pub fn best() -> Self {
        Self::all().last().unwrap_or(Self(Width::Portable))
    }

    /// Every set that this processor can run, narrowest first.
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wide = {
            macro_rules! has {
                ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            let avx2 = has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
            let avx512 = has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl")
                && has!("avx512vbmi" "avx512vbmi2");
            [avx2.then_some(Width::Avx2), (avx2 && avx512).then_some(Width::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let wide: [Option<Width>; 0] = [];
        [Width::Portable].into_iter().chain(wide.into_iter().flatten()).map(Self)
    }

    pub fn width(self) -> Width {
        self.0
    }

    /// Runs plain code that the compiler may vectorise. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
            fn avx512<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` shows that the processor has these features.
            match self.0 {
                Width::Avx2 => return unsafe { avx2(work) },
                Width::Avx512 => return unsafe { avx512(work) },
                Width::Portable => {}
            }
        }
        work()
    }
}
