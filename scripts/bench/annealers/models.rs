//! The models that are measured. They call the crate `ansmith`, which each program defines.

#![allow(dead_code)]

#[path = "../../../examples/books.rs"]
mod books;
#[path = "../../../examples/nowruz.rs"]
mod nowruz;
#[path = "../../../examples/rides.rs"]
mod rides;
#[path = "../../../examples/seating/main.rs"]
mod seating;
#[path = "../../../examples/videos.rs"]
mod videos;

pub fn main() -> std::process::ExitCode {
    library::main(&[
        &rides::Rides,
        &books::Books,
        &videos::Videos,
        &nowruz::Nowruz,
        &seating::Seating,
    ])
}
