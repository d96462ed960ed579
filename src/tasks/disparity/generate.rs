//! Practice inputs.

use crate::tasks::Family;

pub(super) const FAMILIES: &[Family] = &[];
