//! What a shell or a cluster does to a run: signals, limits on memory, short slices of time.

use std::io::Read;
use std::time::Duration;

use serde_json::json;

use crate::work::*;

/// A dense sports input with a prime price, whose elimination takes a while.
fn dense(size: usize) -> String {
    let mut state = 1u64;
    let mut text = format!("{size} {size}\n");
    for _ in 0..size {
        for _ in 0..size {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            text.extend([char::from(b'0' + ((state >> 33) % 10) as u8), ' ']);
        }
        text += "1000003 5\n";
    }
    text + &"0\n".repeat(8)
}

#[test]
fn an_interruption_waits_for_an_answer_on_its_way_to_standard_output() {
    let work = Work::new();
    // The answer is far larger than a pipe holds.
    let sports = 200_000;
    work.write("a.in", format!("{sports} 1\n{}7 0\n{}", "1 ".repeat(sports), "0\n".repeat(8)));
    let mut run = work.command("solve sports a.in").spawn().unwrap();
    let (mut out, mut answer) = (run.stdout.take().unwrap(), vec![0]);
    out.read_exact(&mut answer).unwrap();
    // Twice, as from `timeout`.
    work.shell(&format!("kill {0}; kill {0}", run.id())).ok();
    std::thread::sleep(Duration::from_millis(1200));
    out.read_to_end(&mut answer).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    work.write("a.out", answer).run("grade sports a.in a.out").ok().quiet();
}

#[test]
fn time_under_sigstop_is_not_charged() {
    // The solver stops the run for longer than its whole budget, and answers afterwards.
    let solver = "kill -STOP $PPID; sleep 4; kill -CONT $PPID; sleep 0.2; echo 5";
    let work = Work::external(solver, "", "echo Score = $(cat \"$2\")", "strict = true");
    work.write("job.toml", work.read("job.toml").replace("'1m'", "'3500ms'"));
    assert_eq!(work.case("run job.toml --threads 1 --target 5")["objective"], 5);
    assert_eq!(work.case("status job.toml")["state"], "unfinished", "it has time left");
}

#[test]
fn a_slice_that_ends_in_set_up_is_named_and_not_charged() {
    let work = Work::job("sports", "");
    work.write("in/a.in", dense(2000));
    let ran = work.run("run job.toml --more 1ms --threads 1 --json").ok();
    assert_eq!(ran.says("ended during set-up").cases()[0]["valid"], true);
    assert!(number(&work.json("out/.ansmith/a.json")["budget"]["seconds"]) < 1e-6);
}

#[test]
fn many_threads_fit_under_a_limit_on_memory() {
    let work = Work::endless();
    let ran = work.shell("ulimit -v 1000000; exec \"$0\" run job.toml --threads 64 --steps 1");
    ran.ok().says("has room for 30 threads, not 64");
}

#[cfg(target_os = "linux")]
#[test]
fn a_case_that_runs_out_of_memory_fails_alone() {
    for threads in [1, 3] {
        let work = Work::job("disparity", "");
        // One row of provinces, which takes many times the memory of its file.
        let cells = 3_000_000;
        let row = String::from_iter((1..=cells).map(|cell| format!("{cell} ")));
        work.write("in/b.in", format!("1 {cells} {cells} 2\n{row}\n{}", "1 ".repeat(cells)));
        work.write("in/a.in", DISPARITY).write("in/c.in", DISPARITY);
        let limited = |words| work.shell(&format!("ulimit -v 150000; exec \"$0\" {words}"));
        let ran = limited(format!("run job.toml --threads {threads} --json")).exits(1);
        let cases = ran.says("disparity/b: out of memory within the ulimit of 146 MiB").cases();
        let ends = Vec::from_iter(cases.iter().map(|case| pick(case, "state before optimal")));
        let done = json!(["improved", null, true]);
        assert_eq!(ends, [done.clone(), json!(["failed", null, false]), done]);
        limited("solve disparity in/b.in".into()).exits(1).says("error: out of memory");
    }
}

#[test]
fn the_slurm_script_gives_the_users_own_array_to_the_elements_alone() {
    let work = Work::job("disparity", "");
    work.write("in/a.in", DISPARITY).write("bin/sbatch", "#!/bin/sh\necho \"$*\" >> calls; echo 7");
    work.copy("scripts/slurm.sh", "slurm.sh").shell("chmod +x bin/sbatch").ok();
    for (own, array) in
        [("", "1-8"), ("--array=1-8%2", "1-8%2"), ("--array 3,5", "3,5"), ("-a0-3", "0-3")]
    {
        let script = "PATH=$PWD/bin:$PATH ANSMITH=$0 bash slurm.sh job.toml 8 1m";
        work.write("calls", "").shell(&format!("{script} {own} -c 4")).ok();
        let calls = work.read("calls");
        let (elements, merge) = calls.split_once('\n').unwrap();
        assert!(elements.contains(&format!(" -c 4 --array={array} --output")), "{elements}");
        assert!(merge.contains(" -c 4 --dependency") && !merge.contains(" --array"), "{merge}");
        assert!(!merge.contains(" -a"), "{merge}");
    }
}
