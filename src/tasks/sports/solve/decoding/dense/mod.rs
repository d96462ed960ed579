//! Information-set decoding for primes above 7.
//!
//! With the points left as one more column, n + 1 records are a basis, and each further record is
//! a relation among them. The decoders look for the few records of a basis that are wrong.

mod collinear;
mod lines;
mod ratios;
mod tableau;
mod triples;

pub use collinear::collinear;
pub use ratios::{ratios, suits as ratios_suit};
pub use triples::{suits as triples_suit, triples};
