"""`solve`, `check` and `conform` for the transport problem."""

import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import dsverify
import numpy as np
import ot
import pandas as pd
import pytest
from scipy import sparse

REG = 5.0
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def problem():
    """Points, their costs, and the keywords that pose the problem."""
    rng = np.random.default_rng(0)
    x, y = rng.random((30, 2)), rng.random((20, 2))
    costs = ((x[:, None] - y) ** 2).sum(axis=2)
    return x, y, costs, {"reg": REG, "a": rng.dirichlet(np.ones(30)), "b": rng.dirichlet(np.ones(20))}


def ours(m, a, b, reg):
    return dsverify.solve(m, reg=reg, a=a, b=b)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("order", "CF")
def test_the_plan_potentials_and_value_agree_with_pot(problem, order):
    _, _, costs, posed = problem
    costs = np.asarray(costs, order=order)
    solution = dsverify.solve(costs, **posed)
    plan, (f, g), (u, v) = solution.matrix.toarray(), solution.potentials, solution.duals
    theirs = ot.smooth.smooth_ot_dual(posed["a"], posed["b"], costs, REG, stopThr=1e-18, numItermax=10_000)
    assert plan == pytest.approx(theirs, abs=1e-7)
    assert plan == pytest.approx(np.maximum(f[:, None] + g - costs, 0) / REG, abs=1e-10)
    assert plan == pytest.approx(np.maximum(-costs - u[:, None] - v, 0) / REG, abs=1e-10)
    objective = (plan * costs).sum() + REG / 2 * (plan**2).sum()
    assert solution.value == pytest.approx([objective] * 2, rel=1e-8)
    dsverify.assert_optimal(costs, np.asarray(plan, order=order), value=objective, **posed)


def test_points_sparse_costs_and_masks_pose_the_same_problem(problem, tmp_path):
    x, y, costs, posed = problem
    plan = dsverify.solve(x, to=y, kernel="sqeuclidean", certificate=tmp_path / "c.json", **posed).matrix
    assert dsverify.recheck(tmp_path / "c.json").verdict == "valid"
    dsverify.assert_optimal(x, plan, to=y, kernel="sqeuclidean", **posed)
    kept = (plan.toarray() > 0) | (costs < np.median(costs))
    dsverify.assert_optimal(np.where(kept, costs, np.inf), plan, **posed)
    dsverify.assert_optimal(sparse.csr_array(costs * kept), plan, unstored="forbid", **posed)


def test_weights_come_in_every_form(problem):
    _, _, costs, posed = problem
    plan = dsverify.solve(costs, **posed).matrix
    for form in (list, np.float32, pd.Series, lambda w: w[None], lambda w: w[:, None], lambda w: w.repeat(2)[::2]):
        dsverify.assert_optimal(costs, plan, reg=REG, a=form(posed["a"]), b=form(posed["b"]))
    dsverify.assert_optimal(costs, dsverify.solve(costs, reg=REG).matrix, reg=REG, a=[], b=np.full(20, 0.05))


def test_names_match_weights_and_a_plan_with_the_costs(problem):
    _, _, costs, posed = problem
    names = {"index": [f"from {i}" for i in range(30)], "columns": [f"to {j}" for j in range(20)]}
    plan = pd.DataFrame(dsverify.solve(costs, **posed).matrix.toarray(), **names).iloc[::-1, ::-1]
    a, b = pd.Series(posed["a"], names["index"])[::-1], pd.Series(posed["b"], names["columns"])[::-1]
    dsverify.assert_optimal(pd.DataFrame(costs, **names), plan, reg=REG, a=a, b=b)


def test_fractions_are_exact():
    thirds = [Fraction(1, 3), Fraction(2, 3)]
    solution = dsverify.solve([[0, np.inf], [1, 0]], reg="1/10", a=thirds, b=thirds[::-1], exact=True)
    assert solution.fractions == dict.fromkeys([(0, 0), (1, 0), (1, 1)], Fraction(1, 3))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"a": [0.5, 0.5]}, "a: there are 2 weights, but 30"),
        ({"b": [-1, 2] + [0] * 18}, "not negative"),
        ({"b": np.ones(20)}, "sums must be equal"),
        ({"a": [np.nan] * 30}, "NaN"),
        ({"reg": -1}, "reg is -1"),
        ({"eta": 1}, "not both"),
        ({"reg": None}, "reg"),
        ({"row_sum": 1}, "no row sum"),
    ],
)
def test_bad_input_is_refused(problem, change, cause):
    _, _, costs, posed = problem
    with pytest.raises(ValueError, match=cause):
        dsverify.solve(costs, **posed | change)
    with pytest.raises(ValueError, match=cause):
        dsverify.check(costs, costs, **posed | change)


def test_an_infeasible_mask_is_refused():
    with pytest.raises(ValueError, match="row 0 .* may reach only column 0"):
        dsverify.solve([[0, np.inf], [0, 0]], reg=1, b=[0.25, 0.75])


@pytest.mark.filterwarnings("ignore")
def test_the_usual_mistakes_with_pot_are_named(problem):
    _, _, costs, posed = problem

    def pot(m=costs, **changes):
        return ot.solve(m, **posed | {"reg_type": "L2", "tol": 1e-18, "max_iter": 10_000} | changes).plan

    for plan, kind in [
        (pot(reg=2 * REG), "other-reg"),
        (pot(-costs), "wrong-sign"),
        (pot(a=None, b=None), "other-marginals"),
        (pot(reg_type="KL", tol=1e-9), "scaling-not-projection"),
        (pot(max_iter=30), "unconverged"),
        (pot().T, "transposed"),
    ]:
        assert [diagnosis.kind for diagnosis in dsverify.check(costs, plan, **posed).diagnoses] == [kind]


def test_our_own_solver_conforms():
    result = dsverify.conform(ours, transport=True, random=20, seed=1, threads=1)
    assert result, result
    assert result.cases[-1].id == "transport-random-1-19"
    assert len(dsverify.conform(dsverify.solve, only="random", random=5).cases) == 5


def test_a_failure_is_shrunk_and_can_be_run_again():
    def halved(m, a, b, reg):
        return ours(m, a, b, reg / 2)

    failure = dsverify.conform(halved, transport=True, only="transport-basic").failures[0]
    assert (failure.result.diagnoses[0].kind, failure.result.m, failure.result.n) == ("other-reg", 2, 2)
    assert dsverify.conform(halved, case=failure.case).counts.wrong == 1


@pytest.mark.parametrize("costs", [[[0, None], [1, 0]], [[0, np.inf], [1, 0]], np.array([[0, np.inf], [1, 0]])])
def test_a_case_of_your_own_forbids_pairs_with_inf_or_none(costs):
    assert dsverify.conform(ours, case={"id": "mine", "reg": 1, "m": costs, "a": np.array([1, 3]), "b": [2, 2]})


@pytest.mark.parametrize(("transport", "only"), [(False, "basic"), (True, "transport-forbidden-random-8x13-t10")])
def test_the_pot_adapter_serves_both_problems(transport, only):
    result = dsverify.conform([sys.executable, EXAMPLES / "pot_adapter.py", "best"], transport=transport, only=only)
    assert result, result


def test_a_cost_that_overflows_forbids_nothing():
    with pytest.raises(ValueError, match="too large"):
        dsverify.solve([[0, Decimal("1e999")], [1, 0]], reg=1)
    dsverify.solve([[0, Decimal("inf")], [1, 0]], reg=1)
