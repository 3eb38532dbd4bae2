"""OSQP: dsverify conform -- python examples/osqp_adapter.py [default|tight|best]"""

import sys

import numpy as np
import osqp
from protocol import Matrix, normalised, serve
from scipy import sparse

SETTING = sys.argv[1] if len(sys.argv) > 1 else "default"
TIGHT = {"eps_abs": 1e-10, "eps_rel": 1e-10, "max_iter": 100_000, "polishing": True}
OPTIONS = {"default": {}, "tight": TIGHT, "best": TIGHT}[SETTING]


def solve(k: Matrix, eta: float) -> Matrix:
    """Minimises |A|²/2 - <K/eta, A>. A status other than "solved" raises, and so is a refusal."""
    if SETTING == "best":
        k, eta = normalised(k, eta)
    n = len(k)
    line, ones, entries = sparse.identity(n), np.ones((1, n)), sparse.identity(n * n, format="csc")
    constraints = sparse.vstack([sparse.kron(line, ones), sparse.kron(ones, line), entries], format="csc")
    lower = np.concatenate([np.full(2 * n, n), np.zeros(n * n)])
    upper = np.concatenate([np.full(2 * n, n), np.full(n * n, np.inf)])
    solver = osqp.OSQP()
    solver.setup(entries, -k.ravel() / eta, constraints, lower, upper, verbose=False, **OPTIONS)
    return np.asarray(solver.solve(raise_error=True).x).reshape(n, n)


if __name__ == "__main__":
    serve(solve)
