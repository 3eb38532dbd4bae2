import dsverify
import numpy as np
import ot
import pytest


def pot(k, eta, factor=1.0):
    mass = np.full(len(k), 1 / len(k))
    return ot.smooth.smooth_ot_dual(mass, mass, k.max() - k, factor * eta * len(k) ** 2, stopThr=1e-18)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("order", "CF")
def test_pot_agrees_and_a_halved_regulariser_is_diagnosed(k, order):
    k = np.asarray(k / 100, order=order)
    right = dsverify.check(k, pot(k, 0.02), 0.02)
    assert (right.verdict, right.row_sum) == ("pass", "1/n")
    halved = dsverify.check(k, pot(k, 0.02, factor=0.5), 0.02)
    assert (halved.verdict, halved.diagnoses[0].kind) == ("wrong", "other-eta")
    assert halved.diagnoses[0].eta == pytest.approx(0.01, rel=1e-4)


def test_the_worst_entry_is_named_whatever_the_order(k):
    answer = dsverify.solve(k, 2).matrix.toarray()
    answer[3, 5] += 1
    for arranged in (k, np.asfortranarray(k)):
        with pytest.raises(AssertionError, match="row 3, column 5"):
            dsverify.assert_optimal(arranged, answer, 2)


def test_our_own_solver_conforms():
    result = dsverify.conform(dsverify.solve, non_symmetric=True, threads=1)
    assert result, result
    assert result.counts["pass"] >= 150


@pytest.mark.parametrize(
    ("solver", "verdict"),
    [
        (lambda k, eta: 1 / 0, "no_answer"),
        (lambda k, eta: None, "no_answer"),
        (lambda k, eta: np.ones((1, k.size + 1)), "no_answer"),
        (lambda k, eta: -k - 1, "wrong"),
    ],
)
def test_a_failing_solver_is_told_from_a_silent_one(solver, verdict):
    result = dsverify.conform(solver, only="tiny")
    assert not result
    assert result.counts[verdict] == len(result.cases)


def test_text_from_the_solver_stays_text_in_a_notebook():
    def solver(k, eta):
        raise RuntimeError("<script>alert(1)</script>")

    result = dsverify.conform(solver, only="tiny")
    assert "<script>" in repr(result)
    assert "<script>" not in result._repr_html_()
