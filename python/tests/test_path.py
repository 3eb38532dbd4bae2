"""The path, held to `solve` with `exact`."""

import json
import signal
import threading
from fractions import Fraction
from itertools import pairwise
from xml.etree import ElementTree

import dsverify
import numpy as np
import pandas as pd
import pytest
from scipy import sparse


@pytest.mark.parametrize("diagonal", ["keep", "zero", "forbid"])
@pytest.mark.parametrize("symmetric", [True, False])
def test_it_is_the_exact_solution_at_and_between_breakpoints(symmetric, diagonal):
    rng = np.random.default_rng(0)
    for n in range(2, 9):
        k = rng.integers(-2, 3, (n, n))
        k = k + k.T if symmetric else k
        path = dsverify.path(k, diagonal=diagonal)
        ends = [Fraction(0), *path.breakpoints, 1000 * max(path.breakpoints, default=Fraction(1))]
        support = set(path.first_support)
        for (low, high), change in zip(pairwise(ends), [*path.changes, None], strict=True):
            for eta in (low + (high - low) / 10**9, (low + high) / 2):
                assert set(path.at(eta)) == support
                assert path.at(eta) == dsverify.solve(k, eta, exact=True, diagonal=diagonal).fractions
                assert path.at(eta) == {pair: c + d / eta for pair, (c, d) in path.formula(eta).items()}
            assert path.at(high) == dsverify.solve(k, high, exact=True, diagonal=diagonal).fractions
            if change is not None:
                support = (support - set(change.leaves)) | set(change.enters)
                assert len(support) == change.nonzeros


def test_fractions_and_integers_are_exact_and_floats_are_binary():
    assert dsverify.path(np.eye(2, dtype=int) * Fraction(1, 10)).breakpoints == [Fraction(1, 20)]
    assert dsverify.path(np.eye(2, dtype=int) + 2**60).breakpoints == [Fraction(1, 2)]
    path = dsverify.path(sparse.csr_array(np.eye(2) / 10))
    assert path.breakpoints == [Fraction(0.1) / 2]
    assert path.at(0.3) == path.at(Fraction(0.3)) != path.at("0.3")


@pytest.mark.parametrize("k", [[[3]], np.ones((4, 4))])
def test_a_constant_k_has_no_breakpoint(k):
    path = dsverify.path(k)
    assert path.breakpoints == []
    assert path.at(1e-9) == dict.fromkeys(np.ndindex(np.shape(k)), 1)
    ElementTree.fromstring(path.svg())


@pytest.mark.parametrize("eta", [0, -1, float("nan"), float("inf"), "x", None])
def test_eta_must_be_a_positive_number(eta):
    with pytest.raises(ValueError, match="eta"):
        dsverify.path(np.eye(2)).at(eta)


@pytest.mark.parametrize("n", [61, 1000])
def test_a_large_k_is_refused(n):
    with pytest.raises(ValueError, match="60 rows"):
        dsverify.path(np.eye(n, dtype=int))


def test_names_stay_text(tmp_path):
    names = ["<script>", "a&\x01b"]
    frame = pd.DataFrame(np.eye(2), index=names, columns=names)
    path = dsverify.path(frame, keep_names=True, svg=tmp_path / "path.svg", out=tmp_path / "path.json")
    assert "(<script>, a& b)" in "".join(ElementTree.parse(tmp_path / "path.svg").getroot().itertext())
    assert "<script" not in path._repr_html_()
    assert json.loads((tmp_path / "path.json").read_text())["names"] == path.names == names


def test_ctrl_c_ends_a_long_path():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dsverify.path(np.random.default_rng(0).random((60, 60)))
