"""RegOT: dsverify conform [--transport] -- python examples/regot_adapter.py [default|tight|best] [--method NAME]"""

from functools import partial

import numpy as np
import regot
from peer import serve_peer
from protocol import Matrix

TIGHT = {"tol": 1e-11, "max_iter": 10000}
METHODS = ["qrot_assn", "qrot_grssn"]


def solve(method: str, m: Matrix, a: Matrix, b: Matrix, reg: float, **options: object) -> Matrix:
    return np.asarray(getattr(regot, method)(np.asfortranarray(m), a, b, reg, **options).plan)


if __name__ == "__main__":
    serve_peer({method: partial(solve, method) for method in METHODS}, TIGHT)
