//! The `ansmith` command.

fn main() -> std::process::ExitCode {
    ansmith::main(&[])
}
