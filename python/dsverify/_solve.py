"""Solving, and checking a stored certificate."""

import os
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from . import _native
from ._arguments import Diagonal, Floats, Input, Kernel, Matrix, RowSum, number, thread_count, with_input
from ._result import Record, Result


class Solution(Result):
    """A matrix with a proved bound on its distance from the optimum."""

    matrix: csr_array
    """A. It stores only positive entries."""
    duals: tuple[Floats, Floats]
    """(u, v), rounded to floats, with A = [K − u1ᵀ − 1vᵀ]₊/η at row sums n."""
    error_bound: float
    """At least ‖A − A*‖_F / ‖A*‖_F."""
    fractions: dict[tuple[int, int], Fraction] | None = None
    """With `exact`, the non-zero entries of A*."""
    exact_duals: tuple[list[Fraction], list[Fraction]] | None = None
    support: Record | None = None
    n: int
    eta: float
    tolerance: float
    nonzeros_per_row: float
    components: int
    residuals: Record
    seconds: float


class ToleranceError(RuntimeError):
    """The bound stayed above the tolerance. `solution` is the best answer, and its bound is true."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.solution = solution


class Recheck(Result):
    verdict: Literal["valid", "invalid"]
    reason: str


def solve(
    K: Matrix,
    eta: float | Fraction | str | None = None,
    *,
    neighbors: float | None = None,
    kernel: Kernel | None = None,
    bandwidth: float | None = None,
    gamma: float | None = None,
    diagonal: Diagonal = "keep",
    method: Literal["dual", "qp"] = "dual",
    tol: float | None = None,
    row_sum: RowSum = "n",
    exact: bool = False,
    support: bool = False,
    certificate: str | os.PathLike[str] | None = None,
    threads: int | None = None,
) -> Solution:
    """Projects K/eta onto the non-negative matrices whose rows and columns sum to n.

    Args:
        K: A square matrix, dense or sparse; or with `kernel`, one point a row.
        eta: A smaller one gives a sparser answer.
        neighbors: Instead of eta, the number of non-zeros wanted in a row.
        kernel: Builds K from points, without storing it. `bandwidth` is for rbf and `gamma` for lsr.
        diagonal: Keeps K's diagonal, zeroes it, or forbids A's.
        method: "qp" is an independent and much slower opinion, for n up to 500.
        tol: The bound to reach: by default 1e-9, or 1e-4 for qp.
        row_sum: What the rows of the returned matrix sum to.
        exact: Also finds the rational optimum, for n up to 500. A float means its binary value, so pass
            `Fraction` or "0.1" for a decimal eta.
        support: Also proves which entries of the optimum are zero.
        certificate: Where to write a file that `recheck` accepts.

    Raises:
        ToleranceError: If the bound stays above `tol`. It carries the best answer.
    """
    settings: dict[str, object] = {
        "method": method,
        "tol": number("tol", tol),
        "row_sum": str(row_sum),
        "support": bool(support),
        "certificate": certificate,
        "threads": thread_count(threads),
    }
    if exact and (eta is None or neighbors is not None or method != "dual" or tol is not None or support):
        raise ValueError("exact needs eta, and cannot be used with neighbors, method, tol or support")

    def job(k: Input, transposed: bool) -> Solution | None:
        if transposed and (exact or certificate is not None):
            return None
        if exact:
            return solve_exactly(k, K if kernel is None else None, eta, settings)
        views, (data, indices, starts), (u, v) = _native.solve(
            k, number("eta", eta), number("neighbors", neighbors), settings
        )
        solution = Solution(views)
        starts_type = np.int32 if len(data) < 2**31 else np.int64
        solution.matrix = csr_array((data, indices.view(np.int32), starts.astype(starts_type)), shape=(len(u), len(u)))
        solution.duals = (u, v)
        return transpose(solution) if transposed else solution

    solution = with_input(K, kernel, bandwidth, gamma, diagonal, job)
    if not solution.error_bound <= solution.tolerance:
        raise ToleranceError(solution)
    return solution


def transpose(solution: Solution) -> Solution:
    solution.matrix, solution.duals = solution.matrix.T.tocsr(), solution.duals[::-1]
    old = solution.residuals
    solution.residuals = Record(
        row_sum=old.column_sum, column_sum=old.row_sum, worst_row=old.worst_column, worst_column=old.worst_row
    )
    return solution


def exact_text(value: object) -> str:
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return str(Fraction(*value.as_integer_ratio()))
    return str(value)


def solve_exactly(k: Input, original: Matrix, eta: object, settings: dict[str, object]) -> Solution:
    # Floats may round fractions and large integers, so those go as text.
    values = np.asarray(original)
    entries = [exact_text(x) for x in values.ravel()] if values.ndim == 2 and values.dtype.kind in "iuO" else None
    views, (multiple, divisor), duals = _native.solve_exactly(k, entries, exact_text(eta), settings)

    def fraction(parts: tuple[str, str]) -> Fraction:
        return Fraction(int(parts[0], 16), int(parts[1], 16))

    solution, scale = Solution(views), fraction(divisor)
    solution.fractions = {(i, j): fraction(entry) / scale for i, j, entry in multiple}
    u, v = ([fraction(x) for x in side] for side in duals)
    solution.exact_duals, solution.duals = (u, v), (np.array(u, dtype=float), np.array(v, dtype=float))
    floats = np.array(list(solution.fractions.values()), dtype=float)
    solution.matrix = csr_array((floats, tuple(np.transpose(list(solution.fractions)))), shape=(len(u), len(u)))
    return solution


def recheck(path: str | os.PathLike[str]) -> Recheck:
    """Judges a certificate, or a witness from a report, with no solver."""
    return Recheck(_native.recheck(Path(path).read_text(encoding="utf-8")))
