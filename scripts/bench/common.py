"""What the benchmarks share: running the product, timing a command, printing a table."""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def arguments(description: str | None, seconds: float | None = None) -> argparse.ArgumentParser:
    """A parser with --bin and --threads, and --time if there is a default for it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/ansmith")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    if seconds is not None:
        parser.add_argument("--time", type=float, default=seconds, help="seconds for each run")
    return parser


def generate(binary: Path, task: str, family: str, folder: Path, seed: int = 1) -> Path:
    """Writes a practice input into `folder`."""
    path = folder / f"{task}-{family}-{seed}.in"
    subprocess.run([binary, "gen", task, family, "--seed", str(seed), "-o", path], check=True)
    return path


def ansmith(binary: Path, *words: object) -> dict[str, Any]:
    """The JSON of one command. An invalid answer is a result; any other failure raises."""
    command = [str(word) for word in (binary, *words, "--json")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if not done.stdout:
        raise RuntimeError(done.stderr.strip())
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def timed(command: Sequence[object], output: Path | str = os.devnull) -> float:
    """The wall-clock seconds of a command whose standard output goes to `output`."""
    with open(output, "wb") as sink:
        began = time.perf_counter()
        subprocess.run([str(word) for word in command], stdout=sink, check=True)
        return time.perf_counter() - began


def table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints a Markdown table."""
    for row in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
