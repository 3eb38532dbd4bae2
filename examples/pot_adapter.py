"""POT: dsverify conform -- python examples/pot_adapter.py [default|tight|best]"""

import numpy as np
import ot
from protocol import Matrix, serve_peer

TIGHT = {"stopThr": 1e-18, "numItermax": 15000}


def solve(k: Matrix, eta: float, **options: object) -> Matrix:
    n = len(k)
    weights = np.full(n, 1 / n)
    return np.asarray(ot.smooth.smooth_ot_dual(weights, weights, -k, eta * n**2, **options))


if __name__ == "__main__":
    serve_peer(solve, TIGHT)
