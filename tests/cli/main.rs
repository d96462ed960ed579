//! The binary, run as a user runs it.

mod bad_input;
mod basics;
mod bounds;
mod checkers;
mod configs;
mod districts;
mod elsewhere;
mod external;
mod graphs;
mod kills;
mod limits;
mod manual;
mod merge;
mod pack;
mod plans;
mod promises;
mod recovery;
mod resume;
mod saved_files;
mod shape_files;
mod shapes;
mod solvers;
mod storing;
mod tune;
mod work;
mod workbench;
