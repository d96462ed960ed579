//! Changing a config without disturbing its comments or order.

use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::file::Source;
use crate::Fault;
use crate::search::Settings;

/// The text of the config at `path`, with `settings` in its `[search]` table.
pub(crate) fn with_settings(path: &Path, settings: &Settings) -> Result<String, Fault> {
    let source = Source::read(path).map_err(|fault| Fault::at(path, fault))?;
    let mut document: DocumentMut = source.text.parse().map_err(|error| Fault::at(path, error))?;
    let search = document.entry("search").or_insert_with(toml_edit::table).as_table_like_mut();
    let search = search.ok_or_else(|| Fault::at(path, "`search` is not a table"))?;
    for (key, value) in settings {
        let mut new: toml_edit::Value =
            value.to_string().parse().map_err(|e| Fault::at(path, e))?;
        match search.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => _ = search.insert(key, Item::Value(new)),
        }
    }
    let text = document.to_string();
    Ok(if source.had_crlf { text.replace('\n', "\r\n") } else { text })
}
