//! One group of readers, named by the variable `READERS` after its folder in `seeds`.

#![no_main]

use std::sync::LazyLock;

static GROUP: LazyLock<String> = LazyLock::new(|| std::env::var("READERS").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    ansmith::hostile::read(&GROUP, &std::env::temp_dir(), bytes);
});
