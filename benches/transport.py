"""Runs `dsverify.solve` beside POT and RegOT on transport problems, on the same inputs and cores."""

import argparse
import statistics
import timeit
from collections.abc import Callable
from importlib.metadata import version

import dsverify
import numpy as np
import peers
from command import duration, print_heading, print_row, print_title
from inputs import Array, Rng, unit_rows
from peers import Problem
from scipy.spatial.distance import cdist
from sklearn.datasets import load_sample_image


def problem(cost: Array, reg: float, a: Array | None = None, b: Array | None = None) -> Problem:
    """The costs are divided by their maximum, and the weights by their sums."""
    a, b = (np.ones(length) if weights is None else weights for weights, length in zip((a, b), cost.shape, strict=True))
    return Problem(cost / cost.max(), a / a.sum(), b / b.sum(), reg)


def clouds(rng: Rng, m: int, n: int, dimension: int, reg: float) -> Problem:
    cost = cdist(rng.normal(size=(m, dimension)), rng.normal(size=(n, dimension)) + dimension**-0.5, "sqeuclidean")
    return problem(cost, reg, rng.exponential(size=m), rng.exponential(size=n))


def bumps(rng: Rng) -> Problem:
    grid = np.indices((40, 40)).reshape(2, -1).T / 39
    a, b = (np.exp(-cdist(grid, rng.random((4, 2)), "sqeuclidean") / 0.03).sum(axis=1) + 0.01 for _ in range(2))
    return problem(cdist(grid, grid, "sqeuclidean"), 10, a, b)


def colours(rng: Rng) -> Problem:
    pixels = [load_sample_image(name).reshape(-1, 3) for name in ("china.jpg", "flower.jpg")]
    return problem(cdist(rng.choice(pixels[0], 1500), rng.choice(pixels[1], 1500), "sqeuclidean"), 20)


def words(rng: Rng) -> Problem:
    """Two documents: embeddings under the cosine distance, with Zipf's frequencies."""
    topics = rng.normal(size=(30, 50))
    x, y = (unit_rows(topics[rng.integers(0, 30, count)] + rng.normal(size=(count, 50))) for count in (1200, 1800))
    return problem(1 - x @ y.T, 30, 1 / np.arange(1, 1201), 1 / np.arange(1, 1801))


def mixtures(rng: Rng) -> Problem:
    """Classes whose shares differ between the two sides."""
    centres = 3 * rng.normal(size=(6, 4))
    x, y = (
        centres[rng.choice(6, count, p=rng.dirichlet(np.full(6, 4)))] + rng.normal(size=(count, 4))
        for count in (2500, 1200)
    )
    return problem(cdist(x, y, "sqeuclidean"), 15)


def sphere(rng: Rng) -> Problem:
    x, y = unit_rows(rng.normal(size=(1500, 3)) + [1, 0, 0]), unit_rows(rng.normal(size=(2000, 3)))
    return problem(np.arccos(np.clip(x @ y.T, -1, 1)) ** 2, 30, rng.uniform(0.5, 1.5, 1500))


SUITES: dict[str, dict[str, Callable[[Rng], Problem]]] = {
    "tuned": {
        "clouds in the plane, smooth": lambda rng: clouds(rng, 2000, 1500, 2, 100),
        "clouds in the plane, sharp": lambda rng: clouds(rng, 2000, 1500, 2, 2),
        "clouds in 10 dimensions": lambda rng: clouds(rng, 3000, 1000, 10, 100),
        "random costs": lambda rng: problem(rng.random((2000, 1500)), 30, rng.exponential(size=2000)),
        "images on a grid": bumps,
    },
    # The solver was not tuned on these families.
    "held-out": {"colours of two photographs": colours, "words": words, "mixtures": mixtures, "sphere": sphere},
}


def compare(name: str, it: Problem, limit: float) -> float:
    """Prints one row, and returns how many times faster we were."""

    def solve() -> dsverify.Solution:
        return dsverify.solve(it.cost, reg=it.reg, a=it.a, b=it.b)

    seconds, ours = min(timeit.repeat(solve, number=1, repeat=peers.REPEATS)), solve()
    peer = peers.fastest(it, ours.matrix, limit)
    shape = "{} × {}".format(*it.cost.shape)
    figures = f"{ours.nonzeros_per_row:.1f}", duration(seconds), f"{ours.error_bound:.0e}"
    print_row(name, shape, f"{it.reg:g}", *figures, *peer.cells(seconds, digits=0))
    return peer.seconds / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=8, help="seconds allowed for one call of a peer")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print_title("Transport beside POT and RegOT", __file__)
    print(f"POT {version('pot')}, RegOT {version('regot')}")
    ratios = []
    for suite, families in SUITES.items():
        print(f"\n## {suite}\n")
        ours, theirs = ("dsverify", "Proved bound"), ("Faster peer", "Its time", "Its true error")
        print_heading("Input", "Shape", "reg", "Non-zeros per row", *ours, *theirs, "Ratio")
        for name, draw in families.items():
            ratios.append(compare(name, draw(np.random.default_rng(arguments.seed)), arguments.limit))
    print(f"\nOver both tables: geometric mean {statistics.geometric_mean(ratios):.0f}; least {min(ratios):.0f}")


if __name__ == "__main__":
    main()
