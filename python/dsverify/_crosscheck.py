"""Judging other implementations."""

from collections.abc import Callable, Iterable
from typing import Literal

from scipy import sparse

from . import _native
from ._arguments import (
    Diagonal,
    Floats,
    Input,
    Kernel,
    Matrix,
    RowSum,
    as_array,
    dense,
    in_row_order,
    required_number,
    thread_count,
    with_input,
)
from ._result import Record, Result


class Check(Result):
    """The verdict on one answer."""

    verdict: Literal["pass", "wrong", "undecided"]
    distance: list[float]
    """[low, high], proved to contain the answer's distance from the optimum."""
    row_sum: Literal["n", "1", "1/n"]
    diagnoses: list[Record]
    """Each has `kind` and `message`."""
    worst_entry: Record | None


class Conformance(Result):
    """The verdicts on a solver."""

    counts: Record
    """With the keys pass, wrong, undecided and no_answer."""
    cases: list[Record]
    failures: list[Record]
    """The first failures, shrunk to small cases."""

    @property
    def passed(self) -> bool:
        """Whether there were cases, and every one passed."""
        return bool(0 < self.counts["pass"] == len(self.cases))

    def __bool__(self) -> bool:
        return self.passed


def check(
    K: Matrix,
    A: Matrix,
    eta: float,
    *,
    tol: float = 1e-6,
    row_sum: RowSum | Literal["auto"] = "auto",
    kernel: Kernel | None = None,
    bandwidth: float | None = None,
    gamma: float | None = None,
    diagonal: Diagonal = "keep",
    threads: int | None = None,
) -> Check:
    """Judges A by its proved distance from the optimum, and diagnoses it if that is above `tol`.

    A needs no duals, and its rows may sum to n, 1 or 1/n. The other arguments are those of `solve`.
    """
    judging = (required_number("tol", tol), str(row_sum), thread_count(threads))
    answer = A if sparse.issparse(A) else dense(A)

    def job(k: Input, transposed: bool) -> Check | None:
        candidate = as_array(answer.T if transposed else answer)
        result = Check(_native.check(k, candidate, required_number("eta", eta), judging))
        return None if transposed and result.verdict != "pass" else result

    return with_input(K, kernel, bandwidth, gamma, diagonal, job)


def assert_optimal(
    K: Matrix,
    A: Matrix,
    eta: float,
    *,
    tol: float = 1e-6,
    row_sum: RowSum | Literal["auto"] = "auto",
    kernel: Kernel | None = None,
    bandwidth: float | None = None,
    gamma: float | None = None,
    diagonal: Diagonal = "keep",
    threads: int | None = None,
) -> None:
    """Raises an AssertionError that explains itself, unless `check` proves A within `tol` of the optimum."""
    __tracebackhide__ = True
    result = check(
        K,
        A,
        eta,
        tol=tol,
        row_sum=row_sum,
        kernel=kernel,
        bandwidth=bandwidth,
        gamma=gamma,
        diagonal=diagonal,
        threads=threads,
    )
    if result.verdict != "pass":
        raise AssertionError(repr(result))


def conform(
    solver: Callable[[Floats, float], Matrix],
    *,
    tol: float = 1e-6,
    row_sum: RowSum | Literal["auto"] = "auto",
    only: str | Iterable[str] = (),
    non_symmetric: bool = False,
    shrink: bool = True,
    threads: int | None = None,
) -> Conformance:
    """Runs `solver(K, eta)` through the test cases. The result is true only if every case passed.

    An exception, or a return value that is no n × n matrix, is that case's `no_answer`. The solver runs on the calling
    thread, with no time limit.

    Args:
        only: The ids of cases or families to run.
        non_symmetric: Also runs the cases whose K is not symmetric.
        shrink: Asks the solver smaller versions of its first failures.
    """
    if not callable(solver):
        raise ValueError("the solver must be a function of K and eta")

    def ask(k: Floats, eta: float) -> Floats | tuple[bool, str]:
        shape = k.shape
        try:
            returned = solver(k, eta)
        except (Exception, SystemExit) as error:
            return True, f"{type(error).__name__}: {error}"
        try:
            answer = dense(getattr(returned, "matrix", returned))
        except Exception as error:
            return False, str(error)
        return in_row_order(answer) if answer.shape == shape else (False, f"its shape is {answer.shape}, not {shape}")

    name, ids = str(getattr(solver, "__name__", solver)), [only] if isinstance(only, str) else list(only)
    judging = (required_number("tol", tol), str(row_sum), thread_count(threads))
    return Conformance(_native.conform(ask, name, ids, bool(non_symmetric), bool(shrink), judging))
