//! `kill -9` at seeded random moments.

use std::time::Duration;

use ansmith::Stream;
use rand::{Rng, SeedableRng};

use crate::work::*;

/// Always one better than the stored answer, and long enough that writing it takes a while.
const CLIMBER: &str = "n=$(head -n 1 \"$1\"); echo $((n + 1)); head -c 2000000 /dev/zero; echo end";
const WHOLE: &str = "[ \"$(tail -c 4 \"$2\")\" = end ] && echo Score = $(head -n 1 \"$2\")";

fn kill_runs(kills: usize) {
    let stream = &mut Stream::seed_from_u64(kills as u64);
    for _ in 0..kills / 10 {
        let work = Work::external(CLIMBER, "'{best}'", WHOLE, "");
        work.write("maps.toml", "task = 'disparity'\ninputs = 'map.in'\noutputs = 'out'");
        work.run("gen disparity wards -o map.in").ok();
        // The best so far, where more is better.
        let mut best = [None, None];
        for _ in 0..10 {
            // Short runs save often, and long ones in the middle of a search.
            let more = ["60ms", "200ms", "1h"][stream.random_range(0..3)];
            let mut command =
                work.command(&format!("run job.toml maps.toml --threads 2 --more {more}"));
            let mut run = command.env("TMPDIR", work.path("")).spawn().unwrap();
            let latest = humantime::parse_duration(more).unwrap().min(Duration::from_secs(1));
            std::thread::sleep(latest.mul_f64(stream.random_range(0.0..1.5)));
            run.kill().and(run.wait()).unwrap();
            let cases = work.run("status job.toml maps.toml --json").ok().quiet().cases();
            let now = [cases[0]["objective"].as_f64(), cases[1]["objective"].as_f64().map(|d| -d)];
            assert!(now[0] >= best[0] && now[1] >= best[1], "{best:?} became {now:?}");
            best = now;
            assert!(work.list("out").len() <= 5 && work.list("out/.ansmith").len() <= 9);
        }
        work.run("run job.toml maps.toml --more 1s").ok();
        assert_eq!(work.list("out"), [".ansmith", "a.out", "map.out"]);
        assert_eq!(
            work.list("out/.ansmith"),
            ["a.best", "a.json", "earlier", "map.best", "map.json"]
        );
    }
}

/// Every run that was recorded stays whole, and claims no more than is stored.
fn kill_tries(kills: usize) {
    let stream = &mut Stream::seed_from_u64(kills as u64);
    for _ in 0..kills / 10 {
        let work = Work::external(CLIMBER, "'{best}'", WHOLE, "");
        work.write("in/b.in", "");
        let began = std::time::Instant::now();
        work.run("try job.toml").ok();
        let (length, mut recorded, mut best) = (began.elapsed(), Vec::new(), 0.);
        for _ in 0..10 {
            let mut run =
                work.command("try job.toml").env("TMPDIR", work.path("")).spawn().unwrap();
            std::thread::sleep(length.mul_f64(stream.random_range(0.3..1.8)));
            run.kill().and(run.wait()).unwrap();
            let runs = work.run("runs job.toml --json").ok().quiet().json();
            let runs = runs["runs"].as_array().unwrap().iter();
            let now = Vec::from_iter(runs.map(|run| pick(run, "number cases total")));
            assert!(now.starts_with(&recorded), "{recorded:?} became {now:?}");
            let cases = work.run("status job.toml --json").ok().quiet().cases();
            let stored = cases.iter().map(|case| number(&case["objective"])).sum::<f64>();
            assert!(
                stored >= best && now.iter().all(|run| run[1] == 2 && number(&run[2]) <= stored)
            );
            (recorded, best) = (now, stored);
        }
        work.run("try job.toml").ok();
        assert_eq!(work.list("out/.ansmith/runs/job").len(), recorded.len() + 1);
    }
}

#[test]
fn twenty_kills_lose_no_recorded_run() {
    kill_tries(20);
}

#[test]
#[ignore = "takes minutes: make test-kills"]
fn five_hundred_kills_lose_no_recorded_run() {
    kill_tries(500);
}

#[test]
fn twenty_kills_lose_nothing() {
    kill_runs(20);
}

#[test]
#[ignore = "takes minutes: make test-kills"]
fn five_hundred_kills_lose_nothing() {
    kill_runs(500);
}

#[test]
fn a_killed_run_keeps_its_search_time() {
    let work = Work::endless();
    let run = work.spawn("run job.toml --time 1h");
    wait_until(|| number(&work.case("status job.toml")["seconds"]) > 1.);
    drop(run);
    assert_eq!(work.case("run job.toml --time 1s")["state"], "up-to-date");
}
