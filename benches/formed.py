"""Sets `--kernel` beside forming K in NumPy and passing that, in `solve`, `cluster` and `explain`."""

import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from command import duration, print_heading, print_row, print_title, run
from families import words
from inputs import Array, Rng, abs_inner, labels_of, subspace_points, unit_rows
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel

CLUSTERS = 5
BANDWIDTH = 100.0
GAMMA = 0.1
REPEATS = 2


def lsr(points: Array) -> Array:
    unit = unit_rows(points)
    inverse = np.linalg.inv(unit @ unit.T + GAMMA * np.eye(len(unit)))
    coefficients = np.abs(inverse / np.diag(inverse))
    np.fill_diagonal(coefficients, 0)
    return np.asarray((coefficients + coefficients.T) / 2)


def noisy_subspaces(n: int, dimension: int, rng: Rng) -> Array:
    noise = 0.3 * rng.normal(size=(n, dimension)) / dimension**0.5
    return np.asarray(subspace_points(n, rng, ambient=dimension) + noise)


def blobs(n: int, dimension: int, rng: Rng) -> Array:
    centres = 4 * rng.normal(size=(CLUSTERS, dimension)) / dimension**0.5
    return np.asarray(centres[labels_of(n, CLUSTERS, rng, shuffled=False)] + rng.normal(size=(n, dimension)))


KERNELS: dict[str, tuple[Callable[[Any], Array], tuple[object, ...]]] = {
    "abs-inner": (abs_inner, ()),
    "cosine": (cosine_similarity, ()),
    "rbf": (lambda points: rbf_kernel(points, gamma=1 / BANDWIDTH), ("--bandwidth", BANDWIDTH)),
    "lsr": (lsr, ("--gamma", GAMMA)),
}
CASES: list[tuple[str, Callable[[Rng], Any]]] = [
    ("rbf", lambda rng: blobs(3000, 2, rng)),
    ("rbf", lambda rng: blobs(3000, 50, rng)),
    ("abs-inner", lambda rng: noisy_subspaces(3000, 784, rng)),
    ("abs-inner", lambda rng: noisy_subspaces(500, 10_000, rng)),
    ("lsr", lambda rng: noisy_subspaces(2400, 2000, rng)),
    ("cosine", lambda rng: words(750, rng)),
    ("cosine", lambda rng: words(3000, rng)),
    ("rbf", lambda rng: words(2000, rng)),
    ("rbf", lambda rng: words(1000, rng, length=400) / 3),
]


def ratios(kernel: str, points: Any, folder: Path) -> list[str]:
    form, options = KERNELS[kernel]
    x, k, y = folder / ("x.npz" if sparse.issparse(points) else "x.npy"), folder / "k.npy", folder / "y.npy"
    (sparse.save_npz if sparse.issparse(points) else np.save)(x, points)
    np.save(y, labels_of(points.shape[0], CLUSTERS, np.random.default_rng(), shuffled=False))
    load = sparse.load_npz if sparse.issparse(points) else np.load
    forming = min(timeit.repeat(lambda: np.save(k, form(load(x))), number=1, repeat=REPEATS))
    cells = []
    for job in (("solve", "--neighbors", 15), ("cluster", "--clusters", CLUSTERS), ("explain", "--labels", y)):
        ours, formed = (
            min(run(*job, *source, "--diagonal", "forbid").wall_seconds for _ in range(REPEATS))
            for source in ((x, "--kernel", kernel, *options), (k,))
        )
        cells.append(f"{duration(ours)}, {ours / (forming + formed):.2f}")
    return cells


def main() -> None:
    print_title("A kernel beside its matrix", __file__)
    print("A cell has the time with `--kernel`, and its ratio to that of forming K from the file and passing it.\n")
    print_heading("Points", "Kernel", "`solve`", "`cluster`", "`explain`")
    with tempfile.TemporaryDirectory() as name:
        for kernel, draw in CASES:
            points = draw(np.random.default_rng(1))
            label = "{} × {}".format(*points.shape) + (
                f", {points.nnz // points.shape[0]} stored a row" if sparse.issparse(points) else ""
            )
            print_row(label, f"`{kernel}`", *ratios(kernel, points, Path(name)))


if __name__ == "__main__":
    main()
