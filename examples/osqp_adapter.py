"""OSQP: dsverify conform [--transport] -- python examples/osqp_adapter.py [default|tight|best]"""

import numpy as np
import osqp
from peer import serve_peer
from protocol import Matrix
from scipy import sparse

TIGHT = {"eps_abs": 1e-10, "eps_rel": 1e-10, "max_iter": 100_000, "polishing": True}


def solve(m: Matrix, a: Matrix, b: Matrix, reg: float, **options: object) -> Matrix:
    """Minimises |P|²/2 + <M/reg, P>. A status other than "solved" raises, and so is a refusal."""
    rows, columns = m.shape
    allowed = np.isfinite(m).ravel()
    entries = sparse.identity(m.size, format="csc")
    row_sums = sparse.kron(sparse.identity(rows), np.ones((1, columns)))
    column_sums = sparse.kron(np.ones((1, rows)), sparse.identity(columns))
    constraints = sparse.vstack([row_sums, column_sums, entries], format="csc")
    lower = np.concatenate([a, b, np.zeros(m.size)])
    upper = np.concatenate([a, b, np.where(allowed, np.inf, 0.0)])
    solver = osqp.OSQP()
    solver.setup(entries, np.where(allowed, m.ravel(), 0.0) / reg, constraints, lower, upper, verbose=False, **options)
    return np.asarray(solver.solve(raise_error=True).x).reshape(rows, columns)


if __name__ == "__main__":
    # Its tolerances are absolute, so they suit entries of about 1.
    serve_peer({"osqp": solve}, TIGHT, total=lambda m, n: m * n)
