"""TorchDR: dsverify conform [--transport] -- python examples/torchdr_adapter.py [default|tight|best]"""

import numpy as np
import torch
from peer import serve_peer
from protocol import Matrix
from torchdr import DoublyStochasticQuadraticAffinity

TIGHT = {"tol": 1e-10, "max_iter": 5000}


def solve(m: Matrix, a: Matrix, b: Matrix, reg: float, **options: object) -> Matrix:
    """It poses only the problem with symmetric costs and equal weights, so any other is a refusal."""
    if not np.array_equal(m, m.T) or np.ptp(a) > 0 or np.ptp(b) > 0:
        raise ValueError("TorchDR needs symmetric costs and equal weights")
    # It solves for rows that sum to 1, and returns that plan divided by n.
    affinity = DoublyStochasticQuadraticAffinity(eps=reg * a[0], **options)
    # It takes points, not costs, so the step that computes their distances is replaced.
    affinity._distance_matrix = lambda points: torch.from_numpy(m)
    return np.asarray(affinity(torch.zeros(len(m), 1, dtype=torch.float64)).numpy() * a.sum())


if __name__ == "__main__":
    serve_peer({"DoublyStochasticQuadraticAffinity": solve}, TIGHT, total=lambda m, n: m)
