#!/usr/bin/env python3
"""Times exporting a plan of many shapes, which should take at most twice as long as reading."""

import math
import subprocess
import tempfile
import time
from pathlib import Path

import common
import shapes

DISTRICTS_A_SIDE = 12
COUNTIES_A_SIDE = 9


def write_table(path: Path, count: int, heading: str, side: int) -> None:
    """A table that cuts the grid of `count` units into `side` times `side` squares."""
    columns = math.isqrt(count)
    rows = math.ceil(count / columns)
    squares = (unit // columns * side // rows * side + unit % columns * side // columns + 1
               for unit in range(count))
    lines = (f"{unit:015},{square}\n" for unit, square in enumerate(squares))
    path.write_text(f"GEOID,{heading}\n" + "".join(lines))


def seconds(*words: object) -> float:
    """The least wall time of three runs."""
    times = []
    for _ in range(3):
        began = time.perf_counter()
        subprocess.run([str(word) for word in words], capture_output=True, check=True)
        times.append(time.perf_counter() - began)
    return min(times)


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--units", type=int, default=500_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        blocks, plan, counties = (Path(scratch, name) for name in ["b.shp", "p.csv", "c.csv"])
        shapes.write_shapefile(blocks, options.units)
        write_table(plan, options.units, "district", DISTRICTS_A_SIDE)
        write_table(counties, options.units, "county", COUNTIES_A_SIDE)
        given = ["districts", blocks, plan, "--population", "POP", "--id", "GEOID"]
        given += ["--table", counties, "--region", "county"]
        read = seconds(options.bin, "grade", *given)
        written = seconds(options.bin, "export", *given, "-o", Path(scratch, "out"), "--force")
    print("export: the whole process, beside `grade`, which reads the map and the plan\n")
    times = [f"{read:.2f} s", f"{written:.2f} s", f"{written / read:.2f}"]
    heading = ["shapes", "districts", "grade", "export", "ratio"]
    common.table(heading, [[options.units, DISTRICTS_A_SIDE**2, *times]])


if __name__ == "__main__":
    main()
