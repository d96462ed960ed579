"""Compares districts with GerryChain on majorities and on splits, for the same wall time and cores.

GerryChain runs short bursts of ReCom: its Gingleator for majorities, and its region-aware proposal
for splits. Our grader judges its best plan.
"""

import argparse
import contextlib
import importlib.util
import itertools
import json
import math
import multiprocessing
import tempfile
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import common

TOLERANCE = 5  # percent
BURST = 10  # steps of ReCom


@dataclass
class Job:
    """A node-link graph whose nodes count from 0, and have `population` and `county`."""

    path: Path
    districts: int
    group: str
    base: str

    def measure(self, kind: str) -> str:
        return f"majority:{self.group}/{self.base}" if kind == "majority" else kind

    def words(self, kind: str) -> list[object]:
        rules = ["--districts", self.districts, "--tolerance", f"{TOLERANCE}%"]
        attributes = ["--population", "population", "--region", "county"]
        return [*rules, *attributes, "--optimize", self.measure(kind)]


def from_word(word: str) -> Job:
    """Reads FILE:K:GROUP/BASE."""
    name, districts, sums = word.rsplit(":", 2)
    group, base = sums.split("/")
    return Job(Path(name), int(districts), group, base)


def practice(binary: Path, folder: Path) -> Job:
    """The practice precincts as a graph, so that both programs get the same borders."""
    source = common.generate(binary, "districts", "precincts", folder)
    features = json.loads(source.read_text())["features"]
    owners: dict[frozenset[tuple[float, ...]], int] = {}
    borders, corners = set(), []
    for unit, feature in enumerate(features):
        shape = feature["geometry"]
        polygons = [shape["coordinates"]] if shape["type"] == "Polygon" else shape["coordinates"]
        corners.append(polygons[0][0][0])
        for ring in itertools.chain.from_iterable(polygons):
            for side in itertools.pairwise(map(tuple, ring)):
                borders.add((owners.setdefault(frozenset(side), unit), unit))
    # The island is linked where it is nearest to the rest.
    island, size = {max(range(len(corners)), key=lambda at: corners[at][0] - corners[at][1])}, 0
    while size < len(island):
        size = len(island)
        island |= {end for border in borders if not island.isdisjoint(border) for end in border}
    crossings = itertools.product(island, set(range(len(corners))) - island)
    borders.add(min(crossings, key=lambda ends: math.dist(corners[ends[0]], corners[ends[1]])))
    nodes = [{**feature["properties"], "id": unit} for unit, feature in enumerate(features)]
    links = [{"source": a, "target": b} for a, b in sorted(borders) if a != b]
    path = folder / "precincts.json"
    path.write_text(json.dumps({"nodes": nodes, "links": links}))
    return Job(path, 30, "minority", "population")


def bursts(job: Job, kind: str, answer: Path, seed: int, seconds: float) -> None:
    """Keeps GerryChain's best plan in `answer`. Imports and reading are not timed."""
    import random
    import signal

    import networkx
    from gerrychain import Graph, Partition, updaters
    from gerrychain.optimization import Gingleator, SingleMetricOptimizer
    from gerrychain.proposals import recom
    from gerrychain.tree import bipartition_tree

    warnings.simplefilter("ignore")
    data, source, rng = json.loads(job.path.read_text()), networkx.Graph(), random.Random(seed)
    nodes = data["nodes"]
    source.add_nodes_from(enumerate(nodes))
    source.add_edges_from((link["source"], link["target"]) for link in data["links"])
    graph = Graph.from_networkx(source)
    tallies = {name: updaters.Tally(name) for name in ("population", job.group, job.base)}

    def labels(plan: Any) -> dict[int, int]:
        original = plan.graph.original_nx_node_id_for_internal_node_id
        return {original(node): district for node, district in plan.assignment.items()}

    def pieces(plan: Any) -> int:
        return len({(nodes[node]["county"], label) for node, label in labels(plan).items()})

    propose = partial(
        recom,
        pop_col="population",
        pop_target=sum(node["population"] for node in nodes) / job.districts,
        epsilon=TOLERANCE / 100,
        region_surcharge={"county": 1.0} if kind == "splits" else None,
        bipartition_tree_fn=partial(bipartition_tree, max_attempts=20, allow_pair_reselection=True),
    )
    signal.setitimer(signal.ITIMER_REAL, seconds)  # ends this process
    plan = None
    while plan is None:
        with contextlib.suppress(Exception):  # it has many ways to say that no cut was found
            plan = Partition.from_random_assignment(
                graph, job.districts, TOLERANCE / 100, "population", tallies, rng=rng
            )
    while True:
        draft = answer.with_suffix(".draft")
        draft.write_text("".join(f"{label}\n" for _, label in sorted(labels(plan).items())))
        draft.rename(answer)
        if kind == "splits":
            search = SingleMetricOptimizer(propose, [], plan, pieces, maximize=False, rng=rng)
        else:
            columns = {"minority_pop_col": job.group, "total_pop_col": job.base}
            score = Gingleator.reward_partial_dist
            search = Gingleator(propose, [], plan, score_fn=score, rng=rng, **columns)
        with contextlib.suppress(RuntimeError):
            list(search.short_bursts(BURST, 1))
            plan = search.best_part


def theirs(job: Job, kind: str, options: argparse.Namespace, folder: Path) -> str:
    answers = [folder / f"{job.path.stem}-{kind}-{core}.out" for core in range(options.threads)]
    team = [
        multiprocessing.Process(target=bursts, args=(job, kind, answer, seed, options.time))
        for seed, answer in enumerate(answers, 1)
    ]
    for process in team:
        process.start()
    for process in team:
        process.join()
    grades = [
        common.ansmith(options.bin, "grade", "districts", job.path, answer, *job.words(kind))
        for answer in filter(Path.exists, answers)
    ]
    values = [grade["objective"] for grade in grades if grade["valid"]]
    return str((min if kind == "splits" else max)(values, default="no valid plan"))


def ours(job: Job, kind: str, options: argparse.Namespace, folder: Path) -> object:
    limits = ["--time", f"{round(options.time * 1000)}ms", "--threads", options.threads]
    files = [job.path, "-o", folder / f"{job.path.stem}-{kind}.out"]
    result = common.ansmith(options.bin, "solve", "districts", *files, *job.words(kind), *limits)
    return result["objective"]


def main() -> None:
    parser = common.arguments(__doc__, seconds=10)
    parser.add_argument("maps", nargs="*", type=from_word, metavar="FILE:K:GROUP/BASE")
    options = parser.parse_args()
    if not importlib.util.find_spec("gerrychain"):
        print("GerryChain is missing: it needs PyPI's gerrychain.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), []
        jobs = options.maps or [practice(options.bin, folder)]
        for job, kind in itertools.product(jobs, ("majority", "splits")):
            results = [program(job, kind, options, folder) for program in (ours, theirs)]
            rows.append([job.path.stem, job.districts, job.measure(kind), *results])
    print(f"After {options.time:g} s on {options.threads} cores, within {TOLERANCE}%.\n")
    common.table(["map", "K", "measure", "ansmith", "GerryChain"], rows)


if __name__ == "__main__":
    main()
