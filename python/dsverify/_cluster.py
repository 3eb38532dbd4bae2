"""Clustering, and explaining what the projection does to known clusters."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Diagonal, Input, Kernel, Matrix, label_words, number, thread_count, whole, with_input
from ._result import Record, Result

Normalize = Literal["auto", "l2", "kl", "l1", "none"]


class Clustering(Result):
    """Labels, with what was chosen and how well separated the clusters are."""

    labels: NDArray[np.intp]
    eta: float | None
    normalize: str
    converged: bool
    sizes: list[int]
    conductances: list[float]
    eigengap: float | None
    notes: list[str]
    acc: float
    """Given, like `nmi`, if true labels were."""
    nmi: float


class Explanation(Result):
    """Theorem 2.2 on one matrix and its labels."""

    clean_eta: list[list[float]]
    """The intervals of η with no false connections."""
    clean_eta_exact: bool
    eta: float
    false_connections: int
    margin: float
    corollaries: list[Record]
    cluster_names: list[str]


def cluster(
    K: Matrix,
    clusters: int,
    *,
    eta: float | None = None,
    neighbors: float | None = None,
    normalize: Normalize = "auto",
    kernel: Kernel | None = None,
    bandwidth: float | None = None,
    gamma: float | None = None,
    diagonal: Diagonal | None = None,
    labels: Matrix | None = None,
    restarts: int = 10,
    seed: int = 0,
    threads: int | None = None,
) -> Clustering:
    """Projects K and clusters it spectrally. By default it chooses eta and the diagonal's treatment itself.

    `labels` are true labels, which only score the result. Check `converged` before relying on it.
    """
    settings: dict[str, object] = {
        "eta": number("eta", eta),
        "neighbors": number("neighbors", neighbors),
        "normalize": normalize,
        "labels": None if labels is None else label_words(labels),
        "restarts": whole("restarts", restarts),
        "seed": whole("seed", seed),
        "threads": thread_count(threads),
    }

    def job(k: Input, _: bool) -> Clustering:
        result = Clustering(_native.cluster(k, whole("clusters", clusters), settings))
        result.labels = np.array(result.labels, dtype=np.intp)
        return result

    return with_input(K, kernel, bandwidth, gamma, diagonal, job)


def explain(
    K: Matrix,
    labels: Matrix,
    eta: float | None = None,
    *,
    kernel: Kernel | None = None,
    bandwidth: float | None = None,
    gamma: float | None = None,
    diagonal: Diagonal = "keep",
    threads: int | None = None,
) -> Explanation:
    """Finds the eta at which the projection joins no two points with different labels, and the margin at `eta`."""

    def job(k: Input, _: bool) -> Explanation:
        views, names = _native.explain(k, label_words(labels), number("eta", eta), thread_count(threads))
        result = Explanation(views)
        result.cluster_names = names
        return result

    return with_input(K, kernel, bandwidth, gamma, diagonal, job)
