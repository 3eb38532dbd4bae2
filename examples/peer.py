"""What the adapters on the scoreboard share: one transport solver serves both problems, in three settings."""

import argparse
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from protocol import Matrix, serve

SETTINGS = ["default", "tight", "best"]
# `solve(m, a, b, reg, **options)` minimises <P, m> + (reg/2)|P|² with row sums a and column sums b.
Solver = Callable[..., Matrix]
# The total of a plan of this shape, in the peer's own convention.
Total = Callable[[int, int], float]


def as_transport(solve: Solver, total: Total, k: Matrix, eta: float) -> Matrix:
    """DS-D(K, η) with row sums s is the transport problem with the cost -K and reg = ηn/s."""
    n = len(k)
    weights = np.full(n, total(n, n) / n)
    return solve(-k, weights, weights, eta * n**2 / total(n, n))


def normalised(solve: Solver, total: Total, m: Matrix, a: Matrix, b: Matrix, reg: float) -> Matrix:
    """Solves the same problem with its costs moved into [0, 1], and its weights scaled to the peer's own total."""
    allowed = m[np.isfinite(m)]
    spread = float(np.ptp(allowed)) or 1.0
    factor = total(*m.shape) / float(a.sum())
    plan = solve((m - allowed.min()) / spread, a * factor, b * (total(*m.shape) / b.sum()), reg / spread / factor)
    return plan / factor


def serve_peer(methods: Mapping[str, Solver], tight: Mapping[str, object], total: Total = lambda m, n: 1.0) -> None:
    """Serves one of `methods`, by default the first, in the setting that the command line names."""
    parser = argparse.ArgumentParser()
    parser.add_argument("setting", nargs="?", choices=SETTINGS, default="default")
    parser.add_argument("--method", choices=methods, default=next(iter(methods)))
    arguments = parser.parse_args()
    solve = methods[arguments.method]
    if arguments.setting != "default":
        solve = partial(solve, **tight)
    if arguments.setting == "best":
        solve = partial(normalised, solve, total)
    serve(partial(as_transport, solve, total), solve)
