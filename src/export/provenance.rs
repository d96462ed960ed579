//! How to make a page again: the version, the commands, and the hashes of the files.

use std::borrow::Cow;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::html::{self, Html, element, join, section, text};

/// Where the plans came from.
#[derive(Default)]
pub(crate) struct Provenance {
    /// The words of the command that wrote the files.
    pub command: Vec<String>,
    /// The words of the command that searched for the plan, and a sentence about that search.
    pub search: Option<(Vec<String>, String)>,
    /// Each file that was read, by its name.
    pub files: Vec<(String, Hash)>,
}

/// SHA-256, which anybody can check without ansmith.
pub(crate) struct Hash(String);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl Provenance {
    pub fn add_file(&mut self, path: &Path, hash: Hash) {
        let name = path.to_string_lossy();
        if self.files.iter().all(|(other, _)| *other != name) {
            self.files.push((name.into(), hash));
        }
    }

    /// The last section of a page. The `written` files are listed after those that were read.
    pub(super) fn section(&self, heading: &str, written: &[(String, Hash)]) -> Html {
        let version = env!("CARGO_PKG_VERSION");
        let search =
            self.search.iter().map(|(words, about)| join([element("p", about), command(words)]));
        let rows = self.files.iter().chain(written).map(|(name, Hash(hash))| {
            join([element("td", name), element("code", hash).inside("td")])
        });
        let hashes = "A file's hash changes with any change to it. The command sha256sum shows \
                      whether a copy is the same as the file that is listed here.";
        let body = join([
            search.collect(),
            element("p", &format!("This page was written by ansmith {version}, with the command:")),
            command(&self.command),
            html::table("hashes", ["File", "SHA-256 hash"], rows),
            element("p class=\"note\"", hashes),
        ]);
        section(heading, body).inside("div class=\"together\"")
    }
}

fn command(words: &[String]) -> Html {
    // A line breaks between flags, and not at their hyphens.
    let words = Vec::from_iter(words.iter().map(|word| for_shell(word)));
    let flags = words.chunk_by(|_, next| !next.starts_with('-')).map(|flag| flag.join(" "));
    Html::from_iter(flags.map(|flag| join([element("span", &flag), text(" ")]))).inside("pre")
}

/// The word as a shell must be given it.
fn for_shell(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "%+,-./:=@_".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}
