#!/usr/bin/env python3
"""Times the whole `solve island` process beside a bare copy of the same bytes."""

import statistics
import tempfile
from pathlib import Path

import common

FAMILIES = ["random", "diagonal", "ascending", "wide", "column", "vast"]


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--runs", type=int, default=15, help="runs of each, taken in turn")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        answer, copy = Path(scratch, "answer"), Path(scratch, "copy")
        for family in FAMILIES:
            source = common.generate(options.bin, "island", family, Path(scratch))
            solve = [options.bin, "solve", "island", source, "--threads", options.threads]
            ours, bare = [], []
            for _ in range(options.runs):
                ours.append(common.timed(solve, answer))
                zeros = ["head", "-c", answer.stat().st_size, "/dev/zero"]
                bare.append(common.timed(["cat", source]) + common.timed(zeros, copy))
            if not common.ansmith(options.bin, "grade", "island", source, answer)["valid"]:
                raise SystemExit(f"the answer to {family} is wrong")
            time, least = statistics.median(ours), statistics.median(bare)
            sizes = [f"{path.stat().st_size / 1e6:.0f} MB" for path in (source, answer)]
            times = [f"{seconds * 1e3:.0f} ms" for seconds in (time, least)]
            rows.append([family, *sizes, *times, f"{time / least:.1f}"])
            source.unlink()
    print(f"island: median of {options.runs} runs, {options.threads} threads\n")
    common.table(["input", "read", "written", "ansmith", "bare copy", "ratio"], rows)


if __name__ == "__main__":
    main()
