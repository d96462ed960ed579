//! Answer files.

use crate::text;

/// The contest's form of a plan: each province's district on a line, counted from 1.
pub(super) fn write(plan: &[u32]) -> Vec<u8> {
    text::lines(plan.iter().map(|district| district + 1))
}
