//! Feeds any bytes to the readers, for the mutation test and the fuzzer. None may panic or hang.

mod maps;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::config::{self, Overrides};
use crate::pipeline::workbench::features;
use crate::store::Data;
use crate::task::{Input, Options, Problem, Task};
use crate::tasks::{BUILT_IN, external};
use crate::text;

/// Separates an input from an answer to it.
const BREAK: u8 = b'|';

/// Separates the files of an input that has several.
const NEXT: &[u8] = b"--next--";

/// Feeds `bytes` to a `group` of readers, named after its folder in `fuzz/seeds`, and returns
/// whether they accept it. Configs and the files beside a map are written to `folder`.
pub fn read(group: &str, folder: &Path, bytes: &[u8]) -> bool {
    let is_json = text::decode(bytes).trim_ascii_start().starts_with(b"{");
    match group {
        "configs" => read_config(folder, bytes),
        "programs" => read_output(bytes),
        "maps" | "json" => is_json == (group == "json") && maps::read_graph(bytes),
        "shapes" => maps::read_shapes(folder, bytes),
        "crs" => maps::read_coordinate_system(folder, bytes),
        "districts" => maps::read_and_solve(folder, bytes),
        name => read_case(task(name), &[], bytes),
    }
}

fn task(name: &str) -> &'static dyn Task {
    *BUILT_IN.iter().find(|task| task.name() == name).expect("a group, or a built-in task")
}

/// The first `N` files in `bytes`. Those that are missing are empty.
fn files<const N: usize>(mut bytes: &[u8]) -> [&[u8]; N] {
    [(); N].map(|()| {
        let (file, rest) = bytes.split_at(memchr::memmem::find(bytes, NEXT).unwrap_or(bytes.len()));
        bytes = rest.get(NEXT.len()..).unwrap_or_default();
        file
    })
}

/// Reads `bytes` as an input of `task`, and grades what follows the first `|`.
fn read_case(task: &dyn Task, options: &[(&str, &str)], bytes: &[u8]) -> bool {
    let (input, answer) = bytes.split_at(memchr::memchr(BREAK, bytes).unwrap_or(bytes.len()));
    let (text, answer) = (&text::decode(input), answer.get(1..).unwrap_or_default());
    let options = &Options::of(task, options);
    let problem = task.read(&Input::new(input, text, Path::new("-"), options));
    problem.is_ok_and(|problem| grade(&*problem, answer))
}

/// Whether `answer` is valid. If so, its plain form must be worth the same.
fn grade(problem: &dyn Problem, answer: &[u8]) -> bool {
    let Ok(grade) = problem.grade(answer) else {
        drop(problem.diagnose(answer));
        return false;
    };
    let again = problem.grade(grade.plain.as_deref().unwrap_or(answer));
    assert_eq!(again.map(|again| (again.value, again.warning)), Ok((grade.value, None)));
    drop((problem.explain(answer), problem.figures(answer)));
    true
}

/// Reads `bytes` as what a checker, a tester, a solver or a visualiser has printed: standard
/// output, standard error, and then a `score_pattern`. Whether anything in them has a meaning.
fn read_output(bytes: &[u8]) -> bool {
    let [output, errors, pattern] = files(bytes).map(String::from_utf8_lossy);
    let mut data = Data::new();
    features::add_from_log(&mut data, &errors);
    external::understands(&output, &errors, &pattern) || !data.is_empty()
}

/// Whether `bytes` are a sound config in `folder`, which gets an input for it to name.
fn read_config(folder: &Path, bytes: &[u8]) -> bool {
    // Such a glob could have the whole disk searched.
    let written = text::decode(bytes);
    let wanders = written.contains(&b'*') && written.iter().any(|byte| b"/\\".contains(byte));
    let path = folder.join("job.toml");
    std::fs::write(folder.join("a.in"), "")
        .and(std::fs::write(&path, bytes))
        .expect("a scratch folder");
    !wanders && config::load(&[path], BUILT_IN, &Overrides::default()).is_ok()
}
