//! What refutes windows: bounds for any map, and exact methods for paths and small maps.

pub mod arithmetic;
pub mod articulation;
pub mod branch;
pub mod exact;
pub mod obstruction;
pub mod packing;
pub mod path;
pub mod scan;

use super::cutting::coarse_graph;
use super::{ArithmeticBound, Bounds, DualGraph, Incumbent, Span, bounds};
