//! What `init --rust` writes: a Cargo project with a small model, and the library beside it.
//!
//! The binary carries the library's source. So the project builds however ansmith was installed,
//! with the very same version, and on any machine that it is copied to.

use std::path::Path;
use std::{fs, io};

use include_dir::{Dir, include_dir};

use crate::Fault;
use crate::task::shipped;
use crate::tasks::external;

pub(super) const FILES: &[(&str, &str)] = &[
    ("Cargo.toml", MANIFEST),
    // Cargo keeps the versions that it needs from this, which are those that were tested.
    ("Cargo.lock", include_str!("../../../Cargo.lock")),
    (".gitignore", "/target/\n/outputs/.ansmith/\n"),
    ("src/main.rs", include_str!("../../../examples/seating/main.rs")),
    ("configs/seating.toml", include_str!("../../../examples/seating/configs/seating.toml")),
    ("inputs/a.txt", include_str!("../../../examples/seating/inputs/a.txt")),
    ("inputs/b.txt", include_str!("../../../examples/seating/inputs/b.txt")),
    ("inputs/c.txt", include_str!("../../../examples/seating/inputs/c.txt")),
];

/// Where the library goes in the project.
pub(super) const LIBRARY: &str = "vendor/ansmith";

const MANIFEST: &str = r#"[package]
name = "seating"
edition = "2024"

[dependencies]
# To upgrade the library, delete its folder and run a newer `ansmith init . --rust`.
ansmith = { path = "vendor/ansmith", default-features = false }

# A debug build checks the moves, and should get far enough to do so.
[profile.dev]
opt-level = 1

[workspace]
exclude = ["vendor"]
"#;

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

/// Writes the library into `folder`, which appears only once it is whole.
pub(super) fn write_library(folder: &Path) -> Result<(), Fault> {
    let write = || -> io::Result<()> {
        let parent = folder.parent().unwrap_or(folder);
        fs::create_dir_all(parent)?;
        let scratch = tempfile::tempdir_in(parent)?;
        let copy = scratch.path().join("ansmith");
        fs::create_dir_all(copy.join("src"))?;
        SOURCE.extract(copy.join("src"))?;
        fs::write(copy.join("Cargo.toml"), library_manifest()?)?;
        let licences: &[_] = shipped!("LICENSE-MIT", "LICENSE-APACHE");
        for (place, files) in [("", licences), ("examples/contest", external::STARTER_FILES)] {
            for (name, text) in files {
                let path = copy.join(place).join(name);
                fs::create_dir_all(path.parent().unwrap_or(&copy))?;
                fs::write(path, text)?;
            }
        }
        fs::rename(copy, folder)
    };
    write().map_err(|error| Fault::at(folder, error))
}

/// Our own manifest, without the targets whose files are not copied.
fn library_manifest() -> io::Result<String> {
    let mut manifest: toml_edit::DocumentMut =
        include_str!("../../../Cargo.toml").parse().map_err(io::Error::other)?;
    // A packaged crate names its library in `lib`, where a checkout leaves it to be found.
    manifest
        .retain(|key, _| ["package", "lib", "features", "dependencies", "lints"].contains(&key));
    Ok(manifest.to_string())
}
