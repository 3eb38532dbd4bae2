"""Seeded families of inputs that are ordinary, and yet unlike each other: the search for slow cases."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from inputs import Array, Rng
from scipy import sparse
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist


@dataclass(frozen=True)
class Family:
    name: str
    # K, or with a kernel the points.
    draw: Callable[[int, Rng], Any]
    kernel: str | None = None
    diagonal: str = "keep"
    # As a share of the default.
    narrowing: float = 1.0


def mirrored(k: Array) -> Array:
    return np.triu(k) + np.triu(k, 1).T


def gram(points: Array) -> Array:
    return points @ points.T


def gaps(n: int) -> Array:
    return np.abs(np.subtract.outer(np.arange(n), np.arange(n))).astype(float)


def scaled(n: int, rng: Rng, sigma: float, symmetric: bool) -> Array:
    rows = rng.lognormal(0, sigma, n)
    return mirrored(rng.random((n, n))) * np.outer(rows, rows) if symmetric else rng.random((n, n)) * rows[:, None]


def with_outliers(values: Array, rng: Rng, share: float, factor: float) -> Array:
    """A share of the rows are multiplied by `factor`."""
    return values * np.where(rng.random((len(values), 1)) < share, factor, 1.0)


def uneven(n: int, rng: Rng, dimension: int) -> Array:
    """Ten blobs whose widths range over two orders of magnitude."""
    blob = rng.integers(0, 10, n)
    return rng.normal(size=(10, dimension))[blob] + np.logspace(-2.5, -0.5, 10)[blob, None] * rng.normal(
        size=(n, dimension)
    )


def spiral(n: int, rng: Rng) -> Array:
    angle = 12 * rng.random(n)
    return np.column_stack([angle * np.cos(angle), angle * np.sin(angle)]) + 0.1 * rng.normal(size=(n, 2))


def graph(n: int, sources: Any, targets: Any, rng: Rng, weighted: bool = True) -> Any:
    weights = rng.random(len(sources)) if weighted else np.ones(len(sources))
    k = sparse.csr_array((weights, (sources, targets)), (n, n))
    return k.maximum(k.T)


def chain(n: int, rng: Rng, weighted: bool = True) -> Any:
    return graph(n, np.arange(n - 1), np.arange(1, n), rng, weighted)


def tree(n: int, rng: Rng) -> Any:
    return graph(n, np.arange(1, n), rng.integers(0, np.arange(1, n)), rng)


def stars(n: int, rng: Rng) -> Any:
    return graph(n, np.arange(20, n), rng.integers(0, 20, n - 20), rng)


def grid(n: int, rng: Rng) -> Any:
    side, nodes = int(n**0.5), np.arange(n)
    across = nodes[:-1][(nodes[:-1] + 1) % side != 0]
    return graph(n, np.r_[across, nodes[:-side]], np.r_[across + 1, nodes[side:]], rng)


def nearest(n: int, rng: Rng) -> Any:
    points = rng.normal(size=(n, 2))
    return graph(n, np.repeat(np.arange(n), 10), cKDTree(points).query(points, 11)[1][:, 1:].ravel(), rng)


def power_law(n: int, rng: Rng) -> Any:
    return graph(n, rng.integers(0, n, 8 * n), (n * rng.random(8 * n) ** 3).astype(int), rng)


def band(n: int, rng: Rng) -> Any:
    return sparse.diags_array([rng.random(n - k) / k for k in range(1, 6)], offsets=range(1, 6), shape=(n, n)).tocsr()


def words(n: int, rng: Rng, length: int = 60) -> Any:
    used = (20_000 * rng.random(length * n) ** 4).astype(int)
    return sparse.csr_array((np.ones(length * n), (np.repeat(np.arange(n), length), used)), (n, 20_000))


def clouds(n: int, rng: Rng, dimension: int, metric: str) -> Array:
    return -np.asarray(cdist(rng.normal(size=(n, dimension)), 1 + rng.random((n, dimension)), metric))


UNIFORM = Family("uniform", lambda n, rng: mirrored(rng.random((n, n))))
FAMILIES = [
    Family("uniform, directed", lambda n, rng: rng.random((n, n))),
    Family("lognormal", lambda n, rng: mirrored(rng.lognormal(0, 3, (n, n)))),
    Family("lognormal, directed", lambda n, rng: rng.lognormal(0, 2, (n, n))),
    Family("Pareto", lambda n, rng: mirrored(rng.pareto(1.2, (n, n)))),
    Family("Cauchy", lambda n, rng: mirrored(rng.standard_cauchy((n, n)))),
    Family("Poisson counts", lambda n, rng: mirrored(rng.poisson(2, (n, n)).astype(float))),
    Family("rank 1", lambda n, rng: gram(rng.random((n, 1)))),
    Family("rank 3", lambda n, rng: gram(rng.normal(size=(n, 3)))),
    Family("rank 2, directed", lambda n, rng: rng.random((n, 2)) @ rng.random((2, n))),
    Family("rank 20", lambda n, rng: gram(rng.normal(size=(n, 20))), diagonal="forbid"),
    Family("rows of many scales", lambda n, rng: scaled(n, rng, 2, symmetric=False)),
    Family("nodes of many scales", lambda n, rng: scaled(n, rng, 1, symmetric=True)),
    Family("outlying rows", lambda n, rng: with_outliers(rng.random((n, n)), rng, 0.01, 1e4)),
    Family("Toeplitz", lambda n, rng: 1 / (1 + gaps(n)), diagonal="forbid"),
    Family("noisy band", lambda n, rng: (gaps(n) < 30) + 0.3 * mirrored(rng.random((n, n)))),
    Family("costs on a line", lambda n, rng: -np.abs(np.subtract.outer(rng.random(n), rng.random(n)))),
    Family("squares on a line", lambda n, rng: clouds(n, rng, 1, "sqeuclidean")),
    Family("distances in the plane", lambda n, rng: clouds(n, rng, 2, "euclidean")),
    Family("city blocks in 5 dimensions", lambda n, rng: clouds(n, rng, 5, "cityblock")),
    Family("triangular", lambda n, rng: np.triu(rng.random((n, n)))),
    Family("path", lambda n, rng: chain(n, rng, weighted=False)),
    Family("weighted path", chain),
    Family("tree", tree),
    Family("stars", stars),
    Family("grid", grid),
    Family("nearest neighbours", nearest),
    Family("power-law graph", power_law),
    Family("directed band", band),
    Family("cloud", lambda n, rng: rng.normal(size=(n, 2)), "rbf", "forbid"),
    Family("cloud, narrow kernel", lambda n, rng: rng.normal(size=(n, 2)), "rbf", "forbid", 1e-3),
    Family("uneven density", lambda n, rng: uneven(n, rng, 2), "rbf", "forbid"),
    Family("uneven density, 20 dimensions", lambda n, rng: uneven(n, rng, 20), "rbf", "forbid"),
    Family("outlying points", lambda n, rng: with_outliers(rng.normal(size=(n, 3)), rng, 0.02, 30), "rbf", "forbid"),
    Family("heavy-tailed points", lambda n, rng: rng.standard_t(2, (n, 10)), "sqeuclidean", "forbid"),
    Family("repeated points", lambda n, rng: rng.integers(0, 12, (n, 2)).astype(float), "rbf"),
    Family("spiral", spiral, "rbf", "forbid"),
    Family("words", words, "cosine", "forbid"),
]
