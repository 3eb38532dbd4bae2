import pickle
import tracemalloc
from fractions import Fraction

import dsverify
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

ETA = 2.0


def split_entries(k):
    """COO with every entry stored as two halves."""
    rows, columns = np.indices(k.shape).reshape(2, -1)
    return sparse.coo_array((np.tile(k.ravel() / 2, 2), (np.tile(rows, 2), np.tile(columns, 2))))


FORMS = {
    **{f"dtype {name}": lambda k, name=name: k.astype(name) for name in ("f2", "f4", ">f8", "i1", "u8", "g", "O")},
    "column order": np.asfortranarray,
    "strided": lambda k: np.repeat(k, 2, axis=1)[:, ::2],
    "reversed": lambda k: k[::-1].copy()[::-1],
    "unaligned": lambda k: np.frombuffer(b"\0" + k.tobytes(), offset=1).reshape(k.shape),
    "list": np.ndarray.tolist,
    "data frame": pd.DataFrame,
    "nullable data frame": lambda k: pd.DataFrame(k).astype("Int64"),
    "duplicates": split_entries,
    **{form.__name__: form for form in (sparse.csr_array, sparse.csc_matrix, sparse.lil_array, sparse.dok_array)},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_k_gives_the_matrix_of_its_duals(k, form):
    solution = dsverify.solve(FORMS[form](k), ETA)
    u, v = solution.duals
    assert solution.matrix.format == "csr"
    assert solution.error_bound <= 1e-9
    np.testing.assert_allclose(solution.matrix.toarray(), np.maximum(k - u[:, None] - v, 0) / ETA, atol=1e-9)
    np.testing.assert_allclose([solution.matrix.sum(axis=0), solution.matrix.sum(axis=1)], len(k), rtol=1e-9)


@pytest.mark.parametrize("order", "CF")
def test_contiguous_floats_are_not_copied(order):
    k = np.asarray(np.random.default_rng(0).random((600, 600)), order=order)
    tracemalloc.start()
    dsverify.solve(k, 1e-4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < k.nbytes / 8


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        ([[1, np.nan], [0, 1]], {}, "row 0, column 1"),
        (np.asfortranarray([[1, np.inf], [0, 1]]), {}, "row 0, column 1"),
        (sparse.csr_array([[1, np.nan], [0, 1]]), {}, "row 0, column 1"),
        (np.zeros((0, 0)), {}, "empty"),
        (np.ones((1, 4)), {}, "square"),
        (sparse.csr_array(np.ones((2, 1))), {}, "square"),
        ([1, 2], {}, "two dimensions"),
        ([[1, 2], [3]], {}, "shape"),
        ([[1j]], {}, "real"),
        ([["1"]], {}, "real"),
        (np.ma.masked_equal(np.eye(2), 0), {}, "masked"),
        ([[1]], {"eta": 0}, "positive"),
        ([[1]], {"eta": "small"}, "number"),
        ([[1]], {"eta": None}, "eta or neighbors"),
        ([[1]], {"neighbors": 1}, "not both"),
        ([[1]], {"diagonal": "forbid"}, "no feasible"),
        ([[1]], {"kernel": "linear"}, "abs-inner, cosine"),
        ([[0, 0]], {"kernel": "cosine"}, "zero vector"),
        ([[1]], {"threads": -1}, "threads"),
        ([[np.nan]], {"exact": True}, "finite"),
        (np.eye(501), {"exact": True}, "limit of 500"),
    ],
)
def test_bad_input_raises_value_error(matrix, options, cause):
    with pytest.raises(ValueError, match=cause):
        dsverify.solve(matrix, **{"eta": 1, **options})


def test_an_unreached_tolerance_carries_the_best_answer(k):
    with pytest.raises(dsverify.ToleranceError, match="NOT reached") as raised:
        dsverify.solve(k, ETA, tol=1e-20)
    best = pickle.loads(pickle.dumps(raised.value)).solution
    assert 1e-20 < best.error_bound < 1e-9
    assert dsverify.check(k, best.matrix, ETA).verdict == "pass"


def test_exact_keeps_fractions_and_large_integers(tmp_path):
    tenth = Fraction(1, 10)
    solution = dsverify.solve([[tenth, 0], [0, tenth]], "0.3", exact=True, row_sum=1, certificate=tmp_path / "c.json")
    assert solution.fractions[0, 0] == Fraction(7, 12)
    assert solution.matrix[0, 1] == 5 / 12
    assert dsverify.recheck(tmp_path / "c.json").verdict == "valid"
    assert dsverify.solve(2**60 + np.eye(2, dtype=np.int64), 1, exact=True).fractions[0, 0] == Fraction(3, 2)


def test_a_kernel_gives_the_answer_of_its_matrix():
    points = np.random.default_rng(0).normal(size=(200, 5))
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    solution = dsverify.solve(points, neighbors=12, kernel="abs-inner", diagonal="zero", support=True)
    assert solution.nonzeros_per_row == pytest.approx(12, rel=0.02)
    assert solution.support.positive == solution.matrix.nnz
    dsverify.assert_optimal(abs(unit @ unit.T), solution.matrix, solution.eta, diagonal="zero", tol=1e-8)


def test_recheck_names_its_checker_and_calls_a_loose_bound_weak(k, tmp_path):
    dsverify.solve(k, ETA, certificate=tmp_path / "c.json")
    for fast, checker in [(False, "reference"), (True, "fast")]:
        result = dsverify.recheck(tmp_path / "c.json", fast=fast)
        assert (result.verdict, result.checker) == ("valid", checker)
        assert 0 < result.error_bound <= 1e-9
        assert dsverify.recheck(tmp_path / "c.json", fast=fast, tol=result.error_bound / 2).verdict == "weak"
