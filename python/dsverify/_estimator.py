"""The scikit-learn estimator."""

import warnings
from typing import Any, Literal

import numpy as np

from ._arguments import Diagonal, Kernel, Matrix
from ._cluster import Normalize, cluster

try:
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.validation import check_random_state, validate_data
except ImportError as error:
    raise ImportError("DoublyStochasticClustering needs scikit-learn 1.6 or later: the `sklearn` extra") from error


class DoublyStochasticClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Projects an affinity onto the doubly stochastic matrices, and clusters the result spectrally.

    With `kernel="precomputed"`, X is the affinity itself. An integer `random_state` is the command's `--seed`. The
    other parameters are those of `dsverify.cluster`.

    Attributes:
        labels_: Each point's cluster.
        eta_: The eta that was used, or None if K was not projected.
        result_: The whole `Clustering`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        kernel: Kernel | Literal["precomputed"] = "rbf",
        eta: float | None = None,
        neighbors: float | None = None,
        normalize: Normalize = "auto",
        diagonal: Diagonal | None = None,
        bandwidth: float | None = None,
        gamma: float | None = None,
        power_steps: int | None = None,
        unit_rows: bool = False,
        restarts: int = 10,
        random_state: int | np.random.RandomState | None = 0,
        threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.kernel = kernel
        self.eta = eta
        self.neighbors = neighbors
        self.normalize = normalize
        self.diagonal = diagonal
        self.bandwidth = bandwidth
        self.gamma = gamma
        self.power_steps = power_steps
        self.unit_rows = unit_rows
        self.restarts = restarts
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Matrix, y: object = None) -> "DoublyStochasticClustering":
        """Clusters X; y is ignored."""
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        options = self.get_params()
        clusters, state, kernel = (options.pop(name) for name in ("n_clusters", "random_state", "kernel"))
        seed = state if isinstance(state, int | np.integer) else check_random_state(state).randint(2**31)
        self.result_ = cluster(
            X, clusters, kernel=None if kernel == "precomputed" else kernel, seed=int(seed), **options
        )
        if not self.result_.converged:
            warnings.warn(" ".join(self.result_.notes), ConvergenceWarning, stacklevel=2)
        self.labels_, self.eta_ = self.result_.labels, self.result_.eta
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags
