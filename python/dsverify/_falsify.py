"""Looking for a counterexample to a statement that is written in Python."""

import json
import pathlib
import reprlib
import sys
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from . import _native
from ._arguments import Diagonal, FilePath, optional_whole, whole
from ._case import Case, UnsolvedError
from ._result import Record, Result, Views
from ._tables import issue

Statement = Callable[[Case], bool | np.bool_ | None]
# What the statement returned, the problems that it solved, and why one of them could not be solved.
Reply = tuple[bool | None, list[str], str | None]

ROUNDING_ADVICE = "a float means its binary value, so use Fraction, or rounding alone may refute a true statement"


class Falsification(Result):
    """What a search for a counterexample found."""

    verdict: Literal["supported", "refuted", "undecided", "vacuous"]
    """As for a claim. `supported` is not a proof."""
    counts: Record
    """How many cases were `held`, `vacuous`, `undecided` and `refuted`."""
    case: Case | None = None
    """The smallest counterexample found."""
    index: int | None = None
    """With the same seed and family, `falsify(..., index=index)` gives that counterexample again."""
    counterexample: Record | None
    first_undecided: Record | None
    search: Record
    statement: str

    def __init__(self, views: Views) -> None:
        super().__init__(views)
        if self.counterexample is not None:
            self.case = Case(json.dumps(self.counterexample.example))
            self.index = self.counterexample.index

    def latex(self) -> str:
        """The counterexample, and the other problems that the statement solved, as displays that need no package."""
        latex = _native.counterexample_latex(self._json)
        if latex is None:
            raise ValueError(f"there is no counterexample to show: the verdict is {self.verdict}")
        return latex

    def save(self, folder: FilePath) -> list[pathlib.Path]:
        """Writes the counterexample to a folder, and replaces only the files of an earlier save.

        Returns:
            The certificates, which `recheck` accepts: that of the case, and then one for each other solve.
        """
        return [pathlib.Path(file) for file in _native.save_counterexample(self._json, folder)]


def falsify(
    statement: Statement,
    *,
    symmetric: bool = True,
    nonnegative: bool = True,
    psd: bool = False,
    diagonal: Diagonal = "keep",
    clusters: int | None = None,
    min_n: int = 2,
    max_n: int = 8,
    instances: int = 2000,
    seed: int = 0,
    index: int | None = None,
) -> Falsification:
    """Tries a statement on generated cases, and shrinks the smallest one on which it is false.

    Args:
        statement: Takes a `Case`. It returns True or False, or None where its hypothesis fails.
        symmetric: Whether K always equals its transpose.
        nonnegative: Whether K never has a negative entry.
        psd: Whether K is always positive semidefinite.
        diagonal: Keeps K's diagonal, zeroes it, or forbids A's.
        clusters: The number of clusters. By default there are two or three, or rarely one.
        min_n: The fewest points. `max_n` is the most, and can be up to 30.
        instances: The number of non-vacuous cases wanted. The search gives up after 20 times as many cases,
            and ends early once 40 are refuted.
        seed: The same seed and family give the same cases.
        index: Tries only the case with this number, and shrinks it if the statement is false there.

    Raises:
        Exception: Whatever the statement raises, with the case as its attribute `case`. An answer that is neither a
            bool nor None is such a TypeError.
    """
    if not callable(statement):
        raise TypeError(f"the statement must be a function of one case, not {reprlib.repr(statement)}")
    family = {
        "symmetric": bool(symmetric),
        "nonnegative": bool(nonnegative),
        "psd": bool(psd),
        "diagonal": str(diagonal),
        "clusters": optional_whole("clusters", clusters),
        "min_n": whole("min_n", min_n),
        "max_n": whole("max_n", max_n),
    }
    search = {
        "family": family,
        "seed": whole("seed", seed),
        "instances": whole("instances", instances),
        "index": optional_whole("index", index),
    }
    judge = Judge(statement)
    name = str(getattr(statement, "__name__", type(statement).__name__))
    result = Falsification(_native.falsify(judge, name, json.dumps(search)))
    if judge.rounded is not None:
        issue([f"the statement was false after solving with the float {judge.rounded!r}; {ROUNDING_ADVICE}"])
    return result


def assert_holds(statement: Statement, **options: Any) -> None:
    """Raises AssertionError, with the counterexample, unless `falsify(statement, **options)` is `supported`."""
    __tracebackhide__ = True
    result = falsify(statement, **options)
    if result.verdict != "supported":
        raise AssertionError(repr(result))


class Judge:
    """Asks the statement about each case that the native module sends."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        # A float that looks rounded, if the last refutation solved with one.
        self.rounded: float | None = None

    def __call__(self, example: str) -> Reply:
        case = Case(example)
        try:
            answer = as_answer(self.statement(case))
        except Exception as error:
            if not isinstance(error, UnsolvedError) or case._failure is None:
                attach(error, Case(example))
                raise
            answer = None
        if answer is not False:
            return answer, [], case._failure
        self.rounded = case._rounded
        return answer, case._solved, case._failure


def as_answer(value: object) -> bool | None:
    """Truthiness is refused, since a list of violations or a difference of 0 would get the opposite of its meaning."""
    if value is None:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    advice = "; reduce an array with .all()" if isinstance(value, np.ndarray) else ""
    raise TypeError(f"a statement must return True, False or None, but this returned {reprlib.repr(value)}{advice}")


def attach(error: Exception, case: Case) -> None:
    # Unlike setattr, this also works on an exception that is frozen.
    vars(error)["case"] = case
    if sys.version_info >= (3, 11):
        vars(error).setdefault("__notes__", []).append(f"The statement was given this case, kept as `.case`:\n{case}")
