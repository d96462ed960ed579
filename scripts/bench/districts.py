"""Compares districts with METIS, KaHIP and GerryChain, for the same wall time and cores.

With --scale, it measures instead how time and memory grow with the map.
"""

import argparse
import math
import random
import subprocess
import tempfile
from pathlib import Path

import common
import partitioners
from partitioners import Map

FAMILIES = ["county", "towns", "nation", "wards"]


def lattice(side: int, folder: Path) -> Map:
    """A square with random diagonals, ten cities and 40% empty units, for 50 districts."""
    rng = random.Random(side)
    cities = [(rng.random() * side, rng.random() * side) for _ in range(10)]
    near: list[list[int]] = [[] for _ in range(side * side)]
    voters = []
    for at in range(side * side):
        row, column = divmod(at, side)
        edges = [(at, at - 1)] * (column > 0) + [(at, at - side)] * (row > 0)
        if len(edges) == 2:
            edges += rng.choice([[], [(at, at - side - 1)], [(at - 1, at - side)]])
        for a, b in edges:
            near[a].append(b)
            near[b].append(a)
        nearest = min(math.dist(city, (row, column)) for city in cities) / side
        mean = 30 + 300 * math.exp(-25 * nearest)
        voters.append(0 if rng.random() < 0.4 else round(rng.expovariate(1 / mean)))
    return partitioners.written("lattice", folder / f"{side}.graph", 50, voters, near)


def layers(side: int, folder: Path) -> list[object]:
    """The flags that ask for few splits of a lattice's 100 counties and of its scattered cities."""

    def row(at: int) -> str:
        y, x = divmod(at, side)
        city = f"{y // 23}-{x // 23}" if y % 23 < 7 and x % 23 < 7 else ""
        return f"{at + 1},{10 * y // side}-{10 * x // side},{city}\n"

    table = folder / f"{side}.csv"
    table.write_text("id,county,city\n" + "".join(map(row, range(side * side))))
    return ["--table", table, "--region", "county", "--region", "city", "--optimize", "splits"]


def first_plan(options: argparse.Namespace, area: Map, words: list[object]) -> str:
    """The time and the peak memory until there is a valid plan, which meets any target."""
    limits = ["--target", 10**9, "--threads", options.threads]
    command = [options.bin, "solve", *words, area.path, "--districts", area.districts, *limits]
    usage = subprocess.run(
        [str(word) for word in ["time", "-f", "%e %M", *command]],
        capture_output=True,
        text=True,
        check=True,
    )
    seconds, kibibytes = usage.stderr.split()[-2:]
    return f"{seconds} s, {int(kibibytes) // 1024} MiB"


def scale(options: argparse.Namespace, folder: Path) -> None:
    rows: list[list[object]] = []
    for side in (100, 316, 1000):
        area, task = lattice(side, folder), ["districts", "--tolerance", "0.5%"]
        area.tolerance = 0.5
        both: list[list[object]] = [[], layers(side, folder)]
        rows.append([side * side, *(first_plan(options, area, [*task, *more]) for more in both)])
        if side == 1000:
            metis = partitioners.best(partitioners.metis, area, options, task)
            ours = partitioners.ours(area, options, task)["objective"]
            print(f"Cut edges of {side * side} units after {options.time:g} s:")
            print(f"ansmith {ours}, METIS {shown(metis)}\n")
    common.table(["units", "first plan", "with two layers of regions"], rows)


def shown(cut: float | None) -> str:
    return "no valid plan" if cut is None else f"{cut:.0f}"


def main() -> None:
    parser = common.arguments(__doc__, seconds=4)
    parser.add_argument("graphs", nargs="*", type=partitioners.from_metis, metavar="FILE:K")
    parser.add_argument("--families", nargs="*", default=FAMILIES)
    parser.add_argument("--scale", action="store_true", help="needs GNU time and gpmetis")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.scale:
            scale(options, Path(scratch))
            return
        peers = partitioners.installed()
        rows: list[list[object]] = []
        for area in partitioners.maps(options, Path(scratch)):
            # As for a congress, or for a house of many small districts.
            area.tolerance = 0.5 if area.districts < 40 else 5
            task = ["districts", "--tolerance", f"{area.tolerance}%"]
            ours = partitioners.ours(area, options, task)
            proved = "optimal" if ours["optimal"] else f"bound {ours['bound']}"
            result = f"{ours['objective']}, {proved}"
            cells = [shown(partitioners.best(p, area, options, task)) for p in peers.values()]
            rows.append([area.name, len(area.voters), area.districts, task[2], result, *cells])
    print(f"Cut edges after {options.time:g} s on {options.threads} cores; fewer are better.\n")
    common.table(["map", "N", "K", "tolerance", "ansmith", *peers], rows)


if __name__ == "__main__":
    main()
