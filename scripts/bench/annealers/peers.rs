//! The example models under other annealers.

extern crate stand_in as ansmith;

mod models;

fn main() -> std::process::ExitCode {
    models::main()
}
