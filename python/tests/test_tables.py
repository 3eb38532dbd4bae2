"""Data frames keep their names, doubts name a keyword, and missing values are refused."""

import dsverify
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

pytestmark = pytest.mark.filterwarnings("error::dsverify.InputWarning")

TRUTH = np.repeat([0, 1, 2], 10)
POINTS = np.random.default_rng(0).normal(size=(30, 2)) + 9 * np.eye(3)[TRUTH, :2]
NAMES = [f"p{i}" for i in range(30)]
SHUFFLED = np.random.default_rng(1).permutation(30)
FRAME = pd.DataFrame(POINTS, index=NAMES, columns=["x", "y"])
K = pd.DataFrame(np.exp(-(cdist(POINTS, POINTS) ** 2) / 20), index=NAMES, columns=NAMES)


def accuracy(points, **options):
    return dsverify.cluster(points, 3, kernel="rbf", **options).acc


def test_columns_and_candidates_are_matched_by_name():
    clean = dsverify.solve(K.to_numpy(), 0.1).matrix.toarray()
    assert np.allclose(dsverify.solve(K.iloc[:, SHUFFLED], 0.1).matrix.toarray(), clean)
    answer = pd.DataFrame(clean, index=NAMES, columns=NAMES)
    for candidate in answer.iloc[SHUFFLED, ::-1], answer.iloc[SHUFFLED, SHUFFLED]:
        assert dsverify.check(K, candidate, 0.1).verdict == "pass"
        assert dsverify.check(K, candidate, 0.1, by_position=True).verdict == "wrong"
    with pytest.raises(ValueError, match=r'"p3" is among.*by_position=True'):
        dsverify.solve(K.rename(columns={"p3": "q"}), 0.1)


def test_exact_entries_move_with_their_columns():
    k = pd.DataFrame([[4, 0, 1], [2, 1, 0], [1, 4, 2]], index=list("abc"), columns=list("cab"))
    assert set(dsverify.solve(k, 2, diagonal="forbid", exact=True).fractions.values()) == {1.5}


def test_labels_are_matched_by_name():
    labels = pd.Series(TRUTH, index=NAMES).iloc[SHUFFLED]
    assert accuracy(FRAME, labels=labels) == accuracy(FRAME, labels=labels.to_dict()) == 1
    assert accuracy(FRAME.T, labels=labels, transpose=True) == 1
    with pytest.warns(dsverify.InputWarning, match="by position") as caught:
        assert accuracy(POINTS[SHUFFLED], labels=pd.Series(TRUTH).iloc[SHUFFLED]) == 1
    assert caught[0].filename == __file__


def test_a_doubt_names_its_keyword():
    with pytest.raises(ValueError, match='label_column="label"'):
        accuracy(FRAME.assign(label=TRUTH))
    with pytest.raises(ValueError, match='drop="kind"'):
        accuracy(FRAME.assign(kind="oak"))
    with pytest.raises(ValueError, match="distances=True"):
        dsverify.cluster(cdist(POINTS, POINTS), 3)
    table = FRAME.assign(kind=pd.Categorical(np.array(["oak", "elm", "ash"])[TRUTH]), note=None)
    assert accuracy(table, label_column="kind", drop="note") == 1
    assert dsverify.explain(table, kernel="rbf", label_column=3, columns=["x", "y"]).cluster_names == [
        "ash",
        "elm",
        "oak",
    ]
    with pytest.warns(dsverify.InputWarning, match="left out as totals"):
        assert accuracy(pd.concat([FRAME, FRAME.sum().to_frame("Total").T]), labels=TRUTH) == 1


def test_edges_come_as_a_frame_a_list_or_an_array():
    pairs = np.array([[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [4, 5], [3, 5]])
    for edges in pairs, pairs + 2**60, pairs.astype(str).tolist(), pd.DataFrame(pairs, columns=["source", "target"]):
        assert dsverify.cluster(edges, 2, edges=True).labels.tolist() == [0, 0, 0, 1, 1, 1]


def test_the_estimator_reads_names_and_distances():
    model = dsverify.DoublyStochasticClustering(3, kernel="precomputed")
    assert (model.fit_predict(K.iloc[:, SHUFFLED]) == TRUTH).all()
    assert (model.predict(K.iloc[:, SHUFFLED]) == TRUTH).all()
    distances = cdist(POINTS, POINTS)
    assert (model.set_params(distances=True).fit(distances).predict(distances) == TRUTH).all()


def test_sparse_points_stay_sparse(tmp_path):
    columns = np.c_[TRUTH, 1000 * np.arange(1, 31)].ravel()
    points = sparse.csr_array((np.tile([1, 0.25], 30), columns, np.arange(0, 61, 2)), shape=(30, 200_000))
    for kernel in "cosine", "abs-inner", "rbf":
        assert dsverify.cluster(points, 3, kernel=kernel, labels=TRUTH).acc == 1
        # A certificate holds the points as the solver does, and their zeros would take megabytes.
        dsverify.solve(points, 0.01, kernel=kernel, certificate=tmp_path / "c.json")
        assert (tmp_path / "c.json").stat().st_size < 50_000


def test_masked_and_missing_values_are_refused():
    masked = np.ma.masked_greater(POINTS, 9)
    words = ["a"] * 29
    for labels in np.ma.masked_equal(TRUTH, 2), [*words, np.nan], [*words, None], pd.Series([*words, pd.NA]):
        with pytest.raises(ValueError, match="missing"):
            accuracy(POINTS, labels=labels)
    for points in masked, list(masked):
        with pytest.raises(ValueError, match="masked"):
            accuracy(points)
        with pytest.raises(ValueError, match="masked"):
            dsverify.DoublyStochasticClustering(3).fit(points)
    for candidate in [[1, None], [0, 1]], pd.DataFrame([[1, None], [0, 1]], dtype="Float64"):
        with pytest.raises(ValueError, match="missing"):
            dsverify.check(np.eye(2), candidate, 1)


def test_a_real_asymmetry_is_a_warning():
    k = K.to_numpy(copy=True)
    k[5, 2] += 0.25
    with pytest.warns(dsverify.InputWarning, match=r"K\[2,5\] and K\[5,2\]"):
        dsverify.cluster(k, 3)
