//! The binary, run as a user runs it.

mod bad_input;
mod basics;
mod checkers;
mod configs;
mod districts;
mod external;
mod kills;
mod manual;
mod merge;
mod pack;
mod resume;
mod saved_files;
mod storing;
mod tune;
mod work;
