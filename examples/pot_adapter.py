"""POT: dsverify conform [--transport] -- python examples/pot_adapter.py [default|tight|best] [--method solve]"""

import numpy as np
import ot
from peer import serve_peer
from protocol import Matrix

TIGHT = {"tol": 1e-18, "max_iter": 15000}
# What `smooth_ot_dual` calls the options of `ot.solve`.
OLDER_NAMES = {"tol": "stopThr", "max_iter": "numItermax"}


def smooth_ot_dual(m: Matrix, a: Matrix, b: Matrix, reg: float, **options: object) -> Matrix:
    renamed = {OLDER_NAMES[name]: value for name, value in options.items()}
    return np.asarray(ot.smooth.smooth_ot_dual(a, b, m, reg, **renamed))


def solve(m: Matrix, a: Matrix, b: Matrix, reg: float, **options: object) -> Matrix:
    """Without `reg_type`, `ot.solve` would regularise with the KL divergence."""
    return np.asarray(ot.solve(m, a, b, reg=reg, reg_type="L2", **options).plan)


if __name__ == "__main__":
    serve_peer({"smooth_ot_dual": smooth_ot_dual, "solve": solve}, TIGHT)
