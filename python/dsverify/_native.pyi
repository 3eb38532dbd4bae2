from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ._arguments import Array, Floats, Input
from ._result import Views

_Fraction = tuple[str, str]
_Judging = tuple[float, str, int | None]

VERSION: str

def solve(
    k: Input, eta: float | None, neighbors: float | None, settings: dict[str, object]
) -> tuple[Views, tuple[Floats, NDArray[np.uint32], NDArray[np.uintp]], list[Floats]]: ...
def solve_exactly(
    k: Input, entries: list[str] | None, eta: str, settings: dict[str, object]
) -> tuple[Views, tuple[list[tuple[int, int, _Fraction]], _Fraction], list[list[_Fraction]]]: ...
def recheck(json: str) -> Views: ...
def check(k: Input, candidate: Array, eta: float, judging: _Judging) -> Views: ...
def conform(
    solver: Callable[[Floats, float], Floats | tuple[bool, str]],
    name: str,
    only: list[str],
    non_symmetric: bool,
    shrink: bool,
    judging: _Judging,
) -> Views: ...
def cluster(k: Input, clusters: int, settings: dict[str, object]) -> Views: ...
def explain(k: Input, labels: list[str], eta: float | None, threads: int | None) -> tuple[Views, list[str]]: ...
def rho(dim: int, alpha: float) -> tuple[float, float]: ...
def rho_inverse(dim: int, y: float) -> float: ...
def run_command(words: list[str]) -> int: ...
