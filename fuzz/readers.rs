//! One group of readers, named by the variable `READERS` after its folder in `seeds`.

#![no_main]

use std::sync::LazyLock;

use ansmith::hostile::{read_case, read_config};

static GROUP: LazyLock<String> = LazyLock::new(|| std::env::var("READERS").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match GROUP.as_str() {
        "numbers" => read_case(&["sports", "island"], bytes),
        "maps" => read_case(&["disparity"], bytes),
        _ => read_config(&std::env::temp_dir(), bytes),
    };
});
