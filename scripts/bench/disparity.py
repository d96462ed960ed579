"""Compares disparity with METIS, KaHIP and GerryChain, for the same wall time and cores.

Each core runs a peer again and again, with new seeds and each of its tighter settings for
balance. Its most even plan that our grader accepts counts.
"""

import argparse
import contextlib
import importlib.util
import itertools
import multiprocessing
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import common

FAMILIES = ["county", "coast", "towns", "rivers", "nation", "wards", "hamlets"]


@dataclass
class Map:
    """A map as a METIS file, and as lists that count from 0."""

    name: str
    path: Path
    districts: int
    voters: list[int]
    near: list[list[int]]

    def ratio(self, plan: Path) -> float:
        """D of a partition file, whether or not its districts are connected."""
        totals = [0] * self.districts
        for district, voters in zip(plan.read_text().split(), self.voters, strict=False):
            totals[int(district)] += voters
        return max(totals) / min(totals) if min(totals) else float("inf")


def from_grid(name: str, source: Path) -> Map:
    """Converts a contest input."""
    height, width, count, districts, *rest = map(int, source.read_text().split())
    cells, voters = rest[: height * width], rest[height * width :]
    touching: list[set[int]] = [set() for _ in range(count)]
    for at, province in enumerate(cells):
        for other in (
            cells[at + 1 : at + 2 if (at + 1) % width else 0] + cells[at + width : at + width + 1]
        ):
            if other != province:
                touching[province - 1].add(other - 1)
                touching[other - 1].add(province - 1)
    near = [sorted(others) for others in touching]
    rows = [
        " ".join(map(str, [own, *(p + 1 for p in others)]))
        for own, others in zip(voters, near, strict=True)
    ]
    path = source.with_suffix(".graph")
    path.write_text("\n".join([f"{count} {sum(map(len, near)) // 2} 010", *rows, ""]))
    return Map(name, path, districts, voters, near)


def from_metis(word: str) -> Map:
    """Reads FILE:K, a graph with one weight for each vertex and none for its edges."""
    name, _, districts = word.rpartition(":")
    if not districts.isdigit() or not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{word} is not a graph file, a colon and a number")
    lines = [
        line.split() for line in Path(name).read_text().splitlines() if not line.startswith("%")
    ]
    if [int(field) for field in lines[0][2:]] not in ([10], [10, 1]):
        raise argparse.ArgumentTypeError(f"{name} must have the METIS format 010")
    rows = [list(map(int, line)) for line in lines[1:] if line]
    near = [[other - 1 for other in row[1:]] for row in rows]
    return Map(
        Path(name).stem, Path(name).resolve(), int(districts), [row[0] for row in rows], near
    )


def repeat(folder: Path, seconds: float, command: Callable[[int, Path], list[object]]) -> None:
    """Runs `command(attempt, plan)` until the time is up."""
    end = time.monotonic() + seconds
    for attempt in itertools.count():
        if time.monotonic() >= end:
            return
        words = [str(word) for word in command(attempt, folder / f"{attempt}.graph")]
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run(words, capture_output=True, check=False, timeout=end - time.monotonic())


def metis(area: Map, folder: Path, seed: int, seconds: float) -> None:
    def command(attempt: int, link: Path) -> list[object]:
        link.symlink_to(area.path)  # gpmetis names its output after its input
        tolerance = [1, 3, 10, 30][attempt % 4]
        settings = ["-contig", "-niter=30", f"-ufactor={tolerance}", f"-seed={seed + attempt}"]
        return ["gpmetis", *settings, link, area.districts]

    repeat(folder, seconds, command)


def kahip(area: Map, folder: Path, seed: int, seconds: float) -> None:
    def command(attempt: int, name: Path) -> list[object]:
        percent = [1, 0.1, 3, 0.01][attempt % 4]
        settings = ["--preconfiguration=strong", f"--imbalance={percent}", "--connected_blocks"]
        output = f"--output_filename={name}.part.0"
        return [
            "kaffpa",
            area.path,
            f"--k={area.districts}",
            f"--seed={seed + attempt}",
            *settings,
            output,
        ]

    repeat(folder, seconds, command)


