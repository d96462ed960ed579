//! Versioned JSON in an output folder's `.ansmith`. Losing it costs only search progress.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::AtomicFile;
use crate::Fault;
use crate::os::Contents;

/// What a state file can hold.
pub(crate) trait State: Clone + Default + Serialize + DeserializeOwned {
    /// The version that this program writes, and the newest that it reads.
    const FORMAT: u64;

    /// Whether a change waits for the disk.
    const SYNCED: bool = true;

    /// Whether the values are ones that this program could have written.
    fn is_sane(&self) -> bool;
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    state: T,
}

/// One state file, and the state as it was last seen.
pub(crate) struct StateFile<T> {
    path: PathBuf,
    pub state: T,
}

enum Found<T> {
    Missing,
    Sound(T),
    Damaged(String),
    Newer(u64),
}

impl<T: State> StateFile<T> {
    /// Reads the file called `name` for the output folder `folder`, and changes nothing.
    pub fn open(folder: &Path, name: &str, warn: &dyn Fn(String)) -> Self {
        let path = path(folder, name);
        let found = read(&path);
        let path_shown = path.display();
        match &found {
            Found::Damaged(why) => warn(format!(
                "the checkpoint {path_shown} is damaged ({why}); only search progress is lost"
            )),
            Found::Newer(format) => warn(format!(
                "the checkpoint {path_shown} has format version {format}, newer than this \
                 program's {}; it is left untouched, and search progress is not recorded",
                T::FORMAT
            )),
            Found::Missing | Found::Sound(_) => {}
        }
        Self { path, state: if let Found::Sound(state) = found { state } else { T::default() } }
    }

    /// Changes the state as it is on disk now, so that two runs lose none of each other's changes.
    pub fn update(&mut self, change: impl FnOnce(&mut T)) -> Result<(), Fault> {
        let temporary = AtomicFile::claim(&self.path)?;
        match read(&self.path) {
            Found::Sound(state) => self.state = state,
            Found::Missing | Found::Damaged(_) => {}
            Found::Newer(_) => {
                change(&mut self.state);
                return Ok(());
            }
        }
        change(&mut self.state);
        let versioned = Versioned { format: T::FORMAT, state: &self.state };
        let text =
            serde_json::to_string(&versioned).map_err(|error| Fault::at(&self.path, error))?;
        let temporary = if T::SYNCED { temporary } else { temporary.unsynced() };
        temporary.replace((text + "\n").as_bytes())
    }

    /// Removes the temporary file that a crash may have left.
    pub fn sweep(&self) {
        AtomicFile::sweep(&self.path);
    }
}

/// Where the output folder `folder` keeps the state called `name`.
pub(super) fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(".ansmith").join(name)
}

fn read<T: State>(path: &Path) -> Found<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let bytes = match Contents::stored(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Found::Missing;
        }
        Err(error) => return Found::Damaged(error.to_string()),
    };
    match serde_json::from_slice(&bytes) {
        Ok(Version { format }) if format > T::FORMAT => return Found::Newer(format),
        _ => {}
    }
    match serde_json::from_slice::<Versioned<T>>(&bytes) {
        Ok(Versioned { state, .. }) if state.is_sane() => Found::Sound(state),
        Ok(_) => Found::Damaged("it holds impossible values".into()),
        Err(error) => Found::Damaged(error.to_string()),
    }
}
