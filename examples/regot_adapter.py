"""RegOT: dsverify conform -- python examples/regot_adapter.py [default|tight|best]"""

import sys

import numpy as np
import regot
from protocol import Matrix, normalised, serve

SETTING = sys.argv[1] if len(sys.argv) > 1 else "default"
TIGHT = {"tol": 1e-11, "max_iter": 10000}
OPTIONS = {"default": {}, "tight": TIGHT, "best": TIGHT}[SETTING]


def solve(k: Matrix, eta: float) -> Matrix:
    if SETTING == "best":
        k, eta = normalised(k, eta)
    n = len(k)
    weights = np.full(n, 1 / n)
    return np.asarray(regot.qrot_assn(np.asfortranarray(-k), weights, weights, eta * n**2, **OPTIONS).plan)


if __name__ == "__main__":
    serve(solve)
