//! The encodings that a shapefile's text may be in.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Charset {
    /// One that browsers know.
    Web(&'static Encoding),
    /// A code page of DOS.
    Dos(u16),
}

impl Charset {
    pub(super) const UTF_8: Self = Self::Web(UTF_8);

    /// The encoding with this name or code page, however it is punctuated.
    pub(super) fn named(name: &str) -> Option<Self> {
        let bare = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let number = bare.trim_start_matches(char::is_alphabetic);
        let spelt = |label: &str| {
            Encoding::for_label(label.as_bytes())
                .filter(|own| own.is_ascii_compatible())
                .map(Self::Web)
        };
        if let Some(part) = number.strip_prefix("8859") {
            return spelt(&format!("iso-8859-{part}"));
        }
        if bare.starts_with("utf8") {
            return Some(Self::UTF_8);
        }
        let mut hyphenated = (0..bare.len()).map(|at| format!("{}-{}", &bare[..at], &bare[at..]));
        (spelt(name).or_else(|| spelt(&bare)))
            .or_else(|| hyphenated.find_map(|label| spelt(&label)))
            .or_else(|| Self::code_page(number.parse().ok()?))
    }

    fn code_page(page: u16) -> Option<Self> {
        let web = codepage::to_encoding(page).filter(|own| own.is_ascii_compatible());
        web.map(Self::Web).or(DECODING_TABLE_CP_MAP.contains_key(&page).then_some(Self::Dos(page)))
    }

    /// The encoding of a language driver, which a dBASE table's header names.
    pub(super) fn of_driver(driver: u8) -> Option<Self> {
        Self::code_page(match driver {
            1 | 9 | 11 | 13 | 15 | 17 | 21 | 24 | 25 | 27 => 437,
            2 | 10 | 14 | 16 | 18 | 20 | 22 | 26 | 29 | 37 | 55 => 850,
            3 | 87..=89 => 1252,
            4 => 10000,
            8 | 23 | 102 => 865,
            19 | 123 => 932,
            28 | 108 => 863,
            31 | 34 | 35 | 64 | 100 | 135 => 852,
            36 => 860,
            38 | 101 => 866,
            77 | 122 => 936,
            78 | 121 => 949,
            79 | 120 => 950,
            80 | 124 => 874,
            103 => 861,
            106 | 134 => 737,
            107 | 136 => 857,
            125 => 1255,
            126 => 1256,
            150 => 10017,
            200 => 1250,
            201 => 1251,
            202 => 1254,
            203 => 1253,
            204 => 1257,
            _ => return None,
        })
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Web(encoding) => encoding.name().into(),
            Self::Dos(page) => format!("code page {page}"),
        }
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        match self {
            Self::Web(own) => own.decode_without_bom_handling_and_without_replacement(bytes),
            Self::Dos(page) => {
                DECODING_TABLE_CP_MAP.get(&page)?.decode_string_checked(bytes).map(Cow::from)
            }
        }
    }

    /// The text up to a last character that is cut in the middle.
    pub(super) fn decode_start(self, bytes: &[u8]) -> Option<String> {
        let Self::Web(encoding) = self else { return None };
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len())?;
        let mut text = String::with_capacity(room);
        let (end, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, false);
        (end == DecoderResult::InputEmpty).then_some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoding_is_known_by_the_names_that_programs_write() {
        for (names, bytes, text) in [
            ("CP852,852,IBM852,OEM 852", &b"\x9d\xa2d\xab"[..], "Łódź"),
            ("437,cp850,DOS-865", b"\x81", "ü"),
            ("Big-5,BIG5,950", b"\xa5\x78", "台"),
            ("koi8r,KOI8-R,koi8_r,20866", b"\xd1", "я"),
            ("ANSI 1251,windows1251,CP1251", b"\xff", "я"),
            ("88592,8859-2,ISO_8859_2,Latin-2", b"\xa3", "Ł"),
            ("SJIS,Shift JIS,932", b"\x93\x8c", "東"),
            ("euckr,949", b"\xbc\xad", "서"),
            ("UTF8,utf_8,UTF-8 BOM,65001", b"\xc3\xa9", "é"),
        ] {
            for name in names.split(',') {
                let decoded = Charset::named(name).and_then(|own| own.decode(bytes));
                assert_eq!(decoded.as_deref(), Some(text), "{name}");
            }
        }
        assert_eq!(Charset::of_driver(100), Charset::named("852"));
        assert_eq!(Charset::of_driver(150), Charset::named("x-mac-cyrillic"));
        assert_eq!(["System", "UTF-16", "", "12"].map(Charset::named), [None; 4]);
    }
}
