"""OSQP: dsverify conform -- python examples/osqp_adapter.py [default|tight|best]"""

import numpy as np
import osqp
from protocol import Matrix, serve_peer
from scipy import sparse

TIGHT = {"eps_abs": 1e-10, "eps_rel": 1e-10, "max_iter": 100_000, "polishing": True}


def solve(k: Matrix, eta: float, **options: object) -> Matrix:
    """Minimises |A|²/2 - <K/eta, A>. A status other than "solved" raises, and so is a refusal."""
    n = len(k)
    line, ones, entries = sparse.identity(n), np.ones((1, n)), sparse.identity(n * n, format="csc")
    constraints = sparse.vstack([sparse.kron(line, ones), sparse.kron(ones, line), entries], format="csc")
    lower = np.concatenate([np.full(2 * n, n), np.zeros(n * n)])
    upper = np.concatenate([np.full(2 * n, n), np.full(n * n, np.inf)])
    solver = osqp.OSQP()
    solver.setup(entries, -k.ravel() / eta, constraints, lower, upper, verbose=False, **options)
    return np.asarray(solver.solve(raise_error=True).x).reshape(n, n)


if __name__ == "__main__":
    serve_peer(solve, TIGHT)
