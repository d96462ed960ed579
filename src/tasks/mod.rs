//! The tasks that are built in.

#[cfg(feature = "built-in")]
pub(crate) mod disparity;
#[cfg(feature = "built-in")]
mod districts;
pub(crate) mod external;
#[cfg(feature = "built-in")]
mod island;
#[cfg(feature = "built-in")]
pub(crate) mod sports;

use crate::task::Task;

#[cfg(feature = "built-in")]
/// The tasks that need no config.
pub(crate) const BUILT_IN: &[&dyn Task] =
    &[&sports::Sports, &disparity::Disparity, &districts::Districts, &island::Island];
#[cfg(not(feature = "built-in"))]
pub(crate) const BUILT_IN: &[&dyn Task] = &[];