def gerrychain(area: Map, folder: Path, seed: int, seconds: float) -> None:
    """Short bursts of ReCom, whose tolerance follows the best plan down. Imports are not timed."""
    import random
    import signal

    import networkx
    from gerrychain import Graph, Partition, updaters
    from gerrychain.optimization import SingleMetricOptimizer
    from gerrychain.proposals import recom
    from gerrychain.tree import bipartition_tree

    warnings.simplefilter("ignore")
    source = networkx.from_dict_of_lists(dict(enumerate(area.near)))
    networkx.set_node_attributes(source, dict(enumerate(area.voters)), "voters")
    graph, rng = Graph.from_networkx(source), random.Random(seed)
    mean = sum(area.voters) / area.districts
    tally = {"population": updaters.Tally("voters", alias="population")}

    def ratio(plan: Any) -> float:
        return float(max(plan["population"].values()) / max(1, min(plan["population"].values())))

    signal.setitimer(signal.ITIMER_REAL, seconds)  # ends this process
    plan, tolerance = None, 0.5 if len(area.voters) < 20 * area.districts else 0.1
    while plan is None:
        with contextlib.suppress(Exception):  # it has many ways to say that no cut was found
            plan = Partition.from_random_assignment(
                graph, area.districts, tolerance, "voters", tally, rng=rng
            )
    cut = partial(bipartition_tree, max_attempts=20, allow_pair_reselection=True)
    for burst in itertools.count():
        homes = {
            plan.graph.original_nx_node_id_for_internal_node_id(n): d
            for n, d in plan.assignment.items()
        }
        (folder / "next").write_text("".join(f"{homes[node]}\n" for node in range(len(homes))))
        (folder / "next").rename(folder / f"{burst}.part.0")
        tolerance = 0.7 * max(abs(voters / mean - 1) for voters in plan["population"].values())
        propose = partial(
            recom, pop_col="voters", pop_target=mean, epsilon=tolerance, bipartition_tree_fn=cut
        )
        search = SingleMetricOptimizer(propose, [], plan, ratio, maximize=False, rng=rng)
        with contextlib.suppress(Exception):
            for step in search.short_bursts(10, 2):
                plan = step if ratio(step) <= ratio(plan) else plan


Peer = Callable[[Map, Path, int, float], None]


def installed() -> dict[str, Peer]:
    """The peers that can run here. Says which cannot."""
    usage = (
        shutil.which("kaffpa")
        and subprocess.run(["kaffpa", "--help"], capture_output=True, check=False).stdout
    )
    peers: list[tuple[str, Peer, object, str]] = [
        ("METIS", metis, shutil.which("gpmetis"), "gpmetis, from Debian's metis"),
        (
            "KaHIP",
            kahip,
            usage and b"connected_blocks" in usage,
            "kaffpa with --connected_blocks, from conda-forge's kahip",
        ),
        ("GerryChain", gerrychain, importlib.util.find_spec("gerrychain"), "PyPI's gerrychain"),
    ]
    for name, _, found, source in peers:
        if not found:
            print(f"{name} is missing: it needs {source}.")
    return {name: run for name, run, found, _ in peers if found}


def measure(peer: Peer, area: Map, options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        team = []
        for core in range(options.threads):
            folder = Path(scratch, str(core))
            folder.mkdir()
            team.append(
                multiprocessing.Process(
                    target=peer, args=(area, folder, 1 + 100_000 * core, options.time)
                )
            )
            team[-1].start()
        for process in team:
            process.join()
        for plan in sorted(Path(scratch).glob("*/*.part.*"), key=area.ratio):
            grade = common.ansmith(
                options.bin, "grade", "disparity", area.path, plan, "--districts", area.districts
            )
            if grade["valid"]:
                return f"{grade['objective']:.7f}"
    return "no valid plan"


def main() -> None:
    parser = common.arguments(__doc__, seconds=4)
    parser.add_argument("graphs", nargs="*", type=from_metis, metavar="FILE:K", help="METIS graphs")
    parser.add_argument("--families", nargs="*", default=FAMILIES)
    options = parser.parse_args()
    peers = installed()
    rows: list[list[object]] = []
    with tempfile.TemporaryDirectory() as scratch:
        grids = (
            (name, common.generate(options.bin, "disparity", name, Path(scratch)))
            for name in options.families
        )
        for area in [*itertools.starmap(from_grid, grids), *options.graphs]:
            answer = Path(scratch, f"{len(rows)}.out")
            limits = ["--time", f"{round(options.time * 1000)}ms", "--threads", options.threads]
            ours = common.ansmith(
                options.bin,
                "solve",
                "disparity",
                area.path,
                "--districts",
                area.districts,
                "-o",
                answer,
                *limits,
            )
            proof = f", optimal in {ours['seconds']:.2f} s" if ours["optimal"] else ""
            theirs = [measure(peer, area, options) for peer in peers.values()]
            rows.append(
                [
                    area.name,
                    len(area.voters),
                    area.districts,
                    f"{ours['objective']:.7f}{proof}",
                    *theirs,
                ]
            )
    print(f"D after {options.time:g} s on {options.threads} cores; lower is better.")
    print("METIS and KaHIP aim at short borders, which ansmith does not.\n")
    common.table(["map", "N", "K", "ansmith", *peers], rows)


if __name__ == "__main__":
    main()
