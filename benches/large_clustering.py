"""Times `dsverify cluster`, at its defaults, beside scikit-learn's spectral clustering of a 15-neighbour graph.

    pip install numpy scipy scikit-learn pyamg faiss-cpu
    python benches/large_clustering.py [--only NAME ...] [--scale 0.1] [--seed 1] [--limit SECONDS]

scikit-learn runs with each eigensolver and each way to assign labels. Its best setting is the fastest of those whose
NMI is within 0.01 of its highest. Times are CPU seconds from points to labels. Ours include starting the program and
reading the file. It prints a Markdown table, and each of scikit-learn's runs on stderr.
"""

import argparse
import importlib
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import datasets
from sklearn.cluster import k_means
from sklearn.cluster._spectral import cluster_qr
from sklearn.manifold import spectral_embedding
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import kneighbors_graph

Array = NDArray[Any]
Sample = tuple[Array, Array]

NEIGHBORS = 15
SOLVERS = ["amg", "lobpcg", "arpack"]
SAME_NMI = 0.01
# From this many points in this many dimensions, faiss's HNSW builds the graph.
HNSW_SHAPE = (20_000, 32)
HNSW_LINKS = 16


def around(centres: Array, n: int, random: np.random.Generator) -> Sample:
    """Standard normal clouds of equal size, in random order."""
    truth = random.permutation(n) % len(centres)
    return centres[truth] + random.normal(size=(n, centres.shape[1])), truth


def blobs(k: int, dimension: int, spread: float, n: int, random: np.random.Generator) -> Sample:
    return around(spread * random.normal(size=(k, dimension)), n, random)


def grid(k: int, columns: int, step: float, n: int, random: np.random.Generator) -> Sample:
    places = np.column_stack(np.divmod(np.arange(k), columns))
    return around(step * (places + random.uniform(-0.1, 0.1, places.shape)), n, random)


def moons(n: int, random: np.random.Generator) -> Sample:
    points, truth = datasets.make_moons(n, noise=0.09, random_state=random.integers(2**31))
    return points, truth


def rings(n: int, random: np.random.Generator) -> Sample:
    truth, angles = random.integers(3, size=n), random.uniform(0, 2 * np.pi, n)
    radii = 1 + truth + 0.11 * random.normal(size=n)
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), truth


FAMILIES: dict[str, tuple[int, Callable[[int, np.random.Generator], Sample]]] = {
    "500-apart": (10_000, partial(blobs, 500, 20, 5.0)),
    "500-overlapping": (10_000, partial(blobs, 500, 20, 1.4)),
    "500-touching-in-plane": (10_000, partial(grid, 500, 25, 6.0)),
    "plane-apart": (1_000_000, partial(grid, 10, 4, 20.0)),
    "plane-touching": (1_000_000, partial(grid, 10, 4, 5.0)),
    "plane-moons": (1_000_000, moons),
    "plane-rings": (1_000_000, rings),
    "32d-apart": (100_000, partial(blobs, 20, 32, 3.0)),
    "32d-overlapping": (100_000, partial(blobs, 20, 32, 0.8)),
}


@dataclass(frozen=True)
class Run:
    setting: str
    seconds: float
    nmi: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.nmi:.3f}"


def ours(binary: Path, points: Array, truth: Array) -> Run:
    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "points.npy"), Path(folder, "labels.npy")
        np.save(file, points)
        command: list[str | Path] = [
            binary,
            "cluster",
            file,
            "--kernel",
            "rbf",
            "--clusters",
            str(truth.max() + 1),
            "--out",
            out,
        ]
        start = children_seconds()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return Run("defaults", children_seconds() - start, normalized_mutual_info_score(truth, np.load(out).ravel()))


def neighbour_graph(points: Array) -> Any:
    """As `SpectralClustering(affinity="nearest_neighbors")` builds it."""
    n, dimension = points.shape
    if n >= HNSW_SHAPE[0] and dimension >= HNSW_SHAPE[1]:
        faiss = importlib.import_module("faiss")
        index, single = faiss.IndexHNSWFlat(dimension, HNSW_LINKS), points.astype(np.float32)
        index.add(single)
        nearest = index.search(single, NEIGHBORS)[1]
        rows, ranks = np.nonzero(nearest >= 0)
        graph = sparse.csr_matrix((np.ones(len(rows)), (rows, nearest[rows, ranks])), shape=(n, n))
    else:
        graph = kneighbors_graph(points, NEIGHBORS, include_self=True)
    return (graph + graph.T) / 2


def theirs(points: Array, truth: Array, solver: str, runs: Any) -> None:
    """The steps of `SpectralClustering`, so that both ways to assign labels can share one embedding."""
    warnings.simplefilter("ignore")
    k, start = truth.max() + 1, time.process_time()
    graph = neighbour_graph(points)
    embedding = spectral_embedding(graph, n_components=k, eigen_solver=solver, random_state=0, drop_first=False)
    shared = time.process_time() - start
    assigners = {"cluster_qr": cluster_qr, "kmeans": lambda rows: k_means(rows, k, random_state=0, n_init=10)[1]}
    for name, assign in assigners.items():
        start = time.process_time()
        labels = assign(embedding)
        seconds = shared + time.process_time() - start
        runs.put(Run(f"{solver}, {name}", seconds, normalized_mutual_info_score(truth, labels)))


def within_limit(seconds: int, job: Callable[[], None]) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    job()


def their_runs(points: Array, truth: Array, solver: str, limit: int) -> list[Run]:
    """Those that end within `limit` CPU seconds."""
    context = multiprocessing.get_context("spawn")
    queue = context.SimpleQueue()
    process = context.Process(target=within_limit, args=(limit, partial(theirs, points, truth, solver, queue)))
    process.start()
    process.join()
    runs = []
    while not queue.empty():
        runs.append(queue.get())
    print("; ".join(f"{run.setting}: {run}" for run in runs) or f"{solver}: no result in {limit} s", file=sys.stderr)
    return runs


def beside(our_run: Run, runs: list[Run], limit: int) -> str:
    """The table's cells for scikit-learn's best setting."""
    if not runs:
        return f"over {limit} s | | over {limit / our_run.seconds:.1f}"
    highest = max(run.nmi for run in runs)
    best = min((run for run in runs if run.nmi >= highest - SAME_NMI), key=lambda run: run.seconds)
    return f"{best} | {best.setting} | {best.seconds / our_run.seconds:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, default=Path("target/release/dsverify"))
    parser.add_argument("--only", nargs="+", choices=FAMILIES, default=FAMILIES, help="run only these families")
    parser.add_argument("--solvers", nargs="*", choices=SOLVERS, default=SOLVERS, help="scikit-learn's eigensolvers")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of points")
    parser.add_argument("--seed", type=int, default=1, help="of the points")
    parser.add_argument("--limit", type=int, default=300, help="CPU seconds for each of scikit-learn's eigensolvers")
    arguments = parser.parse_args()
    print("| Data | Points | k | dsverify: time, NMI | scikit-learn: time, NMI | Its best setting | Ratio |")
    print("|---" * 7 + "|")
    for name in arguments.only:
        n, draw = FAMILIES[name]
        points, truth = draw(round(arguments.scale * n), np.random.default_rng(arguments.seed))
        our_run = ours(arguments.binary, points, truth)
        runs = [run for solver in arguments.solvers for run in their_runs(points, truth, solver, arguments.limit)]
        shape, peer = " x ".join(map(str, points.shape)), beside(our_run, runs, arguments.limit)
        print(f"| {name} | {shape} | {truth.max() + 1} | {our_run} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
