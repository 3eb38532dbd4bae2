"""Clustering, and explaining what the projection does to known clusters."""

from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    Diagonal,
    FilePath,
    Input,
    Kernel,
    Matrix,
    eta_argument,
    exact_entries,
    label_words,
    number,
    optional_whole,
    whole,
    with_input,
)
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
    power_steps: int | None = None,
    unit_rows: bool = False,
    restarts: int = 10,
    seed: int = 0,
    out: FilePath | None = None,
    html: FilePath | None = None,
    threads: int | None = None,
) -> Clustering:
    """Projects K and clusters it spectrally. By default it chooses eta and the diagonal's treatment itself.

    Check `converged` before relying on the result.

    Args:
        labels: True labels, which only score the result.
        power_steps: Embeds by this many steps of the power method, not by exact eigenvectors.
        unit_rows: Scales the embedding's rows to unit length, and does not weigh them by degree.
        out: Where to write the labels, in the format that the extension names.
        html: Where to write a page that shows K and A sorted by cluster, and the spectrum.
    """
    settings: dict[str, object] = {
        "clusters": whole("clusters", clusters),
        "eta": number("eta", eta),
        "neighbors": number("neighbors", neighbors),
        "normalize": normalize,
        "labels": None if labels is None else label_words(labels),
        "power_steps": optional_whole("power_steps", power_steps),
        "unit_rows": bool(unit_rows),
        "restarts": whole("restarts", restarts),
        "seed": whole("seed", seed),
        "out": out,
        "html": html,
        "threads": optional_whole("threads", threads),
    }

    def job(k: Input, _: bool) -> Clustering:
        result = Clustering(_native.cluster(k, settings))
        result.labels = np.array(result.labels, dtype=np.intp)
        return result

    return with_input(K, kernel, bandwidth, gamma, diagonal, job, may_transpose=html is None)


def explain(
    K: Matrix,
    labels: Matrix,
    eta: float | Fraction | str | None = None,
    *,
    kernel: Kernel | None = None,
    bandwidth: float | None = None,
    gamma: float | None = None,
    diagonal: Diagonal = "keep",
    exact: bool = False,
    html: FilePath | None = None,
    threads: int | None = None,
) -> Explanation:
    """Finds the eta at which the projection joins no two points with different labels, and the margin at `eta`.

    Args:
        exact: Takes fractions in K, and a `Fraction` or "0.1" as eta, at their exact values. For up to 20 points.
        html: Where to write a page that plots the sweep over eta.
    """
    settings: dict[str, object] = {
        "labels": label_words(labels),
        "eta": eta_argument(eta, exact),
        "exact": bool(exact),
        "html": html,
        "threads": optional_whole("threads", threads),
    }

    def job(k: Input, _: bool) -> Explanation:
        return Explanation(_native.explain(k, exact_entries(K) if exact and kernel is None else None, settings))

    return with_input(K, kernel, bandwidth, gamma, diagonal, job, may_transpose=not exact and html is None)
