//! The example models on ansmith's own search.

extern crate library as ansmith;

mod models;

fn main() -> std::process::ExitCode {
    models::main()
}
