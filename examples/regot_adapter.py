"""RegOT: dsverify conform -- python examples/regot_adapter.py [default|tight|best]"""

import numpy as np
import regot
from protocol import Matrix, serve_peer

TIGHT = {"tol": 1e-11, "max_iter": 10000}


def solve(k: Matrix, eta: float, **options: object) -> Matrix:
    n = len(k)
    weights = np.full(n, 1 / n)
    return np.asarray(regot.qrot_assn(np.asfortranarray(-k), weights, weights, eta * n**2, **options).plan)


if __name__ == "__main__":
    serve_peer(solve, TIGHT)
