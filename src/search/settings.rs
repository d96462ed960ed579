//! Search parameters: their declarations, and the values that a job gives them.

use std::collections::BTreeMap;

/// One numeric search parameter of a task.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) default: f64,
    pub(crate) least: f64,
    pub(crate) most: f64,
    pub(crate) whole: bool,
}

impl Parameter {
    /// A parameter that takes whole numbers from `least` to `most`.
    pub const fn whole(name: &'static str, default: i64, least: i64, most: i64) -> Self {
        Self { name, default: default as f64, least: least as f64, most: most as f64, whole: true }
    }

    /// A parameter that takes any number from `least` to `most`.
    pub const fn real(name: &'static str, default: f64, least: f64, most: f64) -> Self {
        Self { name, default, least, most, whole: false }
    }
}

/// A `[search]` table, checked against the task's parameters.
pub(crate) type Settings = BTreeMap<String, toml::Value>;

/// A setting's number, whether it was written `2` or `2.0`.
pub(crate) fn number(setting: &toml::Value) -> Option<f64> {
    setting.as_float().or(setting.as_integer().map(|whole| whole as f64))
}

/// Declares a solver's parameters once: a plain struct, and the table that checks configs.
///
/// Each line reads `name: type = whole|real(default, least, most)`.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $kind:ident($default:expr, $least:expr, $most:expr),)*) => {
        /// The solver's search parameters.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Params {
            $($(#[$doc])* pub $name: $type,)*
        }

        pub(crate) const PARAMETERS: &[$crate::search::Parameter] =
            &[$($crate::search::Parameter::$kind(stringify!($name), $default, $least, $most),)*];

        impl Params {
            pub(crate) fn of(search: &$crate::search::Search) -> Self {
                let mut values = PARAMETERS.iter().map(|parameter| search.parameter(parameter));
                Self { $($name: values.next().unwrap_or_default() as $type,)* }
            }
        }
    };
}
pub(crate) use parameters;
