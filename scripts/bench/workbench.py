#!/usr/bin/env python3
"""Times 1,000 trivial attempts beside pahcer, if it is installed, and `xargs -P`."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import common

# Every tool runs these two for each attempt, and nothing else.
SOLVER = 'read -r n; echo "$GAIN$n $1"\n'
CHECKER = 'read -r n _ < "$2"; echo "Score = $n"\n'

CONFIG = """task = "external"
inputs = "in/*.txt"
outputs = "answers"
[external]
solver = ["sh", "solve.sh", "{seed}"]
checker = ["sh", "check.sh"]
attempt = "10s"
"""

PAHCER = """[general]
version = "0.4.0"
[problem]
problem_name = "trivial"
objective = "Max"
score_regex = '(?m)^Score = (?P<score>\\d+)$'
[test]
start_seed = 0
end_seed = ATTEMPTS
threads = THREADS
out_dir = "pahcer"
compile_steps = []
[[test.test_steps]]
program = "sh"
args = ["solve.sh", "{SEED}"]
stdin = "in/{SEED04}.txt"
stdout = "out/{SEED04}.txt"
measure_time = true
[[test.test_steps]]
program = "sh"
args = ["check.sh", "in/{SEED04}.txt", "out/{SEED04}.txt"]
measure_time = false
"""

XARGS = "sh solve.sh $0 < in/$0.txt > out/$0.txt; exec sh check.sh in/$0.txt out/$0.txt"


def prepare(folder: Path, attempts: int, threads: int) -> None:
    (folder / "in").mkdir(parents=True)
    (folder / "out").mkdir()
    for case in range(attempts):
        (folder / f"in/{case:04}.txt").write_text(f"{case + 1}\n")
    (folder / "names").write_text("".join(f"{case:04}\n" for case in range(attempts)))
    (folder / "solve.sh").write_text(SOLVER)
    (folder / "check.sh").write_text(CHECKER)
    (folder / "job.toml").write_text(CONFIG)
    pahcer = PAHCER.replace("ATTEMPTS", str(attempts)).replace("THREADS", str(threads))
    (folder / "pahcer_config.toml").write_text(pahcer)
    # A try syncs its file system, and should not be charged for these files.
    os.sync()


def timed(command: list[object], folder: Path) -> tuple[float, str]:
    """The wall-clock seconds of a command, and what it printed."""
    with open(folder / "names", "rb") as names:
        began = time.perf_counter()
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=folder, stdin=names, capture_output=True, check=True)
        return time.perf_counter() - began, done.stdout.decode()


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--attempts", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5, help="runs of each, taken in turn")
    options = parser.parse_args()
    binary, attempts, threads = options.bin.resolve(), options.attempts, options.threads
    rounds, total = attempts // threads, attempts * (attempts + 1) // 2
    bettered = sum(int(f"1{case + 1}") for case in range(attempts))
    try_all = [binary, "try", "job.toml", "--threads", threads, "--json"]
    # An attempt counts as its whole limit, which is 1,000 steps.
    run_one = [binary, "run", "job.toml", "--only", "0000", "--fresh", "--steps", rounds * 1000]
    # Each command, and what it prints if it has done all the work.
    tools: dict[str, tuple[list[object], str]] = {
        "try, storing every answer": (try_all, f'"total": {total}'),
        "try again": (try_all, f'"total": {total}'),
        "try, bettering every answer": (["env", "GAIN=1", *try_all], f'"total": {bettered}'),
        "run, on one case": ([*run_one, "--threads", threads], f"{rounds * threads} attempts, 0"),
        "xargs -P": (["xargs", "-P", threads, "-n", 1, "sh", "-c", XARGS], f"= {attempts}\n"),
    }
    if shutil.which("pahcer"):
        tools["pahcer"] = (["pahcer", "run"], f": {attempts} / {attempts}")
    times: dict[str, list[float]] = {name: [] for name in tools}
    with tempfile.TemporaryDirectory() as scratch:
        for turn in range(options.runs):
            folder = Path(scratch, str(turn))
            prepare(folder, attempts, threads)
            for name, (command, proof) in tools.items():
                seconds, printed = timed(command, folder)
                if proof not in printed:
                    raise SystemExit(f"{name} did not print {json.dumps(proof)}")
                times[name].append(seconds)
    medians = {name: statistics.median(each) for name, each in times.items()}
    peer = list(tools)[-1]
    print(f"{attempts} trivial attempts: median of {options.runs} runs, {threads} threads\n")
    rows = [[name, f"{own:.2f} s", f"{own / medians[peer]:.2f}"] for name, own in medians.items()]
    common.table(["tool", "time", f"against {peer}"], rows)


if __name__ == "__main__":
    main()
