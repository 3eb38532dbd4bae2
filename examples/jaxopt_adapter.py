"""JAXopt: dsverify conform [--transport] -- python examples/jaxopt_adapter.py [default|tight|best]"""

from functools import cache, partial
from typing import Any

import jax
import jaxopt
import numpy as np
from peer import serve_peer
from protocol import Matrix

TIGHT = {"tol": 1e-9, "maxiter": 2000}


@cache
def projection(**options: object) -> Any:
    """`projection_birkhoff` is this function with weights of 1. JAX compiles it once for each shape."""
    make_solver = partial(jaxopt.LBFGS, **options) if options else None
    return jax.jit(partial(jaxopt.projection.projection_transport, make_solver=make_solver))


def solve(m: Matrix, a: Matrix, b: Matrix, reg: float, **options: object) -> Matrix:
    """Its semi-dual divides by b, and takes no infinite cost, so those are worked around as a user would."""
    allowed, used = np.isfinite(m), b > 0
    # No plan gains by moving mass to a pair that is dearer than any path of allowed pairs.
    forbidding = m[allowed].max() + min(m.shape) * (np.ptp(m[allowed]) + reg * a.max())
    plan = np.zeros(m.shape)
    plan[:, used] = projection(**options)(-np.where(allowed, m, forbidding)[:, used] / reg, (a, b[used]))
    return plan


if __name__ == "__main__":
    # In JAX's default of 32 bits, rounding alone comes near the tolerance.
    jax.config.update("jax_enable_x64", True)
    serve_peer({"projection_transport": solve}, TIGHT, total=lambda m, n: m)
