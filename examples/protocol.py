"""The protocol of `dsverify conform`, for a solver written in Python."""

import json
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def serve(solve: Callable[[Matrix, float], Matrix]) -> None:
    """Answers each line of standard input with `solve(k, eta)`. An exception counts as a refusal."""
    for line in sys.stdin:
        case = json.loads(line)
        try:
            reply = json.dumps({"a": solve(np.array(case["k"], dtype=float), case["eta"]).tolist()})
        except Exception as error:
            reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
        print(reply, flush=True)


def normalised(k: Matrix, eta: float) -> tuple[Matrix, float]:
    """The same problem with K shifted and scaled into [-1, 0], so that the cost -K lies in [0, 1]."""
    spread = float(np.ptp(k)) or 1.0
    return (k - k.max()) / spread, eta / spread
