"""POT: dsverify conform -- python examples/pot_adapter.py [default|tight|best]"""

import sys

import numpy as np
import ot
from protocol import Matrix, normalised, serve

SETTING = sys.argv[1] if len(sys.argv) > 1 else "default"
TIGHT = {"stopThr": 1e-18, "numItermax": 15000}
OPTIONS = {"default": {}, "tight": TIGHT, "best": TIGHT}[SETTING]


def solve(k: Matrix, eta: float) -> Matrix:
    if SETTING == "best":
        k, eta = normalised(k, eta)
    n = len(k)
    weights = np.full(n, 1 / n)
    return np.asarray(ot.smooth.smooth_ot_dual(weights, weights, -k, eta * n**2, **OPTIONS))


if __name__ == "__main__":
    serve(solve)
