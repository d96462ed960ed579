#!/usr/bin/env python3
"""Tunes noisy functions beside Optuna's TPE, if it is installed, with as many attempts for each."""

import importlib.util
import random
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import common

SOLVER = ["awk", "-f", str(Path(__file__).resolve().with_name("noisy.awk"))]

# The functions of noisy.awk, and how many parameters each has. Only `cost` is minimised.
FUNCTIONS = {
    "slope": 1,
    "waves": 1,
    "valley": 2,
    "cliff": 2,
    "peaks": 3,
    "cost": 4,
    "idle": 5,
    "bowl": 6,
    "chain": 6,
}
SIZES = [100_000 * (case + 1) for case in range(10)]

# Both tuners start from this value of every parameter, whose range is 0 to 1.
START = 0.1


def attempt(function: str, place: int, seed: int, values: Sequence[float], size: int = 0) -> str:
    words = [*SOLVER, function, *map(str, [place, seed, *values])]
    return subprocess.run(
        words, input=f"{size}\n", capture_output=True, text=True, check=False
    ).stdout


def with_ansmith(
    binary: Path, function: str, place: int, attempts: int, threads: int
) -> list[float]:
    """The winner. The attempts that confirm it are among those counted."""
    names = [f"x{number}" for number in range(FUNCTIONS[function])]
    command = [*SOLVER, function, str(place), "{seed}", *(f"{{{name}}}" for name in names)]
    lines = [
        "task = 'external'\ninputs = '*.txt'\noutputs = 'out'\n[external]",
        f"solver = {command}\nchecker = ['cat']",
        f"goal = '{'min' if function == 'cost' else 'max'}'\n[search]",
        *(f"{name} = {START}" for name in names),
        "[tune]",
        *(f"{name} = [0.0, 1.0]" for name in names),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            Path(scratch, f"{size}.txt").write_text(f"{size}\n")
        config = Path(scratch, "job.toml")
        config.write_text("\n".join(lines))
        flags = ["--trials", attempts, "--seed", place, "--threads", threads]
        result = common.ansmith(binary, "tune", config, *flags)
    if result["trials"] > attempts or result["candidates"][0]["score"] == 0:
        raise SystemExit(f"tune made more than {attempts} attempts, or no valid one")
    return [result["winner"][name] for name in names]


def with_optuna(function: str, place: int, attempts: int, repeats: int) -> list[float]:
    """The best trial, where each is the mean of `repeats` attempts. Optuna is told each case's
    size, which `tune` has to find out."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    names = [f"x{number}" for number in range(FUNCTIONS[function])]
    study = optuna.create_study(
        direction="maximize", sampler=optuna.samplers.TPESampler(seed=place)
    )
    study.enqueue_trial(dict.fromkeys(names, START))
    draws = random.Random(place)

    def score(values: Sequence[float]) -> float:
        size = draws.choice(SIZES)
        printed = attempt(function, place, draws.randrange(1, 2**31), values, size)
        share = int(printed.split()[-1]) / size if printed else 0
        return -share if function == "cost" else share

    for _ in range(attempts // repeats):
        trial = study.ask()
        values = [trial.suggest_float(name, 0, 1) for name in names]
        study.tell(trial, statistics.mean(score(values) for _ in range(repeats)))
    return [study.best_params[name] for name in names]


def mean_loss(function: str, winners: Sequence[Sequence[float]]) -> float:
    """In percent. The winner of place 1 comes first."""
    losses = [float(attempt(function, place, 0, best)) for place, best in enumerate(winners, 1)]
    return 100 * statistics.mean(losses)


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--attempts", type=int, nargs="+", default=[60, 300])
    parser.add_argument("--runs", type=int, default=10, help="tunings of each function")
    options = parser.parse_args()
    places = range(1, options.runs + 1)
    peers = [1, 4] if importlib.util.find_spec("optuna") else []
    for attempts in options.attempts:
        rows = []
        for function, parameters in FUNCTIONS.items():
            ours = [
                with_ansmith(options.bin, function, p, attempts, options.threads) for p in places
            ]
            theirs = [[with_optuna(function, p, attempts, peer) for p in places] for peer in peers]
            losses = [f"{mean_loss(function, winners):.2f}" for winners in [ours, *theirs]]
            rows.append([function, parameters, *losses])
        print(f"{attempts} attempts: the winner's loss in percent, mean of {options.runs} runs\n")
        headings = [f"TPE, {peer} a trial" for peer in peers]
        common.table(["function", "parameters", "tune", *headings], rows)


if __name__ == "__main__":
    main()
