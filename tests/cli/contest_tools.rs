//! The manual's config for each kind of contest, against small stand-ins for the contest's tools.

use serde_json::{Value as Json, json};

use crate::work::*;

/// The config number `at` of the page, as `job.toml`, with these scripts.
fn from_the_manual(at: usize, scripts: &[(&str, &str)]) -> Work {
    let page = include_str!("../../docs/contest-tools.md");
    let config = page.split("```toml").nth(at + 1).unwrap().split("```").next().unwrap();
    let work = Work::new();
    // A busy machine must not make an overrun.
    work.write("job.toml", config.replace("attempt = \"", "attempt = \"6"));
    scripts.iter().for_each(|(name, script)| program(&work, name, script));
    work
}

fn program(work: &Work, name: &str, script: &str) {
    work.write(name, format!("#!/bin/sh\n{script}\n")).shell(&format!("chmod +x {name}")).ok();
}

fn results(ran: &Ran, keys: &str) -> Json {
    ran.cases().iter().map(|case| pick(case, keys)).collect()
}

/// The outcome on standard output, to three digits; a verdict and then its cause on standard error.
const IOI: &str = r#"read -r k < "$1"; read -r n < "$3"
case $n in
    cycle|apart) echo 0; printf 'Wrong Answer\nOutput has %s\n' "$n" >&2; exit;;
    "$k") echo 1; echo Correct >&2;;
    *) printf '0.%03d\n' $((1000 * n / k)); echo 'Partially Correct' >&2;;
esac
echo "number of leaves: $n/$k" >&2"#;

#[test]
fn ioi_has_a_finer_score_than_its_outcome_and_shows_every_cause() {
    let work = from_the_manual(0, &[("checker", IOI), ("solve", "echo 250001")]);
    work.write("tests/01.in", "500000\n").write("tests/02.in", "250250\n").run("try").ok();
    program(&work, "solve", "echo 250250");
    let tried = work.run("try --json").ok();
    assert_eq!(results(&tried, "objective improved"), json!([[250250, true], [250250, true]]));
    let states = results(&work.run("status --json").ok(), "state");
    assert_eq!(states, json!([["unfinished"], ["up-to-date"]]));
    work.run("pack -o all.zip").ok();

    program(&work, "solve", "read k; [ $k = 500000 ] && echo cycle || echo apart");
    work.run("try").exits(1).prints("Output has cycle").prints("Output has apart");
    let shown = work.run("show 02 --json").ok().json();
    assert_eq!(shown["message"], "0\nWrong Answer\nOutput has apart");

    program(&work, "solve", "echo 7000");
    work.write("job.toml", work.read("job.toml").replace("of leaves", "of laeves"));
    work.run("try").exits(1).says("a number in `number of laeves");
}

#[test]
fn hash_code_has_a_scorer_with_words_of_its_own() {
    let scorer = r#"grep -qx ok "$2" || { echo 'no such ride' >&2; exit 1; }
        echo 'Bonus: 25 points'; echo 'Total: 1,234,567 points'"#;
    let work = from_the_manual(1, &[("score", scorer), ("solve", "cat")]);
    let tried = work.write("inputs/a.txt", "ok\n").write("inputs/b.txt", "").run("try --json");
    assert_eq!(
        results(&tried.exits(1).says("no such ride"), "objective"),
        json!([[1234567], [null]])
    );
}

/// An illegal answer gets its cause and a score of 0, with exit status 0.
const VIS: &str = r#"echo '<html><body><svg><circle r="4"/></svg></body></html>' > vis.html
read -r n < "$2"; [ "$n" -gt 0 ] || { echo 'Out of range'; n=0; }; echo "Score = $n""#;

#[test]
fn atcoder_fails_a_crash_and_an_illegal_answer() {
    let solver = "read n m; echo $((n - m)); [ $m != 2 ]";
    let work = from_the_manual(2, &[("tools/target/release/vis", VIS), ("solve", solver)]);
    (1..=3).for_each(|m| _ = work.write(&format!("tools/in/000{m}.txt"), format!("3 {m}\n")));
    let tried = work.run("try --json").exits(1).says("Out of range");
    let expected = json!([[2, null], [null, "crashed"], [null, "invalid"]]);
    assert_eq!(results(&tried, "objective failure"), expected);
    assert_eq!(tried.cases()[0]["data"], json!({"N": 3, "M": 1}));
    work.run("report -o page.html");
    assert!(work.read("page.html").contains("data:image/svg+xml"));
}

