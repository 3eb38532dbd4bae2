"""A statement's verdict, its counterexample, and whatever a statement may do to its case."""

import pickle
import random
import shutil
import signal
import subprocess
import threading
from fractions import Fraction

import dsverify
import numpy as np
import pytest
from scipy import sparse

SEEDS = range(5)


def support_grows(case):
    return set(case.A) <= set(case.solve(eta=2 * case.eta))


def is_clean(a, labels):
    return all(labels[i] == labels[j] for i, j in a)


def survives_a_point(case):
    # There were two clusters or more, and the last point joins one of them.
    if case.labels[-1] == 0 or case.labels[-1] != case.labels[-2]:
        return None
    if not is_clean(case.solve(K=case.K[:-1, :-1]), case.labels):
        return None
    return is_clean(case.A, case.labels)


def corollary_2_5(case):
    draw = random.Random(case.seed)
    v = np.array([Fraction(draw.randint(-9, 9), 3) for _ in range(case.n)])
    return case.solve(K=case.K + v[:, None] + v) == case.A


def cases_of(**options):
    seen = []
    dsverify.falsify(lambda case: seen.append(case) or True, **options)
    return seen


@pytest.fixture(scope="module")
def refuted():
    return dsverify.falsify(support_grows)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("statement", "most"), [(support_grows, 6), (survives_a_point, 5)])
def test_a_false_statement_gets_a_small_counterexample_that_replays(statement, most, seed):
    result = dsverify.falsify(statement, seed=seed)
    assert result.verdict == "refuted"
    assert result.case.n <= most
    assert statement(result.case) is False
    again = dsverify.falsify(statement, seed=seed, index=result.index)
    assert again.counterexample == result.counterexample
    assert again.counts == {"held": 0, "vacuous": 0, "undecided": 0, "refuted": 1}


def test_corollary_2_5_is_supported():
    result = dsverify.falsify(corollary_2_5)
    assert (result.verdict, result.case) == ("supported", None)
    assert result.counts == {"held": result.search.instances, "vacuous": 0, "undecided": 0, "refuted": 0}
    for nothing in (result.latex, lambda: result.save("unused")):
        with pytest.raises(ValueError, match="no counterexample"):
            nothing()


def test_a_hypothesis_that_never_holds_is_vacuous():
    result = dsverify.falsify(lambda case: None, instances=20)
    assert (result.verdict, result.counts.vacuous) == ("vacuous", 400)


@pytest.mark.parametrize("diagonal", ["keep", "zero", "forbid"])
@pytest.mark.parametrize(
    "family", [{}, {"symmetric": False}, {"nonnegative": False}, {"psd": True, "nonnegative": False}]
)
def test_cases_belong_to_their_family_and_hold_its_optimum(family, diagonal):
    cases = cases_of(**family, diagonal=diagonal, clusters=3, max_n=5, instances=60)
    assert {case.n for case in cases} == {3, 4, 5}
    assert all(set(case.labels) == {0, 1, 2} for case in cases)
    assert all((case.K == case.K.T).all() for case in cases) == family.get("symmetric", True)
    assert all((case.K >= 0).all() for case in cases) == family.get("nonnegative", True)
    assert all(np.linalg.eigvalsh(case.K.astype(float))[0] > -1e-9 for case in cases) == family.get("psd", False)
    for case in cases:
        assert all(type(entry) is Fraction for entry in case.K.flat)
        assert case.A == case.solve() == dsverify.solve(case.K, case.eta, exact=True, diagonal=diagonal).fractions


def test_shrinking_keeps_the_family():
    def statement(case):
        assert np.linalg.eigvalsh(case.K.astype(float))[0] > -1e-9
        assert set(case.labels) == {0, 1}
        return is_clean(case.A, case.labels)

    assert dsverify.falsify(statement, psd=True, clusters=2, min_n=4, instances=40).case.n == 4


def test_the_seed_alone_fixes_the_cases():
    first, again, other = ([repr(case) for case in cases_of(seed=seed, instances=20)] for seed in (1, 1, 2))
    assert first == again != other
    assert {case.n for case in cases_of(min_n=1, max_n=1, instances=20)} == {1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_n": 31}, "limit of 30"),
        ({"max_n": 2, "clusters": 3}, "need 3 points"),
        ({"min_n": 1, "max_n": 1, "diagonal": "forbid"}, "need 2 points"),
        ({"min_n": 0}, "min_n"),
        ({"clusters": 0}, "clusters"),
        ({"instances": 0}, "instances"),
        ({"seed": -1}, "seed"),
        ({"psd": True, "symmetric": False}, "symmetric"),
        ({"diagonal": "none"}, "forbid"),
    ],
)
def test_an_impossible_search_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        dsverify.falsify(support_grows, **options)


def test_numpy_bools_are_answers():
    assert dsverify.falsify(lambda case: (case.K >= 0).all(), instances=20).verdict == "supported"
    assert dsverify.falsify(lambda case: (case.K < 0).any(), instances=20).verdict == "refuted"


@pytest.mark.parametrize("answer", [0, 1, "no", [], Fraction(0), np.array([True, True])])
def test_nothing_else_is_an_answer(answer):
    with pytest.raises(TypeError, match="True, False or None") as raised:
        dsverify.falsify(lambda case: answer)
    assert isinstance(raised.value.case, dsverify.Case)


