//! The members of a zip of answers.
//!
//! The `zip` crate shows only the last of the members that share a name, which is what adding to a
//! zip leaves. `rawzip` shows them all.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use oem_cp::code_table::DECODING_TABLE_CP437;
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use crate::os::Contents;

pub(super) struct Zip {
    archive: ZipArchive<FileReader>,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    /// With its folders.
    pub name: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl Zip {
    pub fn open(path: &Path) -> io::Result<Self> {
        let buffer = &mut vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let archive = ZipArchive::from_file(File::open(path)?, buffer).map_err(damaged)?;
        let (mut entries, mut members) = (archive.entries(buffer), Vec::new());
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            // The format's own code page, unless the name is UTF-8, which not every tool declares.
            let name = entry.file_path().as_bytes();
            let name = String::from_utf8(name.into()).unwrap_or_else(|_| {
                oem_cp::decode_string_complete_table(name, &DECODING_TABLE_CP437)
            });
            let (method, is_encrypted) = (entry.compression_method(), entry.flags().is_encrypted());
            members.push(Member { name, place: entry.wayfinder(), method, is_encrypted });
        }
        Ok(Self { archive, members })
    }

    /// Takes memory as bytes come, and none on the word of the member's header.
    pub fn unpack(&self, number: usize) -> io::Result<Vec<u8>> {
        let Member { place, method, is_encrypted, .. } = self.members[number];
        Contents::check_size(place.uncompressed_size_hint())?;
        let entry = self.archive.get_entry(place).map_err(damaged)?;
        let unpacker: Box<dyn Read> = match method {
            _ if is_encrypted => return Err(io::Error::other("it has a password; unzip it first")),
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => {
                Box::new(flate2::read::DeflateDecoder::new(entry.reader()))
            }
            CompressionMethod::DEFLATE64 => {
                Box::new(deflate64::Deflate64Decoder::new(entry.reader()))
            }
            _ => {
                return Err(io::Error::other(format!(
                    "it is packed with {method}; unzip it first"
                )));
            }
        };
        let mut bytes = Vec::new();
        match entry.verifying_reader(unpacker).read_to_end(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(error),
            read => read.map(|_| bytes).map_err(damaged),
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the zip is damaged: {cause}"))
}
