"""One small problem, as a user's statement sees it."""

import json
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _native
from ._arguments import Diagonal, Matrix, exact_text, refuse_masked

# From (row, column) to each entry that is not zero.
Entries = dict[tuple[int, int], Fraction]

# A float that was meant exactly, such as 0.5 or 0.375, has a far shorter odd part than one that was rounded.
MAX_MEANT_BITS = 40


class UnsolvedError(RuntimeError):
    """The solver found no answer that the checker accepts, which leaves the case undecided."""


class Case:
    """A problem with its exact optimum. Each call of a statement gets a copy of its own."""

    eta: Fraction
    labels: NDArray[np.intp]
    """Each point's cluster. They rise from 0 without gaps."""
    n: int
    diagonal: Diagonal
    seed: int
    """For the statement's own random choices, as in `random.Random(case.seed)`, so that they replay."""

    def __init__(self, example: str) -> None:
        fields = json.loads(example)
        self._k: list[list[str]] = fields["k"]
        self._a: list[list[str]] = fields["a"]
        self.eta = Fraction(fields["eta"])
        self.labels = np.array(fields["labels"], dtype=np.intp)
        self.n = len(self.labels)
        self.diagonal = fields["diagonal"]
        self.seed = fields["seed"]
        self._example = example
        self._solved: list[str] = []
        self._failure: str | None = None
        self._rounded: float | None = None

    # Making fractions takes about as long as the solve, and a case that fails the hypothesis may need none.
    @cached_property
    def K(self) -> NDArray[np.object_]:
        """The affinity matrix, as an array of `Fraction`."""
        return np.array([[Fraction(entry) for entry in row] for row in self._k], dtype=object)

    @cached_property
    def A(self) -> Entries:
        """The optimum, whose rows sum to n. The exact checker has accepted it."""
        return non_zeros(self._a)

    def solve(self, K: Matrix | None = None, eta: float | Fraction | str | None = None) -> Entries:
        """The exact, checked optimum for another K or eta, with this case's treatment of the diagonal.

        Args:
            K: A square matrix of any size, of fractions, integers or floats. By default `self.K`, as it now stands.
            eta: By default `self.eta`. A float means its binary value, here and in K, so write `Fraction(1, 10)` or
                "0.1" for a decimal.
        """
        rows = [[self._exactly(entry) for entry in row] for row in square_rows(self.K if K is None else K)]
        eta = self._exactly(self.eta if eta is None else eta)
        problem = json.dumps({"k": rows, "eta": eta, "diagonal": self.diagonal})
        try:
            optimum = _native.project(problem)
        except RuntimeError as error:
            self._failure = str(error)
            raise UnsolvedError(error) from None
        self._solved.append(problem)
        return non_zeros(optimum)

    def latex(self) -> str:
        """K, eta, the labels and A, as displays that need no package."""
        return _native.show_case(self._example)[1]

    def __repr__(self) -> str:
        return _native.show_case(self._example)[0].rstrip()

    def _exactly(self, value: object) -> str:
        if isinstance(value, float | np.floating) and looks_rounded(value):
            self._rounded = float(value)
        return exact_text(int(value) if isinstance(value, bool | np.bool_) else value)


def looks_rounded(value: float | np.floating[Any]) -> bool:
    if not np.isfinite(value):
        return False
    numerator, denominator = value.as_integer_ratio()
    return denominator > 1 and numerator.bit_length() > MAX_MEANT_BITS


def square_rows(k: Matrix) -> NDArray[np.object_]:
    """As objects, so that no entry is rounded to the type of its neighbours."""
    refuse_masked(k)
    if isinstance(k, dict):
        raise ValueError("K must be a matrix, not a dictionary of entries")
    rows = np.array(k.toarray() if sparse.issparse(k) else k, dtype=object)
    if rows.ndim != 2 or rows.shape[0] != rows.shape[1]:
        raise ValueError(f"K must be a square matrix, but its shape is {rows.shape}")
    return rows


def non_zeros(rows: list[list[str]]) -> Entries:
    return {(i, j): Fraction(entry) for i, row in enumerate(rows) for j, entry in enumerate(row) if entry != "0"}
