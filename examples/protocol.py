"""The protocol of `dsverify conform`, for a solver written in Python."""

import json
import sys
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def serve(solve: Callable[[Matrix, float], Matrix]) -> None:
    """Answers each line of standard input with `solve(k, eta)`. An exception counts as a refusal."""
    for line in sys.stdin:
        case = json.loads(line)
        try:
            reply = json.dumps({"a": solve(np.array(case["k"], dtype=float), case["eta"]).tolist()})
        except Exception as error:  # noqa: BLE001 - whatever the solver raises is its refusal
            reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
        print(reply, flush=True)


def normalised(k: Matrix, eta: float) -> tuple[Matrix, float]:
    """The same problem with K shifted and scaled into [-1, 0], so that the cost -K lies in [0, 1]."""
    spread = float(np.ptp(k)) or 1.0
    return (k - k.max()) / spread, eta / spread


def serve_peer(solve: Callable[..., Matrix], tight: Mapping[str, object]) -> None:
    """Serves `solve(k, eta, **options)` in the setting that the command line names: default, tight or best."""
    settings: dict[str, Callable[[Matrix, float], Matrix]] = {
        "default": solve,
        "tight": lambda k, eta: solve(k, eta, **tight),
        "best": lambda k, eta: solve(*normalised(k, eta), **tight),
    }
    serve(settings[sys.argv[1] if len(sys.argv) > 1 else "default"])
