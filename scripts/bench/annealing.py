#!/usr/bin/env python3
"""The example models on practice inputs: the engine with nothing set, beside the best of a sweep of
fixed temperatures, and beside the crates argmin and localsearch at that temperature. Then the
engine's own cost for each move. All on one thread."""

import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import common

CRATE = common.ROOT / "scripts/bench/annealers"
PROGRAMS = common.ROOT / "target/annealers"
ENGINE, PEERS = (PROGRAMS / "release/examples" / name for name in ("engine", "peers"))

# Each model's family of inputs, and the coldest temperature of its sweep.
MODELS = {
    "rides": ("city", 3.0),
    "books": ("tight", 10.0),
    "videos": ("network", 10_000.0),
    "nowruz": ("rocky", 0.05),
    "seating": ("banquet", 1.0),
}
SWEEP = [2.5**step for step in range(6)]


def engine(task: str, source: Path, seconds: float, *flags: object) -> tuple[float, int]:
    """The objective, and how many moves were tried."""
    answer = source.with_suffix(".out")
    answer.unlink(missing_ok=True)
    limits = ["--time", seconds, "--threads", 1]
    case = common.ansmith(ENGINE, "solve", task, source, "-o", answer, *limits, *flags)
    return case["objective"], sum(move["tries"] for move in case["moves"])


def peer(name: str, task: str, source: Path, seconds: float, temperature: float) -> str:
    """What the run prints on standard error."""
    settings = {"PEER": name, "SECONDS": str(seconds), "TEMPERATURE": str(temperature)}
    command = [str(word) for word in (PEERS, "solve", task, source, "--time", "1h", "--threads", 1)]
    done = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, check=True
    )
    return done.stderr


def last_number(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[-1])


def quality(task: str, source: Path, seconds: float, seeds: int) -> list[object]:
    """The sweep has one seed. Its winner and the engine then run on others, for their means."""

    def fixed(temperature: float) -> list[str]:
        return ["--set", f"temperature={temperature}"]

    def mean(*flags: object) -> float:
        runs = (engine(task, source, seconds, "--seed", 2 + n, *flags) for n in range(seeds))
        return statistics.mean(objective for objective, _ in runs)

    sweep = [MODELS[task][1] * factor for factor in SWEEP]
    best = max(sweep, key=lambda temperature: engine(task, source, seconds, *fixed(temperature))[0])
    logs = [peer(name, task, source, seconds, best) for name in ("argmin", "localsearch")]
    crates = [last_number(r"objective (\d+)", log) for log in logs]
    start, _ = engine(task, source, 0)
    scores = [f"{score:,.0f}" for score in (start, mean(), mean(*fixed(best)), *crates)]
    return [task, *scores, f"{best:.3g}"]


def overhead(source: Path, seconds: float, runs: int) -> None:
    ours, bare = [], []
    for _ in range(runs):
        ours.append(seconds * 1e9 / engine("seating", source, seconds, "--set", "temperature=3")[1])
        bare.append(last_number(r"([\d.]+) ns", peer("bare", "seating", source, seconds, 3)))
    time, least = min(ours), min(bare)
    print(f"annealing: a try of seating's move, the least of {runs} runs\n")
    row = [f"{time:.1f} ns", f"{least:.1f} ns", f"{time / least - 1:.0%}"]
    common.table(["engine", "bare loop", "engine's cost"], [row])


def main() -> None:
    parser = common.arguments(__doc__, seconds=2)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    build = ["cargo", "build", "--quiet", "--release", "--examples", "--target-dir", str(PROGRAMS)]
    subprocess.run(build, cwd=CRATE, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        sources = {
            task: common.generate(ENGINE, task, family, Path(scratch))
            for task, (family, _) in MODELS.items()
        }
        rows = [quality(task, path, options.time, options.seeds) for task, path in sources.items()]
        print(f"annealing: {options.time} s, one thread, more is better\n")
        heading = ["model", "start", "engine", "best fixed", "argmin", "localsearch", "temperature"]
        common.table(heading, rows)
        overhead(sources["seating"], options.time, options.seeds)


if __name__ == "__main__":
    main()