/// It reads the input, runs its arguments, and passes their moves on to standard output. The score
/// goes to standard error; if the solver has failed there is none, and the exit status is 1.
const INTERACTOR: &str = r#"read -r secret
move=$(echo "$secret" | "$@") || exit 1
echo "$move"
[ "$move" -le "$secret" ] || { echo 'Illegal move' >&2; move=0; }
echo "Score = $((move * 10))" >&2"#;

#[test]
fn an_interactive_atcoder_task_takes_its_score_from_the_tester() {
    let solver = "read n; echo '[DATA] turns = 1' >&2; echo 'Score = 999' >&2
        case $n in 2) echo 7;; 3) exit 9;; *) echo $n;; esac";
    let tester = "tools/target/release/tester";
    let work = from_the_manual(3, &[(tester, INTERACTOR), ("solve", solver)]);
    (1..=3).for_each(|n| _ = work.write(&format!("tools/in/{n}.txt"), format!("{n}\n")));
    let tried = work.run("try --json").exits(1).says("Illegal move");
    let expected = json!([[10, null], [null, "invalid"], [null, "crashed"]]);
    assert_eq!(results(&tried, "objective failure"), expected);
    let shown = work.run("show 1 --json").ok().json();
    assert_eq!(pick(&shown, "command data"), json!([[tester, "./solve"], {"turns": 1}]));
    assert_eq!(work.read(shown["answer"].as_str().unwrap()), "1\n");
    assert_eq!(work.run("replay 1").ok().says("score 10").out, "1\n");

    // The stored score stands only for its own input and tester.
    let status = || work.run("status --only 1 --json").cases().remove(0)["objective"].clone();
    assert_eq!(status(), 10);
    work.write("tools/in/1.txt", "5\n");
    assert_eq!(status(), Json::Null);
    assert_eq!(work.case("run --only 1 --steps 1")["objective"], 50);
    program(&work, tester, &INTERACTOR.replace("* 10", "* 2"));
    assert_eq!(status(), Json::Null);
    assert_eq!(work.case("try --only 1")["best"], 10);
}

/// All goes to standard output, the solver's standard error too, and the exit status is always 0.
/// The score is a Java double, and -1 after any error.
const MARATHON: &str = r#"while [ $# -gt 0 ]; do
    case $1 in -exec) solver=$2;; -seed) seed=$2;; -pr) time=', RunTime = 3 ms';; esac; shift
done
exec 3>&1
if move=$(echo "$seed" | $solver 2>&3); then echo "Score = $move.5E1$time"; else
    echo 'ERROR! Solution process terminated before outputting the expected data.'
    echo "Score = -1.0$time"
fi"#;

#[test]
fn topcoders_tester_needs_no_input_files_and_no_checker() {
    let solver =
        r#"read n; echo "[DATA] N = $((n % 2))" >&2; [ $n != 100 ] && echo $((n + ${1:-0}))"#;
    let work = from_the_manual(4, &[("bin/java", MARATHON), ("solve", solver)]);
    let run = |words: &str| {
        let search_path = format!("{}:/usr/bin:/bin", work.path("bin").display());
        Ran::from(work.command(words).env("PATH", search_path).output().unwrap())
    };
    let tried = run("try --json").exits(1).says("terminated before");
    let cases = tried.cases();
    assert_eq!(pick(&cases[6], "case objective data"), json!(["7", 75, {"N": 1}]));
    assert_eq!((cases.len(), &cases[99]["failure"]), (100, &json!("invalid")));
    assert_eq!(run("status --only 7 --json").ok().cases()[0]["objective"], 75);

    let config = work.read("job.toml").replace("\"./solve\"", "\"./solve\", \"1\"");
    work.write("job.toml", config.replace("\"-novis\"", "\"-novis\", \"-pr\""));
    assert_eq!(run("try --only ? --json").ok().cases()[6]["objective"], 85);
    assert_eq!(
        pick(&run("compare --by N --json").ok().json()["groups"][1], "least wins"),
        json!([1, 5])
    );

    work.write("job.toml", config.replace("\"1\"", "\"a b\""));
    run("try --only 1").exits(1).says("splits {solver} at spaces");
    work.write("job.toml", config.replace("\"1-100\"", "[1, 100]"));
    run("try").exits(2).says("line 3").says("\"1-100\"");
}