@pytest.mark.parametrize("kind", [KeyError, RuntimeError, AssertionError, StopIteration])
def test_an_exception_is_raised_with_the_case_as_it_was_given(kind):
    def statement(case):
        if case.n == 3:
            case.K[:] = -1
            raise kind("mine")
        return True

    with pytest.raises(kind, match="mine") as raised:
        dsverify.falsify(statement)
    case = pickle.loads(pickle.dumps(raised.value)).case
    assert case.K.shape == (3, 3)
    assert (case.K >= 0).all()


def test_changing_a_case_spoils_neither_later_ones_nor_the_result(refuted):
    def vandal(case):
        answer = support_grows(case)
        case.K[:], case.labels[:], case.eta = 0, 7, 1
        case.A.clear()
        return answer

    assert dsverify.falsify(vandal, index=refuted.index).counterexample == refuted.counterexample


def test_a_failed_solve_leaves_the_case_undecided_even_if_it_is_caught(monkeypatch):
    def fail(problem):
        raise RuntimeError("no optimum")

    def catches(case):
        try:
            return support_grows(case)
        except RuntimeError:
            return False

    monkeypatch.setattr(dsverify._native, "project", fail)
    for statement in (support_grows, catches):
        result = dsverify.falsify(statement, instances=20)
        assert (result.verdict, result.counts.undecided, result.case) == ("undecided", 20, None)
        assert "no optimum" in repr(result)


def test_solve_takes_any_matrix_and_any_number(refuted):
    k = [[0, 1, 4], [2, 0, 4], [4, 3, 0]]
    expected = dsverify.solve(k, 2, exact=True).fractions
    for given in (k, np.array(k), np.array(k, dtype=np.float32), sparse.csr_array(k), np.array(k) * Fraction(1)):
        for eta in (2, 2.0, np.int64(2), np.float32(2), "4/2", Fraction(2)):
            assert refuted.case.solve(K=given, eta=eta) == expected
    assert refuted.case.solve(np.eye(2, dtype=bool), 0.1) == {(0, 0): 2, (1, 1): 2}
    # Beside a float, NumPy would round this integer.
    assert refuted.case.solve([[2**60 + 1, 2.0**60], [2**60, 2**60]], 1)[0, 0] == Fraction(5, 4)
    for k, eta in [([[1, 2]], 1), ([[1, 2], [3]], 1), (np.zeros((0, 0)), 1), ([[np.nan]], 1), ([[1]], 0), ({}, 1)]:
        with pytest.raises(ValueError, match=r"."):
            refuted.case.solve(k, eta)


def test_a_refutation_by_rounding_is_warned_of():
    with pytest.warns(dsverify.InputWarning, match="use Fraction"):
        dsverify.falsify(lambda case: case.solve(eta=float(case.eta)) == case.A, instances=40)


def test_a_statement_that_depends_on_more_than_its_case_is_pointed_out():
    answers = iter([False])
    result = dsverify.falsify(lambda case: next(answers, True), instances=20)
    assert (result.verdict, result.counterexample.repeats) == ("refuted", False)
    assert "another answer" in repr(result)


def test_a_statement_may_call_the_package():
    dsverify.assert_holds(lambda case: dsverify.path(case.K).at(case.eta) == case.A, instances=40, max_n=5)


def test_ctrl_c_ends_a_search():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dsverify.falsify(support_grows, instances=10**12)


def test_the_one_line_form_passes_only_what_is_supported():
    dsverify.assert_holds(corollary_2_5, instances=20)
    with pytest.raises(AssertionError, match=r"(?s)refuted.*K = \["):
        dsverify.assert_holds(lambda case: case.n < 3, instances=20)
    with pytest.raises(AssertionError, match="vacuous"):
        dsverify.assert_holds(lambda case: None, instances=1)


def test_a_save_holds_a_certificate_for_each_solve(refuted, tmp_path):
    certificates = pickle.loads(pickle.dumps(refuted)).save(tmp_path / "new" / "folder")
    folder = certificates[0].parent
    assert certificates == sorted(folder.glob("*.json")) == [folder / "case.json", folder / "solve-1.json"]
    assert all(dsverify.recheck(certificate).verdict == "valid" for certificate in certificates)
    assert (folder / "counterexample.txt").read_text().startswith("dsverify counterexample, format 1\n")
    rows = [[Fraction(cell) for cell in line.split(",")] for line in (folder / "K.csv").read_text().split()]
    assert rows == refuted.case.K.tolist()


def test_a_save_replaces_only_an_earlier_one(refuted, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    refuted.save(tmp_path)
    assert dsverify.falsify(lambda case: False, instances=1).save(str(tmp_path)) == [tmp_path / "case.json"]
    assert not (tmp_path / "solve-1.json").exists()
    (tmp_path / "solve-1.json").write_text("mine")
    before = {file: file.read_text() for file in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="solve-1.json"):
        refuted.save(tmp_path)
    assert {file: file.read_text() for file in tmp_path.iterdir()} == before
    assert before[tmp_path / "notes.txt"] == "mine"


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs LaTeX")
def test_the_latex_compiles_without_packages(refuted, tmp_path):
    def wide(case):
        return case.solve(K=-case.K[1:, 1:]) == {}

    others = [dsverify.falsify(wide, min_n=12, max_n=12, index=0, diagonal=mode) for mode in ("zero", "forbid")]
    body = "".join(result.latex() for result in [refuted, *others])
    (tmp_path / "all.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
