//! A working folder, and the binary run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

pub const SPORTS: &str = include_str!("../../inputs/sports/sample.in");
pub const DISPARITY: &str = include_str!("../../inputs/disparity/sample.in");
pub const ISLAND: &str = include_str!("../../inputs/island/sample1.in");
pub const ISLAND_ANSWER: &str = "0 0 0\n0 9 0\n0 0 1\n";

/// What `init` writes beside the samples.
pub const PRACTICE_MAP: &str = "inputs/districts/practice-precincts.in";

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A temporary folder whose name has a space, brackets and another script.
pub struct Work(tempfile::TempDir);

impl Work {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("作业 [1] ").tempdir().unwrap())
    }

    /// A folder whose `job.toml` has `task`, `in/*.in`, `out` and `more`.
    pub fn job(task: &str, more: &str) -> Self {
        let work = Self::new();
        work.configure(task, more);
        work
    }

    /// A folder from `init`, with only the cases that end at once.
    pub fn samples() -> Self {
        let work = Self::new();
        work.run("init .").ok();
        fs::remove_file(work.path(PRACTICE_MAP)).unwrap();
        work
    }

    /// A job with one case, `map`, that no short search proves optimal.
    pub fn endless() -> Self {
        let work = Self::job("disparity", "time = '300ms'");
        work.run("gen disparity wards -o in/map.in").ok();
        work
    }

    /// An external job with one case, `a`. Both programs are shell scripts.
    pub fn external(solver: &str, arguments: &str, checker: &str, more: &str) -> Self {
        let table = format!("solver = ['sh', 'solve', {arguments}]\nchecker = ['sh', 'check']");
        let work = Self::job("external", &format!("time = '1m'\n[external]\n{table}\n{more}"));
        work.write("solve", solver).write("check", checker).write("in/a.in", "the input\n");
        work
    }

    pub fn configure(&self, task: &str, more: &str) -> &Self {
        self.write(
            "job.toml",
            format!("task = '{task}'\ninputs = 'in/*.in'\noutputs = 'out'\n{more}"),
        )
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Copies a file or folder of the project.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let mut copy = Command::new("cp");
        assert!(
            copy.arg("-R").arg(project().join(from)).arg(self.path(to)).status().unwrap().success()
        );
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Json {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        let mut names =
            Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// `ansmith` with these words.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ansmith"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    /// A shell line in which `$0` is `ansmith`.
    pub fn shell(&self, line: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", line, env!("CARGO_BIN_EXE_ansmith")]).current_dir(self.0.path());
        shell.output().unwrap().into()
    }

    pub fn spawn(&self, words: &str) -> Running {
        Running(Some(self.command(words).spawn().unwrap()))
    }

    /// The first case of a command that succeeds.
    pub fn case(&self, words: &str) -> Json {
        self.run(&format!("{words} --json")).ok().cases().remove(0)
    }

    pub fn wait_for(&self, name: &str) {
        wait_until(|| self.path(name).exists());
    }
}

/// The limit is only there to end a test that has failed.
#[track_caller]
pub fn wait_until(mut done: impl FnMut() -> bool) {
    let patient = |_| done() || (std::thread::sleep(Duration::from_millis(10)), false).1;
    assert!((0..6000).any(patient), "still waiting after a minute");
}

/// A process that is killed if the test ends first.
pub struct Running(Option<Child>);

impl Running {
    pub fn signal(&self, signal: i32) -> &Self {
        // SAFETY: the call touches no memory, and the child has not been reaped.
        unsafe { libc::kill(self.0.as_ref().unwrap().id() as i32, signal) };
        self
    }

    pub fn end(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = (child.kill(), child.wait());
        }
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let ran = Self {
            status: output.status.code(),
            out: text(output.stdout),
            errors: text(output.stderr),
        };
        assert!(!ran.errors.contains("panic"), "{}", ran.errors);
        assert!(!ran.errors.contains('\x1b') && !ran.out.contains('\x1b'), "an escape code");
        ran
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.errors);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Standard error holds `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.errors.contains(words), "{words:?} is not in: {}", self.errors);
        self
    }

    /// Standard output holds `words`.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.out.contains(words), "{words:?} is not in: {}", self.out);
        self
    }

    #[track_caller]
    pub fn quiet(self) -> Self {
        assert!(!self.errors.contains("warning"), "{}", self.errors);
        self
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap()
    }

    pub fn cases(&self) -> Vec<Json> {
        let json = self.json();
        json["cases"].as_array().cloned().unwrap_or(vec![json])
    }
}

pub fn number(json: &Json) -> f64 {
    json.as_f64().unwrap()
}

/// The values of some keys, to compare at once.
pub fn pick(case: &Json, keys: &str) -> Json {
    keys.split(' ').map(|key| case.get(key).expect(key).clone()).collect()
}
