//! The files in a zip of a map or a plan, with a limit on what they unpack to.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::Fault;

/// The most that is unpacked from one zip, and from each of its bytes beyond a first few MiB. A
/// real map stays far below the latter, since coordinates hardly shrink.
const MOST_BYTES: u64 = 4 << 30;
const MOST_SWELLING: u64 = 200;

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    pub names: Vec<String>,
    /// From [`repeated_names`].
    repeated: HashSet<Vec<u8>>,
    /// How much more may be unpacked.
    room: u64,
}

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3 | 5, 4 | 6, ..]) && bytes.contains(&0)
}

/// A fault in the file `name` of a zip.
pub(super) fn within(name: &str, cause: impl std::fmt::Display) -> Fault {
    Fault::new(format!("{}: {cause}", name.escape_debug()))
}

pub(super) fn ending(name: &str) -> String {
    name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default()
}

/// The names, [`folded`], that members with different contents share. The `zip` crate shows only
/// the last member of a name, and `rawzip` shows them all.
fn repeated_names(bytes: &[u8]) -> HashSet<Vec<u8>> {
    let Ok(archive) = rawzip::ZipArchive::from_slice(bytes) else { return HashSet::new() };
    let (mut checksums, mut repeated) = (HashMap::new(), HashSet::new());
    for member in archive.entries().map_while(Result::ok) {
        let name = folded(member.file_path().as_bytes());
        if *checksums.entry(name.clone()).or_insert(member.crc32()) != member.crc32() {
            repeated.insert(name);
        }
    }
    repeated
}

/// A name as Windows sees it, and as a shapefile's other files are looked for.
fn folded(name: &[u8]) -> Vec<u8> {
    name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() }).collect()
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|why| Fault::new(format!("the zip is damaged or cut off: {why}")))?;
        let names = Vec::from_iter(zip.file_names().map(|name| name.replace('\\', "/")));
        let room = MOST_BYTES.min((32 << 20) + MOST_SWELLING * bytes.len() as u64);
        Ok(Self { zip, names, repeated: repeated_names(bytes), room })
    }

    /// macOS adds a hidden file with the same ending for each real one.
    pub fn with_ending(&self, endings: &[&str]) -> Vec<usize> {
        let is_real =
            |name: &str| !name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"));
        let fits = |name: &str| is_real(name) && endings.contains(&&*ending(name));
        (0..self.names.len()).filter(|&entry| fits(&self.names[entry])).collect()
    }

    /// The first `N` bytes of a file, if it has so many and they can be unpacked.
    pub fn header<const N: usize>(&mut self, entry: usize) -> Option<[u8; N]> {
        let mut header = [0; N];
        self.zip.by_index(entry).ok()?.read_exact(&mut header).ok().map(|()| header)
    }

    pub fn unpack(&mut self, entry: usize) -> Result<Vec<u8>, Fault> {
        let name = &self.names[entry];
        let file = self.zip.by_index(entry).map_err(|why| {
            within(
                name,
                format!("it cannot be unpacked ({why}); unzip it, and name the file itself"),
            )
        })?;
        if self.repeated.contains(&folded(file.name_raw())) {
            let cause = "the zip holds different files of this name, as adding to a zip can leave; \
                         unzip it, and keep the one that you mean";
            return Err(within(name, cause));
        }
        let (size, mut contents) = (file.size(), Vec::new());
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            within(name, format!(
                "it unpacks to {size} bytes, past the limit of 4 GiB or {MOST_SWELLING} times the zip's size"
            ))
        })?;
        match file.take(size + 1).read_to_end(&mut contents) {
            Ok(found) if found as u64 == size => Ok(contents),
            Ok(_) => Err(within(
                name,
                format!("the zip is damaged: this is not of the {size} bytes that it states"),
            )),
            Err(why) => Err(within(name, format!("the zip is damaged: {why}"))),
        }
    }
}
